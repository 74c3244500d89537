#include "call/studies/recordings.h"

#include "base/text.h"
#include "recording/series.h"
#include "recording/time/long_memory.h"
#include "recording/time/uneven_trials.h"
#include "recording/time_axis.h"
#include "search/host_tasks.h"

#include <inttypes.h>

/* One recording as the caller gave it. */
typedef struct input {
    char label[96]; /* by which messages call it; empty if the study has no other */
    vicinal_array array;
    vicinal_options options; /* the call's, with the recording's trials */
    vc_channel_names channels;
    const vicinal_value *times;
    double *treated; /* the values of a condition's `array`, if the study has changed them */
    bool has_long_memory;
} input;

/* Puts the label before a message, which speaks of "the recording". */
static void say_where(char *message, size_t capacity, const char *label) {
    char sentence[1024] = "";
    if (!*label)
        return;
    vc_append(sentence, sizeof sentence, "in %s, %s", label, message);
    *message = '\0';
    vc_append(message, capacity, "%s", sentence);
}

/* ---- Names ---- */

vc_channel_names vc_names_unless_numbers(const char *const *names, int64_t count, int64_t base) {
    for (int64_t i = 0; names && i < count; i++) {
        char number[24] = "";
        vc_append(number, sizeof number, "%" PRId64, base + i);
        if (strcmp(names[i], number) != 0)
            return (vc_channel_names){names, count};
    }
    return (vc_channel_names){NULL, count};
}

int64_t vc_find_name(vc_channel_names channels, const char *name) {
    for (int64_t i = 0; channels.names && i < channels.count; i++)
        if (strcmp(channels.names[i], name) == 0)
            return i;
    return -1;
}

/* ---- The caller's values ---- */

static bool read_member(vc_argument_reader *reader, const vicinal_value *record, const char *name) {
    const vicinal_value *member = vicinal_find(record, name);
    if (!member || member->kind == VICINAL_KIND_NULL)
        return true;
    const vc_option *option = vc_find_option(reader->uses, name);
    vc_set_pointer_field(&reader->parts, option->second, NULL); /* the call's own list */
    return vc_read_option(reader, option, name, member);
}

static bool read_input(input *given, const vicinal_value *value, vc_named_call *named,
                       const vc_call *call) {
    const bool is_record = vc_is_well_formed(value) && value->kind == VICINAL_KIND_RECORD;
    const vicinal_value *record = is_record ? value : NULL;
    const vicinal_value *data = is_record ? vicinal_find(record, "data") : value;
    const vicinal_value *name = vicinal_find(record, "name");
    if (name && name->kind == VICINAL_KIND_TEXT && name->axes == 0 && name->text) {
        *given->label = '\0';
        vc_append(given->label, sizeof given->label, "%s", name->text);
    }
    if (!data || !vc_is_well_formed(data) || data->kind != VICINAL_KIND_DATA)
        return VC_FAIL(call->error, VICINAL_BAD_ARGUMENT,
                       "the recording is missing; give an array with vicinal_data, or a record "
                       "that has one as \"data\"");
    given->array = *(const vicinal_array *)data->data;
    given->options = call->options;
    given->times = vicinal_find(record, "times") ? vicinal_find(record, "times") : named->times;
    vc_extras extras = named->extras;
    vc_argument_reader reader = named->reader;
    reader.parts = (vc_parts){{[VC_IN_OPTIONS] = &given->options, [VC_IN_EXTRAS] = &extras}};
    if (!vc_check_array(&given->array, "the recording", call->error) ||
        !read_member(&reader, record, "trials") || !read_member(&reader, record, "names"))
        return false;
    if (extras.names && extras.name_count != given->array.columns)
        return VC_FAIL_AT(call->error, VICINAL_BAD_ARGUMENT, vc_at_option("names"),
                          "there are %" PRId64 " names for %" PRId64 " channels", extras.name_count,
                          given->array.columns);
    given->channels =
        vc_names_unless_numbers(extras.names, given->array.columns, named->context->index_base);
    return true;
}

/* Returns how many recordings one of the command's arrays holds. */
static int64_t count_in(const vc_study *study, const vicinal_value *array) {
    if (!vc_is_of_recordings(study))
        return 1;
    return vc_is_well_formed(array) && array->kind == VICINAL_KIND_LIST ? array->shape[0]
                                                                        : array->kind != 0;
}

static bool read_inputs(input *next, int array, const vc_study *study, vc_named_call *named,
                        const vc_call *call) {
    const vicinal_value *all = &named->arrays[array];
    const bool is_list = vc_is_of_recordings(study) && all->kind == VICINAL_KIND_LIST;
    for (int64_t i = 0; i < count_in(study, all); i++, next++) {
        if (vc_is_of_recordings(study))
            vc_append(next->label, sizeof next->label, "recording %" PRId64 "%s",
                      i + named->context->index_base,
                      study->kind == VC_GROUP_LINKS ? ""
                      : array                       ? " of b"
                                                    : " of a");
        else if (study->kind == VC_CONDITIONS)
            vc_append(next->label, sizeof next->label, "condition %s", array ? "b" : "a");
        if (!read_input(next, is_list ? &vc_members(all)[i] : all, named, call)) {
            say_where(call->error->message, sizeof call->error->message, next->label);
            return false;
        }
    }
    return true;
}

