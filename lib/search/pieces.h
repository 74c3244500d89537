/* Searches a subjob of any size: each piece of its queries against each piece of its points, with
 * the results merged on the host. */
#ifndef VC_SEARCH_PIECES_H
#define VC_SEARCH_PIECES_H

#include "search/runner.h"
#include "search/subjob.h"

bool vc_search_in_pieces(vc_runner *runner, const vc_subjob *subjob, vc_progress progress);

#endif
