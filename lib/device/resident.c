#include "device/resident.h"

#include "base/memory.h"

#include <stdatomic.h>

struct vc_resident {
    vc_resident *next_on_device, *next_copy;
    const vc_copies *owner; /* once it is released, another index may have this address */
    _Atomic bool is_released;
    _Atomic int holders;
    vc_arena arena;
};

static void let_go(vc_resident *resident) {
    if (!atomic_exchange(&resident->is_released, true))
        vc_release_arena(&resident->arena);
    if (atomic_fetch_sub(&resident->holders, 1) == 1)
        free(resident);
}

/* It also forgets the copies that their devices have released. */
static void add_copy(vc_copies *copies, vc_resident *added) {
    vc_acquire(&copies->lock);
    vc_resident **link = &copies->first;
    while (*link) {
        vc_resident *copy = *link;
        if (copy->is_released) {
            *link = copy->next_copy;
            let_go(copy);
        } else {
            link = &copy->next_copy;
        }
    }
    *link = added;
    vc_release(&copies->lock);
}

vc_arena *vc_find_resident(vc_resident **residents, vc_copies *copies, vc_error *error) {
    while (*residents) {
        vc_resident *resident = *residents;
        if (resident->is_released) {
            *residents = resident->next_on_device;
            let_go(resident);
        } else if (resident->owner == copies) {
            return &resident->arena;
        } else {
            residents = &resident->next_on_device;
        }
    }
    vc_resident *added = *residents = vc_allocate(1, sizeof *added, error);
    if (!added)
        return NULL;
    added->owner = copies;
    added->holders = 2;
    add_copy(copies, added);
    return &added->arena;
}

void vc_evict_residents(vc_resident **residents, const vc_copies *spared) {
    while (*residents) {
        vc_resident *resident = *residents;
        if (resident->owner == spared) {
            residents = &resident->next_on_device;
        } else {
            *residents = resident->next_on_device;
            let_go(resident);
        }
    }
}

void vc_release_copies(vc_copies *copies) {
    while (copies->first) {
        vc_resident *copy = copies->first;
        copies->first = copy->next_copy;
        let_go(copy);
    }
}
