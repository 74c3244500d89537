#include "call/studies/preparation.h"

#include "base/text.h"
#include "recording/series.h"
#include "recording/time/long_memory.h"
#include "recording/time/uneven_trials.h"
#include "recording/time_axis.h"
#include "search/host_tasks.h"

#include <inttypes.h>

void vc_say_where(char *message, size_t capacity, const char *label) {
    char sentence[1024] = "";
    if (!*label)
        return;
    vc_append(sentence, sizeof sentence, "in %s, %s", label, message);
    *message = '\0';
    vc_append(message, capacity, "%s", sentence);
}

/* ---- Each recording ---- */

typedef struct preparation {
    vc_study_input *inputs;
    vc_recording *recordings;
    int64_t count;
    bool evens_trials, takes_out_responses, is_before_pooling;
} preparation;

static void check_times(const vc_study_input *given, const vc_recording *recording,
                        vc_error *error) {
    const vicinal_value *times = given->times;
    if (!times || times->kind == VICINAL_KIND_NULL || (given->options.flags & VICINAL_AS_GIVEN))
        return;
    if (vc_is_well_formed(times) && times->kind == VICINAL_KIND_NUMBER && times->axes == 1 &&
        times->shape[0] == recording->samples)
        vc_check_time_axis(times->data, &recording->series.trials, error);
    else
        vc_record_error(error, VICINAL_BAD_ARGUMENT, "times must hold a number for each row");
}

static bool is_transfer_entropy(const vc_study *study) {
    const vicinal_value *of_network =
        vicinal_find(vicinal_find(study->request.links, "options"), "measure");
    const bool is_mutual_network = of_network && of_network->kind == VICINAL_KIND_TEXT &&
                                   of_network->text && strcmp(of_network->text, "mi") == 0;
    return study->request.measure == VICINAL_MEASURE_TE && !is_mutual_network;
}

/* The recording has been checked as it was given, and is prepared again if any channel changes. */
static void treat_trials(vc_recording *recording, vc_call *call, vc_study_input *given,
                         const preparation *work) {
    double *values = vc_allocate_unset(recording->samples * recording->channel_count,
                                       sizeof *values, call->error);
    for (int64_t i = 0; values && i < recording->channel_count; i++)
        vc_copy_column(values + i * recording->samples, &recording->channels[i].given, 0);
    given->has_uneven_trials =
        values && work->evens_trials &&
        vc_even_out_trials(values, recording, work->count, work->is_before_pooling, call);
    const bool was_uneven = given->has_uneven_trials && !work->is_before_pooling;
    const bool had_responses = values && work->takes_out_responses &&
                               vc_take_out_responses(values, recording, call->error);
    if (was_uneven || had_responses) {
        vicinal_array treated = recording->series.points.arrays[0];
        treated.data = values;
        vc_call again = *call;
        again.options.flags |= VICINAL_AXES_NAMED;
        vc_recording as_given = *recording;
        vc_read_channels(recording, &again, &treated, given->channels.names);
        for (int64_t i = 0; i < recording->channel_count; i++) {
            recording->channels[i].given = as_given.channels[i].given;
            recording->channels[i].has_uneven_trials = as_given.channels[i].has_uneven_trials;
        }
        vc_free_recording(&as_given);
        if (work->is_before_pooling) {
            given->array = treated;
            given->treated = values;
            return;
        }
    }
    free(values);
}

static void prepare_input(vc_call *call, void *argument, int64_t index) {
    const preparation *work = argument;
    vc_study_input *given = &work->inputs[index];
    vc_call of_recording = *call;
    of_recording.options = given->options;
    of_recording.is_analysis = true;
    if (vc_read_channels(&work->recordings[index], &of_recording, &given->array,
                         given->channels.names))
        check_times(given, &work->recordings[index], call->error);
    if ((work->evens_trials || work->takes_out_responses) &&
        work->recordings[index].series.trials.count > 1 && vc_ok(call->error))
        treat_trials(&work->recordings[index], &of_recording, given, work);
    if (vc_ok(call->error))
        given->has_long_memory = vc_has_long_memory(&work->recordings[index]);
    if (!vc_ok(call->error))
        vc_say_where(call->error->message, sizeof call->error->message, given->label);
    for (int kind = 0; kind < VC_MAX_WARNINGS; kind++)
        if (call->warnings->flags >> kind & 1)
            vc_say_where(call->warnings->kinds[kind].message, VC_WARNING_BYTES, given->label);
}

static bool prepare_inputs(vc_study *study, vc_study_input *inputs, int64_t count, vc_call *call) {
    study->recordings = vc_allocate(count, sizeof *study->recordings, call->error);
    study->recording_count = study->recordings ? count : 0;
    /* For the measures but the transfer entropy, what a trial's channels or samples share is
     * information like any other. Each of two conditions loses its own response, but they are
     * evened out once they are pooled, so that the trials of both are treated alike. */
    const bool may_treat = !(call->options.flags & VICINAL_AS_GIVEN);
    const bool is_pooled = study->kind == VC_CONDITIONS && count == 1;
    const bool is_before_pooling = study->kind == VC_CONDITIONS && !is_pooled;
    preparation work = {inputs,
                        study->recordings,
                        count,
                        .evens_trials = may_treat && is_transfer_entropy(study) &&
                                        (!is_pooled || inputs->has_uneven_trials),
                        .takes_out_responses = may_treat &&
                                               (study->kind == VC_GROUPS || is_before_pooling) &&
                                               study->request.measure != VICINAL_MEASURE_AIS,
                        .is_before_pooling = is_before_pooling};
    /* The host's threads are those of the device, and each takes whole recordings. */
    return (count <= VC_MOST_ARRAYS || vc_choose_for_call(call, VICINAL_FLOAT64)) &&
           vc_run_host_tasks(call, (vc_host_tasks){prepare_input, &work, count,
                                                   vc_multiply(count, inputs->array.rows)});
}

