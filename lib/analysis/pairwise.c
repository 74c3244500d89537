#include "analysis/pairwise.h"

#include "analysis/correction.h"
#include "analysis/embedding_choice.h"
#include "analysis/significance.h"
#include "base/size.h"
#include "points/output.h"

#include <inttypes.h>

/* The candidates of one step, unless one source has more. It changes no result. */
enum { CANDIDATES_IN_A_STEP = 512 };

/* Some sources against one target. */
typedef struct step {
    vc_analyst *analyst;
    const vc_scan *scan;
    vc_outcome *outcome;
    int64_t first, end;
    vc_progress progress;
} step;

static void embed_target(vc_analyst *analyst, const vicinal_pairwise_request *request,
                         vc_outcome *outcome) {
    vc_call *call = analyst->call;
    const vicinal_embedding_request by_storage = {.max_history = request->max_history,
                                                  .max_step = request->max_step};
    vc_lag_steps lags = {1, call->options.history, call->options.step};
    if (request->flags & VICINAL_AUTO_HISTORY)
        vc_choose_embedding(&lags, analyst, outcome->target, &by_storage,
                            vc_progress_part(vc_whole_call(call), 0, 0, 1));
    if (request->measure == VICINAL_MEASURE_TE)
        vc_add_lags(&outcome->past, outcome->target, lags, call->error);
}

static bool is_paired(const step *now, int64_t source) {
    return !vc_are_twins(now->analyst->channels, source, now->outcome->target);
}

static bool is_estimated(const step *now, int64_t source) {
    const vc_channels *channels = now->analyst->channels;
    return is_paired(now, source) && vc_varies(channels, source) &&
           vc_varies(channels, now->outcome->target);
}

static vc_findings list_candidates(const step *now) {
    const vicinal_pairwise_request *request = &now->scan->request;
    const vc_call *call = now->analyst->call;
    const int64_t width = vc_max(call->options.source_history, 1);
    vc_findings columns = {0};
    for (int64_t source = now->first; source < now->end; source++)
        for (int64_t i = 0; is_estimated(now, source) && i < request->delay_count; i++)
            vc_add_lags(&columns, source,
                        (vc_lag_steps){request->delays[i], width, call->options.source_step},
                        call->error);
    return columns;
}

/* The same for all sources of the target, whichever this step takes. */
static bool make_rows(vc_rows *rows, const step *now) {
    const vc_channels *channels = now->analyst->channels;
    const vc_findings *past = &now->outcome->past;
    vc_error *error = now->analyst->call->error;
    step all = *now;
    all.first = 0;
    all.end = vc_has_gaps(channels) ? channels->count : 0;
    vc_findings needed = list_candidates(&all);
    vc_add_finding(&needed, vc_variable(now->outcome->target, 0), error);
    for (int64_t i = 0; i < past->count; i++)
        vc_add_finding(&needed, past->each[i], error);
    const int64_t skipped =
        vc_max(now->scan->longest_source_lag, past->count ? past->each[past->count - 1].lag : 0);
    vc_make_rows(rows, channels, skipped, vc_columns_of(&needed), error);
    free(needed.each);
    return vc_ok(error);
}

/* All delays have the surrogates that a single permutation test would draw. */
static void test_candidates(const step *now, vc_columns x, double *estimates, double *p_values) {
    vc_call *call = now->analyst->call;
    const vicinal_pairwise_request *request = &now->scan->request;
    const vc_findings *past = &now->outcome->past;
    const vicinal_finding present = vc_variable(now->outcome->target, 0);
    vc_rows rows;
    if (!make_rows(&rows, now)) {
        vc_free_rows(&rows);
        return;
    }
    const vc_question question = {.x = x,
                                  .candidates = x.count / vc_max(call->options.source_history, 1),
                                  .y = {&present, 1},
                                  .z = vc_columns_of(past),
                                  .rows = &rows,
                                  .surrogates = call->options.surrogates,
                                  .measure =
                                      past->count ? VC_TRANSFER_ENTROPY : VC_MUTUAL_INFORMATION,
                                  .key = vc_random(call->options.seed, VC_SURROGATE_SEQUENCE)};
    vc_round round;
    if (vc_open_round(&round, now->analyst, &question, now->progress))
        vc_test_sets(&round, request->delay_count, estimates, p_values, now->progress);
    for (int64_t i = 0; i < question.candidates && vc_ok(call->error); i += request->delay_count)
        if (p_values[i / request->delay_count] <= request->alpha)
            vc_warn_of_candidate(&round, i + vc_largest_of(estimates + i, request->delay_count),
                                 now->progress);
    now->outcome->schemes |= vc_schemes_of(&round);
    vc_close_round(&round);
    vc_free_rows(&rows);
}

/* Without `estimates`, a channel of the pair is constant. */
static void add_source(const step *now, int64_t source, const double *estimates, double p_value) {
    const vicinal_pairwise_request *request = &now->scan->request;
    vc_error *error = now->analyst->call->error;
    const int64_t best = estimates ? vc_largest_of(estimates, request->delay_count) : 0;
    for (int64_t i = 0; i < request->delay_count; i++) {
        vicinal_finding own = {source, request->delays[i], estimates ? estimates[i] : 0, NAN};
        vc_add_finding(&now->outcome->sources, own, error);
        own.p_value = p_value;
        if (i == best)
            vc_add_finding(&now->outcome->links, own, error);
    }
}

