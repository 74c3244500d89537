/* Corrections for testing many hypotheses. None of these takes VICINAL_CORRECTION_FDR. */
#ifndef VC_ANALYSIS_CORRECTION_H
#define VC_ANALYSIS_CORRECTION_H

#include "base/error.h"

typedef struct vc_correction {
    vicinal_correction kind;
    double alpha;
    int64_t count; /* of the hypotheses */
} vc_correction;

/* The p-value up to which the `rank`-th smallest, counted from 1, is significant. */
double vc_level_at(vc_correction correction, int64_t rank);

/* The p-values up to the result are significant, and it is 0 if none is. Sorts them. */
double vc_corrected_level(vc_correction correction, double *p_values);

#endif
