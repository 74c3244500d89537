#include "methods/walk_lists.h"

#include "methods/programs.h"
#include "methods/tree_build.h"
#include "plan/costs.h"

enum { AT_ONCE = 8 }; /* see cl/walk/layout.cl */

static const char *const SOURCES[] = {VC_COMMON_SOURCES, vc_cl_common_teams, vc_cl_shared_walk,
                                      vc_cl_walk_layout, vc_cl_walk_band,    vc_cl_walk_arrange,
                                      vc_cl_walk_marks,  vc_cl_walk_lists,   NULL};

void vc_begin_walk_program(vc_program *program, const char *const *sources, const vc_walk *walk,
                           int64_t team) {
    const vc_plan *plan = walk->active->plan;
    vc_begin_program(program, sources, plan, walk->plan.lanes, 1);
    vc_define(program, "TEAM", team);
    vc_define(program, "SLAB", plan->tuning.walk_slab);
    vc_define(program, "STRIDE", walk->plan.stride);
    vc_define(program, "PER_VARIABLE", vc_needs_variable_radii(plan->job));
}

void vc_start_walk(vc_walk *walk, vc_active_batch *active, const vc_pass *pass) {
    walk->active = active;
    walk->pass = pass;
    walk->plan = vc_plan_walk(active->plan, pass, &active->batch.points);
    vc_begin_walk_program(&walk->listing_program, SOURCES, walk, active->plan->tuning.list_team);
    vc_define(&walk->listing_program, "AT_ONCE", AT_ONCE);
    active->scratch_owner = pass->method;
}

/* A launch of a kernel that streams through memory. */
static vc_launch streaming(const vc_walk *walk, const char *kernel, int64_t tasks) {
    vc_launch launch =
        vc_streaming(walk->active, &walk->listing_program, kernel, VC_PHASE_BUILD, 0);
    launch.tasks = tasks;
    return launch;
}

static vc_launch searching(const vc_walk *walk, const char *kernel, int64_t tasks, double seconds) {
    vc_launch launch = streaming(walk, kernel, tasks);
    launch.work_group = walk->active->plan->tuning.search_group;
    launch.seconds = seconds;
    return launch;
}

/* Returns the region of keys that gives each slot its row, if there is any order. */
static int order_rows(const vc_walk *walk) {
    const vc_walk_shape *shape = &walk->plan.shape;
    if (walk->plan.has_tree_order)
        return vc_order_first_chunk(walk->active, walk->pass->lead);
    if (!shape->is_sorted)
        return VC_NO_REGION;
    vc_launch launch = searching(walk, "rank_rows", vc_divide_up(shape->rows, walk->plan.lanes),
                                 walk->plan.costs.ordering * shape->rows);
    VC_LAUNCH(walk->active->stream, &launch, VC_VALUE(*shape), VC_REGION(VC_POINTS),
              VC_REGION(VC_KEYS_A));
    return VC_KEYS_A;
}

void vc_arrange_shared(const vc_walk *walk) {
    const vc_walk_shape *shape = &walk->plan.shape;
    vc_stream *stream = walk->active->stream;
    const int keys = order_rows(walk);
    vc_launch launch = streaming(walk, "arrange_shared", (int64_t)shape->leaves * VC_WALK_LEAF);
    VC_LAUNCH(stream, &launch, VC_VALUE(*shape), VC_REGION(VC_POINTS), VC_REGION(keys),
              VC_REGION(VC_WALK_ORDER), VC_REGION(VC_WALK_SLOTS), VC_REGION(VC_WALK_SHARED),
              VC_REGION(VC_WALK_BY_SLOT));
    for (int of_branches = 0; of_branches <= 1 && keys != VC_NO_REGION; of_branches++) {
        int64_t boxes =
            of_branches ? shape->boxes - shape->first_branch_box : shape->first_branch_box;
        launch =
            streaming(walk, "measure_boxes", boxes * (shape->lead.columns + shape->other.columns));
        VC_LAUNCH(stream, &launch, VC_VALUE(*shape), VC_INT(of_branches), VC_REGION(VC_WALK_SHARED),
                  VC_REGION(VC_WALK_BOXES));
    }
}

