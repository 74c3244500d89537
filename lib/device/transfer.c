#include "device/transfer.h"

#include "base/size.h"
#include "system/clock.h"

/* NULL if the transfer is to go directly, which it also does if no memory can be pinned. */
static vc_pinned *pinned_for(vc_stream *stream, bool is_long) {
    vc_device *device = stream->device;
    bool is_worth_it = stream->copiers > 0 && is_long &&
                       device->description->limits.largest_allocation >= VC_PINNED_BYTES;
    return is_worth_it && vc_pin(&device->pinned, device->context, &stream->queue) ? &device->pinned
                                                                                   : NULL;
}

static bool enqueue_write(vc_stream *stream, vc_phase phase, int region, int64_t offset,
                          const void *data, int64_t bytes) {
    vc_queue *queue = &stream->queue;
    return vc_begin_command(queue, (vc_command){phase, "take the input", NULL}) &&
           vc_end_command(queue, vc_cl.clEnqueueWriteBuffer(
                                     queue->handle, vc_buffer_of(stream, region), CL_FALSE,
                                     (size_t)offset, (size_t)bytes, data, VC_EVENTS(queue)));
}

static bool enqueue_read(vc_stream *stream, vc_phase phase, int region, int64_t offset, void *data,
                         int64_t bytes, bool blocks) {
    vc_queue *queue = &stream->queue;
    return vc_begin_command(queue, (vc_command){phase, "return the results", NULL}) &&
           vc_end_command(queue, vc_cl.clEnqueueReadBuffer(
                                     queue->handle, vc_buffer_of(stream, region), blocks,
                                     (size_t)offset, (size_t)bytes, data, VC_EVENTS(queue)));
}

/* The device's clock does not see the host's copying. */
static void time_by_host(const vc_stream *stream, vc_phase phase, double start) {
    if (stream->queue.profiles)
        stream->queue.activity->seconds[phase] += vc_seconds() - start;
}

void vc_write(vc_stream *stream, int region, int64_t offset, const void *data, int64_t bytes) {
    if (!vc_ok(stream->error))
        return;
    vc_pinned *pinned = pinned_for(stream, bytes >= stream->block_bytes / 8);
    if (!pinned) {
        enqueue_write(stream, VC_PHASE_UPLOAD, region, offset, data, bytes);
        return;
    }
    double start = vc_seconds();
    vc_flush_queue(&stream->queue);
    for (int64_t done = 0; done < bytes && vc_ok(stream->error); done += stream->block_bytes) {
        int64_t length = vc_min(bytes - done, stream->block_bytes);
        vc_pinned_block *block = vc_next_block(pinned);
        if (!vc_ok(stream->error))
            break;
        vc_copy(&pinned->copiers, stream->copiers, block->memory, (const char *)data + done, length,
                VC_AS_THEY_ARE);
        if (enqueue_write(stream, VC_UNTIMED, region, offset + done, block->memory, length))
            vc_lend_block(block, &stream->queue);
        vc_flush_queue(&stream->queue);
    }
    time_by_host(stream, VC_PHASE_UPLOAD, start);
}

void vc_repeat(vc_stream *stream, int region, const void *number, size_t bytes) {
    vc_queue *queue = &stream->queue;
    if (vc_begin_command(queue, (vc_command){VC_UNTIMED, "fill its memory", NULL}))
        vc_end_command(queue, vc_cl.clEnqueueFillBuffer(
                                  queue->handle, stream->arena.buffers[region], number, bytes, 0,
                                  (size_t)stream->arena.regions[region].bytes, VC_EVENTS(queue)));
}

static vc_pinned_block *request_block(vc_pinned *pinned, vc_stream *stream, int region,
                                      int64_t offset, int64_t bytes_left) {
    vc_pinned_block *block = vc_next_block(pinned);
    if (bytes_left > 0 && enqueue_read(stream, VC_UNTIMED, region, offset, block->memory,
                                       vc_min(bytes_left, stream->block_bytes), false))
        vc_lend_block(block, &stream->queue);
    vc_flush_queue(&stream->queue);
    return block;
}

void vc_read(vc_stream *stream, int region, int64_t offset, void *data, int64_t bytes,
             vc_conversion conversion) {
    if (!vc_ok(stream->error))
        return;
    vc_pinned *pinned = pinned_for(stream, bytes >= stream->block_bytes / 2);
    if (!pinned) {
        /* While a read blocks, NVIDIA's driver holds up the commands of all other threads, so the
         * kernels are awaited first. A read that does not block can take 150 microseconds more. */
        vc_finish_queue(&stream->queue);
        enqueue_read(stream, VC_PHASE_DOWNLOAD, region, offset, data, bytes, true);
        if (vc_finish_queue(&stream->queue))
            vc_convert_in_place(data, bytes, conversion);
        return;
    }
    double start = vc_seconds();
    const vc_pinned_block *block = request_block(pinned, stream, region, offset, bytes);
    for (int64_t done = 0; done < bytes && vc_ok(stream->error); done += stream->block_bytes) {
        int64_t after = done + stream->block_bytes;
        const vc_pinned_block *following =
            request_block(pinned, stream, region, offset + after, bytes - after);
        vc_await_block(block);
        if (vc_ok(stream->error))
            vc_copy(&pinned->copiers, stream->copiers,
                    (char *)data + vc_converted_bytes(conversion, done), block->memory,
                    vc_min(bytes - done, stream->block_bytes), conversion);
        block = following;
    }
    vc_finish_stream(stream);
    time_by_host(stream, VC_PHASE_DOWNLOAD, start);
}
