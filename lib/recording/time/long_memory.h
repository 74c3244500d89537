/* A point of a slow or rhythmic signal has its nearest neighbours just before and after it, and
 * whole cycles away. That biases an estimate by an amount that depends on the spectrum. */
#ifndef VC_RECORDING_TIME_LONG_MEMORY_H
#define VC_RECORDING_TIME_LONG_MEMORY_H

#include "recording/recording.h"

/* Whether any continuous channel of a prepared recording is such a signal. */
bool vc_has_long_memory(const vc_recording *recording);

#endif
