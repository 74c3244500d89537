/* The size and the place of each region of a batch. A size is exactly what the kernels may touch;
 * the padding between regions belongs to no sub-buffer. */
#include "base/size.h"
#include "plan/batch.h"

/* The widest vector that a kernel loads, whatever the device would let pass. */
enum { LEAST_ALIGNMENT = 128 };

/* Keeps the walk's memory linear in the rows. */
enum { MOST_MARK_BYTES = 1 << 26 };

/* With fewer runs for each team, some would stand idle at the end. */
enum { RUNS_EACH = 8 };

/* A region that several passes use has room for the most that any needs. */
static void give(vc_batch *batch, int region, int64_t count, int64_t bytes_each) {
    int64_t *bytes = &batch->regions[region].bytes;
    *bytes = vc_max(*bytes, vc_multiply(count, bytes_each));
}

int64_t vc_input_bytes(const vicinal_array *array, const vc_extent *extent) {
    int64_t rows = vc_is_shared(array) ? extent->longest : extent->rows;
    return vc_round_up(vc_multiply(rows, array->columns * vc_type_bytes(array->type)),
                       sizeof(double));
}

static void size_starts(vc_batch *batch, int region, const vc_extent *extent) {
    if (extent->is_uneven)
        give(batch, region, extent->count + 1, sizeof(int32_t));
}

static void size_input(vc_batch *batch, const vc_plan *plan) {
    const vc_job *job = plan->job;
    int64_t bytes = 0;
    for (int i = 0; i < job->points.count; i++)
        bytes = vc_add(bytes, vc_input_bytes(&job->points.arrays[i], &batch->points));
    for (int i = 0; i < job->queries.count; i++)
        bytes = vc_add(bytes, vc_input_bytes(&job->queries.arrays[i], &batch->queries));
    give(batch, VC_INPUT, job->table ? 0 : bytes, 1);
    give(batch, VC_FAULT, 1, sizeof(int32_t));
    give(batch, VC_SOURCES, job->points.columns, sizeof(vc_source));
    int64_t packed_rows = vc_packed_pitch(plan) ? batch->points.rows - batch->points.longest : 0;
    give(batch, VC_TABLE,
         vc_add(vc_multiply(batch->points.rows - packed_rows, plan->pitch),
                vc_multiply(packed_rows, vc_packed_pitch(plan))),
         plan->real_bytes);
    size_starts(batch, VC_STARTS, &batch->points);
    size_starts(batch, VC_TRIAL_STARTS, &batch->trials);
    if (vc_has_windows(job))
        give(batch, VC_WINDOWS, batch->queries.rows, sizeof(vc_window));
    if (vc_has_queries(job)) {
        give(batch, VC_QUERY_SOURCES, job->points.columns, sizeof(vc_source));
        give(batch, VC_QUERY_TABLE, batch->queries.rows, plan->pitch * plan->real_bytes);
        size_starts(batch, VC_QUERY_STARTS, &batch->queries);
    }
}

static void size_table(vc_batch *batch, const vc_plan *plan) {
    const vc_table *table = plan->job->table;
    const vc_shuffle shuffle = table->shuffle;
    const bool is_local = shuffle.kind == VC_SHUFFLE_LOCAL;
    const int64_t row_bytes = shuffle.rows * (int64_t)sizeof(int32_t);
    give(batch, VC_RECORDING, table->samples, sizeof(double));
    give(batch, VC_TIMES, table->times != NULL, row_bytes);
    give(batch, VC_COLUMNS, table->candidates * plan->job->points.columns, sizeof(vc_column));
    give(batch, VC_SHUFFLED_TRIALS, shuffle.trials + INT64_C(1), sizeof(int32_t));
    give(batch, VC_SHUFFLE_INDICES, vc_shuffle_indices(shuffle), sizeof(int32_t));

    const int64_t first = plan->job->first_version + batch->points.first;
    const int64_t last = first + batch->points.count - 1;
    const int64_t maps = batch->map_count =
        last / table->candidates - first / table->candidates + 1;
    const bool in_parallel = vc_draws_in_parallel(plan);
    give(batch, VC_MAPS, maps, row_bytes);
    give(batch, VC_MAP_SCRATCH, maps * (in_parallel ? is_local : vc_shuffle_scratch(shuffle)),
         row_bytes);
    give(batch, VC_MAP_HEADS, in_parallel ? maps : 0, row_bytes);
    give(batch, VC_MAP_LINKS, in_parallel ? maps : 0, row_bytes);
}

