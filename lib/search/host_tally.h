/* Sums a chunk's digamma terms on the host, as the kernels do. It serves chunks that are searched
 * in pieces, and validation. */
#ifndef VC_SEARCH_HOST_TALLY_H
#define VC_SEARCH_HOST_TALLY_H

#include "points/job.h"

/* `searched` has the chunk's radii and counts in its outputs, from `first` on. `terms` is [row],
 * and may be NULL. */
vc_tally vc_tally_on_host(const vc_job *job, int64_t chunk, const vc_job *searched, int64_t first,
                          const int64_t *harmonics, int64_t *terms, vc_error *error);

#endif
