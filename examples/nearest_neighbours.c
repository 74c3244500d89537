/* Each point's two nearest neighbours. */
#include <inttypes.h>
#include <stdio.h>
#include <vicinal.h>

enum { POINTS = 6, K = 2 };

int main(void) {
    const double table[POINTS * 2] = {0, 0, 1, 5, 3, 1, 7, 9, 12, 4, 20, 11};
    vicinal_array points = vicinal_doubles(table, POINTS, 2);
    double distances[POINTS * K];
    int64_t rows[POINTS * K];

    vicinal_context *context = vicinal_create();
    vicinal_status status = vicinal_knn(context, &points, NULL, K, NULL, distances, rows);
    if (status != VICINAL_OK)
        fprintf(stderr, "%s\n", vicinal_error(context));
    for (int i = 0; status == VICINAL_OK && i < POINTS * K; i++)
        printf("point %d: point %" PRId64 " at distance %g\n", i / K, rows[i], distances[i]);
    vicinal_destroy(context);
    return status != VICINAL_OK;
}
