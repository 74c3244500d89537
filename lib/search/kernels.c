#include "search/kernels.h"

#include "base/size.h"
#include "base/text.h"
#include "embedded_kernels.h"
#include "plan/batch.h"

#include <inttypes.h>

#define COMMON vc_cl_shared_portable, vc_cl_shared_records, vc_cl_common_basics, vc_cl_common_lanes
#define PACKET COMMON, vc_cl_packet_distances, vc_cl_packet_packet
#define TRAVERSAL PACKET, vc_cl_packet_transposed_leaf, vc_cl_packet_traverse
#define SIEVE PACKET, vc_cl_sieve_levels, vc_cl_sieve_sift

static const char *const PLAIN[] = {COMMON,
                                    vc_cl_common_teams,
                                    vc_cl_shared_random,
                                    vc_cl_shared_scaling,
                                    vc_cl_shared_columns,
                                    vc_cl_shared_surrogates,
                                    vc_cl_plain_prepare,
                                    vc_cl_table_maps,
                                    vc_cl_table_gather,
                                    vc_cl_plain_tally,
                                    NULL};
static const char *const REFERENCE[] = {COMMON, vc_cl_plain_reference, NULL};
static const char *const BUILD_IN_TEAMS[] = {COMMON, vc_cl_tree_keys, vc_cl_tree_sort,
                                             vc_cl_tree_boxes, NULL};
static const char *const BUILD_ON_CORES[] = {COMMON,
                                             vc_cl_shared_random,
                                             vc_cl_tree_keys,
                                             vc_cl_tree_quicksort,
                                             vc_cl_tree_subtrees,
                                             vc_cl_tree_boxes,
                                             NULL};
static const char *const KNN_IN_REGISTERS[] = {TRAVERSAL, vc_cl_packet_nearest_chain,
                                               vc_cl_packet_knn, NULL};
static const char *const KNN_IN_HEAP[] = {TRAVERSAL, vc_cl_packet_nearest_heap, vc_cl_packet_knn,
                                          NULL};
static const char *const KNN_BY_BISECTION[] = {TRAVERSAL, vc_cl_packet_select, NULL};
static const char *const COUNT[] = {TRAVERSAL, vc_cl_packet_counters, vc_cl_packet_count, NULL};
static const char *const COLUMN[] = {COMMON, vc_cl_plain_column, NULL};
static const char *const SIEVE_INDEX[] = {COMMON, vc_cl_sieve_levels, vc_cl_sieve_index, NULL};
static const char *const SIEVE_KNN[] = {SIEVE, vc_cl_packet_nearest_chain, vc_cl_sieve_knn, NULL};
static const char *const SIEVE_COUNT[] = {SIEVE, vc_cl_packet_counters, vc_cl_sieve_count, NULL};
static const char *const WALK[] = {PACKET,
                                   vc_cl_packet_nearest_chain,
                                   vc_cl_packet_counters,
                                   vc_cl_walk_chunks,
                                   vc_cl_walk_survey,
                                   vc_cl_walk_lists,
                                   vc_cl_walk_buckets,
                                   vc_cl_walk_walk,
                                   vc_cl_walk_turns,
                                   vc_cl_walk_stragglers,
                                   vc_cl_walk_restore,
                                   NULL};

#define APPEND(program, ...) vc_append((program)->defines, sizeof(program)->defines, __VA_ARGS__)

static void define(vc_program *program, const char *name, int64_t value) {
    APPEND(program, "#define %s %" PRId64 "\n", name, value);
}

static void begin(vc_program *program, const char *const *sources, const vc_plan *plan,
                  vc_way way) {
    program->sources = sources;
    program->defines[0] = '\0';
    define(program, "PRECISION", 8 * plan->real_bytes);
    define(program, "HAS_FLOAT64", plan->limits->has_float64);
    define(program, "EXACT_SQRT", plan->limits->has_exact_sqrt);
    define(program, "HAS_PTX", plan->limits->has_warp_vote);
    define(program, "LANES", vc_lanes(plan, way));
    define(program, "WARP", vc_warp(plan, way));
}

/* Without `by_variable`, all columns are one variable. */
static void define_space(vc_program *program, const vc_plan *plan, bool by_variable) {
    const vc_variables *points = &plan->job->points;
    int64_t row_bytes = plan->pitch * plan->real_bytes;
    int variables = by_variable ? points->count : 1;
    define(program, "EUCLIDEAN", plan->job->euclidean);
    define(program, "BY_COLUMN", plan->tuning.by_column);
    define(program, "COLUMNS", points->columns);
    define(program, "PITCH", plan->pitch);
    define(program, "ROW_ALIGNMENT",
           vc_max(vc_min(row_bytes & -row_bytes, plan->tuning.row_alignment), plan->real_bytes));
    define(program, "VARIABLES", variables);
    APPEND(program, "#define VARIABLE_OF(c) (0");
    for (int i = 1; i < variables; i++)
        APPEND(program, "+((c)>=%d)", vc_columns_in(points, (UINT32_C(1) << i) - 1));
    APPEND(program, ")\n");
}

