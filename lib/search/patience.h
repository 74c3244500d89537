/* When a shape gets programs of its own. Here a shape is the widths, k and methods, whatever the
 * number of rows. Its own programs are the fastest, but each takes a third of a second
 * or more to compile, and an analysis meets dozens of shapes for a few milliseconds each. So a
 * shape takes general programs until the time that it is expected to have lost by them exceeds the
 * tuning's patience. */
#ifndef VC_SEARCH_PATIENCE_H
#define VC_SEARCH_PATIENCE_H

#include "plan/plan.h"

enum { VC_REMEMBERED_SHAPES = 1024 };

/* All zero is a new one. A shape whose place another takes starts again. */
typedef struct vc_patience {
    struct {
        uint64_t key;
        double lost_seconds;
    } of[VC_REMEMBERED_SHAPES];
} vc_patience;

/* vc_make_plan, with general or with specialised programs as the shape's history says. */
bool vc_plan_patiently(vc_plan *plan, vc_patience *patience, const vc_job *job,
                       const vc_limits *limits, vc_demands demands, vc_error *error);

/* Keeps for each place the shape that has lost more. */
/* Whether a job is to go a slower way that needs none of the plan's programs, at a loss of so many
 * seconds. It notes the loss. */
bool vc_bears_loss(vc_patience *patience, const vc_plan *plan, double loss);

void vc_merge_patience(vc_patience *patience, const vc_patience *other);

#endif
