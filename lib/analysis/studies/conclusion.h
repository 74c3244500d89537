/* The findings of a study, once all of its tasks are done. */
#ifndef VC_ANALYSIS_STUDIES_CONCLUSION_H
#define VC_ANALYSIS_STUDIES_CONCLUSION_H

#include "analysis/studies/study.h"

typedef struct vc_study_findings {
    vc_cell *cells;   /* [link][window] */
    double *maxima;   /* [arrangement]: its largest score */
    double *p_values; /* [link][window], corrected */
    /* [link][unit], where the units are recordings; NaN for one that takes no part. Without a
     * group b, each recording's own null is its partner there. */
    double *of_recordings;
} vc_study_findings;

/* Gathers the outcomes, and corrects for the number of tests. Release the findings, even after a
 * failure. */
bool vc_conclude_study(vc_study_findings *findings, vc_call *call, const vc_study *study,
                       const vc_record *record);

void vc_free_study_findings(vc_study_findings *findings);

/* Makes the cells and the maxima out of the findings' `of_recordings`. */
bool vc_test_recordings(vc_study_findings *findings, const vc_study *study, vc_error *error);

/* No p-value of the study can be smaller than this. */
double vc_least_p_value(const vc_study *study);

#endif
