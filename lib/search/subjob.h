/* Some queries of one chunk as a job of their own: prepared on the host, with separate queries,
 * explicit windows and outputs of its own. In that form it can be cut into pieces. */
#ifndef VC_SEARCH_SUBJOB_H
#define VC_SEARCH_SUBJOB_H

#include "points/prepare.h"

typedef struct vc_subjob {
    vc_job job;
    int64_t chunk;
    const int64_t *rows; /* of the queries within their chunk; NULL for all */
    vc_prepared points, queries;
    double *gathered, *radii;
    vc_window *windows;
    int64_t *offsets;
    bool has_lists_in_place; /* in the outputs of the job that it was made from */
} vc_subjob;

/* It has the outputs that `job` has, and all that a count or a tally is made from. Release it even
 * after a failure. */
bool vc_make_subjob(vc_subjob *subjob, const vc_job *job, int64_t chunk, const int64_t *rows,
                    int64_t count, vc_error *error);

void vc_free_subjob(vc_subjob *subjob);

#endif
