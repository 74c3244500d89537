#include "search/strips.h"

#include "base/memory.h"
#include "base/size.h"
#include "methods/methods.h"
#include "plan/planner.h"
#include "points/output.h"
#include "points/prepare.h"

enum {
    LEAST_STRIP_ROWS = 512,
    MOST_NEIGHBOURS = 1 << 22, /* of all strips together */
    LONGEST_K = VC_LONGEST_CHAIN / 2
};

/* A shorter search is not worth planning twice. */
static const double LEAST_SECONDS = 5e-3;

/* For each byte of the points and of the strips' neighbours, to move it and to merge those. */
static const double BYTE_SECONDS = 1e-10;

/* The estimates are rough, and strips give up an index's copy on the device. */
static const double LEAST_GAIN = 2;

static bool is_plain_knn(const vc_job *job) {
    return job->k > 0 && job->k <= LONGEST_K && vc_has_queries(job) &&
           job->points.chunks.count == 1 && job->count_count == 0 &&
           !vc_needs_variable_radii(job) && !vc_has_windows(job) && !vc_is_scaled(job);
}

/* Enough to fill the device twice over. */
static int64_t count_strips(const vc_plan *plan) {
    const vc_job *job = plan->job;
    const int64_t queries = job->queries.chunks.rows;
    const int64_t filling = 2 * plan->limits->compute_units * plan->tuning.busy_items *
                            vc_lanes(plan, plan->tuning.tile_lanes);
    return vc_min(vc_min(filling, MOST_NEIGHBOURS / job->k) / queries,
                  job->points.chunks.rows / LEAST_STRIP_ROWS);
}

/* In planning, it matters only that the outputs are there. */
static bool divide_job(vc_job *job, int64_t count, vc_error *error) {
    const int64_t rows = job->points.chunks.rows;
    int64_t *starts = vc_allocate(count + 1, sizeof *starts, error);
    for (int64_t i = 0; starts && i <= count; i++)
        starts[i] = rows * i / count;
    job->index = NULL;
    job->points.chunks = (vc_spans){count, rows, rows / count, vc_divide_up(rows, count), starts};
    job->queries.chunks = vc_equal_spans(count, job->queries.chunks.rows);
    for (int i = 0; i < job->points.count; i++) {
        job->points.arrays[i].flags = 0;
        job->queries.arrays[i].flags = VICINAL_SHARED;
        job->points.arrays[i].chunk_stride = job->queries.arrays[i].chunk_stride = 0;
    }
    memset(job->outputs, 0, sizeof job->outputs);
    job->outputs[VC_DISTANCES] = (vicinal_output){job->precision, 0, starts};
    job->outputs[VC_ROWS] = (vicinal_output){VICINAL_INT32, 0, starts};
    return starts != NULL;
}

bool vc_cut_strips(vc_strips *strips, const vc_plan *plan, vc_demands demands, vc_error *error) {
    const vc_job *whole = plan->job;
    const double whole_seconds = vc_seconds_per_query(plan) * (double)whole->queries.chunks.rows;
    if (demands.method != VICINAL_METHOD_AUTO || demands.memory_limit || !is_plain_knn(whole) ||
        whole_seconds < LEAST_SECONDS || count_strips(plan) < 2)
        return false;
    vc_job *job = &strips->job;
    *job = *whole;
    vc_plan in_strips;
    strips->seconds = INFINITY;
    if (divide_job(job, count_strips(plan), error) &&
        vc_make_plan(&in_strips, job, plan->limits, vc_methods, demands, error)) {
        const double queries = (double)job->queries.chunks.rows;
        const double numbers =
            (double)job->points.chunks.rows * job->points.columns + 2 * queries * (double)job->k;
        strips->seconds = vc_seconds_per_query(&in_strips) * queries +
                          BYTE_SECONDS * numbers * (double)plan->exact_bytes;
    }
    job->outputs[VC_DISTANCES].data = job->outputs[VC_ROWS].data = NULL;
    if (LEAST_GAIN * strips->seconds < whole_seconds)
        return true;
    vc_free_strips(strips);
    return false;
}

bool vc_allocate_strips(vc_strips *strips, vc_error *error) {
    vc_job *job = &strips->job;
    for (vicinal_output *output = job->outputs; output <= job->outputs + VC_ROWS; output++)
        output->data = vc_allocate_unset(job->queries.chunks.rows * job->k,
                                         vc_type_bytes(output->type), error);
    return vc_ok(error);
}

/* Strips come in the order of their rows, so among equal distances the earlier strip wins. */
static void join_query(const vc_job *job, const vc_job *whole, int64_t query) {
    const int64_t k = job->k;
    double distances[LONGEST_K];
    int64_t rows[LONGEST_K];
    for (int i = 0; i < LONGEST_K; i++) {
        distances[i] = INFINITY;
        rows[i] = -1;
    }
    for (int64_t strip = 0; strip < job->points.chunks.count; strip++) {
        const int64_t first = (vc_span_start(&job->queries.chunks, strip) + query) * k;
        for (int64_t found = first; found < first + k; found++) {
            const double distance = vc_get(&job->outputs[VC_DISTANCES], found);
            if (distance >= distances[k - 1])
                break;
            int64_t place = k - 1;
            for (; place > 0 && distance < distances[place - 1]; place--) {
                distances[place] = distances[place - 1];
                rows[place] = rows[place - 1];
            }
            distances[place] = distance;
            rows[place] = vc_span_start(&job->points.chunks, strip) +
                          (int64_t)vc_get(&job->outputs[VC_ROWS], found);
        }
    }
    const vicinal_output *outputs = whole->outputs;
    for (int64_t i = 0; outputs[VC_DISTANCES].data && i < k; i++)
        vc_put(&outputs[VC_DISTANCES], query * k + i, distances[i]);
    for (int64_t i = 0; outputs[VC_ROWS].data && i < k; i++)
        vc_put(&outputs[VC_ROWS], query * k + i, (double)rows[i]);
    if (outputs[VC_KTH_DISTANCES].data)
        vc_put(&outputs[VC_KTH_DISTANCES], query, distances[k - 1]);
}

void vc_join_strips(const vc_strips *strips, const vc_job *whole, vc_error *error) {
    /* The error has named a row of a strip. */
    if (error->status == VICINAL_BAD_DATA) {
        vc_clear_error(error);
        if (vc_check_input(whole, &whole->points, 0, error) &&
            vc_check_input(whole, &whole->queries, 0, error))
            vc_record_error(error, VICINAL_BAD_DATA,
                            "the points or queries changed during the call");
    }
    for (int64_t query = 0; query < whole->queries.chunks.rows && vc_ok(error); query++)
        join_query(&strips->job, whole, query);
}

void vc_free_strips(vc_strips *strips) {
    free(strips->job.outputs[VC_DISTANCES].data);
    free(strips->job.outputs[VC_ROWS].data);
    vc_free_spans(&strips->job.points.chunks);
}
