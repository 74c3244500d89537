#include "estimate/null_distribution.h"

#include "base/size.h"
#include "estimate/recording.h"
#include "estimate/versions.h"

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
    test->trial_starts = vc_list_trial_starts(trials, error);
    test->table = (vc_table){.tag = vc_new_tag(test->call->engine),
                             .recording_tag = vc_new_tag(test->call->engine),
                             .candidates = candidates->count,
                             .originals = &candidates->embedded->job.points,
                             .first_chunk = candidates->first_chunk,
                             .first_surrogate = options->first_surrogate,
                             .surrogates = options->surrogates,
                             .shuffle = vc_shuffle_of(&candidates->scheme, trials, options->seed),
                             .trial_starts = test->trial_starts,
                             .indices = candidates->scheme.indices};
    return vc_make_recording(&test->recording, &test->table, candidates->embedded, trials, error);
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
    vc_results results = {.estimates = test->estimates, .first_chunk = table->first_chunk + first};
    if (first < table->candidates && test->results.local_values)
        results.local_values = test->results.local_values +
                               vc_span_start(&table->originals->chunks, results.first_chunk);
    const vc_versions versions = {table, &test->candidates->embedded->job, test->candidates->trials,
                                  first, count};
    bool ok = vc_estimate_versions(
        test->call, versions, results,
        vc_progress_part(test->progress, first, count, vc_version_count(table)));
    for (int64_t i = 0; ok && i < count; i++)
        record_estimate(test, first + i, test->estimates[i]);
}

static void estimate_table(table_test *test) {
    const vc_table *table = &test->table;
    vc_error *error = test->call->error;
    int64_t most =
        vc_even_share(vc_version_count(table),
                      vc_most_versions(test->call, test->candidates->embedded->job.precision,
                                       table->shuffle.rows));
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
