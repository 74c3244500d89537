/* Tests each chunk's estimate against those of its surrogates. */
#ifndef VC_ESTIMATE_PERMUTATION_TEST_H
#define VC_ESTIMATE_PERMUTATION_TEST_H

#include "estimate/embedding.h"
#include "estimate/schemes.h"

bool vc_test_permutations(vc_call *call, const vc_embedded *embedded, vc_measure measure,
                          vc_results results);

#endif
