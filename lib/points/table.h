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
    /* Unique in their engine, so that a device knows what it still holds. Many tables may have one
     * recording. */
    uint64_t tag, recording_tag;
    uint64_t shared_tag; /* if not 0, it names the variables that are not reordered, as a job's tag
                            does */

    const double *recording; /* the series, one after the other, centred and normalised */
    int64_t samples;         /* of all series together */
    const int32_t *times;    /* [row]; NULL if each row's time is its number */

    int64_t candidates;
    const vc_column *columns; /* [candidate][column of the points] */
    /* How many variables a surrogate reorders. They come first. X is the only one, unless each
     * variable is a single column that is to be made independent of all others. */
    int reordered_variables;

    int64_t first_surrogate, surrogates;
    vc_shuffle shuffle;
    /* Whether each candidate draws maps of its own, with its number added to the shuffle's key. */
    bool has_own_maps;
    const int32_t *trial_starts, *indices; /* see vc_draw_map */

    /* If not NULL, a version has only these of the shuffle's rows, which are ascending. Their
     * values are the ones that they have among all rows. */
    const int32_t *part;
    int64_t part_rows;
} vc_table;

static inline int64_t vc_version_count(const vc_table *table) {
    return table->candidates * (1 + table->surrogates);
}

static inline int64_t vc_maps_in_an_order(const vc_table *table) {
    return (table->has_own_maps ? table->candidates : 1) * table->reordered_variables;
}

/* The maps are numbered by order, then by candidate, and then by variable. */
static inline int64_t vc_first_map(const vc_table *table, int64_t version) {
    return (table->has_own_maps ? version : version / table->candidates) *
           table->reordered_variables;
}

/* The row map of a reordered variable in a version, for the table's part if it has one. Release it
 * with free. */
int32_t *vc_map_of_version(const vc_table *table, int64_t version, int variable, vc_error *error);

#endif