static void size_scaling(vc_batch *batch, const vc_job *job) {
    int64_t columns = vc_multiply(batch->points.count, job->points.columns);
    int64_t runs = vc_divide_up(batch->points.longest, VC_MOMENT_FAN);
    give(batch, VC_SCALINGS, columns, sizeof(vc_scaling));
    if (job->preparation.scalings)
        return;
    give(batch, VC_MOMENTS, vc_multiply(columns, runs), sizeof(vc_moments));
    if (runs > VC_MOMENT_FAN)
        give(batch, VC_MERGED_MOMENTS, vc_multiply(columns, vc_divide_up(runs, VC_MOMENT_FAN)),
             sizeof(vc_moments));
}

static void size_sorted_column(vc_batch *batch, const vc_plan *plan) {
    give(batch, VC_KEYS_A, batch->points.rows, sizeof(uint64_t));
    give(batch, VC_KEYS_B, plan->tuning.sort_tile ? batch->points.rows : 0, sizeof(uint64_t));
    give(batch, VC_SORTED, batch->points.rows, plan->real_bytes);
}

static void size_tree(vc_batch *batch, const vc_plan *plan, const vc_extent *points,
                      const vc_extent *queries) {
    const vc_job *job = plan->job;
    int64_t leaf = plan->leaf;
    int64_t longest = vc_max(points->longest, queries->longest);
    int64_t cuts = vc_multiply(points->count, vc_divide_up(longest, 2 * VC_SMALLEST_PART));
    int64_t keys = vc_max(vc_max(points->rows, queries->rows),
                          vc_multiply(cuts, 2 * plan->real_bytes / (int64_t)sizeof(uint64_t)));
    give(batch, VC_KEYS_A, keys, sizeof(uint64_t));
    give(batch, VC_KEYS_B, keys, sizeof(uint64_t));
    if (vc_has_queries(job)) {
        give(batch, VC_KEYS_C, keys, sizeof(uint64_t));
        give(batch, VC_SORTED_QUERIES, queries->rows, plan->pitch * plan->real_bytes);
    }
    give(batch, VC_SORTED, points->rows, plan->pitch * plan->real_bytes);

    batch->tree_width = INT64_C(1) << vc_log2_up(vc_divide_up(points->longest, leaf));
    int64_t nodes = vc_multiply(points->count, 2 * batch->tree_width);
    give(batch, VC_BOXES, nodes, 2 * plan->pitch * plan->real_bytes);
    give(batch, VC_LOWEST_ROWS, vc_needs_rows(job) ? nodes : 0, sizeof(int32_t));
    give(batch, VC_TRANSPOSED, plan->transposes_leaves ? nodes / 2 : 0,
         leaf * job->points.columns * plan->real_bytes);
}

static void size_sieve(vc_batch *batch, const vc_plan *plan) {
    int64_t columns = vc_multiply(batch->points.count, plan->job->points.columns);
    give(batch, VC_LEVELS, columns, VC_SIEVE_LEVELS * plan->real_bytes);
    give(batch, VC_SIEVES, vc_multiply(columns, vc_divide_up(batch->points.longest, VC_SIEVE_ROWS)),
         (VC_SIEVE_LEVELS + 1) * VC_SIEVE_ROWS / 8);
}

