/* The sieve (cl/sieve): for each column and each of some quantiles, a bitmap of the points beyond
 * it. ANDing them leaves few points to measure. It suits many columns. */
#include "methods/packets.h"
#include "methods/programs.h"
#include "plan/costs.h"

enum { MOST_COLUMNS = 64, QUERIES_EACH = 512 /* of a work-item */ };

enum { CHOSEN_LEVELS = VC_SCRATCH, BITMAPS };

#define SIFTING VC_PACKET_SOURCES, vc_cl_sieve_levels, vc_cl_sieve_sift

static const char *const INDEXING[] = {VC_COMMON_SOURCES, vc_cl_sieve_levels, vc_cl_sieve_index,
                                       NULL};
static const char *const SELECTING[] = {SIFTING, vc_cl_common_chain, vc_cl_packet_nearest_chain,
                                        vc_cl_sieve_knn, NULL};
static const char *const COUNTING[] = {SIFTING, vc_cl_packet_counters, vc_cl_sieve_count, NULL};

/* On a GPU, a column's bitmaps are to fill whole lines of the cache. */
static int64_t levels_of(const vc_plan *plan) {
    return plan->tuning.in_teams ? 31 : 64;
}

/* The bits of the widest word that a work-item combines at once. */
static int64_t block_rows(const vc_plan *plan) {
    return plan->tuning.in_teams ? 64 : 512;
}

/* The work-items that choose one column's levels. */
static int64_t sharers_of(const vc_plan *plan) {
    return plan->tuning.in_teams ? 32 : 1;
}

static const char *applies(const vc_plan *plan, vc_pass *pass) {
    if (plan->tuning.sieve_cost == 0 ||
        (!plan->tuning.in_teams && (plan->limits->most_rounds || plan->refines)))
        return "a CPU on which a work-item may take many queries";
    if (!vc_is_open_max_norm(plan->job) || vc_is_listing(plan->job) ||
        plan->job->points.columns > MOST_COLUMNS)
        return "the max-norm, no box, no lists and at most 64 columns";
    if (pass->finds_neighbours && plan->selection != VC_BY_CHAIN)
        return "a small k";
    return pass->lead ? NULL : "a variable that all counts include";
}

/* In steps, each of which combines two bitmaps. A point that passes takes a few, and so does each
 * of the `searches` for the levels that a radius touches. */
static double sifting_cost(const vc_plan *plan, uint32_t lead, double passing, double searches) {
    const vc_job *job = plan->job;
    double rows = vc_typical_rows(job);
    double columns = job->points.columns;
    double indexing =
        (double)job->points.chunks.count * columns * (4 * rows + (double)plan->tuning.level_steps);
    /* A CPU measures a point with a few loads of several columns, and float64 adds little. */
    double width = plan->tuning.in_teams ? (double)plan->real_bytes / 4 : 1;
    double steps = ceil(rows / (double)block_rows(plan)) * (vc_columns_in(&job->points, lead) + 8) +
                   fmin(passing, rows) * (2 + columns / 8) * width + searches * 6 * columns +
                   indexing / vc_query_count(job);
    double items = ceil(vc_query_count(job) / (plan->tuning.in_teams ? 1 : QUERIES_EACH));
    return steps * vc_step_seconds(plan, plan->tuning.sieve_cost, items) + vc_launch_cost(plan, 3);
}

/* A kNN search narrows its radius after 1, 4, 16 ... blocks. */
static double cost(const vc_plan *plan, const vc_pass *pass) {
    /* Where many points pass, each takes less: they lie side by side, and no branch surprises. */
    const double covered = plan->coverage * vc_typical_rows(plan->job) / 3;
    if (!pass->finds_neighbours)
        return sifting_cost(plan, pass->lead,
                            fmax(2 * vc_expected_count(plan, pass->lead), covered), 1);
    double k = vc_typical_k(plan);
    double doublings = log2(ceil(vc_typical_rows(plan->job) / (double)block_rows(plan)));
    return sifting_cost(plan, pass->lead,
                        fmin(32 * k, (double)block_rows(plan)) + k * (5 * doublings + k),
                        doublings / 2 + 2);
}

