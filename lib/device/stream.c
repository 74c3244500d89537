#include "device/stream.h"

#include "device/transfer.h"

bool vc_check_stream(vc_stream *stream, cl_int code, const char *action) {
    return vc_check_opencl(code, stream->device->description->name, action, stream->error);
}

static void release_queue(vc_stream *stream) {
    if (stream->queue)
        clReleaseCommandQueue(stream->queue);
    stream->queue = NULL;
}

void vc_close_device(vc_device *device) {
    vc_release_dock(&device->dock, device->streams[0].queue);
    for (int i = 0; i < VC_STREAMS; i++) {
        release_queue(&device->streams[i]);
        vc_release_arena(&device->streams[i].arena);
        free(device->streams[i].staging.data);
    }
    vc_release_programs(&device->programs);
    if (device->context)
        clReleaseContext(device->context);
    *device = (vc_device){.description = device->description};
}

void vc_limit_device_memory(vc_device *device, int streams, int64_t bytes) {
    for (int i = 0; i < VC_STREAMS; i++)
        if (device->streams[i].arena.bytes > (i < streams ? bytes : 0))
            vc_release_arena(&device->streams[i].arena);
}

int64_t vc_device_bytes(const vc_device *device) {
    int64_t bytes = 0;
    for (int i = 0; i < VC_STREAMS; i++)
        bytes += device->streams[i].arena.bytes;
    return bytes;
}

static bool open_context(vc_device *device, vc_error *error) {
    if (device->context)
        return true;
    const vc_description *description = device->description;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)description->platform_id, 0};
    cl_int code;
    device->context = clCreateContext(properties, 1, &description->id, NULL, NULL, &code);
    return vc_check_opencl(code, description->name, "create a context", error);
}

/* A profiling queue slows every launch, so it is used only when asked for. */
static bool open_queue(vc_stream *stream) {
    bool profile = stream->activity->profile;
    if (stream->queue && stream->queue_profiles == profile)
        return true;
    release_queue(stream);
    cl_int code;
    stream->queue = clCreateCommandQueue(stream->device->context, stream->device->description->id,
                                         profile ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    stream->queue_profiles = profile;
    return vc_check_stream(stream, code, "create a queue");
}

vc_stream *vc_start_stream(vc_device *device, int index, const vc_work *work) {
    vc_stream *stream = &device->streams[index];
    stream->device = device;
    stream->error = work->error;
    stream->activity = work->activity;
    stream->copiers = work->copiers;
    stream->block_bytes = work->block_bytes;
    stream->progress = work->progress;
    stream->expected_seconds = work->expected_seconds;
    stream->enqueued_seconds = stream->awaited_seconds = 0;
    if (vc_ok(work->error) && open_context(device, work->error) && open_queue(stream))
        vc_lay_out_arena(&stream->arena, device->context, stream->queue, device->description,
                         work->regions, work->error);
    return stream;
}

static bool read_clock(vc_stream *stream, cl_event event, cl_profiling_info moment,
                       cl_ulong *nanoseconds) {
    cl_int code = clGetEventProfilingInfo(event, moment, sizeof *nanoseconds, nanoseconds, NULL);
    return vc_check_stream(stream, code, "time its work");
}

bool vc_finish_stream(vc_stream *stream) {
    /* A failed wait does not say that the work has stopped, so wait once more. */
    if (stream->queue && !vc_check_stream(stream, clFinish(stream->queue), "finish its work"))
        clFinish(stream->queue);
    stream->awaited_seconds = stream->enqueued_seconds;

    for (int i = 0; i < stream->event_count; i++) {
        cl_event event = stream->events[i];
        cl_ulong start;
        cl_ulong end;
        if (!event)
            continue;
        if (vc_ok(stream->error) && read_clock(stream, event, CL_PROFILING_COMMAND_START, &start) &&
            read_clock(stream, event, CL_PROFILING_COMMAND_END, &end))
            stream->activity->seconds[stream->event_phases[i]] += 1e-9 * (double)(end - start);
        clReleaseEvent(event);
    }
    stream->event_count = 0;
    return vc_ok(stream->error);
}

void vc_flush_stream(vc_stream *stream) {
    if (vc_ok(stream->error))
        vc_check_stream(stream, clFlush(stream->queue), "begin its work");
}

cl_event *vc_next_event(vc_stream *stream, vc_phase phase) {
    if (!stream->activity->profile)
        return NULL;
    if (stream->event_count == VC_MAX_EVENTS)
        vc_finish_stream(stream);
    stream->event_phases[stream->event_count] = phase;
    stream->events[stream->event_count] = NULL;
    return &stream->events[stream->event_count++];
}
