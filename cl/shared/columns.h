/* How a table's points come out of its recording, on the host and on the device alike. */
#ifndef VC_SHARED_COLUMNS_H
#define VC_SHARED_COLUMNS_H

#ifndef __OPENCL_VERSION__
#include "shared/scaling.h"
#endif

#if HAS_FLOAT64

/* One series of the recording at one lag. */
typedef struct vc_column {
    int64_t first_sample; /* in the recording, of time 0 */
    double amplitude;     /* of its noise */
    uint64_t noise_key;
} vc_column;

/* The value that `row` takes from `mapped_row`. The noise stays with the row, so that it is
 * independent of a surrogate's order. Without `times`, a row's time is its number. */
static inline double vc_gather(VC_GLOBAL const double *recording, VC_GLOBAL const int32_t *times,
                               vc_column column, int32_t mapped_row, int32_t row) {
    double sample = recording[column.first_sample + (times ? times[mapped_row] : mapped_row)];
    return sample + column.amplitude * vc_noise_at(column.noise_key, row);
}

#endif
#endif
