#include "call/studies/recordings.h"

#include "base/text.h"
#include "call/studies/preparation.h"

#include <inttypes.h>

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
    if (!vc_is_set(member))
        return true;
    const vc_option *option = vc_find_option(reader->uses, name);
    vc_set_pointer_field(&reader->parts, option->second, NULL); /* the call's own list */
    return vc_read_option(reader, option, name, member);
}

static bool read_input(vc_study_input *given, const vicinal_value *value, vc_named_call *named,
                       const vc_call *call) {
    const bool is_record = vc_is_well_formed(value) && value->kind == VICINAL_KIND_RECORD;
    const vicinal_value *record = is_record ? value : NULL;
    const vicinal_value *data = is_record ? vicinal_find(record, "data") : value;
    const char *name = vc_text_of(vicinal_find(record, "name"));
    if (name) {
        *given->label = '\0';
        vc_append(given->label, sizeof given->label, "%s", name);
    }
    if (!data || !vc_is_well_formed(data) || data->kind != VICINAL_KIND_DATA)
        return VC_FAIL(call->error, VICINAL_BAD_ARGUMENT,
                       "the recording must be an array of real numbers, with an axis of samples, "
                       "one of channels, and at most one of trials");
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

static bool read_inputs(vc_study_input *next, int array, const vc_study *study,
                        vc_named_call *named, const vc_call *call) {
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
            vc_say_where(call->error->message, sizeof call->error->message, next->label);
            return false;
        }
    }
    return true;
}

/* ---- Matching the channels ---- */

static bool refuse_channel(const vc_study_input *having, const vc_study_input *lacking,
                           int64_t channel, vc_error *error) {
    return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("names"),
                      "the channels differ: %s has '%.80s', and %s does not; give the channels "
                      "that all recordings have",
                      having->label, having->channels.names[channel], lacking->label);
}

static bool check_same_channels(const vc_study_input *first, const vc_study_input *other,
                                vc_error *error) {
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

/* A recording whose channels are in another order is copied into that of the first with names. */
static bool match_channels(vc_study_input *inputs, int64_t count, vc_tree *scratch) {
    const vc_study_input *model = inputs;
    while (!model->channels.names && model < inputs + count - 1)
        model++;
    model = model->channels.names ? model : inputs;
    for (vc_study_input *other = inputs; other < inputs + count; other++) {
        if (!check_same_channels(model, other, scratch->error))
            return false;
        bool is_in_order = true;
        for (int64_t i = 0; other->channels.names && i < model->channels.count; i++)
            is_in_order &= strcmp(other->channels.names[i], model->channels.names[i]) == 0;
        if (!is_in_order) {
            const vicinal_array copy =
                vc_new_columns(scratch, other->array.rows, other->array.columns);
            for (int64_t i = 0; copy.data && i < copy.columns; i++)
                vc_copy_column(vc_column_in(&copy, i), &other->array,
                               vc_find_name(other->channels, model->channels.names[i]));
            other->array = copy;
        }
        other->channels = model->channels;
    }
    return vc_ok(scratch->error);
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
    vc_study_input *inputs = vc_tree_allocate(scratch, in_a + in_b, sizeof *inputs);
    if (inputs && read_inputs(inputs, 0, study, named, call) &&
        (!has_b || read_inputs(inputs + in_a, 1, study, named, call)) &&
        match_channels(inputs, in_a + in_b, scratch)) {
        *channels = inputs->channels;
        study->units_in_a = in_a;
        study->units_in_b = study->kind == VC_GROUP_LINKS ? in_a : in_b;
        vc_prepare_recordings(study, inputs, in_a + in_b, scratch, call);
    }
    return vc_ok(call->error);
}

void vc_free_recordings(vc_study *study) {
    while (study->recording_count > 0)
        vc_free_recording(&study->recordings[--study->recording_count]);
    free(study->recordings);
    study->recordings = NULL;
}
