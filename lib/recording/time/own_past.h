/* The linear prediction of a series by its own past. It tells how long a history must be, and what
 * is new in each sample. Missing values are NaN. */
#ifndef VC_RECORDING_TIME_OWN_PAST_H
#define VC_RECORDING_TIME_OWN_PAST_H

#include "recording/series.h"

enum { VC_LONGEST_PAST = 8 };

typedef struct vc_own_past {
    /* Element i is the correlation of a value with the one i + 1 samples earlier, given those
     * between them. It is 0 from `lags` on. */
    double correlations[VC_LONGEST_PAST];
    int64_t lags;
    int64_t points; /* that the fit rests on; 0 for a constant */
} vc_own_past;

/* The series is centred. A response that enough trials share is not taken for a memory. The fit
 * takes up to `longest` lags, as far as those leave it half of its points. */
bool vc_fit_own_past(vc_own_past *past, vc_series series, int64_t longest, vc_error *error);

/* The nats that the value at this lag, from 1, tells of the present beyond the later values. */
double vc_gain_of_lag(const vc_own_past *past, int64_t lag);

/* Whether the past predicts over half of the variance, as it does in a slow or rhythmic signal. */
bool vc_has_long_memory(const vc_own_past *past);

/* The sum of the autocorrelations at all lags of either sign. So many samples tell as much of the
 * mean as an independent one would. It is small for a rhythm, however long that lasts. */
double vc_span_of_memory(const vc_own_past *past);

/* Replaces each value by its innovation: what the `history` values before it do not predict. That
 * is NaN where one of them is not there. */
bool vc_take_innovations(vc_series series, const vc_own_past *past, int64_t history,
                         vc_error *error);

#endif
