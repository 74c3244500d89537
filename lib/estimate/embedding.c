#include "estimate/embedding.h"

#include "base/size.h"
#include "base/text.h"
#include "estimate/moments.h"
#include "points/output.h"
#include "points/prepare.h"

#include <inttypes.h>

/* The taps that make up one variable. */
typedef struct recipe {
    const vc_job *series;
    const vc_taps *first, *end;
    int64_t skipped_rows;
} recipe;

int64_t vc_rows_to_skip(const vc_embedding *embedding) {
    int64_t rows = 0;
    for (const vc_taps *taps = embedding->taps; taps < embedding->taps + embedding->count; taps++)
        rows = vc_max(rows, taps->delay + (taps->history - 1) * taps->step);
    return rows;
}

static const vicinal_array *array_of(const vc_job *series, const vc_taps *taps) {
    return &series->points.arrays[taps->series];
}

static bool check_columns(const vc_job *series, const vc_embedding *embedding, vc_error *error) {
    int64_t columns = 0;
    for (const vc_taps *taps = embedding->taps; taps < embedding->taps + embedding->count; taps++)
        columns += taps->history * array_of(series, taps)->columns;
    if (columns > VICINAL_MAX_COLUMNS)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "the embedding has %" PRId64 " columns, but at most %d are possible; "
                       "shorten a history, or give fewer series",
                       columns, VICINAL_MAX_COLUMNS);
    return true;
}

static bool check_trials(const vc_job *series, int64_t skipped_rows, vc_error *error) {
    const vc_spans *trials = &series->trials;
    if (trials->shortest > skipped_rows)
        return true;
    int64_t trial = 0;
    while (vc_span_length(trials, trial) > skipped_rows)
        trial++;
    const vc_spans *chunks = &series->points.chunks;
    int64_t chunk = vc_span_at(chunks, vc_span_start(trials, trial));
    char which[40] = "";
    if (trials->count > chunks->count)
        vc_append(which, sizeof which, "trial %" PRId64 " of ",
                  trial - vc_span_at(trials, vc_span_start(chunks, chunk)));
    return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_chunk(chunk),
                      "too few points: %s" VC_HERE " has %" PRId64
                      " rows, and the lag or embedding "
                      "reaches back %" PRId64 "; lower the lag, delay, history or step",
                      which, vc_span_length(trials, trial), skipped_rows);
}

static bool check_neighbours(const vc_job *job, vc_error *error) {
    const vc_spans *chunks = &job->points.chunks;
    int64_t needed = job->k + 2 * job->theiler + 1;
    if (chunks->shortest >= needed)
        return true;
    int64_t chunk = 0;
    while (vc_span_length(chunks, chunk) >= needed)
        chunk++;
    return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_chunk(chunk),
                      "too few points: the lag or embedding leaves " VC_HERE " with %" PRId64
                      ", and k = %" PRId64 " with a window of %" PRId64 " needs at least %" PRId64
                      "; lower one of them, or give more points",
                      vc_span_length(chunks, chunk), job->k, job->theiler, needed);
}

/* All but the data and its strides. */
static vicinal_array shape_of(const recipe *parts, const vc_spans *chunks) {
    vicinal_array shape = {.type = VICINAL_FLOAT32, .flags = VICINAL_SHARED};
    for (const vc_taps *taps = parts->first; taps < parts->end; taps++) {
        const vicinal_array *array = array_of(parts->series, taps);
        shape.columns += taps->history * array->columns;
        shape.flags &= array->flags;
        if (array->type == VICINAL_FLOAT64)
            shape.type = VICINAL_FLOAT64;
    }
    /* Other trials make other points of the same series. */
    if (shape.flags &&
        !vc_spans_repeat(&parts->series->trials, parts->series->points.chunks.longest))
        shape.flags = 0;
    shape.rows = vc_is_shared(&shape) ? chunks->longest : chunks->rows;
    return shape;
}

