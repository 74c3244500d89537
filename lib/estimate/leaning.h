/* What a row of X resembles more: the rows just before it, or its neighbours in Z. No scheme keeps
 * both likenesses, and a test is misled most by losing the stronger. Y is not looked at. */
#ifndef VC_ESTIMATE_LEANING_H
#define VC_ESTIMATE_LEANING_H

#include "points/chunks.h"

typedef enum vc_leaning { VC_LEANS_NEITHER_WAY, VC_LEANS_ON_ITS_PAST, VC_LEANS_ON_Z } vc_leaning;

/* `x` is one chunk, and `neighbours` is [row][count]. */
vc_leaning vc_leaning_of(const vicinal_array *x, const vc_spans *trials, const int32_t *neighbours,
                         int64_t count);

#endif
