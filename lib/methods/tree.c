/* The tree: a packet of near queries descends a k-d tree together, and meets only the leaves that
 * some of them reach. It suits few columns. */
#include "methods/packets.h"
#include "methods/tree_build.h"
#include "plan/costs.h"

static vc_packets form_of(const vc_plan *plan) {
    const vc_tuning *tuning = &plan->tuning;
    /* A query that meets a transposed leaf alone runs the chain for fewer others. */
    return (vc_packets){vc_lanes(plan, tuning->tree_lanes),
                        vc_has_sparse_queries(plan) ? 1 : tuning->warp, .descend_tree = true,
                        .pair_cost = tuning->tree_cost,
                        .chain_sharers = tuning->tree_sharers / (plan->transposes_leaves ? 2 : 1)};
}

static const char *applies(const vc_plan *plan, vc_pass *pass) {
    (void)plan;
    return pass->lead ? NULL : "a variable that all counts include";
}

/* The points of the leaves that a cell of some queries touches when it is widened by the radius. */
static double points_touched(const vc_plan *plan, const vc_pass *pass, double queries) {
    double rows = vc_typical_rows(plan->job);
    double columns = vc_columns_in(&plan->job->points, pass->lead);
    double width = pow(queries / rows, 1 / columns) + pow((double)plan->leaf / rows, 1 / columns) +
                   (double)plan->tuning.widest_radius / 100 * vc_ball_width(plan);
    double out_of_reach = 1 - fmin(width / 2, 1);
    return rows * pow(1 - out_of_reach * out_of_reach, columns);
}

/* With transposed leaves, each query meets only the leaves that it touches itself. In a warp that
 * splits it mostly does, but the warp still tests all of its boxes. */
static double points_met(const vc_plan *plan, const vc_pass *pass) {
    const vc_packets form = form_of(plan);
    const double alone = points_touched(plan, pass, 0);
    const double together = points_touched(plan, pass, (double)vc_max(form.lanes * form.warp, 16));
    if (plan->transposes_leaves || vc_has_sparse_queries(plan))
        return alone;
    return vc_warp_splits(plan, pass, form) ? fmin(together, 0.45 * together + 0.7 * alone)
                                            : together;
}

/* A packet of queries that are fewer than the points spans more boxes, which all of its lanes test.
 */
static double spread_of_packets(const vc_plan *plan) {
    const double points_each = (double)plan->job->points.chunks.rows / vc_query_count(plan->job);
    return plan->job->index && form_of(plan).lanes > 1 ? sqrt(fmax(points_each, 1)) : 1;
}

/* Radii that seem to take in everything take in most boxes whole. */
static double cost(const vc_plan *plan, const vc_pass *pass) {
    const double divided = plan->coverage == 1 ? 0.25 : 1;
    return vc_tree_build_cost(plan, pass->lead, 1) +
           vc_packet_cost(plan, pass, form_of(plan), divided * points_met(plan, pass)) *
               spread_of_packets(plan);
}

static void reserve(vc_batch *batch, const vc_plan *plan, const vc_pass *pass) {
    vc_reserve_tree(batch, plan);
    vc_reserve_selection(batch, plan, pass);
    if (plan->job->offsets)
        vc_give(batch, VC_SPARE_ROWS, vc_output_length(batch, plan->job, VC_ROWS), sizeof(int32_t));
}

static void run(vc_active_batch *active, const vc_pass *pass) {
    vc_build_tree(active, pass->lead);
    vc_run_packets(active, pass, form_of(active->plan));
}

const vc_method vc_tree_method = {.name = "tree",
                                  .reported_as = VICINAL_METHOD_TREE,
                                  .applies = applies,
                                  .cost = cost,
                                  .reserve = reserve,
                                  .run = run};