/* Whether three strides can describe the variable, so that it needs no copy. */
static bool is_view(const recipe *parts) {
    const vc_spans *chunks = &parts->series->points.chunks;
    return parts->end - parts->first == 1 && !chunks->starts &&
           parts->series->trials.count == chunks->count &&
           (parts->first->history == 1 || array_of(parts->series, parts->first)->columns == 1);
}

static vicinal_array view_of(const recipe *parts, vicinal_array shape) {
    const vc_taps *taps = parts->first;
    const vc_spans *chunks = &parts->series->points.chunks;
    vicinal_array view =
        vc_rows_of(array_of(parts->series, taps), parts->skipped_rows - taps->delay, shape.rows);
    view.columns = shape.columns;
    if (taps->history > 1)
        view.column_stride = -taps->step * view.row_stride;
    if (chunks->count > 1 && !vc_is_shared(&view) && view.chunk_stride == 0)
        view.chunk_stride = chunks->longest * view.row_stride;
    return view;
}

static void copy_column(const vicinal_array *from, int64_t column, vicinal_output to,
                        int64_t pitch) {
    const vicinal_array local = *from; /* the stores cannot alias it */
    if (to.type == VICINAL_FLOAT32)
        for (int64_t row = 0; row < local.rows; row++)
            ((float *)to.data)[row * pitch] = (float)vc_value_at(&local, row, column);
    else
        for (int64_t row = 0; row < local.rows; row++)
            ((double *)to.data)[row * pitch] = vc_value_at(&local, row, column);
}

/* Writes the points of times [time, time + rows) of a chunk, from `to` on. */
static void copy_points(const recipe *parts, int64_t chunk, int64_t time, int64_t rows,
                        vicinal_output to, int64_t pitch) {
    for (const vc_taps *taps = parts->first; taps < parts->end; taps++) {
        vicinal_array series =
            vc_chunk_of(array_of(parts->series, taps), &parts->series->points.chunks, chunk);
        for (int64_t i = 0; i < taps->history; i++) {
            vicinal_array delayed = vc_rows_of(&series, time - taps->delay - i * taps->step, rows);
            for (int64_t column = 0; column < series.columns; column++) {
                copy_column(&delayed, column, to, pitch);
                to.data = vc_output_at(&to, 1);
            }
        }
    }
}

static void copy_trials(const recipe *parts, vicinal_array shape, void *values) {
    enum { ROWS_IN_CACHE = 512 };
    const vc_spans *chunks = &parts->series->points.chunks;
    const vc_spans *trials = &parts->series->trials;
    vicinal_output to = {.type = shape.type, .data = values};
    for (int64_t trial = 0, copied = 0; copied < shape.rows; trial++) {
        int64_t chunk = vc_span_at(chunks, vc_span_start(trials, trial));
        int64_t start = vc_span_start(trials, trial) - vc_span_start(chunks, chunk);
        int64_t end = start + vc_span_length(trials, trial);
        for (int64_t time = start + parts->skipped_rows; time < end; time += ROWS_IN_CACHE) {
            int64_t rows = vc_min(ROWS_IN_CACHE, end - time);
            copy_points(parts, chunk, time, rows, to, shape.columns);
            to.data = vc_output_at(&to, rows * shape.columns);
            copied += rows;
        }
    }
}

static bool add_variable(vc_embedded *embedded, const recipe *parts, vc_error *error) {
    vc_variables *points = &embedded->job.points;
    const char *name = parts->series->points.names[parts->first->series];
    vicinal_array shape = shape_of(parts, &points->chunks);
    if (is_view(parts)) {
        vicinal_array view = view_of(parts, shape);
        return vc_add_variable(points, &view, name, error);
    }
    void *values = vc_allocate(shape.rows, shape.columns * vc_type_bytes(shape.type), error);
    if (!values)
        return false;
    embedded->values[points->count] = values;
    copy_trials(parts, shape, values);
    vicinal_array copy = vc_dense_array(values, shape.type, shape.rows, shape.columns);
    copy.flags = shape.flags;
    return vc_add_variable(points, &copy, name, error);
}

