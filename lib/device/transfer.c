#include "device/transfer.h"

#include "base/size.h"

/* Also after a failure: the bus may still be using the block. */
static void await_block(vc_dock *dock, int block, vc_stream *stream) {
    if (!dock->in_flight[block])
        return;
    cl_int code = clWaitForEvents(1, &dock->in_flight[block]);
    if (stream)
        vc_check_stream(stream, code, "finish a transfer");
    clReleaseEvent(dock->in_flight[block]);
    dock->in_flight[block] = NULL;
}

void vc_release_dock(vc_dock *dock, cl_command_queue queue) {
    for (int block = 0; block < VC_DOCK_BLOCKS; block++)
        await_block(dock, block, NULL);
    if (dock->memory && queue) {
        clEnqueueUnmapMemObject(queue, dock->buffer, dock->memory, 0, NULL, NULL);
        clFinish(queue);
    }
    if (dock->buffer)
        clReleaseMemObject(dock->buffer);
    vc_dismiss_crew(&dock->crew);
    *dock = (vc_dock){0};
}

/* NULL if the transfer is to go directly, which it also does if no memory can be pinned. */
static vc_dock *dock_for(vc_stream *stream, int64_t bytes) {
    vc_device *device = stream->device;
    vc_dock *dock = &device->dock;
    const size_t size = (size_t)VC_DOCK_BLOCKS * VC_LARGEST_BLOCK;
    if (stream->copiers == 0 || bytes < stream->block_bytes / 2)
        return NULL;
    if (!dock->buffer) {
        dock->buffer = clCreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, NULL);
        if (dock->buffer)
            dock->memory =
                clEnqueueMapBuffer(stream->queue, dock->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                   0, size, 0, NULL, NULL, NULL);
    }
    return dock->memory ? dock : NULL;
}

static char *memory_of(const vc_dock *dock, int block) {
    return dock->memory + (size_t)block * VC_LARGEST_BLOCK;
}

static int next_block(vc_dock *dock, vc_stream *stream) {
    dock->last_block = (dock->last_block + 1) % VC_DOCK_BLOCKS;
    await_block(dock, dock->last_block, stream);
    return dock->last_block;
}

static void enqueue_write(vc_stream *stream, int region, int64_t offset, const void *data,
                          int64_t bytes, cl_event *event) {
    cl_int code = clEnqueueWriteBuffer(stream->queue, stream->arena.buffers[region], CL_FALSE,
                                       (size_t)offset, (size_t)bytes, data, 0, NULL, event);
    vc_check_stream(stream, code, "take the input");
}

static void enqueue_read(vc_stream *stream, int region, int64_t offset, void *data, int64_t bytes,
                         bool waits, cl_event *event) {
    cl_int code = clEnqueueReadBuffer(stream->queue, stream->arena.buffers[region], waits,
                                      (size_t)offset, (size_t)bytes, data, 0, NULL, event);
    vc_check_stream(stream, code, "return the results");
}

/* The device's clock does not see the host's copying. */
static void time_by_host(const vc_stream *stream, vc_phase phase, double start) {
    if (stream->activity->profile)
        stream->activity->seconds[phase] += vc_seconds() - start;
}

void vc_write(vc_stream *stream, int region, int64_t offset, const void *data, int64_t bytes) {
    if (!vc_ok(stream->error))
        return;
    vc_dock *dock = dock_for(stream, bytes);
    if (!dock) {
        enqueue_write(stream, region, offset, data, bytes, vc_next_event(stream, VC_PHASE_UPLOAD));
        return;
    }
    double start = vc_seconds();
    vc_flush_stream(stream);
    for (int64_t done = 0; done < bytes && vc_ok(stream->error); done += stream->block_bytes) {
        int64_t length = vc_min(bytes - done, stream->block_bytes);
        int block = next_block(dock, stream);
        if (!vc_ok(stream->error))
            break;
        vc_copy(&dock->crew, stream->copiers, memory_of(dock, block), (const char *)data + done,
                length, VC_AS_THEY_ARE);
        enqueue_write(stream, region, offset + done, memory_of(dock, block), length,
                      &dock->in_flight[block]);
        vc_flush_stream(stream);
    }
    time_by_host(stream, VC_PHASE_UPLOAD, start);
}

void vc_fill(vc_stream *stream, int region, int32_t value) {
    if (!vc_ok(stream->error))
        return;
    cl_int code =
        clEnqueueFillBuffer(stream->queue, stream->arena.buffers[region], &value, sizeof value, 0,
                            (size_t)stream->arena.regions[region].bytes, 0, NULL, NULL);
    vc_check_stream(stream, code, "set a counter");
}

static int request_block(vc_dock *dock, vc_stream *stream, int region, int64_t offset,
                         int64_t bytes_left) {
    int block = next_block(dock, stream);
    if (bytes_left > 0 && vc_ok(stream->error))
        enqueue_read(stream, region, offset, memory_of(dock, block),
                     vc_min(bytes_left, stream->block_bytes), false, &dock->in_flight[block]);
    vc_flush_stream(stream);
    return block;
}

void vc_read(vc_stream *stream, int region, int64_t offset, void *data, int64_t bytes,
             vc_conversion conversion) {
    if (!vc_ok(stream->error))
        return;
    vc_dock *dock = dock_for(stream, bytes);
    if (!dock) {
        enqueue_read(stream, region, offset, data, bytes, true,
                     vc_next_event(stream, VC_PHASE_DOWNLOAD));
        if (vc_ok(stream->error))
            vc_convert_in_place(data, bytes, conversion);
        return;
    }
    double start = vc_seconds();
    int block = request_block(dock, stream, region, offset, bytes);
    for (int64_t done = 0; done < bytes && vc_ok(stream->error); done += stream->block_bytes) {
        int64_t after = done + stream->block_bytes;
        int following = request_block(dock, stream, region, offset + after, bytes - after);
        await_block(dock, block, stream);
        if (vc_ok(stream->error))
            vc_copy(&dock->crew, stream->copiers,
                    (char *)data + vc_converted_bytes(conversion, done), memory_of(dock, block),
                    vc_min(bytes - done, stream->block_bytes), conversion);
        block = following;
    }
    time_by_host(stream, VC_PHASE_DOWNLOAD, start);
}
