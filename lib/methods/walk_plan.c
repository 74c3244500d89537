#include "methods/walk_plan.h"

#include "methods/tree_build.h"
#include "plan/costs.h"

/* A point's scans of its chunk, on the worst data: a straggler's searches and its counts. */
enum { MOST_SCANS = 10 };

/* The counts that it takes to bracket the k-th distances of all lanes; and their scans on the worst
 * data, where every other one halves the bits of a distance. */
enum { USUAL_TRIALS = 5, MOST_TRIALS = 140 };

/* Keeps the memory of the teams that make lists small, however long the chunk. */
enum { MOST_MEASURED = 1 << 14 };

static vc_role role_of(const vc_variables *points, uint32_t variable_bit) {
    if (!variable_bit)
        return (vc_role){0};
    return (vc_role){__builtin_ctz(variable_bit), vc_columns_in(points, variable_bit - 1),
                     vc_columns_in(points, variable_bit)};
}

static uint32_t other_than(const vc_variables *points, uint32_t lead) {
    return vc_all_variables(points) & ~vc_unshared_variables(points) & ~lead;
}

/* Takes one of the `offered` counts for each space that the walk counts in. */
static vc_walk_counts counts_along(const vc_job *job, uint64_t offered, uint32_t lead) {
    const uint32_t spaces[VC_WALK_COUNTS] = {
        [VC_IN_LEAD] = lead,
        [VC_WITH_MOVING] = lead | vc_unshared_variables(&job->points),
        [VC_WITH_OTHER] = lead | other_than(&job->points, lead)};
    vc_walk_counts taken = {.index = {-1, -1, -1}};
    for (int i = 0, taken_count = 0; i < job->count_count; i++) {
        const vc_count *count = &job->counts[i];
        int space = 0;
        while (space < VC_WALK_COUNTS && spaces[space] != count->variables)
            space++;
        if (!(offered >> i & 1) || space == VC_WALK_COUNTS || taken.index[space] >= 0 ||
            count->per_variable != vc_needs_variable_radii(job) ||
            (taken_count > 0 && taken.inclusive != count->inclusive))
            continue;
        taken_count++;
        taken.index[space] = i;
        taken.inclusive = count->inclusive;
        const int term = vc_term_of_count(&job->weights, i);
        taken.weights.at[space] = term < VC_MAX_TERMS ? job->weights.at[term] : 0;
        taken.weights.before[space] = term < VC_MAX_TERMS ? job->weights.before[term] : 0;
    }
    return taken;
}

static uint64_t bits_of(vc_walk_counts counts) {
    uint64_t bits = 0;
    for (int i = 0; i < VC_WALK_COUNTS; i++)
        bits |= counts.index[i] >= 0 ? UINT64_C(1) << counts.index[i] : 0;
    return bits;
}

/* The lead is the shared variable that the most counts include. */
const char *vc_walk_applies(const vc_plan *plan, vc_pass *pass) {
    const vc_job *job = plan->job;
    const uint32_t moving = vc_unshared_variables(&job->points);
    if (__builtin_popcount(moving) != 1 || job->points.count < 2 || job->points.count > 3)
        return "two or three variables, all shared but one";
    if (job->k < 1 || (job->k > VC_LONGEST_CHAIN && vc_needs_variable_radii(job)))
        return "a k, of at most 64 if each variable has a radius of its own";
    if (plan->refines && vc_needs_variable_radii(job))
        return "one radius for all variables, float32 precision, or a device with float64";
    if (job->theiler > 0 && !vc_spans_repeat(&job->trials, job->points.chunks.longest))
        return "the same trials in every chunk";
    if (vc_has_queries(job) || !vc_is_open_max_norm(job) || job->outputs[VC_DISTANCES].data ||
        job->outputs[VC_ROWS].data)
        return "the max-norm, no separate queries, and no lists of distances or rows as output";

    const uint64_t offered = pass->counts;
    pass->counts = 0;
    for (uint32_t lead = 1; lead < 1U << job->points.count; lead <<= 1) {
        uint64_t counts = bits_of(counts_along(job, offered, lead));
        if (lead != moving && __builtin_popcountll(counts) >= __builtin_popcountll(pass->counts)) {
            pass->lead = lead;
            pass->counts = counts;
        }
    }
    return NULL;
}

