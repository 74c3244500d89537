#include "estimate/fitted/screen.h"

#include "estimate/fitted/residual_statistics.h"
#include "recording/time/evoked.h"
#include "search/host_tasks.h"

enum {
    POOLED_SURROGATES = 128,
    SURROGATES_OF_CLASSES = 32 /* for each source, whose bias is its own */
};

typedef struct screening {
    const vc_tester *tester;
    const vc_setup *setup;
    vc_precedents precedents;
    /* The rows are those of the target and what is given. A source counts as its mean where it
     * misses. */
    const vc_rows *rows;
    const vc_target_fit *fit;
    vc_screen screen;
} screening;

static bool list_sources(vc_screen *screen, vc_columns candidates, vc_error *error) {
    screen->sources = vc_allocate(candidates.count, sizeof *screen->sources, error);
    for (int64_t i = 0; screen->sources && i < candidates.count; i++) {
        if (i == 0 || candidates.items[i].channel != candidates.items[i - 1].channel) {
            const vc_columns first = vc_view_columns(candidates, i, 1);
            screen->sources[screen->count++] = (vc_screened){first, vc_no_evidence(first)};
        } else
            screen->sources[screen->count - 1].lags.count++;
    }
    return screen->sources != NULL;
}

static vc_shares shares_of(const screening *state, const vc_screened *source) {
    const vc_channel_traits *traits = state->setup->features->traits;
    return vc_share_level(state->fit, traits[source->lags.items[0].channel].has_features, true,
                          state->precedents);
}

static void weigh_residuals(vc_call *call, void *argument, int64_t index) {
    const screening *state = argument;
    vc_screened *source = &state->screen.sources[index];
    source->evidence = vc_weigh_residuals(state->fit, state->setup->features, source->lags,
                                          shares_of(state, source), true, call->error);
}

/* ---- Kraskov's estimates ---- */

static vicinal_scheme plain_scheme(const vc_spans *trials) {
    if (trials->count > VC_ENOUGH_TRIALS)
        return VICINAL_SCHEME_TRIALS;
    return trials->shortest >= 2 ? VICINAL_SCHEME_SHIFT : VICINAL_SCHEME_SAMPLES;
}

/* Returns [order][candidate], with the originals first. Release them with free. */
static double *estimate(const screening *state, vc_columns candidates, int64_t surrogates,
                        int64_t pooled) {
    const vc_tester *tester = state->tester;
    vc_call *call = tester->workspace->call;
    vicinal_lagged present;
    vc_question question = vc_question_of(state->setup, state->rows, candidates, &present);
    question.surrogates = surrogates;
    question.in_last_order = pooled;
    question.key = tester->key;
    question.default_kind = plain_scheme(&state->rows->trials);
    double *values = vc_allocate((1 + surrogates) * candidates.count, sizeof *values, call->error);
    vc_round round;
    if (vc_open_round(&round, tester->workspace, &question, tester->progress))
        vc_estimate_orders(&round, 0, 1 + surrogates, values, NULL, tester->progress);
    vc_close_round(&round);
    return values;
}

static bool is_discrete(const screening *state, int64_t channel) {
    return state->tester->workspace->recording->channels[channel].is_discrete;
}

static vc_fitted_null fit_null(const screening *state, const double *values, int64_t count,
                               bool is_source_discrete) {
    return vc_fit_null((vc_pool){values, count, state->rows->trials.rows, INFINITY,
                                 is_source_discrete || is_discrete(state, state->setup->target)});
}

static void add_estimates(const screening *state, vc_screened *source, const double *estimates,
                          vc_fitted_null null) {
    source->evidence =
        vc_stronger(vc_weigh_estimates(estimates, source->lags, state->rows->trials.rows, null, 0,
                                       shares_of(state, source)),
                    source->evidence);
}

static void weigh_classes(const screening *state, vc_screened *source) {
    const int64_t lags = source->lags.count;
    const int64_t surrogates = vc_divide_up(SURROGATES_OF_CLASSES, lags);
    double *values = estimate(state, source->lags, surrogates, lags);
    if (vc_ok(state->tester->workspace->call->error))
        add_estimates(state, source, values,
                      fit_null(state, values + lags, surrogates * lags, true));
    free(values);
}

/* Of many candidates, only so many as the pool needs get a surrogate. Those are a sample at even
 * steps, which goes first in the round, so that one job makes all estimates. */
