#include "recording/repeats/repeats.h"

#include "base/size.h"
#include "recording/repeats/checks.h"

enum { ROWS_IN_A_TASK = 1 << 12 };

typedef struct survey {
    const vc_job *series;
    int64_t chunks_in_a_task;
    _Atomic int64_t suspects;
} survey;

static void check_chunks(vc_call *call, void *argument, int64_t task) {
    survey *all = argument;
    const vc_variables *points = &all->series->points;
    const int64_t first = task * all->chunks_in_a_task;
    const int64_t end = vc_min(first + all->chunks_in_a_task, points->chunks.count);
    vc_chunk_table data = {call, all->series, &all->suspects, first, .columns = points->columns};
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

bool vc_work_unless_repeated(vc_call *call, const vc_recording *input, vc_guarded_work work) {
    const vc_job *series = &input->series;
    const vc_spans *chunks = &series->points.chunks;
    const bool is_checked =
        !(call->options.flags & VICINAL_AS_GIVEN) && chunks->longest >= VC_FEWEST_CHECKED_ROWS;
    survey all = {series, vc_divide_up(ROWS_IN_A_TASK, vc_max(chunks->longest, 1)), 0};
    const vc_host_tasks checks = {
        check_chunks, &all, is_checked ? vc_divide_up(chunks->count, all.chunks_in_a_task) : 0,
        chunks->rows};
    /* The host's threads belong to a device. */
    if (is_checked && work.run && chunks->rows > ROWS_IN_A_TASK &&
        !vc_choose_for_call(call, series->precision))
        return false;
    if (!vc_run_guarded_work(call, checks, work) && all.suspects > 0 &&
        call->error->status == VICINAL_BAD_DATA) {
        /* The threads counted the suspects in any order, and the message must not depend on that.
         */
        vc_clear_error(call->error);
        check_chunks(call, &(survey){series, chunks->count, 0}, 0);
    }
    return vc_ok(call->error);
}

bool vc_check_no_repeats(vc_call *call, const vc_recording *input) {
    return vc_work_unless_repeated(call, input, (vc_guarded_work){0});
}
