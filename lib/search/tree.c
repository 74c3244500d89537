/* Builds the trees of all of a batch's chunks in the same launches. cl/tree/boxes.cl describes
 * them. */
#include "base/size.h"
#include "search/kernels.h"
#include "search/stage.h"

/* Levels of boxes that one launch makes. */
enum { BRANCH_LEVELS = 5 };

/* The queries that go through a tree together; a GPU's do so even where they cannot vote. */
static int64_t packet_size(const vc_plan *plan) {
    return plan->tuning.sort_tile ? 32 : vc_lanes(plan, VC_BY_TREE);
}

/* The height of the nodes that one core finishes alone; 0 on a GPU. */
static int subtree_height(const vc_plan *plan) {
    int64_t point_bytes = plan->pitch * plan->real_bytes + (int64_t)sizeof(uint64_t);
    return plan->tuning.sort_tile ? 0
                                  : vc_log2_up(plan->tuning.subtree_bytes / point_bytes + 1) - 1;
}

/* Gathers a side's points in an order in which each node, down to a leaf or a packet, is compact. A
 * round picks a column for each node, and cuts along it into 2, 4, 8 ... equal parts. */
static void order_rows(vc_stage *stage, const vc_program *program, vc_side side, uint32_t lead,
                       int *keys) {
#define CUT_ARGUMENTS                                                                              \
    VC_CHUNKS(side), VC_INT(height), VC_REGION(side.table), VC_REGION(VC_SOURCES),                 \
        VC_INT(columns), VC_INT(plan->pitch), VC_INT(lead)
    const vc_plan *plan = stage->plan;
    int columns = stage->job->points.columns;
    int lead_columns = vc_columns_in(&stage->job->points, lead);
    int64_t longest = side.extent->longest;
    int finest = vc_log2_up(vc_min(plan->leaf, vc_max(packet_size(plan), VC_SMALLEST_PART)));
    int height = (int)vc_max(vc_log2_up(longest), finest + 1);

    int order = VC_NO_REGION;
    for (; height > vc_max(finest, subtree_height(plan)); order = *keys) {
        int64_t node_size = INT64_C(1) << height;
        int cuts = stage->spare_keys;
        vc_launch launch = vc_streaming(stage, program, "choose_cuts", VC_PHASE_BUILD,
                                        vc_divide_up(longest, node_size));
        VC_LAUNCH(stage->stream, &launch, CUT_ARGUMENTS, VC_REGION(order), VC_REGION(cuts));
        launch = vc_streaming(stage, program, "cut_keys", VC_PHASE_BUILD, longest);
        VC_LAUNCH(stage->stream, &launch, VC_CHUNKS(side), VC_INT(height), VC_REGION(side.table),
                  VC_INT(plan->pitch), VC_REGION(cuts), VC_REGION(order), VC_REGION(*keys));
        height -= vc_levels_in_round(height - finest, lead_columns);
        vc_sort_keys(stage, side, keys, node_size, INT64_C(1) << height);
    }

    if (plan->tuning.sort_tile) {
        vc_launch launch = vc_streaming(stage, program, "gather_points", VC_PHASE_BUILD, longest);
        VC_LAUNCH(stage->stream, &launch, VC_CHUNKS(side), VC_REGION(side.table), VC_INT(columns),
                  VC_INT(plan->pitch), VC_REGION(*keys), VC_REGION(side.sorted));
        return;
    }
    vc_launch launch = vc_streaming(stage, program, "finish_subtrees", VC_PHASE_BUILD,
                                    vc_divide_up(longest, INT64_C(1) << height));
    launch.work_group = 1;
    VC_LAUNCH(stage->stream, &launch, CUT_ARGUMENTS, VC_INT(lead_columns), VC_INT(finest),
              VC_REGION(order), VC_REGION(*keys), VC_REGION(stage->spare_keys),
              VC_REGION(side.sorted));
#undef CUT_ARGUMENTS
}

static void measure_boxes(const vc_stage *stage, const vc_program *program) {
    vc_side side = vc_point_side(stage);
    int columns = stage->job->points.columns;
    int64_t leaf = stage->plan->leaf;
    int64_t width = stage->batch.tree_width;
#define SHAPE                                                                                      \
    VC_CHUNKS(side), VC_INT(leaf), VC_INT(width), VC_INT(columns), VC_INT(stage->plan->pitch)

    vc_launch launch = vc_streaming(stage, program, "measure_leaves", VC_PHASE_BUILD,
                                    vc_divide_up(side.extent->longest, leaf) * columns);
    VC_LAUNCH(stage->stream, &launch, SHAPE, VC_REGION(VC_SORTED), VC_REGION(stage->order),
              VC_REGION(VC_BOXES), VC_REGION(VC_LOWEST_ROWS), VC_REGION(VC_TRANSPOSED));
    for (int known = 0, height = vc_log2_up(width); known < height; known += BRANCH_LEVELS) {
        int64_t top = vc_min(known + BRANCH_LEVELS, height);
        launch = vc_streaming(stage, program, "measure_branches", VC_PHASE_BUILD,
                              ((width >> known) - (width >> top)) * columns);
        VC_LAUNCH(stage->stream, &launch, SHAPE, VC_INT(known), VC_INT(top), VC_REGION(VC_BOXES),
                  VC_REGION(VC_LOWEST_ROWS));
    }
#undef SHAPE
}

void vc_build_tree(vc_stage *stage, uint32_t lead) {
    if (stage->tree_lead == lead)
        return;
    vc_program program;
    vc_build_program(&program, stage->plan);
    vc_side side = vc_point_side(stage);
    order_rows(stage, &program, side, lead, &stage->order);
    measure_boxes(stage, &program);
    if (vc_has_queries(stage->job))
        order_rows(stage, &program, vc_query_side(stage), lead, &stage->query_order);
    stage->tree_lead = lead;
}

void vc_sort_column(vc_stage *stage, int column) {
    vc_program program;
    vc_build_program(&program, stage->plan);
    vc_side side = vc_point_side(stage);
    vc_launch launch = vc_streaming(stage, &program, "column_keys", VC_PHASE_BUILD, 0);
    launch.tasks = side.extent->rows;
    VC_LAUNCH(stage->stream, &launch, VC_REGION(VC_TABLE), VC_INT(stage->plan->pitch),
              VC_INT(column), VC_REGION(stage->order));
    vc_sort_keys(stage, side, &stage->order, INT64_C(1) << vc_log2_up(side.extent->longest), 1);
    launch.kernel = "column_values";
    VC_LAUNCH(stage->stream, &launch, VC_REGION(stage->order), VC_REGION(VC_SORTED));
    stage->tree_lead = 0;
}
