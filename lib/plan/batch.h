/* Consecutive chunks that are on the device together, and where everything of theirs lies. */
#ifndef VC_PLAN_BATCH_H
#define VC_PLAN_BATCH_H

#include "base/size.h"
#include "plan/plan.h"

enum { VC_KEPT_COUNT = 8, VC_SCRATCH_COUNT = 12 };

enum {
    /* These come first, so that they stay in place from call to call. */
    VC_FAULT,
    VC_HARMONICS,

    /* A table's input, which is uploaded once */
    VC_RECORDING,
    VC_TIMES,
    VC_PART,
    VC_COLUMNS,
    VC_SHUFFLED_TRIALS,
    VC_SHUFFLE_INDICES,

    /* For the first pass's method to name, and to fill with what serves the next batch too. The
     * regions before them have the same size in every batch, so these stay in place. */
    VC_KEPT,

    /* Uploaded */
    VC_SOURCES = VC_KEPT + VC_KEPT_COUNT,
    VC_QUERY_SOURCES,
    VC_STARTS,
    VC_QUERY_STARTS,
    VC_TRIAL_STARTS,
    VC_PERIODS,
    VC_INPUT,
    VC_OFFSETS,
    VC_INDEX_ORDER,

    /* Prepared */
    VC_MOMENTS,
    VC_MERGED_MOMENTS,
    VC_SCALINGS,
    VC_MAPS,
    VC_MAP_SCRATCH,
    VC_MAP_TAKEN_ROWS,
    VC_MAP_CLAIMS,
    VC_POINTS,
    VC_QUERIES,
    VC_EXACT_POINTS, /* where the plan refines, and the two before are coarse copies */
    VC_EXACT_QUERIES,
    VC_WINDOWS,

    /* Trees and sorted columns. The three regions of keys take turns in their roles; the spare
     * one also holds a round's cuts. */
    VC_KEYS_A,
    VC_KEYS_B,
    VC_KEYS_C,
    VC_SORTED,
    VC_SORTED_QUERIES,
    VC_SORTED_EXACT,
    VC_BOXES,
    VC_LOWEST_ROWS,
    VC_TRANSPOSED,

    /* For any method to name and use during its pass */
    VC_SCRATCH,

    VC_SPARE_ROWS, /* for sorting long lists */

    /* Mending */
    VC_SHORT_COUNTS = VC_SCRATCH + VC_SCRATCH_COUNT,
    VC_SHORT_POINTS,

    /* Results. The five from VC_RESULTS are in the order of a job's outputs. */
    VC_TERMS,
    VC_TALLIES,
    VC_RESULTS,
    VC_NEAREST_DISTANCES = VC_RESULTS + VC_DISTANCES,
    VC_NEAREST_ROWS = VC_RESULTS + VC_ROWS,
    VC_JOINT_RADII = VC_RESULTS + VC_KTH_DISTANCES,
    VC_SEPARATE_RADII = VC_RESULTS + VC_VARIABLE_RADII,
    VC_ALL_COUNTS = VC_RESULTS + VC_COUNTS,
    VC_REGION_COUNT
};

_Static_assert((int)VC_REGION_COUNT <= (int)VC_MAX_REGIONS, "an arena holds every region");

/* A batch's share of some spans: chunks of points, chunks of queries, or trials. */
typedef struct vc_extent {
    int64_t first, count;
    int64_t first_row, rows;
    int64_t longest;
    bool is_uneven; /* and so needs a list of starts */
} vc_extent;

/* The chunks must be equal. */
static inline vc_extent vc_first_chunk(const vc_extent *chunks) {
    return (vc_extent){chunks->first,   1,    chunks->first_row, chunks->longest,
                       chunks->longest, false};
}

struct vc_batch {
    vc_extent points, queries, trials;
    int64_t map_count;   /* the orders that a table's versions have */
    int64_t tally_parts; /* of each chunk */
    vc_region regions[VC_MAX_REGIONS];
    vc_region resident_regions[VC_MAX_REGIONS]; /* those of an index, which lie apart */
    int64_t bytes, resident_bytes;              /* of all regions, and of the latter alone */

    /* A method raises these where it exceeds them. */
    int64_t most_tasks; /* of any launch */
    int64_t most_scans; /* of its chunk by any work-item, on the worst data */
};

/* The rows of a part, where the digamma terms are summed after the passes. */
enum { VC_TALLY_ROWS = 4096 };

/* A region that several passes use has room for the most that any needs. */
static inline void vc_give(vc_batch *batch, int region, int64_t count, int64_t bytes_each) {
    int64_t *bytes = &batch->regions[region].bytes;
    *bytes = vc_max(*bytes, vc_multiply(count, bytes_each));
}

/* How many numbers the batch's queries have in one of the job's outputs. */
static inline int64_t vc_output_length(const vc_batch *batch, const vc_job *job, int output) {
    const vc_extent *queries = &batch->queries;
    return job->offsets
               ? job->offsets[queries->first_row + queries->rows] - job->offsets[queries->first_row]
               : vc_multiply(queries->rows, vc_output_width(job, output));
}

/* A power of two that no chunk's leaves exceed. */
static inline int64_t vc_tree_width(const vc_plan *plan, const vc_extent *chunks) {
    return INT64_C(1) << vc_log2_up(vc_divide_up(chunks->longest, plan->leaf));
}

#endif
