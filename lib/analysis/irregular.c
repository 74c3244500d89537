#include "analysis/irregular.h"

#include "analysis/class_entropy.h"
#include "analysis/round.h"
#include "analysis/waiting_chunks.h"
#include "base/size.h"
#include "estimate/coding.h"
#include "estimate/moments.h"
#include "estimate/series.h"
#include "points/prepare.h"

#include <inttypes.h>

typedef struct chunk_estimate {
    vc_call *call;
    const vc_embedded *outline;
    const vc_job *input;
    int64_t chunk;
    vc_progress progress;

    vc_findings columns; /* of X, Y and Z, as lagged channels */
    vc_columns variables[VC_Z + 1];
    vc_channels channels;
    vc_rows rows;

    vc_waiting_chunks waiting;
    bool waits; /* this chunk has joined those */
} chunk_estimate;

static bool has_nan(const vc_variables *points) {
    bool found = false;
    for (int i = 0; i < points->count; i++)
        for (int64_t chunk = 0;
             chunk < (vc_is_shared(&points->arrays[i]) ? 1 : points->chunks.count) && !found;
             chunk++) {
            const vicinal_array array = vc_chunk_of(&points->arrays[i], &points->chunks, chunk);
            for (int64_t row = 0; row < array.rows; row++)
                for (int64_t column = 0; column < array.columns; column++)
                    found |= isnan(vc_value_at(&array, row, column)) != 0;
        }
    return found;
}

bool vc_is_irregular(const vicinal_options *options, const vc_job *input) {
    const vc_spans *chunks = &input->points.chunks;
    const bool are_alike = !chunks->starts && vc_spans_repeat(&input->trials, chunks->longest);
    return options->discrete_count > 0 || (options->k_fraction > 0 && !are_alike) ||
           ((options->flags & VICINAL_DROP_MISSING) && has_nan(&input->points));
}

static bool is_entropy(const chunk_estimate *own) {
    return own->variables[VC_Y].count == 0;
}

/* ---- The chunk as a recording ---- */

static bool list_columns(chunk_estimate *own) {
    const vc_embedding *embedding = &own->outline->embedding;
    const vc_variables *series = &own->input->points;
    for (const vc_taps *taps = embedding->taps; taps < embedding->taps + embedding->count; taps++) {
        const int64_t first = vc_columns_in(series, (1U << taps->series) - 1);
        const int64_t width = series->arrays[taps->series].columns;
        for (int64_t i = 0; i < taps->history * width; i++)
            vc_add_finding(&own->columns,
                           vc_variable(first + i % width, taps->delay + i / width * taps->step),
                           own->call->error);
        own->variables[taps->variable].count += taps->history * width;
    }
    for (int64_t i = VC_X, first = 0; i <= VC_Z && vc_ok(own->call->error);
         first += own->variables[i++].count)
        own->variables[i].each = own->columns.each + first;
    return vc_ok(own->call->error);
}

static vicinal_array series_of(const chunk_estimate *own, int variable) {
    return vc_chunk_of(&own->input->points.arrays[variable], &own->input->points.chunks,
                       own->chunk);
}

static void copy_series(chunk_estimate *own) {
    const vc_variables *series = &own->input->points;
    vc_channels *channels = &own->channels;
    for (int i = 0, channel = 0; i < series->count; i++) {
        const vicinal_array array = series_of(own, i);
        for (int64_t column = 0; column < array.columns; column++, channel++) {
            memcpy(channels->each[channel].name, series->names[i], sizeof series->names[i]);
            vc_copy_column(channels->values + channel * channels->samples, &array, column);
        }
    }
}

/* It spoils the channels' values. */
static void warn_of_outliers(chunk_estimate *own) {
    vc_channels *channels = &own->channels;
    vc_job job = *own->input;
    job.points.chunks = vc_equal_spans(1, channels->samples);
    for (int64_t i = 0; i < channels->count; i++) {
        double *values = channels->values + i * channels->samples;
        vc_bridge_gaps(values, channels->samples);
        if (channels->each[i].is_discrete)
            memset(values, 0, (size_t)channels->samples * sizeof *values);
    }
    for (int i = 0; i < job.points.count; i++)
        job.points.arrays[i] = (vicinal_array){
            VICINAL_FLOAT64,
            0,
            channels->samples,
            job.points.arrays[i].columns,
            sizeof(double),
            channels->samples * (int64_t)sizeof(double),
            0,
            channels->values + vc_columns_in(&job.points, (1U << i) - 1) * channels->samples};
    free(vc_measure_points(own->call, &job));
}

