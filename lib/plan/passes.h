/* Picks the cheapest way for the kNN search and for each count, among those a method allows. */
#ifndef VC_PLAN_PASSES_H
#define VC_PLAN_PASSES_H

#include "plan/plan.h"

bool vc_choose_passes(vc_plan *plan, vicinal_method method, vc_error *error);

#endif
