/* The host's search of an index, one query at a time. */
#ifndef VC_SEARCH_INDEX_DESCENT_H
#define VC_SEARCH_INDEX_DESCENT_H

#include "search/index/index.h"

/* Beside VC_BAD_VALUE and VC_TINY_VALUE: the scratch memory could not be allocated. */
enum { VC_NO_SCRATCH = 4 };

/* These answer the job's queries from `first` to `end` - 1. Where the points are the queries, those
 * are slots of the tree. They return bits for what they met. Any number may run at once. */
int vc_descend_float32(const vc_job *job, int64_t first, int64_t end, vc_scratch *scratch);
int vc_descend_float64(const vc_job *job, int64_t first, int64_t end, vc_scratch *scratch);

#endif
