/* A device as plain numbers: all that the planner knows of it. */
#ifndef VC_DEVICE_LIMITS_H
#define VC_DEVICE_LIMITS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum vc_vendor { VC_OTHER_VENDOR, VC_NVIDIA, VC_AMD, VC_INTEL, VC_APPLE } vc_vendor;

typedef struct vc_limits {
    vc_vendor vendor;
    bool is_gpu, is_cpu;
    bool has_float64;
    bool has_fast_float64; /* a GPU that does it at half its float32 rate or better */
    bool has_exact_sqrt;   /* can round a float32 root correctly */
    bool has_warp_vote;    /* takes inline PTX */
    bool has_watchdog;     /* may drive a display, and then ends a launch after about two seconds */
    int64_t compute_units;
    int64_t vector_width; /* float32 lanes of one instruction */
    int64_t address_bits;
    int64_t alignment; /* of a sub-buffer's origin; this and the next three in bytes */
    int64_t memory;
    int64_t largest_allocation;
    int64_t local_memory;
    int64_t work_group;
    int64_t most_rounds; /* after which a work-item's loops are silently ended; 0 if never */
} vc_limits;

/* A part of a stream's memory, which a kernel gets as a sub-buffer. Without bytes it is absent. */
typedef struct vc_region {
    int64_t origin, bytes;
} vc_region;

enum { VC_MAX_REGIONS = 72, VC_LARGEST_BLOCK = 2 << 20 /* bytes of pinned memory */ };

#endif
