/* The walk (cl/walk, docs/internals/walk.md), for chunks that are versions of one variable beside
 * shared ones. Each point's neighbours in the shared variables are listed once, and all versions go
 * down the lists together. */
#include "methods/programs.h"
#include "methods/walk_lists.h"
#include "plan/costs.h"

enum { LLVMPIPE_VECTOR = 16 /* work-items, at most */ };

#define WALKER_SOURCES                                                                             \
    VC_COMMON_SOURCES, vc_cl_common_teams, vc_cl_common_chain, vc_cl_common_tallies,               \
        vc_cl_shared_walk, vc_cl_walk_layout, vc_cl_walk_band, vc_cl_walk_bracket,                 \
        vc_cl_walk_results, vc_cl_walk_walker

static const char *const SOURCES[] = {
    WALKER_SOURCES,        vc_cl_walk_ranges,     vc_cl_walk_walk,       vc_cl_walk_cells,
    vc_cl_walk_fill_cells, vc_cl_walk_candidates, vc_cl_walk_samples,    vc_cl_walk_scan,
    vc_cl_walk_settle,     vc_cl_walk_groups,     vc_cl_walk_stragglers, NULL};
static const char *const FINISHING_SOURCES[] = {WALKER_SOURCES, vc_cl_walk_finish, NULL};

static void make_program(vc_program *program, const char *const *sources, const vc_walk *walk,
                         int64_t chain, bool brackets) {
    const vc_plan *plan = walk->active->plan;
    vc_begin_walk_program(program, sources, walk, plan->tuning.scan_team);
    /* Each vector that a straggler measures at once has its own copy of the chain's code. */
    vc_define(program, "AT_ONCE", chain > plan->tuning.walk_chain ? 1 : 4);
    vc_define(program, "GROUP", walk->plan.group_size);
    vc_define(program, "HAS_CELLS", walk->plan.has_cells);
    vc_define(program, "K", chain);
    vc_define(program, "COARSE_CHAIN", 1);
    vc_define(program, "BRACKETS", brackets);
    vc_define(program, "ROWS", vc_needs_variable_radii(plan->job));
    vc_define(program, "MOVING_COLUMNS", walk->plan.shape.moving.columns);
}

/* The arguments for RESULT_PARAMETERS in cl/walk/results.cl. */
#define RESULT_ARGUMENTS(walk)                                                                     \
    VC_INT((walk)->active->job->k), VC_VALUE((walk)->plan.counts), VC_REGION(VC_WALK_SLOTS),       \
        VC_REGION(VC_JOINT_RADII), VC_REGION(VC_SEPARATE_RADII), VC_REGION(VC_ALL_COUNTS),         \
        VC_REGION(VC_HARMONICS), VC_REGION(vc_if_single_pass(walk, VC_TERMS)),                     \
        VC_REGION(vc_if_single_pass(walk, VC_TALLIES))

/* A batch may have few columns to sort, so each takes a large team. */
static void fill_cells(const vc_walk *walk, const vc_program *program) {
    const vc_walk_shape *shape = &walk->plan.shape;
    const int64_t team = walk->active->plan->tuning.scan_team;
    vc_launch launch =
        vc_streaming(walk->active, program, "fill_cells", VC_PHASE_BUILD, shape->moving.columns);
    launch.group_per_task = true;
    launch.work_group = team > 1 ? 4 * team : 1;
    VC_LAUNCH(walk->active->stream, &launch, VC_VALUE(*shape), VC_REGION(VC_WALK_BY_VERSION),
              VC_REGION(VC_WALK_SORTED_MOVING));
}

static void walk_lists(const vc_walk *walk, const vc_program *program, vc_slice slice) {
    const vc_plan *plan = walk->active->plan;
    const vc_tuning *tuning = &plan->tuning;
    const int64_t items = walk->plan.slabs * tuning->walk_slab;
    /* More steps make fewer tasks, and there must be enough of those to share out evenly. A task
     * whose points list the whole chunk must not end long after the others. */
    const int64_t enough = 16 * plan->limits->compute_units * vc_max(tuning->busy_items, 1);
    const int64_t most = vc_min(tuning->walk_steps, tuning->walked_rows / walk->plan.shape.rows);
    const int64_t steps = vc_max(vc_min(items * slice.length / enough, most), 1);
    vc_launch launch = {.program = program,
                        .kernel = "walk",
                        .phase = VC_PHASE_KNN,
                        .tasks = vc_divide_up(slice.length, tuning->walk_abreast * steps) *
                                 tuning->walk_abreast * items,
                        .work_group =
                            vc_min(tuning->walk_abreast * tuning->walk_slab, tuning->walk_group),
                        .seconds = walk->plan.costs.walking * slice.length};
    /* llvmpipe fills a short group's vector with work-items that read zeros. Those find no end in a
     * list, and use up the rounds of the real ones. */
    if (plan->limits->most_rounds)
        launch.work_group = vc_max(launch.work_group, LLVMPIPE_VECTOR);
    /* On some data every lane walks past every point twice, and a watchdog must not end that. */
    if (plan->limits->has_watchdog)
        launch.longest_seconds =
            2 * vc_full_scan_cost(plan) * walk->plan.shape.versions * slice.length;
    VC_LAUNCH(walk->active->stream, &launch, VC_WALK_ARGUMENTS(walk), RESULT_ARGUMENTS(walk),
              VC_VALUE(slice), VC_INT(tuning->walk_abreast), VC_INT(steps),
              VC_REGION(VC_WALK_SLABS), VC_REGION(VC_WALK_LISTS), VC_REGION(VC_WALK_POOL),
              VC_REGION(VC_WALK_PROGRESS), VC_REGION(VC_WALK_STRAGGLERS),
              VC_INT(walk->plan.unfinished_room), VC_REGION(VC_WALK_UNFINISHED));
}

