#include "search/lists.h"

#include "system/memory.h"

#include <inttypes.h>

static bool count_pairs(vc_call *call, const vc_job *job, vicinal_lists *lists,
                        vc_progress progress) {
    const int64_t queries = lists->query_count = vc_queries_of(job)->chunks.rows;
    int64_t *offsets = lists->offsets =
        vc_allocate_unset(queries + 1, sizeof *offsets, call->error);
    if (!offsets)
        return false;
    vc_job counting = *job;
    counting.outputs[VC_COUNTS] = (vicinal_output){VICINAL_INT64, queries, offsets + 1};
    if (!vc_search(call, &counting, progress))
        return false;
    offsets[0] = 0;
    for (int64_t query = 0; query < queries; query++)
        offsets[query + 1] = vc_add(offsets[query], vc_max(offsets[query + 1], 0));
    lists->pair_count = offsets[queries];
    return true;
}

/* A system may grant more memory than it has, and end the process once that is used. */
static bool allocate_pairs(vicinal_lists *lists, vc_error *error) {
    const int64_t row_bytes = vc_type_bytes(lists->row_type);
    const int64_t distance_bytes =
        lists->flags & VICINAL_WITH_DISTANCES ? vc_type_bytes(lists->distance_type) : 0;
    const int64_t bytes = vc_multiply(lists->pair_count, row_bytes + distance_bytes);
    enum { SURELY_THERE = 1 << 26 }; /* asking the system takes longer than a small search */
    if (bytes > SURELY_THERE && bytes > vc_host_memory())
        return VC_FAIL(error, VICINAL_OUT_OF_MEMORY,
                       "the lists would hold %" PRId64 " neighbours and take %.1f GB, but this "
                       "machine has %.1f GB; lower the radius, pass fewer queries in one call, or "
                       "only count the neighbours",
                       lists->pair_count, 1e-9 * (double)bytes, 1e-9 * (double)vc_host_memory());
    lists->rows = vc_allocate_unset(lists->pair_count, row_bytes, error);
    if (distance_bytes)
        lists->distances = vc_allocate_unset(lists->pair_count, distance_bytes, error);
    return vc_ok(error);
}

bool vc_find_lists(vc_call *call, const vc_job *job, vicinal_lists *lists) {
    const vc_progress whole = vc_whole_call(call);
    if (!count_pairs(call, job, lists, vc_progress_part(whole, 0, 1, 3)) ||
        !allocate_pairs(lists, call->error))
        return false;
    vc_job listing = *job;
    listing.offsets = lists->offsets;
    listing.outputs[VC_ROWS] = (vicinal_output){lists->row_type, lists->pair_count, lists->rows};
    listing.outputs[VC_DISTANCES] =
        (vicinal_output){lists->distance_type, lists->pair_count, lists->distances};
    if (lists->pair_count == 0)
        return true;
    call->report->validated_queries = 0; /* so that no query is counted twice */
    return vc_search(call, &listing, vc_progress_part(whole, 1, 2, 3));
}
