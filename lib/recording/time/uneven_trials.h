/* Trials often differ in their offset, their slope, the size of their evoked response or their
 * gain, and in many channels alike. Shuffling a source's trials would take that for a link. Nothing
 * here depends on the order of a channel's trials, so the shuffle's test stays exact. */
#ifndef VC_RECORDING_TIME_UNEVEN_TRIALS_H
#define VC_RECORDING_TIME_UNEVEN_TRIALS_H

#include "recording/recording.h"

/* Gives the mark `has_uneven_trials` to the channels whose trials differ clearly in the values that
 * the caller gave, and returns whether there are any. The study has so many `recordings`. */
bool vc_find_uneven_trials(vc_recording *recording, int64_t recordings, vc_error *error);

/* `values` are a copy of the caller's, as [channel][sample]. This takes all four differences out of
 * the marked channels, clears their marks, and warns of it. Classes and counts must stay as they
 * are, and keep their marks. */
void vc_even_out_trials(double *values, vc_recording *recording, vc_call *call);

/* Whether any channel has an evoked response. A contrast has no surrogates that would allow for it,
 * so a larger response would pass for a stronger link. */
bool vc_has_evoked_response(const vc_recording *recording, vc_error *error);

/* Subtracts the mean over the trials from a copy of the caller's values, whose channels lie
 * `stride` apart. Classes and counts stay as they are. All others lose their means, since a source
 * that alone lost its own would explain less of its targets. */
void vc_take_out_responses(double *values, int64_t stride, const vc_recording *recording,
                           vc_error *error);

#endif
