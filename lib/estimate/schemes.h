/* The scheme of a permutation test for one chunk, and whether the chunk suits it. */
#ifndef VC_ESTIMATE_SCHEMES_H
#define VC_ESTIMATE_SCHEMES_H

#include "estimate/neighbours.h"
#include "shared/surrogates.h"

typedef enum vc_measure {
    VC_MUTUAL_INFORMATION,
    VC_CONDITIONAL_INFORMATION,
    VC_TRANSFER_ENTROPY,
    VC_INFORMATION_STORAGE
} vc_measure;

static inline bool vc_has_z(vc_measure measure) {
    return measure == VC_CONDITIONAL_INFORMATION || measure == VC_TRANSFER_ENTROPY;
}

/* With the trials' borders, all that decides which rows a surrogate of a given seed takes. */
typedef struct vc_scheme {
    vicinal_scheme kind;    /* never VICINAL_SCHEME_AUTO */
    int64_t size;           /* 0 if the kind has none */
    int64_t orders;         /* see vc_shuffle */
    const int32_t *indices; /* see vc_shuffle_indices; NULL for equal trials and a plain shift */
    int32_t *own_indices;   /* the same, if they are not borrowed; release them with free */
} vc_scheme;

vc_shuffle vc_shuffle_of(const vc_scheme *scheme, const vc_spans *trials, uint64_t seed);

/* How many distinct orders it has, the original's included; 0 if they are too many to matter. */
int64_t vc_count_orders(const vc_scheme *scheme, const vc_spans *trials);

/* Whether they draw the same row maps, for the same `trials`. */
bool vc_are_same_schemes(const vc_scheme *a, const vc_scheme *b, const vc_spans *trials);

/* The options' scheme, or without one the default as far as the measure and the trials tell it.
 * It has no indices yet. `trials` are the chunk's own, in embedded rows. */
bool vc_outline_scheme(vc_scheme *scheme, const vicinal_options *options, vc_measure measure,
                       const vc_spans *trials, int64_t chunk, vc_error *error);

/* That kind with its default size, and no indices yet. */
vc_scheme vc_scheme_of_kind(vicinal_scheme kind, const vc_spans *trials);

/* The default among the schemes that keep the memory of X. */
vicinal_scheme vc_kind_for_time_series(const vc_spans *trials);

/* Gives the trials scheme its indices. */
bool vc_sort_trials(vc_scheme *scheme, const vc_spans *trials, vc_error *error);

#endif
