#include "plan/passes.h"

#include "base/size.h"
#include "plan/costs.h"

static bool allows(vicinal_method method, vc_way way) {
    switch (method) {
    case VICINAL_METHOD_REFERENCE:
        return way == VC_BY_REFERENCE;
    case VICINAL_METHOD_TILES:
        return way == VC_BY_TILES || way == VC_BY_SIEVE;
    case VICINAL_METHOD_TREE:
        return way == VC_BY_TREE || way == VC_BY_COLUMN;
    default:
        return way != VC_BY_REFERENCE;
    }
}

static vc_keeper keeper_for(const vc_job *job) {
    if (job->k * (vc_needs_rows(job) ? 2 : 1) <= VC_LONGEST_CHAIN)
        return VC_IN_REGISTERS;
    return vc_needs_rows(job) || job->outputs[VC_DISTANCES].data ? VC_IN_HEAP : VC_BY_BISECTION;
}

/* Its work-items take long runs of queries, which a limit on loops does not allow. */
static bool can_sift(const vc_plan *plan) {
    return plan->tuning.sieve_cost > 0 && !plan->limits->most_rounds && !plan->job->euclidean &&
           plan->job->points.columns <= VC_SIEVE_COLUMNS;
}

static vc_pass cheapest_knn(const vc_plan *plan, vicinal_method method) {
    vc_pass best = {.lead = vc_all_variables(&plan->job->points), .seconds = INFINITY};
    vc_way last = can_sift(plan) && plan->keeper == VC_IN_REGISTERS ? VC_BY_SIEVE : VC_BY_TREE;
    for (vc_way way = VC_BY_REFERENCE; way <= last; way++) {
        double seconds = allows(method, way) ? vc_knn_cost(plan, way) : INFINITY;
        if (seconds < best.seconds)
            best = (vc_pass){way, best.lead, 0, seconds};
    }
    return best;
}

/* The cheapest single pass for some counts. A tree prunes by the variables that they all have. */
static vc_pass cheapest_count(const vc_plan *plan, vicinal_method method, uint64_t counts) {
    const vc_job *job = plan->job;
    uint32_t common = vc_all_variables(&job->points);
    for (int i = 0; i < job->count_count; i++)
        if (counts >> i & 1)
            common &= job->counts[i].variables;
    bool is_alone = __builtin_popcountll(counts) == 1;
    const bool is_possible[] = {[VC_BY_REFERENCE] = is_alone,
                                [VC_BY_TILES] = true,
                                [VC_BY_TREE] = common != 0,
                                [VC_BY_SIEVE] = common != 0 && can_sift(plan),
                                [VC_BY_COLUMN] = is_alone && !job->euclidean &&
                                                 vc_columns_in(&job->points, common) == 1};

    vc_pass best = {.seconds = INFINITY};
    for (vc_way way = VC_BY_REFERENCE; way <= VC_BY_COLUMN; way++) {
        vc_pass pass = {way, common, counts, INFINITY};
        if (is_possible[way] && allows(method, way))
            pass.seconds = vc_count_cost(plan, &pass);
        if (pass.seconds < best.seconds)
            best = pass;
    }
    return best;
}

/* Those of `counts` that have all of `variables` and can share a pass with count `model`. */
static uint64_t counts_like(const vc_job *job, uint64_t counts, int model, uint32_t variables) {
    uint64_t alike = 0;
    for (int i = 0; i < job->count_count; i++) {
        const vc_count *count = &job->counts[i];
        if ((counts >> i & 1) && count->inclusive == job->counts[model].inclusive &&
            count->per_variable == job->counts[model].per_variable &&
            (count->variables & variables) == variables &&
            __builtin_popcountll(alike) < VC_MAX_PASS_COUNTS)
            alike |= UINT64_C(1) << i;
    }
    return alike;
}

/* Counts that can share a pass do so, unless a pass each is cheaper. */
static void add_count_passes(vc_plan *plan, vicinal_method method, uint64_t counts) {
    while (counts) {
        uint64_t group = counts_like(plan->job, counts, __builtin_ctzll(counts), 0);
        counts &= ~group;
        int first = plan->pass_count;
        double apart = 0;
        for (uint64_t left = group; left; left &= left - 1) {
            vc_pass alone = cheapest_count(plan, method, left & -left);
            plan->passes[plan->pass_count++] = alone;
            apart += alone.seconds;
        }
        vc_pass together = cheapest_count(plan, method, group);
        if (together.seconds < apart) {
            plan->passes[first] = together;
            plan->pass_count = first + 1;
        }
    }
}

static uint64_t all_counts(const vc_job *job) {
    return job->count_count == 0 ? 0 : UINT64_MAX >> (64 - job->count_count);
}

/* NULL if the job can be walked, else why not. */
static const char *find_moving(const vc_job *job, int *moving) {
    int unshared = 0;
    for (int i = 0; i < job->points.count; i++)
        if (!vc_is_shared(&job->points.arrays[i])) {
            *moving = i;
            unshared++;
        }
    if (unshared != 1 || job->points.count < 2 || job->points.count > 3)
        return "two or three variables, all shared but one";
    if (job->k < 1 || job->k > VC_LONGEST_CHAIN)
        return "a k from 1 to 64";
    if (job->theiler > 0 && !vc_spans_repeat(&job->trials, job->points.chunks.longest))
        return "the same trials in every chunk";
    if (vc_has_queries(job) || job->euclidean || job->outputs[VC_DISTANCES].data ||
        job->outputs[VC_ROWS].data)
        return "the max-norm, no separate queries, and no lists of distances or rows as output";
    return NULL;
}

/* The walk takes the counts that include its lead variable. Others get passes of their own. */
static void walk_along(vc_plan *plan, int lead) {
    const vc_job *job = plan->job;
    vc_pass walk = {.way = VC_BY_WALK, .lead = UINT32_C(1) << lead};
    for (int i = 0; i < job->count_count && !walk.counts; i++)
        if (job->counts[i].per_variable == vc_needs_variable_radii(job))
            walk.counts = counts_like(job, all_counts(job), i, walk.lead);
    walk.seconds = vc_walk_cost(plan, &walk);
    plan->passes[0] = walk;
    plan->pass_count = 1;
    add_count_passes(plan, VICINAL_METHOD_AUTO, all_counts(job) & ~walk.counts);
}

bool vc_choose_passes(vc_plan *plan, vicinal_method method, vc_error *error) {
    const vc_job *job = plan->job;
    const char *walk_needs = find_moving(job, &plan->moving);
    if (method == VICINAL_METHOD_WALK && walk_needs)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "the walk needs %s; leave the method to be chosen", walk_needs);
    plan->keeper = keeper_for(job);
    plan->pass_count = 0;
    if (job->k > 0)
        plan->passes[plan->pass_count++] = cheapest_knn(plan, method);
    add_count_passes(plan, method, all_counts(job));
    if (walk_needs || (method != VICINAL_METHOD_AUTO && method != VICINAL_METHOD_WALK))
        return true;

    double least = method == VICINAL_METHOD_WALK ? INFINITY : vc_seconds_per_query(plan);
    for (int lead = 0; lead < job->points.count; lead++) {
        if (lead == plan->moving)
            continue;
        vc_plan walking = *plan;
        walk_along(&walking, lead);
        if (vc_seconds_per_query(&walking) < least) {
            least = vc_seconds_per_query(&walking);
            *plan = walking;
        }
    }
    return true;
}
