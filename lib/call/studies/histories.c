#include "call/studies/histories.h"

#include "base/logarithm.h"
#include "recording/time/own_past.h"
#include "search/host_tasks.h"

#include <inttypes.h>

/* A lag must tell at least so many nats of the present. A source can stand in for only a part of
 * what is left out, and that part is lost in the scatter of an estimate. */
static const double LEAST_GAIN = 0.005;

/* The innovations of a formula without noise are not scaled up to their channel's size. */
static const double MOST_SCALE = 1e4;

typedef struct choice {
    int64_t history; /* 0 until it is chosen, and for a channel that is no target */
    int64_t present; /* the channel itself, or the added one of its innovations */
} choice;

typedef struct memory_work {
    vc_study *study;
    int64_t channels;   /* that the recordings were given with */
    vc_own_past *pasts; /* [recording][channel] */
    choice *choices;    /* [channel] */
} memory_work;

static bool for_each_channel(void (*run)(vc_call *, void *, int64_t), memory_work *work,
                             vc_call *call) {
    const int64_t count = work->study->recording_count * work->channels;
    return vc_run_host_tasks(
        call,
        (vc_host_tasks){run, work, count, vc_multiply(count, work->study->recordings->samples)});
}

/* Copies a channel less its mean, and with NaN for its gaps. Those are 0 in the recording. */
static void copy_centred(double *copy, const vc_recording *recording, int64_t channel) {
    const double *values = vc_values_of(recording, channel);
    const bool *is_missing = recording->channels[channel].is_missing;
    int64_t count = recording->samples;
    for (int64_t i = 0; is_missing && i < recording->samples; i++)
        count -= is_missing[i];
    const double mean = vc_sum(values, recording->samples) / (double)vc_max(count, 1);
    for (int64_t i = 0; i < recording->samples; i++)
        copy[i] = is_missing && is_missing[i] ? NAN : values[i] - mean;
}

static void fit_channel(vc_call *call, void *argument, int64_t index) {
    const memory_work *work = argument;
    const vc_recording *recording = &work->study->recordings[index / work->channels];
    const int64_t channel = index % work->channels;
    double *values = vc_allocate_unset(recording->samples, sizeof *values, call->error);
    if (values && vc_varies(recording, channel)) {
        copy_centred(values, recording, channel);
        vc_fit_own_past(&work->pasts[index], (vc_series){&recording->series.trials, values},
                        VC_LONGEST_PAST, call->error);
    }
    free(values);
}

static bool has_long_memory(const memory_work *work, int64_t channel) {
    const bool *is_dead = work->study->is_dead_in_a_condition;
    if (work->study->recordings->channels[channel].is_discrete || (is_dead && is_dead[channel]))
        return false;
    bool is_long = false;
    for (int64_t i = 0; i < work->study->recording_count; i++)
        is_long |= vc_has_long_memory(&work->pasts[i * work->channels + channel]);
    return is_long;
}

/* ---- The history ---- */

/* The longest history that a recording has room for. Each lag of classes multiplies the cells of a
 * table, which tells nothing if its cells hold only a few points. */
static int64_t room_for_history(const vc_study *study, const vc_recording *recording,
                                int64_t channel) {
    const vc_spans *trials = &recording->series.trials;
    if (!recording->channels[channel].is_discrete || !vc_varies(recording, channel))
        return VC_LONGEST_PAST;
    const double points_in_a_cell = 10;
    const double classes =
        1 + vc_largest_size(vc_values_of(recording, channel), recording->samples) /
                recording->series.class_gap;
    const double points =
        (double)(study->kind == VC_TIME_COURSE ? trials->count * study->request.window
                                               : recording->samples);
    return vc_max(2, (int64_t)(vc_log(points / points_in_a_cell) / vc_log(classes)));
}

/* To shorten the history for the sake of one short trial could show links backwards. In a group, a
 * trial needs two points to be shifted against itself. */
static bool check_trials(const vc_study *study, int64_t channel, int64_t history, vc_error *error) {
    const int64_t needed = history + (study->kind == VC_GROUP_LINKS ? 2 : 1);
    for (int64_t i = 0; history > 1 && i < study->recording_count; i++)
        if (study->recordings[i].series.trials.shortest < needed)
            return VC_FAIL_AT(
                error, VICINAL_BAD_DATA,
                vc_at_variable(study->recordings->channels[channel].name, -1),
                VC_HERE " needs a history of %" PRId64 ", but a trial has only %" PRId64
                        " samples; leave out trials of fewer than %" PRId64 ", or give a history",
                history, study->recordings[i].series.trials.shortest, needed);
    return true;
}

/* Each recording has a fit of its own, and all get one history. A lag costs what Schwarz's
 * criterion asks, widened for what so many fits gain by chance. */
static int64_t choose_history(const memory_work *work, int64_t channel) {
    double gains[VC_LONGEST_PAST] = {0}; /* of each lag, summed over all points */
    double points = 0;
    double fits = 0;
    int64_t longest = VC_LONGEST_PAST;
    for (int64_t i = 0; i < work->study->recording_count; i++) {
        const vc_own_past *past = &work->pasts[i * work->channels + channel];
        longest =
            vc_min(longest, room_for_history(work->study, &work->study->recordings[i], channel));
        points += (double)past->points;
        fits += past->points > 0;
        for (int64_t lag = 1; lag <= past->lags; lag++)
            gains[lag - 1] += (double)past->points * vc_gain_of_lag(past, lag);
    }
    const double cost =
        fmax(LEAST_GAIN * points, (fits - 1 + sqrt(fits) * vc_log(fmax(points, 1))) / 2);
    int64_t history = 1;
    double profit = 0; /* of the lags beyond that history */
    for (int64_t lag = 2; lag <= longest; lag++) {
        profit += gains[lag - 1] - cost;
        if (profit > 0) {
            history = lag;
            profit = 0;
        }
    }
    return history;
}

