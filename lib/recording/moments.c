#include "recording/moments.h"

#include "base/memory.h"
#include "points/prepare.h"
#include "recording/outliers.h"
#include "search/host_tasks.h"

static void check_variable(vc_call *call, void *argument, int64_t task) {
    const vc_job *job = argument;
    const vc_variables *series = &job->points;
    const int64_t chunk = task / series->count;
    const int variable = (int)(task % series->count);
    const vicinal_array array = vc_chunk_of(&series->arrays[variable], &series->chunks, chunk);
    if (chunk == 0 || !vc_is_shared(&series->arrays[variable]))
        vc_check_chunk(&array, vc_place_in(series, variable, chunk, -1, 0), vc_largest_input(job),
                       vc_nan_rule_of(&call->options), call->error);
}

bool vc_check_values(vc_call *call, const vc_job *job) {
    const vc_variables *series = &job->points;
    return vc_run_host_tasks(call, (vc_host_tasks){check_variable, (void *)job,
                                                   series->chunks.count * series->count,
                                                   series->chunks.rows * series->columns});
}

/* What a review of a job's scalings needs. */
typedef struct reviewer {
    vc_call *call;
    const vc_job *job;
} reviewer;

static bool allow_for_outliers(void *argument, vc_scaling *scalings, int64_t first_chunk,
                               int64_t count) {
    const reviewer *review = argument;
    return vc_allow_for_outliers(review->call, review->job, scalings, first_chunk, count);
}

static vc_scaling *allocate_scalings(const vc_variables *points, vc_error *error) {
    return vc_allocate(points->chunks.count, points->columns * (int64_t)sizeof(vc_scaling), error);
}

vc_scaling *vc_find_scalings(vc_call *call, const vc_job *job) {
    const int64_t chunks = job->points.chunks.count;
    vc_scaling *scalings = allocate_scalings(&job->points, call->error);
    if (scalings && vc_is_scaled(job) && vc_measure_chunks(scalings, job, 0, chunks, call->error))
        vc_allow_for_outliers(call, job, scalings, 0, chunks);
    if (vc_ok(call->error))
        return scalings;
    free(scalings);
    return NULL;
}

/* The device measures the columns faster than the host could, and the host reviews each batch. To
 * wait for that would slow a short search by a tenth, so that is repeated instead if it has to be.
 */
bool vc_scale_and_search(vc_call *call, const vc_job *job, vc_progress progress) {
    enum { VALUES_OF_A_SHORT_SEARCH = 1 << 19 };
    if (!vc_needs_moments(job))
        return vc_search(call, job, progress);
    const bool is_short =
        job->points.chunks.rows * job->points.columns <= VALUES_OF_A_SHORT_SEARCH &&
        !(call->options.flags & VICINAL_VALIDATE);
    bool was_too_late = false;
    const vc_scaling_review review = {allow_for_outliers, &(reviewer){call, job},
                                      allocate_scalings(&job->points, call->error),
                                      is_short ? &was_too_late : NULL};
    vc_job search = *job;
    search.preparation.review = &review;
    if (review.scalings && vc_search(call, &search, progress) && was_too_late) {
        search.preparation.scalings = review.scalings;
        vc_search(call, &search, progress);
    }
    free(review.scalings);
    return vc_ok(call->error);
}
