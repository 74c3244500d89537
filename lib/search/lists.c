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

/* 0 if the count fails. */
static int64_t pairs_of(vc_call *call, const vc_job *job, vc_progress progress) {
    vicinal_lists counted = {0};
    count_pairs(call, job, &counted, progress);
    free(counted.offsets);
    return counted.pair_count;
}

static int64_t distance_bytes(const vicinal_lists *lists) {
    return lists->flags & VICINAL_WITH_DISTANCES ? vc_type_bytes(lists->distance_type) : 0;
}

static int64_t bytes_of_pairs(const vicinal_lists *lists, int64_t pairs) {
    return vc_multiply(pairs, vc_type_bytes(lists->row_type) + distance_bytes(lists));
}

/* A system may grant more memory than it has, and end the process once that is used. */
static bool exceeds_memory(int64_t bytes) {
    enum { SURELY_THERE = 1 << 26 }; /* asking the system takes longer than a small search */
    return bytes > SURELY_THERE && bytes > vc_host_memory();
}

static bool check_size(const vicinal_lists *lists, int64_t pairs, vc_error *error) {
    const int64_t bytes = bytes_of_pairs(lists, pairs);
    if (exceeds_memory(bytes))
        return VC_FAIL(error, VICINAL_OUT_OF_MEMORY,
                       "the lists would hold %" PRId64 " neighbours and take %.1f GB, but this "
                       "machine has %.1f GB; lower the radius, pass fewer queries in one call, or "
                       "only count the neighbours",
                       pairs, 1e-9 * (double)bytes, 1e-9 * (double)vc_host_memory());
    return true;
}

/* Counting each pair once has to visit every pair, whereas counting both directions takes whole
 * boxes, and with one radius gives exactly twice as many. That second count is made only if a
 * sample of the index's points shows that the lists might take half of the memory. */
static bool check_size_early(vc_call *call, const vc_job *job, const vicinal_lists *lists,
                             vc_progress progress) {
    enum { SAMPLE = 256 };
    const int64_t rows = job->points.chunks.rows;
    if (!job->later_rows_only || !job->index || job->radii.rows > 1 ||
        !exceeds_memory(bytes_of_pairs(lists, rows * rows / 2)))
        return true;
    vc_job both_ways = *job;
    both_ways.later_rows_only = false;
    vc_job sample = both_ways;
    sample.theiler = 0;
    sample.queries = job->points;
    sample.queries.chunks = vc_equal_spans(1, SAMPLE);
    sample.queries.arrays[0].rows = SAMPLE;
    sample.queries.arrays[0].row_stride *= rows / SAMPLE;
    const int64_t sampled = pairs_of(call, &sample, progress);
    if (exceeds_memory(bytes_of_pairs(lists, sampled / SAMPLE * rows)))
        check_size(lists, pairs_of(call, &both_ways, progress) / 2, call->error);
    call->report->validated_queries = 0; /* so that no query is counted twice */
    return vc_ok(call->error);
}

static bool allocate_pairs(vicinal_lists *lists, vc_error *error) {
    lists->rows = vc_allocate_unset(lists->pair_count, vc_type_bytes(lists->row_type), error);
    if (distance_bytes(lists))
        lists->distances = vc_allocate_unset(lists->pair_count, distance_bytes(lists), error);
    return vc_ok(error);
}

bool vc_find_lists(vc_call *call, const vc_job *job, vicinal_lists *lists) {
    const vc_progress whole = vc_whole_call(call);
    if (!check_size_early(call, job, lists, vc_progress_part(whole, 0, 0, 3)) ||
        !count_pairs(call, job, lists, vc_progress_part(whole, 0, 1, 3)) ||
        !check_size(lists, lists->pair_count, call->error) || !allocate_pairs(lists, call->error))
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
