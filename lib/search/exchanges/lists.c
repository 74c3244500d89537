#include "search/exchanges/lists.h"

#include "base/size.h"
#include "device/launch.h"
#include "device/transfer.h"
#include "methods/programs.h"

/* The regions. Each of the first two is followed by that of a second order. */
enum {
    SORTED_POINTS = 0,
    SORTED_ROWS = 2,
    TRIAL_STARTS = 4,
    SIDES,
    HARMONICS,
    QUERIES,
    QUERY_POINTS,
    DISTANCES,
    LISTED_TRIALS,
    IS_UNFINISHED,
    TALLIES,
    COUNTS,
    REGIONS
};

/* So many queries keep the tallies' traffic small, and their counts within a core's cache. */
enum { QUERIES_IN_A_RUN = 16 };

/* What one lane takes for a slot of a trial, and for a trial of an arrangement, in the tuning's
 * costs of a column in the tiles. They serve only to pace the launches. */
static const double SLOT_STEPS = 6;
static const double TRIAL_STEPS = 3;

static const char *const SOURCES[] = {VC_COMMON_SOURCES, vc_cl_shared_exchanges,
                                      vc_cl_exchange_trial_counts, vc_cl_exchange_sides, NULL};

typedef struct exchange_batch {
    const vc_plan *plan;
    const vc_pool *pool;
    const vc_exchange_lists *lists;
    int64_t lanes, item_entries, item_arrangements;
    vc_exchange_shape shape;
    int64_t slice; /* the queries whose counts the device holds at once */
    vc_region regions[VC_MAX_REGIONS];
    const void *uploads[REGIONS];
    int64_t bytes;
    vc_program program;
} exchange_batch;

/* ---- The layout ---- */

static void add_region(exchange_batch *batch, int region, const void *upload, int64_t bytes) {
    const int64_t origin = vc_round_up(batch->bytes, batch->plan->limits->alignment);
    batch->regions[region] = (vc_region){origin, bytes};
    batch->uploads[region] = upload;
    batch->bytes = vc_add(origin, bytes);
}

static void add_inputs(exchange_batch *batch, const int64_t *harmonics) {
    const vc_pool *pool = batch->pool;
    const vc_exchange_lists *lists = batch->lists;
    const int64_t rows = pool->job.points.chunks.rows;
    const int64_t entries = lists->count * lists->entries;
    const int64_t integer = sizeof(int32_t);
    for (int i = 0; i < pool->order_count; i++)
        add_region(batch, SORTED_POINTS + i, pool->orders[i].points,
                   rows * vc_pooled_point_bytes(pool));
    for (int i = 0; i < pool->order_count; i++)
        add_region(batch, SORTED_ROWS + i, pool->orders[i].rows, rows * integer);
    add_region(batch, TRIAL_STARTS, pool->exchanges->trial_starts,
               (pool->exchanges->trials + 1) * integer);
    add_region(batch, SIDES, pool->sides, vc_words_of_sides(pool) * integer);
    add_region(batch, HARMONICS, harmonics, rows * (int64_t)sizeof *harmonics);
    add_region(batch, QUERIES, lists->queries, lists->count * (int64_t)sizeof *lists->queries);
    add_region(batch, QUERY_POINTS, lists->points, lists->count * vc_pooled_point_bytes(pool));
    add_region(batch, DISTANCES, lists->distances, entries * batch->plan->real_bytes);
    add_region(batch, LISTED_TRIALS, lists->trials, entries * integer);
    add_region(batch, IS_UNFINISHED, NULL, lists->count * integer);
}

/* There are as many runs as keep the device busy, and as the budget allows. */
static bool add_working_memory(exchange_batch *batch) {
    enum { RUNS_FOR_A_CORE = 4, MOST_BYTES = 1 << 28 };
    const vc_plan *plan = batch->plan;
    vc_exchange_shape *shape = &batch->shape;
    const int64_t of_query =
        (int64_t)shape->trial_pitch * shape->entry_pitch * (int64_t)sizeof(uint64_t);
    const int64_t of_run = VC_SIDES * batch->pool->arrangement_pitch * (int64_t)sizeof(vc_tally);
    const int64_t left = plan->budget - batch->bytes - 2 * plan->limits->alignment;
    const int64_t room = vc_min(left, vc_max(MOST_BYTES, of_run + of_query));
    const int64_t units = plan->limits->compute_units;
    const int64_t wanted = plan->tuning.in_teams ? vc_divide_up(units * plan->tuning.resident_items,
                                                                shape->arrangement_pitch)
                                                 : RUNS_FOR_A_CORE * units;
    if (room < of_run + of_query || of_query > INT32_MAX)
        return false;
    const int64_t runs = vc_min(vc_min(wanted, batch->lists->count), room / (of_run + of_query));
    shape->runs = (int32_t)runs;
    batch->slice = vc_even_share(
        batch->lists->count, vc_min(QUERIES_IN_A_RUN * runs, (room - runs * of_run) / of_query));
    add_region(batch, TALLIES, NULL, runs * of_run);
    add_region(batch, COUNTS, NULL, batch->slice * of_query);
    return true;
}

