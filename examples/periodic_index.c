/* Particles in a periodic box: an index is built once, and asked twice. */
#include <inttypes.h>
#include <stdio.h>
#include <vicinal.h>

enum { PARTICLES = 5 };

static const vicinal_options EUCLIDEAN = {.size = sizeof EUCLIDEAN, .metric = VICINAL_EUCLIDEAN};

static vicinal_status print_nearest(vicinal_context *context, const vicinal_index *index) {
    const vicinal_array probe = vicinal_doubles((double[]){9, 9.5}, 1, 2);
    double distance;
    int64_t row;
    vicinal_status status =
        vicinal_index_knn(context, index, &probe, 1, &EUCLIDEAN, &distance, &row);
    if (status == VICINAL_OK)
        printf("nearest to the probe: particle %" PRId64 " at distance %g\n", row, distance);
    return status;
}

static vicinal_status print_pairs(vicinal_context *context, const vicinal_index *index) {
    const vicinal_array cutoff = vicinal_doubles(&(double){3}, 1, 1);
    vicinal_lists lists = {.size = sizeof lists,
                           .flags = VICINAL_WITH_DISTANCES | VICINAL_EACH_PAIR_ONCE};
    vicinal_status status =
        vicinal_index_neighbours(context, index, NULL, &cutoff, &EUCLIDEAN, &lists);
    const int64_t *rows = lists.rows;
    const double *distances = lists.distances;
    for (int64_t particle = 0; particle < lists.query_count; particle++)
        for (int64_t pair = lists.offsets[particle]; pair < lists.offsets[particle + 1]; pair++)
            printf("particles %" PRId64 " and %" PRId64 " at distance %g\n", particle, rows[pair],
                   distances[pair]);
    vicinal_free_lists(&lists);
    return status;
}

int main(void) {
    const double positions[PARTICLES * 2] = {0.5, 5, 4, 4, 9.5, 5, 4, 6, 1, 1};
    const vicinal_array particles = vicinal_doubles(positions, PARTICLES, 2);
    const vicinal_options in_box = {
        .size = sizeof in_box, .box = (double[]){10, 10}, .box_count = 2};

    vicinal_context *context = vicinal_create();
    vicinal_index *index;
    vicinal_status status = vicinal_create_index(context, &particles, &in_box, &index);
    if (status == VICINAL_OK)
        status = print_nearest(context, index);
    if (status == VICINAL_OK)
        status = print_pairs(context, index);
    if (status != VICINAL_OK)
        fprintf(stderr, "%s\n", vicinal_error(context));
    vicinal_destroy_index(index);
    vicinal_destroy(context);
    return status != VICINAL_OK;
}
