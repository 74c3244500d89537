/* Device memory that stays from call to call, beside the streams' own: an index's copy on one
 * device.
 *
 * A copy has two holders, the index and the device, which may belong to different threads and may
 * end in either order. The first to let go releases the memory. */
#ifndef VC_DEVICE_RESIDENT_H
#define VC_DEVICE_RESIDENT_H

#include "device/arena.h"
#include "system/threads.h"

typedef struct vc_resident vc_resident;

/* An index's copies on all devices. */
typedef struct vc_copies {
    vc_lock lock;
    vc_resident *first;
} vc_copies;

/* The arena of the copy that is among a device's `residents`. A new one is empty. */
vc_arena *vc_find_resident(vc_resident **residents, vc_copies *copies, vc_error *error);

/* The device lets go of all but one index's copy; `spared` may be NULL. */
void vc_evict_residents(vc_resident **residents, const vc_copies *spared);

/* The index lets go. No device may be working on any of them. */
void vc_release_copies(vc_copies *copies);

#endif
