#include "search/runner.h"

#include "base/size.h"
#include "plan/batching.h"
#include "search/index/index.h"
#include "search/steps.h"

/* Before work this long it pays to wait and see whether the input is good. */
static const double LONG_SECONDS = 0.5;

/* What the contents of an index's regions depend on. It is never 0. */
static uint64_t form_of_index(const vc_plan *plan) {
    return (uint64_t)plan->pitch << 32 | (uint64_t)plan->leaf << 1 | plan->refines;
}

static bool holds_index(const vc_active_batch *active) {
    const vc_arena *resident = active->stream->resident;
    for (int i = 0; resident && i < VC_REGION_COUNT; i++)
        if (resident->buffers[i] && resident->tags[i] != form_of_index(active->plan))
            return false;
    return resident != NULL;
}

static void label_index(const vc_active_batch *active) {
    vc_arena *resident = active->stream->resident;
    const bool is_filled = active->holds_index || vc_ok(active->stream->error);
    for (int i = 0; resident && i < VC_REGION_COUNT; i++)
        resident->tags[i] = is_filled ? form_of_index(active->plan) : 0;
}

/* A memory limit covers the copies of indexes too. */
static void make_room(const vc_runner *runner, const vc_active_batch *active,
                      const vc_copies *copies) {
    const vc_plan *plan = active->plan;
    if (!runner->demands.memory_limit)
        return;
    vc_evict_residents(&runner->device->residents, copies);
    if (!copies)
        return;
    vc_limit_device_memory(runner->device, 1, plan->budget - active->batch.resident_bytes);
    vc_arena *resident =
        vc_find_resident(&runner->device->residents, plan->job->index->copies, runner->error);
    if (resident && resident->bytes > active->batch.resident_bytes)
        vc_release_arena(resident);
}

/* A worker's first jobs are small and grow. To release memory for a larger allocation would hold up
 * all the other workers each time. */
static int64_t least_bytes_for(const vc_runner *runner, const vc_plan *plan) {
    return runner->demands.sharers > 1 ? vc_min(plan->tuning.worker_megabytes << 20, plan->budget)
                                       : 0;
}

static void start_batch(vc_runner *runner, vc_active_batch *active, int stream,
                        vc_progress progress) {
    const vc_plan *plan = active->plan;
    const vc_extent *queries = &active->batch.queries;
    vc_work work = {active->batch.regions,
                    least_bytes_for(runner, plan),
                    active->job->index ? active->job->index->copies : NULL,
                    active->batch.resident_regions,
                    (int)plan->tuning.copiers,
                    plan->tuning.block_bytes,
                    vc_seconds_per_query(plan) * (double)active->batch.queries.rows,
                    vc_progress_part(progress, queries->first_row, queries->rows,
                                     vc_queries_of(active->job)->chunks.rows),
                    &runner->activity,
                    runner->error};
    make_room(runner, active, work.copies);
    active->stream = vc_start_stream(runner->device, stream, &work);
    active->holds_index = holds_index(active);
    runner->batches++;
    runner->peak_bytes = vc_max(
        runner->peak_bytes, vc_max(vc_device_bytes(runner->device) + active->batch.resident_bytes,
                                   active->batch.bytes) +
                                plan->private_bytes);

    vc_upload(active, runner->harmonics);
    vc_fill_points(active);
    if (work.expected_seconds > LONG_SECONDS)
        vc_await_points(active);
    for (int i = 0; i < plan->pass_count; i++)
        plan->passes[i].method->run(active, &plan->passes[i]);
    label_index(active);
    if (active->job->is_bounded)
        vc_apply_upper_bound(active);
    if (active->job->tallies && !vc_is_single_pass(plan))
        vc_tally_terms(active);
    if (vc_is_mended(active->job))
        vc_mend_tallies(active);
    vc_flush_queue(&active->stream->queue);
    if (work.copies &&
        !active->holds_index) /* the other stream must not read it before it is there */
        vc_finish_stream(active->stream);
}

static void finish_batch(vc_active_batch *active) {
    vc_stream *stream = active->stream;
    if (!stream)
        return;
    vc_download(active);
    if (vc_finish_stream(stream) && stream->progress.to < 1) /* the call itself reports its end */
        vc_report_progress(stream->progress, 1, stream->error);
    active->stream = NULL;
}

int64_t vc_run_batches(vc_runner *runner, const vc_plan *plan, int64_t first,
                       vc_progress progress) {
    vc_active_batch in_flight[VC_STREAMS] = {0};
    const bool is_sliced = vc_is_sliced(plan->job);
    const int64_t end = is_sliced ? plan->job->queries.chunks.rows : plan->job->points.chunks.count;
    const int streams =
        is_sliced && !runner->demands.memory_limit ? (int)plan->tuning.streams : plan->streams;
    int stream = 0;
    runner->method = vc_method_of(plan);
    vc_limit_device_memory(runner->device,
                           runner->demands.memory_limit ? plan->streams : VC_STREAMS, plan->budget);

    /* With two streams, one batch is uploaded or downloaded while the other is searched. */
    for (; first < end; stream = (stream + 1) % streams) {
        vc_active_batch *active = &in_flight[stream];
        finish_batch(active);
        *active = (vc_active_batch){.job = plan->job,
                                    .plan = plan,
                                    .order = plan->job->index ? VC_INDEX_ORDER : VC_KEYS_A,
                                    .spare_keys = VC_KEYS_B,
                                    .query_order = VC_KEYS_C};
        if (!vc_ok(runner->error) ||
            !(is_sliced ? vc_plan_slice : vc_plan_batch)(&active->batch, plan, first))
            break;
        start_batch(runner, active, stream, progress);
        first += is_sliced ? active->batch.queries.rows : active->batch.points.count;
    }
    for (int i = 0; i < streams; i++)
        finish_batch(&in_flight[(stream + i) % streams]);
    return is_sliced ? first == end : first;
}

void vc_close_if_failed(const vc_runner *runner) {
    vicinal_status status = runner->error->status;
    if (status == VICINAL_OUT_OF_MEMORY || status == VICINAL_DEVICE_FAILED)
        vc_close_device(runner->device);
}
