#include "analysis/waiting_chunks.h"

#include "base/size.h"
#include "search/host_tasks.h"

#include <math.h>

static void classify(vc_waiting_chunk *own, vc_call *call, vc_versions original,
                     const bool *is_discrete) {
    vc_classified classified;
    if (vc_classify(&classified, call, original, is_discrete) &&
        vc_begin_mending(&own->made, call, &classified, 0))
        vc_report_lone_points(call, own->made.lone_points, original.trials->rows);
    own->of_z = classified.of_z;
    vc_free_classes(&classified.of_y_and_z);
}

bool vc_make_waiting_chunk(vc_waiting_chunk *own, vc_call *call, vc_versions original,
                           const bool *is_discrete) {
    const vc_job *model = original.model;
    const int64_t rows = original.trials->rows;
    if (is_discrete)
        classify(own, call, original, is_discrete);
    else
        vc_prepare_versions(&own->made.prepared, original, call->error);
    own->windows = model->theiler ? vc_allocate(rows, sizeof(vc_window), call->error) : NULL;
    for (int64_t row = 0; own->windows && row < rows; row++)
        own->windows[row] = vc_own_window(model, 0, row);
    own->made.job = (vc_job){.points = own->made.prepared.variables,
                             .trials = vc_equal_spans(1, rows),
                             .theiler = model->theiler,
                             .own_windows = own->windows,
                             .precision = model->precision,
                             .k = model->k};
    return vc_ok(call->error);
}

/* Some chunks with the same k, of which all or none have something to mend, one after the other. */
typedef struct joined {
    vc_waiting_chunk *const *each;
    vc_job job;
    char *values;
    vc_window *windows;
    int64_t *numbers; /* [chunk]: in the call */
    double *estimates, *local_values;

    vc_neighbourhoods found; /* these only for mending */
    const int64_t *harmonics;
    vc_term_sum *sums;
} joined;

static void copy_chunk(vc_call *call, void *argument, int64_t chunk) {
    (void)call;
    const joined *all = argument;
    const vc_job *own = &all->each[chunk]->made.job;
    const vc_variables *points = &all->job.points;
    for (int i = 0; i < points->count; i++)
        vc_pack((char *)vc_chunk_of(&points->arrays[i], &points->chunks, chunk).data,
                &own->points.arrays[i]);
    if (all->windows)
        memcpy(all->windows + vc_span_start(&points->chunks, chunk), own->own_windows,
               (size_t)own->trials.rows * sizeof(vc_window));
}

static void make_room(joined *all, vc_error *error) {
    static const char *const names[] = {"x", "y", "z"};
    const vc_waiting_chunk *first = all->each[0];
    const vc_variables *points = &first->made.job.points;
    const int64_t rows = all->job.points.chunks.rows;
    char *next = all->values =
        vc_allocate(rows, points->columns * vc_type_bytes(all->job.precision), error);
    for (int i = VC_X; next && i <= VC_Z && i < points->count; i++) {
        const vicinal_array array =
            vc_dense_array(next, all->job.precision, rows, points->arrays[i].columns);
        vc_add_variable(&all->job.points, &array, names[i], error);
        next += rows * array.row_stride;
    }
    if (first->local_values)
        all->local_values = vc_allocate(rows, sizeof(double), error);
    if (first->windows)
        all->job.own_windows = all->windows = vc_allocate(rows, sizeof(vc_window), error);
}

static bool join(joined *all, vc_call *call, vc_waiting_chunk *const *each, int64_t count) {
    vc_error *error = call->error;
    const vc_job *first = &each[0]->made.job;
    vc_job *job = &all->job;
    *all = (joined){each,
                    {.theiler = first->theiler, .precision = first->precision, .k = first->k},
                    .numbers = vc_allocate(count, sizeof(int64_t), error),
                    .estimates = vc_allocate(count, sizeof(double), error)};
    int64_t *lengths = vc_allocate(count, sizeof *lengths, error);
    for (int64_t i = 0; i < count && vc_ok(error); i++) {
        lengths[i] = each[i]->made.job.trials.rows;
        all->numbers[i] = each[i]->chunk;
    }
    if (vc_ok(error) && vc_spans_from_lengths(&job->points.chunks, lengths, count, "chunks", error))
        make_room(all, error);
    free(lengths);
    job->trials = job->points.chunks;
    return vc_run_host_tasks(call, (vc_host_tasks){copy_chunk, all, count, job->trials.rows});
}

/* ---- Mending ---- */

static bool is_mended_on_host(const joined *all, int64_t chunk) {
    const vc_mending *made = &all->each[chunk]->made;
    return vc_is_mended_on_host(made->shortfall, made->of_z.rows);
}