/* ---- Two conditions ---- */

/* A sensor that is dead in one condition would seem to lose its links there. Classes and confounds
 * may be constant in one by design. */
static bool is_dead_in_a_condition(const vc_study *study, int64_t channel) {
    bool is_dead =
        !study->recordings->channels[channel].is_discrete &&
        vc_varies(&study->recordings[0], channel) != vc_varies(&study->recordings[1], channel);
    for (int64_t i = 0; i < study->request.conditional_count; i++)
        is_dead &= study->request.conditional[i] != channel;
    return is_dead;
}

/* Both conditions have been checked by themselves, so that a message names the caller's rows. They
 * are scaled as one recording, since an exchange mixes their trials. */
static bool pool_conditions(vc_study *study, const vc_study_input *inputs, vc_tree *scratch,
                            vc_call *call) {
    study->units_in_a = study->recordings[0].series.trials.count;
    study->units_in_b = study->recordings[1].series.trials.count;
    vc_study_input pooled = {
        "the trials of a and b together",
        vc_new_columns(scratch, inputs[0].array.rows + inputs[1].array.rows, inputs->array.columns),
        call->options, .channels = inputs->channels,
        .has_uneven_trials = inputs[0].has_uneven_trials || inputs[1].has_uneven_trials};
    int64_t *lengths =
        vc_tree_allocate(scratch, study->units_in_a + study->units_in_b, sizeof *lengths);
    pooled.options.trial_lengths = lengths;
    pooled.options.trials = 0;
    pooled.options.flags |= VICINAL_AXES_NAMED;
    for (int side = 0; side < 2 && vc_ok(call->error); side++) {
        const vc_spans *trials = &study->recordings[side].series.trials;
        for (int64_t i = 0; i < trials->count; i++)
            lengths[pooled.options.trials++] = vc_span_length(trials, i);
        for (int64_t i = 0; i < pooled.array.columns; i++)
            if (!is_dead_in_a_condition(study, i)) /* which stays a constant 0 */
                vc_copy_column(vc_column_in(&pooled.array, i) + side * inputs->array.rows,
                               &inputs[side].array, i);
    }
    vc_free_recordings(study);
    return vc_ok(call->error) && prepare_inputs(study, &pooled, 1, call);
}

/* ---- The recordings of a group ---- */

/* Two groups are compared in stretches as long as their shortest recording. */
static bool check_lengths(const vc_study_input *inputs, int64_t count, vc_tree *scratch) {
    enum { MOST_SHORTFALL = 4 };
    double *lengths = vc_tree_allocate(scratch, count, sizeof *lengths);
    for (int64_t i = 0; lengths && i < count; i++)
        lengths[i] = (double)inputs[i].array.rows;
    const int64_t usual = lengths ? (int64_t)vc_median(lengths, count) : 0;
    for (const vc_study_input *given = inputs; given < inputs + count; given++)
        if (MOST_SHORTFALL * given->array.rows < usual)
            return VC_FAIL(
                scratch->error, VICINAL_BAD_DATA,
                "%s has only %" PRId64 " samples, where its group usually has %" PRId64
                ", and every estimate would be made of as few; leave it out, or set as_given",
                given->label, given->array.rows, usual);
    return vc_ok(scratch->error);
}

/* `recordings` are those of one group. */
static bool check_distinct(const vc_study_input *inputs, const vc_recording *recordings,
                           int64_t count, vc_error *error) {
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < i; j++)
            if (recordings[i].samples == recordings[j].samples &&
                memcmp(recordings[i].values, recordings[j].values,
                       (size_t)(recordings[i].samples * recordings[i].channel_count) *
                           sizeof(double)) == 0)
                return VC_FAIL(error, VICINAL_BAD_DATA,
                               "%s and %s are the same, and a repeated subject passes for "
                               "evidence; give it once, or set as_given",
                               inputs[j].label, inputs[i].label);
    return true;
}

static bool check_groups(const vc_study *study, const vc_study_input *inputs, vc_tree *scratch) {
    const int64_t in_a = study->units_in_a;
    const int64_t in_b = study->recording_count - in_a;
    return check_distinct(inputs, study->recordings, in_a, scratch->error) &&
           check_distinct(inputs + in_a, study->recordings + in_a, in_b, scratch->error) &&
           (in_b == 0 ||
            (check_lengths(inputs, in_a, scratch) && check_lengths(inputs + in_a, in_b, scratch)));
}

bool vc_prepare_recordings(vc_study *study, vc_study_input *inputs, int64_t count, vc_tree *scratch,
                           vc_call *call) {
    const bool is_as_given = call->options.flags & VICINAL_AS_GIVEN;
    const bool is_prepared = prepare_inputs(study, inputs, count, call);
    if (is_prepared && study->kind == VC_CONDITIONS)
        pool_conditions(study, inputs, scratch, call);
    else if (is_prepared && vc_is_of_recordings(study) && !is_as_given)
        check_groups(study, inputs, scratch);
    for (int64_t i = 0; i < count; i++) {
        study->has_long_memory |= inputs[i].has_long_memory && !is_as_given;
        free(inputs[i].treated);
    }
    return vc_ok(call->error);
}
