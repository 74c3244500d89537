/* Which of two wandering channels moves first. */
#ifndef VC_RECORDING_TIME_LEAD_H
#define VC_RECORDING_TIME_LEAD_H

#include "recording/recording.h"

/* Whether the steps of one prepared channel clearly predict the later steps of another, and
 * better than the other way round. A response that the trials share does not count. */
bool vc_leads(const vc_recording *recording, int64_t leader, int64_t follower, vc_error *error);

#endif