static vc_walk_shape walk_shape_of(const vc_plan *plan, const vc_pass *pass, vc_walk_counts counts,
                                   int64_t versions) {
    const vc_variables *points = &plan->job->points;
    vc_walk_shape shape = {role_of(points, vc_unshared_variables(points)),
                           role_of(points, pass->lead),
                           role_of(points, other_than(points, pass->lead)),
                           .rows = (int32_t)points->chunks.longest,
                           .versions = (int32_t)versions,
                           .pitch = (int32_t)plan->pitch};
    shape.leaves = (int32_t)vc_divide_up(shape.rows, VC_WALK_LEAF);
    /* So that there are about as many branches as each has leaves. */
    const int64_t lanes = vc_lanes(plan, plan->tuning.walk_lanes);
    shape.branch_leaves = (int32_t)vc_max(1 << vc_min(vc_log2_up(shape.leaves) / 2, 6), lanes);
    shape.branches = (int32_t)vc_divide_up(shape.leaves, shape.branch_leaves);
    shape.first_branch_box = shape.branches * shape.branch_leaves;
    shape.boxes = shape.first_branch_box + (int32_t)vc_round_up(shape.branches, lanes);
    /* A walk that refines needs all three counts, to know that a band holds one point alone. */
    bool counts_along_lead =
        plan->refines || counts.index[VC_IN_LEAD] >= 0 || counts.index[VC_WITH_MOVING] >= 0;
    shape.is_sorted = counts_along_lead && shape.lead.columns == 1 && !vc_has_windows(plan->job);
    shape.has_lead_lists = counts_along_lead && !shape.is_sorted && shape.other.columns > 0;
    return shape;
}

/* Lists can stay on the device for a table's later jobs, so their length is chosen for all of its
 * versions. */
static double versions_served(const vc_job *job) {
    return (double)(job->table ? vc_version_count(job->table) : job->points.chunks.count);
}

/* The points that are within a bound in the space of some variables. */
static double listed_in(const vc_plan *plan, uint32_t variables, double factor) {
    const vc_variables *points = &plan->job->points;
    double share = (double)vc_columns_in(points, variables) / points->columns;
    return fmin(pow(factor, share) * vc_expected_count(plan, variables),
                (double)points->chunks.longest);
}

/* The points of the leaves that a bound touches in the lead. */
static double touched_by(const vc_plan *plan, const vc_pass *pass, const vc_walk_plan *walk,
                         double factor) {
    const double rows = walk->shape.rows;
    if (!walk->has_tree_order && !walk->shape.is_sorted)
        return rows;
    const double columns = walk->shape.lead.columns;
    return fmin(
        pow(pow(listed_in(plan, pass->lead, factor), 1 / columns) + pow(VC_WALK_LEAF, 1 / columns),
            columns),
        rows);
}

/* Longer lists leave fewer stragglers. That gains the more, the more points a straggler must scan
 * for each that is listed, and the more versions share the cost of making a list. It costs less
 * where sorted slots stand in for the lead list, which is the longer one. */
static double choose_list_factor(const vc_plan *plan, const vc_pass *pass,
                                 const vc_walk_plan *walk) {
    const double least = fmax((double)plan->tuning.list_factor, 1);
    const double scanned =
        touched_by(plan, pass, walk, least) / fmax(listed_in(plan, pass->lead, least), 64);
    const double versions = fmin(fmax(versions_served(plan->job), 10), 1000);
    const double saving = walk->shape.is_sorted && walk->shape.other.columns > 0 ? 2 : 1;
    return least * saving * sqrt(fmin(fmax(scanned, 1), (double)plan->tuning.most_scanned)) *
           pow(versions / 200, 0.25);
}

static double entries_of(const vc_plan *plan, const vc_pass *pass, const vc_walk_plan *walk) {
    uint32_t shared = pass->lead | other_than(&plan->job->points, pass->lead);
    return listed_in(plan, shared, walk->list_factor) +
           (walk->shape.has_lead_lists ? listed_in(plan, pass->lead, walk->list_factor) : 0);
}

