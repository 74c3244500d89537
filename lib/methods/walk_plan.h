/* The walk's part in planning: when it applies, what it costs, and how its memory is divided. */
#ifndef VC_METHODS_WALK_PLAN_H
#define VC_METHODS_WALK_PLAN_H

#include "plan/batch.h"
#include "shared/walk.h"

/* The walk's regions. The kept ones serve all versions alike. */
enum {
    VC_WALK_ORDER = VC_KEPT,
    VC_WALK_SLOTS,
    VC_WALK_SHARED,
    VC_WALK_BY_SLOT,
    VC_WALK_BOXES,
    VC_WALK_LISTS,
    VC_WALK_POOL
};
enum {
    VC_WALK_SLABS = VC_SCRATCH,
    VC_WALK_BY_VERSION,
    VC_WALK_GUESSED,
    VC_WALK_IS_MARKED,
    VC_WALK_MARKS,
    VC_WALK_MARKED,
    VC_WALK_MEASURED,
    VC_WALK_PROGRESS,
    VC_WALK_STRAGGLERS,
    VC_WALK_UNFINISHED,
    VC_WALK_GROUPS,
    VC_WALK_SORTED_MOVING,
    /* The teams that search for stragglers take over the memory of those that made the lists. */
    VC_WALK_NEAR = VC_WALK_MARKED,
    /* Only a walk that refines leaves points unfinished, and only the others have groups. */
    VC_WALK_GROUP_MEMBERS = VC_WALK_UNFINISHED
};

_Static_assert((int)VC_WALK_POOL < VC_KEPT + VC_KEPT_COUNT &&
                   (int)VC_WALK_SORTED_MOVING < VC_SCRATCH + VC_SCRATCH_COUNT,
               "a batch has regions enough");

/* The seconds that each step is expected to take for one point, in all versions together. */
typedef struct vc_walk_costs {
    double ordering, guessing, listing, walking, scanning;
} vc_walk_costs;

/* One batch's walk. */
typedef struct vc_walk_plan {
    vc_walk_shape shape;
    vc_walk_counts counts;
    vc_walk_costs costs;
    bool has_tree_order;
    bool has_cells; /* see cl/walk/cells.cl */
    bool brackets;  /* the k-th distance, because k is more than the chain holds */
    int64_t chain, lanes, slabs, stride;
    double list_factor; /* a list is to go as far as this many times k neighbours */
    int64_t spacing;    /* of the slots that a guess at a bound samples */

    int64_t pool_strides;
    bool pool_holds_worst_case; /* in which every list names every point */
    int64_t longest_slice;      /* of the points whose lists are made at once */
    int64_t walked_at_once;     /* points, since all their versions might straggle */
    int64_t unfinished_room;    /* see cl/walk/finish.cl; any further points straggle */
    int64_t measured_room;      /* the entries whose distances a team keeps while it sorts them */
    int64_t group_size;         /* the most stragglers of a point in a group; 0 for no groups */
    int64_t list_teams, scan_teams;
} vc_walk_plan;

vc_walk_plan vc_plan_walk(const vc_plan *plan, const vc_pass *pass, const vc_extent *chunks);

/* See vc_method. */
const char *vc_walk_applies(const vc_plan *plan, vc_pass *pass);
double vc_walk_cost(const vc_plan *plan, const vc_pass *pass);
void vc_reserve_walk(vc_batch *batch, const vc_plan *plan, const vc_pass *pass);

#endif
