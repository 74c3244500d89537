/* Consecutive chunks that are on the device together, and where everything of theirs lies. */
#ifndef VC_PLAN_BATCH_H
#define VC_PLAN_BATCH_H

#include "plan/plan.h"

enum {
    /* First, so that it stays in place from call to call. */
    VC_HARMONICS,

    /* A table's, which stay from batch to batch */
    VC_RECORDING,
    VC_TIMES,
    VC_COLUMNS,
    VC_SHUFFLED_TRIALS,
    VC_SHUFFLE_INDICES,

    /* Uploaded */
    VC_FAULT,
    VC_SOURCES,
    VC_QUERY_SOURCES,
    VC_STARTS,
    VC_QUERY_STARTS,
    VC_TRIAL_STARTS,
    VC_INPUT,

    /* Prepared */
    VC_MOMENTS,
    VC_MERGED_MOMENTS,
    VC_SCALINGS,
    VC_MAPS,
    VC_MAP_SCRATCH,
    VC_MAP_HEADS,
    VC_MAP_LINKS,
    VC_TABLE,
    VC_QUERY_TABLE,
    VC_WINDOWS,

    /* Trees and sorted columns. The three regions of keys take turns in their roles; the spare
     * one also holds a round's cuts. */
    VC_KEYS_A,
    VC_KEYS_B,
    VC_KEYS_C,
    VC_SORTED,
    VC_SORTED_QUERIES,
    VC_BOXES,
    VC_LOWEST_ROWS,
    VC_TRANSPOSED,

    /* The sieve */
    VC_LEVELS,
    VC_SIEVES,

    /* The walk */
    VC_MOVING,
    VC_GUESSES,
    VC_MARKS,
    VC_LISTS,
    VC_DRAWN,
    VC_STRAGGLER_COUNTS,
    VC_STRAGGLERS,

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
    bool is_uneven; /* and so needs a table of starts */
} vc_extent;

/* Of equal chunks. */
static inline vc_extent vc_first_chunk(const vc_extent *chunks) {
    return (vc_extent){chunks->first,   1,    chunks->first_row, chunks->longest,
                       chunks->longest, false};
}

typedef struct vc_batch {
    vc_extent points, queries, trials;
    int64_t tree_width; /* a power of two that no chunk's leaves exceed */
    int64_t walk_lanes; /* the chunks, rounded up to whole work-items */
    int64_t walk_teams;
    int64_t walk_run;   /* points that a team has lists for */
    int64_t walk_slice; /* the most rows that one launch walks */
    int64_t map_count;  /* the orders that a table's versions have */
    int64_t harmonic_count;
    int64_t tally_parts; /* of each chunk */
    vc_region regions[VC_MAX_REGIONS];
    int64_t bytes;
} vc_batch;

enum { VC_TALLY_ROWS = 4096, VC_GUESSES_EACH = 16 };

/* The batch that begins at a chunk. False if that chunk does not fit even alone. */
bool vc_plan_batch(vc_batch *batch, const vc_plan *plan, int64_t first_chunk);

bool vc_longest_chunk_fits(const vc_plan *plan);

/* The room that a variable has in VC_INPUT. */
int64_t vc_input_bytes(const vicinal_array *array, const vc_extent *extent);

/* Whether a table's maps are drawn with a work-item for each row, not one for each map. */
static inline bool vc_draws_in_parallel(const vc_plan *plan) {
    int32_t kind = plan->job->table->shuffle.kind;
    return plan->tuning.sort_tile && (kind == VC_SHUFFLE_SAMPLES || kind == VC_SHUFFLE_LOCAL);
}

/* Fills in all that follows from the batch's extents. */
void vc_lay_out(vc_batch *batch, const vc_plan *plan);

#endif
