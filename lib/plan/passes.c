#include "plan/passes.h"

#include "plan/batching.h"

typedef struct chooser {
    const vc_method *const *methods;
    vicinal_method asked;
    bool is_general;
} chooser;

static bool allows(const chooser *choice, const vc_method *method) {
    if (choice->is_general && !method->has_general_programs)
        return false;
    return choice->asked == VICINAL_METHOD_AUTO ? method->reported_as != VICINAL_METHOD_REFERENCE
                                                : method->reported_as == choice->asked;
}

/* What passes are compared by. The method that the tuning prefers counts as free. */
static double price_of(const vc_plan *plan, const vc_pass *pass) {
    if (!pass->method)
        return INFINITY;
    return strcmp(pass->method->name, plan->tuning.prefer) == 0 ? 0 : pass->seconds;
}

static double total_price(const vc_plan *plan, int first_pass) {
    double price = 0;
    for (int i = first_pass; i < plan->pass_count; i++)
        price += price_of(plan, &plan->passes[i]);
    return price;
}

/* Has no method if none that is allowed can do the pass. */
static vc_pass cheapest(const vc_plan *plan, const chooser *choice, vc_pass wanted) {
    vc_pass best = wanted;
    for (const vc_method *const *method = choice->methods; *method; method++) {
        vc_pass pass = wanted;
        pass.method = *method;
        if ((*method)->fuses || !allows(choice, *method) || (*method)->applies(plan, &pass))
            continue;
        pass.seconds = (*method)->cost(plan, &pass);
        if (price_of(plan, &pass) < price_of(plan, &best))
            best = pass;
    }
    return best;
}

static vc_pass counting(const vc_job *job, uint64_t counts) {
    vc_pass pass = {.counts = counts, .lead = vc_all_variables(&job->points)};
    for (int i = 0; i < job->count_count; i++)
        if (counts >> i & 1)
            pass.lead &= job->counts[i].variables;
    return pass;
}

/* Those of `counts` that can share a pass with the first of them. */
static uint64_t counts_like_first(const vc_job *job, uint64_t counts) {
    const vc_count *model = &job->counts[__builtin_ctzll(counts)];
    uint64_t alike = 0;
    for (int i = 0; i < job->count_count; i++)
        if ((counts >> i & 1) && job->counts[i].inclusive == model->inclusive &&
            job->counts[i].per_variable == model->per_variable &&
            __builtin_popcountll(alike) < VC_MAX_PASS_COUNTS)
            alike |= UINT64_C(1) << i;
    return alike;
}

/* Counts that can share a pass do so, unless a pass for each is cheaper. */
static void add_count_passes(vc_plan *plan, const chooser *choice, uint64_t counts) {
    while (counts) {
        uint64_t group = counts_like_first(plan->job, counts);
        counts &= ~group;
        int first = plan->pass_count;
        for (uint64_t left = group; left; left &= left - 1)
            plan->passes[plan->pass_count++] =
                cheapest(plan, choice, counting(plan->job, left & -left));
        vc_pass together = cheapest(plan, choice, counting(plan->job, group));
        if (price_of(plan, &together) <= total_price(plan, first)) {
            plan->passes[first] = together;
            plan->pass_count = first + 1;
        }
    }
}

static uint64_t all_counts(const vc_job *job) {
    return job->count_count == 0 ? 0 : UINT64_MAX >> (64 - job->count_count);
}

static void plan_separate_passes(vc_plan *plan, const chooser *choice) {
    const vc_pass search = {.finds_neighbours = true, .lead = vc_all_variables(&plan->job->points)};
    plan->pass_count = 0;
    if (plan->job->k > 0)
        plan->passes[plan->pass_count++] = cheapest(plan, choice, search);
    add_count_passes(plan, choice, all_counts(plan->job));
}

/* Returns NULL, or what the method needs. The counts that it leaves go to any other methods. */
static const char *plan_fused_pass(vc_plan *plan, chooser choice, const vc_method *method) {
    vc_pass pass = {method, .finds_neighbours = true, .counts = all_counts(plan->job)};
    const char *needs = method->applies(plan, &pass);
    if (needs)
        return needs;
    pass.seconds = method->cost(plan, &pass);
    plan->passes[0] = pass;
    plan->pass_count = 1;
    choice.asked = VICINAL_METHOD_AUTO;
    add_count_passes(plan, &choice, all_counts(plan->job) & ~pass.counts);
    return NULL;
}

static bool check_preference(const char *name, const vc_method *const *methods, vc_error *error) {
    while (*methods && strcmp((*methods)->name, name) != 0)
        methods++;
    if (name[0] && !*methods)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "VICINAL_TUNING prefers \"%s\", which is no method; unset it", name);
    return true;
}

bool vc_choose_passes(vc_plan *plan, const vc_method *const *methods, vc_demands demands,
                      vc_error *error) {
    const chooser choice = {methods, demands.method, demands.is_general};
    if (!check_preference(plan->tuning.prefer, methods, error))
        return false;
    plan_separate_passes(plan, &choice);
    for (const vc_method *const *method = methods; *method; method++) {
        if (!(*method)->fuses || !allows(&choice, *method))
            continue;
        vc_plan fused = *plan;
        const char *needs = plan_fused_pass(&fused, choice, *method);
        if (needs && demands.method != VICINAL_METHOD_AUTO)
            return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                           "the %s needs %s; leave the method to be chosen", (*method)->name,
                           needs);
        if (!needs && total_price(&fused, 0) < total_price(plan, 0) &&
            (demands.method != VICINAL_METHOD_AUTO || vc_longest_chunk_fits(&fused)))
            *plan = fused;
    }
    return true;
}
