/* Points are crowded if float32 cannot tell many of them apart, as in quantised data. A search that
 * refines then settles so many that it is slower than one in float64. */
#ifndef VC_POINTS_CROWDING_H
#define VC_POINTS_CROWDING_H

#include "points/job.h"

/* Judged by a sample of the first chunk. A wrong answer costs only time. */
bool vc_is_crowded(const vc_job *job);

#endif
