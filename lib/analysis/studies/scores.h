/* Makes the values that one test has in all arrangements comparable with those of other tests.
 * Each formula treats the original as it treats the others, which keeps the tests exact. */
#ifndef VC_ANALYSIS_STUDIES_SCORES_H
#define VC_ANALYSIS_STUDIES_SCORES_H

#include "analysis/studies/study.h"

/* The null band of a contrast leaves out one in so many differences at either end. */
enum { VC_CONTRAST_ODDS = 40 };

double vc_mean_of(const double *values, int64_t count);

/* Gives the cell the band beyond either end of which lies one in `odds` of the values. `room` takes
 * as many. */
void vc_find_null_band(vc_cell *cell, const double *values, int64_t count, int64_t odds,
                       double *room);

/* Replaces each value by its distance from `centre`, over the root of the mean square of those.
 * Kraskov's bias and scatter differ among links and windows, and this takes off both. */
void vc_standardise(double *values, int64_t count, double centre);

/* The share of the scores that reach `score`, or NaN if that is. */
double vc_share_reaching(const double *scores, int64_t count, double score);

void vc_raise_maxima(double *maxima, const double *scores, int64_t count);

/* Gives the cell the first score and its p-value, and raises the maxima to the scores. */
void vc_enter_scores(vc_cell *cell, double *maxima, const double *scores, int64_t count);

#endif
