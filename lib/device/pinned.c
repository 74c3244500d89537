#include "device/pinned.h"

static char *map(cl_mem buffer, size_t bytes, const vc_queue *queue) {
    cl_event event;
    char *memory =
        vc_cl.clEnqueueMapBuffer(queue->handle, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                 bytes, 0, NULL, &event, NULL);
    if (!memory)
        return NULL;
    bool is_mapped = vc_cl.clWaitForEvents(1, &event) == CL_SUCCESS;
    vc_cl.clReleaseEvent(event);
    return is_mapped ? memory : NULL;
}

bool vc_pin(vc_pinned *pinned, cl_context context, const vc_queue *queue) {
    if (!pinned->buffer) {
        pinned->buffer =
            vc_cl.clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, VC_PINNED_BYTES, NULL, NULL);
        char *memory = pinned->buffer ? map(pinned->buffer, VC_PINNED_BYTES, queue) : NULL;
        for (size_t i = 0; memory && i < VC_PINNED_BLOCKS; i++)
            pinned->blocks[i].memory = memory + i * VC_LARGEST_BLOCK;
    }
    return pinned->blocks[0].memory != NULL;
}

vc_pinned_block *vc_next_block(vc_pinned *pinned) {
    pinned->last_block = (pinned->last_block + 1) % VC_PINNED_BLOCKS;
    vc_await_block(&pinned->blocks[pinned->last_block]);
    return &pinned->blocks[pinned->last_block];
}

void vc_lend_block(vc_pinned_block *block, vc_queue *queue) {
    block->queue = queue;
    block->command = queue->enqueued;
}

void vc_await_block(const vc_pinned_block *block) {
    if (block->queue)
        vc_await_command(block->queue, block->command);
}

void vc_unpin(vc_pinned *pinned, const vc_queue *queue) {
    if (pinned->blocks[0].memory && queue->handle) {
        vc_cl.clEnqueueUnmapMemObject(queue->handle, pinned->buffer, pinned->blocks[0].memory, 0,
                                      NULL, NULL);
        vc_cl.clFinish(queue->handle);
    }
    if (pinned->buffer)
        vc_cl.clReleaseMemObject(pinned->buffer);
    vc_stop_thread_pool(&pinned->copiers);
    *pinned = (vc_pinned){0};
}
