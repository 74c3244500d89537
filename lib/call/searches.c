/* The public searches, with and without an index. All are special cases of one request. */
#include "base/sized.h"
#include "call/context.h"
#include "call/request.h"
#include "call/underflow.h"
#include "points/output.h"
#include "points/prepare.h"
#include "recording/moments.h"
#include "search/index/index.h"
#include "search/lists.h"

/* A given radius rounds to float32 one way for < and the other for <=, so each count is a job. */
static void search_each_count(vc_call *call, const vc_job *job) {
    vc_job one = *job;
    one.count_count = 1;
    for (int i = 0; i < job->count_count && vc_ok(call->error); i++) {
        one.counts[0] = job->counts[i];
        one.outputs[VC_COUNTS] = job->outputs[VC_COUNTS + i];
        vc_scale_and_search(call, &one,
                            vc_progress_part(vc_whole_call(call), i, 1, job->count_count));
    }
}

/* A bounded search tells the empty places by their distances, even if the caller wants none. */
static void search_nearest(vc_call *call, const vc_job *job) {
    vc_job complete = *job;
    vicinal_output *distances = &complete.outputs[VC_DISTANCES];
    const int64_t count = vc_multiply(vc_queries_of(job)->chunks.rows, job->k);
    void *room = job->is_bounded && !distances->data
                     ? vc_allocate_unset(count, vc_type_bytes(job->precision), call->error)
                     : NULL;
    if (room)
        *distances = vicinal_into(room, job->precision, count);
    if (vc_ok(call->error))
        vc_scale_and_search(call, &complete, vc_whole_call(call));
    free(room);
}

/* Completes the job with the lists' distances, so that they can be checked for underflow. */
static void search_lists(vc_call *call, vc_job *job, vicinal_lists *lists) {
    /* Only the types are checked, so any address will do. */
    const vicinal_output rows = {lists->row_type, 0, lists};
    const vicinal_output distances = {lists->distance_type, 0, lists};
    job->later_rows_only = (lists->flags & VICINAL_EACH_PAIR_ONCE) != 0;
    job->count_count = 1;
    job->counts[0] = (vc_count){vc_all_variables(&job->points),
                                (call->options.flags & VICINAL_INCLUSIVE) != 0, false};
    if (job->later_rows_only && vc_has_queries(job))
        vc_record_error(call->error, VICINAL_BAD_ARGUMENT,
                        "each pair can be listed once only where the points are the queries; leave "
                        "the queries out");
    else if (vc_check_output(&rows, VICINAL_INT32, 0, "rows", call->error) &&
             vc_check_output(&distances, job->precision, 0, "distances", call->error) &&
             vc_find_lists(call, job, lists))
        job->outputs[VC_DISTANCES] =
            vicinal_into(lists->distances, lists->distance_type, lists->pair_count);
}

/* `lists` is NULL for any other search. */
static void serve(vc_call *call, const vicinal_request *request, vc_uses uses,
                  vicinal_lists *lists) {
    uses |= VC_USES_METRIC | (request->queries ? VC_USES_QUERIES : VC_USES_WINDOW) |
            (request->flags & VICINAL_PREPARE ? VC_USES_PREPARATION : VC_USES_BOX);
    if (!request->radii)
        uses |= VC_USES_UPPER_BOUND | (vc_has_upper_bound(&call->options) ? VC_USES_INCLUSIVE : 0);
    vc_job job = {0};
    if (vc_check_uses(&call->options, uses, call->error) &&
        vc_read_search(&job, request, &call->options, call->error)) {
        bool has_tiny_values = job.index && job.index->smallest < vc_least_coordinate(&job);
        job.has_tiny_values = vc_metric_of(&job)->squares ? &has_tiny_values : NULL;
        call->report->k = job.k;
        call->report->noise = job.preparation.noise;
        call->report->points = vc_queries_of(&job)->chunks.rows;
        if (lists)
            search_lists(call, &job, lists);
        else if (request->radii)
            search_each_count(call, &job);
        else
            search_nearest(call, &job);
        if (job.has_tiny_values && has_tiny_values && vc_ok(call->error))
            vc_check_underflow(call, &job);
    }
    vc_free_search(&job);
}

