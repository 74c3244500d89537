/* The passes that take each query through its chunk: all but the walk. */
#include "base/size.h"
#include "plan/costs.h"
#include "search/kernels.h"
#include "search/stage.h"

/* The arguments for SCAN_PARAMETERS in cl/plain/reference.cl. */
#define SCAN_ARGUMENTS(stage)                                                                      \
    VC_REGION(VC_TABLE), VC_CHUNKS(vc_point_side(stage)), VC_REGION(vc_query_side(stage).table),   \
        VC_CHUNKS(vc_query_side(stage)), VC_REGION(VC_WINDOWS),                                    \
        VC_INT(!vc_has_queries((stage)->job)), VC_REGION(VC_SOURCES),                              \
        VC_INT((stage)->job->points.columns), VC_INT((stage)->plan->pitch)

/* The arguments for QUERY_PARAMETERS and POINT_PARAMETERS in cl/packet. */
#define PACKET_ARGUMENTS(stage, pass)                                                              \
    VC_REGION(points_for(pass, vc_query_side(stage))), VC_CHUNKS(vc_query_side(stage)),            \
        VC_REGION(order_for(pass, vc_has_queries((stage)->job) ? (stage)->query_order              \
                                                               : (stage)->order)),                 \
        VC_REGION(VC_WINDOWS), VC_INT(!vc_has_queries((stage)->job)),                              \
        VC_REGION(points_for(pass, vc_point_side(stage))), VC_CHUNKS(vc_point_side(stage)),        \
        VC_REGION(order_for(pass, (stage)->order)), VC_REGION(VC_BOXES),                           \
        VC_REGION(VC_LOWEST_ROWS), VC_REGION(VC_TRANSPOSED), VC_INT((stage)->batch.tree_width)

/* The arguments for SIFT_PARAMETERS in cl/sieve. */
#define SIFT_ARGUMENTS(stage)                                                                      \
    VC_REGION(vc_query_side(stage).table), VC_CHUNKS(vc_query_side(stage)), VC_REGION(VC_WINDOWS), \
        VC_INT(!vc_has_queries((stage)->job)), VC_REGION(VC_TABLE),                                \
        VC_CHUNKS(vc_point_side(stage)), VC_REGION(VC_LEVELS), VC_REGION(VC_SIEVES)

static int points_for(const vc_pass *pass, vc_side side) {
    return pass->way == VC_BY_TREE ? side.sorted : side.table;
}

static int order_for(const vc_pass *pass, int order) {
    return pass->way == VC_BY_TREE ? order : VC_NO_REGION;
}

static vc_launch sweeping(const vc_stage *stage, const vc_program *program, const char *kernel,
                          vc_phase phase, const vc_pass *pass) {
    const vc_plan *plan = stage->plan;
    const vc_extent *queries = &stage->batch.queries;
    int64_t warp = vc_warp(plan, pass->way);
    int64_t packet = pass->way == VC_BY_SIEVE ? VC_SIFT_RUN : vc_lanes(plan, pass->way) * warp;
    int64_t packets = vc_divide_up(queries->longest, packet);
    vc_launch launch = vc_streaming(stage, program, kernel, phase, packets * warp);
    launch.work_group = plan->tuning.search_group;
    launch.seconds = pass->seconds * (double)queries->rows;
    /* Some data leaves a tree nothing to prune, and a watchdog must not end that. */
    if (pass->way == VC_BY_TREE && plan->limits->is_gpu)
        launch.longest_seconds = vc_full_scan_cost(plan) * (double)queries->rows;
    return launch;
}

static void find_variable_radii(const vc_stage *stage) {
    vc_program program;
    vc_reference_program(&program, stage->plan);
    vc_launch launch = vc_streaming(stage, &program, "find_variable_radii", VC_PHASE_KNN,
                                    stage->batch.queries.longest);
    VC_LAUNCH(stage->stream, &launch, SCAN_ARGUMENTS(stage), VC_INT(stage->job->k),
              VC_REGION(VC_NEAREST_ROWS), VC_INT(stage->job->points.count),
              VC_REGION(VC_SEPARATE_RADII));
}

void vc_find_neighbours(vc_stage *stage, const vc_pass *pass) {
#define RESULTS                                                                                    \
    VC_INT(stage->job->k), VC_REGION(VC_NEAREST_DISTANCES), VC_REGION(VC_NEAREST_ROWS),            \
        VC_REGION(VC_JOINT_RADII)
    vc_program program;
    if (pass->way == VC_BY_REFERENCE) {
        vc_reference_program(&program, stage->plan);
        vc_launch launch = sweeping(stage, &program, "reference_knn", VC_PHASE_KNN, pass);
        VC_LAUNCH(stage->stream, &launch, SCAN_ARGUMENTS(stage), RESULTS);
    } else if (pass->way == VC_BY_SIEVE) {
        vc_build_sieves(stage);
        vc_knn_program(&program, stage->plan, pass);
        vc_launch launch = sweeping(stage, &program, "sift_nearest", VC_PHASE_KNN, pass);
        VC_LAUNCH(stage->stream, &launch, SIFT_ARGUMENTS(stage), RESULTS);
    } else {
        if (pass->way == VC_BY_TREE)
            vc_build_tree(stage, pass->lead);
        vc_knn_program(&program, stage->plan, pass);
        const char *kernel = stage->plan->keeper == VC_BY_BISECTION ? "select_kth" : "find_nearest";
        vc_launch launch = sweeping(stage, &program, kernel, VC_PHASE_KNN, pass);
        VC_LAUNCH(stage->stream, &launch, PACKET_ARGUMENTS(stage, pass), RESULTS);
    }
#undef RESULTS
    if (vc_needs_variable_radii(stage->job))
        find_variable_radii(stage);
}

