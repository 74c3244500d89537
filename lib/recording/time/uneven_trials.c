#include "recording/time/uneven_trials.h"

#include "base/logarithm.h"
#include "recording/time/evoked.h"
#include "recording/time/own_past.h"
#include "recording/variance_ratio.h"

#include <inttypes.h>
#include <string.h>

/* Trials differ in how much they have of some shape. A gain is an offset of the values' sizes. */
enum { OFFSET, SLOPE, RESPONSE, GAIN, DIFFERENCES };

/* What a shape explains of the trials is held against what three decoys do, which a stationary
 * signal has as much of. Version 0 is the shape itself. */
enum { VERSIONS = 4, DECOYS = VERSIONS - 1 };

enum { LAGS_OF_A_RHYTHM = 2 };

/* A signal wanders if its memory spans more than this share of a trial. */
static const double WANDERING = 0.1;

/* Offsets that leave a channel less than this share of its variance drown what happens within a
 * trial, even if its past predicts them. */
static const double DROWNED = 0.1;

/* Ordinary data passes this once in 4,000 tests. */
static const double CLEAR_DEVIATE = 3.5;

/* A long memory makes the trials' means and slopes differ a little. Below this share of the
 * variance they pass for less than a thousandth of a nat, and are left alone. */
static const double HARMLESS_SHARES[DIFFERENCES] = {[OFFSET] = 0.03, [SLOPE] = 0.03};

/* Variation below this share of a channel's squares is that of rounding. */
static const double ROUNDING = 1e-20;

typedef double versions[VERSIONS];

/* The room for one channel at a time. */
typedef struct evening {
    const vc_spans *trials;
    double *residuals; /* [sample]: each value less the response; the one block to release */
    double *response;  /* [time]: the mean over the trials */
    double *counts;    /* [time]: the trials that have a value then */
    double *bends;     /* [time]: the response less its own offset and slope */
    versions *shape;   /* [time] */
    int drawn;         /* the difference that `shape` is of, in a trial of `drawn_length` */
    int64_t drawn_length;
    double least_squares;
} evening;

static bool start_evening(evening *work, const vc_spans *trials, vc_error *error) {
    const int64_t times = trials->longest;
    double *room = vc_allocate_unset(trials->rows + (3 + VERSIONS) * times, sizeof *room, error);
    *work = (evening){trials, .residuals = room};
    if (!room)
        return false;
    work->response = room + trials->rows;
    work->counts = work->response + times;
    work->bends = work->counts + times;
    work->shape = (versions *)(work->bends + times);
    return true;
}

/* ---- Shapes ---- */

/* A decoy is the shape moved round the trial by some quarters. That would leave a constant as it
 * is, so its decoys change their signs from quarter to quarter instead. */
static double shape_at(const evening *work, int difference, int version, int64_t time,
                       int64_t length) {
    static const versions SIGNS[] = {{1, 1, 1, 1}, {1, 1, -1, -1}, {1, -1, 1, -1}, {1, -1, -1, 1}};
    const int64_t moved = (time + version * length / VERSIONS) % length;
    if (difference == SLOPE)
        return (double)moved - (double)(length - 1) / 2;
    return difference == RESPONSE ? work->bends[moved] : SIGNS[version][VERSIONS * time / length];
}

/* The least-squares multiple of each version of a shape in one trial, and the squares that it
 * explains there. */
typedef struct fit {
    versions multiples, explained;
} fit;

static fit fit_shape(evening *work, int difference, const double *values, int64_t length) {
    if (work->drawn != difference || work->drawn_length != length)
        for (int64_t time = 0; time < length; time++)
            for (int i = 0; i < VERSIONS; i++)
                work->shape[time][i] = shape_at(work, difference, i, time, length);
    work->drawn = difference;
    work->drawn_length = length;
    versions products = {0};
    versions squares = {0};
    for (int64_t time = 0; time < length; time++)
        for (int i = 0; i < VERSIONS && !isnan(values[time]); i++) {
            products[i] += work->shape[time][i] * values[time];
            squares[i] += work->shape[time][i] * work->shape[time][i];
        }
    fit found;
    for (int i = 0; i < VERSIONS; i++) {
        found.multiples[i] = squares[i] > 0 ? products[i] / squares[i] : 0;
        found.explained[i] = found.multiples[i] * products[i];
    }
    return found;
}

