#include "recording/time/uneven_trials.h"

#include "base/logarithm.h"
#include "recording/series.h"
#include "recording/time/evoked.h"
#include "recording/variance_ratio.h"

#include <inttypes.h>
#include <string.h>

enum { QUARTERS = 4 };

enum { OFFSETS, RESPONSES, GAINS, DIFFERENCES };

/* Ordinary data passes this once in 4,000 tests. */
static const double CLEAR_DEVIATE = 3.5;

/* A long memory makes the trials' means differ a little. Offsets that hold less than this share of
 * the variance pass for less than a thousandth of a nat, and are left alone. */
static const double HARMLESS_OFFSETS = 0.03;

/* Variation below this share of a channel's squares is that of rounding. */
static const double ROUNDING = 1e-20;

typedef struct evening {
    const vc_spans *trials;
    double *residuals; /* [sample]: each value less the response at its time */
    double *response;  /* [time]: the mean over the trials */
    double *room;      /* [sample] */
    double least_squares;
} evening;

/* The least-squares multiple of some shape in some values. */
typedef struct fit {
    double product, squares;
} fit;

static double slope_of(fit found) {
    return found.squares > 0 ? found.product / found.squares : 0;
}

static double squares_explained(fit found) {
    return slope_of(found) * found.product;
}

/* Returns NaN if nothing varies but by rounding, as in a stimulus or a label of each trial. */
static double deviate_of(const evening *work, double between, double within) {
    const double freedom = (double)work->trials->count - 1;
    return within > work->least_squares ? vc_deviate_of_ratio(between / within * (QUARTERS - 1),
                                                              freedom, (QUARTERS - 1) * freedom)
                                        : NAN;
}

/* ---- Means ---- */

static fit fit_mean(const double *values, int64_t first, int64_t end) {
    fit found = {0};
    for (int64_t i = first; i < end; i++)
        if (!isnan(values[i]))
            found = (fit){found.product + values[i], found.squares + 1};
    return found;
}

static fit fit_trial_mean(const evening *work, const double *values, int64_t trial) {
    return fit_mean(values, vc_span_start(work->trials, trial),
                    vc_span_start(work->trials, trial + 1));
}

/* Takes the mean over the trials from the values at each time, and gives it to `means`. */
static void centre_times(const evening *work, double *values, double *means) {
    const vc_spans *trials = work->trials;
    for (int64_t time = 0; time < trials->longest; time++) {
        fit found = {0};
        for (int64_t trial = 0; trial < trials->count; trial++)
            if (time < vc_span_length(trials, trial) &&
                !isnan(values[vc_span_start(trials, trial) + time]))
                found = (fit){found.product + values[vc_span_start(trials, trial) + time],
                              found.squares + 1};
        for (int64_t trial = 0; trial < trials->count; trial++)
            if (time < vc_span_length(trials, trial))
                values[vc_span_start(trials, trial) + time] -= slope_of(found);
        if (means)
            means[time] = slope_of(found);
    }
}

/* The trials' means are held against their quarters', which a short memory scatters alike. An
 * excess below `harmless_share` of the variance is no evidence. */
static double compare_means(const evening *work, const double *centred, double harmless_share) {
    double squares = 0;
    for (int64_t i = 0; i < work->trials->rows; i++)
        squares += isnan(centred[i]) ? 0 : centred[i] * centred[i];
    double of_trials = 0;
    double of_quarters = 0;
    for (int64_t trial = 0; trial < work->trials->count; trial++) {
        const int64_t first = vc_span_start(work->trials, trial);
        const int64_t length = vc_span_length(work->trials, trial);
        of_trials += squares_explained(fit_trial_mean(work, centred, trial));
        for (int64_t i = 0; i < QUARTERS; i++)
            of_quarters += squares_explained(fit_mean(centred, first + i * length / QUARTERS,
                                                      first + (i + 1) * length / QUARTERS));
    }
    const double within = of_quarters - of_trials;
    const double deviate = deviate_of(work, of_trials, within);
    return deviate > 0 && of_trials - within / (QUARTERS - 1) < harmless_share * squares ? 0
                                                                                         : deviate;
}

/* ---- Responses and gains ---- */

static fit fit_response(const evening *work, const double *shape, int64_t trial, int64_t shift) {
    const double *residuals = work->residuals + vc_span_start(work->trials, trial);
    const int64_t times = work->trials->longest;
    fit found = {0};
    for (int64_t time = 0; time < vc_span_length(work->trials, trial); time++) {
        const double value = shape[time + shift - (time + shift < times ? 0 : times)];
        if (!isnan(residuals[time]))
            found = (fit){found.product + value * residuals[time], found.squares + value * value};
    }
    return found;
}

/* Returns the response less its mean, in the room. */
static const double *shape_of_response(const evening *work) {
    const int64_t times = work->trials->longest;
    const double level = vc_sum(work->response, times) / (double)times;
    for (int64_t time = 0; time < times; time++)
        work->room[time] = work->response[time] - level;
    return work->room;
}

