/* The walk (cl/walk), for a slice of the points at a time. Most points need only the start of their
 * list, so short lists come first, and whole ones only for the points whose walk ran off the end.
 */
#include "base/size.h"
#include "search/kernels.h"
#include "search/stage.h"

/* The points that one task of measure_gaps compares its rows with. */
enum { STRIP = 32 };

typedef struct slice {
    const vc_stage *stage;
    const vc_pass *pass;
    const vc_program *program;
    int64_t rows;
    int64_t first, count;
} slice;

static vc_launch launch_of(const slice *part, const char *kernel, vc_phase phase, int64_t tasks) {
    vc_launch launch = vc_streaming(part->stage, part->program, kernel, phase, 0);
    launch.tasks = tasks;
    return launch;
}

static void transpose_moving(const slice *whole) {
    const vc_batch *batch = &whole->stage->batch;
    vc_launch launch =
        launch_of(whole, "transpose_moving", VC_PHASE_BUILD, whole->rows * batch->walk_lanes);
    VC_LAUNCH(whole->stage->stream, &launch, VC_REGION(VC_TABLE), VC_INT(whole->rows),
              VC_INT(batch->points.count), VC_INT(batch->walk_lanes), VC_REGION(VC_MOVING));
}

static void measure_gaps(const slice *part) {
    int64_t vectors = vc_divide_up(part->rows, vc_lanes(part->stage->plan, VC_BY_WALK));
    vc_launch launch =
        launch_of(part, "measure_gaps", VC_PHASE_BUILD, vectors * vc_divide_up(part->count, STRIP));
    VC_LAUNCH(part->stage->stream, &launch, VC_REGION(VC_TABLE), VC_INT(part->rows),
              VC_INT(part->first), VC_INT(part->count), VC_INT(STRIP), VC_REGION(VC_GAPS));
}

static void list_neighbours(const slice *part, int64_t wanted, bool is_retry) {
    vc_launch launch = launch_of(part, "list_neighbours", VC_PHASE_BUILD, part->count);
    launch.group_per_task = true;
    launch.work_group = part->stage->plan->tuning.team;
    VC_LAUNCH(part->stage->stream, &launch, VC_REGION(VC_TABLE), VC_INT(part->rows),
              VC_REGION(VC_WINDOWS), VC_INT(part->first), VC_REGION(VC_GAPS), VC_INT(wanted),
              VC_INT(is_retry), VC_REGION(VC_UNFINISHED), VC_REGION(VC_LISTS),
              VC_REGION(VC_LIST_ENDS));
}

static void walk_lists(const slice *part, bool is_retry) {
    const vc_stage *stage = part->stage;
    const vc_batch *batch = &stage->batch;
    const vc_pass *pass = part->pass;
    int64_t vectors = batch->walk_lanes / vc_lanes(stage->plan, VC_BY_WALK);
    bool inclusive = pass->counts && stage->job->counts[vc_first_count(pass)].inclusive;
    vc_launch launch = launch_of(part, "walk_lists", VC_PHASE_KNN, part->count * vectors);
    launch.work_group = stage->plan->tuning.search_group;
    launch.seconds = is_retry ? 0 : pass->seconds * (double)(part->count * batch->points.count);
    VC_LAUNCH(stage->stream, &launch, VC_INT(part->rows), VC_INT(batch->points.count),
              VC_INT(vectors), VC_REGION(VC_MOVING), VC_INT(part->first), VC_REGION(VC_LISTS),
              VC_REGION(VC_LIST_ENDS), VC_INT(inclusive), VC_REGION(VC_JOINT_RADII),
              VC_REGION(VC_SEPARATE_RADII), VC_REGION(VC_ALL_COUNTS), VC_INT(batch->points.rows),
              VC_REGION(VC_UNFINISHED));
}

void vc_walk(vc_stage *stage, const vc_pass *pass) {
    vc_program program;
    vc_walk_program(&program, stage->plan, pass);
    slice part = {stage, pass, &program, stage->batch.points.longest, 0, 0};
    int64_t wanted = vc_min(stage->plan->list_length, part.rows);
    transpose_moving(&part);
    for (; part.first < part.rows && vc_ok(stage->stream->error); part.first += part.count) {
        part.count = vc_min(stage->batch.walk_slice, part.rows - part.first);
        measure_gaps(&part);
        list_neighbours(&part, wanted, false);
        walk_lists(&part, false);
        if (wanted < part.rows) {
            list_neighbours(&part, part.rows, true);
            walk_lists(&part, true);
        }
    }
}
