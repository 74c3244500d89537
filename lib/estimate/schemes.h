/* Which scheme a permutation test takes for a chunk, and whether the chunk suits it. */
#ifndef VC_ESTIMATE_SCHEMES_H
#define VC_ESTIMATE_SCHEMES_H

#include "estimate/leaning.h"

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

/* A row and its two nearest: the local scheme's default, and those that a leaning is found among.
 * Runge's 5 reject a true null up to twice as often where X follows a Z of several columns. */
enum { VC_NEIGHBOURHOOD = 3 };

/* Whether the choice depends on the leaning of X. */
bool vc_asks_for_leaning(const vicinal_options *options, vc_measure measure,
                         const vc_spans *trials);

/* `trials` are the chunk's own, in embedded rows. */
bool vc_choose_scheme(vc_scheme *scheme, const vicinal_options *options, vc_measure measure,
                      vc_leaning leaning, const vc_spans *trials, int64_t chunk, vc_error *error);

#endif
