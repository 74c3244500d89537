/* Sorts 64-bit keys on one core: a CPU device's for a tree, or the host's for an index. */
#ifndef VC_SHARED_QUICKSORT_H
#define VC_SHARED_QUICKSORT_H

#ifndef __OPENCL_VERSION__
#include "shared/random.h"
#endif

VC_INLINE uint64_t vc_lower_key(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

VC_INLINE uint64_t vc_higher_key(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* Swaps a key to the border, without a branch, and moves the border past it if it is below. */
VC_INLINE VC_GLOBAL uint64_t *vc_place_key(VC_GLOBAL uint64_t *border, VC_GLOBAL uint64_t *from,
                                           uint64_t key, uint64_t pivot) {
    *from = *border;
    *border = key;
    return border + (key < pivot);
}

/* Moves the keys below the pivot to the front, and returns their end. They are read several at a
 * time, since a load may have to wait until the places of all stores before it are known. */
VC_INLINE int vc_partition(VC_GLOBAL uint64_t *keys, int low, int high, uint64_t pivot) {
    enum { AT_ONCE = 8 };
    VC_GLOBAL uint64_t *border = keys + low;
    VC_GLOBAL uint64_t *next = border;
    for (; keys + high - next >= AT_ONCE; next += AT_ONCE) {
        uint64_t read[AT_ONCE];
        VC_UNROLLED for (int i = 0; i < AT_ONCE; i++) {
            read[i] = next[i];
        }
        VC_UNROLLED for (int i = 0; i < AT_ONCE; i++) {
            border = vc_place_key(border, next + i, read[i], pivot);
        }
    }
    for (; next < keys + high; next++)
        border = vc_place_key(border, next, *next, pivot);
    return (int)(border - keys);
}

VC_INLINE uint64_t vc_middle_key(uint64_t a, uint64_t b, uint64_t c) {
    return vc_higher_key(vc_lower_key(a, b), vc_lower_key(vc_higher_key(a, b), c));
}

/* Drawn at random, so that no order of the input is slow. */
VC_INLINE uint64_t vc_middle_of_three(VC_GLOBAL const uint64_t *keys, int low, int high,
                                      uint64_t draw) {
    const uint64_t bits = vc_random((uint64_t)low << 32 | (uint32_t)high, draw);
    const uint64_t count = (uint64_t)(high - low);
    keys += low;
    return vc_middle_key(keys[(bits & 0x1fffff) * count >> 21],
                         keys[(bits >> 21 & 0x1fffff) * count >> 21],
                         keys[(bits >> 43) * count >> 21]);
}

VC_INLINE uint64_t vc_choose_pivot(VC_GLOBAL const uint64_t *keys, int low, int high) {
    const uint64_t pivot = vc_middle_of_three(keys, low, high, 0);
    if (high - low < 128)
        return pivot;
    return vc_middle_key(pivot, vc_middle_of_three(keys, low, high, 1),
                         vc_middle_of_three(keys, low, high, 2));
}

/* An insertion sort that never stops early, and so never mispredicts. */
VC_INLINE void vc_sort_few(VC_GLOBAL uint64_t *keys, int low, int high) {
    for (int i = low + 1; i < high; i++) {
        uint64_t key = keys[i];
        for (int j = low; j < i; j++) {
            const uint64_t other = keys[j];
            keys[j] = vc_lower_key(key, other);
            key = vc_higher_key(key, other);
        }
        keys[i] = key;
    }
}

/* Sorts the keys from `low` to `high` - 1, but stops at parts of `part` keys, a power of two: each
 * gets the right keys, in any order. */
VC_INLINE void vc_quicksort(VC_GLOBAL uint64_t *keys, int low, int high, int part) {
    int pending[32][2]; /* the larger side waits, so this is deep enough */
    for (int depth = 0;; low = pending[depth][0], high = pending[depth][1]) {
        while (high > low && (low ^ (high - 1)) >= part) {
            if (high - low <= 8) {
                vc_sort_few(keys, low, high);
                break;
            }
            const uint64_t pivot = vc_choose_pivot(keys, low, high);
            const int border = vc_partition(keys, low, high, pivot);
            if (border == low) { /* the pivot is the least key: all that equal it are done */
                low = vc_partition(keys, low, high, pivot + 1);
                continue;
            }
            const int left_waits = border - low > high - border;
            pending[depth][0] = left_waits ? low : border;
            pending[depth++][1] = left_waits ? border : high;
            low = left_waits ? border : low;
            high = left_waits ? high : border;
        }
        if (depth-- == 0)
            return;
    }
}

#endif
