/* What one thread of an analysis works with. */
#ifndef VC_ANALYSIS_ANALYST_H
#define VC_ANALYSIS_ANALYST_H

#include "analysis/channels.h"
#include "analysis/outcome.h"
#include "search/borrowing.h"

typedef struct vc_analyst {
    vc_call *call;
    const vc_channels *channels;
    vc_capacity capacity;
    uint64_t recording_tag; /* in the call's engine */
    int64_t estimates;      /* that it has made */
} vc_analyst;

/* Takes an outcome one step further; its caller counts the step. A step depends on the outcome and
 * the `plan` alone, so that an analysis can be resumed after any. `index` is the target's place in
 * the list, and the call's progress is that of this target. */
typedef void vc_step(vc_analyst *analyst, const void *plan, vc_outcome *outcome, int64_t index);

#endif