static double walking_cost(const vc_plan *plan, const vc_pass *pass, const vc_walk_plan *walk) {
    const vc_walk_shape shape = walk->shape;
    const uint32_t shared = pass->lead | other_than(&plan->job->points, pass->lead);
    const vc_tuning *tuning = &plan->tuning;
    /* The lanes go on until the widest of their radii, and so past the mean number of entries. */
    const double overshoot = (double)tuning->walk_overshoot / 100;
    double searched = fmin(overshoot * vc_expected_count(plan, shared), shape.rows);
    double counted =
        pass->counts ? fmin(overshoot * vc_expected_count(plan, pass->lead), shape.rows) : 0;
    /* In instructions: two for a column of X, two for a place of the chain, and those that count.
     */
    double measuring = 2.0 * shape.moving.columns;
    double counting = shape.is_sorted ? 2 : 6;
    double bracketing = walk->brackets ? USUAL_TRIALS * (measuring + 5) : 0;
    double steps = searched * (bracketing + measuring + 2.0 * (double)walk->chain) +
                   counted * (measuring + counting) + (double)tuning->point_steps;
    /* Fetching the lists from memory takes about as long as walking one slab more. */
    double vectors = (double)((walk->slabs + 1) * tuning->walk_slab);
    return vectors * steps * vc_step_seconds(plan, tuning->walk_cost, shape.rows * vectors);
}

static vc_walk_costs costs_of(const vc_plan *plan, const vc_pass *pass, const vc_walk_plan *walk) {
    const vc_tuning *tuning = &plan->tuning;
    const vc_walk_shape shape = walk->shape;
    const double rows = shape.rows;
    const double columns = plan->job->points.columns;
    const double pair = vc_step_seconds(plan, tuning->tree_cost, rows * 16) / (double)walk->lanes;
    const double touched = touched_by(plan, pass, walk, walk->list_factor);
    vc_walk_costs costs = {.ordering = shape.is_sorted ? 3 * rows * pair : 0,
                           .guessing = fmin(rows, 8 * touched + rows / 8) / (double)walk->spacing *
                                       VC_WALK_GUESSES * (columns + 4) * pair,
                           .listing = touched * (columns + 2) * pair +
                                      (entries_of(plan, pass, walk) + 256) *
                                          vc_step_seconds(plan, tuning->list_cost, rows * 256),
                           .walking = walking_cost(plan, pass, walk)};
    if (walk->has_tree_order)
        costs.ordering = vc_tree_build_cost(plan, pass->lead, rows / vc_query_count(plan->job)) *
                         vc_query_count(plan->job) / rows;
    double stragglers =
        shape.lists_all ? 0 : shape.versions * (double)tuning->straggling / 100 / walk->list_factor;
    double scans = 3 + plan->refines + (walk->brackets ? USUAL_TRIALS : 0);
    costs.scanning = stragglers * fmin(touched, rows / 3) * scans * (columns + 8) *
                     vc_step_seconds(plan, tuning->scan_cost, rows * 256) / (double)walk->lanes;
    return costs;
}

/* A short chunk is scanned in less time than the launches for cells and groups take. In a very long
 * one, scattered candidates miss the cache. Where loops are limited, a work-item could not make the
 * scans of several stragglers. */
static void plan_stragglers(vc_walk_plan *walk, const vc_plan *plan, const vc_pass *pass) {
    const vc_tuning *tuning = &plan->tuning;
    vc_walk_shape *shape = &walk->shape;
    walk->has_cells = !shape->lists_all && shape->rows > tuning->unsorted_rows &&
                      shape->rows <= tuning->most_sorted_rows && !plan->limits->most_rounds;
    walk->group_size = walk->has_cells && !plan->refines ? tuning->straggler_group : 0;
    shape->scattered_cost = (int32_t)vc_max(tuning->scattered_cost, 1);
    const double as_dear_as_leaves =
        touched_by(plan, pass, walk, walk->list_factor) / shape->scattered_cost;
    shape->few_leaves =
        (int32_t)(fmax((double)tuning->few_candidates, as_dear_as_leaves) / VC_WALK_LEAF);
}

