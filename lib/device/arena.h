/* One device allocation, cut into aligned sub-buffers. Kernels and transfers see only those. */
#ifndef VC_DEVICE_ARENA_H
#define VC_DEVICE_ARENA_H

#include "device/queue.h"

typedef struct vc_arena {
    cl_mem parent;
    int64_t bytes;
    vc_region regions[VC_MAX_REGIONS];
    cl_mem buffers[VC_MAX_REGIONS]; /* NULL where the region is absent */
    uint64_t tags[VC_MAX_REGIONS]; /* of the contents; 0 once the region has moved, and lost them */
} vc_arena;

/* Checks the regions, which must ascend, since not every driver does. Reuses the allocation if it
 * is large enough, and each sub-buffer that stays in place. A new allocation has `least_bytes` or
 * more. No work may be pending on the arena. */
bool vc_lay_out_arena(vc_arena *arena, cl_context context, vc_queue *queue,
                      const vc_description *device, const vc_region regions[VC_MAX_REGIONS],
                      int64_t least_bytes);

void vc_release_arena(vc_arena *arena);

#endif
