/* The walk's first half (cl/walk/arrange.cl, marks.cl and lists.cl): it lays the points out, and
 * lists their neighbours in the shared variables. One program serves every width and k. */
#ifndef VC_METHODS_WALK_LISTS_H
#define VC_METHODS_WALK_LISTS_H

#include "methods/active.h"
#include "methods/walk_plan.h"

typedef struct vc_walk {
    vc_active_batch *active;
    const vc_pass *pass;
    vc_walk_plan plan;
    vc_program listing_program;
} vc_walk;

/* Consecutive slots, as kernels take them. */
typedef struct vc_slice {
    cl_int start, length;
} vc_slice;

/* The arguments for POINT_PARAMETERS in cl/walk/layout.cl. */
#define VC_WALK_ARGUMENTS(walk)                                                                    \
    VC_VALUE((walk)->plan.shape), VC_REGION(VC_WALK_ORDER), VC_REGION(VC_WALK_SHARED),             \
        VC_REGION(VC_WALK_BOXES), VC_REGION(VC_WALK_BY_VERSION), VC_REGION(VC_WINDOWS),            \
        VC_REGION(vc_point_side((walk)->active).exact)

/* For the regions of the digamma terms, which beside other passes the walk leaves to be summed
 * later. */
static inline int vc_if_single_pass(const vc_walk *walk, int region) {
    return vc_is_single_pass(walk->active->plan) ? region : VC_NO_REGION;
}

/* A short chunk's lists and leaves would leave much of a whole team idle. */
static inline int64_t vc_team_for(const vc_walk *walk, int64_t whole_team) {
    return vc_max(walk->plan.shape.rows > walk->active->plan->tuning.full_team_rows
                      ? whole_team
                      : whole_team / 2,
                  1);
}

void vc_start_walk(vc_walk *walk, vc_active_batch *active, const vc_pass *pass);

/* With the settings of cl/walk/layout.cl. */
void vc_begin_walk_program(vc_program *program, const char *const *sources, const vc_walk *walk,
                           int64_t team);

void vc_arrange_shared(const vc_walk *walk);
void vc_arrange_moving(const vc_walk *walk);
void vc_guess_bounds(const vc_walk *walk);

/* Lists as many points from `first` on as the pool holds, and returns those. `*expected` is how
 * many that should be, and is corrected for the next slice. */
vc_slice vc_make_lists(const vc_walk *walk, int64_t first, int64_t *expected);

#endif
