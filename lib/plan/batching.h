/* Where one batch ends and the next begins. */
#ifndef VC_PLAN_BATCHING_H
#define VC_PLAN_BATCHING_H

#include "plan/batch.h"

/* The batch that begins at a chunk. False if that chunk does not fit even alone. */
bool vc_plan_batch(vc_batch *batch, const vc_plan *plan, int64_t first_chunk);

bool vc_longest_chunk_fits(const vc_plan *plan);

#endif
