/* The arrangements that a study's test compares: the original, and others that are as likely under
 * the null hypothesis. Where the surrogates would suffice for all, each is taken once. */
#ifndef VC_ANALYSIS_STUDIES_ARRANGEMENTS_H
#define VC_ANALYSIS_STUDIES_ARRANGEMENTS_H

#include "base/error.h"

typedef struct vc_arrangements {
    int64_t count;    /* that are taken; the original is the first */
    int64_t distinct; /* that there are, or VC_TOO_LARGE */
    /* [arrangement][unit] of a contrast: whether a trial or a recording counts as one of b. The
     * units of a come first. */
    bool *is_in_b;
} vc_arrangements;

static inline bool vc_is_exhaustive(const vc_arrangements *arrangements) {
    return arrangements->count == arrangements->distinct;
}

/* Counts the orders of so many trials. The rounds draw those themselves. */
vc_arrangements vc_order_trials(int64_t trials, int64_t surrogates);

/* An arrangement keeps the number of units on each side. If they are paired, it can only exchange
 * unit i of a with unit i of b. Release `is_in_b` with free. */
vc_arrangements vc_exchange_units(int64_t in_a, int64_t in_b, bool is_paired,
                                  const vicinal_options *options, vc_error *error);

#endif