/* So that moments and ranks are those of the points that are left. Each channel has one lag. */
static void blank_unused_samples(chunk_estimate *own) {
    const vc_channels *channels = &own->channels;
    const vicinal_finding *columns = own->columns.each;
    const int64_t skipped = own->outline->skipped_rows;
    for (int64_t trial = 0; trial < channels->trials.count; trial++) {
        double *values = channels->values + vc_span_start(&channels->trials, trial);
        const int64_t length = vc_span_length(&channels->trials, trial);
        for (int64_t time = 0; time < length + skipped; time++) {
            bool is_used = time >= skipped && time < length;
            for (int64_t i = 0; is_used && i < channels->count; i++)
                is_used = !isnan(values[i * channels->samples + time - columns[i].lag]);
            for (int64_t i = 0; !is_used && i < channels->count; i++)
                if (time >= columns[i].lag && time - columns[i].lag < length)
                    values[i * channels->samples + time - columns[i].lag] = NAN;
        }
    }
}

static bool make_channels(chunk_estimate *own) {
    const vc_job *input = own->input;
    const vc_spans *chunks = &input->points.chunks;
    const uint32_t flags = own->call->options.flags;
    vc_channels *channels = &own->channels;
    vc_error *error = own->call->error;
    *channels = (vc_channels){.model = {.theiler = input->theiler,
                                        .precision = input->precision,
                                        .preparation = input->preparation,
                                        .k = input->k}};
    if (is_entropy(own)) /* it needs the data's own units, and scales each class itself */
        channels->model.preparation = (vc_preparation){0};
    if (!vc_allocate_channels(channels, own->call, input->points.columns,
                              vc_span_length(chunks, own->chunk)) ||
        !vc_spans_within(&channels->trials, &input->trials, vc_span_start(chunks, own->chunk),
                         channels->samples, error))
        return false;
    copy_series(own);
    if (!is_entropy(own) && !(flags & VICINAL_RANKS)) {
        warn_of_outliers(own);
        copy_series(own);
    }
    if (!own->outline->embedding.scale_whole_series)
        blank_unused_samples(own);
    for (int i = 0, channel = 0; i < input->points.count; i++)
        for (int64_t column = 0; column < input->points.arrays[i].columns && vc_ok(error); column++)
            vc_prepare_channel(channels, own->call, channel++,
                               vc_at_column(input->points.names[i], 0, column),
                               vc_rank_key(input->preparation.seed, i, column));
    if (vc_ok(error))
        vc_space_classes(channels);
    return vc_ok(error);
}

/* ---- Its estimate ---- */

/* The name of X or Y if all of it is constant, else NULL. */
static const char *constant_variable(const chunk_estimate *own) {
    for (const vc_columns *columns = own->variables; columns <= own->variables + VC_Y; columns++) {
        bool varies = !vc_is_scaled(own->input) && own->channels.model.class_gap == 0;
        for (int64_t i = 0; i < columns->count; i++)
            varies |= vc_varies(&own->channels, columns->each[i].channel);
        if (!varies)
            return own->channels.each[columns->each->channel].name;
    }
    return NULL;
}

/* What the chunks do not agree in is reported as 0. */
static void report_scheme(const chunk_estimate *own, const vc_scheme *scheme) {
    vicinal_report *report = own->call->report;
    const bool same_kind = own->chunk == 0 || report->scheme == scheme->kind;
    const bool same_size = own->chunk == 0 || report->scheme_size == scheme->size;
    report->scheme = same_kind ? scheme->kind : VICINAL_SCHEME_AUTO;
    report->scheme_size = same_kind && same_size ? scheme->size : 0;
}

static double *local_values_of(const chunk_estimate *own, vc_results results) {
    const int64_t first = vc_span_start(&own->outline->job.points.chunks, own->chunk);
    return results.local_values ? results.local_values + first : NULL;
}

