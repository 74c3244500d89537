#include "methods/tree_build.h"

#include "methods/sort.h"
#include "plan/costs.h"

/* The fewest rows that a cut of a node leaves in a part. */
enum { SMALLEST_PART = 8 };

/* The size of a cut in cl/tree/keys.cl. */
enum { CUT_NUMBERS = 5 };

/* Levels of boxes that one launch makes. */
enum { BRANCH_LEVELS = 5 };

static bool is_hurried(const vc_plan *plan) {
    return plan->tuning.few_rounds && plan->job->k <= plan->tuning.hurried_k;
}

double vc_tree_build_cost(const vc_plan *plan, uint32_t lead, double share) {
    const vc_job *job = plan->job;
    int columns = vc_columns_in(&job->points, lead);
    /* With an index only the queries are left to be sorted. */
    const vc_spans *sorted = job->index ? &job->queries.chunks : &job->points.chunks;
    if (job->index && (!vc_has_queries(job) || vc_has_sparse_queries(plan)))
        return vc_launch_cost(plan, 1);
    if (job->index)
        share *= (double)sorted->rows / (double)(sorted->rows + job->points.chunks.rows);
    int height = vc_log2_up(vc_divide_up(sorted->longest, plan->leaf));
    int rounds = 0;
    for (int left = height; left > 0; rounds++)
        left -= vc_levels_in_round(left, columns);
    if (is_hurried(plan))
        rounds = (int)vc_min(rounds, columns + 1);
    /* A quicksort stops at the levels that a round needs; a merge sort cannot. */
    double levels = plan->tuning.in_teams ? rounds * (height / 2.0 + 5) : height + 3.0 * rounds;
    return share * vc_sort_cost(plan, levels + job->points.columns) +
           vc_launch_cost(plan, 4.0 * rounds + 5);
}

/* Returns the keys that each region has room for. */
static int64_t reserve_keys(vc_batch *batch, const vc_plan *plan, const vc_extent *points,
                            const vc_extent *queries) {
    int64_t longest = vc_max(points->longest, queries->longest);
    int64_t cuts = vc_multiply(points->count, vc_divide_up(longest, INT64_C(2) * SMALLEST_PART));
    int64_t keys =
        vc_max(vc_max(points->rows, queries->rows),
               vc_multiply(cuts, vc_divide_up(CUT_NUMBERS * plan->real_bytes, sizeof(uint64_t))));
    vc_give(batch, VC_KEYS_A, keys, sizeof(uint64_t));
    vc_give(batch, VC_KEYS_B, keys, sizeof(uint64_t));
    return keys;
}

void vc_reserve_first_order(vc_batch *batch, const vc_plan *plan) {
    const vc_extent first = vc_first_chunk(&batch->points);
    reserve_keys(batch, plan, &first, &first);
    vc_give(batch, VC_SORTED, first.rows, plan->pitch * plan->real_bytes);
}

void vc_reserve_tree(vc_batch *batch, const vc_plan *plan) {
    const vc_job *job = plan->job;
    int64_t keys =
        reserve_keys(batch, plan, job->index ? &batch->queries : &batch->points, &batch->queries);
    vc_give(batch, VC_INDEX_ORDER, job->index ? batch->points.rows : 0, sizeof(uint64_t));
    vc_give(batch, VC_SORTED, batch->points.rows, plan->pitch * plan->real_bytes);
    if (vc_has_queries(job) && !vc_has_sparse_queries(plan)) {
        vc_give(batch, VC_KEYS_C, keys, sizeof(uint64_t));
        vc_give(batch, VC_SORTED_QUERIES, batch->queries.rows, plan->pitch * plan->real_bytes);
    }
    vc_give(batch, VC_SORTED_EXACT, plan->refines ? batch->points.rows : 0,
            plan->pitch * plan->exact_bytes);
    int64_t nodes = vc_multiply(batch->points.count, 2 * vc_tree_width(plan, &batch->points));
    vc_give(batch, VC_BOXES, nodes, 2 * plan->pitch * plan->real_bytes);
    vc_give(batch, VC_LOWEST_ROWS, vc_needs_rows(job) || job->index ? nodes : 0, sizeof(int32_t));
    vc_give(batch, VC_TRANSPOSED, plan->transposes_leaves ? nodes / 2 : 0,
            plan->leaf * job->points.columns * plan->real_bytes);
}

