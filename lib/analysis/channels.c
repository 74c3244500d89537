#include "analysis/channels.h"

#include "analysis/digest.h"
#include "base/size.h"
#include "base/text.h"
#include "estimate/coding.h"
#include "estimate/moments.h"
#include "estimate/outliers.h"
#include "estimate/series.h"
#include "points/prepare.h"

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

/* ---- One channel ---- */

static bool is_constant(const double *values, int64_t count) {
    const vicinal_array array = vc_dense_array(values, VICINAL_FLOAT64, count, 1);
    return vc_is_constant(&array);
}

/* Of the channel's first `count` values. */
static void scale_values(vc_channels *channels, int64_t index, int64_t count, vicinal_place place,
                         vc_error *error) {
    vc_channel *channel = &channels->each[index];
    double *values = channels->values + index * channels->samples;
    const vicinal_array series = vc_dense_array(values, VICINAL_FLOAT64, count, 1);
    const bool normalise = channels->model.preparation.normalise;
    vc_scaling scaling;
    if (!vc_is_scaled(&channels->model)) {
        channel->deviation = !vc_is_constant(&series);
        vc_check_chunk(&series, channel->name, 0, vc_largest_input(&channels->model), false, error);
    } else if (vc_measure_column(&scaling, &series, 0, place, error)) {
        channel->has_outliers =
            vc_allow_for_outliers_in(&series, &channels->model.preparation, &scaling);
        channel->deviation = normalise ? scaling.deviation > 0 : scaling.deviation;
        const vc_scaling settled = scaling; /* which the stores cannot alias */
        for (int64_t i = 0; i < count; i++)
            values[i] = vc_centre(values[i], settled, normalise);
    }
}

/* Moves the values that are present to the front, and returns their number. */
static int64_t close_gaps(vc_channels *channels, int64_t index, vc_error *error) {
    double *values = channels->values + index * channels->samples;
    const int64_t samples = channels->samples;
    int64_t count = 0;
    while (count < samples && !isnan(values[count]))
        count++;
    bool *is_missing = count < samples ? vc_allocate(samples, sizeof(bool), error) : NULL;
    for (int64_t i = count; is_missing && i < samples; i++)
        if (isnan(values[i]))
            is_missing[i] = true;
        else
            values[count++] = values[i];
    channels->each[index].is_missing = is_missing;
    return count;
}

static void reopen_gaps(double *values, const bool *is_missing, int64_t samples, int64_t count) {
    for (int64_t i = samples - 1; is_missing && i >= count; i--)
        values[i] = is_missing[i] ? 0 : values[--count];
}

bool vc_prepare_channel(vc_channels *channels, vc_call *call, int64_t index, vicinal_place place,
                        uint64_t rank_key) {
    vc_channel *channel = &channels->each[index];
    double *values = channels->values + index * channels->samples;
    const int64_t count = close_gaps(channels, index, call->error);
    if (count > 0 && channel->is_discrete) {
        const int64_t classes = vc_number_values(values, count, call->error);
        channel->deviation = classes > 1;
        if (classes == count && count > 1)
            return VC_FAIL_AT(
                call->error, VICINAL_BAD_DATA, place,
                VC_HERE " is taken for classes, but all of its %" PRId64 " values "
                        "differ; leave it out if it labels the rows, or do not name it as discrete",
                count);
    } else if (count > 0 && (!(call->options.flags & VICINAL_RANKS) || is_constant(values, count) ||
                             vc_rank_values(values, count, rank_key, call->error)))
        scale_values(channels, index, count, place, call->error);
    if (vc_ok(call->error))
        reopen_gaps(values, channel->is_missing, channels->samples, count);
    return vc_ok(call->error);
}

