/* A count in one column: the column is sorted, and each query makes two binary searches
 * (cl/plain/column.cl). */
#include "methods/packets.h"
#include "methods/programs.h"
#include "methods/sort.h"
#include "plan/costs.h"

static const char *const SOURCES[] = {VC_COMMON_SOURCES, vc_cl_plain_column, NULL};

static const char *applies(const vc_plan *plan, vc_pass *pass) {
    if (plan->job->index || vc_is_listing(plan->job))
        return "no index and no lists";
    bool is_one_column = __builtin_popcountll(pass->counts) == 1 &&
                         vc_columns_in(&plan->job->points, pass->lead) == 1;
    return is_one_column && vc_is_open_max_norm(plan->job)
               ? NULL
               : "one count in one column, by the max-norm without a box";
}

static double cost(const vc_plan *plan, const vc_pass *pass) {
    (void)pass;
    double levels = log2(vc_typical_rows(plan->job) + 1);
    double merges = fmax(levels - log2((double)plan->tuning.sort_tile), 0);
    return vc_sort_cost(plan, 2 * levels) + vc_launch_cost(plan, 4 + merges);
}

static void reserve(vc_batch *batch, const vc_plan *plan, const vc_pass *pass) {
    (void)pass;
    vc_give(batch, VC_KEYS_A, batch->points.rows, sizeof(uint64_t));
    vc_give(batch, VC_KEYS_B, plan->tuning.in_teams ? batch->points.rows : 0, sizeof(uint64_t));
    vc_give(batch, VC_SORTED, batch->points.rows, plan->exact_bytes);
}

static void sort_column(vc_active_batch *active, int column) {
    vc_program program;
    vc_sorting_program(&program, active->plan);
    vc_side side = vc_point_side(active);
    vc_launch launch = vc_streaming(active, &program, "column_keys", VC_PHASE_BUILD, 0);
    launch.tasks = side.extent->rows;
    VC_LAUNCH(active->stream, &launch, VC_REGION(side.exact), VC_INT(active->plan->pitch),
              VC_INT(column), VC_REGION(active->order));
    vc_sort_keys(active, side, &active->order, INT64_C(1) << vc_log2_up(side.extent->longest), 1);
    launch.kernel = "column_values";
    VC_LAUNCH(active->stream, &launch, VC_REGION(active->order), VC_REGION(VC_SORTED));
    active->tree_lead = 0;
}

static void run(vc_active_batch *active, const vc_pass *pass) {
    const vc_job *job = active->job;
    const vc_plan *plan = active->plan;
    const vc_count *count = &job->counts[vc_first_count(pass)];
    const int column = vc_columns_in(&job->points, pass->lead - 1);
    sort_column(active, column);

    vc_program program;
    vc_begin_program(&program, SOURCES, plan, plan->tuning.column_lanes, 1);
    vc_launch launch =
        vc_searching(active, &program, "count_in_column", pass, plan->tuning.column_lanes);
    vc_side queries = vc_query_side(active);
    VC_LAUNCH(active->stream, &launch, VC_REGION(queries.exact), VC_INT(plan->pitch),
              VC_INT(column), VC_CHUNKS(queries), VC_REGION(VC_SORTED),
              VC_CHUNKS(vc_point_side(active)),
              VC_INT(!vc_has_queries(job) && !vc_has_windows(job)),
              VC_REGION(vc_radii_region(count)), VC_INT(vc_radii_per_query(job, count)),
              VC_INT(count->per_variable ? __builtin_ctz(pass->lead) : 0), VC_INT(count->inclusive),
              VC_REGION(VC_ALL_COUNTS), VC_INT(vc_first_count(pass)), VC_INT(queries.extent->rows));
    vc_finish_pass(active, pass);
}

const vc_method vc_column_method = {.name = "column",
                                    .reported_as = VICINAL_METHOD_TREE,
                                    .applies = applies,
                                    .cost = cost,
                                    .reserve = reserve,
                                    .run = run};
