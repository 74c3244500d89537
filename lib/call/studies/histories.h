/* What a study makes of the memory of its channels. Nothing here looks at which side a trial or a
 * recording is on, or at which trial of a source goes with which of a target. So the tests stay as
 * exact as with a history that the caller gives. */
#ifndef VC_CALL_STUDIES_HISTORIES_H
#define VC_CALL_STUDIES_HISTORIES_H

#include "analysis/studies/study.h"

/* The study has its recordings and its links. Where the options have no history, this gives each
 * link that of its target, and may add channels to the recordings. It also tells a contrast whether
 * it `has_long_memory`. */
bool vc_settle_histories(vc_study *study, vc_call *call);

#endif
