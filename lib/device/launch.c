#include "device/launch.h"

#include "base/size.h"
#include "system/clock.h"

#include <math.h>

/* The host waits, and reports progress, after about this much work. */
static const double PAUSE_SECONDS = 0.1;

/* The worst data may make a launch this many times as long as it is planned. */
static const double WORST_CASE = 10;

enum { RANGE_ARGUMENTS = 2 };

/* The estimates are those of a fast card. A small one takes up to 90 times as long, and must still
 * finish before its watchdog ends the launch. */
double vc_untimed_seconds(const vc_limits *limits) {
    return limits->has_watchdog ? PAUSE_SECONDS / 8 : PAUSE_SECONDS;
}

static bool set_argument(vc_stream *stream, cl_kernel kernel, size_t index, vc_argument argument) {
    cl_mem buffer = NULL;
    if (!argument.value) {
        if (argument.region != VC_NO_REGION)
            buffer = vc_buffer_of(stream, argument.region);
        argument = (vc_argument){&buffer, sizeof(cl_mem), 0};
    }
    cl_int code = vc_cl.clSetKernelArg(kernel, (cl_uint)index, argument.size, argument.value);
    return vc_check_queue(&stream->queue, code, "take a kernel's argument");
}

static void enqueue(vc_stream *stream, vc_command command, cl_kernel kernel, size_t items,
                    size_t group, int64_t first, int64_t end) {
    vc_queue *queue = &stream->queue;
    if (set_argument(stream, kernel, 0, VC_INT(first)) &&
        set_argument(stream, kernel, 1, VC_INT(end)) && vc_begin_command(queue, command))
        vc_end_command(queue, vc_cl.clEnqueueNDRangeKernel(queue->handle, kernel, 1, NULL, &items,
                                                           &group, VC_EVENTS(queue)));
}

/* A launch has whole work-groups, and its work-items can be counted in an int. On PoCL it has so
 * few that generate_code's launch of as many takes about a millisecond. */
static int64_t most_groups(const vc_description *device, int64_t group) {
    return (device->is_pocl ? 1 << 18 : 1 << 30) / group;
}

/* PoCL generates a kernel's machine code at its first launch with each size of work-group, and a
 * launch without tasks lets that be timed as compiling. No later launch is wider, because up to
 * version 5 PoCL can abort if one queue runs a kernel while another launches it wider than ever. */
static void generate_code(vc_stream *stream, vc_kernel *kernel, int64_t group) {
    const vc_description *device = stream->device->description;
    if (!device->is_pocl || (kernel->generated_groups & group) || !vc_finish_stream(stream))
        return;
    double start = vc_seconds();
    enqueue(stream, (vc_command){VC_UNTIMED, "run the kernel ", kernel->name}, kernel->handle,
            (size_t)(most_groups(device, group) * group), (size_t)group, 0, 0);
    if (vc_finish_stream(stream))
        kernel->generated_groups |= group;
    stream->queue.activity->compile_seconds += vc_seconds() - start;
}

static void launch_slice(vc_stream *stream, const vc_launch *launch, vc_kernel *kernel,
                         int64_t group, int64_t first, int64_t count) {
    size_t items = (size_t)(launch->group_per_task ? count * group : vc_round_up(count, group));
    enqueue(stream, (vc_command){launch->phase, "run the kernel ", kernel->name}, kernel->handle,
            items, (size_t)group, first, first + count);
    stream->queue.activity->launches++;
    stream->enqueued_seconds += launch->seconds * (double)count / (double)launch->tasks;
}

void vc_pause_for_progress(vc_stream *stream) {
    if (vc_finish_stream(stream))
        vc_report_progress(stream->progress,
                           fmin(stream->enqueued_seconds / stream->expected_seconds, 0.99),
                           stream->error);
}

/* How many of the launch's tasks take `limit`, if all of them take `seconds`. */
static double tasks_within(const vc_launch *launch, double limit, double seconds) {
    return (double)launch->tasks * (seconds > limit ? limit / seconds : 1);
}

static void launch_in_slices(vc_stream *stream, const vc_launch *launch, vc_kernel *kernel,
                             int64_t group) {
    const vc_limits *limits = &stream->device->description->limits;
    int64_t tasks_in_group = launch->group_per_task ? 1 : group;
    /* A slice has equally many work-groups for each compute unit. */
    int64_t unit = limits->compute_units * tasks_in_group;
    int64_t most = most_groups(stream->device->description, group) * tasks_in_group;
    double untimed = vc_untimed_seconds(limits);
    double safe = tasks_within(launch, WORST_CASE * untimed, launch->longest_seconds);
    /* Waiting between launches would cost a GPU the overlap with its transfers. */
    bool may_be_long = !limits->is_gpu && safe < (double)launch->tasks;

    double slice = tasks_within(launch, untimed, launch->seconds);
    bool paced = slice < (double)launch->tasks;
    for (int64_t first = 0; first < launch->tasks && vc_ok(stream->error);) {
        int64_t count = vc_round_up(vc_max((int64_t)fmin(slice, safe), 1), unit);
        count = vc_min(vc_min(count, most), launch->tasks - first);
        double start = vc_seconds();
        launch_slice(stream, launch, kernel, group, first, count);
        first += count;
        if (paced || may_be_long ||
            stream->enqueued_seconds - stream->awaited_seconds > PAUSE_SECONDS)
            vc_pause_for_progress(stream);
        if (paced) /* the clock knows better than the estimate */
            slice = (double)count * fmin(PAUSE_SECONDS / (vc_seconds() - start), 4);
    }
}

void vc_launch_kernel(vc_stream *stream, const vc_launch *launch, const vc_argument *arguments,
                      size_t count) {
    if (!vc_ok(stream->error))
        return;
    vc_device *device = stream->device;
    vc_begin_turn(&device->turn);
    vc_kernel *kernel =
        vc_find_kernel(&device->programs, device->context, device->description, launch->program,
                       launch->kernel, &stream->queue.activity->compile_seconds, stream->error);
    if (!kernel)
        return;
    for (size_t i = 0; i < count; i++)
        if (!set_argument(stream, kernel->handle, RANGE_ARGUMENTS + i, arguments[i]))
            return;
    int64_t group = launch->work_group;
    while (group > 1 && group > kernel->work_group)
        group /= 2;
    if (launch->tasks > 0)
        generate_code(stream, kernel, group);
    launch_in_slices(stream, launch, kernel, group);
}