static void choose_shape(exchange_batch *batch) {
    enum { ARRANGEMENTS_OF_A_CORE = 256, USUAL_COLUMNS = 4, ROWS_WORTH_A_PROGRAM = 1 << 14 };
    const vc_exchanges *exchanges = batch->pool->exchanges;
    const vc_variables *points = &batch->pool->job.points;
    const int64_t lanes = batch->lanes = vc_exchange_lanes(batch->plan);
    const int64_t vectors = vc_exchange_vectors(batch->plan);
    batch->item_entries = lanes * vectors;
    batch->item_arrangements = batch->plan->tuning.in_teams ? 1 : ARRANGEMENTS_OF_A_CORE;
    batch->shape = (vc_exchange_shape){
        .x_columns = (int32_t)points->arrays[0].columns,
        .y_columns = (int32_t)points->arrays[1].columns,
        .z_columns = points->count > 2 ? (int32_t)points->arrays[2].columns : 0,
        .trials = (int32_t)exchanges->trials,
        .trial_pitch = (int32_t)vc_round_up(exchanges->trials, vc_max(lanes, VC_TRIALS_AT_ONCE)),
        .entries = (int32_t)batch->lists->entries,
        .entry_pitch = (int32_t)vc_round_up(batch->lists->entries, batch->item_entries),
        .earlier_entries = (int32_t)batch->lists->earlier_entries,
        .arrangement_pitch = (int32_t)batch->pool->arrangement_pitch,
        .k = (int32_t)exchanges->k};
    vc_begin_program(&batch->program, SOURCES, batch->plan, lanes, 1);
    vc_define(&batch->program, "ENTRY_VECTORS", vectors);
    vc_define(&batch->program, "ITEM_ARRANGEMENTS", batch->item_arrangements);
    vc_define(&batch->program, "HAS_Z", batch->shape.z_columns > 0);
    /* Each link of a network has widths of its own, and only a long one repays their compiling. */
    if (points->columns <= USUAL_COLUMNS || points->chunks.rows >= ROWS_WORTH_A_PROGRAM) {
        vc_define(&batch->program, "X_COLUMNS", batch->shape.x_columns);
        vc_define(&batch->program, "Y_COLUMNS", batch->shape.y_columns);
        vc_define(&batch->program, "Z_COLUMNS", batch->shape.z_columns);
    }
}

/* ---- Launches ---- */

static double seconds_of(const exchange_batch *batch, double lane_steps) {
    const vc_plan *plan = batch->plan;
    return lane_steps * 1e-12 * (double)plan->tuning.tile_cost /
           (double)(batch->lanes * plan->limits->compute_units);
}

/* For one query, if every slot of every trial had to be counted. */
static double longest_counting(const exchange_batch *batch) {
    return seconds_of(batch, SLOT_STEPS * (double)batch->pool->job.points.chunks.rows *
                                 batch->shape.entry_pitch);
}

static double usual_counting(const exchange_batch *batch) {
    return longest_counting(batch) / 4;
}

static double usual_tallying(const exchange_batch *batch) {
    return seconds_of(batch, TRIAL_STEPS * batch->shape.arrangement_pitch *
                                 (batch->shape.trial_pitch + batch->shape.entries));
}

/* On a CPU a team is one work-item. That matters, since PoCL 5 aborts on a kernel that has inline
 * assembly in larger groups. */
