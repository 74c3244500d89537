#include "call/studies/recordings.h"

#include "base/text.h"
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
    const input *inputs;
    vc_recording *recordings;
    bool evens_trials;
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

/* Whether the study tests a transfer entropy against shuffled trials. For the other measures, what
 * a trial's channels or samples share is information like any other. */
static bool needs_even_trials(const vc_study *study, const vc_call *call) {
    const vicinal_value *of_network =
        vicinal_find(vicinal_find(study->request.links, "options"), "measure");
    const bool is_mutual_network = of_network && of_network->kind == VICINAL_KIND_TEXT &&
                                   of_network->text && strcmp(of_network->text, "mi") == 0;
    return (study->kind == VC_TIME_COURSE || study->kind == VC_GROUP_LINKS) &&
           study->request.measure == VICINAL_MEASURE_TE && !is_mutual_network &&
           !(call->options.flags & VICINAL_AS_GIVEN);
}

/* The recording has been checked as it was given, and is prepared again if any channel changes. */
static void even_out_recording(vc_recording *recording, vc_call *call, const input *given) {
    double *values = vc_allocate_unset(recording->samples * recording->channel_count,
                                       sizeof *values, call->error);
    if (values && vc_even_out_trials(values, recording, call)) {
        vicinal_array evened = recording->series.points.arrays[0];
        evened.data = values;
        vc_call again = *call;
        again.options.flags |= VICINAL_AXES_NAMED;
        vc_recording as_given = *recording;
        vc_read_channels(recording, &again, &evened, given->channels.names);
        for (int64_t i = 0; i < recording->channel_count; i++) {
            recording->channels[i].given = as_given.channels[i].given;
            recording->channels[i].has_uneven_trials = as_given.channels[i].has_uneven_trials;
        }
        vc_free_recording(&as_given);
    }
    free(values);
}

static void prepare_input(vc_call *call, void *argument, int64_t index) {
    const preparation *work = argument;
    const input *given = &work->inputs[index];
    vc_call of_recording = *call;
    of_recording.options = given->options;
    of_recording.is_analysis = true;
    if (vc_read_channels(&work->recordings[index], &of_recording, &given->array,
                         given->channels.names))
        check_times(given, &work->recordings[index], call->error);
    if (work->evens_trials && vc_ok(call->error))
        even_out_recording(&work->recordings[index], &of_recording, given);
    if (!vc_ok(call->error))
        say_where(call->error->message, sizeof call->error->message, given->label);
    for (int kind = 0; kind < VC_MAX_WARNINGS; kind++)
        if (call->warnings->flags >> kind & 1)
            say_where(call->warnings->kinds[kind].message, VC_WARNING_BYTES, given->label);
}

static bool prepare_inputs(vc_study *study, const input *inputs, int64_t count, vc_call *call) {
    study->recordings = vc_allocate(count, sizeof *study->recordings, call->error);
    study->recording_count = study->recordings ? count : 0;
    preparation work = {inputs, study->recordings, needs_even_trials(study, call)};
    /* The host's threads are those of the device, and each takes whole recordings. */
    return (count <= VC_MOST_ARRAYS || vc_choose_for_call(call, VICINAL_FLOAT64)) &&
           vc_run_host_tasks(call, (vc_host_tasks){prepare_input, &work, count,
                                                   vc_multiply(count, inputs->array.rows)});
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
            vc_copy_column(column_in(&pooled.array, i) + side * inputs->array.rows,
                           &inputs[side].array, i);
    }
    vc_free_recordings(study);
    return vc_ok(call->error) && prepare_inputs(study, &pooled, 1, call);
}

bool vc_read_recordings(vc_study *study, vc_channel_names *channels, vc_named_call *named,
                        vc_call *call) {
    vc_tree *scratch = named->reader.scratch;
    const bool has_b = study->kind == VC_CONDITIONS || study->kind == VC_GROUPS;
    const int64_t in_a = count_in(study, &named->arrays[0]);
    const int64_t in_b = has_b ? count_in(study, &named->arrays[1]) : 0;
    if (in_a == 0 || (has_b && in_b == 0))
        return VC_FAIL(call->error, VICINAL_BAD_ARGUMENT, "the group %s has no recordings",
                       in_a ? "b" : "a");
    input *inputs = vc_tree_allocate(scratch, in_a + in_b, sizeof *inputs);
    if (!inputs || !read_inputs(inputs, 0, study, named, call) ||
        (has_b && !read_inputs(inputs + in_a, 1, study, named, call)) ||
        !match_channels(inputs, in_a + in_b, scratch) ||
        !prepare_inputs(study, inputs, in_a + in_b, call))
        return false;
    *channels = inputs->channels;
    study->units_in_a = in_a;
    study->units_in_b = study->kind == VC_GROUP_LINKS ? in_a : in_b;
    return study->kind != VC_CONDITIONS || pool_conditions(study, inputs, scratch, call);
}

void vc_free_recordings(vc_study *study) {
    while (study->recording_count > 0)
        vc_free_recording(&study->recordings[--study->recording_count]);
    free(study->recordings);
    study->recordings = NULL;
}
