#include "search/run.h"

#include "points/output.h"
#include "search/outputs.h"
#include "search/pieces.h"

/* Below this, a smaller batch will not help. */
enum { LEAST_RETRY_BYTES = 1 << 16 };

static void hand_over(const vc_runner *runner, const vc_excerpt *excerpt, const vc_job *job) {
    int64_t first = vc_run_start(&vc_queries_of(job)->chunks, excerpt->chunk);
    int64_t queries = excerpt->job.queries.chunks.rows;
    for (int i = 0; i < vc_output_count(job); i++) {
        int64_t width = vc_output_width(job, i);
        for (int64_t j = 0; job->outputs[i].data && j < queries * width; j++)
            vc_put(&job->outputs[i], first * width + j, vc_get(&excerpt->job.outputs[i], j));
    }
    const int64_t *harmonics =
        job->tallies ? vc_harmonic_numbers(runner->harmonics, queries, runner->error) : NULL;
    if (harmonics)
        job->tallies[excerpt->chunk] =
            vc_tally_outputs(&excerpt->job, harmonics, 0, queries,
                             job->terms ? (int64_t *)job->terms + first : NULL);
}

static void run_in_pieces(vc_runner *runner, const vc_job *job, int64_t chunk,
                          vc_progress progress) {
    vc_excerpt excerpt;
    int64_t queries = vc_run_length(&vc_queries_of(job)->chunks, chunk);
    if (vc_make_excerpt(&excerpt, job, chunk, NULL, queries, runner->error) &&
        vc_search_in_pieces(runner, &excerpt, vc_progress_of_chunks(job, progress, chunk, 1)))
        hand_over(runner, &excerpt, job);
    vc_free_excerpt(&excerpt);
}

static bool run_chunks(vc_runner *runner, const vc_job *job, vc_progress progress) {
    vc_plan plan;
    if (!vc_make_plan(&plan, job, vc_limits_of(runner), runner->demands, runner->error))
        return false;
    for (int64_t chunk = 0; chunk < job->points.chunks.count && vc_ok(runner->error); chunk++) {
        chunk = vc_run_batches(runner, &plan, chunk, progress);
        if (chunk < job->points.chunks.count && vc_ok(runner->error))
            run_in_pieces(runner, job, chunk, progress);
    }
    return vc_ok(runner->error);
}

/* A driver may find that it has no memory as late as a launch. */
static bool run_with_retries(vc_runner *runner, const vc_job *job, vc_progress progress) {
    while (!run_chunks(runner, job, progress)) {
        vc_close_if_failed(runner);
        if (runner->error->status != VICINAL_OUT_OF_MEMORY ||
            runner->peak_bytes < LEAST_RETRY_BYTES)
            return false;
        runner->demands.memory_limit = runner->peak_bytes / 2;
        runner->peak_bytes = 0;
        vc_clear_error(runner->error);
    }
    return true;
}

static bool reads_float64(const vc_variables *variables) {
    for (int i = 0; i < variables->count; i++)
        if (variables->arrays[i].type == VICINAL_FLOAT64)
            return true;
    return false;
}

bool vc_run_job(vc_runner *runner, const vc_job *job, vc_progress progress) {
    if (vc_limits_of(runner)->has_float64 ||
        !(vc_is_scaled(job) || reads_float64(&job->points) || reads_float64(&job->queries)))
        return run_with_retries(runner, job, progress);

    /* The host does the part that needs float64. */
    vc_prepared points = {0};
    vc_prepared queries = {0};
    if (vc_prepare(&points, job, &job->points, VC_ALL_CHUNKS, runner->error) &&
        (!vc_has_queries(job) ||
         vc_prepare(&queries, job, &job->queries, VC_ALL_CHUNKS, runner->error))) {
        vc_job prepared = *job;
        prepared.points = points.variables;
        prepared.queries = queries.variables;
        prepared.preparation = (vc_preparation){0};
        run_with_retries(runner, &prepared, progress);
    }
    vc_free_prepared(&queries);
    vc_free_prepared(&points);
    return vc_ok(runner->error);
}
