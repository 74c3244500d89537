/* How a job is to be done on a device. Planning touches neither the data nor the device. */
#ifndef VC_PLAN_PLAN_H
#define VC_PLAN_PLAN_H

#include "plan/tuning.h"
#include "points/job.h"

typedef enum vc_way {
    VC_BY_REFERENCE,
    VC_BY_TILES,
    VC_BY_TREE,
    VC_BY_SIEVE,
    VC_BY_COLUMN,
    VC_BY_WALK
} vc_way;

/* How the k nearest are kept. */
typedef enum vc_keeper { VC_IN_REGISTERS, VC_IN_HEAP, VC_BY_BISECTION } vc_keeper;

/* One sweep over the queries: the kNN search, or some of the counts. A walk is both at once. */
typedef struct vc_pass {
    vc_way way;
    uint32_t lead;   /* the variables that a tree or a sieve prunes by, or that order the walk */
    uint64_t counts; /* a bit each; they agree in being inclusive and per variable */
    double seconds;  /* expected for one query */
} vc_pass;

enum {
    VC_SIEVE_COLUMNS = 64, /* at most */
    VC_SIEVE_LEVELS = 64,
    VC_SIFT_RUN = 512 /* queries that one work-item takes through the sieves */
};

enum { VC_MAX_PASS_COUNTS = 8, VC_LONGEST_CHAIN = 64 };

/* The fewest rows that a cut of a tree's node leaves in a part. */
enum { VC_SMALLEST_PART = 8 };

typedef struct vc_plan {
    const vc_job *job;
    const vc_limits *limits;
    vc_tuning tuning;

    int pass_count;
    vc_pass passes[1 + VICINAL_MAX_COUNTS]; /* with a k, the first is the kNN search */
    vc_keeper keeper;
    int moving; /* the variable that is not shared, in a walk */

    int64_t leaf;           /* points in a tree's leaf */
    bool transposes_leaves; /* see cl/packet/transposed_leaf.cl */
    int64_t real_bytes;
    int64_t pitch; /* reals from one point to the next */
    int streams;
    int64_t budget; /* bytes for each stream */
} vc_plan;

/* What the caller and the environment ask of a plan. */
typedef struct vc_demands {
    vicinal_method method;
    int64_t memory_limit;  /* 0 for none */
    const char *overrides; /* of the tuning; may be NULL */
} vc_demands;

/* The plan keeps the pointers to the job and the limits. */
bool vc_make_plan(vc_plan *plan, const vc_job *job, const vc_limits *limits, vc_demands demands,
                  vc_error *error);

vicinal_method vc_method_of(const vc_plan *plan);

/* The queries that one work-item carries. */
int64_t vc_lanes(const vc_plan *plan, vc_way way);

/* The work-items that decide together. */
static inline int64_t vc_warp(const vc_plan *plan, vc_way way) {
    return way == VC_BY_TREE ? plan->tuning.warp : 1;
}

static inline double vc_seconds_per_query(const vc_plan *plan) {
    double seconds = 0;
    for (int i = 0; i < plan->pass_count; i++)
        seconds += plan->passes[i].seconds;
    return seconds;
}

static inline bool vc_uses_way(const vc_plan *plan, vc_way way) {
    for (int i = 0; i < plan->pass_count; i++)
        if (plan->passes[i].way == way)
            return true;
    return false;
}

/* Where the walk is all that reads the table, its rows after the first chunk's hold only the moving
 * variable. This is their width, or else 0. */
static inline int64_t vc_packed_pitch(const vc_plan *plan) {
    bool walks_alone = plan->pass_count == 1 && plan->passes[0].way == VC_BY_WALK;
    return walks_alone ? plan->job->points.arrays[plan->moving].columns : 0;
}

/* Any of a pass's counts, which must have one. */
static inline int vc_first_count(const vc_pass *pass) {
    return __builtin_ctzll(pass->counts);
}

#endif
