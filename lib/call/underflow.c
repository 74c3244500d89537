#include "call/underflow.h"

#include "base/memory.h"
#include "points/output.h"
#include "points/prepare.h"
#include "recording/moments.h"

/* Whether the nearest distances, or the radii and any listed distances, show that no result is near
 * the limit. */
static bool is_clear_of(const vc_job *job, double limit) {
    const vicinal_output *distances = &job->outputs[VC_DISTANCES];
    if ((job->k > 0 && !distances->data) ||
        (job->is_bounded && job->beyond < limit * job->points.columns))
        return false;
    for (int64_t pair = 0; job->k == 0 && distances->data && pair < distances->capacity; pair++)
        if (vc_get(distances, pair) < limit * job->points.columns)
            return false;
    int64_t rows = job->k > 0 ? vc_queries_of(job)->chunks.rows : job->radii.rows;
    for (int64_t row = 0; row < rows; row++) {
        double length =
            job->k > 0 ? vc_get(distances, row * job->k) : vc_value_at(&job->radii, row, 0);
        if (length < limit * job->points.columns)
            return false;
    }
    return true;
}

/* Each query's neighbours within the radius in the max-norm, which squares nothing. Release the
 * counts with free. */
static int32_t *count_within(vc_call *call, const vc_job *job, double radius) {
    int64_t queries = vc_queries_of(job)->chunks.rows;
    int32_t *counts = vc_allocate(queries, sizeof *counts, call->error);
    vc_job count = *job;
    count.metric = VICINAL_CHEBYSHEV;
    count.is_bounded = false;
    count.later_rows_only = false;
    count.has_tiny_values = NULL;
    count.k = 0;
    count.radii = vc_dense_array(&radius, VICINAL_FLOAT64, 1, 1);
    count.count_count = 1;
    count.counts[0] = (vc_count){vc_all_variables(&job->points), .inclusive = true};
    memset(count.outputs, 0, sizeof count.outputs);
    count.outputs[VC_COUNTS] = (vicinal_output){VICINAL_INT32, queries, counts};
    if (vc_ok(call->error))
        vc_scale_and_search(call, &count, (vc_progress){&call->listener, 1, 1});
    return counts;
}

bool vc_check_underflow(vc_call *call, const vc_job *job) {
    double limit = vc_least_difference(job);
    if (is_clear_of(job, limit))
        return true;
    const vicinal_report of_the_search = *call->report;
    int32_t *equal = count_within(call, job, 0);
    int32_t *near = count_within(call, job, nextafter(limit, 0));
    call->report->method = of_the_search.method;
    call->report->validated_queries = of_the_search.validated_queries;

    const vc_variables *queries = vc_queries_of(job);
    for (int64_t row = 0; row < queries->chunks.rows && vc_ok(call->error); row++) {
        if (near[row] == equal[row])
            continue;
        int64_t chunk = vc_span_at(&queries->chunks, row);
        vc_record_error_at(
            call->error, VICINAL_BAD_DATA,
            vc_at_cell(queries->names[0], chunk, row - vc_span_start(&queries->chunks, chunk), -1),
            VC_HERE " differs from a neighbour by less than %g, whose square underflows; rescale "
                    "the data, or use %sthe max-norm",
            limit, job->precision == VICINAL_FLOAT32 ? "float64 or " : "");
    }
    free(near);
    free(equal);
    return vc_ok(call->error);
}
