/* Takes the lists of some points through all arrangements, on the device (cl/exchange). */
#ifndef VC_SEARCH_EXCHANGES_LISTS_H
#define VC_SEARCH_EXCHANGES_LISTS_H

#include "base/size.h"
#include "plan/plan.h"
#include "search/exchanges/pool.h"
#include "search/runner.h"

/* The entries that a core counts for together, unless its vectors are short. */
enum { VC_ENTRIES_AT_ONCE = 32 };

/* Some queries among the pooled points, each with its nearest neighbours in all trials. */
typedef struct vc_exchange_lists {
    int64_t count;
    vc_exchange_query *queries;
    void *points;            /* [query][column] */
    int64_t entries;         /* of each list */
    int64_t earlier_entries; /* an arrangement whose k-th neighbour is among so many is done */
    const void *distances;   /* [query][entry], ascending */
    const int32_t *trials;   /* [query][entry] */
    int32_t *is_unfinished;  /* [query]; set where the list is too short for some arrangement */
} vc_exchange_lists;

/* The plan needs only its job, with the weights, and its limits, tuning, arithmetic and budget. The
 * terms are added to `tallies`. Returns false without an error if the budget is too small. */
bool vc_tally_lists(vc_runner *runner, const vc_plan *plan, const vc_pool *pool,
                    const vc_exchange_lists *lists, vc_tally *tallies, vc_progress progress);

static inline int64_t vc_exchange_lanes(const vc_plan *plan) {
    return plan->tuning.in_teams ? 1 : vc_lanes(plan, plan->tuning.tile_lanes);
}

/* The vectors of entries that a work-item counts for. More would not stay in the registers. */
static inline int64_t vc_exchange_vectors(const vc_plan *plan) {
    return vc_min(VC_ENTRIES_AT_ONCE / vc_exchange_lanes(plan), 4);
}

#endif
