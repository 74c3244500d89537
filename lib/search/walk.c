/* Launches the walk (cl/walk). */
#include "base/size.h"
#include "plan/costs.h"
#include "search/kernels.h"
#include "search/stage.h"

/* The teams of one launch go on until its rows are done, so it is the rows that must be few. */
static double launch_seconds(const vc_plan *plan) {
    return 0.4 * vc_untimed_seconds(plan->limits);
}

typedef struct walk {
    const vc_stage *stage;
    const vc_pass *pass;
    vc_program program;
    int64_t rows, lanes;
    double row_seconds;
    int points, order; /* regions: the first chunk's points, and their rows if they are sorted */
} walk;

static vc_launch surveying(const walk *w, const char *kernel, int64_t tasks) {
    vc_launch launch = vc_streaming(w->stage, &w->program, kernel, VC_PHASE_BUILD, 0);
    launch.tasks = tasks;
    launch.work_group = w->stage->plan->tuning.search_group;
    return launch;
}

/* The arguments for CHUNK_PARAMETERS and RESULT_PARAMETERS in cl/walk/chunks.cl. */
#define CHUNK_ARGUMENTS(w)                                                                         \
    VC_REGION((w)->points), VC_REGION(VC_MOVING), VC_REGION(VC_WINDOWS), VC_REGION((w)->order),    \
        VC_INT((w)->stage->batch.points.count), VC_INT((w)->rows)
#define RESULT_ARGUMENTS(w)                                                                        \
    VC_REGION(VC_JOINT_RADII), VC_REGION(VC_SEPARATE_RADII), VC_REGION(VC_ALL_COUNTS),             \
        VC_INT(is_inclusive(w)), VC_REGION(VC_STRAGGLER_COUNTS), VC_REGION(VC_STRAGGLERS)

static bool is_inclusive(const walk *w) {
    return w->pass->counts && w->stage->job->counts[vc_first_count(w->pass)].inclusive;
}

static vc_launch in_teams(const walk *w, const char *kernel, vc_phase phase, int64_t teams) {
    return (vc_launch){.program = &w->program,
                       .kernel = kernel,
                       .phase = phase,
                       .tasks = teams,
                       .work_group = w->stage->plan->tuning.walk_team,
                       .group_per_task = true};
}

static void put_in_order(walk *w) {
    vc_stage first = *w->stage;
    first.batch.points = first.batch.queries = vc_first_chunk(&w->stage->batch.points);
    vc_build_tree(&first, w->pass->lead);
    w->points = VC_SORTED;
    w->order = first.order;
}

/* Sums alone come out the same in any order. */
static bool order_matters(const vc_plan *plan) {
    bool matters = plan->pass_count > 1 || plan->job->terms;
    for (int i = 0; i < vc_output_count(plan->job); i++)
        matters = matters || plan->job->outputs[i].data;
    return matters;
}

static void restore_order(const walk *w) {
    int64_t chunks = w->stage->batch.points.count;
    vc_launch launch = surveying(w, "restore_order", chunks);
    launch.phase = VC_PHASE_COUNT;
    VC_LAUNCH(w->stage->stream, &launch, VC_REGION(w->order), VC_INT(chunks), VC_INT(w->rows),
              RESULT_ARGUMENTS(w), VC_REGION(VC_MOVING));
}

static void survey(const walk *w) {
    const vc_stage *stage = w->stage;
    const vc_batch *batch = &stage->batch;
    vc_launch launch = surveying(w, "transpose_moving", w->rows * batch->walk_lanes / w->lanes);
    launch.work_group = stage->plan->tuning.group;
    VC_LAUNCH(stage->stream, &launch, VC_REGION(VC_TABLE), VC_INT(vc_packed_pitch(stage->plan) > 0),
              VC_REGION(w->order), VC_INT(w->rows), VC_INT(batch->points.count),
              VC_REGION(VC_MOVING));

    double neighbours = vc_walk_reach(stage->plan, w->pass->lead) * (double)(stage->job->k + 1);
    /* Without a draw the bound would be infinite, and a list all one bucket. */
    int64_t draws = vc_max((int64_t)((double)w->rows / neighbours / 2), 1);
    launch = surveying(w, "guess_bounds", vc_divide_up(w->rows, w->lanes) * VC_GUESSES_EACH);
    launch.seconds = (double)(draws * VC_GUESSES_EACH) * vc_full_scan_cost(stage->plan);
    VC_LAUNCH(stage->stream, &launch, CHUNK_ARGUMENTS(w), VC_INT(draws), VC_REGION(VC_GUESSES));
}

