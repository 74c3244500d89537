/* Chunks whose points are made on the host, and wait to be estimated together. */
#ifndef VC_ANALYSIS_WAITING_CHUNKS_H
#define VC_ANALYSIS_WAITING_CHUNKS_H

#include "estimate/version_classes.h"

typedef struct vc_waiting_chunk {
    int64_t chunk;
    vc_job job; /* it borrows the points and the windows */
    vc_prepared points;
    vc_window *windows; /* [row], or NULL without a Theiler window */
    vc_classes joint;   /* empty without a discrete column */
    /* May be NULL. The points' values will go, in order, to those elements that are not NaN. */
    double *local_values;
} vc_waiting_chunk;

/* `original` is the one version of the chunk. `is_discrete` marks its columns, or is NULL. It runs
 * no search. */
bool vc_make_waiting_chunk(vc_waiting_chunk *own, vc_call *call, vc_versions original,
                           const bool *is_discrete);

/* Makes one job of those with the same k, and frees all, even after a failure. Some of `each` may
 * be NULL. A chunk with more than `most_mended` short points goes alone. `estimates` is [chunk of
 * the call]. */
bool vc_estimate_waiting_chunks(vc_call *call, vc_waiting_chunk *const *each, int64_t count,
                                int64_t most_mended, double *estimates, vc_progress progress);

#endif
