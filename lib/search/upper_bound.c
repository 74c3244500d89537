/* Empties the places of a kNN search that lie beyond its upper bound, whichever method filled them.
 */
#include "methods/programs.h"
#include "search/steps.h"

static const char *const SOURCES[] = {VC_COMMON_SOURCES, vc_cl_plain_upper_bound, NULL};

void vc_apply_upper_bound(const vc_active_batch *active) {
    const vc_job *job = active->job;
    vc_program program;
    vc_begin_program(&program, SOURCES, active->plan, 1, 1);
    const vc_launch launch = vc_streaming(active, &program, "apply_upper_bound", VC_PHASE_KNN,
                                          active->batch.queries.longest);
    VC_LAUNCH(active->stream, &launch, VC_CHUNKS(vc_query_side(active)),
              VC_NEAREST_ARGUMENTS(active), VC_EXACT(job, job->beyond));
}