vicinal_status vicinal_search(vicinal_context *context, const vicinal_request *request,
                              const vicinal_options *options) {
    vc_call call;
    vicinal_request ours;
    if (!vc_begin_call(&call, context, options, VC_USES_ALL))
        return vc_end_call(&call, context);
    if (!request)
        vc_record_error(call.error, VICINAL_BAD_ARGUMENT, "the request is NULL");
    else if (vc_read_sized(&ours, sizeof ours, request, 0, VICINAL_PREPARE, "vicinal_request",
                           call.error))
        serve(&call, &ours, 0, NULL);
    return vc_end_call(&call, context);
}

/* ---- The three short forms ---- */

static vicinal_request among_points(const vicinal_array *points, const vicinal_array *queries) {
    return (vicinal_request){.variables = points, .queries = queries, .variable_count = 1};
}

static vicinal_request in_index(const vicinal_index *index, const vicinal_array *queries) {
    return (vicinal_request){.index = index, .queries = queries};
}

static bool begin_short_form(vc_call *call, vicinal_context *context,
                             const vicinal_request *request, const vicinal_options *options) {
    return vc_begin_call(call, context, options, VC_USES_ALL) &&
           (request->index || request->variable_count > 0 ||
            VC_FAIL(call->error, VICINAL_BAD_ARGUMENT, "the index is NULL"));
}

static vicinal_status find_nearest(vicinal_context *context, vicinal_request request, int64_t k,
                                   const vicinal_options *options, double *distances,
                                   int64_t *rows) {
    vc_call call;
    request.k = k;
    request.distances = vicinal_into(distances, VICINAL_FLOAT64, INT64_MAX);
    request.rows = vicinal_into(rows, VICINAL_INT64, INT64_MAX);
    if (begin_short_form(&call, context, &request, options))
        serve(&call, &request, 0, NULL);
    return vc_end_call(&call, context);
}

static vicinal_status count_within(vicinal_context *context, vicinal_request request,
                                   const vicinal_array *radii, const vicinal_options *options,
                                   int64_t *counts) {
    vc_call call;
    if (begin_short_form(&call, context, &request, options) &&
        vc_check_array(radii, "radii", call.error)) {
        const vicinal_count count = {.size = sizeof count,
                                     .flags = call.options.flags & VICINAL_INCLUSIVE,
                                     .counts = vicinal_into(counts, VICINAL_INT64, INT64_MAX)};
        request.radii = radii;
        request.counts = &count;
        request.count_count = 1;
        if (counts)
            serve(&call, &request, VC_USES_INCLUSIVE, NULL);
        else
            vc_record_error(call.error, VICINAL_BAD_ARGUMENT, "counts is NULL");
    }
    return vc_end_call(&call, context);
}

/* Lists are handed over in their struct, so unlike others it must have all of today's fields. */
static bool read_lists(vicinal_lists *ours, const vicinal_lists *theirs, vc_error *error) {
    if (!theirs)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "lists is NULL");
    if (theirs->size < sizeof *theirs)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "vicinal_lists.size is too small; set it to sizeof(vicinal_lists)");
    vicinal_lists given;
    if (!vc_read_sized(&given, sizeof given, theirs, 0,
                       VICINAL_WITH_DISTANCES | VICINAL_EACH_PAIR_ONCE, "vicinal_lists", error))
        return false;
    ours->flags = given.flags;
    ours->row_type = given.row_type ? given.row_type : VICINAL_INT64;
    ours->distance_type = given.distance_type ? given.distance_type : VICINAL_FLOAT64;
    return true;
}

static void hand_over_lists(vicinal_lists *theirs, const vicinal_lists *ours) {
    *theirs = (vicinal_lists){theirs->size,          theirs->flags,     theirs->row_type,
                              theirs->distance_type, ours->query_count, ours->pair_count,
                              ours->offsets,         ours->rows,        ours->distances};
}