static void finish_listed(const vc_walk *walk, int64_t points) {
    const vc_plan *plan = walk->active->plan;
    vc_program program;
    make_program(&program, FINISHING_SOURCES, walk, 1, false); /* for any k */
    vc_launch launch = {.program = &program,
                        .kernel = "finish_listed",
                        .phase = VC_PHASE_COUNT,
                        .tasks =
                            vc_min(walk->plan.unfinished_room, points * walk->plan.shape.versions),
                        .work_group = plan->tuning.search_group};
    if (plan->limits->has_watchdog)
        launch.longest_seconds = vc_full_scan_cost(plan) * (double)launch.tasks;
    VC_LAUNCH(walk->active->stream, &launch, VC_WALK_ARGUMENTS(walk), RESULT_ARGUMENTS(walk),
              VC_REGION(VC_WALK_SLABS), VC_REGION(VC_WALK_LISTS), VC_REGION(VC_WALK_POOL),
              VC_REGION(VC_WALK_PROGRESS), VC_REGION(VC_WALK_UNFINISHED));
}

/* The most stragglers that one launch may take, if each must scan its whole chunk. */
static int64_t stragglers_at_once(const vc_walk *walk) {
    const vc_plan *plan = walk->active->plan;
    if (plan->limits->most_rounds)
        return walk->plan.scan_teams;
    double most = 2 * vc_untimed_seconds(plan->limits) / vc_full_scan_cost(plan);
    return vc_max((int64_t)fmin(most, 1 << 30), walk->plan.scan_teams);
}

/* A straggler that leaves its longest scan to a group has few candidates, and takes a small team. A
 * long chunk without boxes is scanned whole, which keeps a whole team busy. */
static int64_t scan_team_for(const vc_walk *walk, bool of_groups) {
    const vc_tuning *tuning = &walk->active->plan->tuning;
    if (walk->plan.group_size > 0 && !of_groups)
        return vc_max(tuning->scan_team / 4, 1);
    const bool is_scanned_whole = !walk->plan.has_tree_order && !walk->plan.shape.is_sorted;
    return is_scanned_whole && walk->plan.shape.rows > tuning->unordered_rows
               ? tuning->scan_team
               : vc_team_for(walk, tuning->scan_team);
}

/* The arguments with which both kernels for stragglers begin. */
#define SCAN_ARGUMENTS(walk, slice, teams, walked)                                                 \
    VC_WALK_ARGUMENTS(walk), RESULT_ARGUMENTS(walk), VC_VALUE(slice), VC_INT(teams),               \
        VC_INT((walked).start), VC_REGION(VC_WALK_PROGRESS), VC_REGION(VC_WALK_GROUPS),            \
        VC_REGION(VC_WALK_GROUP_MEMBERS), VC_REGION(VC_WALK_NEAR)

