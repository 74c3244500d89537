#include "points/prepare.h"

#include "base/memory.h"
#include "base/size.h"
#include "points/box.h"
#include "points/output.h"

#include <float.h>

static vc_moments moments_of_block(const vicinal_array *chunk, int64_t column, int64_t first,
                                   int count) {
    double values[VC_MOMENT_FAN];
    vicinal_array rows = vc_rows_of(chunk, first, count);
    vc_copy_column(values, &rows, column);
    return vc_block_moments(values, count);
}

/* The moments of the rows from `first`, at most `span` of them. Six levels cover any chunk. */
// NOLINTNEXTLINE(misc-no-recursion)
static vc_moments moments_of(const vicinal_array *chunk, int64_t column, int64_t first,
                             int64_t span) {
    const int64_t end = vc_min(first + span, chunk->rows);
    if (span == VC_MOMENT_FAN)
        return moments_of_block(chunk, column, first, (int)(end - first));
    vc_moments parts[VC_MOMENT_FAN] = {0};
    int count = 0;
    for (int64_t row = first; row < end; row += span / VC_MOMENT_FAN)
        parts[count++] = moments_of(chunk, column, row, span / VC_MOMENT_FAN);
    return vc_merge_moments(parts, count);
}

vc_scaling vc_column_scaling(const vicinal_array *chunk, int64_t column) {
    int64_t span = VC_MOMENT_FAN;
    while (span < chunk->rows)
        span *= VC_MOMENT_FAN;
    return vc_scaling_of(moments_of(chunk, column, 0, span));
}

bool vc_measure_column(vc_scaling *scaling, const vicinal_array *column, vicinal_place place,
                       vc_error *error) {
    *scaling = vc_column_scaling(column, 0);
    return !isnan(scaling->deviation) ||
           VC_FAIL_AT(error, VICINAL_BAD_DATA, place,
                      VC_HERE
                      " varies too little for its deviation to be computed; rescale the data");
}

bool vc_measure_chunks(vc_scaling *scalings, const vc_job *job, int64_t first_chunk, int64_t count,
                       vc_error *error) {
    const vc_variables *points = &job->points;
    vc_scaling *next = scalings;
    for (int64_t chunk = first_chunk; chunk < first_chunk + count; chunk++)
        for (int i = 0; i < points->count; i++) {
            const bool is_known = vc_is_shared(&points->arrays[i]) && chunk > first_chunk;
            const vicinal_array array = vc_chunk_of(&points->arrays[i], &points->chunks, chunk);
            for (int64_t j = 0; j < array.columns; j++, next++) {
                const vicinal_array column = vc_column_of(&array, j);
                if (is_known)
                    *next = next[-points->columns];
                else if (!vc_measure_column(next, &column, vc_place_in(points, i, chunk, -1, j),
                                            error))
                    return false;
            }
        }
    const vc_scaling_review *review = job->preparation.review;
    if (review)
        review->correct(review->reviewer, scalings, first_chunk, count);
    return vc_ok(error);
}

uint64_t vc_noise_key(uint64_t seed, int variable, int64_t column) {
    return vc_random(vc_random(vc_random(seed, VC_NOISE_SEQUENCE), (uint64_t)variable),
                     (uint64_t)column);
}

double vc_largest_coordinate(const vc_job *job) {
    double largest = job->precision == VICINAL_FLOAT32 ? FLT_MAX : DBL_MAX;
    const vc_metric *metric = vc_metric_of(job);
    if (!metric->adds)
        return largest / 2;
    /* A power of two, which float32 holds too. Half of the range is left for roundings. */
    const double term = largest / 2 / job->points.columns;
    return ldexp(1, ilogb((metric->squares ? sqrt(term) : term) / 2));
}

double vc_largest_input(const vc_job *job) {
    return vc_is_scaled(job) ? VC_LARGEST_SCALED : vc_largest_coordinate(job);
}

double vc_least_difference(const vc_job *job) {
    return sqrt(job->precision == VICINAL_FLOAT32 ? FLT_MIN : DBL_MIN);
}

double vc_least_coordinate(const vc_job *job) {
    return vc_least_difference(job) /
           (job->precision == VICINAL_FLOAT32 ? FLT_EPSILON : DBL_EPSILON);
}

bool vc_is_within(const vicinal_array *array, double largest, bool allows_nan) {
    const vicinal_array lines = vc_in_long_rows(array);
    for (int64_t row = 0; row < lines.rows; row++)
        for (int64_t column = 0; column < lines.columns; column++) {
            const double size = fabs(vc_value_at(&lines, row, column));
            if (allows_nan ? size > largest : !(size <= largest))
                return false;
        }
    return true;
}

