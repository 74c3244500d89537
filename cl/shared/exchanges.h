/* What the host and the kernels of cl/exchange agree on. */
#ifndef VC_SHARED_EXCHANGES_H
#define VC_SHARED_EXCHANGES_H

#ifndef __OPENCL_VERSION__
#include "shared/records.h"
#endif

/* A point's counts in its two or three spaces share one word, so that one addition sums them all.
 * They are in the order of the job's counts, from the lowest bits. */
#define VC_COUNT_BITS 21

/* So many trials share a word of an arrangement, whose bits say which are on side b. */
#define VC_TRIALS_IN_A_WORD 32

/* The trials are padded to a multiple of this, and of the lanes. */
#define VC_TRIALS_AT_ONCE 8

typedef struct vc_exchange_query {
    int32_t trial;
    vc_window window;
} vc_exchange_query;

typedef struct vc_exchange_shape {
    int32_t x_columns, y_columns, z_columns;
    int32_t trials, trial_pitch;  /* a pitch is the number, padded for the lanes */
    int32_t entries, entry_pitch; /* of each query's list */
    int32_t earlier_entries;      /* that the queries' lists had in the pass before */
    int32_t arrangement_pitch, k;
    int32_t runs; /* into which the queries of a slice are divided */
} vc_exchange_shape;

#endif