static void reserve(vc_batch *batch, const vc_plan *plan, const vc_pass *pass) {
    int64_t columns = vc_multiply(batch->points.count, plan->job->points.columns);
    vc_give(batch, CHOSEN_LEVELS, columns, levels_of(plan) * plan->real_bytes);
    vc_give(batch, BITMAPS,
            vc_multiply(columns, vc_divide_up(batch->points.longest, block_rows(plan))),
            (levels_of(plan) + 1) * block_rows(plan) / 8);
    batch->most_tasks = vc_max(batch->most_tasks, vc_multiply(columns, sharers_of(plan)));
    /* For regrouping the queries. A tree's passes swap the roles of these regions. */
    for (int keys = VC_KEYS_A; keys <= VC_KEYS_B && plan->tuning.regrouped_rows; keys++)
        vc_give(batch, keys, pass->finds_neighbours ? 0 : batch->queries.rows, sizeof(uint64_t));
    vc_reserve_selection(batch, plan, pass);
}

/* Without a pass, for the index. */
static void define_sieves(vc_program *program, const vc_plan *plan, const vc_pass *pass) {
    vc_define(program, "LEVELS", levels_of(plan));
    vc_define(program, "SIEVE_ROWS", block_rows(plan));
    if (pass)
        vc_define(program, "SIFTED_MASK", pass->finds_neighbours ? 1 : pass->lead);
}

static void build_index(const vc_active_batch *active) {
    vc_program program;
    vc_begin_program(&program, INDEXING, active->plan, 1, 1);
    define_sieves(&program, active->plan, NULL);
    vc_side side = vc_point_side(active);
    int columns = active->job->points.columns;
#define POINTS VC_CHUNKS(side), VC_REGION(VC_POINTS), VC_INT(columns), VC_INT(active->plan->pitch)
    const int64_t sharers = sharers_of(active->plan);
    vc_launch launch =
        vc_streaming(active, &program, "choose_levels", VC_PHASE_BUILD, columns * sharers);
    launch.work_group = active->plan->tuning.search_group;
    VC_LAUNCH(active->stream, &launch, POINTS, VC_REGION(CHOSEN_LEVELS), VC_INT(sharers));
    launch = vc_streaming(active, &program, "fill_sieves", VC_PHASE_BUILD,
                          columns * vc_divide_up(side.extent->longest, block_rows(active->plan)));
    launch.work_group = active->plan->tuning.search_group;
    VC_LAUNCH(active->stream, &launch, POINTS, VC_REGION(CHOSEN_LEVELS), VC_REGION(BITMAPS));
#undef POINTS
}

static void run(vc_active_batch *active, const vc_pass *pass) {
    if (active->scratch_owner != pass->method) /* one index serves all of a batch's passes */
        build_index(active);
    active->scratch_owner = pass->method;
    if (active->plan->tuning.in_teams) {
        static const vc_sieves sieves = {CHOSEN_LEVELS, BITMAPS, define_sieves};
        vc_run_packets(active, pass, (vc_packets){1, active->plan->tuning.warp, .sieves = &sieves});
        return;
    }

    vc_program program;
    vc_begin_program(&program, pass->finds_neighbours ? SELECTING : COUNTING, active->plan, 1, 1);
    vc_define_search(&program, active->plan, pass, false);
    define_sieves(&program, active->plan, pass);
    vc_define(&program, "QUERIES_EACH", QUERIES_EACH);
    vc_launch launch =
        vc_searching(active, &program, pass->finds_neighbours ? "sift_nearest" : "sift_counts",
                     pass, QUERIES_EACH);
    const vc_side queries = vc_query_side(active);
/* The arguments for SIFT_PARAMETERS. */
#define SIFT_ARGUMENTS                                                                             \
    VC_REGION(queries.points), VC_CHUNKS(queries), VC_REGION(VC_WINDOWS),                          \
        VC_INT(!vc_has_queries(active->job)), VC_REGION(VC_POINTS),                                \
        VC_CHUNKS(vc_point_side(active)), VC_REGION(CHOSEN_LEVELS), VC_REGION(BITMAPS)
    if (pass->finds_neighbours)
        VC_LAUNCH(active->stream, &launch, SIFT_ARGUMENTS, VC_NEAREST_ARGUMENTS(active));
    else
        VC_LAUNCH(active->stream, &launch, SIFT_ARGUMENTS, VC_COUNT_ARGUMENTS(active, pass));
#undef SIFT_ARGUMENTS
    vc_finish_pass(active, pass);
}

const vc_method vc_sieve_method = {.name = "sieve",
                                   .reported_as = VICINAL_METHOD_TILES,
                                   .applies = applies,
                                   .cost = cost,
                                   .reserve = reserve,
                                   .run = run};
