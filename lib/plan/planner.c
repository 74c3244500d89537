#include "plan/planner.h"

#include "base/size.h"
#include "plan/batching.h"
#include "plan/passes.h"

/* A general program's width is a multiple of this. */
enum { GENERAL_WIDTH = 16 };

/* A query of more bytes than this no longer fits into a GPU's registers. */
enum { REGISTER_BYTES = 1024 };

/* 4, 6, 8, 12, 16, 24 ... so that a chain is at most half as long again as it need be. */
static int64_t round_chain(int64_t k) {
    int64_t power = INT64_C(1) << vc_log2_up(vc_max(k, 4));
    return power > 4 && k <= power / 4 * 3 ? power / 4 * 3 : power;
}

static void choose_selection(vc_plan *plan, bool is_general) {
    const vc_job *job = plan->job;
    plan->chain = is_general && job->k > 0 ? round_chain(job->k) : job->k;
    if (job->k * (vc_needs_rows(job) ? 2 : 1) <= VC_LONGEST_CHAIN)
        plan->selection = VC_BY_CHAIN;
    else
        plan->selection =
            vc_needs_rows(job) || job->outputs[VC_DISTANCES].data ? VC_BY_HEAP : VC_BY_BISECTION;
}

/* A row is a power of two of bytes, or a multiple of the alignment. */
static void choose_rows(vc_plan *plan, bool is_general) {
    int64_t aligned = vc_max(plan->tuning.row_alignment / plan->real_bytes, 1);
    plan->width = vc_round_up(plan->job->points.columns, is_general ? GENERAL_WIDTH : 1);
    plan->pitch = vc_round_up(plan->width, vc_min(INT64_C(1) << vc_log2_up(plan->width), aligned));
}

/* In one or two columns most of a packet reaches the same few leaves, and transposing them gains
 * nothing. */
static void choose_leaves(vc_plan *plan) {
    plan->transposes_leaves = !plan->refines && plan->tuning.filter_steps == 0 &&
                              plan->tuning.transposed_leaf > 0 && plan->job->points.columns > 2;
    plan->leaf = plan->transposes_leaves ? plan->tuning.transposed_leaf : plan->tuning.leaf;
}

/* A CPU's memory is also the caller's, and a GPU's also the driver's and the display's. */
static int64_t usable_memory(const vc_limits *limits, vc_demands demands) {
    if (demands.memory_limit > 0)
        return vc_min(limits->memory, demands.memory_limit);
    return (limits->is_cpu ? limits->memory / 2 : limits->memory / 5 * 4) /
           vc_max(demands.sharers, 1);
}

/* All methods but the reference keep copies of their queries. For wide ones the driver sets memory
 * aside, enough for every work-item that the device can hold at once. */
static int64_t private_bytes_of(const vc_plan *plan) {
    const vc_tuning *tuning = &plan->tuning;
    int64_t bytes = plan->width * plan->real_bytes *
                    vc_lanes(plan, vc_max(tuning->tile_lanes, tuning->tree_lanes));
    return bytes > REGISTER_BYTES ? bytes * tuning->resident_items * plan->limits->compute_units
                                  : 0;
}

static int64_t largest_arena(const vc_limits *limits) {
    return vc_min(limits->largest_allocation, limits->address_bits < 64 ? INT32_MAX : INT64_MAX);
}

static void share_out_memory(vc_plan *plan, int64_t total) {
    const int64_t largest = largest_arena(plan->limits);
    /* Two streams must not force a chunk into pieces, nor a fused pass into smaller batches. */
    plan->streams = (int)plan->tuning.streams;
    plan->budget = vc_min(total / plan->streams, largest);
    if (plan->job->points.chunks.count == 1 || plan->passes[0].method->fuses ||
        !vc_longest_chunk_fits(plan)) {
        plan->streams = 1;
        plan->budget = vc_min(total, largest);
    }
}

static bool complete_plan(vc_plan *plan, bool refines, const vc_method *const *methods,
                          vc_demands demands, vc_error *error) {
    const vc_limits *limits = plan->limits;
    plan->refines = refines;
    plan->real_bytes = refines ? (int64_t)sizeof(float) : plan->exact_bytes;
    choose_selection(plan, demands.is_general);
    choose_rows(plan, demands.is_general);
    choose_leaves(plan);

    int64_t total = usable_memory(limits, demands);
    if (demands.method == VICINAL_METHOD_AUTO && private_bytes_of(plan) > total / 2)
        demands = (vc_demands){.method = VICINAL_METHOD_REFERENCE};
    plan->budget = vc_min(total, largest_arena(limits)); /* as a fused pass would have it */
    if (!vc_choose_passes(plan, methods, demands, error))
        return false;
    if (demands.method != VICINAL_METHOD_REFERENCE && !vc_is_single_pass(plan))
        plan->private_bytes = private_bytes_of(plan);
    share_out_memory(plan, total - vc_min(plan->private_bytes, total / 2));
    return true;
}

/* A general plan is for small jobs, to which one more program and launch cost more than a fast
 * float64 does. */
static bool should_refine(const vc_plan *plan, vc_demands demands) {
    const bool gains_little =
        demands.is_crowded || (demands.is_general && plan->limits->has_fast_float64);
    return demands.method != VICINAL_METHOD_REFERENCE &&
           plan->tuning.refines > (gains_little ? 1 : 0);
}

/* The walk cannot refine a radius for each variable. And where it can refine, near ties make
 * stragglers of many points, which costs more than a fast float64 ever does. */
static bool should_walk_in_float64(const vc_plan *plan) {
    return vc_needs_variable_radii(plan->job) ||
           (plan->limits->has_fast_float64 && plan->tuning.refines < 2);
}

bool vc_make_plan(vc_plan *plan, const vc_job *job, const vc_limits *limits,
                  const vc_method *const *methods, vc_demands demands, vc_error *error) {
    *plan = (vc_plan){.job = job,
                      .limits = limits,
                      .coverage = demands.coverage,
                      .exact_bytes = vc_type_bytes(job->precision)};
    if (!vc_tune(&plan->tuning, limits, demands.overrides, error))
        return false;
    const bool is_float64 = job->precision == VICINAL_FLOAT64;
    if (is_float64 && !limits->has_float64) {
        if (demands.method == VICINAL_METHOD_WALK && vc_needs_variable_radii(job))
            demands.method = VICINAL_METHOD_AUTO;
        return complete_plan(plan, true, methods, demands, error);
    }
    const bool refines = is_float64 && should_refine(plan, demands);
    if (!refines || !should_walk_in_float64(plan))
        return complete_plan(plan, refines, methods, demands, error);

    vc_plan native = *plan;
    if (!complete_plan(&native, false, methods, demands, error))
        return false;
    if (!native.passes[0].method->fuses)
        return complete_plan(plan, true, methods, demands, error);
    *plan = native;
    return true;
}
