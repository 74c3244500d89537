/* A recording is the series that an estimate or an analysis is made from. Its channels are the
 * columns of the call's arrays, numbered through all of them.
 *
 * It begins as the caller's arrays, of any number of chunks. A copy of a chunk is then prepared:
 * ranked, scaled or coded as classes, and laid out channel by channel as a table needs it. */
#ifndef VC_RECORDING_RECORDING_H
#define VC_RECORDING_RECORDING_H

#include "recording/outliers.h"

typedef struct vc_channel {
    /* Where it came from. In an analysis its name is "channel NAME", and otherwise its array's. */
    char name[40];
    int64_t chunk, column; /* the chunk is counted from the first that was copied */
    vicinal_array given;
    bool is_shared;    /* by all chunks that were copied */
    uint64_t rank_key; /* of the lots that break the ties among its ranks */

    bool is_discrete;       /* if so, its prepared values are multiples of the series' class_gap */
    bool *is_missing;       /* [sample], where its prepared value is 0; NULL if none is */
    bool has_uneven_trials; /* that a study has found and could not even out */
    bool holds_its_future;  /* a little, since it wanders and its trials were evened out by a fit */
    vc_spread spread;
    int64_t original; /* the first channel that it is a copy of, or else itself */
} vc_channel;

typedef struct vc_recording {
    /* Its points are the series. It also has their trials, k, the window and the arithmetic. */
    vc_job series;

    /* The rest is set only in a copy, whose series are one array of one chunk. */
    int64_t channel_count, samples;
    vc_channel *channels;
    double *values;       /* [channel][sample] */
    vc_scaling *scalings; /* [channel], of the prepared values; a constant one has deviation 0 */
} vc_recording;

/* Checks the arrays of `input->series.points` against each other and the options, and divides them
 * into chunks and trials. Release the recording, even after a failure. */
bool vc_settle_input(vc_recording *input, vc_call *call);

/* Whether any value of the caller's arrays is NaN. */
bool vc_has_missing_values(const vc_recording *input);

/* Copies all channels of one chunk, whose values have been checked. For each further one of the
 * `chunk_count`, the channels of the first array follow. Release the copy, even after a failure. */
bool vc_copy_recording(vc_recording *copy, vc_call *call, const vc_recording *input,
                       int64_t first_chunk, int64_t chunk_count);

/* Ranks, scales or codes each channel by the values that are not missing, and warns of outliers. */
bool vc_prepare_recording(vc_recording *copy, vc_call *call);

void vc_free_recording(vc_recording *recording);

static inline double *vc_values_of(const vc_recording *copy, int64_t channel) {
    return copy->values + channel * copy->samples;
}

static inline bool vc_has_gaps(const vc_recording *copy) {
    for (int64_t i = 0; i < copy->channel_count; i++)
        if (copy->channels[i].is_missing)
            return true;
    return false;
}

static inline bool vc_varies(const vc_recording *prepared, int64_t channel) {
    return prepared->scalings[channel].deviation > 0;
}

#endif
