#include "device/queue.h"

#include <stdio.h>

bool vc_open_queue(vc_queue *queue, cl_context context, const vc_description *device,
                   vc_activity *activity, vc_error *error) {
    queue->device_name = device->name;
    queue->activity = activity;
    queue->error = error;
    /* A profiling queue slows every launch, so it is used only when asked for. */
    if (!vc_ok(error) || (queue->handle && queue->profiles == activity->profile))
        return vc_ok(error);
    vc_release_queue(queue);
    cl_int code;
    queue->profiles = activity->profile;
    queue->handle = vc_cl.clCreateCommandQueue(
        context, device->id, queue->profiles ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    return vc_check_queue(queue, code, "create a queue");
}

void vc_release_queue(vc_queue *queue) {
    if (queue->handle)
        vc_cl.clReleaseCommandQueue(queue->handle);
    queue->handle = NULL;
}

static const char *latest_kernel(const vc_queue *queue) {
    for (int i = queue->pending - 1; i >= 0; i--)
        if (queue->commands[i].kernel)
            return queue->commands[i].kernel;
    return NULL;
}

/* A kernel's fault may show only in a later command. */
static bool check_command(vc_queue *queue, cl_int code, vc_command command) {
    if (code == CL_SUCCESS || !vc_ok(queue->error))
        return code == CL_SUCCESS;
    if (code == CL_OUT_OF_RESOURCES)
        queue->activity->suspect_kernel = command.kernel ? command.kernel : latest_kernel(queue);
    char action[128];
    (void)snprintf(action, sizeof action, "%s%s", command.action,
                   command.kernel ? command.kernel : "");
    return vc_check_opencl(code, queue->device_name, action, queue->error);
}

bool vc_check_queue(vc_queue *queue, cl_int code, const char *action) {
    return check_command(queue, code, (vc_command){.action = action});
}

bool vc_begin_command(vc_queue *queue, vc_command command) {
    if (queue->pending == VC_MOST_PENDING)
        vc_finish_queue(queue);
    vc_begin_turn(queue->turn);
    queue->commands[queue->pending] = command;
    return vc_ok(queue->error);
}

/* Names the first command that failed, since the others' failures follow from it. */
static void blame_a_command(vc_queue *queue) {
    for (int i = 0; i < queue->pending && vc_ok(queue->error); i++) {
        cl_int status = CL_COMPLETE;
        vc_cl.clGetEventInfo(queue->events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                             &status, NULL);
        if (status < 0)
            check_command(queue, status, queue->commands[i]);
    }
}

bool vc_end_command(vc_queue *queue, cl_int code) {
    if (code != CL_SUCCESS) {
        blame_a_command(queue);
        return check_command(queue, code, queue->commands[queue->pending]);
    }
    queue->pending++;
    queue->enqueued++;
    return true;
}

void vc_flush_queue(vc_queue *queue) {
    if (vc_ok(queue->error))
        vc_check_queue(queue, vc_cl.clFlush(queue->handle), "begin its work");
    vc_end_turn(queue->turn);
}

static void await_events(vc_queue *queue, int first, int count) {
    cl_int code = vc_cl.clWaitForEvents((cl_uint)count, queue->events + first);
    if (code != CL_SUCCESS)
        blame_a_command(queue);
    vc_check_queue(queue, code, "finish its work");
}

void vc_await_command(vc_queue *queue, int64_t number) {
    int64_t place = number - 1 - (queue->enqueued - queue->pending);
    vc_end_turn(queue->turn);
    if (place >= 0)
        await_events(queue, (int)place, 1);
}

static bool read_clock(vc_queue *queue, int place, cl_profiling_info moment,
                       cl_ulong *nanoseconds) {
    cl_int code = vc_cl.clGetEventProfilingInfo(queue->events[place], moment, sizeof *nanoseconds,
                                                nanoseconds, NULL);
    return vc_check_queue(queue, code, "time its work");
}

static void time_commands(vc_queue *queue) {
    cl_ulong start;
    cl_ulong end;
    for (int i = 0; i < queue->pending && vc_ok(queue->error); i++)
        if (read_clock(queue, i, CL_PROFILING_COMMAND_START, &start) &&
            read_clock(queue, i, CL_PROFILING_COMMAND_END, &end))
            queue->activity->seconds[queue->commands[i].phase] += 1e-9 * (double)(end - start);
}

bool vc_finish_queue(vc_queue *queue) {
    if (queue->pending == 0)
        return vc_ok(queue->error);
    if (latest_kernel(queue))
        vc_end_turn(queue->turn);
    /* A failed wait does not say that the work has stopped, so wait once more. */
    if (!vc_check_queue(queue, vc_cl.clFinish(queue->handle), "finish its work"))
        vc_cl.clFinish(queue->handle);
    vc_begin_turn(queue->turn);
    await_events(queue, 0, queue->pending);
    if (queue->profiles)
        time_commands(queue);
    while (queue->pending > 0)
        vc_cl.clReleaseEvent(queue->events[--queue->pending]);
    return vc_ok(queue->error);
}
