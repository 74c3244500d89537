#include "plan/layout.h"

/* The widest vector that a kernel loads, whatever the device would let pass. */
enum { LEAST_ALIGNMENT = 128 };

int64_t vc_input_bytes(const vicinal_array *array, const vc_extent *extent) {
    int64_t rows = vc_is_shared(array) ? extent->longest : extent->rows;
    return vc_round_up(vc_multiply(rows, array->columns * vc_type_bytes(array->type)),
                       sizeof(double));
}

static void size_starts(vc_batch *batch, int region, const vc_extent *extent) {
    if (extent->is_uneven)
        vc_give(batch, region, extent->count + 1, sizeof(int32_t));
}

static void size_input(vc_batch *batch, const vc_plan *plan) {
    const vc_job *job = plan->job;
    int64_t bytes = 0;
    for (int i = 0; i < job->points.count; i++)
        bytes = vc_add(bytes, vc_input_bytes(&job->points.arrays[i], &batch->points));
    for (int i = 0; i < job->queries.count; i++)
        bytes = vc_add(bytes, vc_input_bytes(&job->queries.arrays[i], &batch->queries));
    vc_give(batch, VC_INPUT, job->table ? 0 : bytes, 1);
    vc_give(batch, VC_FAULT, 1, sizeof(int32_t));
    vc_give(batch, VC_SOURCES, job->points.columns, sizeof(vc_source));
    int64_t packed_rows = vc_packed_pitch(plan) ? batch->points.rows - batch->points.longest : 0;
    int64_t cells = vc_add(vc_multiply(batch->points.rows - packed_rows, plan->pitch),
                           vc_multiply(packed_rows, vc_packed_pitch(plan)));
    /* A single pass coarsens the chunks after the first itself. */
    vc_give(batch, VC_POINTS,
            plan->refines ? vc_multiply(batch->points.rows - packed_rows, plan->pitch) : cells,
            plan->real_bytes);
    vc_give(batch, VC_EXACT_POINTS, plan->refines ? cells : 0, plan->exact_bytes);
    vc_give(batch, VC_PERIODS, job->periods ? plan->width : 0, plan->exact_bytes);
    size_starts(batch, VC_STARTS, &batch->points);
    size_starts(batch, VC_TRIAL_STARTS, &batch->trials);
    if (vc_has_windows(job))
        vc_give(batch, VC_WINDOWS, vc_windowed_queries(plan, batch).rows, sizeof(vc_window));
    if (vc_has_queries(job)) {
        vc_give(batch, VC_QUERY_SOURCES, job->points.columns, sizeof(vc_source));
        vc_give(batch, VC_QUERIES, batch->queries.rows, plan->pitch * plan->real_bytes);
        vc_give(batch, VC_EXACT_QUERIES, plan->refines ? batch->queries.rows : 0,
                plan->pitch * plan->exact_bytes);
        size_starts(batch, VC_QUERY_STARTS, &batch->queries);
    }
}

static void size_table(vc_batch *batch, const vc_plan *plan) {
    const vc_table *table = plan->job->table;
    const vc_shuffle shuffle = table->shuffle;
    const bool is_local = shuffle.kind == VC_SHUFFLE_LOCAL;
    const int64_t row_bytes = shuffle.rows * (int64_t)sizeof(int32_t);
    vc_give(batch, VC_RECORDING, table->samples, sizeof(double));
    vc_give(batch, VC_TIMES, table->times != NULL, row_bytes);
    vc_give(batch, VC_PART, table->part_rows, sizeof(int32_t));
    vc_give(batch, VC_COLUMNS, table->candidates * plan->job->points.columns, sizeof(vc_column));
    vc_give(batch, VC_SHUFFLED_TRIALS, shuffle.trials + INT64_C(1), sizeof(int32_t));
    vc_give(batch, VC_SHUFFLE_INDICES, vc_shuffle_indices(shuffle), sizeof(int32_t));

    const int64_t first = plan->job->first_version + batch->points.first;
    const int64_t last = first + batch->points.count - 1;
    const int64_t maps = batch->map_count =
        vc_first_map(table, last) - vc_first_map(table, first) + table->reordered_variables;
    const bool in_parallel = vc_draws_in_parallel(plan);
    vc_give(batch, VC_MAPS, maps, row_bytes);
    vc_give(batch, VC_MAP_SCRATCH, maps * (in_parallel ? is_local : vc_shuffle_scratch(shuffle)),
            row_bytes);
    vc_give(batch, VC_MAP_TAKEN_ROWS, in_parallel && is_local ? maps : 0, row_bytes);
    vc_give(batch, VC_MAP_CLAIMS, in_parallel && is_local ? maps : 0, row_bytes);
}

static void size_scaling(vc_batch *batch, const vc_job *job) {
    int64_t columns = vc_multiply(batch->points.count, job->points.columns);
    int64_t runs = vc_divide_up(batch->points.longest, VC_MOMENT_FAN);
    vc_give(batch, VC_SCALINGS, columns, sizeof(vc_scaling));
    if (job->preparation.scalings)
        return;
    vc_give(batch, VC_MOMENTS, vc_multiply(columns, runs), sizeof(vc_moments));
    if (runs > VC_MOMENT_FAN)
        vc_give(batch, VC_MERGED_MOMENTS, vc_multiply(columns, vc_divide_up(runs, VC_MOMENT_FAN)),
                sizeof(vc_moments));
}

