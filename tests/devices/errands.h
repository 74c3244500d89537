/* Calls that go down different paths of the library. Once prepared they allocate nothing and assert
 * nothing, so they can be failed, cancelled, and run on any thread. */
#ifndef TESTS_ERRANDS_H
#define TESTS_ERRANDS_H

#include "scenario.h"

typedef enum errand_kind {
    ERRAND_VALIDATED_KNN,
    ERRAND_PROFILED_TREE,
    ERRAND_BATCHES,
    ERRAND_PIECES,
    ERRAND_WALK,
    ERRAND_RANGE_COUNT,
    ERRAND_TRANSFER_ENTROPY,
    ERRAND_LOCAL_SURROGATES,
    ERRAND_STORAGE,
    ERRAND_ENTROPY,
    ERRAND_TILES,
    ERRAND_KINDS
} errand_kind;

typedef struct errand {
    errand_kind kind;
    inputs given;
    void *results, *expected;
} errand;

/* Runs it once in the tests' context, for the results to expect. */
errand prepare_errand(errand_kind kind);

vicinal_status run_errand(vicinal_context *own, const errand *job);
bool has_expected_results(const errand *job);

#endif
