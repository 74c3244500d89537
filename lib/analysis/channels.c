#include "analysis/channels.h"

#include "analysis/digest.h"
#include "base/size.h"
#include "base/text.h"
#include "estimate/moments.h"

#include <inttypes.h>
#include <stdio.h>

/* Of a channel's range. A copy in other units differs by roundings, which may be those of float32.
 */
static const double COPY_TOLERANCE = 1e-5;

static void name_channel(vc_channel *channel, int64_t index, const char *const *names) {
    if (names && names[index])
        (void)snprintf(channel->name, sizeof channel->name, "channel %s", names[index]);
    else
        (void)snprintf(channel->name, sizeof channel->name, "channel %" PRId64, index);
}

static bool is_constant(const double *values, int64_t count) {
    const vicinal_array array = vc_dense_array(values, VICINAL_FLOAT64, count, 1);
    return vc_is_constant(&array);
}

/* The channel's values are still the caller's. */
static bool scale_channel(vc_channels *channels, vc_call *call, int64_t index) {
    vc_channel *channel = &channels->each[index];
    double *values = channels->values + index * channels->samples;
    const vicinal_array array = vc_dense_array(values, VICINAL_FLOAT64, channels->samples, 1);
    vc_job job = channels->model;
    job.points.chunks = vc_equal_spans(1, channels->samples);
    vc_scaling *scaling = vc_add_variable(&job.points, &array, channel->name, call->error)
                              ? vc_measure_points(call, &job)
                              : NULL;
    if (!scaling)
        return false;
    const bool normalise = job.preparation.normalise;
    if (!is_constant(values, channels->samples))
        channel->deviation = normalise || !vc_is_scaled(&job) ? 1 : scaling->deviation;
    for (int64_t i = 0; vc_is_scaled(&job) && i < channels->samples; i++)
        values[i] = vc_centre(values[i], *scaling, normalise);
    free(scaling);
    return true;
}

/* A channel as the differences from its first value, in units of the largest of those. */
typedef struct profile {
    const double *values;
    double unit;
} profile;