/* ---- Matching the channels ---- */

static bool refuse_channel(const input *having, const input *lacking, int64_t channel,
                           vc_error *error) {
    return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("names"),
                      "the channels differ: %s has '%.80s', and %s does not; give the channels "
                      "that all recordings have",
                      having->label, having->channels.names[channel], lacking->label);
}

static bool check_same_channels(const input *first, const input *other, vc_error *error) {
    for (int64_t i = 0; other->channels.names && first->channels.names && i < first->channels.count;
         i++)
        if (vc_find_name(other->channels, first->channels.names[i]) < 0)
            return refuse_channel(first, other, i, error);
    for (int64_t i = 0; first->channels.names && other->channels.names && i < other->channels.count;
         i++)
        if (vc_find_name(first->channels, other->channels.names[i]) < 0)
            return refuse_channel(other, first, i, error);
    return first->channels.count == other->channels.count ||
           VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                   "the channels differ: %s has %" PRId64 ", and %s has %" PRId64
                   "; give the channels that all recordings have",
                   first->label, first->channels.count, other->label, other->channels.count);
}

/* Makes room for an array whose columns lie one after the other. */
static vicinal_array new_columns(vc_tree *scratch, int64_t rows, int64_t columns) {
    vicinal_array array =
        vc_dense_array(vc_tree_allocate(scratch, vc_multiply(rows, columns), sizeof(double)),
                       VICINAL_FLOAT64, rows, columns);
    array.row_stride = sizeof(double);
    array.column_stride = rows * (int64_t)sizeof(double);
    return array;
}

static double *column_in(const vicinal_array *array, int64_t column) {
    return (double *)vc_column_of(array, column).data;
}

/* A recording whose channels are in another order is copied into that of the first with names. */
static bool match_channels(input *inputs, int64_t count, vc_tree *scratch) {
    const input *model = inputs;
    while (!model->channels.names && model < inputs + count - 1)
        model++;
    model = model->channels.names ? model : inputs;
    for (input *other = inputs; other < inputs + count; other++) {
        if (!check_same_channels(model, other, scratch->error))
            return false;
        bool is_in_order = true;
        for (int64_t i = 0; other->channels.names && i < model->channels.count; i++)
            is_in_order &= strcmp(other->channels.names[i], model->channels.names[i]) == 0;
        if (!is_in_order) {
            const vicinal_array copy =
                new_columns(scratch, other->array.rows, other->array.columns);
            for (int64_t i = 0; copy.data && i < copy.columns; i++)
                vc_copy_column(column_in(&copy, i), &other->array,
                               vc_find_name(other->channels, model->channels.names[i]));
            other->array = copy;
        }
        other->channels = model->channels;
    }
    return vc_ok(scratch->error);
}

/* ---- Preparing ---- */

typedef struct preparation {
    input *inputs;
    vc_recording *recordings;
    int64_t count;
    bool evens_trials, takes_out_responses, keeps_treated;
} preparation;

static void check_times(const input *given, const vc_recording *recording, vc_error *error) {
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
static void treat_trials(vc_recording *recording, vc_call *call, input *given,
                         const preparation *work) {
    double *values = vc_allocate_unset(recording->samples * recording->channel_count,
                                       sizeof *values, call->error);
    for (int64_t i = 0; values && i < recording->channel_count; i++)
        vc_copy_column(values + i * recording->samples, &recording->channels[i].given, 0);
    const bool was_uneven =
        values && work->evens_trials && vc_even_out_trials(values, recording, work->count, call);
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
        if (work->keeps_treated) {
            given->array = treated;
            given->treated = values;
            return;
        }
    }
    free(values);
}

static void prepare_input(vc_call *call, void *argument, int64_t index) {
    const preparation *work = argument;
    input *given = &work->inputs[index];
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
        say_where(call->error->message, sizeof call->error->message, given->label);
    for (int kind = 0; kind < VC_MAX_WARNINGS; kind++)
        if (call->warnings->flags >> kind & 1)
            say_where(call->warnings->kinds[kind].message, VC_WARNING_BYTES, given->label);
}

