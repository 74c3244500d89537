#include "search/excerpt.h"

#include "base/memory.h"
#include "search/outputs.h"

static int64_t row_of(const vc_excerpt *excerpt, int64_t index) {
    return excerpt->rows ? excerpt->rows[index] : index;
}

static bool gather_queries(vc_excerpt *excerpt, int64_t count, vc_error *error) {
    vc_variables *queries = &excerpt->job.queries;
    if (!excerpt->rows)
        return true;
    double *next = excerpt->gathered =
        vc_allocate(count * queries->columns, sizeof *excerpt->gathered, error);
    for (int i = 0; next && i < queries->count; i++) {
        vicinal_array all = queries->arrays[i];
        queries->arrays[i] = vc_dense_array(next, all.type, count, all.columns);
        void *end = next;
        for (int64_t query = 0; query < count; query++) {
            vicinal_array row = vc_rows_of(&all, excerpt->rows[query], 1);
            end = vc_pack(end, &row);
        }
        next += count * all.columns;
    }
    queries->chunks = vc_equal_runs(1, count);
    return next != NULL;
}

static bool gather_windows(vc_excerpt *excerpt, const vc_job *job, int64_t count, vc_error *error) {
    if (vc_has_queries(job))
        return true;
    excerpt->job.windows = excerpt->windows = vc_allocate(count, sizeof(vc_window), error);
    int64_t start = vc_run_start(&job->points.chunks, excerpt->chunk);
    for (int64_t i = 0; excerpt->windows && i < count; i++) {
        int32_t row = (int32_t)row_of(excerpt, i);
        excerpt->windows[i] = job->theiler > 0
                                  ? vc_window_of(&job->trials, start, row, job->theiler)
                                  : (vc_window){row, row};
    }
    return excerpt->windows != NULL;
}

static bool gather_radii(vc_excerpt *excerpt, const vc_job *job, int64_t count, vc_error *error) {
    if (job->k > 0)
        return true;
    excerpt->radii = vc_allocate(count, sizeof *excerpt->radii, error);
    int64_t start = vc_run_start(&vc_queries_of(job)->chunks, excerpt->chunk);
    for (int64_t i = 0; excerpt->radii && i < count; i++)
        excerpt->radii[i] =
            vc_value_at(&job->radii, job->radii.rows == 1 ? 0 : start + row_of(excerpt, i), 0);
    excerpt->job.radii = vc_dense_array(excerpt->radii, VICINAL_FLOAT64, count, 1);
    return excerpt->radii != NULL;
}

static void unshare(vc_variables *variables) {
    for (int i = 0; i < variables->count; i++)
        variables->arrays[i].flags = 0;
}

bool vc_make_excerpt(vc_excerpt *excerpt, const vc_job *job, int64_t chunk, const int64_t *rows,
                     int64_t count, vc_error *error) {
    *excerpt = (vc_excerpt){.job = *job, .chunk = chunk, .rows = rows};
    vc_job *own = &excerpt->job;
    memset(own->outputs, 0, sizeof own->outputs);
    own->preparation = (vc_preparation){0};
    own->theiler = 0;
    own->tallies = NULL;
    own->terms = NULL;
    if (!vc_prepare(&excerpt->points, job, &job->points, chunk, error) ||
        (vc_has_queries(job) && !vc_prepare(&excerpt->queries, job, &job->queries, chunk, error)))
        return false;
    own->points = excerpt->points.variables;
    own->queries = vc_has_queries(job) ? excerpt->queries.variables : own->points;
    unshare(&own->points);
    unshare(&own->queries);
    return gather_queries(excerpt, count, error) && gather_windows(excerpt, job, count, error) &&
           gather_radii(excerpt, job, count, error) && vc_allocate_outputs(own, job, error);
}

void vc_free_excerpt(vc_excerpt *excerpt) {
    vc_free_outputs(&excerpt->job, NULL);
    free(excerpt->windows);
    free(excerpt->radii);
    free(excerpt->gathered);
    vc_free_prepared(&excerpt->queries);
    vc_free_prepared(&excerpt->points);
}
