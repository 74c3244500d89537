/* Points that are made of lagged channels, on the host. Only the checks that choose a scheme and
 * Ragwitz's criterion need them there. */
#ifndef VC_ANALYSIS_LAGGED_POINTS_H
#define VC_ANALYSIS_LAGGED_POINTS_H

#include "analysis/rows.h"
#include "estimate/ksg.h"

typedef struct vc_lagged_points {
    vc_job job;
    double *values;
    vc_scaling *scalings;
} vc_lagged_points;

/* A job with the shapes of X, Y and Z, but no data. Those after X may have no columns. */
bool vc_outline_points(vc_job *job, const vc_channels *channels, const vc_rows *rows,
                       const vc_columns variables[VC_Z + 1], vc_error *error);

/* Release them, even after a failure. */
bool vc_make_lagged_points(vc_lagged_points *points, const vc_channels *channels,
                           const vc_rows *rows, const vc_columns variables[VC_Z + 1],
                           vc_error *error);

/* Replaces a variable by one of the same width. */
void vc_copy_lags(vc_lagged_points *points, int variable, vc_columns columns,
                  const vc_channels *channels, const vc_rows *rows);

void vc_free_lagged_points(vc_lagged_points *points);

#endif
