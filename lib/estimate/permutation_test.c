/* Settles each chunk's scheme, and tests consecutive chunks with the same Y, Z, trials and scheme
 * as one table. */
#include "estimate/permutation_test.h"

#include "base/size.h"
#include "estimate/moments.h"
#include "estimate/null_distribution.h"
#include "estimate/recording.h"
#include "estimate/scheme_choice.h"

enum { LARGEST_RECORDING = 256 << 20 /* bytes, unless one candidate needs more */ };

typedef struct tester {
    vc_call *call;
    const vc_embedded *embedded;
    vc_chooser chooser;
} tester;

typedef struct chunk_test {
    int64_t chunk;
    vc_job job; /* of the chunk alone, with its scalings */
    vc_scheme scheme;
} chunk_test;

static bool isolate_chunk(chunk_test *test, const tester *all, int64_t chunk) {
    const vc_job *job = &all->embedded->job;
    const vc_spans *chunks = &job->points.chunks;
    *test = (chunk_test){.chunk = chunk, .job = *job};
    vc_variables *points = &test->job.points;
    for (int i = 0; i < points->count; i++)
        points->arrays[i] = vc_chunk_of(&job->points.arrays[i], chunks, chunk);
    points->chunks = vc_equal_spans(1, vc_span_length(chunks, chunk));
    if (job->preparation.scalings)
        test->job.preparation.scalings += chunk * points->columns;
    return vc_spans_within(&test->job.trials, &job->trials, vc_span_start(chunks, chunk),
                           points->chunks.rows, all->call->error);
}

static void release(chunk_test *test) {
    free(test->scheme.own_indices);
    vc_free_spans(&test->job.trials);
}

static bool shares_y_and_z(const vc_job *job) {
    return (vc_unshared_variables(&job->points) & ~(1U << VC_X)) == 0;
}

static vc_progress progress_of(const tester *all, int64_t first_chunk, int64_t count) {
    return vc_progress_of_chunks(&all->embedded->job, vc_whole_call(all->call), first_chunk, count);
}

static bool choose_scheme(chunk_test *test, tester *all) {
    return vc_choose_scheme(&test->scheme, &all->chooser, &test->job, test->chunk,
                            progress_of(all, test->chunk, 0));
}

static bool joins_table(const chunk_test *first, tester *all, int64_t chunk) {
    chunk_test test;
    bool joins = isolate_chunk(&test, all, chunk) &&
                 vc_are_same_spans(&test.job.trials, &first->job.trials) &&
                 choose_scheme(&test, all) &&
                 vc_are_same_schemes(&test.scheme, &first->scheme, &test.job.trials);
    release(&test);
    return joins;
}

/* How many chunks the table that begins with `first` takes. */
static int64_t count_candidates(const chunk_test *first, tester *all) {
    const vc_job *job = &all->embedded->job;
    int64_t limit = all->call->options.memory_limit;
    int64_t room = limit > 0 ? vc_min(limit / 8, LARGEST_RECORDING) : LARGEST_RECORDING;
    int64_t most = vc_min(job->points.chunks.count - first->chunk,
                          room / vc_max(vc_candidate_bytes(all->embedded), 1));
    int64_t count = 1;
    while (count < most && shares_y_and_z(job) && joins_table(first, all, first->chunk + count))
        count++;
    return count;
}

/* What the chunks do not agree in is reported as 0. */
static void report_scheme(vicinal_report *report, const chunk_test *test) {
    bool same_kind = test->chunk == 0 || report->scheme == test->scheme.kind;
    bool same_size = test->chunk == 0 || report->scheme_size == test->scheme.size;
    report->scheme = same_kind ? test->scheme.kind : VICINAL_SCHEME_AUTO;
    report->scheme_size = same_kind && same_size ? test->scheme.size : 0;
}

/* Tests the table that begins at a chunk, and returns how many chunks it had. */
static int64_t test_table(tester *all, int64_t chunk, vc_results results) {
    chunk_test first;
    int64_t count = 0;
    if (isolate_chunk(&first, all, chunk) && choose_scheme(&first, all)) {
        report_scheme(all->call->report, &first);
        count = count_candidates(&first, all);
        vc_candidates candidates = {all->embedded, chunk, count, &first.job.trials, first.scheme};
        if (vc_ok(all->call->error))
            vc_test_candidates(all->call, &candidates, results, progress_of(all, chunk, count));
    }
    release(&first);
    return count;
}

/* So that the last chunk is not refused only after all others have been tested. */
static bool check_schemes(const tester *all) {
    for (int64_t chunk = 0;
         chunk < all->embedded->job.points.chunks.count && vc_ok(all->call->error); chunk++) {
        chunk_test test;
        if (isolate_chunk(&test, all, chunk))
            vc_outline_scheme(&test.scheme, &all->call->options, all->chooser.measure,
                              &test.job.trials, chunk, all->call->error);
        release(&test);
    }
    return vc_ok(all->call->error);
}

bool vc_test_permutations(vc_call *call, const vc_embedded *embedded, vc_measure measure,
                          vc_results results) {
    vc_embedded measured = *embedded;
    vc_job *job = &measured.job;
    tester all = {call,
                  &measured,
                  {call, measure, .shares_y_and_z = shares_y_and_z(job),
                   .shares_trials = !job->points.chunks.starts &&
                                    vc_spans_repeat(&job->trials, job->points.chunks.longest)}};
    if (!check_schemes(&all))
        return false;
    /* Surrogates take the original's moments: summed in another order, the last bits would differ.
     */
    vc_scaling *scalings = job->preparation.scalings ? NULL : vc_measure_points(call, job);
    if (scalings && vc_is_scaled(job))
        job->preparation.scalings = scalings;
    for (int64_t chunk = 0; chunk < job->points.chunks.count && vc_ok(call->error);)
        chunk += test_table(&all, chunk, results);
    free(all.chooser.neighbours);
    free(scalings);
    return vc_ok(call->error);
}
