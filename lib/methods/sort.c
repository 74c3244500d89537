#include "methods/sort.h"

#include "methods/programs.h"

static const char *const IN_TEAMS[] = {VC_COMMON_SOURCES, vc_cl_common_teams, vc_cl_tree_keys,
                                       vc_cl_tree_sort,   vc_cl_tree_boxes,   NULL};
static const char *const ON_CORES[] = {
    VC_COMMON_SOURCES,    vc_cl_shared_random, vc_cl_shared_quicksort, vc_cl_tree_keys,
    vc_cl_tree_quicksort, vc_cl_tree_subtrees, vc_cl_tree_boxes,       NULL};

void vc_sorting_program(vc_program *program, const vc_plan *plan) {
    vc_begin_program(program, plan->tuning.in_teams ? IN_TEAMS : ON_CORES, plan, 1, 1);
    vc_define(program, "LARGEST_TILE", plan->tuning.sort_tile);
    vc_define(program, "TEAM", plan->tuning.team);
}

static void quicksort(const vc_active_batch *active, const vc_program *program, vc_side side,
                      int keys, int64_t segment, int64_t part) {
    vc_launch launch = vc_streaming(active, program, "sort_to_parts", VC_PHASE_BUILD,
                                    vc_divide_up(side.extent->longest, segment));
    launch.work_group = 1;
    VC_LAUNCH(active->stream, &launch, VC_CHUNKS(side), VC_INT(vc_log2_up(segment)), VC_INT(part),
              VC_REGION(keys));
}

/* A segment is one work-item's. So while there are too few for the cores, they are only halved. */
static void sort_on_cores(const vc_active_batch *active, const vc_program *program, vc_side side,
                          int keys, int64_t segment, int64_t part) {
    const int64_t least_worth_sharing = 1 << 14;
    int64_t wanted = 2 * active->plan->limits->compute_units;
    for (; segment > 2 * part && segment > least_worth_sharing &&
           side.extent->rows / segment < wanted;
         segment /= 2)
        quicksort(active, program, side, keys, segment, segment / 2);
    quicksort(active, program, side, keys, segment, part);
}

static void sort_in_teams(vc_active_batch *active, const vc_program *program, vc_side side,
                          int *keys, int64_t segment) {
    const vc_tuning *tuning = &active->plan->tuning;
    int64_t longest = side.extent->longest;
    int64_t tile = vc_min(tuning->sort_tile, INT64_C(1) << vc_log2_up(longest));
    vc_launch launch =
        vc_streaming(active, program, "sort_tiles", VC_PHASE_BUILD, vc_divide_up(longest, tile));
    launch.group_per_task = true;
    launch.work_group = tuning->team;
    VC_LAUNCH(active->stream, &launch, VC_CHUNKS(side), VC_INT(tile), VC_INT(vc_min(segment, tile)),
              VC_REGION(*keys));

    launch.kernel = "merge_sorted";
    for (int64_t run = tile; run < vc_min(segment, longest); run *= 2) {
        int merged = active->spare_keys;
        VC_LAUNCH(active->stream, &launch, VC_CHUNKS(side), VC_INT(tile), VC_INT(run),
                  VC_REGION(*keys), VC_REGION(merged));
        active->spare_keys = *keys;
        *keys = merged;
    }
}

void vc_sort_keys(vc_active_batch *active, vc_side side, int *keys, int64_t segment, int64_t part) {
    vc_program program;
    vc_sorting_program(&program, active->plan);
    if (active->plan->tuning.in_teams)
        sort_in_teams(active, &program, side, keys, segment);
    else
        sort_on_cores(active, &program, side, *keys, segment, part);
}
