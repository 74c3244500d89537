/* A chunk is tested in batches. Each is one job whose chunks are versions of X, with Y and Z
 * shared. Version 0 is the original, and the surrogates follow. */
#include "estimate/permutation_test.h"

#include "base/size.h"
#include "estimate/moments.h"
#include "estimate/neighbours.h"
#include "estimate/surrogates.h"

/* Batches are large because each job makes the neighbour lists of Y and Z anew. */
enum {
    MOST_IN_BATCH = 1024,
    FEWEST_IN_BATCH = 16,
    USUAL_BATCH_BYTES = 64 << 20,
    LARGEST_BATCH_BYTES = 512 << 20,
    ROWS_BETWEEN_REPORTS = 1 << 20
};

typedef struct chunk_test {
    vc_call *call;
    vc_measure measure;
    int64_t chunk;
    vc_results results; /* of this chunk */
    vc_progress progress;

    int64_t *trial_lengths;
    vc_spans trials;
    vc_scheme scheme;
    int32_t *neighbours;
    vc_shuffler shuffler;

    vc_job job; /* of the chunk alone, with its scalings */
    int64_t batch_size;
    char *versions;       /* [batch_size][row] */
    vc_scaling *scalings; /* [batch_size][column] */
    int64_t at_or_above;
} chunk_test;

static void release(chunk_test *test) {
    free(test->scalings);
    free(test->versions);
    vc_free_shuffler(&test->shuffler);
    free(test->neighbours);
    vc_free_spans(&test->trials);
    free(test->trial_lengths);
}

static bool read_trials(chunk_test *test, const vc_job *job) {
    vc_error *error = test->call->error;
    const vc_spans *chunks = &job->points.chunks;
    int64_t first = vc_span_at(&job->trials, vc_span_start(chunks, test->chunk));
    int64_t count = vc_span_at(&job->trials, vc_span_start(chunks, test->chunk + 1)) - first;
    test->trial_lengths = vc_allocate(count, sizeof *test->trial_lengths, error);
    if (!test->trial_lengths)
        return false;
    for (int64_t i = 0; i < count; i++)
        test->trial_lengths[i] = vc_span_length(&job->trials, first + i);
    return vc_spans_from_lengths(&test->trials, test->trial_lengths, count, "trial_lengths", error);
}

static void isolate_chunk(chunk_test *test, const vc_job *job) {
    test->job = *job;
    vc_variables *points = &test->job.points;
    for (int i = 0; i < points->count; i++)
        points->arrays[i] = vc_chunk_of(&job->points.arrays[i], &job->points.chunks, test->chunk);
    points->chunks = vc_equal_spans(1, test->trials.rows);
    test->job.trials = test->trials;
    if (job->preparation.scalings)
        test->job.preparation.scalings += test->chunk * points->columns;
}

static bool choose_scheme(chunk_test *test, vc_leaning leaning) {
    return vc_choose_scheme(&test->scheme, &test->call->options, test->measure, leaning,
                            &test->trials, test->chunk, test->call->error);
}

static bool find_neighbours(chunk_test *test, int64_t neighbourhood) {
    test->neighbours = vc_neighbours_in_z(test->call, &test->job, neighbourhood - 1,
                                          vc_progress_part(test->progress, 0, 0, 1));
    return test->neighbours != NULL;
}

/* Where it is the local one, this leaves its neighbours. */
static bool settle_scheme(chunk_test *test) {
    if (vc_asks_for_leaning(&test->call->options, test->measure, &test->trials))
        return find_neighbours(test, VC_NEIGHBOURHOOD) &&
               choose_scheme(test, vc_leaning_of(&test->job.points.arrays[VC_X], &test->trials,
                                                 test->neighbours, VC_NEIGHBOURHOOD - 1));
    return choose_scheme(test, VC_LEANS_NEITHER_WAY) &&
           (test->scheme.kind != VICINAL_SCHEME_LOCAL || find_neighbours(test, test->scheme.size));
}

static bool make_shuffler(chunk_test *test) {
    return vc_make_shuffler(&test->shuffler, &test->job.points.arrays[VC_X], &test->trials,
                            test->scheme, test->neighbours, test->call->options.seed,
                            test->call->error);
}

static int64_t version_bytes(const chunk_test *test) {
    return test->trials.rows * test->shuffler.row_bytes;
}

static int64_t version_count(const chunk_test *test) {
    return 1 + test->call->options.surrogates;
}

static bool make_room(chunk_test *test) {
    int64_t bytes = version_bytes(test);
    int64_t most = vc_min(USUAL_BATCH_BYTES / bytes, MOST_IN_BATCH);
    most = vc_max(most, vc_min(vc_max(LARGEST_BATCH_BYTES / bytes, 1), FEWEST_IN_BATCH));
    test->batch_size = vc_divide_up(version_count(test), vc_divide_up(version_count(test), most));
    test->versions = vc_allocate(test->batch_size, bytes, test->call->error);
    const vc_scaling *scalings = test->job.preparation.scalings;
    if (scalings) {
        int columns = test->job.points.columns;
        test->scalings =
            vc_allocate(test->batch_size * columns, sizeof *scalings, test->call->error);
        for (int64_t i = 0; test->scalings && i < test->batch_size; i++)
            memcpy(test->scalings + i * columns, scalings, (size_t)columns * sizeof *scalings);
    }
    return vc_ok(test->call->error);
}

