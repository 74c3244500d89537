/* Makes a plan: the passes, the form of the points, and the memory that batches may take. */
#ifndef VC_PLAN_PLANNER_H
#define VC_PLAN_PLANNER_H

#include "plan/plan.h"

/* `methods` ends with NULL. The plan keeps the pointers to the job and the limits. */
bool vc_make_plan(vc_plan *plan, const vc_job *job, const vc_limits *limits,
                  const vc_method *const *methods, vc_demands demands, vc_error *error);

#endif
