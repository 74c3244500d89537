/* The checks for repeats in one chunk. Each records its refusal in the call's error. */
#ifndef VC_RECORDING_REPEATS_CHECKS_H
#define VC_RECORDING_REPEATS_CHECKS_H

#include "recording/repeats/sample.h"

void vc_check_repeated_trials(const vc_chunk_table *data);

int64_t vc_tie_sample_size(int64_t rows);

/* The sample has room for the longest chunk, and serves all that are as long as the last. */
void vc_check_repeated_rows(const vc_chunk_table *data, vc_tie_sample *taken,
                            int64_t *sampled_rows);

/* Whether the rows seem drawn with replacement, although rounding makes many of them tie anyway.
 * `finest` is the column that has the most values, and the tolerances are vc_find_tolerances'. */
bool vc_has_rounded_copies(const vc_chunk_table *data, int64_t finest, const double *tolerances);

#endif