static void define_counts(vc_program *program, const vc_job *job, const vc_pass *pass) {
    uint64_t counts = pass->counts;
    define(program, "SPACES", __builtin_popcountll(counts));
    define(program, "COMMON_MASK", pass->lead);
    APPEND(program, "#define SPACE_MASK(s) (");
    for (int i = 0, space = 0; i < job->count_count; i++)
        if (counts >> i & 1)
            APPEND(program, "(s)==%d?%" PRIu32 "u:", space++, job->counts[i].variables);
    APPEND(program, "0u)\n#define COUNT_INDEX(s) (");
    for (int i = 0, space = 0; i < job->count_count; i++)
        if (counts >> i & 1)
            APPEND(program, "(s)==%d?%d:", space++, i);
    APPEND(program, "0)\n");
}

static void define_pruning(vc_program *program, const vc_plan *plan, const vc_pass *pass) {
    define(program, "LEAF", pass->way == VC_BY_TREE ? plan->leaf : 0);
    define(program, "LEAF_VECTORS",
           pass->way == VC_BY_TREE && plan->transposes_leaves
               ? plan->leaf / vc_lanes(plan, VC_BY_TREE)
               : 0);
    if (pass->way != VC_BY_SIEVE)
        return;
    define(program, "LEVELS", VC_SIEVE_LEVELS);
    define(program, "SIFT_RUN", VC_SIFT_RUN);
    define(program, "SIFTED_MASK", pass->counts ? pass->lead : 1);
}

void vc_plain_program(vc_program *program, const vc_plan *plan) {
    begin(program, PLAIN, plan, VC_BY_REFERENCE);
    define(program, "TEAM", plan->tuning.team);
    define(program, "IN_TEAMS", plan->tuning.sort_tile > 0);
}

void vc_reference_program(vc_program *program, const vc_plan *plan) {
    begin(program, REFERENCE, plan, VC_BY_REFERENCE);
    define(program, "EUCLIDEAN", plan->job->euclidean);
}

void vc_build_program(vc_program *program, const vc_plan *plan) {
    begin(program, plan->tuning.sort_tile ? BUILD_IN_TEAMS : BUILD_ON_CORES, plan, VC_BY_REFERENCE);
    define(program, "LARGEST_TILE", plan->tuning.sort_tile);
    define(program, "MERGE_STEPS", VC_MERGE_STEPS);
}

void vc_sieve_program(vc_program *program, const vc_plan *plan) {
    begin(program, SIEVE_INDEX, plan, VC_BY_SIEVE);
    define(program, "LEVELS", VC_SIEVE_LEVELS);
}

void vc_knn_program(vc_program *program, const vc_plan *plan, const vc_pass *pass) {
    static const char *const *const sources[] = {[VC_IN_REGISTERS] = KNN_IN_REGISTERS,
                                                 [VC_IN_HEAP] = KNN_IN_HEAP,
                                                 [VC_BY_BISECTION] = KNN_BY_BISECTION};
    begin(program, pass->way == VC_BY_SIEVE ? SIEVE_KNN : sources[plan->keeper], plan, pass->way);
    define_space(program, plan, false);
    define_pruning(program, plan, pass);
    define(program, "K", plan->keeper == VC_IN_REGISTERS ? plan->job->k : 0);
    define(program, "ROWS", vc_needs_rows(plan->job));
}

void vc_count_program(vc_program *program, const vc_plan *plan, const vc_pass *pass) {
    const vc_job *job = plan->job;
    begin(program,
          pass->way == VC_BY_COLUMN  ? COLUMN
          : pass->way == VC_BY_SIEVE ? SIEVE_COUNT
                                     : COUNT,
          plan, pass->way);
    if (pass->way == VC_BY_COLUMN)
        return;
    define_space(program, plan, !job->euclidean);
    define_pruning(program, plan, pass);
    define_counts(program, job, pass);
    define(program, "PER_VARIABLE", job->counts[vc_first_count(pass)].per_variable);
}

void vc_walk_program(vc_program *program, const vc_plan *plan, const vc_pass *pass) {
    const vc_job *job = plan->job;
    int lead = __builtin_ctz(pass->lead);
    begin(program, WALK, plan, VC_BY_WALK);
    define_space(program, plan, true);
    define_counts(program, job, pass);
    define(program, "K", job->k);
    define(program, "ROWS", vc_needs_variable_radii(job));
    define(program, "PER_VARIABLE", vc_needs_variable_radii(job));
    define(program, "MOVING", plan->moving);
    define(program, "MOVING_FIRST", vc_columns_in(&job->points, (1U << plan->moving) - 1));
    define(program, "MOVING_COLUMNS", job->points.arrays[plan->moving].columns);
    define(program, "LEAD", lead);
    define(program, "GUESSES", VC_GUESSES_EACH);
    define(program, "MARK_WORDS", VC_MARK_WORDS);
    define(program, "OTHER", job->points.count == 3 ? 0 + 1 + 2 - lead - plan->moving : lead);
    define(program, "WALK_STRIDE", plan->tuning.walk_stride);
    define(program, "WALK_AHEAD", plan->tuning.walk_ahead);
    define(program, "SLAB", plan->tuning.walk_slab);
    define(program, "IN_ORDER", plan->tuning.walk_in_order);
    define(program, "RUN", plan->tuning.walk_run);
    define(program, "TEAM", plan->tuning.walk_team);
    define(program, "ABREAST", plan->tuning.walk_abreast);
}
