#include "search/recovery.h"

#include "base/size.h"
#include "points/coverage.h"
#include "points/crowding.h"
#include "points/output.h"
#include "search/host_tally.h"
#include "search/pieces.h"
#include "search/strips.h"

#include <inttypes.h>

/* Below this, a smaller batch will not help. */
enum { LEAST_RETRY_BYTES = 1 << 16 };

/* A launch that ran out of resources is tried so often again, each time in an eighth of the memory.
 */
enum { KERNEL_RETRIES = 2 };

static void hand_over(const vc_runner *runner, const vc_subjob *subjob, const vc_job *job) {
    int64_t first = vc_span_start(&vc_queries_of(job)->chunks, subjob->chunk);
    int64_t queries = subjob->job.queries.chunks.rows;
    for (int i = 0; i < vc_output_count(job); i++) {
        int64_t width = vc_output_width(job, i);
        for (int64_t j = 0; job->outputs[i].data && j < queries * width; j++)
            vc_put(&job->outputs[i], first * width + j, vc_get(&subjob->job.outputs[i], j));
    }
    const int64_t *harmonics =
        job->tallies ? vc_harmonic_numbers(runner->harmonics, queries, runner->error) : NULL;
    if (harmonics)
        job->tallies[subjob->chunk] =
            vc_tally_on_host(job, subjob->chunk, &subjob->job, 0, harmonics,
                             job->terms ? (int64_t *)job->terms + first : NULL, runner->error);
}

static void run_in_pieces(vc_runner *runner, const vc_job *job, int64_t chunk,
                          vc_progress progress) {
    vc_subjob subjob;
    int64_t queries = vc_span_length(&vc_queries_of(job)->chunks, chunk);
    if (vc_make_subjob(&subjob, job, chunk, NULL, queries, runner->error) &&
        vc_search_in_pieces(runner, &subjob, vc_progress_of_chunks(job, progress, chunk, 1)) &&
        !subjob.has_lists_in_place)
        hand_over(runner, &subjob, job);
    vc_free_subjob(&subjob);
}

static bool plan_job(const vc_runner *runner, const vc_job *job, vc_plan *plan) {
    return vc_plan_patiently(plan, runner->patience, job, vc_limits_of(runner), runner->demands,
                             runner->error);
}

static void run_plan(vc_runner *runner, const vc_plan *plan, vc_progress progress) {
    const vc_job *job = plan->job;
    for (int64_t chunk = 0; chunk < job->points.chunks.count && vc_ok(runner->error); chunk++) {
        chunk = vc_run_batches(runner, plan, chunk, progress);
        if (chunk < job->points.chunks.count && vc_ok(runner->error))
            run_in_pieces(runner, job, chunk, progress);
    }
}

static bool run_chunks(vc_runner *runner, const vc_job *job, vc_progress progress) {
    vc_plan plan;
    vc_strips strips;
    if (!plan_job(runner, job, &plan))
        return false;
    if (!vc_cut_strips(&strips, &plan, runner->demands, runner->error)) {
        run_plan(runner, &plan, progress);
        return vc_ok(runner->error);
    }
    if (vc_allocate_strips(&strips, runner->error) && plan_job(runner, &strips.job, &plan))
        run_plan(runner, &plan, progress);
    vc_join_strips(&strips, job, runner->error);
    vc_free_strips(&strips);
    return vc_ok(runner->error);
}

static void blame_the_kernel(const vc_runner *runner) {
    vc_clear_error(runner->error);
    vc_record_error(runner->error, VICINAL_DEVICE_FAILED,
                    "%s keeps failing (CL_OUT_OF_RESOURCES) in or before the kernel %s, even with "
                    "only %" PRId64 " bytes in use, so memory is not the cause; choose another "
                    "device, and report this with the output of `vicinal selftest`",
                    runner->device->description->name, runner->activity.suspect_kernel,
                    runner->peak_bytes);
}

/* A driver may find that it has no memory as late as a launch, and may say so in the words that it
 * has for a kernel's fault. Less memory mends a shortage, but not a fault. */
static bool prepare_to_retry(vc_runner *runner, int *kernel_failures) {
    bool suspects_kernel = runner->activity.suspect_kernel != NULL;
    if (runner->error->status != VICINAL_OUT_OF_MEMORY ||
        (!suspects_kernel && runner->peak_bytes < LEAST_RETRY_BYTES))
        return false;
    if (suspects_kernel && ++*kernel_failures > KERNEL_RETRIES) {
        blame_the_kernel(runner);
        return false;
    }
    if (runner->peak_bytes >= LEAST_RETRY_BYTES)
        runner->demands.memory_limit =
            vc_max(runner->peak_bytes / (suspects_kernel ? 8 : 2), LEAST_RETRY_BYTES / 2);
    runner->demands.is_retry = true;
    runner->peak_bytes = 0;
    runner->activity.suspect_kernel = NULL;
    vc_limit_device_memory(runner->device, 0, 0);
    vc_evict_residents(&runner->device->residents, NULL);
    vc_clear_error(runner->error);
    return true;
}

/* The device stays open between tries, and so keeps the programs that it has built. */
static bool run_with_retries(vc_runner *runner, const vc_job *job, vc_progress progress) {
    for (int kernel_failures = 0; !run_chunks(runner, job, progress);)
        if (!prepare_to_retry(runner, &kernel_failures)) {
            vc_close_if_failed(runner);
            return false;
        }
    return true;
}

static bool needs_conversion(const vc_variables *variables, vicinal_type precision) {
    for (int i = 0; i < variables->count; i++)
        if (variables->arrays[i].type != precision)
            return true;
    return false;
}

bool vc_run_job(vc_runner *runner, const vc_job *job, vc_progress progress) {
    const vc_limits *limits = vc_limits_of(runner);
    runner->demands.coverage = vc_coverage_of(job);
    runner->demands.is_crowded = limits->is_gpu && limits->has_float64 &&
                                 job->precision == VICINAL_FLOAT64 && vc_is_crowded(job);
    if (limits->has_float64 ||
        !(job->table || vc_is_scaled(job) || needs_conversion(&job->points, job->precision) ||
          needs_conversion(&job->queries, job->precision)))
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
        prepared.table = NULL;
        prepared.preparation = (vc_preparation){0};
        run_with_retries(runner, &prepared, progress);
    }
    vc_free_prepared(&queries);
    vc_free_prepared(&points);
    return vc_ok(runner->error);
}