static int radii_of(const vc_count *count) {
    return count->per_variable ? VC_SEPARATE_RADII : VC_JOINT_RADII;
}

static int radii_per_query(const vc_job *job, const vc_count *count) {
    return count->per_variable ? job->points.count : 1;
}

/* For any pass but the reference's own, this only takes off the neighbours inside the window. */
static void count_by_reference(const vc_stage *stage, const vc_pass *pass, int index) {
    const vc_count *count = &stage->job->counts[index];
    bool discount = pass->way != VC_BY_REFERENCE;
    vc_pass scan = {VC_BY_REFERENCE, .seconds = pass->seconds};
    if (discount)
        scan.seconds = vc_window_cost(stage->plan);
    vc_program program;
    vc_reference_program(&program, stage->plan);
    vc_launch launch = sweeping(stage, &program, "reference_count", VC_PHASE_COUNT, &scan);
    VC_LAUNCH(stage->stream, &launch, SCAN_ARGUMENTS(stage), VC_INT(count->variables),
              VC_INT(count->inclusive), VC_REGION(radii_of(count)),
              VC_INT(radii_per_query(stage->job, count)), VC_REGION(VC_ALL_COUNTS), VC_INT(index),
              VC_INT(stage->batch.queries.rows), VC_INT(discount));
}

static void count_in_column(vc_stage *stage, const vc_pass *pass) {
    const vc_job *job = stage->job;
    const vc_count *count = &job->counts[vc_first_count(pass)];
    int column = vc_columns_in(&job->points, pass->lead - 1);
    vc_sort_column(stage, column);

    vc_program program;
    vc_count_program(&program, stage->plan, pass);
    vc_launch launch = sweeping(stage, &program, "count_in_column", VC_PHASE_COUNT, pass);
    vc_side queries = vc_query_side(stage);
    VC_LAUNCH(stage->stream, &launch, VC_REGION(queries.table), VC_INT(stage->plan->pitch),
              VC_INT(column), VC_CHUNKS(queries), VC_REGION(VC_SORTED),
              VC_CHUNKS(vc_point_side(stage)), VC_INT(!vc_has_queries(job) && !vc_has_windows(job)),
              VC_REGION(radii_of(count)), VC_INT(radii_per_query(job, count)),
              VC_INT(count->per_variable ? __builtin_ctz(pass->lead) : 0), VC_INT(count->inclusive),
              VC_REGION(VC_ALL_COUNTS), VC_INT(vc_first_count(pass)), VC_INT(queries.extent->rows));
}

static void count_in_spaces(vc_stage *stage, const vc_pass *pass) {
#define RADII_AND_COUNTS                                                                           \
    VC_REGION(radii_of(count)), VC_INT(count->inclusive), VC_REGION(VC_ALL_COUNTS),                \
        VC_INT(stage->batch.queries.rows)
    const vc_count *count = &stage->job->counts[vc_first_count(pass)];
    vc_program program;
    vc_count_program(&program, stage->plan, pass);
    if (pass->way == VC_BY_SIEVE) {
        vc_build_sieves(stage);
        vc_launch launch = sweeping(stage, &program, "sift_counts", VC_PHASE_COUNT, pass);
        VC_LAUNCH(stage->stream, &launch, SIFT_ARGUMENTS(stage), RADII_AND_COUNTS);
        return;
    }
    if (pass->way == VC_BY_TREE)
        vc_build_tree(stage, pass->lead);
    vc_launch launch = sweeping(stage, &program, "count_in_range", VC_PHASE_COUNT, pass);
    VC_LAUNCH(stage->stream, &launch, PACKET_ARGUMENTS(stage, pass), RADII_AND_COUNTS);
#undef RADII_AND_COUNTS
}

void vc_count_neighbours(vc_stage *stage, const vc_pass *pass) {
    if (pass->way == VC_BY_COLUMN)
        count_in_column(stage, pass);
    else if (pass->way != VC_BY_REFERENCE)
        count_in_spaces(stage, pass);
    for (int i = 0; i < stage->job->count_count; i++)
        if ((pass->counts >> i & 1) && (pass->way == VC_BY_REFERENCE || vc_has_windows(stage->job)))
            count_by_reference(stage, pass, i);
}