/* ---- Innovations ---- */

/* Gives the recording room for `count` channels. Each added one starts as its target, with the same
 * name and gaps. */
static bool widen_recording(vc_recording *recording, const memory_work *work, int64_t count,
                            vc_error *error) {
    const int64_t given = work->channels;
    const int64_t samples = recording->samples;
    vc_channel *channels = vc_grow(recording->channels, given, count, sizeof *channels, error);
    recording->channels = channels ? channels : recording->channels;
    vc_scaling *scalings = vc_grow(recording->scalings, given, count, sizeof *scalings, error);
    recording->scalings = scalings ? scalings : recording->scalings;
    double *values =
        vc_grow(recording->values, given, count, samples * (int64_t)sizeof *values, error);
    recording->values = values ? values : recording->values;
    if (!channels || !scalings || !values)
        return false;
    vc_job *series = &recording->series;
    series->points.arrays[0].data = values;
    series->points.arrays[0].columns = recording->channel_count = count;
    series->points.columns = (int)count;
    series->preparation.scalings = series->preparation.scalings ? scalings : NULL;
    for (int64_t target = 0; target < given; target++) {
        const int64_t added = work->choices[target].present;
        if (added < given)
            continue;
        scalings[added] = scalings[target];
        channels[added] = channels[target];
        if (channels[target].is_missing)
            channels[added].is_missing = vc_allocate_unset(samples, sizeof(bool), error);
        if (channels[added].is_missing)
            memcpy(channels[added].is_missing, channels[target].is_missing, (size_t)samples);
    }
    return vc_ok(error);
}

/* They get the size of their channel, so that they weigh in a distance as its present would. */
static void find_innovations(vc_call *call, void *argument, int64_t index) {
    const memory_work *work = argument;
    const vc_recording *recording = &work->study->recordings[index / work->channels];
    const int64_t target = index % work->channels;
    const choice chosen = work->choices[target];
    if (chosen.present < work->channels)
        return;
    const int64_t samples = recording->samples;
    double *values = vc_values_of(recording, chosen.present);
    copy_centred(values, recording, target);
    const double size = vc_mean_size(values, samples);
    vc_take_innovations((vc_series){&recording->series.trials, values}, &work->pasts[index],
                        chosen.history, call->error);
    double scale = fmin(size / vc_mean_size(values, samples), MOST_SCALE);
    /* Classes lie farther apart than any two other values, and that must stay so. */
    if (recording->series.class_gap > 0)
        scale = fmin(scale, vc_largest_size(vc_values_of(recording, target), samples) /
                                vc_largest_size(values, samples));
    for (int64_t i = 0; i < samples; i++)
        values[i] = isnan(values[i]) ? 0 : scale * values[i];
}

/* Given the past, the present and its innovation hold the same information. But neighbours match a
 * past too coarsely to explain a present that follows from it closely, and a source that the target
 * drives would seem to explain the rest. So the innovation takes the place of such a present. */
static bool choose_histories(memory_work *work, vc_call *call) {
    vc_study *study = work->study;
    int64_t channels = work->channels;
    for (vc_link *link = study->links; link < study->links + study->link_count; link++) {
        choice *chosen = &work->choices[link->target];
        if (chosen->history == 0) {
            chosen->history = choose_history(work, link->target);
            if (!check_trials(study, link->target, chosen->history, call->error))
                return false;
            const bool is_replaced = !study->recordings->channels[link->target].is_discrete &&
                                     (chosen->history > 1 || has_long_memory(work, link->target));
            chosen->present = is_replaced ? channels++ : link->target;
        }
        link->history = chosen->history;
        link->present = chosen->present;
    }
    if (channels == work->channels)
        return true;
    for (int64_t i = 0; i < study->recording_count && vc_ok(call->error); i++)
        widen_recording(&study->recordings[i], work, channels, call->error);
    return for_each_channel(find_innovations, work, call);
}

bool vc_settle_histories(vc_study *study, vc_call *call) {
    const bool chooses = vc_chooses_histories(&study->request, &call->options);
    /* Two groups allow for a memory by surrogates, and storage has none that would keep it. */
    const bool minds_memory =
        !(call->options.flags & VICINAL_AS_GIVEN) &&
        (study->kind == VC_CONDITIONS ||
         (study->kind == VC_GROUPS && study->request.measure != VICINAL_MEASURE_AIS));
    if (!chooses && !minds_memory)
        return true;
    const int64_t channels = study->recordings->channel_count;
    memory_work work = {
        study, channels,
        vc_allocate(study->recording_count * channels, sizeof *work.pasts, call->error),
        vc_allocate(channels, sizeof *work.choices, call->error)};
    if (for_each_channel(fit_channel, &work, call)) {
        for (int64_t i = 0; minds_memory && i < channels; i++)
            study->has_long_memory |= has_long_memory(&work, i);
        if (chooses)
            choose_histories(&work, call);
    }
    free(work.choices);
    free(work.pasts);
    return vc_ok(call->error);
}
