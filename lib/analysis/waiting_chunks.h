/* Chunks whose points are made one by one on the host, and wait to be estimated together. */
#ifndef VC_ANALYSIS_WAITING_CHUNKS_H
#define VC_ANALYSIS_WAITING_CHUNKS_H

#include "estimate/versions.h"

/* All zero is none. */
typedef struct vc_waiting_chunks {
    int64_t count, room;
    int64_t values; /* in all of their columns */
    struct vc_waiting_chunk *each;
} vc_waiting_chunks;

/* `original` is the one version of a chunk. If `local_values` is not NULL, the points' values will
 * go, in order, to those of its elements that are not NaN. */
bool vc_add_waiting_chunk(vc_waiting_chunks *waiting, vc_versions original, int64_t chunk,
                          double *local_values, vc_error *error);

/* Whether they have enough points to fill a device. */
bool vc_are_enough_waiting(const vc_waiting_chunks *waiting);

/* Makes one job for each k, and leaves none waiting, even after a failure. `estimates` is [chunk of
 * the call]. */
bool vc_estimate_waiting_chunks(vc_waiting_chunks *waiting, vc_call *call, double *estimates,
                                vc_progress progress);

#endif
