/* The estimators on data with gaps or classes, or with a k for each chunk. Each chunk's columns are
 * made the channels of a recording, as in an analysis, and its estimate is one round. */
#ifndef VC_ANALYSIS_IRREGULAR_H
#define VC_ANALYSIS_IRREGULAR_H

#include "estimate/embedding.h"
#include "estimate/schemes.h"

/* Whether the options and the checked input need this road. */
bool vc_is_irregular(const vicinal_options *options, const vc_job *input);

/* `outline` is that of vc_outline_embedding. If it has one variable, the estimate is its entropy.
 */
bool vc_estimate_irregularly(vc_call *call, const vc_embedded *outline, vc_measure measure,
                             vc_results results);

#endif
