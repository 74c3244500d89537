/* A table is many versions of X against one Y and Z: each of some candidates as it is, and in the
 * order of each surrogate. The versions are made where they are searched, out of a recording. */
#ifndef VC_POINTS_TABLE_H
#define VC_POINTS_TABLE_H

#include "points/variables.h"
#include "shared/columns.h"
#include "shared/surrogates.h"

/* Version v is candidate v % candidates in order v / candidates. Order 0 is the original one, and
 * order i that of surrogate `first_surrogate` + i - 1. So any first versions hold the same
 * surrogates of all candidates. */
typedef struct vc_table {
    uint64_t tag; /* unique in its context, so that a device knows what it still holds */

    const double *recording; /* the series, one after the other, centred and normalised */
    int64_t samples;         /* of all series together */
    const int32_t *times;    /* [row]; NULL if each row's time is its number */

    int64_t candidates;
    const vc_column *columns;      /* [candidate][column of X, Y and Z] */
    const vc_variables *originals; /* the candidates on the host, unscaled, a chunk each */
    int64_t first_chunk;           /* of those, that is the first candidate */

    int64_t first_surrogate, surrogates;
    vc_shuffle shuffle;
    const int32_t *trial_starts, *indices; /* see vc_draw_map */
} vc_table;

static inline int64_t vc_version_count(const vc_table *table) {
    return table->candidates * (1 + table->surrogates);
}

/* The chunk of the originals that a version is made from. */
static inline int64_t vc_original_of(const vc_table *table, int64_t version) {
    return table->first_chunk + version % table->candidates;
}

/* The row map of a version. Release it with free. */
int32_t *vc_map_of_version(const vc_table *table, int64_t version, vc_error *error);

#endif
