#include "search/exchanges/pool.h"

#include "base/memory.h"
#include "base/size.h"

void *vc_put_pooled_point(void *destination, const vc_pool *pool, int64_t row) {
    const vc_variables *points = &pool->job.points;
    char *next = destination;
    for (const vicinal_array *array = points->arrays; array < points->arrays + points->count;
         next += array++->row_stride) /* prepared rows are dense */
        memcpy(next, (const char *)array->data + row * array->row_stride,
               (size_t)array->row_stride);
    return next;
}

typedef struct keyed_row {
    double key;
    int32_t row;
} keyed_row;

/* The order among equal keys changes no count. */
static int compare_keys(const void *first, const void *second) {
    const double a = ((const keyed_row *)first)->key;
    const double b = ((const keyed_row *)second)->key;
    return (a > b) - (a < b);
}

static void sort_trials(vc_pool *pool, int lead, vc_error *error) {
    const int32_t *starts = pool->exchanges->trial_starts;
    const int32_t rows = starts[pool->exchanges->trials];
    vc_sorted_trials *order = &pool->orders[pool->order_count++];
    *order = (vc_sorted_trials){lead, vc_allocate_unset(rows, vc_pooled_point_bytes(pool), error),
                                vc_allocate_unset(rows, sizeof(int32_t), error)};
    keyed_row *keyed = vc_allocate_unset(rows, sizeof *keyed, error);
    if (vc_ok(error)) {
        for (int32_t row = 0; row < rows; row++)
            keyed[row] = (keyed_row){vc_value_at(&pool->job.points.arrays[lead], row, 0), row};
        for (int64_t trial = 0; trial < pool->exchanges->trials; trial++)
            qsort(keyed + starts[trial], (size_t)(starts[trial + 1] - starts[trial]), sizeof *keyed,
                  compare_keys);
        void *next = order->points;
        for (int32_t slot = 0; slot < rows; slot++)
            next = vc_put_pooled_point(next, pool, order->rows[slot] = keyed[slot].row);
    }
    free(keyed);
}

/* The lanes beyond the last arrangement repeat the original. */
static void pack_sides(vc_pool *pool) {
    const vc_exchanges *exchanges = pool->exchanges;
    for (int64_t i = 0; i < pool->arrangement_pitch; i++) {
        const bool *is_in_b =
            exchanges->is_in_b + (i < exchanges->arrangements ? i : 0) * exchanges->trials;
        for (int64_t trial = 0; trial < exchanges->trials; trial++)
            pool->sides[trial / VC_TRIALS_IN_A_WORD * pool->arrangement_pitch + i] |=
                (uint32_t)is_in_b[trial] << trial % VC_TRIALS_IN_A_WORD;
    }
}

bool vc_make_pool(vc_pool *pool, const vc_job *job, const vc_exchanges *exchanges, int64_t lanes,
                  vc_error *error) {
    *pool = (vc_pool){exchanges, .arrangement_pitch = vc_round_up(exchanges->arrangements, lanes)};
    pool->trial_of = vc_allocate_unset(job->points.chunks.rows, sizeof(int32_t), error);
    pool->sides = vc_allocate(vc_words_of_sides(pool), sizeof *pool->sides, error);
    if (!vc_ok(error) || !vc_prepare(&pool->prepared, job, &job->points, 0, error))
        return false;
    pool->job = (vc_job){.points = pool->prepared.variables,
                         .trials = job->trials,
                         .theiler = job->theiler,
                         .own_windows = job->own_windows,
                         .precision = job->precision};
    for (int32_t trial = 0, row = 0; trial < exchanges->trials; trial++)
        while (row < exchanges->trial_starts[trial + 1])
            pool->trial_of[row++] = trial;
    pack_sides(pool);
    for (int lead = job->points.count > 2 ? 2 : 0; lead < job->points.count; lead++)
        sort_trials(pool, lead, error);
    return vc_ok(error);
}

void vc_free_pool(vc_pool *pool) {
    for (int i = 0; i < pool->order_count; i++) {
        free(pool->orders[i].rows);
        free(pool->orders[i].points);
    }
    free(pool->sides);
    free(pool->trial_of);
    vc_free_prepared(&pool->prepared);
}
