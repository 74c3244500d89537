/* Queues, events and transfers. A transfer that does not block takes effect as late as a driver may
 * let it: an upload's memory must stay as it is, and a download arrives, when the program waits. */
#include "objects.h"

#include <stdlib.h>
#include <string.h>

typedef struct transfer {
    struct transfer *next;
    const object *queue;
    int64_t command;
    const void *from; /* an upload's */
    void *to;         /* a download's */
    size_t bytes;
    unsigned char copy[];
} transfer;

static transfer *pending; /* oldest first */

int64_t layer_pending_transfers(void) {
    int64_t count = 0;
    for (const transfer *each = pending; each; each = each->next)
        count++;
    return count;
}

static transfer *add_transfer(const object *queue, const void *from, void *to, size_t bytes) {
    transfer **link = &pending;
    while (*link)
        link = &(*link)->next;
    *link = malloc(sizeof **link + bytes);
    if (!*link)
        give_up("out of memory");
    **link = (transfer){NULL, queue, queue->command + 1, from, to, bytes};
    return *link;
}

/* The real work must be done. */
static void complete_transfers(const object *queue, int64_t last_command) {
    for (transfer **link = &pending; *link;) {
        transfer *done = *link;
        if (done->queue != queue || done->command > last_command) {
            link = &done->next;
            continue;
        }
        if (done->to)
            memcpy(done->to, done->copy, done->bytes);
        else if (memcmp(done->from, done->copy, done->bytes) != 0)
            break_rule(CL_SUCCESS, "an upload's memory changed before it was waited for");
        *link = done->next;
        free(done);
    }
}

static cl_int drain(const object *queue) {
    cl_int code = driver->clFinish(queue->real);
    complete_transfers(queue, INT64_MAX);
    return code;
}

static cl_command_queue create_queue(cl_context handle, UNUSED cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *result) {
    TAKE_TURN;
    const object *context = object_of(handle, CONTEXT);
    if (fails_with(count_call("clCreateCommandQueue"), result))
        return NULL;
    layer.seen.queues++;
    cl_command_queue real = driver->clCreateCommandQueue(
        context->machine->context, context->machine->device, properties, result);
    return real ? new_object(QUEUE, real, context) : NULL;
}

static cl_int release_queue(cl_command_queue handle) {
    TAKE_TURN;
    object *queue = object_of(handle, QUEUE);
    for (const transfer *each = pending; each; each = each->next)
        if (each->queue == queue)
            break_rule(CL_SUCCESS, "a queue is released before its transfers were waited for");
    drain(queue);
    driver->clReleaseCommandQueue(queue->real);
    release_object(queue);
    return count_call("clReleaseCommandQueue");
}

static cl_int flush(cl_command_queue handle) {
    TAKE_TURN;
    cl_int code = count_call("clFlush");
    return code ? code : driver->clFlush(object_of(handle, QUEUE)->real);
}

/* A single failure leaves the work running; a lost device has stopped it. */
static cl_int finish(cl_command_queue handle) {
    TAKE_TURN;
    cl_int code = count_call("clFinish");
    if (code && !layer.set.keeps_failing)
        return code;
    cl_int real_code = drain(object_of(handle, QUEUE));
    return code ? code : real_code;
}

void await_events(cl_uint count, const cl_event *events) {
    for (cl_uint i = 0; i < count; i++) {
        cl_event real = object_of(events[i], EVENT)->real;
        driver->clWaitForEvents(1, &real);
    }
}

static cl_int wait_for_events(cl_uint count, const cl_event *events) {
    TAKE_TURN;
    cl_int code = count_call("clWaitForEvents");
    if (code)
        return code;
    await_events(count, events);
    for (cl_uint i = 0; i < count; i++) {
        const object *event = object_of(events[i], EVENT);
        complete_transfers(event->parent, event->command);
        code = event->failure ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : code;
    }
    return code;
}

cl_int finish_enqueue(cl_int code, object *queue, cl_event real, cl_event *event) {
    if (code)
        return break_rule(code, "the real device refused a command with %d", code);
    queue->command++;
    if (!event)
        return driver->clReleaseEvent(real);
    object *made = new_object(EVENT, real, queue);
    made->parent = queue;
    made->command = queue->command;
    *event = (cl_event)made;
    return CL_SUCCESS;
}

