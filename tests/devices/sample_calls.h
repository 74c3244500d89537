/* Calls that go down different paths of the library. Once prepared they allocate nothing and assert
 * nothing, so they can be failed, cancelled, and run on any thread. */
#ifndef TESTS_SAMPLE_CALLS_H
#define TESTS_SAMPLE_CALLS_H

#include "scenario.h"

typedef enum call_kind {
    CALL_VALIDATED_KNN,
    CALL_PROFILED_TREE,
    CALL_BATCHES,
    CALL_PIECES,
    CALL_WALK,
    CALL_KEPT_LISTS,   /* see KEEPING_LISTS */
    CALL_SLICED_LISTS, /* which do not fit into the pool together */
    CALL_RANGE_COUNT,
    CALL_TRANSFER_ENTROPY,
    CALL_LOCAL_SURROGATES,
    CALL_STORAGE,
    CALL_ENTROPY,
    CALL_NETWORK, /* of one target, so that its calls come in one order */
    CALL_FITTED_NETWORK,
    CALL_SCAN,
    CALL_EMBEDDING,
    CALL_GAPS_AND_CLASSES,
    CALL_CLASS_ENTROPY,
    CALL_TILES,
    CALL_LISTS_IN_PIECES,
    CALL_INDEX, /* from its making to its end, with searches on the device and on the host */
    CALL_KINDS
} call_kind;

/* The tuning that gives CALL_KEPT_LISTS a tree's order, and two batches. */
#define KEEPING_LISTS "unordered_rows=0,fused_batch_rows=201"

typedef struct sample_call {
    call_kind kind;
    inputs given;
    void *results, *expected;
} sample_call;

/* Runs it once in the tests' context, for the results to expect. */
sample_call prepare_sample_call(call_kind kind);

vicinal_status run_sample_call(vicinal_context *own, const sample_call *job);
bool has_expected_results(const sample_call *job);

#endif
