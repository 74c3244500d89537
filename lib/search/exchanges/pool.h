/* The points of all trials and their arrangements, laid out as cl/exchange reads them. */
#ifndef VC_SEARCH_EXCHANGES_POOL_H
#define VC_SEARCH_EXCHANGES_POOL_H

#include "points/exchanges.h"
#include "points/prepare.h"
#include "shared/exchanges.h"

/* The points, sorted within each trial by the first column of one variable. */
typedef struct vc_sorted_trials {
    int lead;      /* that variable */
    void *points;  /* [slot][column] */
    int32_t *rows; /* [slot] */
} vc_sorted_trials;

typedef struct vc_pool {
    const vc_exchanges *exchanges;
    vc_prepared prepared;
    vc_job job;        /* of the prepared points */
    int32_t *trial_of; /* [row] */

    /* Every space that is counted in holds Z. Without one, X and Y need an order each. */
    int order_count;
    vc_sorted_trials orders[2];

    int64_t arrangement_pitch;
    uint32_t *sides; /* [word of trials][arrangement] */
} vc_pool;

/* Release the pool, even after a failure. */
bool vc_make_pool(vc_pool *pool, const vc_job *job, const vc_exchanges *exchanges, int64_t lanes,
                  vc_error *error);

void vc_free_pool(vc_pool *pool);

/* Copies all columns of one point side by side, and returns the end of the copy. */
void *vc_put_pooled_point(void *destination, const vc_pool *pool, int64_t row);

static inline int64_t vc_pooled_point_bytes(const vc_pool *pool) {
    return pool->job.points.columns * vc_type_bytes(pool->job.precision);
}

static inline int64_t vc_words_of_sides(const vc_pool *pool) {
    return ((pool->exchanges->trials - 1) / VC_TRIALS_IN_A_WORD + 1) * pool->arrangement_pitch;
}

#endif