/* The queries that go through a tree together. A GPU's do so even where they cannot vote. */
static int64_t packet_size(const vc_plan *plan) {
    return plan->tuning.lockstep_items * vc_lanes(plan, plan->tuning.tree_lanes);
}

/* The height of the nodes that one core finishes alone; 0 on a GPU. */
static int subtree_height(const vc_plan *plan) {
    int64_t point_bytes = plan->pitch * plan->real_bytes + (int64_t)sizeof(uint64_t);
    return plan->tuning.in_teams ? 0 : vc_log2_up(plan->tuning.subtree_bytes / point_bytes + 1) - 1;
}

static void gather(const vc_active_batch *active, const vc_program *program, vc_side side,
                   int points, int64_t cell_bytes, int order, int sorted) {
    const vc_launch launch =
        vc_streaming(active, program, "gather_points", VC_PHASE_BUILD, side.extent->longest);
    VC_LAUNCH(active->stream, &launch, VC_CHUNKS(side), VC_REGION(points),
              VC_INT(active->plan->pitch * cell_bytes / 4), VC_REGION(order), VC_REGION(sorted));
}

/* Gathers a side's points in an order in which each node, down to a leaf or a packet, is compact. A
 * round picks a column for each node, and cuts along it into 2, 4, 8 ... equal parts. In a hurry,
 * there is only one round more than the lead has columns. */
static void order_rows(vc_active_batch *active, const vc_program *program, vc_side side,
                       uint32_t lead, int *keys, bool hurries) {
#define CUT_ARGUMENTS                                                                              \
    VC_CHUNKS(side), VC_INT(height), VC_REGION(side.points), VC_REGION(VC_SOURCES),                \
        VC_INT(columns), VC_INT(plan->pitch), VC_INT(lead)
    const vc_plan *plan = active->plan;
    int columns = active->job->points.columns;
    int lead_columns = vc_columns_in(&active->job->points, lead);
    int64_t longest = side.extent->longest;
    int finest = vc_log2_up(vc_min(plan->leaf, vc_max(packet_size(plan), SMALLEST_PART)));
    int height = (int)vc_max(vc_log2_up(longest), finest + 1);

    int order = VC_NO_REGION;
    for (int rounds = hurries ? lead_columns + 1 : 0; height > vc_max(finest, subtree_height(plan));
         order = *keys) {
        int64_t node_size = INT64_C(1) << height;
        int cuts = active->spare_keys;
        vc_launch launch = vc_streaming(active, program, "choose_cuts", VC_PHASE_BUILD,
                                        vc_divide_up(longest, node_size));
        VC_LAUNCH(active->stream, &launch, CUT_ARGUMENTS, VC_REGION(order), VC_REGION(cuts));
        launch = vc_streaming(active, program, "cut_keys", VC_PHASE_BUILD, longest);
        VC_LAUNCH(active->stream, &launch, VC_CHUNKS(side), VC_INT(height), VC_REGION(side.points),
                  VC_INT(plan->pitch), VC_REGION(cuts), VC_REGION(order), VC_REGION(*keys));
        height -= rounds > 0 ? (int)vc_divide_up(height - finest, rounds--)
                             : vc_levels_in_round(height - finest, lead_columns);
        vc_sort_keys(active, side, keys, node_size, INT64_C(1) << height);
    }

    if (plan->tuning.in_teams) {
        gather(active, program, side, side.points, plan->real_bytes, *keys, side.sorted);
        return;
    }
    vc_launch launch = vc_streaming(active, program, "finish_subtrees", VC_PHASE_BUILD,
                                    vc_divide_up(longest, INT64_C(1) << height));
    launch.work_group = 1;
    VC_LAUNCH(active->stream, &launch, CUT_ARGUMENTS, VC_INT(lead_columns), VC_INT(finest),
              VC_REGION(order), VC_REGION(*keys), VC_REGION(active->spare_keys),
              VC_REGION(side.sorted));
#undef CUT_ARGUMENTS
}

