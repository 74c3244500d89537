#include "call/studies/preparation.h"

#include "base/text.h"
#include "recording/series.h"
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

/* What is taken out of a recording, if it is found there. */
typedef struct treatment {
    bool uneven_trials, evoked_responses;
} treatment;

typedef struct preparation {
    const vc_study_input *inputs;
    vc_recording *recordings;
    int64_t count;
    treatment takes_out;
} preparation;

static void check_times(const vc_study_input *given, const vc_recording *recording,
                        vc_error *error) {
    const vicinal_value *times = given->times;
    if (!vc_is_set(times) || (given->options.flags & VICINAL_AS_GIVEN))
        return;
    if (vc_is_well_formed(times) && times->kind == VICINAL_KIND_NUMBER && times->axes == 1 &&
        times->shape[0] == recording->samples)
        vc_check_time_axis(times->data, &recording->series.trials, error);
    else
        vc_record_error(error, VICINAL_BAD_ARGUMENT, "times must hold a number for each row");
}

static bool is_transfer_entropy(const vc_study *study) {
    const char *of_network =
        vc_text_of(vicinal_find(vicinal_find(study->request.links, "options"), "measure"));
    const bool is_mutual_network = of_network && strcmp(of_network, "mi") == 0;
    return study->request.measure == VICINAL_MEASURE_TE && !is_mutual_network;
}

/* For the measures but the transfer entropy, what a trial's channels or samples share is
 * information like any other. Only a contrast lacks surrogates that allow for a response. */
static treatment treatment_of(const vc_study *study, const vc_call *call) {
    const bool may_treat = !(call->options.flags & VICINAL_AS_GIVEN);
    return (treatment){may_treat && is_transfer_entropy(study),
                       may_treat && vc_is_contrast(study) &&
                           study->request.measure != VICINAL_MEASURE_AIS};
}

/* The recording has been checked as it was given, and is prepared again from the treated values. */
static void treat_recording(vc_recording *recording, vc_call *call, const char *const *names,
                            treatment found) {
    const int64_t samples = recording->samples;
    double *values =
        vc_allocate_unset(samples * recording->channel_count, sizeof *values, call->error);
    if (!values)
        return;
    for (int64_t i = 0; i < recording->channel_count; i++)
        vc_copy_column(values + i * samples, &recording->channels[i].given, 0);
    if (found.uneven_trials)
        vc_even_out_trials(values, recording, call);
    if (found.evoked_responses)
        vc_take_out_responses(values, samples, recording, call->error);
    vicinal_array treated = recording->series.points.arrays[0];
    treated.data = values;
    call->options.flags |= VICINAL_AXES_NAMED;
    vc_recording as_given = *recording;
    vc_read_channels(recording, call, &treated, names);
    for (int64_t i = 0; i < recording->channel_count; i++) {
        recording->channels[i].given = as_given.channels[i].given;
        recording->channels[i].has_uneven_trials = as_given.channels[i].has_uneven_trials;
        recording->channels[i].holds_its_future = as_given.channels[i].holds_its_future;
    }
    vc_free_recording(&as_given);
    free(values);
}

static void prepare_input(vc_call *call, void *argument, int64_t index) {
    const preparation *work = argument;
    const vc_study_input *given = &work->inputs[index];
    vc_recording *recording = &work->recordings[index];
    vc_call of_recording = *call;
    of_recording.options = given->options;
    of_recording.is_analysis = true;
    if (vc_read_channels(recording, &of_recording, &given->array, given->channels.names))
        check_times(given, recording, call->error);
    if (vc_ok(call->error)) {
        const treatment found = {work->takes_out.uneven_trials &&
                                     vc_find_uneven_trials(recording, work->count, call->error),
                                 work->takes_out.evoked_responses &&
                                     vc_has_evoked_response(recording, call->error)};
        if (found.uneven_trials || found.evoked_responses)
            treat_recording(recording, &of_recording, given->channels.names, found);
    }
    if (!vc_ok(call->error))
        vc_say_where(call->error->message, sizeof call->error->message, given->label);
    for (int kind = 0; kind < VC_MAX_WARNINGS; kind++)
        if (call->warnings->flags >> kind & 1)
            vc_say_where(call->warnings->kinds[kind].message, VC_WARNING_BYTES, given->label);
}

static bool prepare_inputs(vc_study *study, const vc_study_input *inputs, int64_t count,
                           treatment takes_out, vc_call *call) {
    study->recordings = vc_allocate(count, sizeof *study->recordings, call->error);
    study->recording_count = study->recordings ? count : 0;
    preparation work = {inputs, study->recordings, count, takes_out};
    /* The host's threads are those of the device, and each takes whole recordings. */
    return (count <= VC_MOST_ARRAYS || vc_choose_for_call(call, VICINAL_FLOAT64)) &&
           vc_run_host_tasks(call, (vc_host_tasks){prepare_input, &work, count,
                                                   vc_multiply(count, inputs->array.rows)});
}

