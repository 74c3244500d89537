/* A batch at work on a stream. What is done to it is only enqueued, and like the stream's own
 * functions does nothing after a failure. */
#ifndef VC_METHODS_ACTIVE_H
#define VC_METHODS_ACTIVE_H

#include "device/launch.h"
#include "device/transfer.h"
#include "plan/batch.h"

struct vc_active_batch {
    const vc_job *job;
    const vc_plan *plan;
    vc_batch batch;
    vc_stream *stream;
    bool holds_index; /* the resident regions are filled already */

    /* Which region of keys has which role. */
    int order, spare_keys, query_order;
    uint32_t tree_lead;             /* of the tree that stands; 0 if none does */
    const vc_method *scratch_owner; /* whose work the scratch regions hold; may be NULL */
};

/* The points or the queries, with the regions that hold them. */
typedef struct vc_side {
    const vc_variables *variables;
    const vc_extent *extent;
    int sources, starts, points, sorted;
    int exact; /* the same as `points`, unless the plan refines */
} vc_side;

static inline vc_side vc_point_side(const vc_active_batch *active) {
    return (vc_side){&active->job->points,
                     &active->batch.points,
                     VC_SOURCES,
                     VC_STARTS,
                     VC_POINTS,
                     VC_SORTED,
                     active->plan->refines ? VC_EXACT_POINTS : VC_POINTS};
}

static inline vc_side vc_query_side(const vc_active_batch *active) {
    if (!vc_has_queries(active->job))
        return vc_point_side(active);
    return (vc_side){&active->job->queries,
                     &active->batch.queries,
                     VC_QUERY_SOURCES,
                     VC_QUERY_STARTS,
                     VC_QUERIES,
                     VC_SORTED_QUERIES,
                     active->plan->refines ? VC_EXACT_QUERIES : VC_QUERIES};
}

/* The two arguments by which a kernel finds a side's chunks. */
#define VC_CHUNKS(side) VC_REGION((side).starts), VC_INT((side).extent->longest)

/* An argument of the kernels' type `exact`. */
#define VC_EXACT(job, number)                                                                      \
    ((job)->precision == VICINAL_FLOAT32 ? VC_VALUE((float){(float)(number)})                      \
                                         : VC_VALUE((double){number}))

/* The arguments with which a kernel that searches for the k nearest ends. */
#define VC_NEAREST_ARGUMENTS(active)                                                               \
    VC_INT((active)->job->k), VC_REGION(VC_NEAREST_DISTANCES), VC_REGION(VC_NEAREST_ROWS),         \
        VC_REGION(VC_JOINT_RADII)

/* The same for one that makes all of a pass's counts. */
#define VC_COUNT_ARGUMENTS(active, pass)                                                           \
    VC_REGION(vc_radii_region(&(active)->job->counts[vc_first_count(pass)])),                      \
        VC_INT((active)->job->counts[vc_first_count(pass)].inclusive), VC_REGION(VC_ALL_COUNTS),   \
        VC_INT((active)->batch.queries.rows)

/* The same for one that lists the neighbours, or without offsets only counts them. */
#define VC_LIST_ARGUMENTS(active)                                                                  \
    VC_REGION(VC_JOINT_RADII), VC_INT((active)->job->counts[0].inclusive),                         \
        VC_INT((active)->job->later_rows_only), VC_REGION(VC_OFFSETS), VC_REGION(VC_NEAREST_ROWS), \
        VC_REGION(VC_ALL_COUNTS)

static inline int vc_radii_region(const vc_count *count) {
    return count->per_variable ? VC_SEPARATE_RADII : VC_JOINT_RADII;
}

static inline int vc_radii_per_query(const vc_job *job, const vc_count *count) {
    return count->per_variable ? job->points.count : 1;
}

/* A launch of a kernel that streams through memory, with so many tasks for each chunk. */
static inline vc_launch vc_streaming(const vc_active_batch *active, const vc_program *program,
                                     const char *kernel, vc_phase phase, int64_t tasks_per_chunk) {
    return (vc_launch){.program = program,
                       .kernel = kernel,
                       .phase = phase,
                       .tasks = active->batch.points.count * tasks_per_chunk,
                       .work_group = active->plan->tuning.group};
}

/* The launch of a pass's search, in which a task takes so many queries. */
static inline vc_launch vc_searching(const vc_active_batch *active, const vc_program *program,
                                     const char *kernel, const vc_pass *pass,
                                     int64_t queries_each) {
    vc_launch launch = vc_streaming(active, program, kernel,
                                    pass->finds_neighbours ? VC_PHASE_KNN : VC_PHASE_COUNT,
                                    vc_divide_up(active->batch.queries.longest, queries_each));
    launch.work_group = active->plan->tuning.search_group;
    launch.seconds = pass->seconds * (double)active->batch.queries.rows;
    return launch;
}

#endif