static void mend_chunk(vc_call *call, const joined *all, int64_t chunk, vc_progress progress) {
    const int64_t first = vc_span_start(&all->job.points.chunks, chunk);
    vc_mend_and_sum(call, &all->each[chunk]->made, vc_neighbourhoods_from(all->found, first),
                    all->harmonics, &all->sums[chunk],
                    all->local_values ? all->local_values + first : NULL, progress);
    all->estimates[chunk] = vc_mean_of_terms(all->sums[chunk]);
}

static void mend_on_host(vc_call *call, void *argument, int64_t chunk) {
    if (is_mended_on_host(argument, chunk))
        mend_chunk(call, argument, chunk, vc_whole_call(call));
}

static bool estimate_and_mend(vc_call *call, joined *all, vc_progress progress) {
    const vc_spans *chunks = &all->job.points.chunks;
    vc_error *error = call->error;
    all->harmonics = vc_harmonic_numbers(&call->engine->harmonics, chunks->longest, error);
    all->sums = vc_allocate(chunks->count, sizeof *all->sums, error);
    if (vc_allocate_neighbourhoods(&all->found, chunks->rows, error) &&
        vc_find_neighbourhoods(call, &all->job, all->found, vc_progress_part(progress, 0, 1, 2)))
        vc_run_host_tasks(call, (vc_host_tasks){mend_on_host, all, chunks->count, chunks->rows});
    for (int64_t i = 0; i < chunks->count && vc_ok(error); i++) {
        if (!is_mended_on_host(all, i))
            mend_chunk(call, all, i,
                       vc_progress_part(progress, chunks->count + i, 1, 2 * chunks->count));
        if (vc_ok(error) && all->sums[i].tally.zero_radii)
            vc_report_zero_radii(call, all->sums[i].tally.zero_radii, all->sums[i].points,
                                 all->numbers[i]);
    }
    vc_free_neighbourhoods(&all->found);
    free(all->sums);
    return vc_ok(error);
}

/* ---- All that wait ---- */

static void hand_out(const joined *all, double *estimates) {
    const double *next = all->local_values;
    for (int64_t i = 0; i < all->job.points.chunks.count; i++) {
        const vc_waiting_chunk *own = all->each[i];
        estimates[own->chunk] = all->estimates[i];
        for (int64_t place = 0, left = own->made.job.trials.rows; next && left > 0; place++)
            if (!isnan(own->local_values[place])) {
                own->local_values[place] = *next++;
                left--;
            }
    }
}

static void estimate_together(vc_call *call, vc_waiting_chunk *const *each, int64_t count,
                              double *estimates, vc_progress progress) {
    joined all;
    if (join(&all, call, each, count) &&
        (each[0]->made.mates ? estimate_and_mend(call, &all, progress)
                             : vc_estimate_ksg(call, &all.job,
                                               (vc_results){.estimates = all.estimates,
                                                            .local_values = all.local_values,
                                                            .chunk_numbers = all.numbers},
                                               count, progress)))
        hand_out(&all, estimates);
    vc_free_spans(&all.job.points.chunks);
    free(all.local_values);
    free(all.estimates);
    free(all.numbers);
    free(all.windows);
    free(all.values);
}

/* Chunks of one kind can share a job. */
static int64_t kind_of(const vc_waiting_chunk *own) {
    return 2 * own->made.job.k + (own->made.mates != NULL);
}

static int compare_chunks(const void *a, const void *b) {
    const vc_waiting_chunk *first = *(vc_waiting_chunk *const *)a;
    const vc_waiting_chunk *second = *(vc_waiting_chunk *const *)b;
    if (kind_of(first) != kind_of(second))
        return kind_of(first) < kind_of(second) ? -1 : 1;
    return (first->chunk > second->chunk) - (first->chunk < second->chunk);
}

static void release(vc_waiting_chunk *own) {
    free(own->windows);
    vc_free_classes(&own->of_z);
    vc_free_mending(&own->made);
}

bool vc_estimate_waiting_chunks(vc_call *call, vc_waiting_chunk *each, int64_t count,
                                double *estimates, vc_progress progress) {
    vc_waiting_chunk **sorted = vc_allocate(count, sizeof(vc_waiting_chunk *), call->error);
    int64_t waiting = 0;
    for (int64_t i = 0; i < count && vc_ok(call->error); i++)
        if (each[i].made.job.k > 0)
            sorted[waiting++] = &each[i];
    if (waiting > 0)
        qsort((void *)sorted, (size_t)waiting, sizeof(vc_waiting_chunk *), compare_chunks);
    for (int64_t first = 0, end = 0; first < waiting && vc_ok(call->error); first = end) {
        while (end < waiting && kind_of(sorted[end]) == kind_of(sorted[first]))
            end++;
        estimate_together(call, sorted + first, end - first, estimates,
                          vc_progress_part(progress, first, end - first, waiting));
    }
    free((void *)sorted);
    for (int64_t i = 0; i < count; i++)
        release(&each[i]);
    return vc_ok(call->error);
}
