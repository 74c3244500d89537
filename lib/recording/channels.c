#include "recording/channels.h"

#include "base/text.h"
#include "points/prepare.h"
#include "recording/repeats/repeats.h"
#include "recording/sideways.h"

#include <inttypes.h>
#include <stdio.h>

/* A copy in other units differs by roundings, which may be those of float32. This is the part of a
 * channel's range that is allowed for them. */
static const double COPY_TOLERANCE = 1e-5;

/* A channel as the differences from its first value, in units of the largest of those. */
typedef struct profile {
    const double *values;
    double unit;
} profile;

static profile profile_of(const vc_recording *recording, int64_t channel) {
    profile shape = {vc_values_of(recording, channel), 0};
    for (int64_t i = 1; i < recording->samples; i++)
        shape.unit = fmax(shape.unit, fabs(shape.values[i] - shape.values[0]));
    return shape;
}

/* An artefact that two channels share makes their units huge and all other values alike. So most
 * values must also agree in their own first digits. */
static bool is_multiple(profile a, profile b, double sign, int64_t samples) {
    int64_t unlike = 0;
    for (int64_t i = 1; i < samples; i++) {
        const double of_a = (a.values[i] - a.values[0]) / a.unit;
        const double difference = fabs(of_a - sign * (b.values[i] - b.values[0]) / b.unit);
        if (difference > COPY_TOLERANCE)
            return false;
        unlike += difference > fabs(of_a) / 1000;
    }
    return unlike <= samples / 10;
}

static bool find_copies(vc_recording *recording, vc_error *error) {
    profile *profiles = vc_allocate(recording->channel_count, sizeof *profiles, error);
    for (int64_t i = 0; profiles && i < recording->channel_count; i++) {
        profiles[i] = profile_of(recording, i);
        int64_t *original = &recording->channels[i].original;
        *original = i;
        for (int64_t j = 0; j < i && *original == i && vc_varies(recording, i); j++)
            if (vc_varies(recording, j) &&
                (is_multiple(profiles[i], profiles[j], 1, recording->samples) ||
                 is_multiple(profiles[i], profiles[j], -1, recording->samples)))
                *original = recording->channels[j].original;
    }
    free(profiles);
    return vc_ok(error);
}

/* One warning of a kind has to name all of its channels, as far as they fit. */
typedef struct name_list {
    char text[240];
    int64_t count, listed, first;
} name_list;

static void list_channel(name_list *list, const vc_recording *recording, int64_t index) {
    const vc_channel *channel = &recording->channels[index];
    const size_t used = strlen(list->text);
    list->first = list->count++ == 0 ? index : list->first;
    if (used + 2 * sizeof channel->name + 40 > sizeof list->text)
        return;
    vc_append(list->text, sizeof list->text, "%s%s", list->listed++ ? ", " : "", channel->name);
    if (channel->original != index)
        vc_append(list->text, sizeof list->text, " of %s",
                  recording->channels[channel->original].name);
}

static const char *end_list(name_list *list) {
    if (list->count > list->listed)
        vc_append(list->text, sizeof list->text, " and %" PRId64 " more",
                  list->count - list->listed);
    return list->text;
}

static void warn_of_channels(const vc_recording *recording, vc_call *call) {
    name_list constant = {0};
    name_list copies = {0};
    for (int64_t i = 0; i < recording->channel_count; i++)
        if (!vc_varies(recording, i) || recording->channels[i].original != i)
            list_channel(vc_varies(recording, i) ? &copies : &constant, recording, i);
    if (constant.count)
        vc_warn(call, VICINAL_WARN_CONSTANT_DATA,
                vc_at_variable(recording->channels[constant.first].name, -1),
                "a channel is constant (%s), so it has no information and no links; check its "
                "sensor, or leave it out",
                end_list(&constant));
    if (copies.count)
        vc_warn(call, VICINAL_WARN_DUPLICATE_CHANNEL,
                vc_at_variable(recording->channels[copies.first].name, -1),
                "a channel is a copy of another (%s), so the two are not tested against each "
                "other, and a network takes only the first as a source; leave the copy out",
                end_list(&copies));
}

static bool read_input(vc_recording *input, vc_call *call, const vicinal_array *array) {
    const vicinal_options *options = &call->options;
    if (!vc_check_array(array, "the recording", call->error))
        return false;
    const char *needless = options->chunks > 1        ? "chunks"
                           : options->chunk_lengths   ? "chunk_lengths"
                           : array->chunk_stride      ? "chunk_stride"
                           : options->first_surrogate ? "first_surrogate"
                                                      : NULL;
    if (needless)
        return VC_FAIL(call->error, VICINAL_BAD_ARGUMENT,
                       "%s is set, but an analysis takes one whole recording; leave it out",
                       needless);
    if (array->rows > VICINAL_MAX_CHUNK_ROWS || array->columns > INT32_MAX)
        return VC_FAIL(call->error, VICINAL_BAD_ARGUMENT,
                       "the recording has %" PRId64 " samples of %" PRId64
                       " channels, and the limit for either is %d",
                       array->rows, array->columns, VICINAL_MAX_CHUNK_ROWS);
    /* A recording may have more channels than the points of one estimate may have columns. */
    input->series.points = (vc_variables){
        .count = 1, .arrays = {*array}, .names = {"the recording"}, .columns = (int)array->columns};
    return vc_settle_input(input, call) && vc_check_recording_upright(call, input) &&
           vc_check_no_repeats(call, input);
}

/* Rows count through all trials, but an array of epochs is indexed by trial and sample. */
static void name_trial_of_row(vc_error *error, const vc_spans *trials) {
    const int64_t base = error->naming.index_base;
    const int64_t row = error->place.place.row - base;
    const int64_t trial = vc_span_at(trials, row);
    if (trials->count > 1)
        vc_append(error->message, sizeof error->message,
                  " (that row is sample %" PRId64 " of trial %" PRId64 ")",
                  base + row - vc_span_start(trials, trial), base + trial);
}

static bool name_and_check_channels(vc_recording *recording, vc_call *call,
                                    const char *const *names) {
    (void)snprintf(recording->series.points.names[0], sizeof recording->series.points.names[0],
                   "the recording");
    for (int64_t i = 0; i < recording->channel_count && vc_ok(call->error); i++) {
        vc_channel *channel = &recording->channels[i];
        if (names && names[i])
            (void)snprintf(channel->name, sizeof channel->name, "channel %s", names[i]);
        else
            (void)snprintf(channel->name, sizeof channel->name, "channel %" PRId64,
                           i + call->error->naming.index_base);
        const vicinal_array values = vc_column_of(recording->series.points.arrays, i);
        if (!vc_check_chunk(&values, vc_at_column(channel->name, 0, 0),
                            vc_largest_input(&recording->series), vc_nan_rule_of(&call->options),
                            call->error))
            name_trial_of_row(call->error, &recording->series.trials);
    }
    return vc_ok(call->error);
}

bool vc_read_channels(vc_recording *recording, vc_call *call, const vicinal_array *array,
                      const char *const *names) {
    vc_recording input = {0};
    *recording = (vc_recording){0};
    if (read_input(&input, call, array) && vc_copy_recording(recording, call, &input, 0, 1) &&
        name_and_check_channels(recording, call, names) && vc_prepare_recording(recording, call) &&
        find_copies(recording, call->error))
        warn_of_channels(recording, call);
    vc_free_recording(&input);
    return vc_ok(call->error);
}
