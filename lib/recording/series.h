/* One column of a chunk as a dense time series, and the sums that are taken over one. */
#ifndef VC_RECORDING_SERIES_H
#define VC_RECORDING_SERIES_H

#include "points/variables.h"

typedef struct vc_series {
    const vc_spans *trials;
    double *values; /* [row] */
} vc_series;

/* Subtracts each trial's mean. */
void vc_centre_trials(vc_series series);

/* Replaces each value by the step to it from the one before. A trial's first becomes NaN. */
void vc_take_steps(vc_series series);

double vc_sum(const double *values, int64_t count);

double vc_largest_size(const double *values, int64_t count);

/* Of the values that are not NaN. Unlike a deviation, this is not ruled by a few artefacts. */
double vc_mean_size(const double *values, int64_t count);

/* Sorts the values, of which there is at least one. */
double vc_median(double *values, int64_t count);

double vc_dot(const double *a, const double *b, int64_t count);

#endif
