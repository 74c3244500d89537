/* Builds the trees of all of a batch's chunks in the same launches. cl/tree/boxes.cl describes
 * them. */
#ifndef VC_METHODS_TREE_BUILD_H
#define VC_METHODS_TREE_BUILD_H

#include "methods/active.h"

/* For each query of the job, if trees are built for that share of the chunks. */
double vc_tree_build_cost(const vc_plan *plan, uint32_t lead, double share);

void vc_reserve_tree(vc_batch *batch, const vc_plan *plan);

/* The tree is cut along the columns of the `lead` variables. */
void vc_build_tree(vc_active_batch *active, uint32_t lead);

/* These two serve a method that needs only the order of the first chunk's tree. The second returns
 * the region of keys that holds it. */
void vc_reserve_first_order(vc_batch *batch, const vc_plan *plan);
int vc_order_first_chunk(vc_active_batch *active, uint32_t lead);

#endif
