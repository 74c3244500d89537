/* The harmonic numbers H(0), H(1), ... in units of 2^-VC_FRACTION_BITS. Since digamma(n + 1) is
 * H(n) less Euler's constant, which cancels, they are all that the estimators need. */
#ifndef VC_SEARCH_HARMONICS_H
#define VC_SEARCH_HARMONICS_H

#include "base/memory.h"

typedef struct vc_harmonics {
    vc_scratch numbers;
    int64_t count;
} vc_harmonics;

/* The first `count` at least. They are kept, and valid until more are asked for. */
const int64_t *vc_harmonic_numbers(vc_harmonics *harmonics, int64_t count, vc_error *error);

#endif
