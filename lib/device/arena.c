#include "device/arena.h"

#include "base/size.h"

#include <inttypes.h>

static void release_region(vc_arena *arena, int index) {
    if (arena->buffers[index])
        vc_cl.clReleaseMemObject(arena->buffers[index]);
    arena->buffers[index] = NULL;
    arena->regions[index] = (vc_region){0};
    arena->tags[index] = 0;
}

void vc_release_arena(vc_arena *arena) {
    for (int i = 0; i < VC_MAX_REGIONS; i++)
        release_region(arena, i);
    if (arena->parent)
        vc_cl.clReleaseMemObject(arena->parent);
    *arena = (vc_arena){0};
}

static bool check_regions(const vc_description *device, const vc_region *regions, int64_t *end,
                          vc_error *error) {
    const vc_limits *limits = &device->limits;
    *end = 0;
    for (int i = 0; i < VC_MAX_REGIONS; i++) {
        vc_region region = regions[i];
        if (region.bytes == 0)
            continue;
        if (region.origin < *end || region.origin % limits->alignment != 0 ||
            vc_add(region.origin, region.bytes) > limits->largest_allocation)
            return VC_FAIL(error, VICINAL_DEVICE_FAILED,
                           "region %d of %" PRId64 " bytes at %" PRId64 " is misaligned, overlaps "
                           "or does not fit on %s; this is a bug in Vicinal, please report it",
                           i, region.bytes, region.origin, device->name);
        *end = region.origin + region.bytes;
    }
    return true;
}

/* Until the parent has been used, NVIDIA's driver gives each sub-buffer memory of its own, and
 * copies it to the host when it is released: a millisecond a megabyte. */
static bool allocate(vc_arena *arena, cl_context context, vc_queue *queue, int64_t bytes) {
    const vc_command first_use = {VC_UNTIMED, "allocate memory", NULL};
    const cl_uchar zero = 0;
    cl_int code;
    vc_release_arena(arena);
    arena->parent = vc_cl.clCreateBuffer(context, CL_MEM_READ_WRITE, (size_t)bytes, NULL, &code);
    if (vc_check_queue(queue, code, first_use.action) && vc_begin_command(queue, first_use))
        vc_end_command(queue, vc_cl.clEnqueueFillBuffer(queue->handle, arena->parent, &zero, 1, 0,
                                                        1, VC_EVENTS(queue)));
    arena->bytes = vc_finish_queue(queue) ? bytes : 0;
    return arena->bytes > 0;
}

bool vc_lay_out_arena(vc_arena *arena, cl_context context, vc_queue *queue,
                      const vc_description *device, const vc_region regions[VC_MAX_REGIONS],
                      int64_t least_bytes) {
    vc_error *error = queue->error;
    int64_t bytes;
    if (!check_regions(device, regions, &bytes, error))
        return false;
    if (bytes > arena->bytes && !allocate(arena, context, queue, vc_max(bytes, least_bytes)))
        return false;

    /* The sub-buffers that move are all released first, so that no two sub-buffers ever overlap. */
    for (int i = 0; i < VC_MAX_REGIONS; i++)
        if (arena->regions[i].origin != regions[i].origin ||
            arena->regions[i].bytes != regions[i].bytes)
            release_region(arena, i);
    for (int i = 0; i < VC_MAX_REGIONS; i++) {
        if (regions[i].bytes == 0 || arena->buffers[i])
            continue;
        cl_int code;
        vc_buffer_region region = {(size_t)regions[i].origin, (size_t)regions[i].bytes};
        arena->buffers[i] = vc_cl.clCreateSubBuffer(arena->parent, CL_MEM_READ_WRITE,
                                                    CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
        if (!vc_check_opencl(code, device->name, "create a sub-buffer", error))
            return false;
        arena->regions[i] = regions[i];
    }
    return true;
}
