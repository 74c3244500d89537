#include "search/runner.h"

#include "base/size.h"
#include "search/stage.h"

/* Before work this long it pays to wait and see whether the input is good. */
static const double LONG_SECONDS = 0.5;

static void run_pass(vc_stage *stage, const vc_pass *pass) {
    if (pass->way == VC_BY_WALK)
        vc_walk(stage, pass);
    else if (pass->counts)
        vc_count_neighbours(stage, pass);
    else
        vc_find_neighbours(stage, pass);
}

static void start_batch(vc_runner *runner, vc_stage *stage, int stream, vc_progress progress) {
    const vc_plan *plan = stage->plan;
    const vc_extent *points = &stage->batch.points;
    vc_work work = {stage->batch.regions,
                    (int)plan->tuning.copiers,
                    plan->tuning.block_bytes,
                    vc_seconds_per_query(plan) * (double)stage->batch.queries.rows,
                    vc_progress_of_chunks(stage->job, progress, points->first, points->count),
                    &runner->activity,
                    runner->error};
    stage->stream = vc_start_stream(runner->device, stream, &work);
    runner->batches++;
    runner->peak_bytes =
        vc_max(runner->peak_bytes, vc_max(vc_device_bytes(runner->device), stage->batch.bytes));

    vc_upload(stage, runner->harmonics);
    vc_fill_tables(stage);
    if (work.expected_seconds > LONG_SECONDS)
        vc_check_tables(stage);
    for (int i = 0; i < plan->pass_count; i++)
        run_pass(stage, &plan->passes[i]);
    if (stage->job->tallies)
        vc_tally_terms(stage);
    vc_flush_queue(&stage->stream->queue);
}

static void finish_batch(vc_stage *stage) {
    vc_stream *stream = stage->stream;
    if (!stream)
        return;
    vc_download(stage);
    if (vc_finish_stream(stream) && stream->progress.to < 1) /* the call itself reports its end */
        vc_report_progress(stream->progress, 1, stream->error);
    stage->stream = NULL;
}

int64_t vc_run_batches(vc_runner *runner, const vc_plan *plan, int64_t first,
                       vc_progress progress) {
    vc_stage stages[VC_STREAMS] = {0};
    int turn = 0;
    runner->method = vc_method_of(plan);
    vc_limit_device_memory(runner->device,
                           runner->demands.memory_limit ? plan->streams : VC_STREAMS, plan->budget);

    /* With two streams, one batch is uploaded or downloaded while the other is searched. */
    for (; first < plan->job->points.chunks.count; turn = (turn + 1) % plan->streams) {
        vc_stage *stage = &stages[turn];
        finish_batch(stage);
        *stage = (vc_stage){.job = plan->job,
                            .plan = plan,
                            .order = VC_KEYS_A,
                            .spare_keys = VC_KEYS_B,
                            .query_order = VC_KEYS_C};
        if (!vc_ok(runner->error) || !vc_plan_batch(&stage->batch, plan, first))
            break;
        start_batch(runner, stage, turn, progress);
        first += stage->batch.points.count;
    }
    for (int i = 0; i < plan->streams; i++)
        finish_batch(&stages[(turn + i) % plan->streams]);
    return first;
}

void vc_close_if_failed(const vc_runner *runner) {
    vicinal_status status = runner->error->status;
    if (status == VICINAL_OUT_OF_MEMORY || status == VICINAL_DEVICE_FAILED)
        vc_close_device(runner->device);
}
