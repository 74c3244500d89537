/* Builds the index of the sieve (cl/sieve), which serves all of a batch's passes. */
#include "base/size.h"
#include "search/kernels.h"
#include "search/stage.h"

void vc_build_sieves(vc_stage *stage) {
    if (stage->has_sieves)
        return;
    vc_program program;
    vc_sieve_program(&program, stage->plan);
    vc_side side = vc_point_side(stage);
    int columns = stage->job->points.columns;
#define TABLE VC_CHUNKS(side), VC_REGION(VC_TABLE), VC_INT(columns), VC_INT(stage->plan->pitch)
    vc_launch launch = vc_streaming(stage, &program, "choose_levels", VC_PHASE_BUILD, columns);
    launch.work_group = stage->plan->tuning.search_group;
    VC_LAUNCH(stage->stream, &launch, TABLE, VC_REGION(VC_LEVELS));
    launch.kernel = "fill_sieves";
    launch.tasks *= vc_divide_up(side.extent->longest, VC_SIEVE_ROWS);
    VC_LAUNCH(stage->stream, &launch, TABLE, VC_REGION(VC_LEVELS), VC_REGION(VC_SIEVES));
#undef TABLE
    stage->has_sieves = true;
}
