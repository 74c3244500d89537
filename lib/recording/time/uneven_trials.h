/* Trials often differ in their offset, in the size of their evoked response or in their gain, and
 * in many channels alike. Shuffling a source's trials would take that for a link. Nothing here
 * depends on the order of a channel's trials, so the shuffle's test stays exact. */
#ifndef VC_RECORDING_TIME_UNEVEN_TRIALS_H
#define VC_RECORDING_TIME_UNEVEN_TRIALS_H

#include "recording/recording.h"

/* `values` are a copy of the caller's, as [channel][sample]. Where a channel's trials differ
 * clearly, all three differences are taken out of them, and a warning says so. Classes and counts
 * must stay as they are, and get the mark `has_uneven_trials`. The study has so many `recordings`.
 * Returns whether any value changed, or with `only_looks` whether any trials differ. */
bool vc_even_out_trials(double *values, vc_recording *recording, int64_t recordings,
                        bool only_looks, vc_call *call);

/* Subtracts the mean over the trials from the channels, if any has an evoked response. A contrast
 * has no surrogates that would allow for it, so a larger response would pass for a stronger link.
 * Classes and counts stay as they are. Returns whether any value changed. */
bool vc_take_out_responses(double *values, const vc_recording *recording, vc_error *error);

#endif
