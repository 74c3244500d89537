/* A search as the layers above hand it down: checked input, what to compute, where to put it.
 * A job borrows all that it points to, so it may be copied and changed freely. */
#ifndef VC_POINTS_JOB_H
#define VC_POINTS_JOB_H

#include "base/progress.h"
#include "points/metric.h"
#include "points/table.h"

#include <float.h>

/* Lets a layer above correct the scalings that a search has measured, before they are used. A chunk
 * may be reviewed more than once, and always to the same end. */
typedef struct vc_scaling_review {
    /* Takes the scalings of some chunks as [chunk][column], of which a shared variable's are valid
     * in the first chunk alone, and completes them. Returns whether it has changed any. */
    bool (*correct)(void *reviewer, vc_scaling *scalings, int64_t first_chunk, int64_t count);
    void *reviewer;
    vc_scaling *scalings; /* room for those of all chunks */
    /* If not NULL, a device does not wait for the review, which follows its search. This is set if
     * a scaling has changed then, so that the search has to be repeated. */
    bool *was_too_late;
} vc_scaling_review;

typedef struct vc_preparation {
    bool normalise;
    double noise;
    uint64_t seed;
    /* [chunk][column], to use in place of each chunk's own moments: those of the series that the
     * columns were embedded or reordered from. A shared variable's are the same in every chunk.
     * May be NULL. */
    const vc_scaling *scalings;
    const vc_scaling_review *review; /* of the scalings that the search measures; may be NULL */
} vc_preparation;

typedef struct vc_count {
    uint32_t variables; /* a bit each */
    bool inclusive;
    bool per_variable;
} vc_count;

/* A job's outputs. Count i goes to VC_COUNTS + i. */
enum { VC_DISTANCES, VC_ROWS, VC_KTH_DISTANCES, VC_VARIABLE_RADII, VC_COUNTS };

typedef struct vc_job {
    vc_variables points;
    const vicinal_index *index; /* whose points those are; may be NULL */
    /* If the points are lagged copies of the caller's arrays: those, for warnings to name rows. */
    const vc_variables *series;
    vc_variables queries; /* none if the points are the queries */
    vc_spans trials;      /* needed only with a Theiler window */
    int64_t theiler;
    /* [row]: in place of those that `theiler` and the trials give, where rows are missing between
     * others. May be NULL. */
    const vc_window *own_windows;
    bool shares_own_windows;  /* if so, they are those of one chunk, and hold in each */
    const vc_window *windows; /* for each separate query; NULL if nothing is left out */

    /* With a table, the chunks are its versions from `first_version` on. The variables that are not
     * reordered are shared. All arrays have shapes but no data. */
    const vc_table *table;
    int64_t first_version;
    /* Jobs with the same tag have the same shared variables, so a device can keep what it has made
     * of those. 0 for a new one. */
    uint64_t tag;

    /* If not 0, a discrete column holds multiples of this, which no distance in another column
     * reaches. */
    double class_gap;
    /* At least as many as any chunk has. A short point has fewer than k mates, so the search gives
     * it a radius beyond the gap. The tallies and terms are then mended: its k is the number of its
     * mates, and if it has none it is left out of all counts. The outputs are not mended. */
    int64_t most_short_points;

    vicinal_type precision;
    vicinal_metric metric;
    const double *periods; /* [column], as points/box.h gives them; NULL without a box */
    bool *has_tiny_values; /* set if any lies between 0 and vc_least_coordinate; may be NULL */
    vc_preparation preparation;

    /* Either k, or `radii` and one count. The radii have one row or one a query; one column, or one
     * a variable for a per-variable count. */
    int64_t k;
    /* A bounded kNN search leaves out all distances from `beyond` on. It has VC_DISTANCES. */
    bool is_bounded;
    double beyond;
    vicinal_array radii;
    int count_count;
    vc_count counts[VICINAL_MAX_COUNTS];
    bool later_rows_only; /* with radii: each query's window reaches back to the first row */
    /* [query + 1], from an earlier job's counts. With these the job does not count the neighbours
     * but lists them, in VC_ROWS and VC_DISTANCES. Those begin at the first offset. May be NULL. */
    const int64_t *offsets;

    vicinal_output outputs[VC_COUNTS + VICINAL_MAX_COUNTS];

    /* For estimators. */
    vc_weights weights;
    vc_tally *tallies; /* [chunk]; may be NULL */
    void *terms;       /* [point], as int64_t; may be NULL, and needs tallies */
} vc_job;