/* All but the division of the memory. */
static vc_walk_plan outline_walk(const vc_plan *plan, const vc_pass *pass, int64_t versions) {
    const vc_tuning *tuning = &plan->tuning;
    vc_walk_plan walk = {.counts = counts_along(plan->job, pass->counts, pass->lead),
                         .lanes = vc_lanes(plan, tuning->walk_lanes)};
    walk.shape = walk_shape_of(plan, pass, walk.counts, vc_min(versions, INT32_MAX));
    walk.slabs = vc_divide_up(versions, walk.lanes * tuning->walk_slab);
    /* A tree that cannot cut each of the lead's columns once brings few neighbours together. */
    walk.has_tree_order = !walk.shape.is_sorted && walk.shape.rows > tuning->unordered_rows &&
                          walk.shape.lead.columns < vc_log2_up(walk.shape.leaves);
    walk.stride = tuning->walk_stride * (walk.shape.rows > tuning->long_stride_rows ? 2 : 1);
    walk.brackets = plan->chain > tuning->walk_chain && !vc_needs_variable_radii(plan->job);
    walk.chain = walk.brackets ? tuning->bracket_chain : plan->chain;
    walk.list_factor = choose_list_factor(plan, pass, &walk);
    /* Lists that would hold a good part of the points may as well leave no straggler. */
    walk.shape.lists_all = 2 * walk.list_factor * (double)plan->job->k >= walk.shape.rows;
    if (walk.shape.lists_all)
        walk.list_factor = (double)walk.shape.rows / (double)plan->job->k;
    walk.shape.usual_place =
        (int32_t)vc_expected_count(plan, pass->lead | other_than(&plan->job->points, pass->lead));
    walk.spacing = vc_max(
        vc_min((int64_t)(2 * walk.list_factor * (double)(plan->job->k + 1)), walk.shape.rows), 1);
    plan_stragglers(&walk, plan, pass);
    walk.costs = costs_of(plan, pass, &walk);
    return walk;
}

double vc_walk_cost(const vc_plan *plan, const vc_pass *pass) {
    const vc_variables *points = &plan->job->points;
    const vc_spans *chunks = &points->chunks;
    /* A version's X lies in the batch four times, beside its order. Half of the memory goes to the
     * lists. */
    const int64_t row_bytes =
        (3 * plan->real_bytes + plan->exact_bytes + (int64_t)sizeof(int32_t)) *
        vc_columns_in(points, vc_unshared_variables(points));
    const int64_t batch_rows = vc_min(plan->tuning.fused_batch_rows, plan->budget / 2 / row_bytes);
    const int64_t versions =
        vc_max(vc_min(chunks->count, vc_divide_up(batch_rows, chunks->longest)), 1);
    const vc_walk_costs costs = outline_walk(plan, pass, versions).costs;
    /* Radii and counts that later passes need are stored by row, and so all over the memory. */
    const bool hands_on = __builtin_popcountll(pass->counts) < plan->job->count_count;
    return (costs.ordering + costs.guessing + costs.listing + costs.walking + costs.scanning) /
               (double)versions +
           (hands_on ? vc_step_seconds(plan, plan->tuning.handing_cost, vc_query_count(plan->job))
                     : 0) +
           vc_launch_cost(plan, 10);
}

/* The sizes of the records in cl/walk. */

static int64_t stride_bytes(const vc_plan *plan, const vc_walk_plan *walk) {
    int64_t distances = vc_needs_variable_radii(plan->job) ? 3 : 1;
    return walk->stride * (distances * plan->real_bytes + (int64_t)sizeof(int32_t));
}

static int64_t lists_bytes(const vc_plan *plan) {
    return plan->real_bytes + 4 * (int64_t)sizeof(int32_t);
}

static int64_t progress_bytes(const vc_walk_plan *walk) {
    const int64_t counters = walk->group_size > 0 ? walk->walked_at_once : 0;
    return (int64_t)sizeof(vc_walk_progress) + counters * (int64_t)sizeof(int32_t);
}

static int64_t marked_bytes(vc_walk_shape shape) {
    return (shape.rows + INT64_C(2) * shape.leaves) * (int64_t)sizeof(int32_t);
}

static int64_t straggler_bytes(const vc_plan *plan) {
    return plan->real_bytes + 2 * (int64_t)sizeof(int32_t);
}

static int64_t group_member_bytes(const vc_plan *plan, const vc_walk_plan *walk) {
    if (walk->group_size == 0)
        return 0;
    return straggler_bytes(plan) + (vc_needs_variable_radii(plan->job) ? 3 * plan->real_bytes : 0);
}

