#include "recording/time/long_memory.h"

#include "base/size.h"
#include "recording/series.h"

/* A memory is long if the autocorrelation has this size at one of these lags. */
enum { FIRST_LAG = 2, LAST_LAG = 6 };
static const double STRONG = 0.5;

/* A missing value is 0, which is about the mean. */
static double autocovariance(const double *values, const vc_spans *trials, int64_t lag,
                             double mean) {
    double products = 0;
    int64_t pairs = 0;
    for (int64_t trial = 0; trial < trials->count; trial++) {
        const double *first = values + vc_span_start(trials, trial);
        const int64_t count = vc_max(vc_span_length(trials, trial) - lag, 0);
        products += count > 0 ? vc_dot(first, first + lag, count) : 0;
        pairs += count;
    }
    return pairs > 0 ? products / (double)pairs - mean * mean : 0;
}

bool vc_has_long_memory(const vc_recording *recording) {
    const vc_spans *trials = &recording->series.trials;
    for (int64_t i = 0; i < recording->channel_count; i++) {
        const double *values = vc_values_of(recording, i);
        const double mean = vc_sum(values, recording->samples) / (double)recording->samples;
        const double variance = autocovariance(values, trials, 0, mean);
        const bool counts = vc_varies(recording, i) && !recording->channels[i].is_discrete;
        for (int64_t lag = FIRST_LAG; counts && lag <= LAST_LAG; lag++)
            if (fabs(autocovariance(values, trials, lag, mean)) > STRONG * variance)
                return true;
    }
    return false;
}
