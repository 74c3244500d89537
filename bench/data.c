#include "data.h"

#include "chunk.h"

#include <stdlib.h>
#include <string.h>

static bool is_given_once(const workload *work, int variable) {
    return work->shared && variable != VARIABLE_X;
}

static bool allocate_variable(const workload *work, int variable, dataset *data) {
    bool once = is_given_once(work, variable);
    int64_t rows = once ? work->points : work->points * work->chunks;
    int64_t width = work->widths[variable];
    bool wide = work->input == VICINAL_FLOAT64;
    void *memory = calloc((size_t)rows, (size_t)width * (wide ? sizeof(double) : sizeof(float)));
    data->memory[variable] = memory;
    data->variables[variable] =
        wide ? vicinal_doubles(memory, rows, width) : vicinal_floats(memory, rows, width);
    data->variables[variable].flags = once ? VICINAL_SHARED : 0;
    return memory != NULL;
}

static void store_chunk(const drawn_chunk *chunk, int variable, int64_t first_row, dataset *data) {
    int64_t width = data->variables[variable].columns;
    bool wide = data->variables[variable].type == VICINAL_FLOAT64;
    for (int64_t row = 0; row < chunk->work->points; row++) {
        const float *from = chunk_values(chunk, row, variable);
        int64_t to = (first_row + row) * width;
        for (int64_t column = 0; column < width; column++) {
            if (wide)
                ((double *)data->memory[variable])[to + column] = from[column];
            else
                ((float *)data->memory[variable])[to + column] = from[column];
        }
    }
}

/* Whether each chunk's X is a permutation of the first, and so a ready-made surrogate. If not, each
 * X is drawn anew, and only the first drives a shared Y. */
static bool permutes_x(const workload *work) {
    return work->shared && !is_test(work) && work->measure != MEASURE_TE;
}

static void fill_chunks(drawn_chunk *chunk, dataset *data) {
    const workload *work = chunk->work;
    for (int64_t index = 0; index < work->chunks; index++) {
        if (index == 0 || !permutes_x(work))
            draw_chunk(chunk);
        if (permutes_x(work))
            shuffle_x(chunk);
        for (int variable = 0; variable < variable_count(work); variable++)
            if (index == 0 || !is_given_once(work, variable))
                store_chunk(chunk, variable, index * work->points, data);
    }
}

static bool holds_arrays_of(const dataset *data, const workload *work) {
    const workload *held = &data->work;
    return held->input == work->input && held->chunks == work->chunks &&
           held->points == work->points && held->data == work->data &&
           held->shared == work->shared && permutes_x(held) == permutes_x(work) &&
           held->measure == work->measure && held->queries == work->queries &&
           memcmp(held->widths, work->widths, sizeof work->widths) == 0;
}

static bool generate(const workload *work, dataset *data) {
    drawn_chunk chunk;
    bool allocated = create_chunk(work, &chunk);
    for (int variable = 0; allocated && variable < variable_count(work); variable++)
        allocated = allocate_variable(work, variable, data);
    if (allocated) {
        fill_chunks(&chunk, data);
        data->work = *work;
    }
    free_chunk(&chunk);
    return allocated;
}

static void split_off_queries(int64_t count, dataset *data) {
    vicinal_array *points = &data->variables[VARIABLE_X];
    points->rows -= count;
    data->queries = *points;
    data->queries.rows = count;
    data->queries.data = (const char *)points->data + points->rows * points->row_stride;
}

bool provide_dataset(const workload *work, dataset *data) {
    workload arrays = *work;
    if (work->measure == MEASURE_TE) { /* the series have one column, whatever their histories */
        arrays.widths[VARIABLE_X] = 1;
        arrays.widths[VARIABLE_Z] = 0;
    }
    arrays.points += work->queries; /* The queries come from the same process as the points. */
    if (holds_arrays_of(data, &arrays))
        return true;
    free_dataset(data);
    dataset fresh = {0};
    bool generated = generate(&arrays, &fresh);
    if (generated && work->queries)
        split_off_queries(work->queries, &fresh);
    *data = fresh;
    return generated;
}

void free_dataset(dataset *data) {
    for (int variable = 0; variable < MAX_VARIABLES; variable++)
        free(data->memory[variable]);
}
