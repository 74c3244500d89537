#include "plan/costs.h"

#include "base/size.h"

double vc_typical_rows(const vc_job *job) {
    const vc_spans *chunks = &job->points.chunks;
    return ((double)chunks->rows / (double)chunks->count + (double)chunks->longest) / 2;
}

double vc_query_count(const vc_job *job) {
    return (double)vc_queries_of(job)->chunks.rows;
}

double vc_typical_k(const vc_plan *plan) {
    return (double)(plan->job->k > 0 ? plan->job->k : plan->tuning.assumed_k);
}

double vc_ball_width(const vc_plan *plan) {
    const vc_job *job = plan->job;
    return pow(fmin(vc_typical_k(plan) / vc_typical_rows(job), 1), 1.0 / job->points.columns);
}

double vc_expected_count(const vc_plan *plan, uint32_t variables) {
    const vc_job *job = plan->job;
    return vc_typical_rows(job) * pow(vc_ball_width(plan), vc_columns_in(&job->points, variables));
}

double vc_newcomers(const vc_plan *plan, double points) {
    return vc_typical_k(plan) * log(points / vc_typical_k(plan) + 1);
}

double vc_step_seconds(const vc_plan *plan, int64_t picoseconds, double items) {
    double units = (double)plan->limits->compute_units;
    double busy_units = fmin(units, items / (double)vc_max(plan->tuning.busy_items, 1));
    double width = plan->tuning.narrows ? 1 : (double)plan->real_bytes / 4;
    return 1e-12 * (double)picoseconds * width / busy_units;
}

/* Lanes leave fewer work-items, but hide some of one another's waiting. */
double vc_pair_seconds(const vc_plan *plan, int64_t picoseconds, int64_t lanes) {
    return vc_step_seconds(plan, picoseconds, vc_query_count(plan->job) / sqrt((double)lanes)) /
           (double)lanes;
}

double vc_launch_cost(const vc_plan *plan, double launches) {
    return launches * 1e-12 * (double)plan->tuning.launch_cost / vc_query_count(plan->job);
}

double vc_sort_cost(const vc_plan *plan, double levels) {
    const vc_job *job = plan->job;
    double keys = (double)(job->points.chunks.rows + job->queries.chunks.rows);
    return levels * vc_step_seconds(plan, plan->tuning.sort_cost, keys) * keys /
           vc_query_count(job);
}

double vc_full_scan_cost(const vc_plan *plan) {
    const vc_job *job = plan->job;
    /* At worst every point is settled: in float64, or in integers. */
    const double settling = !plan->refines ? 1 : plan->limits->has_float64 ? 3 : 64;
    return settling * (double)job->points.chunks.longest *
           (job->points.columns + 2 * job->count_count + 2) *
           vc_pair_seconds(plan, plan->tuning.tree_cost, vc_lanes(plan, plan->tuning.tree_lanes));
}
