/* A column's moments without its far values. */
#ifndef VC_ESTIMATE_TRIMMING_H
#define VC_ESTIMATE_TRIMMING_H

#include "search/search.h"

/* Of the values' offsets from a centre. */
typedef struct vc_trimming {
    int64_t far, differing; /* how many exceed the reach, and how many 0 */
    double sum, squares;    /* of those that are kept */
    double last_kept, first_far;
} vc_trimming;

/* A longer column is shared among the host's threads. */
enum { VC_TRIMMED_AT_ONCE = 1 << 16 };

/* Of an array that is one chunk. `call` may be NULL, for this thread to do it all. */
vc_trimming vc_trim(vc_call *call, const vicinal_array *chunk, int64_t column, double centre,
                    double reach);

#endif
