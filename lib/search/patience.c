#include "search/patience.h"

#include "methods/methods.h"
#include "plan/batching.h"
#include "plan/costs.h"
#include "plan/planner.h"

/* A hash of what a plan's programs are specialised by, and of the device that compiles them. */
static uint64_t key_of(const vc_plan *plan) {
    const vc_job *job = plan->job;
    uint64_t hash = vc_random((uintptr_t)plan->limits, (uint64_t)job->k);
    hash = vc_random(hash, (uint64_t)(plan->real_bytes + plan->exact_bytes) << 2 |
                               (uint64_t)(job->periods != NULL) << 1 | vc_needs_rows(job));
    hash = vc_random(hash, (uint64_t)job->metric << 1 | vc_is_listing(job));
    for (int i = 0; i < job->points.count; i++)
        hash = vc_random(hash, (uint64_t)job->points.arrays[i].columns);
    for (int i = 0; i < plan->pass_count; i++)
        hash = vc_random(hash, (uintptr_t)plan->passes[i].method + plan->passes[i].counts);
    return hash;
}

static bool is_exhausted(const vc_patience *patience, const vc_plan *plan) {
    const uint64_t key = key_of(plan);
    const size_t place = key % VC_REMEMBERED_SHAPES;
    const double lost = patience->of[place].key == key ? patience->of[place].lost_seconds : 0;
    return lost >= 1e-6 * (double)plan->tuning.patience;
}

bool vc_bears_loss(vc_patience *patience, const vc_plan *plan, double loss) {
    const uint64_t key = key_of(plan);
    const size_t place = key % VC_REMEMBERED_SHAPES;
    if (patience->of[place].key != key)
        patience->of[place].lost_seconds = 0;
    patience->of[place].key = key;
    patience->of[place].lost_seconds += loss;
    return !is_exhausted(patience, plan);
}

bool vc_plan_patiently(vc_plan *plan, vc_patience *patience, const vc_job *job,
                       const vc_limits *limits, vc_demands demands, vc_error *error) {
    if (!vc_make_plan(plan, job, limits, vc_methods, demands, error))
        return false;
    /* Padded rows take more memory. Under a caller's limit that means more batches, whose cost the
     * estimates leave out. An index has its patience on the host. */
    const bool is_limited = demands.memory_limit && !demands.is_retry;
    if (demands.method != VICINAL_METHOD_AUTO || is_limited || plan->tuning.prefer[0] ||
        job->index || is_exhausted(patience, plan))
        return true;

    vc_plan general;
    demands.is_general = true;
    if (!vc_make_plan(&general, job, limits, vc_methods, demands, error))
        return false;
    const double loss =
        (vc_seconds_per_query(&general) - vc_seconds_per_query(plan)) * vc_query_count(job);
    /* Without a loss, the programs are the same. */
    if (vc_bears_loss(patience, plan, loss > 0 ? loss : INFINITY) &&
        vc_longest_chunk_fits(&general))
        *plan = general;
    return true;
}

void vc_merge_patience(vc_patience *patience, const vc_patience *other) {
    for (int i = 0; i < VC_REMEMBERED_SHAPES; i++)
        if (other->of[i].lost_seconds > patience->of[i].lost_seconds)
            patience->of[i] = other->of[i];
}
