#include "methods/packets.h"

#include "methods/programs.h"
#include "methods/reference.h"
#include "methods/sort.h"
#include "plan/costs.h"

#define TRAVERSAL VC_PACKET_SOURCES, vc_cl_packet_transposed_leaf, vc_cl_packet_traverse

static const char *const BY_CHAIN[] = {TRAVERSAL, vc_cl_common_chain, vc_cl_packet_nearest_chain,
                                       vc_cl_packet_knn, NULL};
static const char *const BY_HEAP[] = {TRAVERSAL, vc_cl_packet_nearest_heap, vc_cl_packet_knn, NULL};
static const char *const BY_BISECTION[] = {TRAVERSAL, vc_cl_packet_select, NULL};
static const char *const COUNTING[] = {TRAVERSAL, vc_cl_packet_counters, vc_cl_packet_count, NULL};

static int64_t chain_steps(const vc_plan *plan) {
    return plan->chain * (vc_needs_rows(plan->job) ? 3 : 1) * plan->exact_bytes / 4;
}

/* A filter first rules most points out, and then takes the rest one by one. It needs a work-item
 * for each query. Without refining, that pays on a GPU where taking a point is dear. */
static bool wants_filter(const vc_plan *plan, const vc_pass *pass, int64_t steps) {
    return plan->refines || (pass->finds_neighbours && plan->selection != VC_BY_BISECTION &&
                             plan->tuning.filter_steps > 0 && steps >= plan->tuning.filter_steps);
}

/* A GPU has no instruction for the greater of two doubles, and a filter needs none. */
static int64_t measuring_steps(const vc_plan *plan) {
    return plan->real_bytes == sizeof(double) && !plan->job->euclidean ? 3 * plan->width : 0;
}

static bool filters(const vc_plan *plan, const vc_pass *pass, vc_packets form) {
    return form.lanes == 1 &&
           wants_filter(plan, pass, vc_max(chain_steps(plan), measuring_steps(plan)));
}

/* Among a tree's few points many are newcomers, and a heap takes them in fewer steps than a long
 * chain, unless that has bare float32 distances. A group's heaps must leave local memory for some
 * more groups. */
static bool has_local_heaps(const vc_plan *plan, const vc_pass *pass, vc_packets form) {
    const int64_t bytes = (plan->chain + 1) * plan->tuning.search_group * 2 * plan->exact_bytes;
    return pass->finds_neighbours && plan->selection == VC_BY_CHAIN && form.descend_tree &&
           form.lanes == 1 && plan->tuning.heap_steps > 0 && chain_steps(plan) > plan->chain &&
           chain_steps(plan) >= plan->tuning.heap_steps &&
           bytes <= plan->limits->local_memory / 4 * 3;
}

vc_packets vc_tiled_form(const vc_plan *plan, const vc_pass *pass) {
    const vc_tuning *tuning = &plan->tuning;
    return (vc_packets){
        wants_filter(plan, pass, measuring_steps(plan)) ? 1 : vc_lanes(plan, tuning->tile_lanes),
        .warp = 1, .pair_cost = tuning->tile_cost, .chain_sharers = tuning->tile_sharers};
}

#define SIFTING TRAVERSAL, vc_cl_sieve_levels, vc_cl_sieve_traverse

static const char *const SIFTING_BY_CHAIN[] = {SIFTING, vc_cl_common_chain,
                                               vc_cl_packet_nearest_chain, vc_cl_packet_knn, NULL};
static const char *const SIFTING_COUNTS[] = {SIFTING, vc_cl_packet_counters, vc_cl_packet_count,
                                             NULL};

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

static void make_program(vc_program *program, const vc_plan *plan, const vc_pass *pass,
                         vc_packets form) {
    static const char *const *const selecting[] = {
        [VC_BY_CHAIN] = BY_CHAIN, [VC_BY_HEAP] = BY_HEAP, [VC_BY_BISECTION] = BY_BISECTION};
    vc_begin_program(program, pass->finds_neighbours ? selecting[plan->selection] : COUNTING, plan,
                     form.lanes, form.warp);
    vc_define_search(program, plan, pass, filters(plan, pass, form));
    const bool local_heaps = has_local_heaps(plan, pass, form);
    vc_define(program, "LOCAL_HEAPS", local_heaps ? plan->tuning.search_group : 0);
    if (local_heaps)
        program->sources = BY_HEAP;
    vc_define(program, "SIFTS", form.sieves != NULL);
    if (form.sieves) {
        program->sources = pass->finds_neighbours ? SIFTING_BY_CHAIN : SIFTING_COUNTS;
        form.sieves->define(program, plan, pass);
    }
    vc_define(program, "LEAF", form.descend_tree ? plan->leaf : 0);
    vc_define(program, "LEAF_VECTORS",
              form.descend_tree && plan->transposes_leaves ? plan->leaf / form.lanes : 0);
}

