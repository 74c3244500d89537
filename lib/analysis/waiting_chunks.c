#include "analysis/waiting_chunks.h"

#include "base/size.h"

#include <math.h>

typedef struct vc_waiting_chunk {
    int64_t chunk, k, rows;
    vicinal_array arrays[VC_Z + 1];
    void *values;       /* that the arrays point to */
    vc_window *windows; /* [row]; NULL without a Theiler window */
    double *local_values;
} waiting_chunk;

/* Some chunks with the same k, one after the other. */
typedef struct joined {
    vc_job job;
    char *values;
    vc_window *windows;
    int64_t *numbers; /* [chunk]: in the call */
    double *estimates, *local_values;
} joined;

bool vc_add_waiting_chunk(vc_waiting_chunks *waiting, vc_versions original, int64_t chunk,
                          double *local_values, vc_error *error) {
    if (waiting->count == waiting->room) {
        const int64_t room = 2 * waiting->room + 16;
        waiting_chunk *grown = vc_grow(waiting->each, waiting->count, room, sizeof *grown, error);
        if (!grown)
            return false;
        waiting->each = grown;
        waiting->room = room;
    }
    const vc_job *model = original.model;
    const int64_t rows = original.trials->rows;
    vc_prepared prepared;
    vc_prepare_versions(&prepared, original, error);
    waiting_chunk *own = &waiting->each[waiting->count++];
    *own = (waiting_chunk){chunk,
                           model->k,
                           rows,
                           .values = prepared.values,
                           .windows =
                               model->theiler ? vc_allocate(rows, sizeof(vc_window), error) : NULL,
                           .local_values = local_values};
    for (int i = 0; i < model->points.count; i++)
        own->arrays[i] = prepared.variables.arrays[i];
    for (int64_t row = 0; own->windows && row < rows; row++)
        own->windows[row] = vc_own_window(model, 0, row);
    waiting->values += rows * model->points.columns;
    return vc_ok(error);
}

bool vc_are_enough_waiting(const vc_waiting_chunks *waiting) {
    return waiting->values >= 1 << 22 || waiting->count >= 1 << 14;
}

static void join_points(joined *all, const waiting_chunk *first, vc_error *error) {
    static const char *const names[] = {"x", "y", "z"};
    const vc_spans *chunks = &all->job.points.chunks;
    int64_t row_bytes = 0;
    for (int i = VC_X; i <= VC_Z; i++)
        row_bytes += first->arrays[i].row_stride;
    char *next = all->values = vc_allocate(chunks->rows, row_bytes, error);
    for (int i = VC_X; next && i <= VC_Z && first->arrays[i].columns > 0; i++) {
        const vicinal_array array =
            vc_dense_array(next, all->job.precision, chunks->rows, first->arrays[i].columns);
        for (int64_t chunk = 0; chunk < chunks->count; chunk++)
            next = vc_pack(next, &first[chunk].arrays[i]);
        vc_add_variable(&all->job.points, &array, names[i], error);
    }
}

static bool join(joined *all, const vc_call *call, const waiting_chunk *first, int64_t count) {
    vc_error *error = call->error;
    vc_job *job = &all->job;
    *all = (joined){.job = {.theiler = call->options.theiler,
                            .precision = (vicinal_type)first->arrays[VC_X].type,
                            .k = first->k},
                    .numbers = vc_allocate(count, sizeof(int64_t), error),
                    .estimates = vc_allocate(count, sizeof(double), error)};
    int64_t *lengths = vc_allocate(count, sizeof *lengths, error);
    for (int64_t i = 0; i < count && vc_ok(error); i++) {
        lengths[i] = first[i].rows;
        all->numbers[i] = first[i].chunk;
    }
    if (vc_ok(error) && vc_spans_from_lengths(&job->points.chunks, lengths, count, "chunks", error))
        join_points(all, first, error);
    free(lengths);

    const vc_spans chunks = job->trials = job->points.chunks;
    if (first->local_values)
        all->local_values = vc_allocate(chunks.rows, sizeof(double), error);
    if (first->windows)
        job->own_windows = all->windows = vc_allocate(chunks.rows, sizeof(vc_window), error);
    for (int64_t i = 0; all->windows && i < count && vc_ok(error); i++)
        memcpy(all->windows + vc_span_start(&chunks, i), first[i].windows,
               (size_t)first[i].rows * sizeof(vc_window));
    return vc_ok(error);
}

static void hand_out(const joined *all, const waiting_chunk *first, double *estimates) {
    const double *next = all->local_values;
    for (int64_t i = 0; i < all->job.points.chunks.count; i++) {
        estimates[first[i].chunk] = all->estimates[i];
        for (int64_t place = 0, left = first[i].rows; next && left > 0; place++)
            if (!isnan(first[i].local_values[place])) {
                first[i].local_values[place] = *next++;
                left--;
            }
    }
}

static void estimate_together(vc_call *call, const waiting_chunk *first, int64_t count,
                              double *estimates, vc_progress progress) {
    joined all;
    if (join(&all, call, first, count) &&
        vc_estimate_ksg(call, &all.job,
                        (vc_results){.estimates = all.estimates,
                                     .local_values = all.local_values,
                                     .chunk_numbers = all.numbers},
                        count, progress))
        hand_out(&all, first, estimates);
    vc_free_spans(&all.job.points.chunks);
    free(all.local_values);
    free(all.estimates);
    free(all.numbers);
    free(all.windows);
    free(all.values);
}

static int compare_chunks(const void *a, const void *b) {
    const waiting_chunk *first = a;
    const waiting_chunk *second = b;
    if (first->k != second->k)
        return first->k < second->k ? -1 : 1;
    return (first->chunk > second->chunk) - (first->chunk < second->chunk);
}

bool vc_estimate_waiting_chunks(vc_waiting_chunks *waiting, vc_call *call, double *estimates,
                                vc_progress progress) {
    waiting_chunk *each = waiting->each;
    if (waiting->count > 0)
        qsort(each, (size_t)waiting->count, sizeof *each, compare_chunks);
    for (int64_t first = 0, end = 0; first < waiting->count && vc_ok(call->error); first = end) {
        while (end < waiting->count && each[end].k == each[first].k)
            end++;
        estimate_together(call, each + first, end - first, estimates,
                          vc_progress_part(progress, first, end - first, waiting->count));
    }
    for (int64_t i = 0; i < waiting->count; i++) {
        free(each[i].windows);
        free(each[i].values);
    }
    free(each);
    *waiting = (vc_waiting_chunks){0};
    return vc_ok(call->error);
}
