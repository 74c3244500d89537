/* A query is one work-item's, so a few queries among many points leave most of a device idle, and
 * each takes long. Such a kNN search is run as many: the points are cut into strips, which are its
 * chunks and share the queries, and the host merges their neighbours. */
#ifndef VC_SEARCH_STRIPS_H
#define VC_SEARCH_STRIPS_H

#include "plan/plan.h"

typedef struct vc_strips {
    vc_job job;     /* with outputs of its own */
    double seconds; /* expected, with the transfers */
} vc_strips;

/* False if the plan's job does not gain by strips, or after a failure. Otherwise release them. */
bool vc_cut_strips(vc_strips *strips, const vc_plan *plan, vc_demands demands, vc_error *error);

/* Before their job is run. */
bool vc_allocate_strips(vc_strips *strips, vc_error *error);

/* After it: fills the outputs of the job that they were cut from, or names its bad value. */
void vc_join_strips(const vc_strips *strips, const vc_job *whole, vc_error *error);

void vc_free_strips(vc_strips *strips);

#endif
