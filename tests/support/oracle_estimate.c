#include "oracle.h"

#include <math.h>

enum { WITH_X, WITH_Y, Z_ALONE, SPACES };

typedef struct moments {
    double mean;
    double deviation; /* 0 exactly if the column is constant */
} moments;

double oracle_digamma(int64_t n) {
    long double sum = -0.577215664901532860606512L;
    for (int64_t i = 1; i < n; i++)
        sum += 1.0L / (long double)i;
    return (double)sum;
}

static moments moments_of(const vicinal_array *array, int64_t chunks, int64_t first, int64_t rows,
                          int64_t column) {
    long double origin = array_value(array, chunks, first, column);
    long double sum = 0;
    long double squares = 0;
    for (int64_t row = first; row < first + rows; row++)
        sum += array_value(array, chunks, row, column) - origin;
    long double mean = origin + sum / (long double)rows;
    for (int64_t row = first; row < first + rows; row++) {
        long double gap = array_value(array, chunks, row, column) - mean;
        squares += gap * gap;
    }
    return (moments){(double)mean, (double)sqrtl(squares / (long double)(rows - 1))};
}

vicinal_array oracle_normalised(const vicinal_array *array, const vicinal_options *options) {
    int64_t chunks = chunk_count(options);
    vicinal_array copy =
        new_array(VICINAL_FLOAT64, array->rows, array->columns, LAYOUT_ROW_MAJOR, 1);
    copy.flags = array->flags;
    for (int64_t chunk = 0, first = 0; first < array->rows; chunk++) {
        int64_t rows = chunk_length(array, options->chunk_lengths, chunks, chunk);
        for (int64_t column = 0; column < array->columns; column++) {
            moments of = moments_of(array, chunks, first, rows, column);
            for (int64_t row = first; row < first + rows; row++) {
                double centred = array_value(array, chunks, row, column) - of.mean;
                set_array_value(&copy, 1, row, column,
                                of.deviation > 0 ? centred / of.deviation : 0);
            }
        }
        first += rows;
    }
    return copy;
}

static double local_value(const int64_t *n, int64_t rows, int64_t k, bool conditional,
                          bool second_algorithm) {
    double (*psi)(int64_t) = oracle_digamma;
    if (!second_algorithm)
        return psi(k) + psi(conditional ? n[Z_ALONE] + 1 : rows) - psi(n[WITH_X] + 1) -
               psi(n[WITH_Y] + 1);
    if (!conditional)
        return psi(k) - 1 / (double)k + psi(rows) - psi(n[WITH_X]) - psi(n[WITH_Y]);
    return psi(k) - 2 / (double)k + psi(n[Z_ALONE]) - psi(n[WITH_X]) - psi(n[WITH_Y]) +
           1 / (double)n[WITH_X] + 1 / (double)n[WITH_Y];
}

static bool is_constant(const vicinal_array *array, int64_t chunks, int64_t first, int64_t rows) {
    first = array->flags & VICINAL_SHARED ? 0 : first;
    for (int64_t column = 0; column < array->columns; column++)
        if (moments_of(array, chunks, first, rows, column).deviation > 0)
            return false;
    return true;
}

static void average(const vicinal_request *searched, const vicinal_options *options,
                    double *estimates, double *local_values) {
    const vicinal_array *variables = searched->variables;
    int64_t chunks = chunk_count(options);
    for (int64_t chunk = 0, first = 0; chunk < chunks; chunk++) {
        int64_t rows = chunk_length(variables, options->chunk_lengths, chunks, chunk);
        bool constant = !(options->flags & VICINAL_NO_NORMALISE) &&
                        (is_constant(&variables[0], chunks, first, rows) ||
                         is_constant(&variables[1], chunks, first, rows));
        long double sum = 0;
        for (int64_t row = first; row < first + rows; row++) {
            int64_t n[SPACES] = {0};
            for (int64_t space = 0; space < searched->count_count; space++)
                n[space] = (int64_t)output_value(&searched->counts[space].counts, row);
            double local = constant ? 0
                                    : local_value(n, rows, searched->k, searched->count_count == 3,
                                                  options->algorithm == 2);
            sum += local;
            if (local_values)
                local_values[row] = local;
        }
        estimates[chunk] = (double)(sum / (long double)rows);
        first += rows;
    }
}

void oracle_mutual_information(const vicinal_array *x, const vicinal_array *y,
                               const vicinal_array *z, const vicinal_options *options,
                               double *estimates, double *local_values) {
    vicinal_array variables[] = {*x, *y, z ? *z : *y};
    int64_t variable_count = z ? 3 : 2;
    for (int64_t v = 0; v < variable_count && !(options->flags & VICINAL_NO_NORMALISE); v++)
        variables[v] = oracle_normalised(&variables[v], options);

    int64_t points = x->rows * (x->flags & VICINAL_SHARED ? chunk_count(options) : 1);
    uint32_t flags = options->algorithm == 2 ? VICINAL_INCLUSIVE | VICINAL_PER_VARIABLE : 0;
    vicinal_count counts[SPACES];
    for (int space = 0; space < SPACES; space++)
        counts[space] = (vicinal_count){sizeof *counts, flags, 1U << space | (z ? 1U << 2 : 0),
                                        new_output(VICINAL_INT64, points)};
    vicinal_request request = {
        .variables = variables,
        .variable_count = variable_count,
        .counts = counts,
        .count_count = variable_count,
        .k = options->k ? options->k : 4,
    };
    oracle_search(&request, options);
    average(&request, options, estimates, local_values);
}
