#include "device/stream.h"

void vc_close_device(vc_device *device) {
    vc_unpin(&device->pinned, &device->streams[0].queue);
    for (int i = 0; i < VC_STREAMS; i++) {
        vc_release_queue(&device->streams[i].queue);
        vc_release_arena(&device->streams[i].arena);
        free(device->streams[i].staging.data);
    }
    vc_evict_residents(&device->residents, NULL);
    vc_release_programs(&device->programs);
    if (device->context)
        vc_cl.clReleaseContext(device->context);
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
    device->context = vc_cl.clCreateContext(properties, 1, &description->id, NULL, NULL, &code);
    return vc_check_opencl(code, description->name, "create a context", error);
}

bool vc_borrow_device(vc_device *device, vc_device *lender, vc_lock *lock, vc_error *error) {
    device->turn.lock = lock;
    if (device->context)
        return true;
    if (!open_context(lender, error) ||
        !vc_check_opencl(vc_cl.clRetainContext(lender->context), lender->description->name,
                         "share a context", error))
        return false;
    device->context = lender->context;
    device->programs.lender = &lender->programs;
    return true;
}

vc_stream *vc_start_stream(vc_device *device, int index, const vc_work *work) {
    vc_stream *stream = &device->streams[index];
    stream->device = device;
    stream->error = work->error;
    stream->copiers = work->copiers;
    stream->block_bytes = work->block_bytes;
    stream->progress = work->progress;
    stream->expected_seconds = work->expected_seconds;
    stream->enqueued_seconds = stream->awaited_seconds = 0;
    stream->queue.turn = &device->turn;
    vc_begin_turn(&device->turn);
    if (vc_ok(work->error))
        open_context(device, work->error);
    if (vc_open_queue(&stream->queue, device->context, device->description, work->activity,
                      work->error))
        vc_lay_out_arena(&stream->arena, device->context, &stream->queue, device->description,
                         work->regions, work->least_bytes);
    stream->resident = work->copies && vc_ok(work->error)
                           ? vc_find_resident(&device->residents, work->copies, work->error)
                           : NULL;
    if (stream->resident)
        vc_lay_out_arena(stream->resident, device->context, &stream->queue, device->description,
                         work->resident_regions, 0);
    return stream;
}

bool vc_finish_stream(vc_stream *stream) {
    stream->awaited_seconds = stream->enqueued_seconds;
    const bool has_succeeded = vc_finish_queue(&stream->queue);
    vc_end_turn(stream->queue.turn);
    return has_succeeded;
}
