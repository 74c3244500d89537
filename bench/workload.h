/* What is measured: a shape and a kind of data. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "arguments/names.h"

#include <stdbool.h>
#include <stdint.h>

enum { VARIABLE_X, VARIABLE_Y, VARIABLE_Z, MAX_VARIABLES };
enum { STANDARD_WORKLOADS = 7 };

typedef enum data_kind {
    DATA_GAUSSIAN = 1,
    DATA_UNIFORM,
    DATA_HEAVY_TAILS,
    DATA_OUTLIER,
    DATA_CLUSTERS,
    DATA_QUANTISED,
    DATA_COLLINEAR,
    DATA_SORTED,
    DATA_IDENTICAL
} data_kind;

extern const struct choice DATA_KINDS[];

typedef struct workload {
    const char *name;
    int64_t chunks;
    int64_t points;                /* in one chunk */
    int64_t widths[MAX_VARIABLES]; /* X alone is a kNN search; with Y, and Z, an estimate */
    int64_t k;
    uint32_t data; /* a data_kind */
    bool shared;   /* Y and Z are the same in every chunk, and X is a permutation of its rows */
} workload;

extern const workload standard_workloads[STANDARD_WORKLOADS];

int variable_count(const workload *work);
bool is_estimate(const workload *work);

#endif
