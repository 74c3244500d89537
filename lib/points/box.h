/* Periodic boxes. */
#ifndef VC_POINTS_BOX_H
#define VC_POINTS_BOX_H

#include "base/error.h"

/* Each column's period as the options give it, rounded to the precision, and INFINITY for a column
 * that has none. NULL if none has one, or after a failure. Release them with free. */
double *vc_read_periods(const vicinal_options *options, int columns, vicinal_type precision,
                        vc_error *error);

/* Fails on the first value of a chunk that lies outside its period, once it is rounded to the
 * precision. `origin` is the place of the first column. */
bool vc_check_in_box(const vicinal_array *array, vicinal_place origin, const double *periods,
                     vicinal_type precision, vc_error *error);

#endif