static void take_off_shape(evening *work, int difference, double *values, int64_t length) {
    const double multiple = fit_shape(work, difference, values, length).multiples[0];
    for (int64_t time = 0; time < length; time++)
        values[time] -= multiple * work->shape[time][0];
}

static void take_off_each_trial(evening *work, int difference) {
    for (int64_t trial = 0; trial < work->trials->count; trial++)
        take_off_shape(work, difference, work->residuals + vc_span_start(work->trials, trial),
                       vc_span_length(work->trials, trial));
}

static double sum_of_squares(const double *values, int64_t count) {
    double squares = 0;
    for (int64_t i = 0; i < count; i++)
        squares += isnan(values[i]) ? 0 : values[i] * values[i];
    return squares;
}

/* The residuals hold a channel's values, and lose its response. */
static void separate_response(evening *work) {
    const int64_t times = work->trials->longest;
    vc_subtract_response((vc_series){work->trials, work->residuals}, work->response, work->counts);
    for (int64_t time = 0; time < times; time++)
        work->bends[time] = work->counts[time] > 0 ? work->response[time] : NAN;
    take_off_shape(work, OFFSET, work->bends, times);
    take_off_shape(work, SLOPE, work->bends, times);
    for (int64_t time = 0; time < times; time++)
        work->bends[time] = work->counts[time] > 0 ? work->bends[time] : 0;
}

/* ---- Finding ---- */

/* Returns NaN if nothing varies but by rounding, as in a stimulus or a label of each trial. */
static double deviate_of(evening *work, int difference) {
    const vc_spans *trials = work->trials;
    double by_shape = 0;
    double by_decoy = 0;
    for (int64_t trial = 0; trial < trials->count; trial++) {
        const fit found =
            fit_shape(work, difference, work->residuals + vc_span_start(trials, trial),
                      vc_span_length(trials, trial));
        by_shape += found.explained[0];
        by_decoy += vc_sum(found.explained + 1, DECOYS) / DECOYS;
    }
    if (!(by_decoy > work->least_squares))
        return NAN;
    const double freedom = (double)trials->count - 1;
    const double deviate = vc_deviate_of_ratio(by_shape / by_decoy, freedom, DECOYS * freedom);
    const bool is_harmless =
        deviate > 0 && by_shape - by_decoy < HARMLESS_SHARES[difference] *
                                                 sum_of_squares(work->residuals, trials->rows);
    return is_harmless ? 0 : deviate;
}

typedef double deviates[DIFFERENCES];

static void take_channel(evening *work, const vc_channel *channel) {
    vc_copy_column(work->residuals, &channel->given, 0);
    separate_response(work);
}

typedef struct memory {
    vc_own_past past; /* it has no lags unless the memory within the trials is long */
    bool wanders, is_drowned;
} memory;

static memory find_memory(evening *work, const vc_channel *channel, vc_error *error) {
    const vc_spans *trials = work->trials;
    const vc_series residuals = {trials, work->residuals};
    memory found = {0};
    take_channel(work, channel);
    const double squares = sum_of_squares(work->residuals, trials->rows);
    take_off_each_trial(work, OFFSET);
    found.is_drowned = sum_of_squares(work->residuals, trials->rows) < DROWNED * squares;
    take_off_each_trial(work, SLOPE);
    vc_fit_own_past(&found.past, residuals, LAGS_OF_A_RHYTHM, error);
    if (!vc_has_long_memory(&found.past))
        return (memory){0};
    found.wanders = vc_span_of_memory(&found.past) > WANDERING * (double)trials->longest;
    if (found.wanders) { /* its offsets and slopes are a part of its memory */
        take_channel(work, channel);
        vc_fit_own_past(&found.past, residuals, VC_LONGEST_PAST, error);
    }
    return found;
}

/* The trials of a slow or rhythmic signal differ by themselves, and its past accounts for that. So
 * its innovations are examined. Returns whether it wanders. */
