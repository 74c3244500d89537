/* Counter-based random numbers: each is a function of a key and a position, in integers alone. */
#ifndef VC_SHARED_RANDOM_H
#define VC_SHARED_RANDOM_H

#ifndef __OPENCL_VERSION__
#include "shared/portable.h"
#endif

/* Output `position` of the SplitMix64 sequence that starts at `key`. An output serves as the key of
 * an independent sequence. */
static inline uint64_t vc_random(uint64_t key, uint64_t position) {
    uint64_t bits = key + (position + 1) * 0x9e3779b97f4a7c15UL;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9UL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebUL;
    return bits ^ (bits >> 31);
}

/* The sequences that one seed gives rise to. */
enum {
    VC_NOISE_SEQUENCE,
    VC_SURROGATE_SEQUENCE,
    VC_VALIDATION_SEQUENCE,
    VC_NETWORK_SEQUENCE,
    VC_RANK_SEQUENCE
};

#endif
