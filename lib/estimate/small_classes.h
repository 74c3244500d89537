/* The versions of a table, where some have classes that are too small for k; see mending.h. */
#ifndef VC_ESTIMATE_SMALL_CLASSES_H
#define VC_ESTIMATE_SMALL_CLASSES_H

#include "estimate/mending.h"

/* Adds the terms of each version to its sum. `local_values` may be NULL. */
bool vc_sum_with_small_classes(const vc_classified *own, const vc_shortfall *shortfalls,
                               vc_term_sum *sums, double *local_values, vc_progress progress);

#endif