/* No wider than it need be, since a tree cuts the widest column first. */
void vc_space_classes(vc_channels *channels) {
    bool has_classes = false;
    double width = 0;
    for (int64_t i = 0; i < channels->count; i++)
        has_classes |= channels->each[i].is_discrete;
    for (int64_t i = 0; has_classes && i < channels->count; i++) {
        if (channels->each[i].is_discrete)
            continue;
        const double noise = channels->model.preparation.noise * channels->each[i].deviation;
        const double largest =
            vc_largest_size(channels->values + i * channels->samples, channels->samples);
        width = fmax(width, 2 * (largest + noise));
    }
    const double gap = channels->model.class_gap = !has_classes ? 0
                                                   : width > 0  ? ldexp(2, ilogb(1.001 * width))
                                                                : 1;
    for (int64_t i = 0; i < channels->count; i++)
        for (int64_t j = 0; channels->each[i].is_discrete && j < channels->samples; j++)
            channels->values[i * channels->samples + j] *= gap;
}

bool vc_allocate_channels(vc_channels *channels, const vc_call *call, int64_t count,
                          int64_t samples) {
    const vicinal_options *options = &call->options;
    channels->each = vc_allocate(count, sizeof *channels->each, call->error);
    channels->values = vc_allocate(count * samples, sizeof *channels->values, call->error);
    if (!vc_ok(call->error))
        return false;
    channels->count = count;
    channels->samples = samples;
    channels->k_fraction = options->k_fraction;
    for (int64_t i = 0; i < count; i++)
        channels->each[i].original = i;
    for (const int64_t *column = options->discrete;
         column && column < options->discrete + options->discrete_count; column++) {
        if (*column < 0 || *column >= count)
            return VC_FAIL_AT(call->error, VICINAL_BAD_ARGUMENT, vc_at_option("discrete"),
                              "column %" PRId64 " is named as discrete, but there are %" PRId64
                              ", counted from 0",
                              *column, count);
        channels->each[*column].is_discrete = true;
    }
    return true;
}

/* ---- A recording ---- */

/* Checks the channel while its values are the caller's, and warns of outliers. */
static bool examine_channel(vc_channels *channels, vc_call *call, const vicinal_array *recording,
                            int64_t index) {
    double *values = channels->values + index * channels->samples;
    const vicinal_array array = vc_dense_array(values, VICINAL_FLOAT64, channels->samples, 1);
    const uint32_t flags = call->options.flags;
    if (!vc_check_chunk(&array, channels->each[index].name, 0, VC_LARGEST_SCALED,
                        flags & VICINAL_DROP_MISSING, call->error))
        return false;
    if (channels->each[index].is_discrete || (flags & VICINAL_RANKS))
        return true;
    vc_bridge_gaps(values, channels->samples);
    vc_job job = channels->model;
    job.points.chunks = vc_equal_spans(1, channels->samples);
    if (vc_add_variable(&job.points, &array, channels->each[index].name, call->error))
        free(vc_measure_points(call, &job));
    vc_copy_column(values, recording, index);
    return vc_ok(call->error);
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
                "its axes are trials, channels and samples, swap the last two, or name the axes",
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
            vc_digest(&channels->digest, isnan(value) ? 1 : vc_bits_of(value + 0.0)); /* never -0 */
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

    if (!vc_ok(error) || !vc_allocate_channels(channels, call, recording->columns, recording->rows))
        return false;
    copy_values(channels, recording);
    for (int64_t i = 0; i < channels->count; i++) {
        name_channel(&channels->each[i], i, names);
        if (!examine_channel(channels, call, recording, i) ||
            !vc_prepare_channel(channels, call, i, vc_at_variable(channels->each[i].name, 0),
                                vc_rank_key(call->options.seed, 0, i)))
            return false;
    }
    vc_space_classes(channels);
    if (find_copies(channels, error))
        warn_of_channels(channels, call);
    return vc_ok(error);
}

void vc_free_channels(vc_channels *channels) {
    for (int64_t i = 0; i < channels->count; i++)
        free(channels->each[i].is_missing);
    vc_free_spans(&channels->trials);
    free(channels->values);
    free(channels->each);
}