bool vc_check_chunk(const vicinal_array *array, vicinal_place origin, double largest,
                    vc_nan_rule nan_rule, vc_error *error) {
    const bool allows_nan = nan_rule == VC_NAN_DROPPED;
    if (vc_is_within(array, largest, allows_nan))
        return true;
    for (int64_t row = 0; row < array->rows; row++)
        for (int64_t column = 0; column < array->columns; column++) {
            const double value = vc_value_at(array, row, column);
            if (fabs(value) <= largest || (allows_nan && isnan(value)))
                continue;
            const vicinal_place place =
                vc_at_cell(origin.variable, origin.chunk, row, origin.column + column);
            if (isnan(value))
                return VC_FAIL_AT(error, VICINAL_BAD_DATA, place,
                                  VC_HERE " is NaN; remove that row or fill the value in%s",
                                  nan_rule == VC_NAN_DROPPABLE ? ", or set missing to \"drop\""
                                                               : "");
            if (isinf(value))
                return VC_FAIL_AT(error, VICINAL_BAD_DATA, place,
                                  VC_HERE " is infinite; remove that row or fill the value in");
            return VC_FAIL_AT(error, VICINAL_BAD_DATA, place,
                              VC_HERE " is %g, too large: beyond %g, distances or deviations could "
                                      "overflow; rescale the data",
                              value, largest);
        }
    return true;
}

bool vc_check_input(const vc_job *job, const vc_variables *variables, int64_t chunk,
                    vc_error *error) {
    const vc_nan_rule nan_rule = job->tallies ? VC_NAN_DROPPABLE : VC_NAN_REFUSED;
    int64_t column = 0;
    for (int i = 0; i < variables->count; column += variables->arrays[i++].columns) {
        if (chunk > 0 && vc_is_shared(&variables->arrays[i]))
            continue;
        const vicinal_array array = vc_chunk_of(&variables->arrays[i], &variables->chunks, chunk);
        const vicinal_place origin = vc_place_in(variables, i, chunk, -1, 0);
        if (!vc_check_chunk(&array, origin, vc_largest_input(job), nan_rule, error) ||
            (job->periods &&
             !vc_check_in_box(&array, origin, job->periods + column, job->precision, error)))
            return false;
    }
    return true;
}

/* One variable of one chunk on its way into `destination`. */
typedef struct chunk_part {
    vicinal_array array;
    const vc_variables *variables;
    int variable;
    int64_t chunk;
    const vc_scaling *scalings; /* of its columns; NULL if the job is not scaled */
    vicinal_output destination;
} chunk_part;

static bool refuse_prepared_value(vicinal_place place, double largest, vc_error *error) {
    return VC_FAIL_AT(error, VICINAL_BAD_DATA, place,
                      VC_HERE " is too large after centring and noise: beyond %g, distances could "
                              "overflow; rescale or normalise the data",
                      largest);
}

static bool scale_column(const vc_job *job, const chunk_part *part, int64_t column,
                         vc_error *error) {
    const vc_scaling scaling = part->scalings ? part->scalings[column] : (vc_scaling){0};
    const vc_preparation *preparation = &job->preparation;
    uint64_t noise_key = vc_noise_key(preparation->seed, part->variable, column);
    double largest = vc_largest_coordinate(job);
    for (int64_t row = 0; row < part->array.rows; row++) {
        double value = vc_value_at(&part->array, row, column);
        if (vc_is_scaled(job))
            value = vc_scale(value, scaling, preparation->normalise, preparation->noise, noise_key,
                             row);
        if (fabs(value) > largest)
            return refuse_prepared_value(
                vc_place_in(part->variables, part->variable, part->chunk, row, column), largest,
                error);
        vc_put(&part->destination, row * part->array.columns + column, value);
    }
    return true;
}

/* `chunk` of the input becomes chunk `place` of the prepared variables. `scalings` are its own. */
static void prepare_chunk(vc_prepared *prepared, const vc_job *job, const vc_variables *variables,
                          int64_t chunk, int64_t place, const vc_scaling *scalings,
                          vc_error *error) {
    int64_t first_column = 0;
    for (int i = 0; i < variables->count; first_column += variables->arrays[i++].columns) {
        if (vc_is_shared(&variables->arrays[i]) && place > 0)
            continue;
        const vicinal_array room =
            vc_chunk_of(&prepared->variables.arrays[i], &prepared->variables.chunks, place);
        const chunk_part part = {vc_chunk_of(&variables->arrays[i], &variables->chunks, chunk),
                                 variables,
                                 i,
                                 chunk,
                                 scalings ? scalings + first_column : NULL,
                                 {.type = job->precision, .data = (void *)room.data}};
        for (int64_t column = 0; column < part.array.columns && vc_ok(error); column++)
            scale_column(job, &part, column, error);
    }
}

