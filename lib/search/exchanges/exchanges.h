/* Searches both sides of all arrangements at once, from one list of neighbours for each point.
 * docs/internals/exchanges.md has the idea. */
#ifndef VC_SEARCH_EXCHANGES_EXCHANGES_H
#define VC_SEARCH_EXCHANGES_EXCHANGES_H

#include "points/exchanges.h"
#include "search/search.h"

/* The job is one chunk of the exchanges' rows, with X, Y, perhaps Z, and the counts of Kraskov's
 * algorithm 1. `tallies` are [arrangement][side], and begin as 0.
 *
 * Returns false without an error where that would be slower than a search of each side, or does
 * not fit the device. The tallies then mean nothing. */
bool vc_search_exchanges(vc_call *call, const vc_job *job, const vc_exchanges *exchanges,
                         vc_tally *tallies, vc_progress progress);

#endif
