/* The reference's kernels also finish the passes of faster methods. */
#ifndef VC_METHODS_REFERENCE_H
#define VC_METHODS_REFERENCE_H

#include "methods/active.h"

/* After a kNN search, finds each variable's radius if the job needs those. After counts that were
 * made without regard to windows, takes off the neighbours inside them. */
void vc_finish_pass(const vc_active_batch *active, const vc_pass *pass);

#endif