/* A short chunk cannot fill a device alone, unless it has surrogates. A long one is made faster by
 * the device than by the host. */
static bool wait_for_others(chunk_estimate *own, const vc_round *round, vc_results results) {
    enum { MOST_ROWS = 1 << 15 };
    vc_versions original;
    own->waits =
        own->input->points.chunks.count > 1 && round->question.surrogates == 0 &&
        own->rows.trials.rows <= MOST_ROWS &&
        vc_get_plain_original(&original, round, vc_progress_part(own->progress, 0, 0, 1)) &&
        vc_add_waiting_chunk(&own->waiting, original, own->chunk, local_values_of(own, results),
                             own->call->error);
    return own->waits;
}

/* A job gives the local values of all its versions, so for them the original goes alone. */
static void estimate_round(vc_round *round, double *values, double *local_values,
                           vc_progress progress) {
    const int64_t orders = 1 + round->question.surrogates;
    const int64_t alone = local_values ? 1 : 0;
    if (alone &&
        !vc_estimate_locally(round, (vc_results){.estimates = values, .local_values = local_values},
                             vc_progress_part(progress, 0, 1, orders)))
        return;
    if (alone < orders)
        vc_estimate_orders(round, alone, orders - alone, values + alone,
                           vc_progress_part(progress, alone, orders - alone, orders));
}

/* `values` gets the estimate, and then the null values. If the chunk waits, it and `local_values`
 * stay as they are, and the results are filled in later. */
static void ask_round(chunk_estimate *own, vc_measure measure, double *values, double *local_values,
                      vc_results results) {
    vc_call *call = own->call;
    const vicinal_options *options = &call->options;
    const vc_question question = {own->variables[VC_X],
                                  1,
                                  own->variables[VC_Y],
                                  own->variables[VC_Z],
                                  &own->rows,
                                  options->surrogates,
                                  options->first_surrogate,
                                  measure,
                                  .key = vc_random(options->seed, VC_SURROGATE_SEQUENCE)};
    vc_analyst analyst = {call, &own->channels, .recording_tag = vc_new_tag(call->engine)};
    vc_scheme outline;
    if (!vc_find_capacity(&analyst.capacity, call, own->input->precision) ||
        (options->surrogates &&
         !vc_outline_scheme(&outline, options, measure, &own->rows.trials, 0, call->error)))
        return;
    const char *constant = constant_variable(own);
    vc_round round;
    if (vc_open_round(&round, &analyst, &question, own->progress) && options->surrogates) {
        report_scheme(own, vc_scheme_of(&round, 0));
        vc_warn_of_candidate(&round, 0, vc_progress_part(own->progress, 0, 0, 1));
    }
    if (constant)
        vc_report_constant(call, constant, 0);
    else if (vc_ok(call->error) && !wait_for_others(own, &round, results) && vc_ok(call->error))
        estimate_round(&round, values, local_values, own->progress);
    vc_close_round(&round);
}

/* A point that was dropped gets NaN. */
static void spread_local_values(double *to, const double *values, const chunk_estimate *own) {
    const vc_spans *trials = &own->channels.trials;
    for (int64_t point = 0; point < own->rows.trials.rows + own->rows.dropped; point++)
        to[point] = NAN;
    for (int64_t row = 0; row < own->rows.trials.rows; row++) {
        const int64_t time = vc_time_of(&own->rows, row);
        to[time - vc_span_at(trials, time) * own->rows.skipped] = values[row];
    }
}

