#include "estimate/null_distribution.h"

#include "base/size.h"
#include "estimate/recording.h"

/* A job has at most so many versions, and so many points if the host must hold them or their
 * results. */
enum { MOST_VERSIONS = 1 << 14, MOST_POINTS_ON_HOST = 1 << 24 };

typedef struct table_test {
    vc_call *call;
    const vc_candidates *candidates;
    vc_results results; /* of the whole call */
    vc_progress progress;

    vc_table table;
    vc_recording recording;
    int32_t *trial_starts;
    double *estimates;    /* of one job's versions */
    int64_t *at_or_above; /* [candidate] */
} table_test;

static bool make_table(table_test *test) {
    const vc_candidates *candidates = test->candidates;
    const vicinal_options *options = &test->call->options;
    const vc_spans *trials = candidates->trials;
    vc_error *error = test->call->error;
    test->trial_starts = vc_allocate(trials->count + 1, sizeof *test->trial_starts, error);
    for (int64_t i = 0; test->trial_starts && i <= trials->count; i++)
        test->trial_starts[i] = (int32_t)vc_span_start(trials, i);
    test->table = (vc_table){.tag = vc_new_tag(test->call->engine),
                             .candidates = candidates->count,
                             .originals = &candidates->embedded->job.points,
                             .first_chunk = candidates->first_chunk,
                             .first_surrogate = options->first_surrogate,
                             .surrogates = options->surrogates,
                             .shuffle = vc_shuffle_of(&candidates->scheme, trials, options->seed),
                             .trial_starts = test->trial_starts,
                             .indices = candidates->scheme.indices};
    return vc_record(&test->recording, &test->table, candidates->embedded, trials, error);
}

/* The job whose chunks are some of the table's versions. Release its trials, even after a failure.
 */
static bool make_job(vc_job *job, const table_test *test, int64_t first_version, int64_t count) {
    const vc_spans *trials = test->candidates->trials;
    *job = test->candidates->embedded->job;
    job->table = &test->table;
    job->first_version = first_version;
    job->tag = test->table.tag;
    job->preparation.scalings = NULL;
    job->points.chunks = job->trials = vc_equal_spans(count, trials->rows);
    for (int i = 0; i < job->points.count; i++) {
        vicinal_array *array = &job->points.arrays[i];
        *array = vc_dense_array(NULL, job->precision,
                                i == VC_X ? count * trials->rows : trials->rows, array->columns);
        array->flags = i == VC_X ? 0 : VICINAL_SHARED;
    }
    return job->theiler == 0 || vc_repeat_spans(&job->trials, trials, count, test->call->error);
}

static void record_estimate(table_test *test, int64_t version, double estimate) {
    const vc_table *table = &test->table;
    int64_t chunk = vc_original_of(table, version);
    int64_t order = version / table->candidates;
    if (order == 0) {
        test->results.estimates[chunk] = estimate;
        return;
    }
    test->at_or_above[chunk - table->first_chunk] += estimate >= test->results.estimates[chunk];
    if (test->results.null_values)
        test->results.null_values[chunk * table->surrogates + order - 1] = estimate;
}

static void estimate_versions(table_test *test, int64_t first, int64_t count) {
    const vc_table *table = &test->table;
    int64_t originals = vc_max(table->candidates - first, 0);
    vc_results results = {.estimates = test->estimates, .first_chunk = table->first_chunk + first};
    if (originals > 0 && test->results.local_values)
        results.local_values = test->results.local_values +
                               vc_span_start(&table->originals->chunks, results.first_chunk);
    vc_job job;
    bool ok =
        make_job(&job, test, first, count) &&
        vc_estimate_ksg(test->call, &job, results, originals,
                        vc_progress_part(test->progress, first, count, vc_version_count(table)));
    vc_free_spans(&job.trials);
    for (int64_t i = 0; ok && i < count; i++)
        record_estimate(test, first + i, test->estimates[i]);
}

static int64_t versions_in_a_job(const table_test *test) {
    int64_t total = vc_version_count(&test->table);
    int64_t most = MOST_VERSIONS;
    if (vc_keeps_points_on_host(test->call, test->candidates->embedded->job.precision))
        most = vc_min(vc_max(MOST_POINTS_ON_HOST / test->table.shuffle.rows, 1), most);
    return vc_divide_up(total, vc_divide_up(total, most));
}

static void estimate_table(table_test *test) {
    const vc_table *table = &test->table;
    vc_error *error = test->call->error;
    int64_t most = versions_in_a_job(test);
    test->estimates = vc_allocate(most, sizeof *test->estimates, error);
    test->at_or_above = vc_allocate(table->candidates, sizeof *test->at_or_above, error);
    for (int64_t first = 0, count; first < vc_version_count(table) && vc_ok(error);
         first += count) {
        /* A job gives the local values of all its chunks, so for them the originals go alone. */
        bool is_alone = first < table->candidates && test->results.local_values;
        count = vc_min(most, (is_alone ? table->candidates : vc_version_count(table)) - first);
        estimate_versions(test, first, count);
    }
    for (int64_t i = 0; i < table->candidates && test->results.p_values && vc_ok(error); i++)
        test->results.p_values[table->first_chunk + i] =
            vc_p_value(test->at_or_above[i], table->surrogates);
}

bool vc_test_candidates(vc_call *call, const vc_candidates *candidates, vc_results results,
                        vc_progress progress) {
    table_test test = {call, candidates, results, progress, .table = {0}};
    if (make_table(&test))
        estimate_table(&test);
    free(test.at_or_above);
    free(test.estimates);
    free(test.trial_starts);
    vc_free_recording(&test.recording);
    return vc_ok(call->error);
}
