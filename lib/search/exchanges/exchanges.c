#include "search/exchanges/exchanges.h"

#include "search/exchanges/lists.h"
#include "search/subjob.h"

#include <math.h>

/* The lists of a pass are so many times as long as those of the pass before. */
enum { LIST_GROWTH = 2 };

/* The host holds at most so many entries at once, unless one list has more. */
enum { MOST_ENTRIES = 1 << 22 };

typedef struct exchange_search {
    vc_call *call;
    vc_runner runner;
    vc_plan plan;
    vc_pool pool;
    vc_tally *tallies;
} exchange_search;

/* ---- Whether lists serve ---- */

/* A neighbour is on a point's side by a chance that is that side's share. So this leaves few lists
 * too short, unless close neighbours come in runs from one trial. A GPU takes as long for a second
 * pass of a few points as for the first, so its margin leaves hardly any. */
static int64_t first_list_length(const vc_plan *plan, const vc_exchanges *exchanges) {
    const double k = (double)exchanges->k;
    const double share =
        (double)vc_fewest_on_a_side(exchanges) / (double)plan->job->points.chunks.rows;
    const double margin = (plan->tuning.in_teams ? 9 : 5) * sqrt(k);
    return vc_round_up((int64_t)((k + margin) / share),
                       vc_exchange_lanes(plan) * vc_exchange_vectors(plan));
}

/* Counting by trial meets all points that are near in one column, and a tree meets far fewer. So
 * with many points or trials and few arrangements, a search of each side is faster. The costs are
 * those of one point, in the time that counting takes for one point that it meets. */
static bool are_lists_faster(const vc_plan *plan, const vc_exchanges *exchanges) {
    const int64_t entries = first_list_length(plan, exchanges);
    const double of_a_trial = 20;
    const double of_a_trial_on_a_side = 0.02;
    const double of_a_search = 100;
    const double of_two_jobs = plan->tuning.in_teams ? 5e6 : 5e4;
    const double rows = (double)plan->job->points.chunks.rows;
    const double trials = (double)exchanges->trials;
    const double near = fmin(1.5 * pow((double)entries / rows, 1.0 / plan->job->points.columns), 1);
    return (near * rows + of_a_trial * trials) * (double)entries / VC_ENTRIES_AT_ONCE <
           (of_a_search + of_two_jobs / rows - of_a_trial_on_a_side * trials) *
               (double)exchanges->arrangements;
}

static bool make_plan(exchange_search *search, const vc_job *job) {
    const vc_limits *limits = vc_limits_of(&search->runner);
    const vc_demands demands = search->runner.demands;
    const int64_t share = limits->memory / 2 / vc_max(demands.sharers, 1);
    search->plan = (vc_plan){.job = job,
                             .limits = limits,
                             .real_bytes = vc_type_bytes(job->precision),
                             .budget = vc_min(vc_min(limits->largest_allocation, INT32_MAX),
                                              demands.memory_limit ? demands.memory_limit : share)};
    return (limits->has_float64 || job->precision == VICINAL_FLOAT32) && limits->most_rounds == 0 &&
           job->points.chunks.rows < 1 << VC_COUNT_BITS &&
           vc_tune(&search->plan.tuning, limits, demands.overrides, search->call->error);
}

/* ---- Passes ---- */

static bool find_neighbours(vc_subjob *subjob, exchange_search *search, const int64_t *rows,
                            const vc_exchange_lists *lists, vc_progress progress) {
    vc_job job = search->pool.job;
    char wanted;
    /* Validation compares the estimates that come of these lists with a search of each side. */
    vc_call call = *search->call;
    call.options.flags &= ~VICINAL_VALIDATE;
    job.k = lists->entries;
    job.outputs[VC_DISTANCES].data = job.outputs[VC_ROWS].data = &wanted;
    return vc_make_subjob(subjob, &job, 0, rows, lists->count, search->call->error) &&
           vc_search(&call, &subjob->job, progress);
}