static void tally_slice(vc_stream *stream, const exchange_batch *batch, int64_t first,
                        int64_t count) {
    const vc_exchange_shape shape = batch->shape;
    const vc_tuning *tuning = &batch->plan->tuning;
    const vc_launch counting = {&batch->program,
                                "count_by_trial",
                                VC_PHASE_COUNT,
                                count * (shape.trial_pitch / batch->lanes) *
                                    (shape.entry_pitch / batch->item_entries),
                                tuning->team,
                                .seconds = (double)count * usual_counting(batch),
                                .longest_seconds = (double)count * longest_counting(batch)};
    for (int i = 0; i < batch->pool->order_count; i++)
        VC_LAUNCH(stream, &counting, VC_VALUE(shape), VC_INT(first),
                  VC_INT(batch->pool->orders[i].lead), VC_REGION(SORTED_POINTS + i),
                  VC_REGION(SORTED_ROWS + i), VC_REGION(TRIAL_STARTS), VC_REGION(QUERY_POINTS),
                  VC_REGION(QUERIES), VC_REGION(DISTANCES), VC_REGION(COUNTS));
    const vc_launch tallying = {
        &batch->program,
        "tally_sides",
        VC_PHASE_SUM,
        shape.runs * vc_divide_up(shape.arrangement_pitch, batch->item_arrangements),
        tuning->team,
        .seconds = (double)count * usual_tallying(batch)};
    VC_LAUNCH(stream, &tallying, VC_VALUE(shape), VC_INT(first), VC_INT(count), VC_REGION(QUERIES),
              VC_REGION(LISTED_TRIALS), VC_REGION(DISTANCES), VC_REGION(SIDES), VC_REGION(COUNTS),
              VC_VALUE(batch->plan->job->weights), VC_REGION(HARMONICS), VC_REGION(TALLIES),
              VC_REGION(IS_UNFINISHED));
}

static void run_batch(vc_stream *stream, const exchange_batch *batch, vc_tally *tallies) {
    const vc_exchange_lists *lists = batch->lists;
    const int64_t sides = VC_SIDES * batch->pool->exchanges->arrangements;
    for (int i = 0; i < REGIONS; i++)
        if (batch->uploads[i])
            vc_write(stream, i, 0, batch->uploads[i], batch->regions[i].bytes);
    vc_fill(stream, IS_UNFINISHED, 0);
    vc_fill(stream, TALLIES, 0);
    for (int64_t first = 0; first < lists->count && vc_ok(stream->error); first += batch->slice)
        tally_slice(stream, batch, first, vc_min(batch->slice, lists->count - first));
    const vc_launch joining = {&batch->program, "join_runs", VC_PHASE_SUM, sides,
                               .work_group = batch->plan->tuning.group};
    VC_LAUNCH(stream, &joining, VC_VALUE(batch->shape), VC_REGION(TALLIES));
    vc_read(stream, IS_UNFINISHED, 0, lists->is_unfinished, batch->regions[IS_UNFINISHED].bytes,
            VC_AS_THEY_ARE);
    vc_read(stream, TALLIES, 0, tallies, sides * (int64_t)sizeof *tallies, VC_AS_THEY_ARE);
}

bool vc_tally_lists(vc_runner *runner, const vc_plan *plan, const vc_pool *pool,
                    const vc_exchange_lists *lists, vc_tally *tallies, vc_progress progress) {
    exchange_batch batch = {plan, pool, .lists = lists};
    choose_shape(&batch);
    add_inputs(&batch,
               vc_harmonic_numbers(runner->harmonics, pool->job.points.chunks.rows, runner->error));
    const int64_t sides = VC_SIDES * pool->exchanges->arrangements;
    vc_tally *found =
        add_working_memory(&batch) ? vc_allocate(sides, sizeof *found, runner->error) : NULL;
    if (!found)
        return false;
    const double seconds = pool->order_count * usual_counting(&batch) + usual_tallying(&batch);
    const vc_work work = {batch.regions,
                          .copiers = (int)plan->tuning.copiers,
                          plan->tuning.block_bytes,
                          (double)lists->count * seconds,
                          progress,
                          &runner->activity,
                          runner->error};
    vc_limit_device_memory(runner->device, 1, plan->budget);
    vc_stream *stream = vc_start_stream(runner->device, 0, &work);
    runner->method = VICINAL_METHOD_WALK; /* which is the nearest kin that a report can name */
    runner->batches++;
    runner->peak_bytes = vc_max(runner->peak_bytes, vc_device_bytes(runner->device));
    run_batch(stream, &batch, found);
    vc_finish_stream(stream);
    for (int64_t i = 0; i < sides; i++) {
        tallies[i].high += found[i].high;
        tallies[i].low += found[i].low;
        tallies[i].zero_radii += found[i].zero_radii;
    }
    free(found);
    return vc_ok(runner->error);
}
