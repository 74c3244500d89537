/* By Burg's method, which adds one lag at a time. It is stable, and unlike a fit to the
 * autocorrelations it does not blur a sharp rhythm in short trials. */
#include "recording/time/own_past.h"

#include "base/logarithm.h"
#include "base/memory.h"
#include "recording/time/evoked.h"

#include <math.h>

/* Errors with less than this share of the variance are those of rounding, and earn no more lags. */
static const double ROUNDING = 1e-10;

/* The errors of predicting from `lags` values. Each is 0 where one of its samples is not there. */
typedef struct errors {
    int64_t samples, lags;
    double *forward;  /* [sample], predicted from those before it; the one block to release */
    double *backward; /* [sample], predicted from those after it */
    double *run;      /* [sample]: how many samples up to it follow each other without a break */
    double *sums;     /* working memory, for three numbers at each time of a trial */
} errors;

static bool start_errors(errors *state, vc_series series, vc_error *error) {
    const vc_spans *trials = series.trials;
    double *room = vc_allocate_unset(trials->rows + trials->longest, 3 * sizeof *room, error);
    if (!room)
        return false;
    *state = (errors){trials->rows,           0, room, room + trials->rows, room + 2 * trials->rows,
                      room + 3 * trials->rows};
    for (int64_t trial = 0; trial < trials->count; trial++) {
        const int64_t end = vc_span_start(trials, trial + 1);
        for (int64_t i = vc_span_start(trials, trial), run = 0; i < end; i++) {
            run = isnan(series.values[i]) ? 0 : run + 1;
            state->backward[i] = state->forward[i] = run > 0 ? series.values[i] : 0;
            state->run[i] = (double)run;
        }
    }
    return true;
}

/* Leaves out the samples that lack the next lag, and returns how many are left. The forward error
 * of each then belongs with the backward error `lags` places before it. */
static int64_t reach_back(errors *state) {
    const int64_t lags = ++state->lags;
    int64_t points = 0;
    for (int64_t i = lags; i < state->samples; i++)
        if (state->run[i] > (double)lags)
            points++;
        else
            state->forward[i] = state->backward[i - lags] = 0;
    return points;
}

/* Takes the mean over the trials from the errors at each time. That is done anew for each lag,
 * since a mean of other trials than have the lag would be noise, and a smooth signal has less of
 * its own. */
static void centre_times(const errors *state, const vc_spans *trials) {
    double *sums = state->sums;
    const int64_t lags = state->lags;
    double *of_forward = sums;
    double *of_backward = sums + trials->longest;
    double *counts = sums + 2 * trials->longest;
    memset(sums, 0, (size_t)(3 * trials->longest) * sizeof *sums);
    for (int64_t trial = 0; trial < trials->count; trial++) {
        const int64_t first = vc_span_start(trials, trial);
        for (int64_t time = lags, end = vc_span_length(trials, trial); time < end; time++) {
            of_forward[time] += state->forward[first + time];
            of_backward[time] += state->backward[first + time - lags];
            counts[time] += state->run[first + time] > (double)lags ? 1 : 0;
        }
    }
    for (int64_t trial = 0; trial < trials->count; trial++) {
        const int64_t first = vc_span_start(trials, trial);
        for (int64_t time = lags, end = vc_span_length(trials, trial); time < end; time++)
            if (state->run[first + time] > (double)lags) {
                state->forward[first + time] -= of_forward[time] / counts[time];
                state->backward[first + time - lags] -= of_backward[time] / counts[time];
            }
    }
}

static void use_lag(const errors *state, double correlation) {
    for (int64_t i = state->lags; i < state->samples; i++) {
        const double forward = state->forward[i];
        const double backward = state->backward[i - state->lags];
        state->forward[i] = forward - correlation * backward;
        state->backward[i - state->lags] = backward - correlation * forward;
    }
}

bool vc_fit_own_past(vc_own_past *past, vc_series series, int64_t longest, vc_error *error) {
    errors state;
    *past = (vc_own_past){0};
    if (!start_errors(&state, series, error))
        return false;
    const double least_squares = ROUNDING * vc_dot(state.forward, state.forward, state.samples);
    for (int64_t most_points = 0; past->lags < longest;) {
        const int64_t points = reach_back(&state);
        most_points = state.lags == 1 ? points : most_points;
        const bool are_trials_alike =
            points == series.trials->count * (series.trials->longest - state.lags);
        if (series.trials->count >= VC_ENOUGH_TRIALS && (state.lags == 1 || !are_trials_alike))
            centre_times(&state, series.trials);
        const int64_t pairs = state.samples - state.lags;
        const double *forward = state.forward + state.lags;
        const double squares =
            vc_dot(forward, forward, pairs) + vc_dot(state.backward, state.backward, pairs);
        if (2 * points < most_points || !(squares > least_squares))
            break;
        const double correlation = 2 * vc_dot(forward, state.backward, pairs) / squares;
        use_lag(&state, correlation);
        past->correlations[past->lags++] = correlation;
        past->points = points;
    }
    free(state.forward);
    return true;
}

static double share_left_by(double correlation) {
    return fmax(1 - correlation * correlation, ROUNDING);
}

double vc_gain_of_lag(const vc_own_past *past, int64_t lag) {
    return -vc_log(share_left_by(past->correlations[lag - 1])) / 2;
}

bool vc_has_long_memory(const vc_own_past *past) {
    double share_left = 1;
    for (int64_t i = 0; i < past->lags; i++)
        share_left *= share_left_by(past->correlations[i]);
    /* By chance, each lag explains one point's share of the variance, and seldom three. */
    return share_left * (double)past->points < (double)(past->points - 3 * past->lags) / 2;
}

double vc_span_of_memory(const vc_own_past *past) {
    double span = 1;
    for (int64_t i = 0; i < past->lags; i++)
        span *= (1 + past->correlations[i]) / fmax(1 - past->correlations[i], ROUNDING);
    return span;
}

bool vc_take_innovations(vc_series series, const vc_own_past *past, int64_t history,
                         vc_error *error) {
    errors state;
    if (!start_errors(&state, series, error))
        return false;
    while (state.lags < history) {
        reach_back(&state);
        use_lag(&state, past->correlations[state.lags - 1]);
    }
    for (int64_t i = 0; i < state.samples; i++)
        series.values[i] = state.run[i] > (double)history ? state.forward[i] : NAN;
    free(state.forward);
    return true;
}
