/* Kraskov's algorithm 1 where a class may have k points or fewer. A point's k is then the number of
 * its mates: the others of its class outside its window. One without any is left out. */
#ifndef VC_ESTIMATE_SMALL_CLASSES_H
#define VC_ESTIMATE_SMALL_CLASSES_H

#include "estimate/version_classes.h"

/* The points of a version that lie in small joint classes. */
typedef struct vc_shortfall {
    int64_t points;
    int64_t pairs; /* of one of those and any point of the same class in Z */
} vc_shortfall;

/* Adds the terms of each version to its sum. `local_values` may be NULL. */
bool vc_sum_with_small_classes(const vc_classified *own, const vc_shortfall *shortfalls,
                               vc_term_sum *sums, double *local_values, vc_progress progress);

#endif