static void launch_packets(const vc_active_batch *active, const vc_pass *pass, vc_packets form,
                           int regrouped, bool discounts) {
    const vc_plan *plan = active->plan;
    vc_program program;
    make_program(&program, plan, pass, form);
    const char *selecting = plan->selection == VC_BY_BISECTION ? "select_kth" : "find_nearest";
    vc_launch launch =
        vc_searching(active, &program, pass->finds_neighbours ? selecting : "count_in_range", pass,
                     form.lanes * form.warp);
    launch.tasks *= form.warp;
    if (vc_is_wide(plan) && !form.descend_tree && !form.sieves) /* more share the cache */
        launch.work_group = plan->tuning.wide_group;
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
    VC_REGION(form.descend_tree ? queries.sorted : queries.points),                                \
        VC_REGION(among_points ? exact : queries.exact), VC_CHUNKS(queries),                       \
        VC_REGION(query_order), VC_REGION(regrouped), VC_REGION(VC_WINDOWS), VC_INT(among_points), \
        VC_REGION(form.descend_tree ? points.sorted : points.points), VC_REGION(exact),            \
        VC_CHUNKS(points), VC_REGION(order), VC_REGION(VC_BOXES), VC_REGION(VC_LOWEST_ROWS),       \
        VC_REGION(VC_TRANSPOSED), VC_INT(vc_tree_width(plan, points.extent)),                      \
        VC_REGION(form.sieves ? form.sieves->levels : VC_NO_REGION),                               \
        VC_REGION(form.sieves ? form.sieves->bitmaps : VC_NO_REGION)
    if (pass->finds_neighbours)
        VC_LAUNCH(active->stream, &launch, PACKET_ARGUMENTS, VC_NEAREST_ARGUMENTS(active));
    else
        VC_LAUNCH(active->stream, &launch, PACKET_ARGUMENTS, VC_COUNT_ARGUMENTS(active, pass),
                  VC_INT(discounts));
#undef PACKET_ARGUMENTS
}

/* A packet meets all that its widest radius reaches, and a warp waits for its widest. So within
 * stretches of queries, those of like radius are put together. A tree's queries gain more by being
 * near one another, so there only outlying radii are moved. Returns the region that has the slots.
 */
static int regroup_by_radius(vc_active_batch *active, const vc_pass *pass, vc_packets form) {
    const vc_count *count = &active->job->counts[vc_first_count(pass)];
    const vc_side queries = vc_query_side(active);
    vc_program program;
    vc_sorting_program(&program, active->plan);
    vc_launch launch =
        vc_streaming(active, &program, "radius_keys", VC_PHASE_BUILD, queries.extent->longest);
    const vc_tuning *tuning = &active->plan->tuning;
    const int order = vc_has_queries(active->job) ? active->query_order : active->order;
    const int64_t stretch = form.descend_tree ? tuning->regrouped_rows : tuning->sort_tile;
    int keys = active->spare_keys;
    VC_LAUNCH(active->stream, &launch, VC_CHUNKS(queries),
              VC_REGION(form.descend_tree ? order : VC_NO_REGION),
              VC_REGION(vc_radii_region(count)), VC_INT(vc_radii_per_query(active->job, count)),
              VC_INT(stretch), VC_INT(form.descend_tree ? tuning->outlying_octaves : 0),
              VC_REGION(keys));
    vc_sort_keys(active, queries, &keys, stretch, form.lanes * tuning->lockstep_items);
    return keys;
}

void vc_run_packets(vc_active_batch *active, const vc_pass *pass, vc_packets form) {
    const bool has_own_radii =
        !pass->finds_neighbours && (active->job->k > 0 || active->job->radii.rows > 1);
    const bool regroups =
        (form.descend_tree || form.sieves) && has_own_radii && active->plan->tuning.regrouped_rows;
    launch_packets(active, pass, form,
                   regroups ? regroup_by_radius(active, pass, form) : VC_NO_REGION, false);
    vc_finish_pass(active, pass);
}

void vc_finish_pass(const vc_active_batch *active, const vc_pass *pass) {
    const vc_job *job = active->job;
    if (pass->finds_neighbours) {
        vc_find_variable_radii(active);
    } else if (vc_has_windows(job)) {
        const vc_packets form = vc_tiled_form(active->plan, pass);
        vc_pass windows = *pass;
        windows.seconds = vc_packet_cost(active->plan, pass, form,
                                         fmin(2 * (double)job->theiler + 1, vc_typical_rows(job)));
        launch_packets(active, &windows, form, VC_NO_REGION, true);
    }
}
