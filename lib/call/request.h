/* Reads a search's request and options into a job, with every check that needs no pass over the
 * points. */
#ifndef VC_CALL_REQUEST_H
#define VC_CALL_REQUEST_H

#include "points/job.h"

static inline bool vc_has_upper_bound(const vicinal_options *options) {
    return options->upper_bound != 0 || (options->flags & VICINAL_ZERO_UPPER_BOUND);
}

/* The job starts as zeros. Release it, even after a failure. */
bool vc_read_search(vc_job *job, const vicinal_request *request, const vicinal_options *options,
                    vc_error *error);

/* The same for the points that an index is to be made of. */
bool vc_read_index_points(vc_job *job, const vicinal_array *points, const vicinal_options *options,
                          vc_error *error);

void vc_free_search(vc_job *job);

#endif
