/* The caller's room for an estimator's results, checked. */
#ifndef VC_ESTIMATE_RESULTS_H
#define VC_ESTIMATE_RESULTS_H

#include "shared/records.h"
#include "vicinal.h"

/* Every output but the estimates may be NULL. */
typedef struct vc_results {
    double *estimates;                   /* [chunk] */
    double *local_values;                /* [point] */
    double *p_values;                    /* [chunk] */
    double *null_values;                 /* [chunk][surrogate] */
    int64_t first_chunk;                 /* the chunk of the call that these begin with */
    const int64_t *chunk_numbers;        /* [chunk]: in the call, if they are not consecutive */
    vicinal_output counts[VC_MAX_TERMS]; /* [point], of X, Y and Z */
} vc_results;

/* The original counts among its own surrogates, which keeps the test's level. */
static inline double vc_p_value(int64_t at_or_above, int64_t surrogates) {
    return (double)(1 + at_or_above) / (double)(1 + surrogates);
}

static inline double vc_p_value_among(double estimate, const double *null_values, int64_t count) {
    int64_t at_or_above = 0;
    for (int64_t i = 0; i < count; i++)
        at_or_above += null_values[i] >= estimate;
    return vc_p_value(at_or_above, count);
}

/* From the fixed point of the harmonic numbers. */
static inline double vc_nats(int64_t fixed) {
    return (double)fixed / (double)(INT64_C(1) << VC_FRACTION_BITS);
}

#endif
