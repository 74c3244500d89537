/* The caller's room for an estimator's results, checked. */
#ifndef VC_ESTIMATE_RESULTS_H
#define VC_ESTIMATE_RESULTS_H

#include "shared/records.h"

/* All but the estimates may be NULL. */
typedef struct vc_results {
    double *estimates;    /* [chunk] */
    double *local_values; /* [point] */
    double *p_values;     /* [chunk] */
    double *null_values;  /* [chunk][surrogate] */
    int64_t first_chunk;  /* the chunk of the call that these begin with */
} vc_results;

/* From the fixed point of the harmonic numbers. */
static inline double vc_nats(int64_t fixed) {
    return (double)fixed / (double)(INT64_C(1) << VC_FRACTION_BITS);
}

#endif
