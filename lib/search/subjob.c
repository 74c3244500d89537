#include "search/subjob.h"

#include "base/memory.h"
#include "points/output.h"
#include "search/outputs.h"

static int64_t row_of(const vc_subjob *subjob, int64_t index) {
    return subjob->rows ? subjob->rows[index] : index;
}

static bool gather_queries(vc_subjob *subjob, int64_t count, vc_error *error) {
    vc_variables *queries = &subjob->job.queries;
    if (!subjob->rows)
        return true;
    double *next = subjob->gathered =
        vc_allocate(count * queries->columns, sizeof *subjob->gathered, error);
    for (int i = 0; next && i < queries->count; i++) {
        vicinal_array all = queries->arrays[i];
        queries->arrays[i] = vc_dense_array(next, all.type, count, all.columns);
        void *end = next;
        for (int64_t query = 0; query < count; query++) {
            vicinal_array row = vc_rows_of(&all, subjob->rows[query], 1);
            end = vc_pack(end, &row);
        }
        next += count * all.columns;
    }
    queries->chunks = vc_equal_spans(1, count);
    return next != NULL;
}

static bool gather_windows(vc_subjob *subjob, const vc_job *job, int64_t count, vc_error *error) {
    if (vc_has_queries(job))
        return true;
    subjob->job.windows = subjob->windows = vc_allocate(count, sizeof(vc_window), error);
    for (int64_t i = 0; subjob->windows && i < count; i++)
        subjob->windows[i] = vc_own_window(job, subjob->chunk, row_of(subjob, i));
    return subjob->windows != NULL;
}

static bool gather_radii(vc_subjob *subjob, const vc_job *job, int64_t count, vc_error *error) {
    if (job->k > 0)
        return true;
    subjob->radii = vc_allocate(count, sizeof *subjob->radii, error);
    int64_t start = vc_span_start(&vc_queries_of(job)->chunks, subjob->chunk);
    for (int64_t i = 0; subjob->radii && i < count; i++)
        subjob->radii[i] =
            vc_value_at(&job->radii, job->radii.rows == 1 ? 0 : start + row_of(subjob, i), 0);
    subjob->job.radii = vc_dense_array(subjob->radii, VICINAL_FLOAT64, count, 1);
    return subjob->radii != NULL;
}

/* A whole chunk's lists may fill most of the memory, so they get no second copy. */
static bool gather_lists(vc_subjob *subjob, const vc_job *job, int64_t count, vc_error *error) {
    if (!job->offsets)
        return true;
    const int64_t start = vc_span_start(&vc_queries_of(job)->chunks, subjob->chunk);
    subjob->job.offsets = subjob->offsets = vc_allocate(count + 1, sizeof(int64_t), error);
    for (int64_t i = 0; subjob->offsets && i < count; i++) {
        const int64_t *list = job->offsets + start + row_of(subjob, i);
        subjob->offsets[i + 1] = subjob->offsets[i] + list[1] - list[0];
    }
    subjob->has_lists_in_place = !subjob->rows;
    for (int i = 0; subjob->has_lists_in_place && i < vc_output_count(job); i++)
        if (job->outputs[i].data)
            subjob->job.outputs[i] =
                (vicinal_output){job->outputs[i].type, 0,
                                 vc_output_at(&job->outputs[i], vc_output_start(job, i, start))};
    return subjob->offsets != NULL;
}

static void unshare(vc_variables *variables) {
    for (int i = 0; i < variables->count; i++)
        variables->arrays[i].flags = 0;
}

bool vc_make_subjob(vc_subjob *subjob, const vc_job *job, int64_t chunk, const int64_t *rows,
                    int64_t count, vc_error *error) {
    *subjob = (vc_subjob){.job = *job, .chunk = chunk, .rows = rows};
    vc_job *own = &subjob->job;
    memset(own->outputs, 0, sizeof own->outputs);
    own->preparation = (vc_preparation){0};
    own->table = NULL;
    own->index = NULL;
    own->theiler = 0;
    own->own_windows = NULL;
    own->tallies = NULL;
    own->terms = NULL;
    if (!vc_prepare(&subjob->points, job, &job->points, chunk, error) ||
        (vc_has_queries(job) && !vc_prepare(&subjob->queries, job, &job->queries, chunk, error)))
        return false;
    own->points = subjob->points.variables;
    own->queries = vc_has_queries(job) ? subjob->queries.variables : own->points;
    unshare(&own->points);
    unshare(&own->queries);
    return gather_queries(subjob, count, error) && gather_windows(subjob, job, count, error) &&
           gather_radii(subjob, job, count, error) && gather_lists(subjob, job, count, error) &&
           vc_allocate_outputs(own, job, error);
}

void vc_free_subjob(vc_subjob *subjob) {
    if (!subjob->has_lists_in_place)
        vc_free_outputs(&subjob->job, NULL);
    free(subjob->offsets);
    free(subjob->windows);
    free(subjob->radii);
    free(subjob->gathered);
    vc_free_prepared(&subjob->queries);
    vc_free_prepared(&subjob->points);
}
