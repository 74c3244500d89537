/* How a job is to be done on a device. Planning touches neither the data nor the device: what it
 * needs of the data is among the demands. */
#ifndef VC_PLAN_PLAN_H
#define VC_PLAN_PLAN_H

#include "plan/tuning.h"
#include "points/job.h"

typedef struct vc_plan vc_plan;
typedef struct vc_pass vc_pass;
typedef struct vc_batch vc_batch;
typedef struct vc_active_batch vc_active_batch;

/* All that the planner and the runner know of a search method. methods/ has a file for each. */
typedef struct vc_method {
    const char *name;
    vicinal_method reported_as; /* which is also the option that forces it */
    bool has_general_programs;  /* see vc_demands */
    /* Whether it finds the neighbours and counts in one pass, and cannot count alone. Such a pass
     * reads the shared variables from the first chunk, and makes better use of a large batch. If it
     * is the only pass, it also sums the digamma terms, and stores only what the caller wants. */
    bool fuses;

    /* NULL if it can do the pass, or else what it needs, to follow the words "the method needs". It
     * may change the pass's lead. A method that fuses leaves only the counts that it can make. */
    const char *(*applies)(const vc_plan *plan, vc_pass *pass);
    /* The seconds that one query is expected to take; see costs.h. */
    double (*cost)(const vc_plan *plan, const vc_pass *pass);
    /* Sizes the regions that only this method needs. */
    void (*reserve)(vc_batch *batch, const vc_plan *plan, const vc_pass *pass);
    /* Specialises its programs and launches their kernels. */
    void (*run)(vc_active_batch *active, const vc_pass *pass);
} vc_method;

/* One sweep over the queries: the kNN search, some of the counts, or both. */
struct vc_pass {
    const vc_method *method;
    bool finds_neighbours;
    uint64_t counts; /* a bit each; they agree in being inclusive and per variable */
    uint32_t lead;   /* the variables that all of its searches include, and that it can prune by */
    double seconds;  /* expected for one query */
};

/* How a query's k nearest are selected. */
typedef enum vc_selection { VC_BY_CHAIN, VC_BY_HEAP, VC_BY_BISECTION } vc_selection;

enum { VC_MAX_PASS_COUNTS = 8, VC_LONGEST_CHAIN = 64 };

/* What the caller and the environment ask of a plan. */
typedef struct vc_demands {
    vicinal_method method;
    int64_t memory_limit;  /* 0 for none */
    bool is_retry;         /* if so, the limit is one that a shortage of memory has set */
    int64_t sharers;       /* the threads that work on the device at once; 0 means 1 */
    const char *overrides; /* of the tuning; may be NULL */
    /* To use only programs that serve many shapes: with rows padded to a round width, and chains of
     * a round length. They run slower, but seldom need compiling. */
    bool is_general;
    bool is_crowded; /* see points/crowding.h */
    double coverage; /* see points/coverage.h */
} vc_demands;

struct vc_plan {
    const vc_job *job;
    const vc_limits *limits;
    vc_tuning tuning;
    double coverage; /* as demanded */

    int pass_count;
    vc_pass passes[1 + VICINAL_MAX_COUNTS]; /* with a k, the first is the kNN search */
    vc_selection selection;
    int64_t chain; /* its length, which is at least k */

    int64_t leaf;           /* points in a tree's leaf */
    bool transposes_leaves; /* see cl/packet/transposed_leaf.cl */
    bool refines;        /* searches in float32 for float64 results; see docs/internals/refine.md */
    int64_t real_bytes;  /* of a number that the search computes with */
    int64_t exact_bytes; /* of one in the job's precision */
    int64_t width; /* the columns that programs are compiled for; those beyond the job's are 0 */
    int64_t pitch; /* reals from one point to the next */
    int streams;
    int64_t budget;        /* bytes for each stream */
    int64_t private_bytes; /* that the driver takes beside them, for the work-items' own arrays */
};

static inline vicinal_method vc_method_of(const vc_plan *plan) {
    return plan->passes[0].method->reported_as;
}

/* A setting of lanes, which is for float32, in the plan's precision. */
static inline int64_t vc_lanes(const vc_plan *plan, int64_t setting) {
    if (plan->refines)
        return 1;
    return plan->tuning.narrows && setting > 1 ? setting * 4 / plan->real_bytes : setting;
}

/* Whether a query is too long for the registers. */
static inline bool vc_is_wide(const vc_plan *plan) {
    return plan->width > plan->tuning.narrow_columns;
}

/* Whether each query descends a tree alone, and unsorted. That pays where they are few, or need so
 * few neighbours that a packet would share few leaves: fewer in all than `sparse_percent` of the
 * points. In many columns a packet shares most leaves. */
static inline bool vc_has_sparse_queries(const vc_plan *plan) {
    enum { FILLING_ROWS = 1 << 20, MOST_COLUMNS = 8, NEIGHBOURS_IN_A_RADIUS = 64 };
    const vc_job *job = plan->job;
    if (!vc_has_queries(job) || job->points.chunks.count > 1 || job->points.columns > MOST_COLUMNS)
        return false;
    /* Beyond three columns, or with a wide radius, queries that are about as many as the points
     * share enough leaves even if they need few neighbours. */
    if ((job->points.columns > 3 || job->k == 0) &&
        job->queries.chunks.rows > job->points.chunks.rows / 8)
        return false;
    const double density =
        (double)job->queries.chunks.rows / fmax((double)job->points.chunks.rows, FILLING_ROWS);
    const int64_t neighbours =
        job->k > 0 && job->count_count == 0 ? job->k : NEIGHBOURS_IN_A_RADIUS;
    return 100 * fmin(density, 1) * (double)neighbours < (double)plan->tuning.sparse_percent;
}

static inline double vc_seconds_per_query(const vc_plan *plan) {
    double seconds = 0;
    for (int i = 0; i < plan->pass_count; i++)
        seconds += plan->passes[i].seconds;
    return seconds;
}

/* Whether a fused pass does the whole job; see vc_method. */
static inline bool vc_is_single_pass(const vc_plan *plan) {
    return plan->pass_count == 1 && plan->passes[0].method->fuses;
}

/* Whether a later pass, the tally or its mending reads the radii and counts. */
static inline bool vc_hands_on_results(const vc_plan *plan) {
    return !vc_is_single_pass(plan) || vc_is_mended(plan->job);
}

/* In a plan of a single pass, the points after the first chunk's hold only the columns that are not
 * shared. This is their width, or else 0. */
static inline int64_t vc_packed_pitch(const vc_plan *plan) {
    const vc_variables *points = &plan->job->points;
    return vc_is_single_pass(plan) ? vc_columns_in(points, vc_unshared_variables(points)) : 0;
}

/* Any of a pass's counts, which must have one. */
static inline int vc_first_count(const vc_pass *pass) {
    return __builtin_ctzll(pass->counts);
}

#endif
