/* Where one batch ends and the next begins. */
#ifndef VC_PLAN_BATCHING_H
#define VC_PLAN_BATCHING_H

#include "plan/batch.h"

/* The batch that begins at a chunk. False if that chunk does not fit even alone. */
bool vc_plan_batch(vc_batch *batch, const vc_plan *plan, int64_t first_chunk);

bool vc_longest_chunk_fits(const vc_plan *plan);

/* Where an index has separate queries, a batch is not whole chunks but a slice of those. */
static inline bool vc_is_sliced(const vc_job *job) {
    return job->index && vc_has_queries(job);
}

/* False if only a very thin slice would fit, so that pieces serve better. */
bool vc_plan_slice(vc_batch *batch, const vc_plan *plan, int64_t first_query);

#endif