static bool add_variables(vc_embedded *embedded, const vc_job *series,
                          const vc_embedding *embedding, vc_error *error) {
    const vc_taps *end = embedding->taps + embedding->count;
    recipe parts = {series, embedding->taps, embedding->taps, embedded->skipped_rows};
    for (; parts.first < end; parts.first = parts.end) {
        while (parts.end < end && parts.end->variable == parts.first->variable)
            parts.end++;
        if (!add_variable(embedded, &parts, error))
            return false;
    }
    return true;
}

/* Gives each embedded column of a chunk the scaling of its series. Returns their end. */
static vc_scaling *spread_scalings(vc_scaling *to, const vc_scaling *of_series,
                                   const vc_job *series, const vc_embedding *embedding) {
    for (const vc_taps *taps = embedding->taps; taps < embedding->taps + embedding->count; taps++) {
        int first = vc_columns_in(&series->points, (1U << taps->series) - 1);
        int64_t columns = array_of(series, taps)->columns;
        for (int64_t i = 0; i < taps->history; i++, to += columns)
            memcpy(to, of_series + first, (size_t)columns * sizeof *to);
    }
    return to;
}

static bool scale_whole_series(vc_embedded *embedded, const vc_job *series,
                               const vc_embedding *embedding, vc_call *call) {
    vc_error *error = call->error;
    int64_t chunks = series->points.chunks.count;
    vc_scaling *of_series = vc_measure_points(call, series);
    vc_scaling *next =
        vc_allocate(chunks, embedded->job.points.columns * (int64_t)sizeof *next, error);
    embedded->job.preparation.scalings = embedded->scalings = next;
    for (int64_t chunk = 0; of_series && next && chunk < chunks; chunk++)
        next = spread_scalings(next, of_series + chunk * series->points.columns, series, embedding);
    free(of_series);
    return vc_ok(error);
}

bool vc_outline_embedding(vc_embedded *embedded, const vc_job *series,
                          const vc_embedding *embedding, vc_error *error) {
    int64_t skipped_rows = vc_rows_to_skip(embedding);
    *embedded = (vc_embedded){.job = {.theiler = series->theiler,
                                      .precision = series->precision,
                                      .preparation = series->preparation,
                                      .k = series->k},
                              .series = series,
                              .embedding = *embedding,
                              .skipped_rows = skipped_rows};
    vc_job *job = &embedded->job;
    job->series = embedding->scale_whole_series ? NULL : &series->points;
    const vc_spans *trials = &series->trials;
    return check_columns(series, embedding, error) && check_trials(series, skipped_rows, error) &&
           vc_shorten_spans(&job->trials, trials, trials, skipped_rows, error) &&
           vc_shorten_spans(&job->points.chunks, &series->points.chunks, trials, skipped_rows,
                            error) &&
           check_neighbours(job, error);
}

bool vc_embed(vc_embedded *embedded, const vc_job *series, const vc_embedding *embedding,
              vc_call *call) {
    vc_error *error = call->error;
    return vc_outline_embedding(embedded, series, embedding, error) &&
           add_variables(embedded, series, embedding, error) &&
           (embedding->scale_whole_series && vc_is_scaled(series)
                ? scale_whole_series(embedded, series, embedding, call)
                : vc_check_series(call, &series->points, vc_largest_input(series), false));
}

vc_embedded vc_as_embedded(const vc_job *points) {
    vc_embedded embedded = {.job = *points, .series = points};
    for (int i = 0; i < points->points.count; i++)
        vc_add_taps(&embedded.embedding, (vc_taps){i, i, 0, 1, 1});
    return embedded;
}

void vc_free_embedded(vc_embedded *embedded) {
    free(embedded->scalings);
    for (int i = 0; i < VC_LENGTH(embedded->values); i++)
        free(embedded->values[i]);
    vc_free_spans(&embedded->job.points.chunks);
    vc_free_spans(&embedded->job.trials);
}
