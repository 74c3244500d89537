/* Estimates beside those of their surrogates, in which the rows of X are reordered. */
#ifndef VC_ESTIMATE_PERMUTATION_TEST_H
#define VC_ESTIMATE_PERMUTATION_TEST_H

#include "estimate/ksg.h"
#include "estimate/schemes.h"

/* Fills in all results, for a job as vc_estimate_ksg takes it, and the report's scheme. */
bool vc_test_permutations(vc_call *call, const vc_job *job, vc_measure measure, vc_results results);

#endif