static profile profile_of(const vc_channels *channels, int64_t channel) {
    profile own = {channels->values + channel * channels->samples, 0};
    for (int64_t i = 1; i < channels->samples; i++)
        own.unit = fmax(own.unit, fabs(own.values[i] - own.values[0]));
    return own;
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

static bool find_copies(vc_channels *channels, vc_error *error) {
    profile *profiles = vc_allocate(channels->count, sizeof *profiles, error);
    for (int64_t i = 0; profiles && i < channels->count; i++) {
        profiles[i] = profile_of(channels, i);
        int64_t *original = &channels->each[i].original;
        *original = i;
        for (int64_t j = 0; j < i && *original == i && vc_varies(channels, i); j++)
            if (vc_varies(channels, j) &&
                (is_multiple(profiles[i], profiles[j], 1, channels->samples) ||
                 is_multiple(profiles[i], profiles[j], -1, channels->samples)))
                *original = channels->each[j].original;
    }
    free(profiles);
    return vc_ok(error);
}

/* One warning of a kind has to name all of its channels, as far as they fit. */
typedef struct name_list {
    char text[240];
    int64_t count, listed, first;
} name_list;

static void list_channel(name_list *list, const vc_channels *channels, int64_t index) {
    const vc_channel *channel = &channels->each[index];
    const size_t used = strlen(list->text);
    list->first = list->count++ == 0 ? index : list->first;
    if (used + 2 * sizeof channel->name + 40 > sizeof list->text)
        return;
    vc_append(list->text, sizeof list->text, "%s%s", list->listed++ ? ", " : "", channel->name);
    if (channel->original != index)
        vc_append(list->text, sizeof list->text, " of %s", channels->each[channel->original].name);
}

static const char *end_list(name_list *list) {
    if (list->count > list->listed)
        vc_append(list->text, sizeof list->text, " and %" PRId64 " more",
                  list->count - list->listed);
    return list->text;
}

static void warn_of_channels(const vc_channels *channels, vc_call *call) {
    name_list constant = {0};
    name_list copies = {0};
    for (int64_t i = 0; i < channels->count; i++)
        if (!vc_varies(channels, i) || channels->each[i].original != i)
            list_channel(vc_varies(channels, i) ? &copies : &constant, channels, i);
    if (constant.count)
        vc_warn(call, VICINAL_WARN_CONSTANT_DATA,
                vc_at_variable(channels->each[constant.first].name, -1),
                "a channel is constant (%s), so it has no information and no links; check its "
                "sensor, or leave it out",
                end_list(&constant));
    if (copies.count)
        vc_warn(call, VICINAL_WARN_DUPLICATE_CHANNEL,
                vc_at_variable(channels->each[copies.first].name, -1),
                "a channel is a copy of another (%s), so the two are not tested against each "
                "other, and a network takes only the first as a source; leave the copy out",
                end_list(&copies));
    /* Dense arrays of sensors can have more channels than a trial has samples, but not far more. */
    if (channels->trials.count > 1 && 2 * channels->trials.longest <= channels->count)
        vc_warn(call, VICINAL_WARN_SIDEWAYS_DATA, vc_nowhere(),
                "the recording has %" PRId64 " channels and only %" PRId64
                " samples in a trial; if "
                "its axes are trials, channels and samples, swap the last two",
                channels->count, channels->trials.longest);
    else if (channels->samples <= channels->count)
        vc_warn(call, VICINAL_WARN_SIDEWAYS_DATA, vc_nowhere(),
                "the recording has %" PRId64 " channels and only %" PRId64 " samples, since each "
                "row is taken for one sample; if the rows are channels, transpose it",
                channels->count, channels->samples);
}

static bool divide_recording(vc_channels *channels, vc_call *call, const vicinal_array *recording) {
    const vicinal_options *options = &call->options;
    const char *needless = options->chunks > 1        ? "chunks"
                           : options->chunk_lengths   ? "chunk_lengths"
                           : recording->chunk_stride  ? "chunk_stride"
                           : options->first_surrogate ? "first_surrogate"
                                                      : NULL;
    if (needless)
        return VC_FAIL(call->error, VICINAL_BAD_ARGUMENT,
                       "%s is set, but an analysis takes one whole recording; leave it out",
                       needless);
    if (recording->rows > VICINAL_MAX_CHUNK_ROWS)
        return VC_FAIL(call->error, VICINAL_BAD_ARGUMENT,
                       "the recording has %" PRId64 " samples, and the limit is %d",
                       recording->rows, VICINAL_MAX_CHUNK_ROWS);
    const vc_spans whole = vc_equal_spans(1, recording->rows);
    return vc_make_trials(&channels->trials, &whole, options, call->error);
}

static void copy_values(vc_channels *channels, const vicinal_array *recording) {
    for (int64_t sample = 0; sample < channels->samples; sample++)
        for (int64_t i = 0; i < channels->count; i++) {
            const double value = vc_value_at(recording, sample, i);
            channels->values[i * channels->samples + sample] = value;
            vc_digest(&channels->digest, vc_bits_of(value + 0.0)); /* never -0 */
        }
    vc_digest(&channels->digest, (uint64_t)channels->count);
    for (int64_t trial = 0; trial < channels->trials.count; trial++)
        vc_digest(&channels->digest, (uint64_t)vc_span_length(&channels->trials, trial));
}

bool vc_read_channels(vc_channels *channels, vc_call *call, const vicinal_array *recording,
                      const char *const *names) {
    vc_error *error = call->error;
    *channels = (vc_channels){.model = {.k = call->options.k, .theiler = call->options.theiler}};
    if (!vc_check_array(recording, "the recording", error) ||
        !divide_recording(channels, call, recording))
        return false;
    vc_job *model = &channels->model;
    model->points = (vc_variables){.count = 1, .arrays = {*recording}}; /* for its type */
    vc_settle_arithmetic(model, &call->options, true, error);
    model->points = (vc_variables){0};

    channels->count = recording->columns;
    channels->samples = recording->rows;
    channels->each = vc_allocate(channels->count, sizeof *channels->each, error);
    channels->values =
        vc_allocate(channels->count * channels->samples, sizeof *channels->values, error);
    if (!vc_ok(error))
        return false;
    copy_values(channels, recording);
    for (int64_t i = 0; i < channels->count; i++) {
        name_channel(&channels->each[i], i, names);
        if (!scale_channel(channels, call, i))
            return false;
    }
    if (find_copies(channels, error))
        warn_of_channels(channels, call);
    return vc_ok(error);
}

void vc_free_channels(vc_channels *channels) {
    vc_free_spans(&channels->trials);
    free(channels->values);
    free(channels->each);
}

bool vc_trim_trials(vc_spans *trimmed, const vc_channels *channels, int64_t skipped,
                    const char *remedy, vc_error *error) {
    const vc_spans *trials = &channels->trials;
    const vc_job *model = &channels->model;
    const int64_t needed = model->k + 2 * model->theiler + 1;
    const char *hint = channels->samples < channels->count
                           ? "; if the recording's rows are channels, transpose it"
                           : "";
    *trimmed = (vc_spans){0};
    if (trials->shortest <= skipped)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "too few points: %s has %" PRId64
                       " samples, and the lags reach back %" PRId64 "; lower %s%s",
                       trials->count > 1 ? "the shortest trial" : "the recording", trials->shortest,
                       skipped, remedy, hint);
    if (trials->rows - trials->count * skipped < needed)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "too few points: the lags leave %" PRId64 " of the %" PRId64
                       " samples, and k = %" PRId64 " with a window of %" PRId64
                       " needs at least %" PRId64 "; lower one of them, or %s%s",
                       trials->rows - trials->count * skipped, trials->rows, model->k,
                       model->theiler, needed, remedy, hint);
    return vc_shorten_spans(trimmed, trials, trials, skipped, error);
}
