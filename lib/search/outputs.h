/* Outputs that the library keeps for itself on the host, to merge or to check. */
#ifndef VC_SEARCH_OUTPUTS_H
#define VC_SEARCH_OUTPUTS_H

#include "points/job.h"

/* Gives `job` those that it lacks of: the outputs of `model`, the radii, and the counts. */
bool vc_allocate_outputs(vc_job *job, const vc_job *model, vc_error *error);

/* Frees them, but for those of `owner`, which may be NULL. */
void vc_free_outputs(vc_job *job, const vc_job *owner);

#endif
