/* The checks for repeats in one chunk. Each records its refusal in the call's error. */
#ifndef VC_RECORDING_REPEATS_CHECKS_H
#define VC_RECORDING_REPEATS_CHECKS_H

#include "recording/repeats/sample.h"

void vc_check_repeated_trials(const vc_chunk_table *data);

int64_t vc_tie_sample_size(int64_t rows);

/* The sample has room for the longest chunk, and serves all that are as long as the last. */
void vc_check_repeated_rows(const vc_chunk_table *data, vc_tie_sample *taken,
                            int64_t *sampled_rows);

/* How strongly a chunk shows copies. It is 0 if they are too few to harm, or if something else may
 * explain them. */
typedef struct vc_evidence {
    double deviations; /* from what rounding would give */
    double needed;     /* in a call of one chunk */
} vc_evidence;

/* Looks for rows that were drawn with replacement, although rounding makes many of them tie anyway.
 * `finest` is the column that has the most values. */
vc_evidence vc_find_rounded_copies(const vc_chunk_table *data, vc_tie_sample taken, int64_t finest);

#endif
