/* Kraskov's algorithm 1 where a class may have k points or fewer. A point's k is then the number of
 * its mates: the others of its class outside its window. One without any is left out. */
#ifndef VC_ESTIMATE_SMALL_CLASSES_H
#define VC_ESTIMATE_SMALL_CLASSES_H

#include "estimate/classes.h"
#include "estimate/ksg.h"

/* The job has one chunk, and `classes` are its joint ones. Without any points left, the estimate is
 * 0. Only an original reports its lone points and zero radii. */
bool vc_estimate_with_small_classes(vc_call *call, const vc_job *job, const vc_classes *classes,
                                    vc_results results, bool is_original, vc_progress progress);

#endif
