/* The recording of an analysis: checked, normalised, and laid out channel by channel. */
#ifndef VC_ANALYSIS_CHANNELS_H
#define VC_ANALYSIS_CHANNELS_H

#include "search/search.h"

typedef struct vc_channel {
    char name[40];    /* "channel NAME" */
    double deviation; /* of its values as they lie here; 0 if it is constant */
    bool is_discrete; /* if so, its values are multiples of the model's class_gap */
    bool has_outliers;
    bool *is_missing; /* [sample], where its value is 0; NULL if none is */
    int64_t original; /* the first channel that it is a copy of, or else itself */
} vc_channel;

typedef struct vc_channels {
    int64_t count, samples;
    vc_channel *each;
    double *values; /* [channel][sample] */
    vc_spans trials;
    vc_job model; /* for k, the window and the arithmetic */
    double k_fraction;
    uint64_t digest; /* of the caller's values and the trials' lengths */
} vc_channels;

/* Warns of channels that would mislead. Release them, even after a failure. */
bool vc_read_channels(vc_channels *channels, vc_call *call, const vicinal_array *recording,
                      const char *const *names);

/* The steps of that, for channels that come from several arrays. The model and the trials are the
 * caller's to set, and so are each channel's name and values, with NaN for missing ones. */
bool vc_allocate_channels(vc_channels *channels, const vc_call *call, int64_t count,
                          int64_t samples);

/* `place` is the channel's in the caller's arrays, and the key is that of its ranks. */
bool vc_prepare_channel(vc_channels *channels, vc_call *call, int64_t index, vicinal_place place,
                        uint64_t rank_key);

/* After all have been prepared. */
void vc_space_classes(vc_channels *channels);

void vc_free_channels(vc_channels *channels);

static inline bool vc_has_gaps(const vc_channels *channels) {
    for (int64_t i = 0; i < channels->count; i++)
        if (channels->each[i].is_missing)
            return true;
    return false;
}

static inline bool vc_varies(const vc_channels *channels, int64_t channel) {
    return channels->each[channel].deviation > 0;
}

/* A channel is a twin of itself and of its copies. */
static inline bool vc_are_twins(const vc_channels *channels, int64_t a, int64_t b) {
    return channels->each[a].original == channels->each[b].original;
}

#endif
