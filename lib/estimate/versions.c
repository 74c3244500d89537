#include "estimate/versions.h"

#include "base/size.h"

/* A job has at most so many versions, and so many points if the host must hold them or their
 * results. */
enum { MOST_VERSIONS = 1 << 14, MOST_POINTS_ON_HOST = 1 << 24 };

int64_t vc_most_versions(vc_call *call, vicinal_type precision, int64_t rows) {
    if (vc_keeps_points_on_host(call, precision))
        return vc_min(vc_max(MOST_POINTS_ON_HOST / rows, 1), MOST_VERSIONS);
    return MOST_VERSIONS;
}

bool vc_job_of_versions(vc_job *job, vc_versions versions, vc_error *error) {
    const int64_t rows = versions.model->trials.rows;
    *job = *versions.model;
    job->table = versions.table;
    job->first_version = versions.first;
    job->shares_own_windows = true;
    job->tag = versions.table->shared_tag ? versions.table->shared_tag : versions.table->tag;
    job->points.chunks = job->trials = vc_equal_spans(versions.count, rows);
    for (int i = 0; i < job->points.count; i++) {
        vicinal_array *array = &job->points.arrays[i];
        const bool is_reordered = i < versions.table->reordered_variables;
        *array = vc_dense_array(NULL, job->precision, is_reordered ? versions.count * rows : rows,
                                array->columns);
        array->flags = is_reordered ? 0 : VICINAL_SHARED;
    }
    return job->theiler == 0 ||
           vc_repeat_spans(&job->trials, &versions.model->trials, versions.count, error);
}

bool vc_prepare_versions(vc_prepared *prepared, vc_versions versions, vc_error *error) {
    vc_job job;
    *prepared = (vc_prepared){0};
    if (vc_job_of_versions(&job, versions, error))
        vc_prepare(prepared, &job, &job.points, VC_ALL_CHUNKS, error);
    vc_free_spans(&job.trials);
    return vc_ok(error);
}

vc_job vc_job_of_prepared(const vc_job *model, const vc_prepared *version) {
    return (vc_job){.points = version->variables,
                    .trials = model->trials,
                    .theiler = model->theiler,
                    .own_windows = model->own_windows,
                    .class_gap = model->class_gap,
                    .precision = model->precision,
                    .k = model->k};
}

bool vc_estimate_versions(vc_call *call, vc_versions versions, vc_results results,
                          vc_progress progress) {
    vc_job job;
    bool ok = vc_job_of_versions(&job, versions, call->error) &&
              vc_estimate_ksg(call, versions.measure, &job, results, progress);
    vc_free_spans(&job.trials);
    return ok;
}
