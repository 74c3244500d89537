#include "analysis/waiting_chunks.h"

#include "base/size.h"
#include "estimate/small_classes.h"
#include "points/output.h"
#include "search/host_tasks.h"

#include <math.h>

static void classify(vc_waiting_chunk *own, vc_call *call, vc_versions original,
                     const bool *is_discrete) {
    vc_classified classified;
    if (vc_classify(&classified, call, original, is_discrete) &&
        vc_divide_by_x(&own->joint, &classified.of_y_and_z, 1, &classified, 0)) {
        const vc_shortfall shortfall = vc_find_shortfall(&classified, &own->joint, NULL);
        own->job.most_short_points = shortfall.points;
        vc_report_lone_points(call, shortfall.lone_points, own->joint.rows);
    }
    vc_free_classified(&classified);
}

bool vc_make_waiting_chunk(vc_waiting_chunk *own, vc_call *call, vc_versions original,
                           const bool *is_discrete) {
    const vc_job *model = original.model;
    const int64_t rows = original.trials->rows;
    vc_prepare_versions(&own->points, original, call->error);
    own->windows = model->theiler ? vc_allocate(rows, sizeof(vc_window), call->error) : NULL;
    for (int64_t row = 0; own->windows && row < rows; row++)
        own->windows[row] = vc_own_window(model, 0, row);
    own->job = vc_job_of_prepared(model, &own->points);
    own->job.trials = vc_equal_spans(1, rows);
    own->job.own_windows = own->windows;
    if (is_discrete && vc_ok(call->error))
        classify(own, call, original, is_discrete);
    return vc_ok(call->error);
}

/* ---- Chunks together ---- */

/* Some chunks with the same k, one after the other. */
typedef struct joined {
    vc_waiting_chunk *const *each;
    vc_job job;
    char *values;
    vc_window *windows;
    int64_t *numbers; /* [chunk]: in the call */
    double *estimates, *local_values;
} joined;

/* Mending needs one gap for all chunks. Only a class's value reaches a gap, and gaps are powers of
 * two, so this changes no distance within a class. */
static void widen_gap(const vicinal_array *dense, double gap, double wider) {
    const vicinal_output values = {.type = dense->type, .data = (void *)dense->data};
    for (int64_t i = 0; i < dense->rows * dense->columns; i++)
        if (vc_get(&values, i) >= gap)
            vc_put(&values, i, vc_get(&values, i) / gap * wider);
}

static void copy_chunk(vc_call *call, void *argument, int64_t chunk) {
    (void)call;
    const joined *all = argument;
    const vc_job *own = &all->each[chunk]->job;
    const vc_variables *points = &all->job.points;
    for (int i = 0; i < points->count; i++) {
        const vicinal_array place = vc_chunk_of(&points->arrays[i], &points->chunks, chunk);
        vc_pack((char *)place.data, &own->points.arrays[i]);
        if (all->job.most_short_points > 0 && own->class_gap < all->job.class_gap)
            widen_gap(&place, own->class_gap, all->job.class_gap);
    }
    if (all->windows)
        memcpy(all->windows + vc_span_start(&points->chunks, chunk), own->own_windows,
               (size_t)own->trials.rows * sizeof(vc_window));
}

static void make_room(joined *all, vc_error *error) {
    static const char *const names[] = {"x", "y", "z"};
    const vc_waiting_chunk *first = all->each[0];
    const vc_variables *points = &first->job.points;
    const int64_t rows = all->job.points.chunks.rows;
    char *next = all->values =
        vc_allocate_unset(rows, points->columns * vc_type_bytes(all->job.precision), error);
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
    const vc_job *first = &each[0]->job;
    vc_job *job = &all->job;
    *all = (joined){each,
                    {.theiler = first->theiler, .precision = first->precision, .k = first->k},
                    .numbers = vc_allocate(count, sizeof(int64_t), error),
                    .estimates = vc_allocate(count, sizeof(double), error)};
    int64_t *lengths = vc_allocate(count, sizeof *lengths, error);
    for (int64_t i = 0; i < count && vc_ok(error); i++) {
        lengths[i] = each[i]->job.trials.rows;
        all->numbers[i] = each[i]->chunk;
        job->class_gap = fmax(job->class_gap, each[i]->job.class_gap);
        job->most_short_points = vc_max(job->most_short_points, each[i]->job.most_short_points);
    }
    if (vc_ok(error) && vc_spans_from_lengths(&job->points.chunks, lengths, count, "chunks", error))
        make_room(all, error);
    free(lengths);
    job->trials = job->points.chunks;
    return vc_run_host_tasks(call, (vc_host_tasks){copy_chunk, all, count, job->trials.rows});
}

