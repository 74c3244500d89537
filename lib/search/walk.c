/* Launches the walk (cl/walk). */
#include "base/size.h"
#include "search/kernels.h"
#include "search/stage.h"

/* The teams of one launch go on until its rows are done, so it is the rows that must be few. */
static const double LAUNCH_SECONDS = 0.04;

static void transpose(const vc_stage *stage, const vc_program *program) {
    const vc_batch *batch = &stage->batch;
    int64_t rows = batch->points.longest;
    vc_launch launch = vc_streaming(stage, program, "transpose_lead", VC_PHASE_BUILD, 0);
    launch.tasks = vc_round_up(rows, vc_lanes(stage->plan, VC_BY_WALK));
    VC_LAUNCH(stage->stream, &launch, VC_REGION(VC_TABLE), VC_INT(rows), VC_REGION(VC_LEAD));
    launch.kernel = "transpose_moving";
    launch.tasks = rows * batch->walk_lanes;
    VC_LAUNCH(stage->stream, &launch, VC_REGION(VC_TABLE), VC_INT(rows),
              VC_INT(batch->points.count), VC_INT(batch->walk_lanes), VC_REGION(VC_MOVING));
}

void vc_walk(vc_stage *stage, const vc_pass *pass) {
    const vc_plan *plan = stage->plan;
    const vc_batch *batch = &stage->batch;
    vc_program program;
    vc_walk_program(&program, plan, pass);
    transpose(stage, &program);

    int64_t rows = batch->points.longest;
    int64_t run = plan->tuning.walk_run;
    double row_seconds = pass->seconds * (double)batch->points.count;
    int64_t slice =
        vc_round_up((int64_t)(LAUNCH_SECONDS / row_seconds) + 1, run * batch->walk_teams);
    bool inclusive = pass->counts && stage->job->counts[vc_first_count(pass)].inclusive;
    vc_launch launch = {.program = &program,
                        .kernel = "walk",
                        .phase = VC_PHASE_KNN,
                        .tasks = batch->walk_teams,
                        .work_group = plan->tuning.walk_team,
                        .group_per_task = true};
    for (int64_t first = 0; first < rows && vc_ok(stage->stream->error); first += slice) {
        int64_t end = vc_min(first + slice, rows);
        launch.seconds = fmin(row_seconds * (double)(end - first), 2 * LAUNCH_SECONDS);
        vc_fill(stage->stream, VC_DRAWN, (int32_t)first);
        VC_LAUNCH(stage->stream, &launch, VC_REGION(VC_TABLE), VC_INT(rows), VC_REGION(VC_WINDOWS),
                  VC_REGION(VC_LEAD), VC_REGION(VC_MOVING), VC_INT(batch->points.count),
                  VC_REGION(VC_DRAWN), VC_INT(end), VC_INT(run), VC_INT(plan->list_length),
                  VC_REGION(VC_LISTS), VC_INT(batch->list_room), VC_INT(inclusive),
                  VC_REGION(VC_JOINT_RADII), VC_REGION(VC_SEPARATE_RADII),
                  VC_REGION(VC_ALL_COUNTS));
    }
}