static int64_t unfinished_bytes(const vc_plan *plan) {
    return straggler_bytes(plan) + (VC_WALK_COUNTS + 1) * (int64_t)sizeof(int32_t);
}

/* Of every eight points, those that a walk may leave unfinished. Unless the radii are wanted, a
 * short chunk has too few of them to be worth a launch. */
static int64_t unfinished_of_eight(const vc_plan *plan, vc_walk_shape shape) {
    if (!plan->refines)
        return 0;
    if (plan->job->outputs[VC_KTH_DISTANCES].data || vc_hands_on_results(plan))
        return 8;
    return shape.has_lead_lists && shape.rows > plan->tuning.full_team_rows;
}

static int64_t marks_bytes(vc_walk_shape shape) {
    return shape.leaves * (int64_t)sizeof(uint32_t) + shape.branches;
}

static int64_t sorted_column_bytes(const vc_plan *plan, vc_walk_shape shape) {
    return vc_round_up(2 * plan->real_bytes + VC_WALK_CELLS * (int64_t)sizeof(int32_t), 64) +
           (int64_t)shape.leaves * VC_WALK_LEAF * (plan->real_bytes + (int64_t)sizeof(int32_t));
}

static int64_t near_bytes(vc_walk_shape shape) {
    return vc_near_words(shape) * (int64_t)sizeof(int32_t);
}

/* How many things of a size fit into a share of the budget: at least one, at most `most`. */
static int64_t fitting(const vc_plan *plan, int64_t share, int64_t bytes_each, int64_t most) {
    return vc_max(
        vc_min(vc_min(plan->budget / share, plan->tuning.list_megabytes << 20) / bytes_each, most),
        1);
}

/* The pool's size does not depend on the batch, so that its lists can stay. */
static void size_pool(vc_walk_plan *walk, const vc_plan *plan, const vc_pass *pass) {
    const int64_t rows = walk->shape.rows;
    const int64_t stride = walk->stride;
    const int64_t longest_lists = 2 * (rows / stride + 2);
    /* With heavy tails, some points list a good part of the chunk, however short the usual list. */
    const int64_t usual_lists =
        vc_max((int64_t)(3 * entries_of(plan, pass, walk)), vc_min(rows / 4, 4096)) / stride + 4;
    const int64_t room = fitting(plan, 4, stride_bytes(plan, walk), INT32_MAX / 4);
    walk->pool_holds_worst_case = rows * longest_lists <= room / 64;
    walk->pool_strides = walk->pool_holds_worst_case
                             ? rows * longest_lists
                             : longest_lists + vc_min(rows * usual_lists, room);
}

vc_walk_plan vc_plan_walk(const vc_plan *plan, const vc_pass *pass, const vc_extent *chunks) {
    const vc_tuning *tuning = &plan->tuning;
    vc_walk_plan walk = outline_walk(plan, pass, chunks->count);
    walk.shape.packed_pitch = (int32_t)vc_packed_pitch(plan);
    const vc_walk_shape shape = walk.shape;
    const int64_t units = plan->limits->compute_units;
    size_pool(&walk, plan, pass);
    /* Where loops are limited, a team may take only one point in a launch. */
    const int64_t most_points = plan->limits->most_rounds ? 1 : shape.rows;
    walk.longest_slice = fitting(plan, 16, marks_bytes(shape), most_points);
    const int64_t eighths = unfinished_of_eight(plan, shape);
    walk.walked_at_once =
        fitting(plan, 16,
                chunks->count * (straggler_bytes(plan) + group_member_bytes(plan, &walk) +
                                 vc_divide_up(eighths * unfinished_bytes(plan), 8)),
                most_points);
    walk.unfinished_room = vc_divide_up(eighths * walk.walked_at_once * chunks->count, 8);
    walk.measured_room = vc_min(shape.rows, MOST_MEASURED);
    walk.list_teams = vc_max(
        vc_min(plan->budget / 4 / (marked_bytes(shape) + 2 * walk.measured_room * plan->real_bytes),
               vc_min(tuning->list_teams * units, shape.rows)),
        1);
    walk.scan_teams =
        fitting(plan, 16, near_bytes(shape), vc_min(tuning->scan_teams * units, chunks->rows));
    return walk;
}

