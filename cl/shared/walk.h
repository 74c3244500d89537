/* The records that the walk's kernels get from the host, and give back. docs/internals/walk.md
 * explains the method. */
#ifndef VC_SHARED_WALK_H
#define VC_SHARED_WALK_H

#ifndef __OPENCL_VERSION__
#include "shared/records.h"
#endif

/* The slots of a leaf, a bit each in a word of marks. */
#define VC_WALK_LEAF 32

/* The guesses whose mean is a point's bound. */
#define VC_WALK_GUESSES 16

/* The cells into which a column of the moving variable is sorted. */
#define VC_WALK_CELLS 1024

/* One of a job's variables. `other` may have no columns. */
typedef struct vc_role {
    int32_t variable, first_column, columns;
} vc_role;

typedef struct vc_walk_shape {
    vc_role moving, lead, other;
    int32_t rows, versions;
    int32_t pitch, packed_pitch; /* of the given points; see cl/plain/prepare.cl */
    int32_t leaves, branches, branch_leaves;
    /* The leaves' boxes come first, then the branches'. Each kind is filled up to whole vectors
     * with boxes that are infinitely far. */
    int32_t first_branch_box, boxes;
    int32_t is_sorted; /* by a lead of one column, whose neighbours are then a range of slots */
    int32_t has_lead_lists; /* beside the joint ones */
    int32_t lists_all;      /* points, also those beyond the bound */
    int32_t usual_place;    /* of a radius in a joint list */
    /* A straggler's candidates in cells: how many leaves' worth of them are few, and how many slots
     * of a leaf cost as much as one of them. */
    int32_t few_leaves, scattered_cost;
} vc_walk_shape;

/* Beside cells, the shared variables also lie slot by slot, so that a scattered slot is fetched
 * with few loads. Each load takes a quad: four columns, or zeros beyond the last. */
static inline int32_t vc_quads_of_slot(vc_walk_shape shape) {
    return (shape.lead.columns + shape.other.columns + 3) / 4;
}

/* What a team that searches for a straggler needs: a word for each leaf, and behind those either
 * one for each branch, or a byte for each four slots. */
static inline int32_t vc_near_words(vc_walk_shape shape) {
    return 3 * shape.leaves + VC_WALK_LEAF;
}

/* How far the work on a slice of the points has come. */
typedef struct vc_walk_progress {
    int32_t drawn;    /* points, whose lists have been begun */
    int32_t used;     /* strides of the pool */
    int32_t left_out; /* the points from the first whose lists did not fit, to the slice's end */
    int32_t stragglers, groups, unfinished;
} vc_walk_progress;

/* The counts that a walk can make: in the lead alone, and with either other variable. */
enum { VC_IN_LEAD, VC_WITH_MOVING, VC_WITH_OTHER, VC_WALK_COUNTS };

typedef struct vc_walk_counts {
    int32_t index[VC_WALK_COUNTS]; /* among the job's counts; -1 if not wanted */
    int32_t inclusive;
    vc_weights weights; /* in the same order; 0 if not wanted */
} vc_walk_counts;

#endif
