/* Kraskov's bias depends on the number of points. If the trials of one condition are longer or have
 * fewer gaps, the original would stand out among the exchanges by that alone. So rows are left out
 * until both conditions have each time of a trial in the same share of their trials. */
#ifndef VC_ANALYSIS_STUDIES_BALANCE_H
#define VC_ANALYSIS_STUDIES_BALANCE_H

#include "analysis/studies/study.h"
#include "estimate/exchanges.h"

/* Gives the exchanges those of the rows that are kept, trial by trial. Release their `rows` and
 * `trial_starts` with free, even after a failure. */
bool vc_balance_conditions(vc_exchanges *exchanges, const vc_study *study, const vc_rows *rows,
                           vc_error *error);

#endif
