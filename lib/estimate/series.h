/* One column of a chunk as a dense time series, for the checks that choose a test's scheme. */
#ifndef VC_ESTIMATE_SERIES_H
#define VC_ESTIMATE_SERIES_H

#include "points/variables.h"

typedef struct vc_series {
    const vc_spans *trials;
    double *values; /* [row] */
} vc_series;

/* Gives each NaN a value of the series: that before it, or at the start the first. */
void vc_bridge_gaps(double *values, int64_t count);

/* Subtracts each trial's mean. */
void vc_centre_trials(vc_series series);

double vc_sum(const double *values, int64_t count);

double vc_largest_size(const double *values, int64_t count);

double vc_dot(const double *a, const double *b, int64_t count);

#endif
