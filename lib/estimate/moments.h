/* Means and deviations taken on the host, of data that is embedded or reordered before a search
 * sees it, or whose deviations enter the estimate. */
#ifndef VC_ESTIMATE_MOMENTS_H
#define VC_ESTIMATE_MOMENTS_H

#include "points/job.h"

/* Checks the values of the job's points, so that an error names the caller's chunk and row. */
bool vc_check_points(const vc_job *job, vc_error *error);

/* Checks the points, and returns their scalings as [chunk][column]: all zero if the job is not
 * scaled. Release them with free. */
vc_scaling *vc_measure_points(const vc_job *job, vc_error *error);

#endif
