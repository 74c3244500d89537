/* Whether the trials of a series share a response, in its mean or in its amplitude. */
#ifndef VC_RECORDING_TIME_EVOKED_H
#define VC_RECORDING_TIME_EVOKED_H

#include "recording/series.h"

/* So many trials have 120 orders, which is enough to shuffle them. */
enum { VC_ENOUGH_TRIALS = 5 };

/* Subtracts the mean over the trials at each time, and returns how many times have two values or
 * more. It gives each time's mean to `means`, and the number of its values that are not NaN to
 * `counts`. */
int64_t vc_subtract_response(vc_series series, double *means, double *counts);

/* The trials are centred, and aligned at their first rows. A series that is the same in every trial
 * is a stimulus, and does not count. */
bool vc_find_evoked_response(bool *is_evoked, vc_series series, vc_error *error);

#endif