static void walk_slice(const walk *w, int64_t first, int64_t count) {
#define SLICE VC_INT(first), VC_INT(count), VC_REGION(VC_GUESSES), VC_REGION(VC_MARKS)
    const vc_stage *stage = w->stage;
    const vc_batch *batch = &stage->batch;
    int64_t strips = vc_divide_up(vc_divide_up(w->rows, 32), VC_MARK_WORDS);
    vc_launch launch = surveying(w, "mark_near_rows", vc_divide_up(count, w->lanes) * strips);
    int64_t box_rows = vc_max(stage->plan->leaf, 32);
    VC_LAUNCH(stage->stream, &launch, VC_REGION(w->points), VC_INT(w->rows), SLICE,
              VC_REGION(VC_BOXES),
              VC_INT(vc_divide_up(batch->tree_width * stage->plan->leaf, box_rows)),
              VC_INT(box_rows / 32));

    cl_long point_bytes = batch->regions[VC_LISTS].bytes / batch->walk_teams / batch->walk_run;
    launch = in_teams(w, "walk", VC_PHASE_KNN, batch->walk_teams);
    launch.seconds = fmin(w->row_seconds * (double)count, 2 * launch_seconds(stage->plan));
    vc_fill(stage->stream, VC_DRAWN, (int32_t)first);
    VC_LAUNCH(stage->stream, &launch, CHUNK_ARGUMENTS(w), RESULT_ARGUMENTS(w), SLICE,
              VC_REGION(VC_DRAWN), VC_INT(batch->walk_run), VC_REGION(VC_LISTS),
              VC_VALUE(point_bytes));
#undef SLICE
}

static void scan_stragglers(const walk *w) {
    const vc_stage *stage = w->stage;
    const vc_plan *plan = stage->plan;
    /* Few rows straggle. If all did, each team would take this many turns. */
    int64_t turns = plan->limits->most_rounds ? 1 : 32;
    int64_t teams_each = vc_divide_up(w->rows, plan->tuning.walk_abreast * w->lanes * turns);
    vc_launch launch =
        in_teams(w, "scan_stragglers", VC_PHASE_COUNT, teams_each * stage->batch.points.count);
    launch.longest_seconds = 2 * vc_full_scan_cost(plan) * (double)stage->batch.points.rows;
    VC_LAUNCH(stage->stream, &launch, CHUNK_ARGUMENTS(w), RESULT_ARGUMENTS(w), VC_INT(teams_each));
}

/* On some data every lane walks past every point, twice; a watchdog must not end that either. */
static int64_t most_rows(const walk *w) {
    const vc_plan *plan = w->stage->plan;
    const vc_batch *batch = &w->stage->batch;
    double worst_row_seconds = 2 * vc_full_scan_cost(plan) * (double)batch->walk_lanes;
    if (!plan->limits->has_watchdog)
        return w->rows;
    return vc_max((int64_t)(10 * launch_seconds(plan) / worst_row_seconds), batch->walk_teams);
}

void vc_walk(vc_stage *stage, const vc_pass *pass) {
    const vc_batch *batch = &stage->batch;
    walk w = {stage,
              pass,
              .rows = batch->points.longest,
              .lanes = vc_lanes(stage->plan, VC_BY_WALK),
              .row_seconds = pass->seconds * (double)batch->points.count,
              .points = VC_TABLE,
              .order = VC_NO_REGION};
    vc_walk_program(&w.program, stage->plan, pass);
    if (stage->plan->tuning.walk_in_order)
        put_in_order(&w);
    survey(&w);
    vc_fill(stage->stream, VC_STRAGGLER_COUNTS, 0);
    int64_t slice = vc_round_up((int64_t)(launch_seconds(stage->plan) / w.row_seconds) + 1,
                                4 * batch->walk_run * batch->walk_teams);
    slice = vc_min(slice, vc_min(batch->walk_slice, most_rows(&w)));
    for (int64_t first = 0; first < w.rows && vc_ok(stage->stream->error); first += slice)
        walk_slice(&w, first, vc_min(slice, w.rows - first));
    scan_stragglers(&w);
    if (stage->plan->tuning.walk_in_order && order_matters(stage->plan))
        restore_order(&w);
}