bool drops_command(object *queue, cl_uint waits, const cl_event *awaited, cl_event *event) {
    cl_int failure = CL_SUCCESS;
    if (queue->card && ++layer.seen.commands == layer.set.dropped_command)
        failure = layer.set.failure;
    for (cl_uint i = 0; i < waits && !layer.set.ignores_wait_lists; i++)
        if (object_of(awaited[i], EVENT)->failure)
            failure = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (!failure)
        return false;
    cl_event real = NULL;
    cl_int code = driver->clEnqueueMarkerWithWaitList(queue->real, 0, NULL, &real);
    if (finish_enqueue(code, queue, real, event) == CL_SUCCESS && event)
        object_of(*event, EVENT)->failure = failure;
    return true;
}

static cl_int describe_event(cl_event handle, cl_event_info question, size_t room, void *place,
                             size_t *size) {
    TAKE_TURN;
    const object *event = object_of(handle, EVENT);
    cl_int code = count_call("clGetEventInfo");
    if (!code && event->failure && question == CL_EVENT_COMMAND_EXECUTION_STATUS)
        return answer(&event->failure, sizeof event->failure, room, place, size);
    return code ? code : driver->clGetEventInfo(event->real, question, room, place, size);
}

static cl_int time_event(cl_event handle, cl_profiling_info question, size_t room, void *place,
                         size_t *size) {
    TAKE_TURN;
    cl_int code = count_call("clGetEventProfilingInfo");
    return code ? code
                : driver->clGetEventProfilingInfo(object_of(handle, EVENT)->real, question, room,
                                                  place, size);
}

static cl_int release_event(cl_event handle) {
    TAKE_TURN;
    object *event = object_of(handle, EVENT);
    driver->clReleaseEvent(event->real);
    release_object(event);
    return count_call("clReleaseEvent");
}

static cl_int check_transfer(const char *name, const object *buffer, size_t offset, size_t bytes) {
    cl_int code = count_call(name);
    if (bytes == 0 || offset + bytes > buffer->bytes)
        return break_rule(CL_INVALID_VALUE, "a transfer that is empty or outside its buffer");
    return !code && is_short_of_memory(buffer->card) ? CL_MEM_OBJECT_ALLOCATION_FAILURE : code;
}

/* When the host writes a part of a buffer, Oclgrind forgets what is initialised in the rest. It
 * takes a fill as such a write for each repeat of the pattern. */
static cl_int fill_by_kernel(const object *queue, cl_mem to, size_t offset, size_t bytes,
                             const void *pattern, size_t pattern_bytes, cl_event *event) {
    static const char *source =
        "kernel void copy(global char *to, ulong at, global const char *from, ulong bytes,"
        "                 ulong period) {"
        "    for (ulong i = 0; i < bytes; i++) to[at + i] = from[i % period]; }";
    static cl_kernel copy;
    cl_context context = queue->machine->context;
    if (!copy) {
        cl_program program = driver->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        driver->clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
        copy = driver->clCreateKernel(program, "copy", NULL);
    }
    const size_t one = 1;
    cl_mem from =
        driver->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, pattern_bytes, (void *)pattern, NULL);
    driver->clSetKernelArg(copy, 0, sizeof(cl_mem), &to);
    driver->clSetKernelArg(copy, 1, sizeof(cl_ulong), &(cl_ulong){offset});
    driver->clSetKernelArg(copy, 2, sizeof(cl_mem), &from);
    driver->clSetKernelArg(copy, 3, sizeof(cl_ulong), &(cl_ulong){bytes});
    driver->clSetKernelArg(copy, 4, sizeof(cl_ulong), &(cl_ulong){pattern_bytes});
    return driver->clEnqueueNDRangeKernel(queue->real, copy, 1, NULL, &one, &one, 0, NULL, event);
}

static cl_int write_buffer(cl_command_queue queue_handle, cl_mem handle, cl_bool blocks,
                           size_t offset, size_t bytes, const void *data, cl_uint waits,
                           const cl_event *awaited, cl_event *event) {
    TAKE_TURN;
    object *queue = object_of(queue_handle, QUEUE);
    const object *buffer = object_of(handle, BUFFER);
    cl_int code = check_transfer("clEnqueueWriteBuffer", buffer, offset, bytes);
    if (code || drops_command(queue, waits, awaited, event))
        return code;
    await_events(waits, awaited);
    void *copy = memcpy(add_transfer(queue, data, NULL, bytes)->copy, data, bytes);
    cl_event real = NULL;
    if (layer.set.has_exact_buffers && bytes < buffer->bytes)
        code = fill_by_kernel(queue, buffer_in_use(buffer), offset, bytes, copy, bytes, &real);
    else
        code = driver->clEnqueueWriteBuffer(queue->real, buffer_in_use(buffer), CL_FALSE, offset,
                                            bytes, copy, 0, NULL, &real);
    if (blocks)
        drain(queue);
    return finish_enqueue(code, queue, real, event);
}