static void prepare_chunks(vc_prepared *prepared, const vc_job *job, const vc_variables *variables,
                           int64_t first, vc_error *error) {
    const int64_t count = prepared->variables.chunks.count;
    const int64_t columns = variables->columns;
    const vc_scaling_review *review = job->preparation.review;
    for (int64_t chunk = first; chunk < first + count && vc_ok(error); chunk++)
        vc_check_input(job, variables, chunk, error);
    const vc_scaling *scalings =
        job->preparation.scalings ? job->preparation.scalings + first * columns : NULL;
    vc_scaling *measured = NULL;
    if (vc_needs_moments(job))
        scalings = measured = vc_allocate(count * columns, sizeof *measured, error);
    if (measured && vc_ok(error) && vc_measure_chunks(measured, job, first, count, error) && review)
        memcpy(review->scalings + first * columns, measured,
               (size_t)(count * columns) * sizeof *measured);
    for (int64_t place = 0; place < count && vc_ok(error); place++)
        prepare_chunk(prepared, job, variables, first + place, place,
                      scalings ? scalings + place * columns : NULL, error);
    free(measured);
}

/* Row i takes its value from `sources[i]`, if there is such a list. Returns the first row whose
 * value is too large, or else their number. */
static int32_t gather_column(vicinal_array room, const vc_table *table, vc_column column,
                             const int32_t *sources, double largest) {
    const double *recording = table->recording;
    const int32_t *times = table->times;
    const int32_t *part = table->part;
    char *cell = (char *)room.data;
    int32_t row = 0;
    for (; row < room.rows; row++, cell += room.row_stride) {
        const double value = vc_gather(recording, times, column, sources ? sources[row] : row,
                                       part ? part[row] : row);
        if (!(fabs(value) <= largest))
            break;
        if (room.type == VICINAL_FLOAT32)
            *(float *)cell = (float)value;
        else
            *(double *)cell = value;
    }
    return row;
}

/* What cl/table does: makes chunk `place` of the prepared variables out of a table's recording. */
static void prepare_version(vc_prepared *prepared, const vc_job *job, int64_t version,
                            int64_t place, vc_error *error) {
    const vc_table *table = job->table;
    const vc_variables *variables = &prepared->variables;
    const vc_column *columns = table->columns + version % table->candidates * variables->columns;
    const double largest = vc_largest_coordinate(job);
    for (int i = 0; i < (place == 0 ? variables->count : table->reordered_variables); i++) {
        const bool is_reordered = i < table->reordered_variables && version >= table->candidates;
        int32_t *map = is_reordered ? vc_map_of_version(table, version, i, error) : NULL;
        vicinal_array room = vc_chunk_of(&variables->arrays[i], &variables->chunks, place);
        for (int64_t column = 0; column < room.columns && vc_ok(error); column++) {
            const int32_t row = gather_column(vc_column_of(&room, column), table, *columns++,
                                              map ? map : table->part, largest);
            if (row < room.rows)
                refuse_prepared_value(
                    vc_place_in(variables, i, version % table->candidates, row, column), largest,
                    error);
        }
        free(map);
    }
}

static bool make_room(vc_prepared *prepared, vicinal_type precision, vc_error *error) {
    vc_variables *variables = &prepared->variables;
    int64_t cells = 0;
    for (int i = 0; i < variables->count; i++) {
        vicinal_array *array = &variables->arrays[i];
        array->rows = vc_is_shared(array) ? variables->chunks.longest : variables->chunks.rows;
        cells = vc_add(cells, array->rows * array->columns);
    }
    prepared->values = vc_allocate(cells, vc_type_bytes(precision), error);
    if (!prepared->values)
        return false;

    const char *next = prepared->values;
    for (int i = 0; i < variables->count; i++) {
        vicinal_array *array = &variables->arrays[i];
        uint32_t flags = array->flags;
        *array = vc_dense_array(next, precision, array->rows, array->columns);
        array->flags = flags;
        next += array->rows * array->row_stride;
    }
    return true;
}

bool vc_prepare(vc_prepared *prepared, const vc_job *job, const vc_variables *variables,
                int64_t chunk, vc_error *error) {
    *prepared = (vc_prepared){.variables = *variables};
    if (chunk != VC_ALL_CHUNKS)
        prepared->variables.chunks = vc_equal_spans(1, vc_span_length(&variables->chunks, chunk));
    if (!make_room(prepared, job->precision, error))
        return false;

    int64_t first = chunk == VC_ALL_CHUNKS ? 0 : chunk;
    if (!job->table)
        prepare_chunks(prepared, job, variables, first, error);
    for (int64_t place = 0; job->table && place < prepared->variables.chunks.count && vc_ok(error);
         place++)
        prepare_version(prepared, job, job->first_version + first + place, place, error);
    return vc_ok(error);
}

void vc_free_prepared(vc_prepared *prepared) {
    free(prepared->values);
}