static bool prepare_inputs(vc_study *study, input *inputs, int64_t count, vc_call *call) {
    study->recordings = vc_allocate(count, sizeof *study->recordings, call->error);
    study->recording_count = study->recordings ? count : 0;
    /* For the measures but the transfer entropy, what a trial's channels or samples share is
     * information like any other. Two conditions are treated before they are pooled. */
    const bool may_treat =
        !(call->options.flags & VICINAL_AS_GIVEN) && !(study->kind == VC_CONDITIONS && count == 1);
    preparation work = {inputs,
                        study->recordings,
                        count,
                        may_treat && is_transfer_entropy(study),
                        may_treat && vc_is_contrast(study) &&
                            study->request.measure != VICINAL_MEASURE_AIS,
                        study->kind == VC_CONDITIONS};
    /* The host's threads are those of the device, and each takes whole recordings. */
    return (count <= VC_MOST_ARRAYS || vc_choose_for_call(call, VICINAL_FLOAT64)) &&
           vc_run_host_tasks(call, (vc_host_tasks){prepare_input, &work, count,
                                                   vc_multiply(count, inputs->array.rows)});
}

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
static bool pool_conditions(vc_study *study, const input *inputs, vc_tree *scratch, vc_call *call) {
    study->units_in_a = study->recordings[0].series.trials.count;
    study->units_in_b = study->recordings[1].series.trials.count;
    input pooled = {
        "the trials of a and b together",
        new_columns(scratch, inputs[0].array.rows + inputs[1].array.rows, inputs->array.columns),
        call->options, .channels = inputs->channels};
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
                vc_copy_column(column_in(&pooled.array, i) + side * inputs->array.rows,
                               &inputs[side].array, i);
    }
    vc_free_recordings(study);
    return vc_ok(call->error) && prepare_inputs(study, &pooled, 1, call);
}

/* ---- The recordings of a group ---- */

/* Two groups are compared in stretches as long as their shortest recording. */
static bool check_lengths(const input *inputs, int64_t count, vc_tree *scratch) {
    enum { MOST_SHORTFALL = 4 };
    double *lengths = vc_tree_allocate(scratch, count, sizeof *lengths);
    for (int64_t i = 0; lengths && i < count; i++)
        lengths[i] = (double)inputs[i].array.rows;
    const int64_t usual = lengths ? (int64_t)vc_median(lengths, count) : 0;
    for (const input *given = inputs; given < inputs + count; given++)
        if (MOST_SHORTFALL * given->array.rows < usual)
            return VC_FAIL(
                scratch->error, VICINAL_BAD_DATA,
                "%s has only %" PRId64 " samples, where its group usually has %" PRId64
                ", and every estimate would be made of as few; leave it out, or set as_given",
                given->label, given->array.rows, usual);
    return vc_ok(scratch->error);
}

/* `recordings` are those of one group. */
static bool check_distinct(const input *inputs, const vc_recording *recordings, int64_t count,
                           vc_error *error) {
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

static bool check_groups(const vc_study *study, const input *inputs, vc_tree *scratch) {
    const int64_t in_a = study->units_in_a;
    const int64_t in_b = study->recording_count - in_a;
    return check_distinct(inputs, study->recordings, in_a, scratch->error) &&
           check_distinct(inputs + in_a, study->recordings + in_a, in_b, scratch->error) &&
           (in_b == 0 ||
            (check_lengths(inputs, in_a, scratch) && check_lengths(inputs + in_a, in_b, scratch)));
}

bool vc_read_recordings(vc_study *study, vc_channel_names *channels, vc_named_call *named,
                        vc_call *call) {
    vc_tree *scratch = named->reader.scratch;
    const bool has_b = vc_is_contrast(study);
    const int64_t in_a = count_in(study, &named->arrays[0]);
    const int64_t in_b = has_b ? count_in(study, &named->arrays[1]) : 0;
    if (in_a == 0 || (has_b && in_b == 0))
        return VC_FAIL(call->error, VICINAL_BAD_ARGUMENT, "the group %s has no recordings",
                       in_a ? "b" : "a");
    input *inputs = vc_tree_allocate(scratch, in_a + in_b, sizeof *inputs);
    if (inputs && read_inputs(inputs, 0, study, named, call) &&
        (!has_b || read_inputs(inputs + in_a, 1, study, named, call)) &&
        match_channels(inputs, in_a + in_b, scratch) &&
        prepare_inputs(study, inputs, in_a + in_b, call)) {
        *channels = inputs->channels;
        study->units_in_a = in_a;
        study->units_in_b = study->kind == VC_GROUP_LINKS ? in_a : in_b;
        if (study->kind == VC_CONDITIONS)
            pool_conditions(study, inputs, scratch, call);
        else if (vc_is_of_recordings(study) && !(call->options.flags & VICINAL_AS_GIVEN))
            check_groups(study, inputs, scratch);
    }
    for (int64_t i = 0; inputs && i < in_a + in_b; i++) {
        study->has_long_memory |=
            inputs[i].has_long_memory && !(call->options.flags & VICINAL_AS_GIVEN);
        free(inputs[i].treated);
    }
    return vc_ok(call->error);
}

void vc_free_recordings(vc_study *study) {
    while (study->recording_count > 0)
        vc_free_recording(&study->recordings[--study->recording_count]);
    free(study->recordings);
    study->recordings = NULL;
}
