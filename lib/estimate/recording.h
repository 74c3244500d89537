/* Gives a table its recording and its columns: each series once, however many lags of it the
 * embedding takes. */
#ifndef VC_ESTIMATE_RECORDING_H
#define VC_ESTIMATE_RECORDING_H

#include "estimate/embedding.h"

/* The memory that a table points to. */
typedef struct vc_recording {
    double *samples;
    int32_t *times;
    vc_column *columns;
} vc_recording;

/* The table's candidates are set, and are chunks of `embedded` with the same Y, Z and `trials`. If
 * the embedded job is scaled, it must have its scalings. Release even after a failure. */
bool vc_make_recording(vc_recording *recording, vc_table *table, const vc_embedded *embedded,
                       const vc_spans *trials, vc_error *error);

void vc_free_recording(vc_recording *recording);

/* What one more candidate adds to a recording. */
int64_t vc_candidate_bytes(const vc_embedded *embedded);

#endif
