/* Means and deviations taken on the host, of data that is embedded or reordered before a search
 * sees it, or whose deviations enter the estimate. */
#ifndef VC_ESTIMATE_MOMENTS_H
#define VC_ESTIMATE_MOMENTS_H

#include "points/job.h"

/* Checks the values of one chunk of the job's points, so that an error names the caller's row. */
bool vc_check_chunk(const vc_job *job, int64_t chunk, vc_error *error);

/* Checks the chunk, and gives each of its columns' scaling if the job is scaled. Those of a shared
 * variable are taken at chunk 0 alone and must be left in `scalings` for the chunks after it. */
bool vc_measure_chunk(const vc_job *job, int64_t chunk, vc_scaling *scalings, vc_error *error);

#endif