static void estimate_rows(chunk_estimate *own, vc_measure measure, vc_results results) {
    const int64_t surrogates = own->call->options.surrogates;
    const int64_t rows = own->rows.trials.rows;
    vc_error *error = own->call->error;
    double *values = vc_allocate(1 + surrogates, sizeof *values, error);
    double *local_values = vc_allocate(results.local_values || is_entropy(own) ? rows : 0,
                                       sizeof *local_values, error);
    if (vc_ok(error) && is_entropy(own))
        vc_estimate_class_entropy(own->call, &own->channels, &own->rows, own->input->preparation,
                                  (vc_results){.estimates = values, .local_values = local_values},
                                  own->progress);
    else if (vc_ok(error))
        ask_round(own, measure, values, results.local_values ? local_values : NULL, results);
    if (own->call->report->lone_points == rows)
        vc_record_error_at(error, VICINAL_BAD_DATA, vc_at_chunk(0),
                           "each of the %" PRId64 " points of " VC_HERE " is alone in its class; "
                           "name fewer columns as discrete, join classes, or shorten a history",
                           rows);
    if (vc_ok(error)) {
        results.estimates[own->chunk] = values[0];
        if (results.p_values)
            results.p_values[own->chunk] = vc_p_value_among(values[0], values + 1, surrogates);
        if (results.null_values)
            memcpy(results.null_values + own->chunk * surrogates, values + 1,
                   (size_t)surrogates * sizeof *values);
        if (results.local_values)
            spread_local_values(local_values_of(own, results), local_values, own);
    }
    free(local_values);
    free(values);
}

/* To all below, it is chunk 0 of a call of its own. */
static void estimate_chunk(chunk_estimate *own, vc_measure measure, vc_results results) {
    vc_call *call = own->call;
    const vicinal_report before = *call->report;
    const vc_naming naming = call->error->naming;
    call->error->naming.first_chunk = call->warnings->naming.first_chunk =
        naming.first_chunk + own->chunk;
    call->report->dropped_points = call->report->lone_points = 0;
    own->rows = (vc_rows){0};
    own->waits = false;
    if (make_channels(own) && vc_make_rows(&own->rows, &own->channels, own->outline->skipped_rows,
                                           vc_columns_of(&own->columns), call->error)) {
        vc_report_rows(call->report, &own->rows);
        estimate_rows(own, measure, results);
    }
    vc_free_rows(&own->rows);
    vc_free_channels(&own->channels);
    call->report->dropped_points += before.dropped_points;
    call->report->lone_points += before.lone_points;
    call->error->naming = call->warnings->naming = naming;
}

static bool check_series(chunk_estimate *own) {
    const vc_variables *series = &own->input->points;
    vc_error *error = own->call->error;
    for (own->chunk = 0; own->chunk < series->chunks.count; own->chunk++)
        for (int i = 0; i < series->count && vc_ok(error); i++) {
            const vicinal_array array = series_of(own, i);
            if (own->chunk == 0 || !vc_is_shared(&series->arrays[i]))
                vc_check_chunk(&array, series->names[i], own->chunk, VC_LARGEST_SCALED,
                               own->call->options.flags & VICINAL_DROP_MISSING, error);
        }
    return vc_ok(error);
}

/* Progress counts the rows of the chunks that are done, which those that wait are not. */
static void estimate_chunks(chunk_estimate *own, vc_measure measure, vc_results results) {
    const vc_spans *chunks = &own->outline->job.points.chunks;
    const vc_progress whole = vc_whole_call(own->call);
    int64_t done = 0;
    for (own->chunk = 0; own->chunk < chunks->count && vc_ok(own->call->error); own->chunk++) {
        const int64_t rows = vc_span_length(chunks, own->chunk);
        own->progress = vc_progress_part(whole, done, rows, chunks->rows);
        if (vc_report_progress(own->progress, 0, own->call->error))
            estimate_chunk(own, measure, results);
        done += own->waits ? 0 : rows;
        if (own->chunk + 1 == chunks->count || vc_are_enough_waiting(&own->waiting) ||
            !vc_ok(own->call->error)) {
            const int64_t waiting = vc_span_start(chunks, own->chunk + 1) - done;
            vc_estimate_waiting_chunks(&own->waiting, own->call, results.estimates,
                                       vc_progress_part(whole, done, waiting, chunks->rows));
            done += waiting;
        }
    }
}

bool vc_estimate_irregularly(vc_call *call, const vc_embedded *outline, vc_measure measure,
                             vc_results results) {
    chunk_estimate own = {call, outline, outline->series, .chunk = 0};
    call->has_many_jobs = outline->job.points.chunks.count > 1;
    if (list_columns(&own) && check_series(&own))
        estimate_chunks(&own, measure, results);
    free(own.columns.each);
    return vc_ok(call->error);
}
