/* Picks the cheapest method for the kNN search and for each count, among those that are allowed. */
#ifndef VC_PLAN_PASSES_H
#define VC_PLAN_PASSES_H

#include "plan/plan.h"

bool vc_choose_passes(vc_plan *plan, const vc_method *const *methods, vc_demands demands,
                      vc_error *error);

#endif
