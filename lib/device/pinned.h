/* Pinned host memory, which a card reads and writes at the full speed of its bus. It is a ring of
 * blocks, so that threads can fill or empty one while the bus carries another. */
#ifndef VC_DEVICE_PINNED_H
#define VC_DEVICE_PINNED_H

#include "base/thread_pool.h"
#include "device/queue.h"

enum { VC_PINNED_BLOCKS = 4, VC_PINNED_BYTES = VC_PINNED_BLOCKS * VC_LARGEST_BLOCK };

typedef struct vc_pinned_block {
    char *memory;    /* VC_LARGEST_BLOCK bytes */
    vc_queue *queue; /* that last used it; NULL if none has */
    int64_t command; /* of that queue */
} vc_pinned_block;

typedef struct vc_pinned {
    cl_mem buffer;
    vc_pinned_block blocks[VC_PINNED_BLOCKS];
    int last_block;
    vc_thread_pool copiers;
} vc_pinned;

/* Pins the memory, the first time. False if the driver cannot, which is no failure of the call. */
bool vc_pin(vc_pinned *pinned, cl_context context, const vc_queue *queue);

/* The next block of the ring, once the bus has done with it. */
vc_pinned_block *vc_next_block(vc_pinned *pinned);

/* Notes that the queue's latest command uses the block. */
void vc_lend_block(vc_pinned_block *block, vc_queue *queue);

void vc_await_block(const vc_pinned_block *block);

/* All queues must be finished. */
void vc_unpin(vc_pinned *pinned, const vc_queue *queue);

#endif
