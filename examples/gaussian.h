/* Example data whose information is known in closed form. */
#ifndef EXAMPLES_GAUSSIAN_H
#define EXAMPLES_GAUSSIAN_H

#include <math.h>
#include <stdint.h>
#include <vicinal.h>

static inline double uniform(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ((double)(*state >> 12) + 0.5) * 0x1p-52;
}

static inline double normal(uint64_t *state) {
    double radius = sqrt(-2 * log(uniform(state)));
    return radius * cos(2 * acos(-1) * uniform(state));
}

/* Fills a row-major table with Gaussian columns, any two of which have the given correlation. */
static inline void fill_gaussian(double *table, int rows, int columns, double correlation) {
    uint64_t state = 1;
    for (int row = 0; row < rows; row++) {
        double common = normal(&state);
        for (int column = 0; column < columns; column++)
            *table++ = sqrt(correlation) * common + sqrt(1 - correlation) * normal(&state);
    }
}

/* A view of one column of such a table. Nothing is copied. */
static inline vicinal_array column_of(const double *table, int rows, int columns, int column) {
    vicinal_array view = vicinal_doubles(table + column, rows, 1);
    view.row_stride = columns * (int64_t)sizeof *table;
    return view;
}

#endif
