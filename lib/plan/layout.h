/* The size and the place of each region of a batch. A size is exactly what the kernels may touch;
 * the padding between regions belongs to no sub-buffer. */
#ifndef VC_PLAN_LAYOUT_H
#define VC_PLAN_LAYOUT_H

#include "plan/batch.h"

/* Fills in all that follows from the batch's extents. */
void vc_lay_out(vc_batch *batch, const vc_plan *plan);

/* The room that a variable has in VC_INPUT. */
int64_t vc_input_bytes(const vicinal_array *array, const vc_extent *extent);

/* Whether a table's maps are drawn with a work-item for each row, not one for each map. */
static inline bool vc_draws_in_parallel(const vc_plan *plan) {
    int32_t kind = plan->job->table->shuffle.kind;
    return plan->tuning.in_teams && (kind == VC_SHUFFLE_SAMPLES || kind == VC_SHUFFLE_LOCAL);
}

/* The queries that have a place in VC_WINDOWS. A single pass needs those of one chunk, since it
 * applies only where all chunks have the same. */
static inline vc_extent vc_windowed_queries(const vc_plan *plan, const vc_batch *batch) {
    return vc_is_single_pass(plan) ? vc_first_chunk(&batch->queries) : batch->queries;
}

/* The work-items that share the scan for one short point; see cl/plain/mend.cl. */
static inline int64_t vc_mending_strips(const vc_batch *batch) {
    enum { STRIP_ROWS = 16, MOST_STRIPS = 1 << 16 };
    return vc_min(vc_divide_up(batch->points.longest, STRIP_ROWS), MOST_STRIPS);
}

#endif
