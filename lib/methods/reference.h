/* A kernel of the reference that faster methods use too. */
#ifndef VC_METHODS_REFERENCE_H
#define VC_METHODS_REFERENCE_H

#include "methods/active.h"

/* After a kNN search, finds each variable's radius if the job needs those. */
void vc_find_variable_radii(const vc_active_batch *active);

/* Sorts each list if a tree has made it, and measures its distances if the job wants those. */
void vc_finish_lists(const vc_active_batch *active);

#endif
