/* The means and deviations by which a job's columns are scaled, with allowance for outliers. */
#ifndef VC_ESTIMATE_MOMENTS_H
#define VC_ESTIMATE_MOMENTS_H

#include "search/search.h"

/* Checks the values, so that an error names the caller's chunk and row. */
bool vc_check_series(vc_call *call, const vc_variables *series, double largest, bool allows_nan);

/* Of an array that is one chunk. `place` is the column's, for an error to name. */
bool vc_measure_column(vc_scaling *scaling, const vicinal_array *chunk, int64_t column,
                       vicinal_place place, vc_error *error);

/* For data that is embedded or reordered before a search sees it, or whose deviations enter the
 * estimate. Checks the points, and returns their scalings as [chunk][column]: all zero if the job
 * is not scaled. Release them with free. */
vc_scaling *vc_measure_points(vc_call *call, const vc_job *job);

/* vc_search, with the result and the warnings that vc_measure_points' scalings would give. */
bool vc_measure_and_search(vc_call *call, const vc_job *job, vc_progress progress);

#endif
