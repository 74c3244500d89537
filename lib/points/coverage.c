#include "points/coverage.h"

#include "shared/random.h"

enum { PAIRS = 512, LEAST_ROWS = 2048, LEAST_COLUMNS = 4 };

static bool is_within(const vc_job *job, int64_t query, int64_t row) {
    const vc_variables *queries = vc_queries_of(job);
    const vc_count *count = job->counts;
    const int64_t radius_row = job->radii.rows > 1 ? query : 0;
    const vc_metric *metric = vc_metric_of(job);
    const double *period = job->periods;
    double sum = 0;
    for (int i = 0; i < job->points.count; i++) {
        const vicinal_array from = vc_chunk_of(&queries->arrays[i], &queries->chunks, 0);
        const vicinal_array to = vc_chunk_of(&job->points.arrays[i], &job->points.chunks, 0);
        const double radius = vc_value_at(&job->radii, radius_row, count->per_variable ? i : 0);
        for (int64_t column = 0; (count->variables >> i & 1) && column < to.columns; column++) {
            double gap = fabs(vc_value_at(&from, query, column) - vc_value_at(&to, row, column));
            gap = period ? fmin(gap, *period++ - gap) : gap;
            sum = (metric->adds ? sum : 0) + (metric->squares ? gap * gap : gap);
            if ((metric->squares ? sqrt(sum) : sum) > radius)
                return false;
        }
    }
    return true;
}

double vc_coverage_of(const vc_job *job) {
    const int64_t rows = vc_span_length(&job->points.chunks, 0);
    const int64_t queries = vc_span_length(&vc_queries_of(job)->chunks, 0);
    if (job->k > 0 || vc_is_scaled(job) || rows < LEAST_ROWS || queries < PAIRS ||
        job->points.columns < LEAST_COLUMNS)
        return 0;
    int within = 0;
    for (uint64_t pair = 0; pair < PAIRS; pair++)
        within += is_within(job, (int64_t)(vc_random(0, pair) % (uint64_t)queries),
                            (int64_t)(vc_random(1, pair) % (uint64_t)rows));
    return (double)within / PAIRS;
}
