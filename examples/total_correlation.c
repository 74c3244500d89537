/* An estimator that the library lacks, built on vicinal_search: the total correlation of m
 * variables, psi(k) + (m - 1) psi(N) - the sum of <psi(n_i + 1)> (Kraskov et al. 2004). */
#include "gaussian.h"

#include <stdio.h>
#include <vicinal.h>

enum { ROWS = 50000, VARIABLES = 3, K = 4 };

static double table[ROWS * VARIABLES];
static int32_t neighbours[VARIABLES][ROWS];

/* One kNN search in the joint space, then a count in each variable alone. */
static vicinal_status count_neighbours(vicinal_context *context) {
    vicinal_array variables[VARIABLES];
    vicinal_count counts[VARIABLES];
    for (int v = 0; v < VARIABLES; v++) {
        variables[v] = column_of(table, ROWS, VARIABLES, v);
        counts[v] = (vicinal_count){.size = sizeof *counts,
                                    .variables = 1U << v,
                                    .counts = vicinal_into(neighbours[v], VICINAL_INT32, ROWS)};
    }
    vicinal_request request = {.size = sizeof request,
                               .flags = VICINAL_PREPARE,
                               .variables = variables,
                               .variable_count = VARIABLES,
                               .counts = counts,
                               .count_count = VARIABLES,
                               .k = K};
    return vicinal_search(context, &request, NULL);
}

static double total_correlation(void) {
    static double psi[ROWS + 1] = {[1] = -0.5772156649015329};
    for (int n = 1; n < ROWS; n++)
        psi[n + 1] = psi[n] + 1.0 / n;

    double sum = 0;
    for (int v = 0; v < VARIABLES; v++)
        for (int row = 0; row < ROWS; row++)
            sum += psi[neighbours[v][row] + 1];
    return psi[K] + (VARIABLES - 1) * psi[ROWS] - sum / ROWS;
}

int main(void) {
    const double r = 0.5;
    fill_gaussian(table, ROWS, VARIABLES, r);

    vicinal_context *context = vicinal_create();
    vicinal_status status = count_neighbours(context);
    if (status == VICINAL_OK) {
        double determinant = pow(1 - r, VARIABLES - 1) * (1 + (VARIABLES - 1) * r);
        printf("estimate    %.4f nats\n", total_correlation());
        printf("true value  %.4f nats\n", -0.5 * log(determinant));
    } else {
        fprintf(stderr, "%s\n", vicinal_error(context));
    }
    vicinal_destroy(context);
    return status != VICINAL_OK;
}