static vicinal_status list_within(vicinal_context *context, vicinal_request request,
                                  const vicinal_array *radii, const vicinal_options *options,
                                  vicinal_lists *lists) {
    vc_call call;
    vicinal_lists found = {.size = sizeof found};
    request.radii = radii;
    if (begin_short_form(&call, context, &request, options) &&
        read_lists(&found, lists, call.error) && vc_check_array(radii, "radii", call.error))
        serve(&call, &request, VC_USES_INCLUSIVE, &found);
    const vicinal_status status = vc_end_call(&call, context);
    if (status != VICINAL_OK)
        vicinal_free_lists(&found);
    if (lists && lists->size >= sizeof *lists)
        hand_over_lists(lists, &found);
    return status;
}

vicinal_status vicinal_knn(vicinal_context *context, const vicinal_array *points,
                           const vicinal_array *queries, int64_t k, const vicinal_options *options,
                           double *distances, int64_t *rows) {
    return find_nearest(context, among_points(points, queries), k, options, distances, rows);
}

vicinal_status vicinal_range_count(vicinal_context *context, const vicinal_array *points,
                                   const vicinal_array *queries, const vicinal_array *radii,
                                   const vicinal_options *options, int64_t *counts) {
    return count_within(context, among_points(points, queries), radii, options, counts);
}

vicinal_status vicinal_neighbours(vicinal_context *context, const vicinal_array *points,
                                  const vicinal_array *queries, const vicinal_array *radii,
                                  const vicinal_options *options, vicinal_lists *lists) {
    return list_within(context, among_points(points, queries), radii, options, lists);
}

void vicinal_free_lists(vicinal_lists *lists) {
    if (!lists || lists->size < sizeof *lists)
        return;
    free(lists->offsets);
    free(lists->rows);
    free(lists->distances);
    hand_over_lists(lists, &(vicinal_lists){0});
}

/* ---- The index ---- */

vicinal_status vicinal_create_index(vicinal_context *context, const vicinal_array *points,
                                    const vicinal_options *options, vicinal_index **index) {
    vc_call call;
    vc_job job = {0};
    vicinal_index *made = NULL;
    if (vc_begin_call(&call, context, options, VC_USES_BOX) &&
        (index || VC_FAIL(call.error, VICINAL_BAD_ARGUMENT, "the place for the index is NULL")) &&
        vc_read_index_points(&job, points, &call.options, call.error))
        made = vc_build_index(&call, &job);
    vc_free_search(&job);
    const vicinal_status status = vc_end_call(&call, context);
    if (status != VICINAL_OK)
        vc_free_index(made);
    if (index)
        *index = status == VICINAL_OK ? made : NULL;
    return status;
}

void vicinal_destroy_index(vicinal_index *index) {
    vc_free_index(index);
}

vicinal_array vicinal_index_points(const vicinal_index *index) {
    return index ? index->points.arrays[0] : (vicinal_array){0};
}

vicinal_status vicinal_index_knn(vicinal_context *context, const vicinal_index *index,
                                 const vicinal_array *queries, int64_t k,
                                 const vicinal_options *options, double *distances, int64_t *rows) {
    return find_nearest(context, in_index(index, queries), k, options, distances, rows);
}

vicinal_status vicinal_index_range_count(vicinal_context *context, const vicinal_index *index,
                                         const vicinal_array *queries, const vicinal_array *radii,
                                         const vicinal_options *options, int64_t *counts) {
    return count_within(context, in_index(index, queries), radii, options, counts);
}

vicinal_status vicinal_index_neighbours(vicinal_context *context, const vicinal_index *index,
                                        const vicinal_array *queries, const vicinal_array *radii,
                                        const vicinal_options *options, vicinal_lists *lists) {
    return list_within(context, in_index(index, queries), radii, options, lists);
}
