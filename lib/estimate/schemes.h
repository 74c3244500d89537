/* Which scheme a permutation test takes for a chunk, and whether the chunk suits it. */
#ifndef VC_ESTIMATE_SCHEMES_H
#define VC_ESTIMATE_SCHEMES_H

#include "points/chunks.h"

typedef enum vc_measure {
    VC_MUTUAL_INFORMATION,
    VC_CONDITIONAL_INFORMATION,
    VC_TRANSFER_ENTROPY,
    VC_INFORMATION_STORAGE
} vc_measure;

typedef struct vc_scheme {
    vicinal_scheme kind; /* never VICINAL_SCHEME_AUTO */
    int64_t size;        /* 0 if the kind has none */
} vc_scheme;

/* `trials` are the chunk's own, in embedded rows. */
bool vc_choose_scheme(vc_scheme *scheme, const vicinal_options *options, vc_measure measure,
                      const vc_runs *trials, int64_t chunk, vc_error *error);

#endif
