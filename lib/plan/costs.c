#include "plan/costs.h"

#include "base/size.h"

/* Given radii are taken to be as wide as those of this k. */
static const double ASSUMED_K = 16;

/* A packet goes as far as its widest radius, which is about this many times the mean. */
static const double WIDEST_RADIUS = 1.5;

/* In Gaussian data, the share of the queries that straggle, times the reach of the walk's lists. */
static const double STRAGGLING = 0.16;

static double rows_of(const vc_job *job) {
    const vc_spans *chunks = &job->points.chunks;
    return ((double)chunks->rows / (double)chunks->count + (double)chunks->longest) / 2;
}

static double queries_of(const vc_job *job) {
    return (double)vc_queries_of(job)->chunks.rows;
}

static double k_of(const vc_job *job) {
    return job->k > 0 ? (double)job->k : ASSUMED_K;
}

/* The seconds of a step that all compute units take together, if there are `items` for them. */
static double step_seconds(const vc_plan *plan, int64_t picoseconds, double items) {
    double units = (double)plan->limits->compute_units;
    double busy_units = fmin(units, items / (double)vc_max(plan->tuning.busy_items, 1));
    double width = plan->tuning.narrows ? 1 : (double)plan->real_bytes / 4;
    return 1e-12 * (double)picoseconds * width / busy_units;
}

static double launches_cost(const vc_plan *plan, double launches) {
    return launches * 1e-12 * (double)plan->tuning.launch_cost / queries_of(plan->job);
}

static double pair_seconds(const vc_plan *plan, vc_way way) {
    const vc_tuning *tuning = &plan->tuning;
    int64_t cost = way == VC_BY_TILES  ? tuning->tile_cost
                   : way == VC_BY_TREE ? tuning->tree_cost
                                       : tuning->scalar_cost;
    double lanes = (double)vc_lanes(plan, way);
    /* Lanes leave fewer work-items, but hide some of one another's waiting. */
    return step_seconds(plan, cost, queries_of(plan->job) / sqrt(lanes)) / lanes;
}

/* The width of a query's ball, as a part of the data's. */
static double ball_width(const vc_job *job) {
    return pow(fmin(k_of(job) / rows_of(job), 1), 1.0 / job->points.columns);
}

/* The neighbours that a query's radius takes in, in the space of some variables. */
static double expected_count(const vc_job *job, uint32_t variables) {
    return rows_of(job) * pow(ball_width(job), vc_columns_in(&job->points, variables));
}

/* The points that a packet meets: in a tree, those of the leaves that its cell touches when it is
 * widened by the radius. With transposed leaves, each query meets only those that it touches
 * itself. */
static double points_met(const vc_plan *plan, vc_way way, uint32_t lead) {
    const vc_job *job = plan->job;
    double rows = rows_of(job);
    if (way != VC_BY_TREE)
        return rows;
    double columns = vc_columns_in(&job->points, lead);
    double packet = (double)vc_max(vc_lanes(plan, way) * vc_warp(plan, way), 16);
    double cell = plan->transposes_leaves ? 0 : pow(packet / rows, 1 / columns);
    double width =
        cell + pow((double)plan->leaf / rows, 1 / columns) + WIDEST_RADIUS * ball_width(job);
    double out_of_reach = 1 - fmin(width / 2, 1);
    return rows * pow(1 - out_of_reach * out_of_reach, columns);
}

static double sort_cost(const vc_plan *plan, double levels, double launches) {
    const vc_job *job = plan->job;
    double keys = (double)(job->points.chunks.rows + job->queries.chunks.rows);
    return levels * step_seconds(plan, plan->tuning.sort_cost, keys) * keys / queries_of(job) +
           launches_cost(plan, launches);
}

static double build_cost(const vc_plan *plan, vc_way way, uint32_t lead) {
    if (way != VC_BY_TREE)
        return launches_cost(plan, 1);
    const vc_job *job = plan->job;
    int columns = vc_columns_in(&job->points, lead);
    int height = vc_log2_up(vc_divide_up(job->points.chunks.longest, plan->leaf));
    int rounds = 0;
    for (int left = height; left > 0; rounds++)
        left -= vc_levels_in_round(left, columns);
    /* A quicksort stops at the levels that a round needs; a sorting network cannot. */
    double levels = plan->tuning.sort_tile ? rounds * (height / 2.0 + 5) : height + 3.0 * rounds;
    return sort_cost(plan, levels + job->points.columns, 4.0 * rounds + 5);
}

/* In steps of two bitmaps. A point that passes takes a few, and so does a level's search. */
static double sieve_cost(const vc_plan *plan, uint32_t lead, double passing, double meshes) {
    const vc_job *job = plan->job;
    double columns = job->points.columns;
    double blocks = ceil(rows_of(job) / VC_SIEVE_ROWS);
    double indexing = (double)job->points.chunks.count * columns * (4 * rows_of(job) + 8000);
    double steps = blocks * (vc_columns_in(&job->points, lead) + 8) +
                   fmin(passing, rows_of(job)) * (2 + columns / 8) * (double)plan->real_bytes / 4 +
                   meshes * 6 * columns + indexing / queries_of(job);
    double runs = ceil(queries_of(job) / VC_SIFT_RUN);
    return steps * step_seconds(plan, plan->tuning.sieve_cost, runs) + launches_cost(plan, 3);
}