/* ---- Two conditions ---- */

/* A sensor that is dead in one condition would seem to lose its links there. Classes may be
 * constant in one by design. */
static void find_dead_sensors(vc_study *study, vc_tree *scratch) {
    const vc_recording *a = &study->recordings[0];
    const vc_recording *b = &study->recordings[1];
    study->is_dead_in_a_condition = vc_tree_allocate(scratch, a->channel_count, sizeof(bool));
    for (int64_t i = 0; study->is_dead_in_a_condition && i < a->channel_count; i++)
        study->is_dead_in_a_condition[i] =
            !a->channels[i].is_discrete && vc_varies(a, i) != vc_varies(b, i);
}

/* Both conditions are checked by themselves, so that a message names the caller's rows, and each
 * loses its own response. Then they are evened out and scaled as one recording, since an exchange
 * mixes their trials. That they differ from each other is no reason to even them out. */
static void prepare_conditions(vc_study *study, const vc_study_input *inputs, vc_tree *scratch,
                               vc_call *call) {
    if (!prepare_inputs(study, inputs, 2, (treatment){0}, call))
        return;
    if (!(call->options.flags & VICINAL_AS_GIVEN))
        find_dead_sensors(study, scratch);
    study->units_in_a = study->recordings[0].series.trials.count;
    study->units_in_b = study->recordings[1].series.trials.count;
    vc_study_input pooled = {
        "the trials of a and b together",
        vc_new_columns(scratch, inputs[0].array.rows + inputs[1].array.rows, inputs->array.columns),
        call->options, .channels = inputs->channels};
    int64_t *lengths =
        vc_tree_allocate(scratch, study->units_in_a + study->units_in_b, sizeof *lengths);
    pooled.options.trial_lengths = lengths;
    pooled.options.trials = 0;
    pooled.options.flags |= VICINAL_AXES_NAMED;
    const treatment takes_out = treatment_of(study, call);
    treatment of_pool = {0};
    for (int side = 0; side < 2 && vc_ok(call->error); side++) {
        vc_recording *condition = &study->recordings[side];
        const vc_spans *trials = &condition->series.trials;
        double *values = vc_column_in(&pooled.array, 0) + side * inputs->array.rows;
        for (int64_t i = 0; i < trials->count; i++)
            lengths[pooled.options.trials++] = vc_span_length(trials, i);
        for (int64_t i = 0; i < pooled.array.columns; i++)
            vc_copy_column(values + i * pooled.array.rows, &inputs[side].array, i);
        if (takes_out.evoked_responses && vc_has_evoked_response(condition, call->error))
            vc_take_out_responses(values, pooled.array.rows, condition, call->error);
        of_pool.uneven_trials |=
            takes_out.uneven_trials && vc_find_uneven_trials(condition, 2, call->error);
    }
    vc_free_recordings(study);
    if (vc_ok(call->error))
        prepare_inputs(study, &pooled, 1, of_pool, call);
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

static bool check_distinct(const vc_study_input *inputs, const vc_recording *recordings,
                           int64_t count, vc_error *error) {
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < i; j++)
            if (recordings[i].samples == recordings[j].samples &&
                memcmp(recordings[i].values, recordings[j].values,
                       (size_t)(recordings[i].samples * recordings[i].channel_count) *
                           sizeof(double)) == 0)
                return VC_FAIL(error, VICINAL_BAD_DATA,
                               "%s and %s are the same, and the test takes each recording for new "
                               "evidence; give it once, or set as_given",
                               inputs[j].label, inputs[i].label);
    return true;
}

static bool check_groups(const vc_study *study, const vc_study_input *inputs, vc_tree *scratch) {
    const int64_t in_a = study->units_in_a;
    const int64_t in_b = study->recording_count - in_a;
    return check_distinct(inputs, study->recordings, study->recording_count, scratch->error) &&
           (in_b == 0 ||
            (check_lengths(inputs, in_a, scratch) && check_lengths(inputs + in_a, in_b, scratch)));
}

bool vc_prepare_recordings(vc_study *study, const vc_study_input *inputs, int64_t count,
                           vc_tree *scratch, vc_call *call) {
    if (study->kind == VC_CONDITIONS)
        prepare_conditions(study, inputs, scratch, call);
    else if (prepare_inputs(study, inputs, count, treatment_of(study, call), call) &&
             vc_is_of_recordings(study) && !(call->options.flags & VICINAL_AS_GIVEN))
        check_groups(study, inputs, scratch);
    return vc_ok(call->error);
}