static void measure_boxes(const vc_active_batch *active, const vc_program *program) {
    vc_side side = vc_point_side(active);
    int columns = active->job->points.columns;
    int64_t leaf = active->plan->leaf;
    int64_t width = vc_tree_width(active->plan, side.extent);
#define SHAPE                                                                                      \
    VC_CHUNKS(side), VC_INT(leaf), VC_INT(width), VC_INT(columns), VC_INT(active->plan->pitch)

    vc_launch launch = vc_streaming(active, program, "measure_leaves", VC_PHASE_BUILD,
                                    vc_divide_up(side.extent->longest, leaf) * columns);
    VC_LAUNCH(active->stream, &launch, SHAPE, VC_REGION(VC_SORTED), VC_REGION(active->order),
              VC_REGION(VC_BOXES), VC_REGION(VC_LOWEST_ROWS), VC_REGION(VC_TRANSPOSED));
    for (int known = 0, height = vc_log2_up(width); known < height; known += BRANCH_LEVELS) {
        int64_t top = vc_min(known + BRANCH_LEVELS, height);
        launch = vc_streaming(active, program, "measure_branches", VC_PHASE_BUILD,
                              ((width >> known) - (width >> top)) * columns);
        VC_LAUNCH(active->stream, &launch, SHAPE, VC_INT(known), VC_INT(top), VC_REGION(VC_BOXES),
                  VC_REGION(VC_LOWEST_ROWS));
    }
#undef SHAPE
}

/* An index brings the order of its points along. */
static void arrange_points(vc_active_batch *active, const vc_program *program, uint32_t lead) {
    const vc_plan *plan = active->plan;
    const vc_side side = vc_point_side(active);
    if (active->job->index)
        gather(active, program, side, side.points, plan->real_bytes, active->order, side.sorted);
    else
        order_rows(active, program, side, lead, &active->order, is_hurried(plan));
    measure_boxes(active, program);
    if (plan->refines)
        gather(active, program, side, side.exact, plan->exact_bytes, active->order,
               VC_SORTED_EXACT);
}

void vc_build_tree(vc_active_batch *active, uint32_t lead) {
    if (active->tree_lead == lead)
        return;
    vc_program program;
    vc_sorting_program(&program, active->plan);
    if (!active->holds_index)
        arrange_points(active, &program, lead);
    if (vc_has_sparse_queries(active->plan))
        active->query_order = VC_NO_REGION;
    else if (vc_has_queries(active->job))
        order_rows(active, &program, vc_query_side(active), lead, &active->query_order,
                   is_hurried(active->plan));
    active->tree_lead = lead;
}

/* In a long chunk, few rounds would leave the upper nodes long and thin, and more cost little
 * beside the search of many versions. */
int vc_order_first_chunk(vc_active_batch *active, uint32_t lead) {
    enum { SHORT_CHUNK = 1 << 15 };
    vc_active_batch first = *active;
    first.batch.points = first.batch.queries = vc_first_chunk(&active->batch.points);
    vc_program program;
    vc_sorting_program(&program, active->plan);
    order_rows(&first, &program, vc_point_side(&first), lead, &first.order,
               active->plan->tuning.few_rounds && first.batch.points.rows <= SHORT_CHUNK);
    active->tree_lead = 0;
    return first.order;
}
