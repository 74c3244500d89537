/* Trials often differ in their offset, in the size of their evoked response or in their gain, and
 * in many channels alike. Shuffling a source's trials would take that for a link. Nothing here
 * depends on the order of a channel's trials, so the shuffle's test stays exact. */
#ifndef VC_RECORDING_TIME_UNEVEN_TRIALS_H
#define VC_RECORDING_TIME_UNEVEN_TRIALS_H

#include "recording/recording.h"

/* Fills `values`, which are [channel][sample], with the caller's. Where a channel's trials differ
 * clearly, all three differences are taken out of them, and a warning says so. Classes and counts
 * must stay as they are, and get the mark `has_uneven_trials`. Returns whether any value changed.
 */
bool vc_even_out_trials(double *values, vc_recording *recording, vc_call *call);

#endif
