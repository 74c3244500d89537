#include "call/request.h"

#include "base/sized.h"
#include "points/box.h"
#include "points/enough_points.h"
#include "points/prepare.h"
#include "search/index/index.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>

static bool check_range(const char *name, int64_t value, int64_t least, int64_t most,
                        vc_error *error) {
    if (value < least || value > most)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "%s is %" PRId64 "; it must be from %" PRId64 " to %" PRId64, name, value,
                       least, most);
    return true;
}

static bool read_variables(vc_variables *variables, const vicinal_array *arrays, int64_t count,
                           const char *role, vc_error *error) {
    for (int i = 0; i < count; i++) {
        char name[sizeof variables->names[0]];
        if (count > 1)
            (void)snprintf(name, sizeof name, "variable %d of the %s", i, role);
        if (!vc_add_variable(variables, arrays ? &arrays[i] : NULL, count == 1 ? role : name,
                             error))
            return false;
    }
    return true;
}

static bool check_one_chunk(const vicinal_options *options, vc_error *error) {
    return (options->chunks <= 1 && !options->chunk_lengths) ||
           VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("chunks"),
                      "an index holds one chunk; leave the chunks out, and make an index for each");
}

static bool read_index(vc_job *job, const vicinal_request *request, const vicinal_options *options,
                       vc_error *error) {
    if (request->variables || request->variable_count > 1 || (request->flags & VICINAL_PREPARE))
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "an index stands for the only variable, as it is; leave the variables and "
                       "VICINAL_PREPARE out");
    const char *fixed = options->box || options->box_count ? "box"
                        : options->precision               ? "precision"
                                                           : NULL;
    if (fixed)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option(fixed),
                          "an index keeps the %s that it was made with; leave that option out",
                          fixed);
    const vicinal_index *index = job->index = request->index;
    job->points = index->points;
    job->precision = index->precision;
    job->periods = index->periods;
    /* Which values are too large depends on the metric. */
    return check_one_chunk(options, error) &&
           (index->largest <= vc_largest_input(job) || vc_check_input(job, &job->points, 0, error));
}

static bool read_points(vc_job *job, const vicinal_request *request, const vicinal_options *options,
                        vc_error *error) {
    const int64_t count = request->index ? 1 : request->variable_count;
    if (request->index
            ? !read_index(job, request, options, error)
            : !check_range("variable_count", count, 1, VICINAL_MAX_VARIABLES, error) ||
                  !read_variables(&job->points, request->variables, count, "points", error) ||
                  !vc_divide_variables(&job->points, options->chunks, options->chunk_lengths,
                                       "chunk_lengths", error))
        return false;
    if (!request->queries)
        return vc_make_trials(&job->trials, &job->points.chunks, options, error);

    if (!read_variables(&job->queries, request->queries, count, "queries", error))
        return false;
    for (int i = 0; i < count; i++)
        if (request->queries[i].columns != job->points.arrays[i].columns)
            return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                           "%s has %" PRId64 " columns, but %s has %" PRId64 "; they must agree",
                           job->queries.names[i], request->queries[i].columns, job->points.names[i],
                           job->points.arrays[i].columns);
    return vc_divide_variables(&job->queries, options->chunks, options->query_lengths,
                               "query_lengths", error);
}

static bool read_counts(vc_job *job, const vicinal_request *request, vc_error *error) {
    if (!check_range("count_count", request->count_count, 0, VICINAL_MAX_COUNTS, error))
        return false;
    if (request->count_count > 0 && !request->counts)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "counts is NULL, but count_count is not 0");
    uint32_t all = vc_all_variables(&job->points);
    for (int i = 0; i < request->count_count; i++) {
        vicinal_count count;
        if (!vc_read_sized(&count, sizeof count, request->counts, i,
                           VICINAL_INCLUSIVE | VICINAL_PER_VARIABLE, "vicinal_count", error))
            return false;
        if (count.variables & ~(uint64_t)all)
            return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                           "count %d names the variables 0x%" PRIx64 ", but there are only %d", i,
                           count.variables, job->points.count);
        if (!count.counts.data)
            continue;
        job->outputs[VC_COUNTS + job->count_count] = count.counts;
        job->counts[job->count_count++] = (vc_count){
            count.variables ? (uint32_t)count.variables : all,
            (count.flags & VICINAL_INCLUSIVE) != 0, (count.flags & VICINAL_PER_VARIABLE) != 0};
    }
    return true;
}

