/* An index: a copy of some points, and their tree. docs/internals/index.md has the design.
 *
 * The tree is that of cl/tree/boxes.cl, with leaves of VC_HOST_LEAF points. A device takes over its
 * order, and measures boxes for leaves of its own size. */
#ifndef VC_SEARCH_INDEX_INDEX_H
#define VC_SEARCH_INDEX_INDEX_H

#include "search/search.h"

enum { VC_HOST_LEAF_HEIGHT = 4, VC_HOST_LEAF = 1 << VC_HOST_LEAF_HEIGHT };

/* How a node's two children lie along the column in which it was cut. They may overlap. */
typedef struct vc_split {
    double middle;     /* a query above this meets the right child first */
    double borders[2]; /* the left child's highest value, and the right child's lowest */
    int64_t column;
} vc_split;

struct vicinal_index {
    vc_variables points; /* one dense array, in the caller's order and the index's precision */
    vicinal_type precision;
    double *periods;          /* as a job has them */
    double largest, smallest; /* the sizes of its values, but for 0 */

    int64_t width;
    uint64_t *order;      /* [slot]: keys whose low halves are rows */
    void *leaves;         /* [leaf][column][VC_HOST_LEAF] */
    void *boxes;          /* [node][low, high][column] */
    vc_split *splits;     /* [node], above the leaves */
    int32_t *lowest_rows; /* [node] */

    vc_copies *copies; /* the only part that a search changes */
};

/* The job has one variable and one chunk, with its precision and periods. NULL after a failure. */
vicinal_index *vc_build_index(vc_call *call, const vc_job *job);

void vc_free_index(vicinal_index *index);

#endif