/* `local_values` are those of the chunk's points. */
static void hand_out_local_values(const vc_waiting_chunk *own, const double *local_values) {
    for (int64_t place = 0, row = 0; row < own->job.trials.rows; place++)
        if (!isnan(own->local_values[place]))
            own->local_values[place] = local_values[row++];
}

static void estimate_together(vc_call *call, vc_waiting_chunk *const *each, int64_t count,
                              double *estimates, vc_progress progress) {
    joined all;
    if (join(&all, call, each, count))
        vc_estimate_ksg(call, &all.job,
                        (vc_results){.estimates = all.estimates,
                                     .local_values = all.local_values,
                                     .chunk_numbers = all.numbers},
                        count, progress);
    for (int64_t i = 0; i < count && vc_ok(call->error); i++) {
        estimates[each[i]->chunk] = all.estimates[i];
        if (all.local_values)
            hand_out_local_values(each[i],
                                  all.local_values + vc_span_start(&all.job.points.chunks, i));
    }
    vc_free_spans(&all.job.points.chunks);
    free(all.local_values);
    free(all.estimates);
    free(all.numbers);
    free(all.windows);
    free(all.values);
}

/* ---- All that wait ---- */

static void estimate_alone(vc_call *call, const vc_waiting_chunk *own, double *estimates,
                           vc_progress progress) {
    double *local_values =
        own->local_values ? vc_allocate(own->joint.rows, sizeof(double), call->error) : NULL;
    vc_term_sum sum = {0};
    if (vc_sum_among_small_classes(call, &own->job, &own->joint, &sum, local_values, progress)) {
        estimates[own->chunk] = vc_mean_of_terms(sum);
        if (sum.tally.zero_radii)
            vc_report_zero_radii(call, sum.tally.zero_radii, sum.points, own->chunk);
        if (local_values)
            hand_out_local_values(own, local_values);
    }
    free(local_values);
}

static int compare_chunks(const void *a, const void *b) {
    const vc_waiting_chunk *first = *(vc_waiting_chunk *const *)a;
    const vc_waiting_chunk *second = *(vc_waiting_chunk *const *)b;
    if (first->job.k != second->job.k)
        return first->job.k < second->job.k ? -1 : 1;
    return (first->chunk > second->chunk) - (first->chunk < second->chunk);
}

static void release(vc_waiting_chunk *own) {
    if (!own)
        return;
    free(own->windows);
    vc_free_classes(&own->joint);
    vc_free_prepared(&own->points);
    free(own);
}

bool vc_estimate_waiting_chunks(vc_call *call, vc_waiting_chunk *const *each, int64_t count,
                                int64_t most_mended, double *estimates, vc_progress progress) {
    vc_waiting_chunk **sorted = vc_allocate(count, sizeof(vc_waiting_chunk *), call->error);
    int64_t alone = 0;
    int64_t waiting = 0;
    for (int64_t i = 0; i < count && vc_ok(call->error); i++)
        if (each[i] && each[i]->job.most_short_points > most_mended)
            estimate_alone(call, each[i], estimates, vc_progress_part(progress, alone++, 1, count));
        else if (each[i])
            sorted[waiting++] = each[i];
    if (waiting > 0)
        qsort((void *)sorted, (size_t)waiting, sizeof(vc_waiting_chunk *), compare_chunks);
    for (int64_t first = 0, end = 0; first < waiting && vc_ok(call->error); first = end) {
        while (end < waiting && sorted[end]->job.k == sorted[first]->job.k)
            end++;
        estimate_together(call, sorted + first, end - first, estimates,
                          vc_progress_part(progress, alone + first, end - first, count));
    }
    free((void *)sorted);
    for (int64_t i = 0; i < count; i++)
        release(each[i]);
    return vc_ok(call->error);
}