void vc_arrange_moving(const vc_walk *walk) {
    const vc_plan *plan = walk->active->plan;
    const int64_t versions = walk->plan.slabs * walk->plan.lanes * plan->tuning.walk_slab;
    vc_launch launch = streaming(walk, "arrange_moving",
                                 versions * walk->plan.shape.leaves * (VC_WALK_LEAF / AT_ONCE));
    VC_LAUNCH(walk->active->stream, &launch, VC_VALUE(walk->plan.shape),
              VC_REGION(vc_point_side(walk->active).exact), VC_REGION(VC_WALK_ORDER),
              VC_REGION(VC_WALK_SLABS), VC_REGION(VC_WALK_BY_VERSION),
              VC_REGION(vc_if_single_pass(walk, VC_TALLIES)));
}

void vc_guess_bounds(const vc_walk *walk) {
    const int64_t rows = walk->plan.shape.rows;
    vc_launch launch =
        searching(walk, "guess_bounds",
                  walk->plan.shape.leaves * (VC_WALK_LEAF / walk->plan.lanes) * VC_WALK_GUESSES,
                  walk->plan.costs.guessing * (double)rows);
    VC_LAUNCH(walk->active->stream, &launch, VC_WALK_ARGUMENTS(walk), VC_INT(walk->plan.spacing),
              VC_REGION(VC_WALK_GUESSED));
}

#define MARK_ARGUMENTS(walk, slice)                                                                \
    VC_WALK_ARGUMENTS(walk), VC_VALUE(slice), VC_REGION(VC_WALK_GUESSED),                          \
        VC_REGION(VC_WALK_IS_MARKED), VC_REGION(VC_WALK_MARKS)

static void mark_neighbours(const vc_walk *walk, vc_slice slice) {
    const vc_plan *plan = walk->active->plan;
    const int64_t lanes = walk->plan.lanes;
    const int64_t vectors = vc_divide_up(slice.start % lanes + slice.length, lanes);
    vc_launch launch = searching(walk, "mark_neighbours", vectors * walk->plan.shape.branches,
                                 walk->plan.costs.listing * slice.length);
    if (plan->limits->has_watchdog)
        launch.longest_seconds = vc_full_scan_cost(plan) * slice.length;
    VC_LAUNCH(walk->active->stream, &launch, MARK_ARGUMENTS(walk, slice));
}

/* How many equal points a list with a bound of 0 needs. If k of them are equal in X too, the radius
 * is 0 and a strict count is 0 as well, so a few will do. Other counts need them all. */
static int64_t most_equal_points(const vc_walk *walk) {
    const vc_job *job = walk->active->job;
    return vc_needs_variable_radii(job) || walk->plan.counts.inclusive ? walk->plan.shape.rows
                                                                       : 64 * job->k;
}

/* The launch ends when the pool is full, so it is short on any data. */
static void sort_marked(const vc_walk *walk, vc_slice slice) {
    vc_launch launch = streaming(walk, "make_lists", vc_min(walk->plan.list_teams, slice.length));
    launch.group_per_task = true;
    launch.work_group = vc_team_for(walk, walk->active->plan->tuning.list_team);
    VC_LAUNCH(walk->active->stream, &launch, MARK_ARGUMENTS(walk, slice),
              VC_INT(most_equal_points(walk)), VC_REGION(VC_WALK_MARKED),
              VC_INT(walk->plan.measured_room), VC_REGION(VC_WALK_MEASURED),
              VC_REGION(VC_WALK_PROGRESS), VC_INT(walk->plan.pool_strides), VC_REGION(VC_WALK_POOL),
              VC_REGION(VC_WALK_LISTS));
}

vc_slice vc_make_lists(const vc_walk *walk, int64_t first, int64_t *expected) {
    vc_stream *stream = walk->active->stream;
    vc_slice slice = {(cl_int)first, (cl_int)vc_min(*expected, walk->plan.shape.rows - first)};
    vc_fill(stream, VC_WALK_PROGRESS, 0);
    mark_neighbours(walk, slice);
    sort_marked(walk, slice);
    if (walk->plan.pool_holds_worst_case)
        return slice;

    vc_walk_progress progress = {0};
    vc_read(stream, VC_WALK_PROGRESS, 0, &progress, sizeof progress, VC_AS_THEY_ARE);
    slice.length = (cl_int)vc_max(vc_min(slice.length - progress.left_out, slice.length), 1);
    /* A little short of what fits, since the marks of the points that are left out are made twice.
     */
    double fitting = 0.9 * slice.length * (double)walk->plan.pool_strides / (progress.used + 1.0);
    *expected = (int64_t)fmax(fmin(fitting, (double)walk->plan.longest_slice), 1);
    return slice;
}
