/* What the methods' costs are made of. A cost is in seconds for one query, if the points are spread
 * evenly. Costs pick among the methods and pace the launches, so they need only be roughly right.
 */
#ifndef VC_PLAN_COSTS_H
#define VC_PLAN_COSTS_H

#include "plan/plan.h"

/* The length of the chunk that a typical query is in. */
double vc_typical_rows(const vc_job *job);

double vc_query_count(const vc_job *job);

/* The job's k. Given radii are taken to be as wide as those of a middling k. */
double vc_typical_k(const vc_plan *plan);

/* The width of a query's ball, as a part of the data's width. */
double vc_ball_width(const vc_plan *plan);

/* The neighbours that a query's radius takes in, in the space of some variables. */
double vc_expected_count(const vc_plan *plan, uint32_t variables);

/* How often a query's k nearest change while it meets so many points. */
double vc_newcomers(const vc_plan *plan, double points);

/* The seconds of one step, which takes a compute unit `picoseconds`, when there are `items`
 * work-items to keep the units busy. */
double vc_step_seconds(const vc_plan *plan, int64_t picoseconds, double items);

/* The seconds for one column of one point and one query, where a work-item has so many lanes. */
double vc_pair_seconds(const vc_plan *plan, int64_t picoseconds, int64_t lanes);

double vc_launch_cost(const vc_plan *plan, double launches);

/* Of taking every point and query through so many levels of a sort or a binary search. */
double vc_sort_cost(const vc_plan *plan, double levels);

/* Of meeting all points of the longest chunk, which is the worst that data can do to a method. */
double vc_full_scan_cost(const vc_plan *plan);

#endif