static bool read_radii(vc_job *job, const vicinal_array *radii, vc_error *error) {
    if (!vc_check_array(radii, "radii", error))
        return false;
    int64_t queries = vc_queries_of(job)->chunks.rows;
    if (radii->flags || radii->chunk_stride)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "radii can have no flag and no chunk_stride");
    if (radii->columns != 1 || (radii->rows != 1 && radii->rows != queries))
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "radii has %" PRId64 " rows and %" PRId64
                       " columns; it needs one column, and 1 or %" PRId64 " rows",
                       radii->rows, radii->columns, queries);
    for (int64_t row = 0; row < radii->rows; row++) {
        double radius = vc_value_at(radii, row, 0);
        if (!isfinite(radius) || radius < 0)
            return VC_FAIL_AT(error, isfinite(radius) ? VICINAL_BAD_ARGUMENT : VICINAL_BAD_DATA,
                              vc_at_cell("radii", -1, row, -1),
                              VC_HERE " is %g; a radius must be finite and not negative", radius);
    }
    bool needs_neighbours = job->k != 0 || vc_needs_variable_radii(job);
    for (int i = 0; i < VC_COUNTS; i++)
        needs_neighbours |= job->outputs[i].data != NULL;
    if (needs_neighbours)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "radii are given, so there is no kNN search; leave k, its outputs and "
                       "VICINAL_PER_VARIABLE zero");
    job->radii = *radii;
    return true;
}

/* Only the max-norm in an open space serves sub-spaces, and counts within the k-th distance. */
static bool check_metric(const vc_job *job, vc_error *error) {
    bool has_sub_space = false;
    for (int i = 0; i < job->count_count; i++)
        has_sub_space |= job->counts[i].variables != vc_all_variables(&job->points);
    if (!has_sub_space && !vc_needs_variable_radii(job) && (job->k == 0 || job->count_count == 0))
        return true;
    if (job->is_bounded)
        return VC_FAIL_AT(
            error, VICINAL_BAD_ARGUMENT, vc_at_option("upper_bound"),
            "an upper bound serves a kNN search alone, without counts or variable radii");
    if (!vc_is_open_max_norm(job))
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "%s serves a kNN search or a range count over all "
                       "variables; use the max-norm%s for sub-spaces, and for both in one call",
                       job->periods ? "a box" : vc_metric_of(job)->name,
                       job->periods ? " without a box" : "");
    return true;
}

static void read_upper_bound(vc_job *job, const vicinal_options *options) {
    const bool inclusive = (options->flags & VICINAL_INCLUSIVE) || options->upper_bound == DBL_MAX;
    const double bound = vc_rounded_radius(job, options->upper_bound, inclusive);
    job->is_bounded = vc_has_upper_bound(options);
    if (!inclusive)
        job->beyond = bound;
    else if (job->precision == VICINAL_FLOAT32)
        job->beyond = nextafterf((float)bound, INFINITY);
    else
        job->beyond = nextafter(bound, INFINITY);
}

bool vc_read_search(vc_job *job, const vicinal_request *request, const vicinal_options *options,
                    vc_error *error) {
    bool prepare = (request->flags & VICINAL_PREPARE) != 0;
    if (prepare && request->queries)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "VICINAL_PREPARE cannot go with separate queries; scale both sets first");
    job->k = request->k;
    job->theiler = options->theiler;
    job->metric = (vicinal_metric)options->metric;
    job->outputs[VC_DISTANCES] = request->distances;
    job->outputs[VC_ROWS] = request->rows;
    job->outputs[VC_KTH_DISTANCES] = request->kth_distances;
    job->outputs[VC_VARIABLE_RADII] = request->variable_radii;
    if (!read_points(job, request, options, error) || !read_counts(job, request, error) ||
        !(request->radii ? read_radii(job, request->radii, error)
                         : check_range("k", job->k, 1, VICINAL_MAX_CHUNK_ROWS, error)))
        return false;
    if (!job->index && vc_settle_arithmetic(job, options, prepare, error))
        job->periods = vc_read_periods(options, job->points.columns, job->precision, error);
    read_upper_bound(job, options);
    return vc_ok(error) && check_metric(job, error) &&
           (job->is_bounded || vc_check_neighbours(job, error)) && vc_check_outputs(job, error);
}

bool vc_read_index_points(vc_job *job, const vicinal_array *points, const vicinal_options *options,
                          vc_error *error) {
    const vicinal_request request = {.variables = points, .variable_count = 1};
    if (!check_one_chunk(options, error) || !read_points(job, &request, options, error) ||
        !vc_settle_arithmetic(job, options, false, error))
        return false;
    job->periods = vc_read_periods(options, job->points.columns, job->precision, error);
    return vc_ok(error);
}

void vc_free_search(vc_job *job) {
    if (!job->index)
        free((void *)job->periods);
    vc_free_spans(&job->trials);
    vc_free_spans(&job->queries.chunks);
    vc_free_spans(&job->points.chunks);
}