static void scan_sources(const step *now) {
    const vc_call *call = now->analyst->call;
    const int64_t delays = now->scan->request.delay_count;
    const vc_findings columns = list_candidates(now);
    double *estimates = vc_allocate(columns.count, sizeof *estimates, call->error);
    double *p_values = vc_allocate(now->end - now->first, sizeof *p_values, call->error);
    if (columns.count > 0 && vc_ok(call->error))
        test_candidates(now, vc_columns_of(&columns), estimates, p_values);
    for (int64_t source = now->first, i = 0; source < now->end && vc_ok(call->error); source++)
        if (is_estimated(now, source)) {
            add_source(now, source, estimates + i * delays, p_values[i]);
            i++;
        } else if (is_paired(now, source))
            add_source(now, source, NULL, call->options.surrogates ? 1 : NAN);
    free(p_values);
    free(estimates);
    free(columns.each);
}

void vc_advance_scan(vc_analyst *analyst, const void *plan, vc_outcome *outcome, int64_t index) {
    (void)index;
    const vc_scan *scan = plan;
    if (outcome->stage == VC_NOT_BEGUN) {
        embed_target(analyst, &scan->request, outcome);
        outcome->stage = VC_SCANNING;
        return;
    }
    const int64_t channels = analyst->channels->count;
    const int64_t count = vc_min(vc_max(CANDIDATES_IN_A_STEP / scan->request.delay_count, 1),
                                 channels - outcome->source);
    const step now = {
        analyst,
        scan,
        outcome,
        outcome->source,
        outcome->source + count,
        vc_progress_part(vc_whole_call(analyst->call), outcome->source, count, channels)};
    scan_sources(&now);
    outcome->source = now.end % channels;
    outcome->stage = now.end < channels ? VC_SCANNING : VC_FINISHED;
}

/* ---- All pairs ---- */

static void warn_of_floor(vc_call *call, vc_correction correction, const double *sorted) {
    const int64_t surrogates = call->options.surrogates;
    int64_t at_floor = 0;
    while (at_floor < correction.count && sorted[at_floor] == vc_p_value(0, surrogates))
        at_floor++;
    if (at_floor > 0)
        vc_warn(call, VICINAL_WARN_FEW_SURROGATES, vc_at_option("surrogates"),
                "%" PRId64 " of the %" PRId64 " pairs beat all %" PRId64 " surrogates, yet no "
                "p-value is small enough for the correction over so many pairs; give at least "
                "%" PRId64 " surrogates, or do without the correction",
                at_floor, correction.count, surrogates,
                vc_surrogates_for(vc_level_at(correction, at_floor)));
}

/* A pair with a constant channel was not tested, and must not make the others' level stricter. */
static double find_level(vc_call *call, const vicinal_pairwise_request *request,
                         const vc_outcome *outcomes, const vc_channels *channels) {
    const int64_t count = channels->count;
    vc_correction correction = {(vicinal_correction)request->correction, request->alpha, 0};
    double *p_values = vc_allocate(count * count, sizeof *p_values, call->error);
    if (!p_values)
        return 0;
    for (const vc_outcome *own = outcomes; own < outcomes + count; own++)
        for (int64_t i = 0; i < vc_min(own->links.count, count); i++)
            if (vc_varies(channels, own->target) && vc_varies(channels, own->links.each[i].channel))
                p_values[correction.count++] = own->links.each[i].p_value;
    const double level = vc_corrected_level(correction, p_values);
    if (level == 0)
        warn_of_floor(call, correction, p_values);
    free(p_values);
    return level;
}

static void put(const vicinal_output *output, int64_t index, double value) {
    if (output->data)
        vc_put(output, index, value);
}

static void put_pair(const vicinal_pairwise_request *request, int64_t pair, vicinal_finding link,
                     double level) {
    put(&request->best_delays, pair, (double)link.lag);
    put(&request->p_values, pair, link.p_value);
    put(&request->adjacency, pair, link.p_value <= level);
}

bool vc_conclude_scan(vc_call *call, const vc_scan *scan, const vc_outcome *outcomes,
                      const vc_channels *channels, bool is_finished) {
    const int64_t count = channels->count;
    const vicinal_pairwise_request *request = &scan->request;
    const int64_t delays = request->delay_count;
    const double level =
        is_finished && call->options.surrogates ? find_level(call, request, outcomes, channels) : 0;
    for (int64_t i = 0; i < count * count * delays; i++)
        put(&request->estimates, i, NAN);
    for (int64_t pair = 0; pair < count * count; pair++)
        put_pair(request, pair, vc_variable(0, -1), level);
    for (const vc_outcome *own = outcomes; own < outcomes + count; own++) {
        for (int64_t i = 0; i < own->links.count; i++)
            put_pair(request, own->links.each[i].channel * count + own->target, own->links.each[i],
                     level);
        for (int64_t i = 0; i < own->sources.count; i++)
            put(&request->estimates,
                (own->sources.each[i].channel * count + own->target) * delays + i % delays,
                own->sources.each[i].estimate);
    }
    return vc_ok(call->error);
}
