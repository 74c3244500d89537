/* The entropy of all channels together, some of which may be discrete: that of the classes, and the
 * mean of the differential entropies within them. */
#ifndef VC_ANALYSIS_CLASS_ENTROPY_H
#define VC_ANALYSIS_CLASS_ENTROPY_H

#include "analysis/rows.h"
#include "estimate/results.h"

/* The channels are not scaled; each class is, as `preparation` says. The results need room for the
 * local values. */
bool vc_estimate_class_entropy(vc_call *call, const vc_channels *channels, const vc_rows *rows,
                               vc_preparation preparation, vc_results results,
                               vc_progress progress);

#endif