/* Moves the rows whose lists were too short to `unfinished`, which may be no later than `rows`. */
static bool tally_queries(exchange_search *search, const int64_t *rows, vc_exchange_lists lists,
                          int64_t **unfinished, vc_progress progress) {
    const vc_pool *pool = &search->pool;
    vc_error *error = search->call->error;
    vc_subjob subjob;
    lists.queries = vc_allocate_unset(lists.count, sizeof *lists.queries, error);
    lists.points = vc_allocate_unset(lists.count, vc_pooled_point_bytes(pool), error);
    lists.is_unfinished = vc_allocate_unset(lists.count, sizeof *lists.is_unfinished, error);
    const bool has_all = lists.count == pool->job.points.chunks.rows;
    bool ok = find_neighbours(&subjob, search, has_all ? NULL : rows, &lists,
                              vc_progress_part(progress, 0, 1, 8));
    if (ok) {
        void *next = lists.points;
        for (int64_t i = 0; i < lists.count; i++) {
            lists.queries[i] = (vc_exchange_query){pool->trial_of[rows[i]], subjob.windows[i]};
            next = vc_put_pooled_point(next, pool, rows[i]);
        }
        int32_t *listed = subjob.job.outputs[VC_ROWS].data;
        for (int64_t i = 0; i < lists.count * lists.entries; i++)
            listed[i] = pool->trial_of[listed[i]];
        lists.trials = listed;
        lists.distances = subjob.job.outputs[VC_DISTANCES].data;
        ok = vc_tally_lists(&search->runner, &search->plan, pool, &lists, search->tallies,
                            vc_progress_part(progress, 1, 7, 8));
    }
    for (int64_t i = 0; ok && i < lists.count; i++)
        if (lists.is_unfinished[i])
            *(*unfinished)++ = rows[i];
    vc_free_subjob(&subjob);
    free(lists.is_unfinished);
    free(lists.points);
    free(lists.queries);
    return ok;
}

/* The longest list has all neighbours that every point has, whatever its window. Each side has
 * enough points for k of those to be on it. */
static bool make_passes(exchange_search *search, vc_progress progress) {
    int64_t entries = first_list_length(&search->plan, search->pool.exchanges);
    const vc_job *job = &search->pool.job;
    const int64_t longest = job->points.chunks.rows - 1 - 2 * job->theiler;
    int64_t left = job->points.chunks.rows;
    int64_t *rows = vc_allocate_unset(left, sizeof *rows, search->call->error);
    bool ok = rows != NULL;
    for (int64_t row = 0; ok && row < left; row++)
        rows[row] = row;
    for (int64_t earlier = 0; ok && left > 0 && earlier < longest; entries *= LIST_GROWTH) {
        vc_exchange_lists lists = {.entries = vc_min(entries, longest), .earlier_entries = earlier};
        const int64_t most = vc_even_share(left, vc_divide_up(MOST_ENTRIES, lists.entries));
        int64_t *unfinished = rows;
        for (int64_t first = 0; ok && first < left; first += most) {
            lists.count = vc_min(most, left - first);
            ok = tally_queries(search, rows + first, lists, &unfinished,
                               vc_progress_part(progress, first, lists.count, left));
        }
        left = unfinished - rows;
        earlier = lists.entries;
        progress.from = progress.to; /* the later passes are short */
    }
    free(rows);
    return ok && left == 0;
}

bool vc_search_exchanges(vc_call *call, const vc_job *job, const vc_exchanges *exchanges,
                         vc_tally *tallies, vc_progress progress) {
    vc_device *device = vc_choose_for_call(call, job->precision);
    if (!device || call->options.method != VICINAL_METHOD_AUTO)
        return false;
    exchange_search search = {call, vc_runner_on(call, device, VICINAL_METHOD_WALK),
                              .tallies = tallies};
    search.runner.activity.profile = (call->options.flags & VICINAL_PROFILE) != 0;
    const bool is_done =
        make_plan(&search, job) && are_lists_faster(&search.plan, exchanges) &&
        vc_make_pool(&search.pool, job, exchanges, vc_exchange_lanes(&search.plan), call->error) &&
        make_passes(&search, progress);
    vc_free_pool(&search.pool);
    if (search.runner.batches > 0)
        vc_add_to_report(call->report, &search.runner);
    /* A search of each side needs less memory, and finds out how little the device has. */
    if (call->error->status == VICINAL_OUT_OF_MEMORY) {
        vc_limit_device_memory(device, 0, 0);
        vc_clear_error(call->error);
    }
    vc_close_if_failed(&search.runner);
    return is_done;
}
