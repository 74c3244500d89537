/* An analysis of variance, with the times within a trial for its groups. */
#include "recording/time/evoked.h"

#include "base/memory.h"
#include "base/size.h"
#include "recording/variance_ratio.h"

#include <math.h>

/* These are in normal deviations. Enough trials can be shuffled at no loss, so in them a hint of a
 * response in the mean will do. */
static const double CLEAR_SCORE = 3;
static const double HINTING_SCORE = 2;

static const double ROUNDING = 1e-20; /* of a sum of squares, as a part of the total */

int64_t vc_subtract_response(vc_series series, double *means, double *counts) {
    const vc_spans *trials = series.trials;
    memset(means, 0, (size_t)trials->longest * sizeof *means);
    memset(counts, 0, (size_t)trials->longest * sizeof *counts);
    for (int64_t trial = 0; trial < trials->count; trial++) {
        const double *values = series.values + vc_span_start(trials, trial);
        for (int64_t t = 0, length = vc_span_length(trials, trial); t < length; t++) {
            means[t] += isnan(values[t]) ? 0 : values[t];
            counts[t] += isnan(values[t]) ? 0 : 1;
        }
    }
    int64_t times = 0;
    for (int64_t t = 0; t < trials->longest; t++) {
        means[t] /= counts[t] > 1 ? counts[t] : 1;
        times += counts[t] > 1;
    }
    for (int64_t trial = 0; trial < trials->count; trial++) {
        double *values = series.values + vc_span_start(trials, trial);
        for (int64_t t = 0, length = vc_span_length(trials, trial); t < length; t++)
            values[t] -= means[t];
    }
    return times;
}

/* How many rows are worth one independent row in a sum of squares: the sum of the squared
 * autocorrelations over all lags (Bartlett), of which the longer ones are sampled. */
static double rows_per_freedom(vc_series residuals, double squares) {
    const vc_spans *trials = residuals.trials;
    double sum = 1;
    for (int64_t lag = 1, step = 1; lag < trials->longest; lag += step) {
        step = 1 + lag / 2;
        double products = 0;
        for (int64_t trial = 0; trial < trials->count; trial++) {
            const double *values = residuals.values + vc_span_start(trials, trial);
            int64_t pairs = vc_span_length(trials, trial) - lag;
            products += pairs > 0 ? vc_dot(values, values + lag, pairs) : 0;
        }
        sum += 2 * (double)step * (products / squares) * (products / squares);
    }
    return sum;
}

/* Leaves the residuals in the series. */
static bool has_mean_response(vc_series series, double least_score, double *means, double *counts) {
    const vc_spans *trials = series.trials;
    int64_t times = vc_subtract_response(series, means, counts);
    double between = 0;
    for (int64_t t = 0; t < times; t++)
        between += counts[t] * means[t] * means[t];
    double within = vc_dot(series.values, series.values, trials->rows);
    if (times < 2 || within <= ROUNDING * between)
        return false;
    /* Centring took one degree of freedom from each trial. */
    double between_freedom = (double)(times - 1);
    double within_freedom = (double)(trials->rows - trials->longest - (trials->count - 1));
    double ratio = (between / between_freedom) / (within / within_freedom);
    if (!(vc_deviate_of_ratio(ratio, between_freedom, within_freedom) > least_score))
        return false; /* memory could only lower the score */
    double rows = rows_per_freedom(series, within);
    return vc_deviate_of_ratio(ratio, between_freedom / rows, within_freedom / rows) > least_score;
}

bool vc_find_evoked_response(bool *is_evoked, vc_series series, vc_error *error) {
    const vc_spans *trials = series.trials;
    *is_evoked = false;
    if (trials->count < 2)
        return true;
    double *memory = vc_allocate(trials->rows + 2 * trials->longest, sizeof *memory, error);
    if (!memory)
        return false;
    vc_series copy = {trials, memory};
    double *means = memory + trials->rows;
    double *counts = means + trials->longest;
    memcpy(copy.values, series.values, (size_t)trials->rows * sizeof *memory);
    *is_evoked = has_mean_response(
        copy, trials->count >= VC_ENOUGH_TRIALS ? HINTING_SCORE : CLEAR_SCORE, means, counts);
    if (!*is_evoked) {
        for (int64_t row = 0; row < trials->rows; row++)
            copy.values[row] = fabs(series.values[row]);
        vc_centre_trials(copy);
        *is_evoked = has_mean_response(copy, CLEAR_SCORE, means, counts);
    }
    free(memory);
    return true;
}