static bool examine_channel(deviates found, evening *work, const vc_channel *channel,
                            vc_error *error) {
    const memory within = find_memory(work, channel, error);
    vc_copy_column(work->residuals, &channel->given, 0);
    work->least_squares = ROUNDING * sum_of_squares(work->residuals, work->trials->rows);
    if (within.past.lags > 0)
        vc_take_innovations((vc_series){work->trials, work->residuals}, &within.past,
                            within.past.lags, error);
    separate_response(work);
    for (int difference = 0; difference < GAIN; difference++)
        found[difference] = deviate_of(work, difference);
    found[OFFSET] = within.is_drowned ? INFINITY : found[OFFSET];
    for (int64_t i = 0; i < work->trials->rows; i++)
        work->residuals[i] = fabs(work->residuals[i]);
    separate_response(work);
    found[GAIN] = deviate_of(work, GAIN);
    return within.wanders;
}

static bool does_any_exceed(const deviates found, double bound) {
    bool does_exceed = false;
    for (int difference = 0; difference < DIFFERENCES; difference++)
        does_exceed |= found[difference] > bound;
    return does_exceed;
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
        double sum = 0;
        double count = 0;
        for (int64_t i = 0; i < channels; i++)
            if (!isnan(of_channels[i][difference])) {
                sum += fmin(of_channels[i][difference], CLEAR_DEVIATE);
                count++;
            }
        pooled[difference] = sum / fmax(count, 1) * sqrt(fmin(count, most_independent));
    }
    return does_any_exceed(pooled, CLEAR_DEVIATE);
}

bool vc_find_uneven_trials(vc_recording *recording, int64_t recordings, vc_error *error) {
    const vc_spans *trials = &recording->series.trials;
    const int64_t channels = recording->channel_count;
    evening work;
    if (trials->count < 2 || trials->longest < VERSIONS || !start_evening(&work, trials, error))
        return false;
    deviates *found = vc_allocate(channels, sizeof *found, error);
    for (int64_t i = 0; found && i < channels; i++)
        examine_channel(found[i], &work, &recording->channels[i], error);
    const bool are_all_uneven = found && is_clear_in_all(found, channels);
    const double clear_deviate = clear_deviate_among(recordings * channels);
    bool has_any = false;
    for (int64_t i = 0; found && i < channels; i++)
        has_any |= recording->channels[i].has_uneven_trials =
            !isnan(found[i][OFFSET]) &&
            (are_all_uneven || does_any_exceed(found[i], clear_deviate));
    free(found);
    free(work.residuals);
    return has_any;
}

/* ---- Evening out ---- */

/* Changing values that tie would mark each with its trial or its time, which inflates an estimate.
 */
static bool must_stay(const vc_channel *channel, const double *values, int64_t count) {
    int64_t ties = 0;
    for (int64_t i = 1; i < count; i++)
        ties += values[i] == values[i - 1];
    return channel->is_discrete || ties > count / 10;
}

static void take_off_first_values(const evening *work) {
    for (int64_t trial = 0; trial < work->trials->count; trial++) {
        double *values = work->residuals + vc_span_start(work->trials, trial);
        double first = NAN;
        for (int64_t time = 0; time < vc_span_length(work->trials, trial); time++) {
            first = isnan(first) ? values[time] : first;
            values[time] -= first;
        }
    }
}

/* A long past predicts a steep slope, and so hides it from the innovations. The steps still show
 * it, as an offset. */
static double deviate_of_steps(evening *work, const vc_channel *channel) {
    take_channel(work, channel);
    vc_take_steps((vc_series){work->trials, work->residuals});
    return deviate_of(work, OFFSET);
}

/* The differences come together, and a strong one hides the others from their tests. So all are
 * taken out. But a fit to a whole trial brings each sample's future into it, and in a signal that
 * wanders that is enough to show a link backwards. Unless it needs such a fit, its offset is its
 * first value. Its gain is the size of its steps. */