static bool wants_counts(const vc_job *job) {
    for (int i = 0; i < job->count_count; i++)
        if (job->outputs[VC_COUNTS + i].data)
            return true;
    return false;
}

/* What the caller wants, and what one step hands on to the next. */
static void size_results(vc_batch *batch, const vc_plan *plan) {
    const vc_job *job = plan->job;
    const vicinal_output *outputs = job->outputs;
    const int64_t queries = batch->queries.rows;
    const int64_t neighbours = vc_output_length(batch, job, VC_ROWS);
    const bool are_handed_on = vc_hands_on_results(plan);
    vc_give(batch, VC_NEAREST_DISTANCES, outputs[VC_DISTANCES].data ? neighbours : 0,
            plan->exact_bytes);
    if (job->offsets) {
        vc_give(batch, VC_OFFSETS, queries + 1, sizeof(int64_t));
        vc_give(batch, VC_NEAREST_ROWS, neighbours, sizeof(int32_t));
    }
    if (outputs[VC_KTH_DISTANCES].data ||
        (are_handed_on && (job->count_count > 0 || !outputs[VC_DISTANCES].data)))
        vc_give(batch, VC_JOINT_RADII, queries, plan->exact_bytes);
    if (outputs[VC_VARIABLE_RADII].data || (are_handed_on && vc_needs_variable_radii(job)))
        vc_give(batch, VC_SEPARATE_RADII, queries, job->points.count * plan->exact_bytes);
    if (are_handed_on || wants_counts(job))
        vc_give(batch, VC_ALL_COUNTS, vc_multiply(queries, job->count_count), sizeof(int32_t));
}

static void size_tallies(vc_batch *batch, const vc_plan *plan) {
    batch->tally_parts =
        vc_is_single_pass(plan) ? 1 : vc_divide_up(batch->points.longest, VC_TALLY_ROWS);
    vc_give(batch, VC_HARMONICS, batch->points.longest, sizeof(int64_t));
    vc_give(batch, VC_TALLIES, vc_multiply(batch->points.count, batch->tally_parts),
            sizeof(vc_tally));
    vc_give(batch, VC_TERMS, plan->job->terms ? batch->points.rows : 0, sizeof(int64_t));
}

static void size_mending(vc_batch *batch, const vc_job *job) {
    const int64_t points = vc_multiply(batch->points.count, job->most_short_points);
    vc_give(batch, VC_SHORT_COUNTS, batch->points.count, sizeof(int32_t));
    vc_give(batch, VC_SHORT_POINTS, points, sizeof(vc_short_point));
    batch->most_tasks = vc_max(batch->most_tasks, vc_multiply(points, vc_mending_strips(batch)));
    batch->most_scans = vc_max(batch->most_scans, 2);
}

/* Moves the regions that depend on an index's points alone out of the stream's memory. */
static void set_index_apart(vc_batch *batch) {
    static const int RESIDENT[] = {VC_INDEX_ORDER,  VC_POINTS, VC_EXACT_POINTS, VC_SORTED,
                                   VC_SORTED_EXACT, VC_BOXES,  VC_LOWEST_ROWS,  VC_TRANSPOSED};
    for (int i = 0; i < VC_LENGTH(RESIDENT); i++) {
        batch->resident_regions[RESIDENT[i]] = batch->regions[RESIDENT[i]];
        batch->regions[RESIDENT[i]] = (vc_region){0};
    }
}

/* Returns the bytes that they take. */
static int64_t place_regions(vc_region *regions, const vc_limits *limits) {
    int64_t alignment = vc_round_up(LEAST_ALIGNMENT, limits->alignment);
    int64_t bytes = 0;
    for (vc_region *region = regions; region < regions + VC_REGION_COUNT; region++) {
        if (region->bytes == 0)
            continue;
        region->origin = vc_round_up(bytes, alignment);
        bytes = vc_add(region->origin, region->bytes);
    }
    return bytes;
}

/* A bound on the tasks of a launch that has one for each row, or for each column of some rows. */
static int64_t usual_tasks(const vc_batch *batch, const vc_plan *plan) {
    int64_t longest = vc_max(batch->points.longest, batch->queries.longest);
    int64_t per_row = vc_divide_up(2 * (int64_t)plan->job->points.columns, plan->leaf);
    return vc_multiply(batch->points.count,
                       vc_multiply(vc_round_up(longest, 32 * plan->leaf), per_row));
}

void vc_lay_out(vc_batch *batch, const vc_plan *plan) {
    size_input(batch, plan);
    if (plan->job->table)
        size_table(batch, plan);
    else if (vc_is_scaled(plan->job))
        size_scaling(batch, plan->job);
    batch->most_scans = 1;
    batch->most_tasks = usual_tasks(batch, plan);
    for (const vc_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++)
        pass->method->reserve(batch, plan, pass);
    size_results(batch, plan);
    if (plan->job->tallies)
        size_tallies(batch, plan);
    if (vc_is_mended(plan->job))
        size_mending(batch, plan->job);
    if (plan->job->index)
        set_index_apart(batch);
    batch->resident_bytes = place_regions(batch->resident_regions, plan->limits);
    batch->bytes = vc_add(place_regions(batch->regions, plan->limits), batch->resident_bytes);
}
