#include "points/box.h"

#include "base/memory.h"
#include "points/variables.h"

#include <inttypes.h>

#define REFUSE(...) VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("box"), __VA_ARGS__)

static double rounded(double value, vicinal_type precision) {
    return precision == VICINAL_FLOAT32 ? (float)value : value;
}

static bool check_periods(const vicinal_options *options, int columns, vc_error *error) {
    if (!options->box)
        return REFUSE("box is NULL, but box_count is not 0");
    if (options->box_count != 1 && options->box_count != columns)
        return REFUSE("box has %" PRId64 " periods, but the points have %d columns; give one "
                      "period for all, or one for each",
                      options->box_count, columns);
    for (int64_t i = 0; i < options->box_count; i++)
        if (!isfinite(options->box[i]) || options->box[i] < 0)
            return REFUSE("box has a period of %g; it must be finite and not negative, or 0 for a "
                          "column without one",
                          options->box[i]);
    return true;
}

double *vc_read_periods(const vicinal_options *options, int columns, vicinal_type precision,
                        vc_error *error) {
    if ((!options->box && options->box_count == 0) || !check_periods(options, columns, error))
        return NULL;
    bool has_period = false;
    for (int64_t i = 0; i < options->box_count; i++)
        has_period |= options->box[i] > 0;
    double *periods = has_period ? vc_allocate(columns, sizeof *periods, error) : NULL;
    for (int column = 0; periods && column < columns; column++) {
        const double period = options->box[options->box_count == 1 ? 0 : column];
        periods[column] = period > 0 ? rounded(period, precision) : INFINITY;
    }
    return periods;
}

bool vc_check_in_box(const vicinal_array *array, vicinal_place origin, const double *periods,
                     vicinal_type precision, vc_error *error) {
    for (int64_t row = 0; row < array->rows; row++)
        for (int64_t column = 0; column < array->columns; column++) {
            const double value = rounded(vc_value_at(array, row, column), precision);
            if (periods[column] < INFINITY && (value < 0 || value > periods[column]))
                return VC_FAIL_AT(
                    error, VICINAL_BAD_DATA,
                    vc_at_cell(origin.variable, origin.chunk, row, origin.column + column),
                    VC_HERE " is %.15g, outside the box, which reaches from 0 to %.15g; take the "
                            "values modulo the period",
                    value, periods[column]);
        }
    return true;
}
