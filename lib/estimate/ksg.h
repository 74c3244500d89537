/* Kraskov's estimates of I(X;Y) and I(X;Y|Z). */
#ifndef VC_ESTIMATE_KSG_H
#define VC_ESTIMATE_KSG_H

#include "estimate/results.h"
#include "search/search.h"

/* The order of a job's variables. Z may be absent. */
enum { VC_X, VC_Y, VC_Z };

static inline bool vc_is_conditional(const vc_job *job) {
    return job->points.count > VC_Z;
}

/* The mean of the points' terms, rounded down, so that it depends on their sum alone and not on how
 * the tally splits that into a high and a low part. */
int64_t vc_mean_term(vc_tally tally, int64_t rows);

/* Adds the same term for `count` points. */
void vc_add_terms(vc_tally *tally, int64_t term, int64_t count);

void vc_add_tally(vc_tally *tally, vc_tally more);

/* The search of an estimate, into the job's own outputs and tallies. A tally has only the terms of
 * the counts, and not those of k and N. */
bool vc_search_for_ksg(vc_call *call, const vc_job *job, vc_progress progress);

/* Counts them in the report, and warns. */
void vc_report_constant(vc_call *call, const char *variable, int64_t chunk);
void vc_report_zero_radii(vc_call *call, int64_t count, int64_t points, int64_t chunk);

/* Fills in the estimates, local values and counts by the call's algorithm. The job has its input, k
 * and arithmetic, but no counts or outputs. Only the first `reported` chunks, which are the
 * caller's and no surrogates, add their zero radii and constant variables to the report. */
bool vc_estimate_ksg(vc_call *call, const vc_job *job, vc_results results, int64_t reported,
                     vc_progress progress);

#endif