/* What the response's shape explains of each trial is held against what it does at other times. */
static double compare_responses(const evening *work) {
    const double *shape = shape_of_response(work);
    double explained[2] = {0}; /* in time, and out of it */
    for (int64_t trial = 0; trial < work->trials->count; trial++)
        for (int64_t i = 0; i < QUARTERS; i++)
            explained[i > 0] += squares_explained(
                fit_response(work, shape, trial, i * work->trials->longest / QUARTERS));
    return deviate_of(work, explained[0], explained[1]);
}

/* Returns the sizes of the residuals, in the room. */
static double *sizes_of_residuals(const evening *work) {
    for (int64_t i = 0; i < work->trials->rows; i++)
        work->room[i] = fabs(work->residuals[i]);
    return work->room;
}

static double compare_gains(const evening *work) {
    double *sizes = sizes_of_residuals(work);
    centre_times(work, sizes, NULL);
    return compare_means(work, sizes, 0);
}

/* ---- Evening out ---- */

static void take_off_offsets_and_responses(const evening *work) {
    const double *shape = shape_of_response(work);
    for (int64_t trial = 0; trial < work->trials->count; trial++) {
        double *residuals = work->residuals + vc_span_start(work->trials, trial);
        const int64_t length = vc_span_length(work->trials, trial);
        const double offset = slope_of(fit_trial_mean(work, work->residuals, trial));
        for (int64_t time = 0; time < length; time++)
            residuals[time] -= offset;
        const double excess = slope_of(fit_response(work, shape, trial, 0));
        for (int64_t time = 0; time < length; time++)
            residuals[time] -= excess * shape[time];
    }
}

static void add_response_at_equal_gains(const evening *work, double *values) {
    const double *sizes = sizes_of_residuals(work);
    const double usual = slope_of(fit_mean(sizes, 0, work->trials->rows));
    for (int64_t trial = 0; trial < work->trials->count; trial++) {
        const int64_t first = vc_span_start(work->trials, trial);
        const double size = slope_of(fit_trial_mean(work, sizes, trial));
        const double gain = size > 0 ? usual / size : 1;
        for (int64_t time = 0; time < vc_span_length(work->trials, trial); time++)
            values[first + time] = work->response[time] + gain * work->residuals[first + time];
    }
}

/* ---- A recording ---- */

static void take_channel(evening *work, const double *values) {
    work->least_squares = 0;
    for (int64_t i = 0; i < work->trials->rows; i++) {
        work->residuals[i] = values[i];
        work->least_squares += isnan(values[i]) ? 0 : ROUNDING * values[i] * values[i];
    }
    centre_times(work, work->residuals, work->response);
}

/* Evening out values that tie would mark each with its trial, which inflates an estimate. */
static bool is_coarse(const double *values, int64_t count) {
    int64_t ties = 0;
    for (int64_t i = 1; i < count; i++)
        ties += values[i] == values[i - 1];
    return ties > count / 10;
}

typedef double deviates[DIFFERENCES];

static bool does_any_exceed(const deviates found, double bound) {
    return found[OFFSETS] > bound || found[RESPONSES] > bound || found[GAINS] > bound;
}

/* A study of many channels and recordings is to meet a false finding no more often than a small
 * one. */
static double clear_deviate_among(int64_t channels) {
    const double few = 64;
    return sqrt(CLEAR_DEVIATE * CLEAR_DEVIATE + 2 * vc_log(fmax((double)channels / few, 1)));
}

/* What the channels share does harm even if it is too weak to be clear in any one of them. They are
 * seldom independent, so they count for no more than a few. */
static bool is_clear_in_all(deviates *of_channels, int64_t channels) {
    const double most_independent = 9;
    deviates pooled;
    for (int difference = 0; difference < DIFFERENCES; difference++) {
        fit mean = {0};
        for (int64_t i = 0; i < channels; i++)
            if (!isnan(of_channels[i][difference]))
                mean = (fit){mean.product + fmin(of_channels[i][difference], CLEAR_DEVIATE),
                             mean.squares + 1};
        pooled[difference] = slope_of(mean) * sqrt(fmin(mean.squares, most_independent));
    }
    return does_any_exceed(pooled, CLEAR_DEVIATE);
}