static cl_int fill_buffer(cl_command_queue queue_handle, cl_mem handle, const void *pattern,
                          size_t pattern_bytes, size_t offset, size_t bytes, cl_uint waits,
                          const cl_event *awaited, cl_event *event) {
    TAKE_TURN;
    object *queue = object_of(queue_handle, QUEUE);
    const object *buffer = object_of(handle, BUFFER);
    cl_int code = check_transfer("clEnqueueFillBuffer", buffer, offset, bytes);
    if (code || drops_command(queue, waits, awaited, event))
        return code;
    await_events(waits, awaited);
    cl_event real = NULL;
    if (layer.set.has_exact_buffers && pattern_bytes < buffer->bytes)
        code = fill_by_kernel(queue, buffer_in_use(buffer), offset, bytes, pattern, pattern_bytes,
                              &real);
    else
        code = driver->clEnqueueFillBuffer(queue->real, buffer_in_use(buffer), pattern,
                                           pattern_bytes, offset, bytes, 0, NULL, &real);
    return finish_enqueue(code, queue, real, event);
}

static void corrupt(unsigned char *data, int64_t bytes) {
    int64_t byte = layer.set.corrupted_byte % bytes;
    data[byte < 0 ? bytes + byte : byte] ^= 1;
}

static cl_int read_buffer(cl_command_queue queue_handle, cl_mem handle, cl_bool blocks,
                          size_t offset, size_t bytes, void *data, cl_uint waits,
                          const cl_event *awaited, cl_event *event) {
    TAKE_TURN;
    object *queue = object_of(queue_handle, QUEUE);
    const object *buffer = object_of(handle, BUFFER);
    cl_int code = check_transfer("clEnqueueReadBuffer", buffer, offset, bytes);
    if (code || drops_command(queue, waits, awaited, event))
        return code;
    await_events(waits, awaited);
    unsigned char *copy = add_transfer(queue, NULL, data, bytes)->copy;
    cl_event real = NULL;
    code = driver->clEnqueueReadBuffer(queue->real, buffer_in_use(buffer), CL_TRUE, offset, bytes,
                                       copy, 0, NULL, &real);
    if (layer.set.skips_kernels) /* what an earlier call left might be taken for row numbers */
        memset(copy, 0, bytes);
    if (queue->card && ++layer.seen.reads == layer.set.corrupted_read)
        corrupt(copy, (int64_t)bytes);
    if (blocks)
        drain(queue);
    return finish_enqueue(code, queue, real, event);
}

static void *map_buffer(cl_command_queue queue_handle, cl_mem handle, cl_bool blocks,
                        cl_map_flags flags, size_t offset, size_t bytes, cl_uint waits,
                        const cl_event *awaited, cl_event *event, cl_int *result) {
    TAKE_TURN;
    object *queue = object_of(queue_handle, QUEUE);
    const object *buffer = object_of(handle, BUFFER);
    if (fails_with(check_transfer("clEnqueueMapBuffer", buffer, offset, bytes), result))
        return NULL;
    if (drops_command(queue, waits, awaited, event)) /* a pointer that must not be used */
        return queue;
    await_events(waits, awaited);
    cl_event real = NULL;
    cl_int code;
    void *memory = driver->clEnqueueMapBuffer(queue->real, buffer_in_use(buffer), CL_TRUE, flags,
                                              offset, bytes, 0, NULL, &real, &code);
    if (blocks)
        drain(queue);
    return fails_with(finish_enqueue(code, queue, real, event), result) ? NULL : memory;
}

/* Like a release, it takes effect even when it fails. */
static cl_int unmap_buffer(cl_command_queue queue_handle, cl_mem handle, void *memory,
                           cl_uint waits, const cl_event *awaited, cl_event *event) {
    TAKE_TURN;
    object *queue = object_of(queue_handle, QUEUE);
    cl_int failure = count_call("clEnqueueUnmapMemObject");
    await_events(waits, awaited);
    cl_event real = NULL;
    cl_int code = driver->clEnqueueUnmapMemObject(queue->real, object_of(handle, BUFFER)->real,
                                                  memory, 0, NULL, &real);
    code = finish_enqueue(code, queue, real, failure ? NULL : event);
    return failure ? failure : code;
}

void intercept_queues(cl_icd_dispatch *table) {
    table->clCreateCommandQueue = create_queue;
    table->clReleaseCommandQueue = release_queue;
    table->clFlush = flush;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clGetEventInfo = describe_event;
    table->clGetEventProfilingInfo = time_event;
    table->clReleaseEvent = release_event;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueUnmapMemObject = unmap_buffer;
}
