/* Sorts 64-bit keys on the device, for trees and sorted columns (cl/tree). */
#ifndef VC_METHODS_SORT_H
#define VC_METHODS_SORT_H

#include "methods/active.h"

/* It also has the kernels that make keys and boxes, and serves every shape. */
void vc_sorting_program(vc_program *program, const vc_plan *plan);

/* Sorts each chunk's segments until every part has the right keys. Both sizes are powers of two.
 * The keys may end up in the spare region, and the two then change roles. */
void vc_sort_keys(vc_active_batch *active, vc_side side, int *keys, int64_t segment, int64_t part);

#endif
