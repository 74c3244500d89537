#include "points/job.h"

#include "base/size.h"
#include "points/output.h"

static const double FLOAT64_NOISE = 1e-8;
static const double FLOAT32_NOISE = 1e-4;
static const double LEAST_FLOAT32_NOISE = 1e-5;

static bool is_all_float32(const vc_variables *variables) {
    for (int i = 0; i < variables->count; i++)
        if (variables->arrays[i].type != VICINAL_FLOAT32)
            return false;
    return true;
}

bool vc_settle_arithmetic(vc_job *job, const vicinal_options *options, bool prepare,
                          vc_error *error) {
    bool normalise = prepare && !(options->flags & VICINAL_NO_NORMALISE);
    bool add_noise = prepare && !(options->flags & VICINAL_NO_NOISE);
    bool used_as_float32 =
        !normalise && !add_noise && is_all_float32(&job->points) && is_all_float32(&job->queries);
    job->precision = used_as_float32 ? VICINAL_FLOAT32 : VICINAL_FLOAT64;
    if (options->precision)
        job->precision = (vicinal_type)options->precision;

    double noise = job->precision == VICINAL_FLOAT32 ? FLOAT32_NOISE : FLOAT64_NOISE;
    if (options->noise > 0)
        noise = options->noise;
    if (add_noise && job->precision == VICINAL_FLOAT32 && noise < LEAST_FLOAT32_NOISE)
        return VC_FAIL_AT(
            error, VICINAL_BAD_ARGUMENT, vc_at_option("noise"),
            "float32 would erase a noise of %g; use at least %g, no noise, or float64", noise,
            LEAST_FLOAT32_NOISE);
    job->preparation.normalise = normalise;
    job->preparation.noise = add_noise ? noise : 0;
    job->preparation.seed = options->seed;
    return true;
}

vc_window vc_own_window(const vc_job *job, int64_t chunk, int64_t row) {
    if (job->theiler == 0)
        return (vc_window){(int32_t)row, (int32_t)row};
    const int64_t first = job->shares_own_windows ? 0 : vc_span_start(&job->points.chunks, chunk);
    return job->own_windows ? job->own_windows[first + row]
                            : vc_window_of(&job->trials, vc_span_start(&job->points.chunks, chunk),
                                           row, job->theiler);
}

int64_t vc_output_width(const vc_job *job, int output) {
    if (output == VC_DISTANCES || output == VC_ROWS)
        return job->k;
    return output == VC_VARIABLE_RADII ? job->points.count : 1;
}

int64_t vc_output_start(const vc_job *job, int output, int64_t query) {
    return job->offsets ? job->offsets[query] - job->offsets[0]
                        : vc_multiply(query, vc_output_width(job, output));
}

vicinal_type vc_output_type(const vc_job *job, int output) {
    return output == VC_ROWS || output >= VC_COUNTS ? VICINAL_INT32 : job->precision;
}

const char *vc_output_name(int output) {
    static const char *const names[] = {"distances", "rows", "kth_distances", "variable_radii",
                                        "counts"};
    return names[vc_min(output, VC_COUNTS)];
}

bool vc_check_outputs(const vc_job *job, vc_error *error) {
    int64_t queries = vc_queries_of(job)->chunks.rows;
    for (int i = 0; i < vc_output_count(job); i++)
        if (!vc_check_output(&job->outputs[i], vc_output_type(job, i),
                             vc_output_start(job, i, queries), vc_output_name(i), error))
            return false;
    return true;
}

vc_progress vc_progress_of_chunks(const vc_job *job, vc_progress whole, int64_t first,
                                  int64_t count) {
    const vc_spans *chunks = &vc_queries_of(job)->chunks;
    int64_t start = vc_span_start(chunks, first);
    return vc_progress_part(whole, start, vc_span_start(chunks, first + count) - start,
                            chunks->rows);
}
