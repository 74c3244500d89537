/* Searches an excerpt of any size: each piece of its queries against each piece of its points, with
 * the results merged on the host. */
#ifndef VC_SEARCH_PIECES_H
#define VC_SEARCH_PIECES_H

#include "search/excerpt.h"
#include "search/runner.h"

bool vc_search_in_pieces(vc_runner *runner, const vc_excerpt *excerpt, vc_progress progress);

#endif