static void weigh_continuous(const screening *state, vc_columns candidates) {
    vc_error *error = state->tester->workspace->call->error;
    const int64_t count = candidates.count;
    const int64_t wanted = vc_max(vc_min(state->tester->most_surrogates, POOLED_SURROGATES), 2);
    const int64_t pooled = vc_min(wanted, count);
    const int64_t surrogates = vc_divide_up(wanted, pooled);
    vicinal_lagged *ordered = vc_allocate(count, sizeof *ordered, error);
    int64_t *places = vc_allocate(count, sizeof *places, error);
    double *estimates = vc_allocate(count, sizeof *estimates, error);
    for (int64_t i = 0, sampled = 0; i < count && vc_ok(error); i++) {
        const bool is_sampled = i == sampled * count / pooled;
        places[i] = is_sampled ? sampled++ : pooled + i - sampled;
        ordered[places[i]] = candidates.items[i];
    }
    double *values =
        vc_ok(error) ? estimate(state, (vc_columns){ordered, count, 0}, surrogates, pooled) : NULL;
    if (vc_ok(error)) {
        const vc_fitted_null null = fit_null(state, values + count, surrogates * pooled, false);
        for (int64_t i = 0; i < count; i++)
            estimates[i] = values[places[i]];
        for (int64_t i = 0, first = 0; i < state->screen.count; i++) {
            vc_screened *source = &state->screen.sources[i];
            if (is_discrete(state, source->lags.items[0].channel))
                continue;
            add_estimates(state, source, estimates + first, null);
            first += source->lags.count;
        }
    }
    free(values);
    free(estimates);
    free(places);
    free(ordered);
}

static void weigh_estimates(const screening *state) {
    if (state->tester->most_surrogates == 0)
        return;
    vc_error *error = state->tester->workspace->call->error;
    const bool has_continuous = vc_can_estimate(state->setup) || state->fit->response_count == 0;
    vc_columns continuous = {0};
    for (int64_t i = 0; i < state->screen.count && vc_ok(error); i++) {
        vc_screened *source = &state->screen.sources[i];
        if (is_discrete(state, source->lags.items[0].channel))
            weigh_classes(state, source);
        else if (has_continuous)
            vc_add_columns(&continuous, source->lags, error);
    }
    if (continuous.count > 0 && vc_ok(error))
        weigh_continuous(state, continuous);
    free(continuous.items);
}

/* Equals keep the order of their channels. */
static int compare_sources(const void *a, const void *b) {
    const vc_screened *first = a;
    const vc_screened *second = b;
    if (first->evidence.surprise != second->evidence.surprise)
        return first->evidence.surprise > second->evidence.surprise ? -1 : 1;
    return first->lags.items < second->lags.items ? -1 : first->lags.items > second->lags.items;
}

vc_screen vc_screen_sources(const vc_tester *tester, const vc_setup *setup, vc_columns candidates,
                            vc_precedents precedents) {
    vc_workspace *workspace = tester->workspace;
    vc_call *call = workspace->call;
    screening state = {tester, setup, precedents, .rows = NULL};
    if (candidates.count == 0 || !list_sources(&state.screen, candidates, call->error))
        return state.screen;
    const vc_kept_fit *kept = vc_fit_for(tester->fits, workspace, setup, VC_NO_COLUMNS);
    if (kept) {
        state.rows = &kept->rows;
        state.fit = &kept->fit;
        state.screen.is_trustworthy = state.fit->response_count > 0 &&
                                      state.fit->explained < VC_MUCH_EXPLAINED &&
                                      !state.fit->has_trial_effects;
        if (vc_run_host_tasks(call,
                              (vc_host_tasks){weigh_residuals, &state, state.screen.count,
                                              candidates.count * state.rows->trials.rows / 64}))
            weigh_estimates(&state);
    }
    for (int64_t i = 0; i < state.screen.count; i++) {
        vc_screened *source = &state.screen.sources[i];
        vicinal_lagged best = {source->lags.items[0].channel, source->evidence.lag};
        const bool has_gaps = workspace->recording->channels[best.channel].is_missing;
        source->evidence.is_withheld =
            has_gaps ? !vc_count_whole_rows(workspace->recording, setup, (vc_columns){&best, 1, 0})
                     : !kept;
    }
    qsort(state.screen.sources, (size_t)state.screen.count, sizeof(vc_screened), compare_sources);
    return state.screen;
}
