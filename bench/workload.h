/* What is measured: a shape, a kind of data, and the arithmetic. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "arguments/names.h"

#include <stdbool.h>
#include <stdint.h>

enum { VARIABLE_X, VARIABLE_Y, VARIABLE_Z, MAX_VARIABLES };

typedef enum data_kind {
    DATA_GAUSSIAN = 1,
    DATA_UNIFORM,
    DATA_INDEPENDENT,
    DATA_HEAVY_TAILS,
    DATA_OUTLIER,
    DATA_CLUSTERS,
    DATA_QUANTISED,
    DATA_COLLINEAR,
    DATA_SORTED,
    DATA_IDENTICAL
} data_kind;

typedef enum measure_kind {
    MEASURE_MI = 1, /* of the points X, Y and Z */
    MEASURE_TE      /* of two series, which the library embeds to the widths of X and Z */
} measure_kind;

extern const struct choice DATA_KINDS[];
extern const struct choice MEASURES[];

typedef struct workload {
    const char *name; /* NULL ends a list */
    int64_t chunks;
    int64_t points;                /* in one chunk */
    int64_t widths[MAX_VARIABLES]; /* X alone is a kNN search; with Y, and Z, an estimate */
    int64_t k;
    uint32_t data;      /* a data_kind */
    uint32_t measure;   /* a measure_kind; 0 is MEASURE_MI for an estimate */
    uint32_t precision; /* a vicinal_type */
    uint32_t input;     /* the vicinal_type of the arrays */
    uint32_t metric;
    bool shared;   /* Y and Z are given once, for every chunk */
    bool defaults; /* the library's normalising and noise */

    bool indices;    /* a kNN search returns its neighbours' rows too */
    bool indexed;    /* an index is built before the timed calls */
    int64_t queries; /* of a search, apart from its points; 0 if the points are the queries */
    double radius;   /* above 0, a search lists the neighbours within it, and has no k */

    int64_t surrogates; /* of a permutation test; 0 for none */
    int64_t scheme;
    int64_t scheme_size;
} workload;

/* Workloads that one word of the command line runs together. */
typedef struct workload_group {
    const char *name; /* NULL ends the list */
    const workload *members;
} workload_group;

extern const workload_group WORKLOAD_GROUPS[];

int variable_count(const workload *work);
bool is_estimate(const workload *work);
bool is_test(const workload *work);
bool has_radius(const workload *work);
int64_t query_count(const workload *work); /* of all chunks */

#endif