static void size_walk(vc_batch *batch, const vc_plan *plan) {
    const vc_variables *points = &plan->job->points;
    const vc_tuning *tuning = &plan->tuning;
    int64_t rows = batch->points.longest;
    int64_t lanes = vc_lanes(plan, VC_BY_WALK);
    batch->walk_lanes = vc_round_up(batch->points.count, lanes * tuning->walk_slab);
    give(batch, VC_MOVING, vc_multiply(rows, batch->walk_lanes),
         points->arrays[plan->moving].columns * plan->real_bytes);
    give(batch, VC_GUESSES, rows * VC_GUESSES_EACH, sizeof(int32_t));

    vc_extent first = vc_first_chunk(&batch->points);
    if (tuning->walk_in_order)
        size_tree(batch, plan, &first, &first);

    int64_t mark_bytes = vc_divide_up(rows, 32) * (int64_t)sizeof(uint32_t);
    int64_t slice = vc_min(MOST_MARK_BYTES, plan->budget / 8) / mark_bytes;
    batch->walk_slice = plan->limits->most_rounds ? 1 : vc_max(vc_min(slice, rows), 1);
    give(batch, VC_MARKS, batch->walk_slice, mark_bytes);

    int64_t listed = vc_round_up(rows, tuning->walk_stride) + 3 * tuning->walk_stride;
    /* A listed entry is two distances and a row; a picked one is padded to a multiple of 8. */
    int64_t listed_bytes = 2 * plan->real_bytes + (int64_t)sizeof(int32_t);
    int64_t point_bytes =
        vc_round_up(listed * listed_bytes + rows * vc_round_up(listed_bytes, 8), LEAST_ALIGNMENT);
    int64_t lists = vc_max(vc_min(plan->budget / 2 / point_bytes, rows), 1);
    batch->walk_teams = vc_min(tuning->walk_teams * plan->limits->compute_units, lists);
    batch->walk_run = vc_max(vc_min(tuning->walk_run, lists / batch->walk_teams / RUNS_EACH), 1);
    give(batch, VC_LISTS, batch->walk_teams * batch->walk_run, point_bytes);
    give(batch, VC_DRAWN, 1, sizeof(int32_t));
    give(batch, VC_STRAGGLER_COUNTS, batch->points.count, sizeof(int32_t));
    give(batch, VC_STRAGGLERS, batch->points.rows, sizeof(int32_t));
}

static void size_results(vc_batch *batch, const vc_plan *plan) {
    const vc_job *job = plan->job;
    int64_t queries = batch->queries.rows;
    int64_t neighbours = vc_multiply(queries, job->k);
    vc_way way = plan->passes[0].way;
    bool has_rows = way == VC_BY_REFERENCE || (way != VC_BY_WALK && vc_needs_rows(job));
    bool has_lists = way == VC_BY_REFERENCE || job->outputs[VC_DISTANCES].data ||
                     (way != VC_BY_WALK && plan->keeper == VC_IN_HEAP);
    give(batch, VC_NEAREST_DISTANCES, has_lists ? neighbours : 0, plan->real_bytes);
    give(batch, VC_NEAREST_ROWS, has_rows ? neighbours : 0, sizeof(int32_t));
    bool has_radii = !has_lists || way == VC_BY_REFERENCE || job->count_count > 0 ||
                     job->outputs[VC_KTH_DISTANCES].data;
    give(batch, VC_JOINT_RADII, has_radii ? queries : 0, plan->real_bytes);
    if (vc_needs_variable_radii(job))
        give(batch, VC_SEPARATE_RADII, queries, job->points.count * plan->real_bytes);
    give(batch, VC_ALL_COUNTS, vc_multiply(queries, job->count_count), sizeof(int32_t));
}

static void size_tallies(vc_batch *batch, const vc_job *job) {
    batch->harmonic_count = batch->points.longest;
    batch->tally_parts = vc_divide_up(batch->points.longest, VC_TALLY_ROWS);
    give(batch, VC_HARMONICS, batch->harmonic_count, sizeof(int64_t));
    give(batch, VC_TALLIES, vc_multiply(batch->points.count, batch->tally_parts), sizeof(vc_tally));
    give(batch, VC_TERMS, job->terms ? batch->points.rows : 0, sizeof(int64_t));
}

static void place_regions(vc_batch *batch, const vc_limits *limits) {
    int64_t alignment = vc_round_up(LEAST_ALIGNMENT, limits->alignment);
    batch->bytes = 0;
    for (int i = 0; i < VC_REGION_COUNT; i++) {
        vc_region *region = &batch->regions[i];
        if (region->bytes == 0)
            continue;
        region->origin = vc_round_up(batch->bytes, alignment);
        batch->bytes = vc_add(region->origin, region->bytes);
    }
}

void vc_lay_out(vc_batch *batch, const vc_plan *plan) {
    size_input(batch, plan);
    if (plan->job->table)
        size_table(batch, plan);
    else if (vc_is_scaled(plan->job))
        size_scaling(batch, plan->job);
    if (vc_uses_way(plan, VC_BY_TREE))
        size_tree(batch, plan, &batch->points, &batch->queries);
    if (vc_uses_way(plan, VC_BY_COLUMN))
        size_sorted_column(batch, plan);
    if (vc_uses_way(plan, VC_BY_SIEVE))
        size_sieve(batch, plan);
    if (vc_uses_way(plan, VC_BY_WALK))
        size_walk(batch, plan);
    size_results(batch, plan);
    if (plan->job->tallies)
        size_tallies(batch, plan->job);
    place_regions(batch, plan->limits);
}