/* Marks the channels whose trials differ, and returns whether there are any. */
static bool find_uneven_channels(bool *is_uneven, evening *work, const double *values,
                                 const vc_recording *recording, int64_t recordings,
                                 vc_error *error) {
    const int64_t channels = recording->channel_count;
    deviates *found = vc_allocate(channels, sizeof *found, error);
    for (int64_t i = 0; found && i < channels; i++) {
        take_channel(work, values + i * recording->samples);
        found[i][OFFSETS] = compare_means(work, work->residuals, HARMLESS_OFFSETS);
        found[i][RESPONSES] = compare_responses(work);
        found[i][GAINS] = compare_gains(work);
    }
    const bool are_all_uneven = found && is_clear_in_all(found, channels);
    const double clear_deviate = clear_deviate_among(recordings * channels);
    bool has_any = false;
    for (int64_t i = 0; found && i < channels; i++)
        has_any |= is_uneven[i] = !isnan(found[i][OFFSETS]) &&
                                  (are_all_uneven || does_any_exceed(found[i], clear_deviate));
    free(found);
    return has_any;
}

/* Returns whether any value changed. */
static bool even_out_channels(evening *work, double *values, vc_recording *recording,
                              const bool *is_uneven, vc_call *call) {
    int64_t changed = 0;
    for (int64_t i = 0; i < recording->channel_count; i++) {
        vc_channel *channel = &recording->channels[i];
        double *of_channel = values + i * recording->samples;
        channel->has_uneven_trials =
            is_uneven[i] && (channel->is_discrete || is_coarse(of_channel, recording->samples));
        if (!is_uneven[i] || channel->has_uneven_trials)
            continue;
        /* The three come together, and a strong one hides the others from their tests. */
        take_channel(work, of_channel);
        take_off_offsets_and_responses(work);
        add_response_at_equal_gains(work, of_channel);
        changed++;
    }
    if (changed > 0)
        vc_warn(call, VICINAL_WARN_NONSTATIONARY_DATA, vc_nowhere(),
                "the trials differ in offset, gain or the size of their response, which would pass "
                "for links; that was taken out of each trial in %" PRId64 " of the %" PRId64
                " channels, and as_given would keep it",
                changed, recording->channel_count);
    return changed > 0;
}

bool vc_even_out_trials(double *values, vc_recording *recording, int64_t recordings,
                        bool only_looks, vc_call *call) {
    const vc_spans *trials = &recording->series.trials;
    if (trials->count < 2 || trials->longest < QUARTERS)
        return false;
    double *room = vc_allocate_unset(2 * trials->rows + trials->longest, sizeof *room, call->error);
    bool *is_uneven = vc_allocate(recording->channel_count, sizeof *is_uneven, call->error);
    bool is_found = false;
    if (room && is_uneven) {
        evening work = {trials, room, room + 2 * trials->rows, .room = room + trials->rows};
        is_found =
            find_uneven_channels(is_uneven, &work, values, recording, recordings, call->error) &&
            (only_looks || even_out_channels(&work, values, recording, is_uneven, call));
    }
    free(is_uneven);
    free(room);
    return is_found;
}

/* ---- The mean response ---- */

/* The mean of a few trials would be mostly their own noise, so at the times that only the longest
 * trials reach, the values lose the channel's mean instead. */
static void subtract_response(const evening *work, double *values) {
    const vc_spans *trials = work->trials;
    const double level = slope_of(fit_mean(values, 0, trials->rows));
    for (int64_t time = 0; time < trials->longest; time++) {
        int64_t reaching = 0;
        for (int64_t trial = 0; trial < trials->count; trial++)
            reaching += time < vc_span_length(trials, trial);
        for (int64_t trial = 0; trial < trials->count; trial++)
            if (time < vc_span_length(trials, trial))
                values[vc_span_start(trials, trial) + time] -=
                    reaching >= VC_ENOUGH_TRIALS ? work->response[time] : level;
    }
}

/* `room` takes one channel. */
static bool has_response(const vc_recording *recording, double *room, vc_error *error) {
    const vc_series centred = {&recording->series.trials, room};
    bool is_evoked = false;
    for (int64_t i = 0; i < recording->channel_count && !is_evoked && vc_ok(error); i++) {
        memcpy(room, vc_values_of(recording, i), (size_t)recording->samples * sizeof *room);
        vc_centre_trials(centred);
        if (!recording->channels[i].is_discrete)
            vc_find_evoked_response(&is_evoked, centred, error);
    }
    return is_evoked;
}

/* All channels lose their means, since a source that alone lost its own would explain less of its
 * targets. */
bool vc_take_out_responses(double *values, const vc_recording *recording, vc_error *error) {
    const vc_spans *trials = &recording->series.trials;
    if (trials->count < VC_ENOUGH_TRIALS)
        return false;
    double *room = vc_allocate_unset(trials->rows + trials->longest, sizeof *room, error);
    const bool is_evoked = room && has_response(recording, room, error);
    for (int64_t i = 0; is_evoked && i < recording->channel_count; i++) {
        double *of_channel = values + i * recording->samples;
        if (recording->channels[i].is_discrete || is_coarse(of_channel, recording->samples))
            continue;
        evening work = {trials, room, .response = room + trials->rows};
        take_channel(&work, of_channel);
        subtract_response(&work, of_channel);
    }
    free(room);
    return is_evoked;
}
