#include "analysis/studies/conclusion.h"

#include "analysis/studies/scores.h"
#include "analysis/studies/tasks.h"

#include <inttypes.h>

double vc_least_p_value(const vc_study *study) {
    /* A two-sided test cannot tell an arrangement from its mirror image. */
    const bool has_mirror = study->units_in_a == study->units_in_b &&
                            (study->kind == VC_CONDITIONS || study->kind == VC_GROUPS);
    return fmax(1 / (double)study->arrangements.count,
                (has_mirror ? 2 : 1) / (double)study->arrangements.distinct);
}

static void gather_task(vc_study_findings *findings, const vc_study *study, const vc_task *task,
                        const vc_outcome *outcome) {
    const int64_t units = study->units_in_a + study->units_in_b;
    for (int64_t i = 0; i < task->count; i++) {
        const int64_t link = study->sorted_links[task->first + i];
        const vc_cell *cells = vc_cells_of_outcome(study, outcome) + i * study->windows;
        memcpy(findings->cells + link * study->windows, cells,
               (size_t)study->windows * sizeof *cells);
        if (vc_is_of_recordings(study))
            findings->of_recordings[link * units + task->recording] = cells->estimate;
        if (study->kind == VC_GROUP_LINKS)
            findings->of_recordings[link * units + study->units_in_a + task->recording] =
                cells->null_mean;
    }
    if (!vc_is_of_recordings(study))
        vc_raise_maxima(findings->maxima, outcome->values, study->arrangements.count);
}

/* ---- The false discovery rate ---- */

static int compare_p_values(const void *first, const void *second) {
    const double a = **(const double *const *)first;
    const double b = **(const double *const *)second;
    return (a > b) - (a < b);
}

static void warn_of_coarse_p_values(vc_call *call, const vc_study *study, int64_t tests) {
    const double needed = ceil(vc_least_p_value(study) * (double)tests / study->request.alpha);
    if (needed > 1)
        vc_warn(call, VICINAL_WARN_FEW_SURROGATES, vc_at_option("correction"),
                "no p-value can be below %.3g, so the false discovery rate over %" PRId64
                " tests finds nothing unless at least %.0f of them have an effect; take the "
                "default correction, or give fewer links%s",
                vc_least_p_value(study), tests, needed,
                vc_is_exhaustive(&study->arrangements) ? "" : " or more surrogates");
}

/* Benjamini and Hochberg's: each p-value becomes the least rate at which it is a discovery. */
static void control_false_discoveries(double *p_values, int64_t count, vc_call *call,
                                      const vc_study *study) {
    double **sorted = (double **)vc_allocate(count, sizeof *sorted, call->error);
    int64_t tests = 0;
    if (!sorted)
        return;
    for (int64_t i = 0; i < count; i++)
        if (!isnan(p_values[i]))
            sorted[tests++] = &p_values[i];
    qsort((void *)sorted, (size_t)tests, sizeof *sorted, compare_p_values);
    double least = 1;
    for (int64_t rank = tests; rank > 0; rank--)
        *sorted[rank - 1] = least = fmin(least, *sorted[rank - 1] * (double)tests / (double)rank);
    if (least > study->request.alpha)
        warn_of_coarse_p_values(call, study, tests);
    free((void *)sorted);
}

/* ---- All together ---- */

bool vc_conclude_study(vc_study_findings *findings, vc_call *call, const vc_study *study,
                       const vc_record *record) {
    const int64_t cells = study->link_count * study->windows;
    const int64_t arrangements = study->arrangements.count;
    const int64_t units = vc_is_of_recordings(study) ? study->units_in_a + study->units_in_b : 0;
    *findings = (vc_study_findings){vc_allocate(cells, sizeof(vc_cell), call->error),
                                    vc_allocate(arrangements, sizeof(double), call->error),
                                    vc_allocate(cells, sizeof(double), call->error),
                                    vc_allocate(cells * units, sizeof(double), call->error)};
    if (!vc_ok(call->error))
        return false;
    for (int64_t i = 0; i < arrangements; i++)
        findings->maxima[i] = -INFINITY;
    for (int64_t i = 0; i < study->task_count; i++)
        gather_task(findings, study, &study->tasks[i], &record->outcomes[i]);
    if (units > 0 && !vc_test_recordings(findings, study, call->error))
        return false;
    for (int64_t i = 0; i < cells; i++)
        findings->p_values[i] =
            study->request.correction <= VC_BY_MAXIMUM
                ? vc_share_reaching(findings->maxima, arrangements, findings->cells[i].score)
                : findings->cells[i].p_value;
    if (study->request.correction == VC_BY_FDR)
        control_false_discoveries(findings->p_values, cells, call, study);
    return vc_ok(call->error);
}

void vc_free_study_findings(vc_study_findings *findings) {
    free(findings->of_recordings);
    free(findings->p_values);
    free(findings->maxima);
    free(findings->cells);
}