static void reserve_lists(vc_batch *batch, const vc_plan *plan, const vc_walk_plan *walk) {
    const vc_walk_shape shape = walk->shape;
    const int64_t slots = (int64_t)shape.leaves * VC_WALK_LEAF;
    const int64_t column_bytes = (shape.lead.columns + shape.other.columns) * plan->real_bytes;
    if (walk->has_tree_order)
        vc_reserve_first_order(batch, plan);
    vc_give(batch, VC_KEYS_A, shape.is_sorted ? shape.rows : 0, sizeof(uint64_t));
    vc_give(batch, VC_WALK_ORDER, slots, sizeof(int32_t));
    vc_give(batch, VC_WALK_SLOTS, shape.rows, sizeof(int32_t));
    vc_give(batch, VC_WALK_SHARED, slots, column_bytes);
    vc_give(batch, VC_WALK_BY_SLOT, walk->has_cells ? slots * vc_quads_of_slot(shape) : 0,
            4 * plan->real_bytes);
    if (walk->has_tree_order || shape.is_sorted)
        vc_give(batch, VC_WALK_BOXES, shape.boxes, 2 * column_bytes);
    vc_give(batch, VC_WALK_LISTS, shape.rows, lists_bytes(plan));
    vc_give(batch, VC_WALK_POOL, walk->pool_strides, stride_bytes(plan, walk));

    vc_give(batch, VC_WALK_GUESSED, shape.rows, VC_WALK_GUESSES * plan->real_bytes);
    vc_give(batch, VC_WALK_IS_MARKED, walk->longest_slice, shape.branches);
    vc_give(batch, VC_WALK_MARKS, walk->longest_slice * shape.leaves, sizeof(uint32_t));
    vc_give(batch, VC_WALK_MARKED, walk->list_teams, marked_bytes(shape));
    vc_give(batch, VC_WALK_MEASURED, walk->list_teams * walk->measured_room, 2 * plan->real_bytes);
    vc_give(batch, VC_WALK_PROGRESS, 1, progress_bytes(walk));
}

static void reserve_stragglers(vc_batch *batch, const vc_plan *plan, const vc_walk_plan *walk) {
    const vc_walk_shape shape = walk->shape;
    const int64_t versions = batch->points.count;
    const int64_t most = walk->walked_at_once * versions;
    vc_give(batch, VC_WALK_STRAGGLERS, most, straggler_bytes(plan));
    vc_give(batch, VC_WALK_UNFINISHED, walk->unfinished_room, unfinished_bytes(plan));
    vc_give(batch, VC_WALK_NEAR, walk->scan_teams, near_bytes(shape));
    if (walk->has_cells)
        vc_give(batch, VC_WALK_SORTED_MOVING, vc_multiply(versions, shape.moving.columns),
                sorted_column_bytes(plan, shape));
    if (walk->group_size > 0) {
        vc_give(batch, VC_WALK_GROUP_MEMBERS, most, group_member_bytes(plan, walk));
        vc_give(batch, VC_WALK_GROUPS,
                walk->walked_at_once * vc_divide_up(versions, walk->group_size), sizeof(int32_t));
    }
}

void vc_reserve_walk(vc_batch *batch, const vc_plan *plan, const vc_pass *pass) {
    const vc_walk_plan walk = vc_plan_walk(plan, pass, &batch->points);
    const vc_walk_shape shape = walk.shape;
    const int64_t versions = batch->points.count;
    const int64_t padded_versions = walk.slabs * walk.lanes * plan->tuning.walk_slab;
    const int64_t slots = (int64_t)shape.leaves * VC_WALK_LEAF;
    const int64_t moving_bytes = shape.moving.columns * plan->real_bytes;
    reserve_lists(batch, plan, &walk);
    vc_give(batch, VC_WALK_SLABS, vc_multiply(padded_versions, shape.rows), moving_bytes);
    vc_give(batch, VC_WALK_BY_VERSION, vc_multiply(versions, slots), moving_bytes);
    reserve_stragglers(batch, plan, &walk);
    batch->most_tasks =
        vc_max(batch->most_tasks, vc_multiply(vc_max(padded_versions, VC_WALK_GUESSES),
                                              slots + plan->tuning.walk_abreast));
    batch->most_scans = vc_max(batch->most_scans, MOST_SCANS + (walk.brackets ? MOST_TRIALS : 0));
}
