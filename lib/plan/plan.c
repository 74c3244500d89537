#include "plan/plan.h"

#include "base/size.h"
#include "plan/batch.h"
#include "plan/passes.h"

int64_t vc_lanes(const vc_plan *plan, vc_way way) {
    const vc_tuning *tuning = &plan->tuning;
    if (way == VC_BY_REFERENCE || way == VC_BY_SIEVE || way == VC_BY_COLUMN)
        return way == VC_BY_COLUMN ? tuning->column_lanes : 1;
    int64_t lanes = way == VC_BY_TILES  ? tuning->tile_lanes
                    : way == VC_BY_TREE ? tuning->tree_lanes
                                        : tuning->walk_lanes;
    return tuning->narrows ? vc_max(lanes * 4 / plan->real_bytes, 1) : lanes;
}

vicinal_method vc_method_of(const vc_plan *plan) {
    static const vicinal_method methods[] = {
        [VC_BY_REFERENCE] = VICINAL_METHOD_REFERENCE, [VC_BY_TILES] = VICINAL_METHOD_TILES,
        [VC_BY_TREE] = VICINAL_METHOD_TREE,           [VC_BY_SIEVE] = VICINAL_METHOD_TILES,
        [VC_BY_COLUMN] = VICINAL_METHOD_TREE,         [VC_BY_WALK] = VICINAL_METHOD_WALK};
    return methods[plan->passes[0].way];
}

/* A row is a power of two of bytes, or a multiple of the alignment. */
static int64_t pitch_of(const vc_plan *plan) {
    int64_t columns = plan->job->points.columns;
    int64_t aligned = vc_max(plan->tuning.row_alignment / plan->real_bytes, 1);
    return vc_round_up(columns, vc_min(INT64_C(1) << vc_log2_up(columns), aligned));
}

/* In one or two columns most of a packet reaches the same few leaves, and transposed leaves gain
 * nothing. */
static void choose_leaves(vc_plan *plan) {
    plan->transposes_leaves = plan->tuning.transposed_leaf > 0 && plan->job->points.columns > 2;
    plan->leaf = plan->transposes_leaves ? plan->tuning.transposed_leaf : plan->tuning.leaf;
}

/* A CPU's memory is also the caller's, and a GPU's also the driver's and the display's. */
static void share_out_memory(vc_plan *plan, int64_t memory_limit) {
    const vc_limits *limits = plan->limits;
    int64_t total = limits->is_cpu ? limits->memory / 2 : limits->memory / 5 * 4;
    if (memory_limit > 0)
        total = vc_min(limits->memory, memory_limit);
    int64_t largest = limits->largest_allocation;
    if (limits->address_bits < 64)
        largest = vc_min(largest, INT32_MAX);

    /* Two streams must not force a chunk into pieces, nor a walk to make its lists more often. */
    plan->streams = (int)plan->tuning.streams;
    plan->budget = vc_min(total / plan->streams, largest);
    if (plan->job->points.chunks.count == 1 || vc_uses_way(plan, VC_BY_WALK) ||
        !vc_longest_chunk_fits(plan)) {
        plan->streams = 1;
        plan->budget = vc_min(total, largest);
    }
}

bool vc_make_plan(vc_plan *plan, const vc_job *job, const vc_limits *limits, vc_demands demands,
                  vc_error *error) {
    *plan = (vc_plan){.job = job, .limits = limits, .real_bytes = vc_type_bytes(job->precision)};
    if (!vc_tune(&plan->tuning, limits, demands.overrides, error))
        return false;
    choose_leaves(plan);
    if (!vc_choose_passes(plan, demands.method, error))
        return false;
    plan->pitch = pitch_of(plan);
    share_out_memory(plan, demands.memory_limit);
    return true;
}
