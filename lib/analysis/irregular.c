#include "analysis/irregular.h"

#include "analysis/class_entropy.h"
#include "analysis/round.h"
#include "analysis/waiting_chunks.h"
#include "base/size.h"
#include "estimate/coding.h"
#include "estimate/moments.h"
#include "estimate/series.h"
#include "points/prepare.h"
#include "search/host_tasks.h"

#include <inttypes.h>

typedef struct chunk_estimate {
    vc_call *call;
    const vc_embedded *outline;
    const vc_job *input;
    vc_capacity capacity;
    int64_t chunk;
    vc_progress progress;

    vc_findings columns; /* of X, Y and Z, as lagged channels */
    vc_columns variables[VC_Z + 1];
    vc_channels channels;
    vc_rows rows;

    vc_waiting_chunk **waiting; /* its place among others, if it is not to be searched alone */
} chunk_estimate;

static bool has_nan(const vc_variables *points) {
    bool found = false;
    for (int i = 0; i < points->count; i++)
        for (int64_t chunk = 0;
             chunk < (vc_is_shared(&points->arrays[i]) ? 1 : points->chunks.count) && !found;
             chunk++) {
            const vicinal_array array = vc_chunk_of(&points->arrays[i], &points->chunks, chunk);
            found = !vc_is_within(&array, INFINITY, false);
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

/* Into [channel][sample]. */
static void copy_series(double *values, const chunk_estimate *own) {
    const vc_variables *series = &own->input->points;
    for (int i = 0; i < series->count; i++) {
        const vicinal_array array = vc_chunk_of(&series->arrays[i], &series->chunks, own->chunk);
        for (int64_t column = 0; column < array.columns; column++, values += array.rows)
            vc_copy_column(values, &array, column);
    }
}

static bool has_outliers(const vc_channels *channels) {
    for (int64_t i = 0; i < channels->count; i++)
        if (channels->each[i].has_outliers)
            return true;
    return false;
}

/* The columns are measured again as they were given, since a warning names the caller's row. */
static void warn_of_outliers(vc_call *call, const chunk_estimate *own) {
    const vc_channels *channels = &own->channels;
    double *values = vc_allocate(channels->count * channels->samples, sizeof *values, call->error);
    if (!values)
        return;
    copy_series(values, own);
    for (int64_t i = 0; i < channels->count; i++)
        if (channels->each[i].is_discrete)
            memset(values + i * channels->samples, 0, (size_t)channels->samples * sizeof *values);
        else
            vc_bridge_gaps(values + i * channels->samples, channels->samples);
    vc_job job = *own->input;
    job.points.chunks = vc_equal_spans(1, channels->samples);
    for (int i = 0; i < job.points.count; i++)
        job.points.arrays[i] =
            (vicinal_array){VICINAL_FLOAT64,
                            0,
                            channels->samples,
                            job.points.arrays[i].columns,
                            sizeof(double),
                            channels->samples * (int64_t)sizeof(double),
                            0,
                            values + vc_columns_in(&job.points, (1U << i) - 1) * channels->samples};
    free(vc_measure_points(call, &job));
    free(values);
}

/* Blanks the samples that make the point at one time of a trial. */
static void blank_point(const chunk_estimate *own, double *trial, int64_t length, int64_t time) {
    for (int64_t i = 0; i < own->channels.count; i++) {
        const int64_t sample = time - own->columns.each[i].lag;
        if (sample >= 0 && sample < length)
            trial[i * own->channels.samples + sample] = NAN;
    }
}

/* So that moments and ranks are those of the points that are left. Each channel has one lag. */
static void blank_unused_samples(const chunk_estimate *own) {
    const vc_channels *channels = &own->channels;
    const int64_t skipped = own->outline->skipped_rows;
    const bool may_have_gaps = (own->call->options.flags & VICINAL_DROP_MISSING) != 0;
    for (int64_t trial = 0; trial < channels->trials.count; trial++) {
        double *values = channels->values + vc_span_start(&channels->trials, trial);
        const int64_t length = vc_span_length(&channels->trials, trial);
        for (int64_t i = 0; may_have_gaps && i < channels->count; i++) {
            const double *lagged =
                values + i * channels->samples + skipped - own->columns.each[i].lag;
            for (int64_t point = 0; point < length - skipped; point++)
                if (isnan(lagged[point]))
                    blank_point(own, values, length, skipped + point);
        }
        for (int64_t time = 0; time < skipped; time++) {
            blank_point(own, values, length, time);
            blank_point(own, values, length, length + time);
        }
    }
}

static void prepare_channel(vc_call *call, void *argument, int64_t task) {
    chunk_estimate *own = argument;
    const vc_variables *series = &own->input->points;
    int64_t column = task;
    const int variable = vc_variable_of_column(series, &column);
    memcpy(own->channels.each[task].name, series->names[variable], sizeof series->names[0]);
    vc_prepare_channel(&own->channels, call, task, vc_at_column(series->names[variable], 0, column),
                       vc_rank_key(own->input->preparation.seed, variable, column));
}

static bool make_channels(chunk_estimate *own) {
    const vc_job *input = own->input;
    const vc_spans *chunks = &input->points.chunks;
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
    copy_series(channels->values, own);
    if (!own->outline->embedding.scale_whole_series)
        blank_unused_samples(own);
    if (vc_run_host_tasks(own->call, (vc_host_tasks){prepare_channel, own, channels->count,
                                                     channels->count * channels->samples}))
        vc_space_classes(channels);
    if (vc_ok(error) && has_outliers(channels))
        warn_of_outliers(own->call, own);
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

/* Returns false if the chunk is to be estimated now: without a search, if all of it is discrete. */
static bool wait_for_others(chunk_estimate *own, const vc_round *round, vc_results results) {
    const bool *is_discrete;
    const vc_versions original = vc_original_of_round(round, &is_discrete);
    bool needs_search = !is_discrete;
    for (int i = 0; is_discrete && i < original.model->points.columns; i++)
        needs_search |= !is_discrete[i];
    if (!own->waiting || !needs_search)
        return false;
    vc_waiting_chunk *waiting = *own->waiting = vc_allocate(1, sizeof *waiting, own->call->error);
    if (waiting) {
        waiting->chunk = own->chunk;
        waiting->local_values = local_values_of(own, results);
        vc_make_waiting_chunk(waiting, own->call, original, is_discrete);
    }
    return true;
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
    vc_analyst analyst = {call, &own->channels, .capacity = own->capacity,
                          .recording_tag = vc_new_tag(call->engine)};
    vc_scheme outline;
    if (options->surrogates &&
        !vc_outline_scheme(&outline, options, measure, &own->rows.trials, 0, call->error))
        return;
    const char *constant = constant_variable(own);
    vc_round round;
    if (vc_open_round(&round, &analyst, &question, own->progress) && options->surrogates) {
        report_scheme(own, vc_scheme_of(&round, 0));
        vc_warn_of_candidate(&round, 0, vc_progress_part(own->progress, 0, 0, 1));
    }
    if (constant)
        vc_report_constant(call, constant, 0);
    else if (vc_ok(call->error) && !wait_for_others(own, &round, results))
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

/* ---- All chunks ---- */

/* Consecutive chunks that are searched together. */
typedef struct block {
    const chunk_estimate *first;
    vc_measure measure;
    vc_results results;
    vc_waiting_chunk **waiting;
} block;

static void prepare_chunk_of_block(vc_call *call, void *argument, int64_t index) {
    const block *all = argument;
    chunk_estimate own = *all->first;
    own.call = call;
    own.chunk += index;
    own.progress = vc_whole_call(call);
    own.waiting = &all->waiting[index];
    estimate_chunk(&own, all->measure, all->results);
}

static void estimate_block(const chunk_estimate *first, int64_t count, int64_t rows,
                           vc_measure measure, vc_results results) {
    vc_call *call = first->call;
    block all = {first, measure, results,
                 vc_allocate(count, sizeof(vc_waiting_chunk *), call->error)};
    if (!all.waiting)
        return;
    vc_run_host_tasks(
        call, (vc_host_tasks){prepare_chunk_of_block, &all, count, rows * first->columns.count});
    vc_estimate_waiting_chunks(call, all.waiting, count, first->capacity.most_mended,
                               results.estimates, first->progress);
    free((void *)all.waiting);
}

/* How many chunks go together, from the present one on. A short chunk cannot fill a device alone,
 * unless it has surrogates. A long one is made faster by the device than by the host. */
static int64_t chunks_in_block(const chunk_estimate *own) {
    enum { MOST_ROWS = 1 << 15, MOST_CHUNKS = 1 << 12, ENOUGH_VALUES = 1 << 22 };
    const vc_spans *chunks = &own->outline->job.points.chunks;
    if (own->call->options.surrogates > 0 || is_entropy(own))
        return 1;
    const int64_t most = vc_min(chunks->count - own->chunk, MOST_CHUNKS);
    int64_t count = 0;
    for (int64_t values = 0; count < most && values < ENOUGH_VALUES; count++) {
        const int64_t rows = vc_span_length(chunks, own->chunk + count);
        if (rows > MOST_ROWS)
            break;
        values += rows * own->columns.count;
    }
    return vc_max(count, 1);
}

static void estimate_chunks(chunk_estimate *own, vc_measure measure, vc_results results) {
    const vc_spans *chunks = &own->outline->job.points.chunks;
    vc_call *call = own->call;
    for (int64_t count; own->chunk < chunks->count && vc_ok(call->error); own->chunk += count) {
        count = chunks_in_block(own);
        const int64_t done = vc_span_start(chunks, own->chunk);
        const int64_t rows = vc_span_start(chunks, own->chunk + count) - done;
        own->progress = vc_progress_part(vc_whole_call(call), done, rows, chunks->rows);
        if (!vc_report_progress(own->progress, 0, call->error))
            return;
        if (count > 1)
            estimate_block(own, count, rows, measure, results);
        else
            estimate_chunk(own, measure, results);
    }
}

bool vc_estimate_irregularly(vc_call *call, const vc_embedded *outline, vc_measure measure,
                             vc_results results) {
    chunk_estimate own = {call, outline, outline->series, .chunk = 0};
    call->has_many_jobs = outline->job.points.chunks.count > 1;
    if (list_columns(&own) && vc_find_capacity(&own.capacity, call, own.input->precision) &&
        vc_check_series(call, &own.input->points, VC_LARGEST_SCALED,
                        call->options.flags & VICINAL_DROP_MISSING))
        estimate_chunks(&own, measure, results);
    free(own.columns.each);
    return vc_ok(call->error);
}
