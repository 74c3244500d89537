/* What each way of searching is expected to cost, in seconds a query, if the points are spread
 * evenly. The figures pick among the ways and pace the launches; they need only be roughly right.
 */
#ifndef VC_PLAN_COSTS_H
#define VC_PLAN_COSTS_H

#include "plan/plan.h"

double vc_knn_cost(const vc_plan *plan, vc_way way);

double vc_count_cost(const vc_plan *plan, const vc_pass *pass);

/* Of a walk's whole pass, kNN and counts. */
double vc_walk_cost(const vc_plan *plan, const vc_pass *pass);

/* Of a pass through a tree that prunes nothing. */
double vc_full_scan_cost(const vc_plan *plan);

/* Of taking the window off one count. */
double vc_window_cost(const vc_plan *plan);

/* A walk's first lists reach as far as this many times k neighbours. */
double vc_walk_reach(const vc_plan *plan, uint32_t lead);

#endif