static void even_out_channel(evening *work, double *values, vc_channel *channel, vc_error *error) {
    const vc_spans *trials = work->trials;
    deviates found;
    const bool wanders = examine_channel(found, work, channel, error);
    if (wanders)
        found[SLOPE] = fmax(found[SLOPE], deviate_of_steps(work, channel));
    take_channel(work, channel);
    /* The trials of the highest gain make up most of a mean, and so seem to respond the most. */
    const bool needs_fit =
        found[SLOPE] > CLEAR_DEVIATE || found[RESPONSE] > fmax(found[GAIN], CLEAR_DEVIATE);
    channel->holds_its_future = wanders && needs_fit;
    if (wanders && !needs_fit)
        take_off_first_values(work);
    else
        for (int difference = 0; difference < GAIN; difference++)
            take_off_each_trial(work, difference);
    /* The values first hold what shows the gains. Each trial's are read before it is rewritten. */
    memcpy(values, work->residuals, (size_t)trials->rows * sizeof *values);
    if (wanders)
        vc_take_steps((vc_series){trials, values});
    const double usual_size = vc_mean_size(values, trials->rows);
    for (int64_t trial = 0; trial < trials->count; trial++) {
        const int64_t first = vc_span_start(trials, trial);
        const int64_t length = vc_span_length(trials, trial);
        const double size = vc_mean_size(values + first, length);
        const double gain = size > 0 ? usual_size / size : 1;
        for (int64_t time = 0; time < length; time++)
            values[first + time] = work->response[time] + gain * work->residuals[first + time];
    }
}

void vc_even_out_trials(double *values, vc_recording *recording, vc_call *call) {
    evening work;
    if (!start_evening(&work, &recording->series.trials, call->error))
        return;
    int64_t changed = 0;
    const char *example = "";
    for (int64_t i = 0; i < recording->channel_count; i++) {
        vc_channel *channel = &recording->channels[i];
        double *of_channel = values + i * recording->samples;
        if (!channel->has_uneven_trials || must_stay(channel, of_channel, recording->samples))
            continue;
        even_out_channel(&work, of_channel, channel, call->error);
        channel->has_uneven_trials = false;
        example = changed++ ? example : channel->name;
    }
    free(work.residuals);
    if (changed > 0)
        vc_warn(call, VICINAL_WARN_NONSTATIONARY_DATA, vc_nowhere(),
                "the trials differ in offset, slope, gain or the size of their response, which "
                "would pass for links; that was taken out of each trial in %" PRId64
                " of the %" PRId64 " channels, such as %s, and as_given would keep it",
                changed, recording->channel_count, example);
}

/* ---- The mean response ---- */

bool vc_has_evoked_response(const vc_recording *recording, vc_error *error) {
    const vc_spans *trials = &recording->series.trials;
    if (trials->count < VC_ENOUGH_TRIALS)
        return false;
    const vc_series centred = {trials, vc_allocate_unset(trials->rows, sizeof(double), error)};
    bool is_evoked = false;
    for (int64_t i = 0; centred.values && i < recording->channel_count && !is_evoked; i++) {
        memcpy(centred.values, vc_values_of(recording, i), (size_t)trials->rows * sizeof(double));
        vc_centre_trials(centred);
        if (!recording->channels[i].is_discrete)
            vc_find_evoked_response(&is_evoked, centred, error);
    }
    free(centred.values);
    return is_evoked;
}

/* The mean of a few trials would be mostly their own noise, so at the times that only a few have,
 * the values lose the channel's mean instead. */
static void take_out_response(const evening *work, double *values) {
    const vc_spans *trials = work->trials;
    vc_subtract_response((vc_series){trials, values}, work->response, work->counts);
    const double level = vc_dot(work->response, work->counts, trials->longest) /
                         vc_sum(work->counts, trials->longest);
    for (int64_t trial = 0; trial < trials->count; trial++)
        for (int64_t time = 0; time < vc_span_length(trials, trial); time++)
            if (work->counts[time] < VC_ENOUGH_TRIALS)
                values[vc_span_start(trials, trial) + time] += work->response[time] - level;
}

void vc_take_out_responses(double *values, int64_t stride, const vc_recording *recording,
                           vc_error *error) {
    evening work;
    if (!start_evening(&work, &recording->series.trials, error))
        return;
    for (int64_t i = 0; i < recording->channel_count; i++)
        if (!must_stay(&recording->channels[i], values + i * stride, recording->samples))
            take_out_response(&work, values + i * stride);
    free(work.residuals);
}