static bool make_versions(chunk_test *test, int64_t first, int64_t count, vc_progress progress) {
    int64_t between_reports = vc_divide_up(ROWS_BETWEEN_REPORTS, test->trials.rows);
    for (int64_t i = 0; i < count; i++) {
        char *version = test->versions + i * version_bytes(test);
        if (first + i == 0)
            memcpy(version, test->shuffler.original, (size_t)version_bytes(test));
        else
            vc_make_surrogate(&test->shuffler, test->call->options.first_surrogate + first + i - 1,
                              version);
        if ((i + 1) % between_reports == 0 && !vc_report_progress(progress, 0, test->call->error))
            return false;
    }
    return true;
}

/* Release the job's trials, even after a failure. */
static bool make_batch_job(vc_job *job, const chunk_test *test, int64_t count) {
    *job = test->job;
    job->preparation.scalings = test->scalings;
    job->points.chunks = job->trials = vc_equal_spans(count, test->trials.rows);
    vicinal_array *arrays = job->points.arrays;
    arrays[VC_X] = vc_dense_array(test->versions, arrays[VC_X].type, job->points.chunks.rows,
                                  arrays[VC_X].columns);
    for (int i = VC_Y; i < job->points.count; i++)
        arrays[i].flags = VICINAL_SHARED;
    vicinal_options trials = {.trials = test->trials.count, .trial_lengths = test->trial_lengths};
    return job->theiler == 0 ||
           vc_make_trials(&job->trials, &job->points.chunks, &trials, test->call->error);
}

static void record_estimate(chunk_test *test, int64_t version, double estimate) {
    if (version == 0) {
        *test->results.estimates = estimate;
        return;
    }
    test->at_or_above += estimate >= *test->results.estimates;
    if (test->results.null_values)
        test->results.null_values[version - 1] = estimate;
}

static bool run_batch(chunk_test *test, int64_t first, int64_t count) {
    vc_progress progress = vc_progress_part(test->progress, first, count, version_count(test));
    double estimates[MOST_IN_BATCH];
    vc_results results = {.estimates = estimates,
                          .local_values = first == 0 ? test->results.local_values : NULL,
                          .first_chunk = test->chunk};
    vc_job job;
    bool ok = make_batch_job(&job, test, count) && make_versions(test, first, count, progress) &&
              vc_estimate_ksg(test->call, &job, results, first == 0, progress);
    vc_free_spans(&job.trials);
    for (int64_t i = 0; ok && i < count; i++)
        record_estimate(test, first + i, estimates[i]);
    return ok;
}

static void run_batches(chunk_test *test) {
    int64_t total = version_count(test);
    for (int64_t first = 0; first < total;) {
        /* A job gives the local values of all its chunks, so for them the original goes alone. */
        int64_t count =
            first == 0 && test->results.local_values ? 1 : vc_min(test->batch_size, total - first);
        if (!run_batch(test, first, count))
            return;
        first += count;
    }
    if (test->results.p_values)
        *test->results.p_values = vc_p_value(test->at_or_above, test->call->options.surrogates);
}

static double *element(double *array, int64_t index) {
    return array ? array + index : NULL;
}

/* What the chunks do not agree in is reported as 0. */
static void report_scheme(const chunk_test *test) {
    vicinal_report *report = test->call->report;
    bool same_kind = test->chunk == 0 || report->scheme == test->scheme.kind;
    bool same_size = test->chunk == 0 || report->scheme_size == test->scheme.size;
    report->scheme = same_kind ? test->scheme.kind : VICINAL_SCHEME_AUTO;
    report->scheme_size = same_kind && same_size ? test->scheme.size : 0;
}

static void test_chunk(vc_call *call, const vc_job *job, vc_measure measure, vc_results results,
                       int64_t chunk) {
    const vc_spans *chunks = &job->points.chunks;
    int64_t start = vc_span_start(chunks, chunk);
    chunk_test test = {
        .call = call,
        .measure = measure,
        .chunk = chunk,
        .results = {.estimates = results.estimates + chunk,
                    .local_values = element(results.local_values, start),
                    .p_values = element(results.p_values, chunk),
                    .null_values = element(results.null_values, chunk * call->options.surrogates),
                    .first_chunk = chunk},
        .progress = vc_progress_part(vc_whole_call(call), start, vc_span_length(chunks, chunk),
                                     chunks->rows)};
    if (read_trials(&test, job)) {
        isolate_chunk(&test, job);
        if (settle_scheme(&test) && make_shuffler(&test) && make_room(&test))
            run_batches(&test);
        report_scheme(&test);
    }
    release(&test);
}

/* So that the last chunk is not refused only after all others have been tested. */
static bool check_schemes(vc_call *call, const vc_job *job, vc_measure measure) {
    for (int64_t chunk = 0; chunk < job->points.chunks.count && vc_ok(call->error); chunk++) {
        chunk_test test = {.call = call, .measure = measure, .chunk = chunk};
        if (read_trials(&test, job))
            choose_scheme(&test, VC_LEANS_NEITHER_WAY);
        release(&test);
    }
    return vc_ok(call->error);
}

bool vc_test_permutations(vc_call *call, const vc_job *job, vc_measure measure,
                          vc_results results) {
    if (!check_schemes(call, job, measure))
        return false;
    /* Moments summed in another order would differ in their last bits. */
    vc_job measured = *job;
    vc_scaling *scalings = job->preparation.scalings ? NULL : vc_measure_points(call, job);
    if (scalings && vc_is_scaled(job))
        measured.preparation.scalings = scalings;
    for (int64_t chunk = 0; chunk < job->points.chunks.count && vc_ok(call->error); chunk++)
        test_chunk(call, &measured, measure, results, chunk);
    free(scalings);
    return vc_ok(call->error);
}
