/* A batch at work on a stream, and the steps that it goes through. The steps only enqueue; like the
 * stream's own functions, they do nothing after a failure. */
#ifndef VC_SEARCH_STAGE_H
#define VC_SEARCH_STAGE_H

#include "device/launch.h"
#include "device/transfer.h"
#include "plan/batch.h"
#include "search/harmonics.h"

typedef struct vc_stage {
    const vc_job *job;
    const vc_plan *plan;
    vc_batch batch;
    vc_stream *stream;

    /* Which region of keys has which role. */
    int order, spare_keys, query_order;
    uint32_t tree_lead; /* of the tree that stands; 0 if none does */
    bool has_sieves;
} vc_stage;

/* The points or the queries, with the regions that hold them. */
typedef struct vc_side {
    const vc_variables *variables;
    const vc_extent *extent;
    int sources, starts, table, sorted;
} vc_side;

static inline vc_side vc_point_side(const vc_stage *stage) {
    return (vc_side){
        &stage->job->points, &stage->batch.points, VC_SOURCES, VC_STARTS, VC_TABLE, VC_SORTED};
}

static inline vc_side vc_query_side(const vc_stage *stage) {
    if (!vc_has_queries(stage->job))
        return vc_point_side(stage);
    return (vc_side){&stage->job->queries, &stage->batch.queries, VC_QUERY_SOURCES,
                     VC_QUERY_STARTS,      VC_QUERY_TABLE,        VC_SORTED_QUERIES};
}

/* The two arguments by which a kernel finds a side's chunks. */
#define VC_CHUNKS(side) VC_REGION((side).starts), VC_INT((side).extent->longest)

/* A launch of a kernel that streams through memory, with so many tasks for each chunk. */
static inline vc_launch vc_streaming(const vc_stage *stage, const vc_program *program,
                                     const char *kernel, vc_phase phase, int64_t tasks_per_chunk) {
    return (vc_launch){.program = program,
                       .kernel = kernel,
                       .phase = phase,
                       .tasks = stage->batch.points.count * tasks_per_chunk,
                       .work_group = stage->plan->tuning.group};
}

/* upload.c */
void vc_upload(vc_stage *stage, vc_harmonics *harmonics);

/* tables.c: checks, scales and lays out the points and the queries, and marks the windows. */
void vc_fill_tables(vc_stage *stage);

/* Waits for the tables. If a value was bad, finds it on the host and fails with its name. */
void vc_check_tables(vc_stage *stage);

/* versions.c */
void vc_upload_table(const vc_stage *stage);
void vc_make_versions(const vc_stage *stage, const vc_program *program, vc_argument largest);

/* sort.c: sorts each chunk's segments until every part has the right keys. Both sizes are powers of
 * two. The keys may end up in the spare region, and the two then change roles. */
void vc_sort_keys(vc_stage *stage, vc_side side, int *keys, int64_t segment, int64_t part);

/* tree.c */
void vc_build_tree(vc_stage *stage, uint32_t lead);
void vc_sort_column(vc_stage *stage, int column);

/* sieve.c */
void vc_build_sieves(vc_stage *stage);

/* sweep.c */
void vc_find_neighbours(vc_stage *stage, const vc_pass *pass);
void vc_count_neighbours(vc_stage *stage, const vc_pass *pass);

/* walk.c */
void vc_walk(vc_stage *stage, const vc_pass *pass);

/* results.c */
void vc_tally_terms(vc_stage *stage);
void vc_download(vc_stage *stage);

#endif
