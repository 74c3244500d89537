#include "methods/packets.h"

#include "methods/reference.h"
#include "methods/regroup.h"
#include "plan/costs.h"

#include <float.h>

static double selection_cost(const vc_plan *plan, vc_packets form, double points, double scan) {
    const vc_tuning *tuning = &plan->tuning;
    double newcomers = vc_newcomers(plan, points);
    if (plan->selection == VC_BY_BISECTION)
        return (double)tuning->bisection_scans * scan;
    if (plan->selection == VC_BY_HEAP)
        return newcomers * 4 * log2(vc_typical_k(plan)) *
               vc_pair_seconds(plan, tuning->scalar_cost, 1);
    return fmin(points, (double)form.chain_sharers * newcomers) * (double)plan->chain *
           (vc_needs_rows(plan->job) ? 2 : 1) * vc_pair_seconds(plan, form.pair_cost, form.lanes);
}

static double counted_columns(const vc_plan *plan, const vc_pass *pass) {
    const vc_job *job = plan->job;
    uint32_t variables = 0;
    for (int i = 0; i < job->count_count; i++)
        if (pass->counts >> i & 1)
            variables |= job->counts[i].variables;
    int64_t padding = variables >> (job->points.count - 1) ? plan->width - job->points.columns : 0;
    return (double)(vc_columns_in(&job->points, variables) + padding);
}

double vc_packet_cost(const vc_plan *plan, const vc_pass *pass, vc_packets form, double points) {
    double pair = vc_pair_seconds(plan, form.pair_cost, form.lanes);
    if (!pass->finds_neighbours)
        return points * (counted_columns(plan, pass) + 2 * __builtin_popcountll(pass->counts)) *
               pair;
    double scan = points * (double)(plan->width + 2) * pair;
    return scan + selection_cost(plan, form, points, scan);
}

void vc_reserve_selection(vc_batch *batch, const vc_plan *plan, const vc_pass *pass) {
    int64_t neighbours =
        vc_multiply(batch->queries.rows, pass->finds_neighbours ? plan->job->k : 0);
    if (plan->selection == VC_BY_HEAP)
        vc_give(batch, VC_NEAREST_DISTANCES, neighbours, plan->exact_bytes);
    if (vc_needs_rows(plan->job))
        vc_give(batch, VC_NEAREST_ROWS, neighbours, sizeof(int32_t));
    if (plan->selection == VC_BY_BISECTION) /* one scan for each bit of a distance */
        batch->most_scans = vc_max(batch->most_scans, 8 * plan->exact_bytes);
}

/* In a larger group, more wide queries share the cache. But the shortest launch has a group on each
 * compute unit, and must end in time even if it settles every point in integers. */
static int64_t group_for(const vc_plan *plan, vc_packets form) {
    const vc_tuning *tuning = &plan->tuning;
    if (plan->refines && !plan->limits->has_float64)
        return vc_max(vc_min(tuning->search_group, tuning->lockstep_items), form.warp);
    const bool scans = !form.descend_tree && !form.sieves;
    return scans && vc_is_wide(plan) ? tuning->wide_group : tuning->search_group;
}

/* The distance from which a kNN search narrows its radius. A device may take a subnormal one for 0,
 * and would then find nothing. */
static double farthest_of_interest(const vc_job *job) {
    return job->is_bounded ? fmax(job->beyond, FLT_MIN) : INFINITY;
}

static const char *kernel_for(const vc_plan *plan, const vc_pass *pass) {
    if (pass->finds_neighbours)
        return plan->selection == VC_BY_BISECTION ? "select_kth" : "find_nearest";
    return vc_is_listing(plan->job) ? "list_in_range" : "count_in_range";
}

static void launch_packets(const vc_active_batch *active, const vc_pass *pass, vc_packets form,
                           int regrouped, bool discounts) {
    const vc_plan *plan = active->plan;
    vc_program program;
    vc_packet_program(&program, plan, pass, form);
    vc_launch launch =
        vc_searching(active, &program, kernel_for(plan, pass), pass, form.lanes * form.warp);
    launch.tasks *= form.warp;
    launch.work_group = group_for(plan, form);
    /* Some data leaves a tree nothing to prune, or a filter all to settle, and a watchdog must not
     * end that. */
    if ((form.descend_tree || form.sieves || plan->refines) && !discounts &&
        plan->limits->has_watchdog)
        launch.longest_seconds = vc_full_scan_cost(plan) * (double)active->batch.queries.rows;

    const vc_side points = vc_point_side(active);
    const vc_side queries = vc_query_side(active);
    const bool among_points = !vc_has_queries(active->job);
    const int order = form.descend_tree ? active->order : VC_NO_REGION;
    const int query_order = form.descend_tree && !among_points ? active->query_order : order;
    const int exact = form.descend_tree && plan->refines ? VC_SORTED_EXACT : points.exact;
/* The arguments for QUERY_PARAMETERS and POINT_PARAMETERS. */
#define PACKET_ARGUMENTS                                                                           \
    VC_REGION(query_order != VC_NO_REGION ? queries.sorted : queries.points),                      \
        VC_REGION(among_points ? exact : queries.exact), VC_CHUNKS(queries),                       \
        VC_REGION(query_order), VC_REGION(regrouped), VC_REGION(VC_WINDOWS), VC_INT(among_points), \
        VC_REGION(VC_PERIODS), VC_REGION(form.descend_tree ? points.sorted : points.points),       \
        VC_REGION(exact), VC_CHUNKS(points), VC_REGION(order), VC_REGION(VC_BOXES),                \
        VC_REGION(VC_LOWEST_ROWS), VC_REGION(VC_TRANSPOSED),                                       \
        VC_INT(vc_tree_width(plan, points.extent)),                                                \
        VC_REGION(form.sieves ? form.sieves->levels : VC_NO_REGION),                               \
        VC_REGION(form.sieves ? form.sieves->bitmaps : VC_NO_REGION)
    if (pass->finds_neighbours)
        VC_LAUNCH(active->stream, &launch, PACKET_ARGUMENTS, VC_NEAREST_ARGUMENTS(active),
                  VC_EXACT(active->job, farthest_of_interest(active->job)));
    else if (vc_is_listing(active->job))
        VC_LAUNCH(active->stream, &launch, PACKET_ARGUMENTS, VC_LIST_ARGUMENTS(active));
    else
        VC_LAUNCH(active->stream, &launch, PACKET_ARGUMENTS, VC_COUNT_ARGUMENTS(active, pass),
                  VC_INT(discounts));
#undef PACKET_ARGUMENTS
}

void vc_run_packets(vc_active_batch *active, const vc_pass *pass, vc_packets form) {
    launch_packets(active, pass, form, vc_regroup_by_radius(active, pass, form), false);
    vc_finish_pass(active, pass);
}

void vc_finish_pass(const vc_active_batch *active, const vc_pass *pass) {
    const vc_job *job = active->job;
    if (pass->finds_neighbours) {
        vc_find_variable_radii(active);
    } else if (vc_is_listing(job)) {
        vc_finish_lists(active);
    } else if (vc_has_windows(job)) {
        const vc_packets form = vc_tiled_form(active->plan, pass);
        vc_pass windows = *pass;
        windows.seconds = vc_packet_cost(active->plan, pass, form,
                                         fmin(2 * (double)job->theiler + 1, vc_typical_rows(job)));
        launch_packets(active, &windows, form, VC_NO_REGION, true);
    }
}
