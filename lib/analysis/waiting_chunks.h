/* Chunks whose points are made on the host, and wait to be estimated together. */
#ifndef VC_ANALYSIS_WAITING_CHUNKS_H
#define VC_ANALYSIS_WAITING_CHUNKS_H

#include "estimate/mending.h"

/* All zero is a chunk that does not wait. */
typedef struct vc_waiting_chunk {
    int64_t chunk;
    vc_mending made;    /* with its points, whether or not it has anything to mend */
    vc_classes of_z;    /* that this borrows */
    vc_window *windows; /* the same; [row], or NULL without a Theiler window */
    /* May be NULL. The points' values will go, in order, to those elements that are not NaN. */
    double *local_values;
} vc_waiting_chunk;

/* `original` is the one version of the chunk. `is_discrete` marks its columns, or is NULL. It runs
 * no search. */
bool vc_make_waiting_chunk(vc_waiting_chunk *own, vc_call *call, vc_versions original,
                           const bool *is_discrete);

/* Makes one job of those that are alike, and releases all, even after a failure. `estimates` is
 * [chunk of the call]. */
bool vc_estimate_waiting_chunks(vc_call *call, vc_waiting_chunk *each, int64_t count,
                                double *estimates, vc_progress progress);

#endif
