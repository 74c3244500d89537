#include "recording/repeats/repeats.h"

#include "base/size.h"
#include "recording/repeats/checks.h"
#include "search/host_tasks.h"

enum { CHUNKS_IN_A_TASK = 32 };

static void check_chunks(vc_call *call, void *argument, int64_t task) {
    const vc_job *series = argument;
    const vc_variables *points = &series->points;
    const int64_t end = vc_min((task + 1) * CHUNKS_IN_A_TASK, points->chunks.count);
    vc_chunk_table data = {call, series, task * CHUNKS_IN_A_TASK, .columns = points->columns};
    vc_tie_sample taken;
    int64_t sampled_rows = 0;
    vc_make_tie_sample(&taken, vc_tie_sample_size(points->chunks.longest), call->error);
    for (; data.chunk < end && vc_ok(call->error); data.chunk++) {
        data.rows = vc_span_length(&points->chunks, data.chunk);
        if (data.rows < VC_FEWEST_CHECKED_ROWS)
            continue;
        for (int i = 0; i < points->count; i++)
            data.arrays[i] = vc_chunk_of(&points->arrays[i], &points->chunks, data.chunk);
        vc_check_repeated_trials(&data);
        if (data.columns > 1)
            vc_check_repeated_rows(&data, &taken, &sampled_rows);
    }
    free(taken.hashes);
}

bool vc_check_no_repeats(vc_call *call, const vc_recording *input) {
    const vc_job *series = &input->series;
    const vc_spans *chunks = &series->points.chunks;
    const int64_t tasks = vc_divide_up(chunks->count, CHUNKS_IN_A_TASK);
    if ((call->options.flags & VICINAL_AS_GIVEN) || chunks->longest < VC_FEWEST_CHECKED_ROWS)
        return true;
    /* The host's threads belong to a device. */
    return (tasks == 1 || vc_choose_for_call(call, series->precision)) &&
           vc_run_host_tasks(call,
                             (vc_host_tasks){check_chunks, (void *)series, tasks, chunks->rows});
}