double vc_knn_cost(const vc_plan *plan, vc_way way) {
    const vc_job *job = plan->job;
    uint32_t all = vc_all_variables(&job->points);
    double k = k_of(job);
    if (way == VC_BY_SIEVE) {
        double doublings = log2(ceil(rows_of(job) / VC_SIEVE_ROWS));
        return sieve_cost(plan, all, fmin(32 * k, VC_SIEVE_ROWS) + k * (5 * doublings + k),
                          doublings / 2 + 2);
    }
    double met = points_met(plan, way, all);
    double pair = pair_seconds(plan, way);
    double scan = met * (job->points.columns + 2) * pair;
    double newcomers = k * log(met / k + 1);
    double scalar = pair_seconds(plan, VC_BY_REFERENCE);

    /* A chain is run if any query beside it gains a neighbour; in a tree, many gain the same ones.
     */
    double beside = way == VC_BY_TILES && plan->limits->is_gpu ? 64 : 16;
    if (way == VC_BY_TREE && plan->transposes_leaves)
        beside = 8;
    double keeping = fmin(met, beside * newcomers) * k * (vc_needs_rows(job) ? 2 : 1) * pair;
    if (way == VC_BY_REFERENCE)
        keeping = newcomers * k * scalar;
    else if (plan->keeper == VC_IN_HEAP)
        keeping = newcomers * 4 * log2(k) * scalar;
    else if (plan->keeper == VC_BY_BISECTION)
        keeping = 16 * scan;
    return build_cost(plan, way, all) + scan + keeping;
}

static uint32_t variables_of(const vc_job *job, uint64_t counts) {
    uint32_t variables = 0;
    for (int i = 0; i < job->count_count; i++)
        if (counts >> i & 1)
            variables |= job->counts[i].variables;
    return variables;
}

double vc_count_cost(const vc_plan *plan, const vc_pass *pass) {
    const vc_job *job = plan->job;
    if (pass->way == VC_BY_SIEVE)
        return sieve_cost(plan, pass->lead, 2 * expected_count(job, pass->lead), 1);
    if (pass->way == VC_BY_COLUMN) {
        double levels = log2(rows_of(job) + 1);
        return sort_cost(plan, 2 * levels, 4 + fmax(levels - 11, 0));
    }
    double steps = vc_columns_in(&job->points, variables_of(job, pass->counts)) +
                   2 * __builtin_popcountll(pass->counts);
    return build_cost(plan, pass->way, pass->lead) +
           points_met(plan, pass->way, pass->lead) * steps * pair_seconds(plan, pass->way);
}

/* The lists' cost grows with their reach, and that of the stragglers' scans falls with it. */
double vc_walk_reach(const vc_plan *plan, uint32_t lead) {
    const vc_job *job = plan->job;
    double scans_over_list = (double)job->points.chunks.rows / expected_count(job, lead);
    return fmax((double)plan->tuning.walk_reach * fmax(sqrt(scans_over_list / 2e4), 0.25), 1);
}

double vc_walk_cost(const vc_plan *plan, const vc_pass *pass) {
    const vc_job *job = plan->job;
    const vc_tuning *tuning = &plan->tuning;
    double rows = rows_of(job);
    double lanes = (double)vc_lanes(plan, VC_BY_WALK);
    double near = expected_count(job, pass->lead);
    double nearer = expected_count(job, vc_all_variables(&job->points) & ~(1U << plan->moving));

    /* A team with few chunks is no faster than one that is a third busy. */
    double vectors =
        fmax(ceil((double)job->points.chunks.count / lanes), (double)tuning->walk_team / 3);
    double measuring = 2.0 * (double)job->points.arrays[plan->moving].columns;
    double steps = fmin(3 * nearer + 16, rows) * (measuring + k_of(job) + 6) +
                   fmin(3 * near + 16, rows) * (measuring + 8);
    double walking = vectors * steps * step_seconds(plan, tuning->walk_cost, rows * vectors);

    double marking = rows / lanes * (vc_columns_in(&job->points, pass->lead) + 2) *
                     step_seconds(plan, tuning->tree_cost, rows * rows);
    double share_of_lead = (double)vc_columns_in(&job->points, pass->lead) / job->points.columns;
    double reach = vc_walk_reach(plan, pass->lead);
    double listing = fmin(2 * pow(reach, share_of_lead) * near + 256, rows) *
                     step_seconds(plan, tuning->list_cost, rows * rows);
    double scanning = STRAGGLING / reach * vc_full_scan_cost(plan);
    return rows * (walking + marking + listing) / queries_of(job) + scanning +
           launches_cost(plan, 7);
}

double vc_full_scan_cost(const vc_plan *plan) {
    const vc_job *job = plan->job;
    return (double)job->points.chunks.longest * (job->points.columns + 2 * job->count_count + 2) *
           pair_seconds(plan, VC_BY_TREE);
}

double vc_window_cost(const vc_plan *plan) {
    const vc_job *job = plan->job;
    double rows = fmin(2 * (double)job->theiler + 1, rows_of(job));
    return rows * (job->points.columns + 2) * pair_seconds(plan, VC_BY_REFERENCE);
}
