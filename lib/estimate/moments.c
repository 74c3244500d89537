#include "estimate/moments.h"

#include "points/prepare.h"

#include <inttypes.h>

bool vc_check_chunk(const vc_job *job, int64_t chunk, vc_error *error) {
    double largest = vc_is_scaled(job) ? VC_LARGEST_SCALED : vc_largest_coordinate(job);
    return vc_check_values(&job->points, chunk, largest, error);
}

static bool measure_variable(const vc_variables *variables, int index, int64_t chunk,
                             vc_scaling *scalings, vc_error *error) {
    if (vc_is_shared(&variables->arrays[index]) && chunk > 0)
        return true;
    vicinal_array array = vc_chunk_of(&variables->arrays[index], &variables->chunks, chunk);
    for (int64_t column = 0; column < array.columns; column++) {
        scalings[column] = vc_column_scaling(&array, column);
        if (isnan(scalings[column].deviation))
            return VC_FAIL(error, VICINAL_BAD_DATA,
                           "%s, chunk %" PRId64 ", column %" PRId64
                           " varies too little for its deviation to be computed; rescale the data",
                           variables->names[index], chunk, column);
    }
    return true;
}

bool vc_measure_chunk(const vc_job *job, int64_t chunk, vc_scaling *scalings, vc_error *error) {
    if (!vc_check_chunk(job, chunk, error))
        return false;
    for (int i = 0; i < job->points.count && vc_is_scaled(job); i++) {
        if (!measure_variable(&job->points, i, chunk, scalings, error))
            return false;
        scalings += job->points.arrays[i].columns;
    }
    return true;
}
