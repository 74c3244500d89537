/* Estimates some candidates and all their surrogates as one table. */
#ifndef VC_ESTIMATE_NULL_DISTRIBUTION_H
#define VC_ESTIMATE_NULL_DISTRIBUTION_H

#include "estimate/embedding.h"
#include "estimate/schemes.h"

/* Consecutive chunks that differ in X alone. */
typedef struct vc_candidates {
    const vc_embedded *embedded; /* with its scalings, if it is scaled */
    int64_t first_chunk, count;
    const vc_spans *trials; /* of one chunk */
    vc_scheme scheme;
} vc_candidates;

/* Fills in the candidates' part of the call's `results`. */
bool vc_test_candidates(vc_call *call, const vc_candidates *candidates, vc_results results,
                        vc_progress progress);

#endif
