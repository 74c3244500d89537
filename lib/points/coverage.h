/* How much the radii that a caller gives take in, which decides the best way to count. */
#ifndef VC_POINTS_COVERAGE_H
#define VC_POINTS_COVERAGE_H

#include "points/job.h"

/* The part of some pairs of a query and a point of the first chunk that are within the radius. 0 if
 * the job has no such radii, or is too small for the answer to matter. */
double vc_coverage_of(const vc_job *job);

#endif