/* Sets the precision as the options and the variables ask, and with `prepare` the normalising and
 * the noise. */
bool vc_settle_arithmetic(vc_job *job, const vicinal_options *options, bool prepare,
                          vc_error *error);

/* The radius in the job's precision that takes in the same distances. */
static inline double vc_rounded_radius(const vc_job *job, double radius, bool inclusive) {
    if (job->precision == VICINAL_FLOAT64)
        return radius + 0.0; /* never -0 */
    const float nearest = radius > FLT_MAX ? FLT_MAX : (float)radius + 0.0F;
    if (inclusive ? nearest > radius : nearest < radius)
        return nextafterf(nearest, inclusive ? 0 : INFINITY);
    return nearest;
}

/* The window of a row, in a job whose points are its queries. */
vc_window vc_own_window(const vc_job *job, int64_t chunk, int64_t row);

/* Checks each output's type and capacity. */
bool vc_check_outputs(const vc_job *job, vc_error *error);

/* How many numbers the queries before one have in an output. */
int64_t vc_output_start(const vc_job *job, int output, int64_t query);

/* How many numbers each query has in an output that is no list, and their type on the device. */
int64_t vc_output_width(const vc_job *job, int output);
vicinal_type vc_output_type(const vc_job *job, int output);

const char *vc_output_name(int output);

/* The part of a job's progress that some of its chunks make. */
vc_progress vc_progress_of_chunks(const vc_job *job, vc_progress whole, int64_t first,
                                  int64_t count);

/* The entry of the weights that holds for a count; VC_MAX_TERMS if none does. */
static inline int vc_term_of_count(const vc_weights *weights, int count) {
    int term = 0;
    for (; term < VC_MAX_TERMS && count >= weights->spaces[term]; term++)
        count -= weights->spaces[term];
    return term;
}

static inline int vc_output_count(const vc_job *job) {
    return job->offsets ? VC_ROWS + 1 : VC_COUNTS + job->count_count;
}

/* Whether the job has to see each neighbour's row, and so takes the kernels that make lists. */
static inline bool vc_is_listing(const vc_job *job) {
    return job->offsets || job->later_rows_only;
}

static inline const vc_metric *vc_metric_of(const vc_job *job) {
    return &vc_metrics[job->metric];
}

/* Whether the neighbours within a radius are those in one interval of each column. */
static inline bool vc_is_open_max_norm(const vc_job *job) {
    return !vc_metric_of(job)->adds && !job->periods;
}

static inline bool vc_has_queries(const vc_job *job) {
    return job->queries.count > 0;
}

static inline const vc_variables *vc_queries_of(const vc_job *job) {
    return vc_has_queries(job) ? &job->queries : &job->points;
}

static inline bool vc_is_scaled(const vc_job *job) {
    return job->preparation.normalise || job->preparation.noise > 0;
}

/* Whether the search itself must find each column's moments. */
static inline bool vc_needs_moments(const vc_job *job) {
    return vc_is_scaled(job) && !job->preparation.scalings && !job->table;
}

static inline bool vc_is_mended(const vc_job *job) {
    return job->most_short_points > 0 && job->tallies;
}

static inline bool vc_has_windows(const vc_job *job) {
    return job->theiler > 0 || job->windows;
}

static inline bool vc_needs_variable_radii(const vc_job *job) {
    for (int i = 0; i < job->count_count; i++)
        if (job->counts[i].per_variable)
            return true;
    return job->outputs[VC_VARIABLE_RADII].data != NULL;
}

static inline bool vc_needs_rows(const vc_job *job) {
    return job->k > 0 && (job->outputs[VC_ROWS].data || vc_needs_variable_radii(job));
}

#endif
