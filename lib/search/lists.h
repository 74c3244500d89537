/* Neighbour lists take two jobs: one counts, so that the memory is known, and the other lists. */
#ifndef VC_SEARCH_LISTS_H
#define VC_SEARCH_LISTS_H

#include "search/search.h"

/* The job has radii and one count, and the lists have their types. Sets the rest of them, also
 * after a failure. */
bool vc_find_lists(vc_call *call, const vc_job *job, vicinal_lists *lists);

#endif
