/* What cl/plain/prepare.cl does, on the host and with the same bits: checking, normalising and
 * noise. It serves devices without float64, chunks that are searched in pieces, and validation. */
#ifndef VC_POINTS_PREPARE_H
#define VC_POINTS_PREPARE_H

#include "points/job.h"

/* The array is one chunk. */
vc_scaling vc_column_scaling(const vicinal_array *chunk, int64_t column);

/* The same for an array of one column, which is refused as `place` if it varies too little. */
bool vc_measure_column(vc_scaling *scaling, const vicinal_array *column, vicinal_place place,
                       vc_error *error);

/* Measures some chunks of a job's points, whose values have been checked, into [chunk][column], and
 * has the scalings reviewed. */
bool vc_measure_chunks(vc_scaling *scalings, const vc_job *job, int64_t first_chunk, int64_t count,
                       vc_error *error);

uint64_t vc_noise_key(uint64_t seed, int variable, int64_t column);

/* The magnitude up to which no distance can overflow. */
double vc_largest_coordinate(const vc_job *job);

/* The same before any scaling. */
double vc_largest_input(const vc_job *job);

/* The least difference whose square keeps all its digits, and the magnitude from which on unequal
 * coordinates differ by at least that. */
double vc_least_difference(const vc_job *job);
double vc_least_coordinate(const vc_job *job);

/* Whether no value of an array that is one chunk exceeds `largest` in size. */
bool vc_is_within(const vicinal_array *array, double largest, bool allows_nan);

/* What a NaN gets. An estimate or analysis refuses it too, unless it is told to drop such rows. */
typedef enum vc_nan_rule { VC_NAN_REFUSED, VC_NAN_DROPPABLE, VC_NAN_DROPPED } vc_nan_rule;

static inline vc_nan_rule vc_nan_rule_of(const vicinal_options *options) {
    return options->flags & VICINAL_DROP_MISSING ? VC_NAN_DROPPED : VC_NAN_DROPPABLE;
}

/* Fails on the first value that exceeds `largest`, and names it. `origin` is the place of the first
 * column. */
bool vc_check_chunk(const vicinal_array *array, vicinal_place origin, double largest,
                    vc_nan_rule nan_rule, vc_error *error);

/* Checks one chunk of the job's points or queries, as the kernels that take them in do. */
bool vc_check_input(const vc_job *job, const vc_variables *variables, int64_t chunk,
                    vc_error *error);

typedef struct vc_prepared {
    /* Dense, in the working precision. Their chunks are the originals', or one if one was asked. */
    vc_variables variables;
    void *values;
} vc_prepared;

enum { VC_ALL_CHUNKS = -1 };

/* Prepares one chunk, or all, of the job's points or queries. Release even after a failure. */
bool vc_prepare(vc_prepared *prepared, const vc_job *job, const vc_variables *variables,
                int64_t chunk, vc_error *error);

void vc_free_prepared(vc_prepared *prepared);

#endif
