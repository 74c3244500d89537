/* The recording of an analysis: checked, normalised, and laid out channel by channel. */
#ifndef VC_ANALYSIS_CHANNELS_H
#define VC_ANALYSIS_CHANNELS_H

#include "search/search.h"

typedef struct vc_channel {
    char name[40];    /* "channel NAME" */
    double deviation; /* of its values as they lie here; 0 if it is constant */
    int64_t original; /* the first channel that it is a copy of, or else itself */
} vc_channel;

typedef struct vc_channels {
    int64_t count, samples;
    vc_channel *each;
    double *values; /* [channel][sample] */
    vc_spans trials;
    vc_job model;    /* for k, the window and the arithmetic */
    uint64_t digest; /* of the caller's values and the trials' lengths */
} vc_channels;

/* Warns of channels that would mislead. Release them, even after a failure. */
bool vc_read_channels(vc_channels *channels, vc_call *call, const vicinal_array *recording,
                      const char *const *names);

void vc_free_channels(vc_channels *channels);

/* The points that are left if every trial loses its first samples to the lags. Fails if they are
 * too few; `remedy` names the options to lower. Release the trials, even after a failure. */
bool vc_trim_trials(vc_spans *trimmed, const vc_channels *channels, int64_t skipped,
                    const char *remedy, vc_error *error);

static inline bool vc_varies(const vc_channels *channels, int64_t channel) {
    return channels->each[channel].deviation > 0;
}

/* A channel is a twin of itself and of its copies. */
static inline bool vc_are_twins(const vc_channels *channels, int64_t a, int64_t b) {
    return channels->each[a].original == channels->each[b].original;
}

#endif
