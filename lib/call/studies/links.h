/* Reads the links of a study: those that are listed, those of a network, or else all. */
#ifndef VC_CALL_STUDIES_LINKS_H
#define VC_CALL_STUDIES_LINKS_H

#include "call/analysis.h"
#include "call/studies/recordings.h"

/* Gives the study its links, its confounds, and all that follows from those and the lags. */
bool vc_read_links(vc_study *study, vc_channel_names channels, const vc_named_call *named,
                   const vc_analysis *analysis);

#endif
