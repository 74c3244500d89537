#include "chunk.h"

#include <math.h>
#include <stdlib.h>

enum { BURN_IN_STEPS = 100, CLUSTERS = 10 };

/* SplitMix64 */
static uint64_t random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static float random_uniform(uint64_t *state) {
    return (float)(random_bits(state) >> 40) * 0x1p-24F;
}

/* Marsaglia's polar method */
static double random_normal(uint64_t *state) {
    for (;;) {
        uint64_t bits = random_bits(state);
        double u = (double)(bits >> 32) * 0x1p-31 - 1;
        double v = (double)(bits & UINT32_MAX) * 0x1p-31 - 1;
        double square = u * u + v * v;
        if (square > 0 && square < 1)
            return u * sqrt(-2 * log(square) / square);
    }
}

float *chunk_values(const drawn_chunk *chunk, int64_t row, int variable) {
    float *values = chunk->table + row * chunk->columns;
    for (int later = variable + 1; later < MAX_VARIABLES; later++)
        values += chunk->work->widths[later];
    return values;
}

static double deviation(const double *series, int64_t length) {
    double sum = 0;
    double squares = 0;
    for (int64_t t = 0; t < length; t++) {
        sum += series[t];
        squares += series[t] * series[t];
    }
    double mean = sum / (double)length;
    return sqrt(squares / (double)length - mean * mean);
}

static void embed(drawn_chunk *chunk, int variable, const double *series, int64_t first_lag) {
    double scale = 1 / deviation(series, chunk->burn_in + chunk->work->points);
    for (int64_t row = 0; row < chunk->work->points; row++) {
        float *values = chunk_values(chunk, row, variable);
        for (int64_t column = 0; column < chunk->work->widths[variable]; column++)
            values[column] = (float)(series[chunk->burn_in + row - first_lag - column] * scale);
    }
}

/* What a transfer entropy analysis hands its estimator: of two coupled autoregressive processes,
 * X is the source's past, Y the target's present and Z the target's past. Where the library embeds,
 * X and Y are the two series themselves. */
static void draw_coupled_processes(drawn_chunk *chunk) {
    double *source = chunk->source;
    double *target = chunk->target;
    for (int64_t t = 1; t < chunk->burn_in + chunk->work->points; t++) {
        source[t] = 0.6 * source[t - 1] + random_normal(&chunk->random_state);
        target[t] = 0.5 * target[t - 1] + 0.4 * source[t - 1] + random_normal(&chunk->random_state);
    }
    embed(chunk, VARIABLE_X, source, chunk->work->measure == MEASURE_TE ? 0 : 1);
    embed(chunk, VARIABLE_Y, target, 0);
    embed(chunk, VARIABLE_Z, target, 1);
}

static void draw_independent_values(drawn_chunk *chunk) {
    bool uniform = chunk->work->data == DATA_UNIFORM;
    for (int64_t i = 0; i < chunk->work->points * chunk->columns; i++)
        chunk->table[i] = uniform ? random_uniform(&chunk->random_state)
                                  : (float)random_normal(&chunk->random_state);
}

static float cluster_centre(uint64_t cluster, int64_t column) {
    uint64_t state = (uint64_t)column * CLUSTERS + cluster;
    return (float)random_normal(&state);
}

/* The value that takes the place of a Gaussian one in hard data. */
static float distorted(drawn_chunk *chunk, int64_t row, int64_t column, uint64_t cluster) {
    const float *point = chunk->table + row * chunk->columns;
    float value = point[column];
    switch (chunk->work->data) {
    case DATA_HEAVY_TAILS: /* a ratio of Gaussians is Cauchy */
        return (float)(value / fmax(fabs(random_normal(&chunk->random_state)), 1e-9));
    case DATA_OUTLIER:
        return row == chunk->work->points / 2 ? 1e6F : value;
    case DATA_CLUSTERS:
        return cluster_centre(cluster, column) + 1e-3F * value;
    case DATA_QUANTISED:
        return roundf(4 * value) / 4;
    case DATA_COLLINEAR:
        return column == 0 ? value : point[0] + 1e-3F * value;
    case DATA_IDENTICAL:
        return 1;
    default:
        return value;
    }
}

static void distort(drawn_chunk *chunk) {
    for (int64_t row = 0; row < chunk->work->points; row++) {
        uint64_t cluster = random_bits(&chunk->random_state) % CLUSTERS;
        for (int64_t column = 0; column < chunk->columns; column++)
            chunk->table[row * chunk->columns + column] = distorted(chunk, row, column, cluster);
    }
}

static int by_first_column(const void *left, const void *right) {
    float a = *(const float *)left;
    float b = *(const float *)right;
    return (a > b) - (a < b);
}

void draw_chunk(drawn_chunk *chunk) {
    const workload *work = chunk->work;
    bool independent = work->data == DATA_UNIFORM || work->data == DATA_INDEPENDENT;
    if (is_estimate(work) && !independent)
        draw_coupled_processes(chunk);
    else
        draw_independent_values(chunk);

    if (work->data == DATA_SORTED)
        qsort(chunk->table, (size_t)work->points, (size_t)chunk->columns * sizeof(float),
              by_first_column);
    else if (work->data != DATA_GAUSSIAN && !independent)
        distort(chunk);
}

void shuffle_x(drawn_chunk *chunk) {
    for (int64_t row = chunk->work->points - 1; row > 0; row--) {
        int64_t other = (int64_t)(random_bits(&chunk->random_state) % (uint64_t)(row + 1));
        float *a = chunk_values(chunk, row, VARIABLE_X);
        float *b = chunk_values(chunk, other, VARIABLE_X);
        for (int64_t column = 0; column < chunk->work->widths[VARIABLE_X]; column++) {
            float held = a[column];
            a[column] = b[column];
            b[column] = held;
        }
    }
}

bool create_chunk(const workload *work, drawn_chunk *chunk) {
    *chunk = (drawn_chunk){.work = work, .burn_in = BURN_IN_STEPS};
    for (int variable = 0; variable < MAX_VARIABLES; variable++) {
        chunk->columns += work->widths[variable];
        if (work->widths[variable] > chunk->burn_in)
            chunk->burn_in = work->widths[variable];
    }
    size_t length = (size_t)(chunk->burn_in + work->points);
    chunk->table = calloc((size_t)work->points, (size_t)chunk->columns * sizeof(float));
    chunk->source = calloc(length, sizeof(double));
    chunk->target = calloc(length, sizeof(double));
    return chunk->table && chunk->source && chunk->target;
}

void free_chunk(drawn_chunk *chunk) {
    free(chunk->table);
    free(chunk->source);
    free(chunk->target);
}
