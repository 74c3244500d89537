/* Replaces a column's values by their ranks, or by the numbers of their classes. */
#ifndef VC_ESTIMATE_CODING_H
#define VC_ESTIMATE_CODING_H

#include "search/search.h"

/* Of the lots that break a column's ties. */
uint64_t vc_rank_key(uint64_t seed, int variable, int64_t column);

/* Ranks count from 0. No value may be NaN. */
bool vc_rank_values(double *values, int64_t count, uint64_t key, vc_error *error);

/* The classes are numbered from 0 in the order of their values. Returns how many there are. */
int64_t vc_number_values(double *values, int64_t count, vc_error *error);

/* Checks the job's points, and points it to their ranks within each chunk. Release the result with
 * free. */
double *vc_rank_points(vc_call *call, vc_job *job);

/* That part of the points, rounded down; at least 1. The product alone would make 0.29 of 100
 * points 28, as 0.29 is not exact in binary. */
static inline int64_t vc_k_of_fraction(double fraction, int64_t points) {
    int64_t k = (int64_t)(fraction * (double)points);
    k += (double)(k + 1) / (double)points <= fraction;
    return k > 1 ? k : 1;
}

#endif
