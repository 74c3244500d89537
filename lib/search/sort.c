#include "base/size.h"
#include "search/kernels.h"
#include "search/stage.h"

static void quicksort(const vc_stage *stage, const vc_program *program, vc_side side, int keys,
                      int64_t segment, int64_t part) {
    vc_launch launch = vc_streaming(stage, program, "sort_to_parts", VC_PHASE_BUILD,
                                    vc_divide_up(side.extent->longest, segment));
    launch.work_group = 1;
    VC_LAUNCH(stage->stream, &launch, VC_CHUNKS(side), VC_INT(vc_log2_up(segment)), VC_INT(part),
              VC_REGION(keys));
}

/* A segment is one work-item's. So while there are too few for the cores, they are only halved. */
static void sort_on_cores(const vc_stage *stage, const vc_program *program, vc_side side, int keys,
                          int64_t segment, int64_t part) {
    const int64_t least_worth_sharing = 1 << 14;
    int64_t wanted = 2 * stage->plan->limits->compute_units;
    for (; segment > 2 * part && segment > least_worth_sharing &&
           side.extent->rows / segment < wanted;
         segment /= 2)
        quicksort(stage, program, side, keys, segment, segment / 2);
    quicksort(stage, program, side, keys, segment, part);
}

static void sort_in_teams(vc_stage *stage, const vc_program *program, vc_side side, int *keys,
                          int64_t segment) {
    const vc_tuning *tuning = &stage->plan->tuning;
    int64_t longest = side.extent->longest;
    int64_t tile = vc_min(tuning->sort_tile, INT64_C(1) << vc_log2_up(longest));
    vc_launch launch =
        vc_streaming(stage, program, "sort_tiles", VC_PHASE_BUILD, vc_divide_up(longest, tile));
    launch.group_per_task = true;
    launch.work_group = tuning->team;
    VC_LAUNCH(stage->stream, &launch, VC_CHUNKS(side), VC_INT(tile), VC_INT(vc_min(segment, tile)),
              VC_REGION(*keys));

    launch = vc_streaming(stage, program, "merge_sorted", VC_PHASE_BUILD,
                          vc_divide_up(longest, VC_MERGE_STEPS));
    for (int64_t run = tile; run < vc_min(segment, longest); run *= 2) {
        int merged = stage->spare_keys;
        VC_LAUNCH(stage->stream, &launch, VC_CHUNKS(side), VC_INT(run), VC_REGION(*keys),
                  VC_REGION(merged));
        stage->spare_keys = *keys;
        *keys = merged;
    }
}

void vc_sort_keys(vc_stage *stage, vc_side side, int *keys, int64_t segment, int64_t part) {
    vc_program program;
    vc_build_program(&program, stage->plan);
    if (stage->plan->tuning.sort_tile)
        sort_in_teams(stage, &program, side, keys, segment);
    else
        sort_on_cores(stage, &program, side, *keys, segment, part);
}
