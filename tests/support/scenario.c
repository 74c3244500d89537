#include "scenario.h"

#include "random.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static double draw_value(data_kind kind, uint64_t *state, int64_t row, double common) {
    double gaussian = 0.6 * common + 0.8 * random_normal(state);
    switch (kind) {
    case DATA_TIES:
        return 0.1 * (double)random_between(state, 1, 5);
    case DATA_CLUSTERS:
        return 100 * round(common) + 1e-2 * gaussian;
    case DATA_HEAVY_TAILS:
        return gaussian * exp(4 * random_normal(state));
    case DATA_SORTED:
        return (double)row + random_uniform(state);
    case DATA_OFFSET:
        return 1e5 + gaussian;
    case DATA_SIGNED_ZEROS:
        return copysign(fabs(gaussian) > 1, gaussian);
    case DATA_IDENTICAL:
        return 2.5;
    default:
        return gaussian;
    }
}

static double *draw_table(data_kind kind, uint64_t *state, int64_t rows, int64_t columns) {
    double *table = scratch(rows * columns, sizeof *table);
    for (int64_t row = 0; row < rows; row++) {
        double *point = table + row * columns;
        double common = random_normal(state);
        for (int64_t column = 0; column < columns; column++)
            point[column] = draw_value(kind, state, row, common);
        if (kind == DATA_CONSTANT_COLUMN)
            point[columns - 1] = -7.3;
        if (kind == DATA_DUPLICATES && row > 0 && common > 0) {
            int64_t back = random_between(state, 1, row < 40 ? row : 40);
            memcpy(point, point - back * columns, (size_t)columns * sizeof *point);
        }
    }
    return table;
}

static int64_t total_rows(const int64_t *lengths, int64_t each, int64_t chunks) {
    int64_t total = 0;
    for (int64_t chunk = 0; chunk < chunks; chunk++)
        total += lengths ? lengths[chunk] : each;
    return total;
}

static void draw_variables(const scenario *plan, uint64_t *state, int64_t rows, uint32_t shared,
                           vicinal_array *variables) {
    vicinal_type type = plan->type ? plan->type : plan->options.precision;
    int64_t columns = total_rows(plan->widths, 0, MAX_VARIABLES);
    const double *table = draw_table(plan->data, state, rows, columns);
    for (int v = 0; v < MAX_VARIABLES && plan->widths[v]; table += plan->widths[v++]) {
        int64_t chunks = plan->options.chunks ? plan->options.chunks : 1;
        bool once = shared >> v & 1;
        vicinal_array *array = &variables[v];
        *array = new_array(type ? type : VICINAL_FLOAT64, once ? rows / chunks : rows,
                           plan->widths[v], plan->layout, once ? 1 : chunks);
        array->flags = once ? VICINAL_SHARED : 0;
        for (int64_t row = 0; row < array->rows; row++)
            for (int64_t column = 0; column < array->columns; column++)
                set_array_value(array, chunks, row, column, table[row * columns + column]);
    }
}

static void describe(const scenario *plan, int64_t rows, inputs *made) {
    const vicinal_options *options = &plan->options;
    snprintf(made->description, sizeof made->description,
             "widths %" PRId64 ",%" PRId64 ",%" PRId64 ", %" PRId64 " rows and %" PRId64
             " queries in %" PRId64 " %s chunks, shared %u, window %" PRId64 ", %" PRId64
             " trials, limit %" PRId64 ", precision %u, data kind %d, layout %d, seed %" PRIu64,
             plan->widths[0], plan->widths[1], plan->widths[2], rows, made->query_count,
             made->chunks, options->chunk_lengths ? "unequal" : "equal", plan->shared,
             options->theiler, options->trials, options->memory_limit, options->precision,
             plan->data, plan->layout, plan->seed);
}

inputs make_inputs(const scenario *plan) {
    inputs made = {.options = plan->options};
    made.options.size = sizeof made.options;
    made.chunks = plan->options.chunks ? plan->options.chunks : 1;
    made.separate_queries = plan->query_rows || plan->options.query_lengths;
    while (made.variable_count < MAX_VARIABLES && plan->widths[made.variable_count])
        made.variable_count++;

    uint64_t state = plan->seed;
    int64_t rows = total_rows(plan->options.chunk_lengths, plan->rows, made.chunks);
    draw_variables(plan, &state, rows, plan->shared, made.variables);
    made.query_count = rows;
    if (made.separate_queries) {
        made.query_count = total_rows(plan->options.query_lengths, plan->query_rows, made.chunks);
        draw_variables(plan, &state, made.query_count, plan->shared_queries, made.queries);
    }
    describe(plan, rows, &made);
    return made;
}

/* Cuts each of the first `chunks` chunks in two. */
static void draw_trials(scenario *plan, uint64_t *state, int64_t chunks) {
    int64_t *lengths = scratch(2 * chunks, sizeof *lengths);
    for (int64_t chunk = 0; chunk < chunks; chunk++) {
        const int64_t *chunk_lengths = plan->options.chunk_lengths;
        int64_t rows = chunk_lengths ? chunk_lengths[chunk] : plan->rows;
        lengths[2 * chunk] = random_between(state, 1, rows - 1);
        lengths[2 * chunk + 1] = rows - lengths[2 * chunk];
    }
    plan->options.trial_lengths = lengths;
    plan->options.trials = 2 * chunks;
}

void randomise(scenario *plan, int64_t k) {
    uint64_t state = ~plan->seed;
    vicinal_options *options = &plan->options;
    bool equal = plan->shared || random_between(&state, 0, 1);
    plan->data = (data_kind)(plan->seed % DATA_KINDS);
    plan->layout = (layout)random_between(&state, 0, (equal ? LAYOUTS : LAYOUT_CHUNK_GAPS) - 1);
    options->chunks = random_between(&state, plan->shared ? 2 : 1, 6);
    options->theiler = random_between(&state, 0, 1) ? random_between(&state, 1, 12) : 0;

    int64_t least = k + 2 * options->theiler + 1;
    int64_t *lengths = scratch(options->chunks, sizeof *lengths);
    for (int64_t chunk = 0; chunk < options->chunks; chunk++)
        lengths[chunk] = least + (int64_t)(400 * pow(random_uniform(&state), 2));
    plan->rows = lengths[0];
    options->chunk_lengths = equal ? NULL : lengths;

    if (options->theiler && random_between(&state, 0, 1))
        draw_trials(plan, &state, equal && random_between(&state, 0, 1) ? 1 : options->chunks);
}

int64_t boundary_size(int64_t index) {
    static const int64_t blocks[BOUNDARY_SIZES / 3] = {4,   8,   16,   32,   64,
                                                       128, 256, 1024, 2048, 4096};
    return blocks[index / 3] + index % 3 - 1;
}