/* A launch takes a slice of the stragglers, or of their groups. */
static void launch_scans(const vc_walk *walk, const vc_program *program, vc_slice walked,
                         bool of_groups) {
    vc_stream *stream = walk->active->stream;
    const int64_t group_size = of_groups ? walk->plan.group_size : 1;
    const int64_t at_once = vc_divide_up(stragglers_at_once(walk), group_size);
    int64_t count = walked.length * vc_divide_up(walk->plan.shape.versions, group_size);
    /* Waiting for their number pays only if they might need several launches. */
    if (count > at_once) {
        vc_walk_progress progress = {0};
        vc_read(stream, VC_WALK_PROGRESS, 0, &progress, sizeof progress, VC_AS_THEY_ARE);
        count = vc_min(of_groups ? progress.groups : progress.stragglers, count);
    }
    for (int64_t first = 0; first < count && vc_ok(stream->error); first += at_once) {
        const vc_slice slice = {(cl_int)first, (cl_int)vc_min(at_once, count - first)};
        const vc_launch launch = {.program = program,
                                  .kernel = of_groups ? "count_for_groups" : "scan_stragglers",
                                  .phase = VC_PHASE_COUNT,
                                  .tasks = vc_min(walk->plan.scan_teams, slice.length),
                                  .work_group = scan_team_for(walk, of_groups),
                                  .group_per_task = true};
        if (first > 0)
            vc_pause_for_progress(stream);
        if (of_groups)
            VC_LAUNCH(stream, &launch, SCAN_ARGUMENTS(walk, slice, launch.tasks, walked));
        else
            VC_LAUNCH(stream, &launch, SCAN_ARGUMENTS(walk, slice, launch.tasks, walked),
                      VC_REGION(VC_WALK_BY_SLOT), VC_REGION(VC_WALK_SORTED_MOVING),
                      VC_REGION(VC_WALK_LISTS), VC_REGION(VC_WALK_STRAGGLERS));
    }
}

static void scan_stragglers(const vc_walk *walk, const vc_program *program, vc_slice walked) {
    launch_scans(walk, program, walked, false);
    if (walk->plan.group_size > 0)
        launch_scans(walk, program, walked, true);
}

/* Searches all versions of some points that have their lists. The counters of stragglers, groups
 * and unfinished points in VC_WALK_PROGRESS must be 0. */
static void search_slice(const vc_walk *walk, const vc_program *program, vc_slice listed) {
    vc_stream *stream = walk->active->stream;
    const int64_t at_once = vc_even_share(listed.length, walk->plan.walked_at_once);
    for (int64_t done = 0; done < listed.length && vc_ok(stream->error); done += at_once) {
        const vc_slice slice = {(cl_int)(listed.start + done),
                                (cl_int)vc_min(at_once, listed.length - done)};
        if (done > 0)
            vc_fill(stream, VC_WALK_PROGRESS, 0);
        walk_lists(walk, program, slice);
        if (walk->plan.unfinished_room > 0)
            finish_listed(walk, slice.length);
        if (!walk->plan.shape.lists_all || walk->active->plan->refines)
            scan_stragglers(walk, program, slice);
        if (slice.start + slice.length < walk->plan.shape.rows)
            vc_pause_for_progress(stream);
    }
}

/* Whether the kept regions up to `last` are as an earlier batch with these shared variables left
 * them. */
static bool has_kept(const vc_walk *walk, int last) {
    const vc_active_batch *active = walk->active;
    for (int region = VC_KEPT; region <= last; region++)
        if (active->batch.regions[region].bytes > 0 &&
            !vc_holds(active->stream, region, active->job->tag))
            return false;
    return true;
}

/* Tags the kept regions up to `last` for later batches, and clears the tags of the others. */
static void keep(const vc_walk *walk, int last) {
    for (int region = VC_KEPT; region <= VC_WALK_POOL; region++)
        vc_label(walk->active->stream, region, region <= last ? walk->active->job->tag : 0);
}

static void list_and_search(const vc_walk *walk, const vc_program *program) {
    const int64_t rows = walk->plan.shape.rows;
    vc_guess_bounds(walk);
    for (int64_t first = 0, expected = walk->plan.longest_slice;
         first < rows && vc_ok(walk->active->stream->error);) {
        const vc_slice listed = vc_make_lists(walk, first, &expected);
        keep(walk, listed.length == rows ? VC_WALK_POOL : VC_WALK_BOXES);
        search_slice(walk, program, listed);
        first += listed.length;
    }
}

static void run(vc_active_batch *active, const vc_pass *pass) {
    vc_walk walk;
    vc_program program;
    vc_start_walk(&walk, active, pass);
    make_program(&program, SOURCES, &walk, walk.plan.chain, walk.plan.brackets);
    if (!has_kept(&walk, VC_WALK_BOXES))
        vc_arrange_shared(&walk);
    vc_arrange_moving(&walk);
    if (walk.plan.has_cells)
        fill_cells(&walk, &program);
    if (!has_kept(&walk, VC_WALK_POOL)) {
        list_and_search(&walk, &program);
        return;
    }
    vc_fill(active->stream, VC_WALK_PROGRESS, 0);
    search_slice(&walk, &program, (vc_slice){0, walk.plan.shape.rows});
}

const vc_method vc_walk_method = {.name = "walk",
                                  .reported_as = VICINAL_METHOD_WALK,
                                  .has_general_programs = true,
                                  .fuses = true,
                                  .applies = vc_walk_applies,
                                  .cost = vc_walk_cost,
                                  .reserve = vc_reserve_walk,
                                  .run = run};
