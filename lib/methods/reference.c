/* The reference: the plainest scan (cl/plain/reference.cl). It is used on request, and to validate.
 */
#include "methods/reference.h"

#include "methods/programs.h"
#include "plan/costs.h"

static const char *const SOURCES[] = {VC_COMMON_SOURCES, vc_cl_plain_reference, NULL};
static const char *const LIST_SOURCES[] = {VC_COMMON_SOURCES, vc_cl_plain_reference,
                                           vc_cl_shared_sort_rows, vc_cl_plain_lists, NULL};

/* The arguments for SCAN_PARAMETERS. */
#define SCAN_ARGUMENTS(active)                                                                     \
    VC_REGION(vc_point_side(active).exact), VC_CHUNKS(vc_point_side(active)),                      \
        VC_REGION(vc_query_side(active).exact), VC_CHUNKS(vc_query_side(active)),                  \
        VC_REGION(VC_WINDOWS), VC_INT(!vc_has_queries((active)->job)), VC_REGION(VC_SOURCES),      \
        VC_REGION(VC_PERIODS), VC_INT((active)->job->points.columns),                              \
        VC_INT((active)->plan->pitch)

static const char *applies(const vc_plan *plan, vc_pass *pass) {
    (void)plan;
    return __builtin_popcountll(pass->counts) > 1 ? "a pass for each count" : NULL;
}

static double cost(const vc_plan *plan, const vc_pass *pass) {
    double rows = vc_typical_rows(plan->job);
    double insertions = pass->finds_neighbours ? vc_newcomers(plan, rows) * vc_typical_k(plan) : 0;
    return vc_launch_cost(plan, 1) + (rows * (plan->job->points.columns + 2) + insertions) *
                                         vc_pair_seconds(plan, plan->tuning.scalar_cost, 1);
}

static void reserve(vc_batch *batch, const vc_plan *plan, const vc_pass *pass) {
    int64_t neighbours =
        vc_multiply(batch->queries.rows, pass->finds_neighbours ? plan->job->k : 0);
    vc_give(batch, VC_NEAREST_DISTANCES, neighbours, plan->exact_bytes);
    vc_give(batch, VC_NEAREST_ROWS, neighbours, sizeof(int32_t));
    vc_give(batch, VC_JOINT_RADII, batch->queries.rows, plan->exact_bytes);
}

static void make_program(vc_program *program, const vc_plan *plan) {
    vc_begin_program(program, vc_is_listing(plan->job) ? LIST_SOURCES : SOURCES, plan, 1, 1);
    vc_define_metric(program, plan->job);
}

void vc_find_variable_radii(const vc_active_batch *active) {
    if (!vc_needs_variable_radii(active->job))
        return;
    vc_program program;
    make_program(&program, active->plan);
    vc_launch launch = vc_streaming(active, &program, "find_variable_radii", VC_PHASE_KNN,
                                    active->batch.queries.longest);
    VC_LAUNCH(active->stream, &launch, SCAN_ARGUMENTS(active), VC_INT(active->job->k),
              VC_REGION(VC_NEAREST_ROWS), VC_INT(active->job->points.count),
              VC_REGION(VC_SEPARATE_RADII));
}

void vc_finish_lists(const vc_active_batch *active) {
    if (!active->job->offsets)
        return;
    const vc_plan *plan = active->plan;
    vc_program program;
    make_program(&program, plan);
    vc_launch launch = vc_streaming(active, &program, "finish_lists", VC_PHASE_COUNT,
                                    active->batch.queries.longest);
    launch.work_group = plan->tuning.search_group;
    launch.seconds = (double)vc_output_length(&active->batch, active->job, VC_ROWS) *
                     vc_step_seconds(plan, plan->tuning.sort_cost, (double)launch.tasks);
    VC_LAUNCH(active->stream, &launch, SCAN_ARGUMENTS(active), VC_REGION(VC_OFFSETS),
              VC_REGION(VC_ALL_COUNTS), VC_REGION(VC_NEAREST_ROWS), VC_REGION(VC_SPARE_ROWS),
              VC_REGION(VC_NEAREST_DISTANCES), VC_REGION(VC_FAULT));
}

static void count_by_scan(const vc_active_batch *active, const vc_program *program,
                          const vc_pass *pass) {
    const int index = vc_first_count(pass);
    const vc_count *count = &active->job->counts[index];
    vc_launch launch = vc_searching(active, program, "reference_count", pass, 1);
    VC_LAUNCH(active->stream, &launch, SCAN_ARGUMENTS(active), VC_INT(count->variables),
              VC_INT(count->inclusive), VC_REGION(vc_radii_region(count)),
              VC_INT(vc_radii_per_query(active->job, count)), VC_REGION(VC_ALL_COUNTS),
              VC_INT(index), VC_INT(active->batch.queries.rows));
}

static void run(vc_active_batch *active, const vc_pass *pass) {
    vc_program program;
    make_program(&program, active->plan);
    if (vc_is_listing(active->job)) {
        const vc_launch launch = vc_searching(active, &program, "reference_list", pass, 1);
        VC_LAUNCH(active->stream, &launch, SCAN_ARGUMENTS(active), VC_LIST_ARGUMENTS(active));
        vc_finish_lists(active);
        return;
    }
    if (!pass->finds_neighbours) {
        count_by_scan(active, &program, pass);
        return;
    }
    vc_launch launch = vc_searching(active, &program, "reference_knn", pass, 1);
    VC_LAUNCH(active->stream, &launch, SCAN_ARGUMENTS(active), VC_NEAREST_ARGUMENTS(active));
    vc_find_variable_radii(active);
}

const vc_method vc_reference_method = {.name = "reference",
                                       .reported_as = VICINAL_METHOD_REFERENCE,
                                       .applies = applies,
                                       .cost = cost,
                                       .reserve = reserve,
                                       .run = run};
