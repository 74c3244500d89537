#include "recording/sideways.h"

#include "base/size.h"

#include <inttypes.h>

/* A series of this many columns may be [trials, samples]. If it has fewer than ROWS_FOR_A_COLUMN
 * for each, its embedding has too many dimensions for an estimate in any case. */
enum { WIDE_SERIES = 8, ROWS_FOR_A_COLUMN = 10 };

enum { SAMPLED_ROWS = 64, SAMPLED_COLUMNS = 16, ROWS_FOR_A_GLANCE = 4 };

/* Values have a memory along an axis if neighbours differ less than this part of what distant ones
 * do. Chance stays well above it in a sample of that size. */
static const double MEMORY = 0.8;

static bool are_axes_settled(const vc_call *call) {
    return (call->options.flags & (VICINAL_AXES_NAMED | VICINAL_AS_GIVEN)) != 0;
}

/* A difference with a missing value counts as none. */
static double difference(double a, double b) {
    return fabs(a - b) > 0 ? fabs(a - b) : 0;
}

/* Whether the values have a memory from column to column, and none from row to row. What all
 * columns have in common, as channels do, brings distant columns as near as adjacent ones. */
static bool runs_along_rows(const vicinal_array *chunk) {
    const int64_t columns = vc_min(chunk->columns, SAMPLED_COLUMNS);
    double next_column = 0, far_column = 0, next_row = 0, far_row = 0;
    for (int64_t row = 0; row < SAMPLED_ROWS; row++) {
        for (int64_t column = 0; column + 1 < columns; column++) {
            const double value = vc_value_at(chunk, row, column);
            next_column += difference(value, vc_value_at(chunk, row, column + 1));
            far_column +=
                difference(value, vc_value_at(chunk, row, (column + columns / 2) % columns));
            next_row += difference(value, vc_value_at(chunk, row + 1, column));
            far_row += difference(
                value, vc_value_at(chunk, (row + SAMPLED_ROWS / 2) % SAMPLED_ROWS, column));
        }
        if (row >= ROWS_FOR_A_GLANCE && next_column > next_row)
            return false;
    }
    return next_column < MEMORY * fmin(far_column, next_row) && next_row > MEMORY * far_row;
}

static void check_variable(vc_call *call, const vc_variables *variables, int variable,
                           bool has_lags) {
    const vc_spans *chunks = &variables->chunks;
    const int64_t columns = variables->arrays[variable].columns;
    const bool is_wide_series = has_lags && columns >= WIDE_SERIES;
    const int64_t least_rows = is_wide_series ? ROWS_FOR_A_COLUMN * columns : columns + 1;
    if (columns == 1 || (!is_wide_series && chunks->shortest >= least_rows))
        return;
    for (int64_t chunk = 0; chunk < chunks->count && vc_ok(call->error); chunk++) {
        const vicinal_array array = vc_chunk_of(&variables->arrays[variable], chunks, chunk);
        if (array.rows < least_rows || (is_wide_series && runs_along_rows(&array)))
            vc_record_error_at(
                call->error, VICINAL_BAD_DATA, vc_at_variable(variables->names[variable], chunk),
                VC_HERE " has %" PRId64 " columns and %" PRId64 " rows, %s, but each row is taken "
                        "for one sample; if the rows are channels, transpose it, if they are "
                        "trials, join them and set trials to %" PRId64 ", or else set axes_named",
                columns, array.rows,
                array.rows < least_rows ? "too few for so many" : "along which time seems to run",
                array.rows);
    }
}

bool vc_check_variables_upright(vc_call *call, const vc_variables *variables, bool has_lags) {
    for (int i = 0; i < variables->count && !are_axes_settled(call); i++)
        check_variable(call, variables, i, has_lags);
    return vc_ok(call->error);
}

/* Dense arrays of sensors can have more channels than a trial has samples, but not far more. */
bool vc_check_recording_upright(vc_call *call, const vc_recording *input) {
    const vc_spans *trials = &input->series.trials;
    const int64_t channels = input->series.points.columns;
    if (are_axes_settled(call))
        return true;
    if (trials->count > 1 && 2 * trials->longest <= channels)
        return VC_FAIL(
            call->error, VICINAL_BAD_DATA,
            "the recording has %" PRId64 " channels and only %" PRId64 " samples in a "
            "trial; if the axes of channels and samples are the wrong way round, swap them, or "
            "else set axes_named",
            channels, trials->longest);
    return trials->rows >= channels ||
           VC_FAIL(call->error, VICINAL_BAD_DATA,
                   "the recording has %" PRId64 " channels and only %" PRId64 " samples, since "
                   "each row is taken for one sample; if the rows are channels, transpose it, or "
                   "else set axes_named",
                   channels, trials->rows);
}
