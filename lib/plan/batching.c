#include "plan/batching.h"

#include "plan/layout.h"

/* Kernels number their tasks with an int. */
static const int64_t MOST_TASKS = INT64_C(1) << 30;

/* Every chunk is launched as if it were the longest. This much of that waste is cheaper than
 * another batch. */
enum { PADDING_FACTOR = 4, FREE_PADDING = 1 << 16 };

static vc_extent extent_of(const vc_spans *spans, int64_t first, int64_t count) {
    vc_extent extent = {first, count, vc_span_start(spans, first), 0, vc_span_length(spans, first),
                        false};
    extent.rows = vc_span_start(spans, first + count) - extent.first_row;
    for (int64_t i = 1; spans->starts && i < count; i++)
        extent.longest = vc_max(extent.longest, vc_span_length(spans, first + i));
    extent.is_uneven = extent.rows != vc_multiply(count, extent.longest);
    return extent;
}

static void take_chunks(vc_batch *batch, const vc_plan *plan, int64_t first, int64_t count) {
    const vc_job *job = plan->job;
    *batch = (vc_batch){.points = extent_of(&job->points.chunks, first, count),
                        .queries = extent_of(&vc_queries_of(job)->chunks, first, count)};
    if (job->theiler > 0) {
        int64_t first_trial = vc_span_at(&job->trials, batch->points.first_row);
        int64_t end = vc_span_at(&job->trials, batch->points.first_row + batch->points.rows);
        batch->trials = extent_of(&job->trials, first_trial, end - first_trial);
    }
    vc_lay_out(batch, plan);
}

/* A bound on how often all of one work-item's loops go round, on the worst data. */
static double most_rounds(const vc_plan *plan, const vc_batch *batch) {
    const double sorting = 32;
    double k = (double)plan->job->k;
    double longest = (double)vc_max(batch->points.longest, batch->queries.longest);
    /* Settling a point measures it again, twice; without float64 a root is a loop too. */
    const double root = vc_metric_of(plan->job)->squares ? 64 : 0;
    double settling = plan->refines ? 2 * plan->job->points.columns + root : 0;
    double scan = longest * (2 * plan->job->points.columns + settling + k + sorting) + k * sorting;
    return scan * (double)batch->most_scans;
}

/* By how much a batch is too large; at most 1 if it fits. */
static double excess(const vc_plan *plan, const vc_batch *batch) {
    double allowed_rounds = (double)plan->limits->most_rounds;
    if (allowed_rounds > 0 && most_rounds(plan, batch) > allowed_rounds)
        return 2;
    if (batch->bytes <= plan->budget && batch->most_tasks <= MOST_TASKS)
        return 1;
    return fmax(fmax((double)batch->bytes / (double)plan->budget, 1.001),
                (double)batch->most_tasks / (double)MOST_TASKS);
}

static int64_t length_of(const vc_job *job, int64_t chunk) {
    return vc_max(vc_span_length(&job->points.chunks, chunk),
                  vc_span_length(&vc_queries_of(job)->chunks, chunk));
}

static bool has_equal_chunks(const vc_job *job) {
    return !job->points.chunks.starts && !job->queries.chunks.starts;
}

/* How many chunks a batch would take if memory allowed. */
static int64_t wanted_chunks(const vc_plan *plan, int64_t first) {
    const vc_job *job = plan->job;
    int64_t left = job->points.chunks.count - first;
    int64_t wanted_rows =
        plan->passes[0].method->fuses ? plan->tuning.fused_batch_rows : plan->tuning.batch_rows;
    wanted_rows = vc_max(vc_min(wanted_rows, plan->budget / plan->real_bytes), 1);
    if (has_equal_chunks(job))
        return vc_min(vc_divide_up(wanted_rows, length_of(job, first)), left);

    int64_t count = 0;
    for (int64_t rows = 0, longest = 0; count < left && rows < wanted_rows; count++) {
        int64_t length = length_of(job, first + count);
        longest = vc_max(longest, length);
        rows += length;
        if (vc_multiply(count + 1, longest) > PADDING_FACTOR * rows + FREE_PADDING)
            break;
    }
    return count;
}

bool vc_plan_batch(vc_batch *batch, const vc_plan *plan, int64_t first_chunk) {
    int64_t left = plan->job->points.chunks.count - first_chunk;
    int64_t count = wanted_chunks(plan, first_chunk);
    for (;;) {
        if (has_equal_chunks(plan->job)) /* equal batches, so that the last is not tiny */
            count = vc_even_share(left, count);
        take_chunks(batch, plan, first_chunk, count);
        double too_large = excess(plan, batch);
        if (too_large <= 1 || count == 1)
            return too_large <= 1;
        count = vc_max((int64_t)((double)count / too_large), 1);
    }
}

/* Queries that go in packets need larger slices, or those would share few leaves. */
bool vc_plan_slice(vc_batch *batch, const vc_plan *plan, int64_t first_query) {
    enum { THINNEST = 64 };
    const vc_job *job = plan->job;
    const int64_t left = job->queries.chunks.rows - first_query;
    const int64_t least = vc_max(plan->tuning.slice_rows, 1);
    const int64_t wanted =
        vc_has_sparse_queries(plan) ? least : vc_max(4 * least, job->points.chunks.rows);
    for (int64_t rows = vc_even_share(left, wanted);; rows = vc_divide_up(rows, 2)) {
        *batch = (vc_batch){.points = extent_of(&job->points.chunks, 0, 1),
                            .queries = {0, 1, first_query, rows, rows, false}};
        vc_lay_out(batch, plan);
        if (excess(plan, batch) <= 1 || rows <= THINNEST)
            return excess(plan, batch) <= 1;
    }
}

bool vc_longest_chunk_fits(const vc_plan *plan) {
    const vc_job *job = plan->job;
    int64_t longest = 0;
    for (int64_t chunk = 1; !has_equal_chunks(job) && chunk < job->points.chunks.count; chunk++)
        if (length_of(job, chunk) > length_of(job, longest))
            longest = chunk;
    vc_batch batch;
    take_chunks(&batch, plan, longest, 1);
    return excess(plan, &batch) <= 1;
}
