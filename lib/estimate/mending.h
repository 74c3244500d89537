/* Kraskov's algorithm 1 for one chunk in which a class may have k points or fewer. A point's k is
 * then the number of its mates: the others of its class outside its window. One without any is left
 * out. Where few points are such, the host mends the usual search's radii and counts. A chunk with
 * more of them gets searches of its own. */
#ifndef VC_ESTIMATE_MENDING_H
#define VC_ESTIMATE_MENDING_H

#include "estimate/version_classes.h"

/* The points of a chunk that lie in small joint classes. */
typedef struct vc_shortfall {
    int64_t points;
    int64_t pairs; /* of one of those and any point of the same class in Z */
} vc_shortfall;

/* More pairs take the host longer than searches of the chunk's own. */
static inline bool vc_is_mended_on_host(vc_shortfall shortfall, int64_t rows) {
    return shortfall.pairs <= 32 * rows;
}

/* What the searches find, of one chunk or several, point after point. */
typedef struct vc_neighbourhoods {
    double *radii;
    int32_t *counts[VC_MAX_TERMS];
} vc_neighbourhoods;

/* Release them, even after a failure. */
bool vc_allocate_neighbourhoods(vc_neighbourhoods *found, int64_t points, vc_error *error);

void vc_free_neighbourhoods(vc_neighbourhoods *found);

vc_neighbourhoods vc_neighbourhoods_from(vc_neighbourhoods all, int64_t point);

/* Searches a job as if no class were small. */
bool vc_find_neighbourhoods(vc_call *call, const vc_job *job, vc_neighbourhoods found,
                            vc_progress progress);

typedef struct vc_mending {
    vc_job job;      /* its trials and windows are borrowed */
    vc_classes of_z; /* borrowed */
    vc_prepared prepared;
    vc_classes joint;
    int32_t *mates; /* [row]; in a large class, k. NULL if no class is small. */
    vc_shortfall shortfall;
    int64_t lone_points;
} vc_mending;

/* Of any version without a small class. It has no points, and needs no releasing. */
vc_mending vc_nothing_to_mend(const vc_classified *among);

/* Makes the points and classes of a version, which is counted from the first of these. Release it,
 * even after a failure. */
bool vc_begin_mending(vc_mending *own, vc_call *call, const vc_classified *among, int64_t version);

void vc_free_mending(vc_mending *own);

/* Corrects what the usual search has found, and adds the points' terms to the sum. It runs no
 * search if the shortfall is mended on the host. `harmonics` has one for each row, and
 * `local_values` may be NULL. */
bool vc_mend_and_sum(vc_call *call, const vc_mending *own, vc_neighbourhoods found,
                     const int64_t *harmonics, vc_term_sum *sum, double *local_values,
                     vc_progress progress);

#endif
