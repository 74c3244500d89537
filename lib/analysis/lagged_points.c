#include "analysis/lagged_points.h"

#include <inttypes.h>

static void name_variable(vc_variables *points, int variable, vc_columns columns,
                          const vc_channels *channels) {
    memcpy(points->names[variable], channels->each[columns.each[0].channel].name,
           sizeof points->names[variable]);
}

bool vc_outline_points(vc_job *job, const vc_channels *channels, const vc_rows *rows,
                       const vc_columns variables[VC_Z + 1], vc_error *error) {
    const int64_t columns = variables[VC_X].count + variables[VC_Y].count + variables[VC_Z].count;
    if (columns > VICINAL_MAX_COLUMNS)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "an estimate would have %" PRId64 " columns, but at most %d are possible; "
                       "give fewer conditions, or shorten a history",
                       columns, VICINAL_MAX_COLUMNS);
    *job = channels->model;
    job->trials = rows->trials;
    job->own_windows = rows->windows;
    job->k = rows->k;
    vc_variables *points = &job->points;
    points->chunks = vc_equal_spans(1, rows->trials.rows);
    points->columns = (int)columns;
    for (int i = VC_X; i <= VC_Z && variables[i].count > 0; i++, points->count++) {
        points->arrays[i] =
            vc_dense_array(NULL, VICINAL_FLOAT64, rows->trials.rows, variables[i].count);
        name_variable(points, i, variables[i], channels);
    }
    return true;
}

bool vc_make_lagged_points(vc_lagged_points *points, const vc_channels *channels,
                           const vc_rows *rows, const vc_columns variables[VC_Z + 1],
                           vc_error *error) {
    *points = (vc_lagged_points){0};
    vc_job *job = &points->job;
    if (!vc_outline_points(job, channels, rows, variables, error))
        return false;
    points->values = vc_allocate(job->points.columns * rows->trials.rows, sizeof(double), error);
    points->scalings = vc_allocate(job->points.columns, sizeof *points->scalings, error);
    job->preparation.scalings = vc_is_scaled(job) ? points->scalings : NULL;
    for (int i = 0; i < job->points.count && vc_ok(error); i++)
        vc_copy_lags(points, i, variables[i], channels, rows);
    return vc_ok(error);
}

void vc_copy_lags(vc_lagged_points *points, int variable, vc_columns columns,
                  const vc_channels *channels, const vc_rows *rows) {
    const vc_spans *trials = &rows->trials;
    const int first_column = vc_columns_in(&points->job.points, (1U << variable) - 1);
    double *values = points->values + first_column * trials->rows;
    vicinal_array *array = &points->job.points.arrays[variable];
    array->data = values;
    array->row_stride = sizeof *values;
    array->column_stride = trials->rows * array->row_stride;
    name_variable(&points->job.points, variable, columns, channels);

    for (int64_t i = 0; i < columns.count; i++, values += trials->rows) {
        const vicinal_finding *column = &columns.each[i];
        const double *samples =
            channels->values + column->channel * channels->samples + rows->skipped - column->lag;
        for (int64_t row = 0; row < trials->rows; row++)
            values[row] = samples[vc_time_of(rows, row)];
        points->scalings[first_column + i] =
            (vc_scaling){0, channels->each[column->channel].deviation};
    }
}

void vc_free_lagged_points(vc_lagged_points *points) {
    free(points->scalings);
    free(points->values);
}
