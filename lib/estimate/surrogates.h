/* Reorders the rows of one chunk's X. */
#ifndef VC_ESTIMATE_SURROGATES_H
#define VC_ESTIMATE_SURROGATES_H

#include "estimate/schemes.h"

typedef struct vc_shuffler {
    vc_scheme scheme;
    uint64_t seed;
    const vc_spans *trials;
    char *original; /* dense rows */
    int64_t row_bytes;
    const int32_t *neighbours; /* for the local scheme: [row][size - 1], without the row itself */

    /* Working memory, [row] each. */
    int32_t *order;
    uint8_t *is_taken;
} vc_shuffler;

/* Packs `x`, which is one chunk, and keeps the pointers to the trials and the neighbours. Release
 * even after a failure. */
bool vc_make_shuffler(vc_shuffler *shuffler, const vicinal_array *x, const vc_spans *trials,
                      vc_scheme scheme, const int32_t *neighbours, uint64_t seed, vc_error *error);

void vc_free_shuffler(vc_shuffler *shuffler);

/* Writes surrogate `number` as dense rows. */
void vc_make_surrogate(const vc_shuffler *shuffler, int64_t number, char *surrogate);

#endif
