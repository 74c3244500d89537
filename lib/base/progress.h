/* The caller's progress callback, narrowed to the part of a call that a function is doing. */
#ifndef VC_BASE_PROGRESS_H
#define VC_BASE_PROGRESS_H

#include "base/error.h"

typedef struct vc_listener {
    vicinal_progress callback; /* may be NULL */
    void *data;
    double reported; /* overlapping batches must not make the bar run backwards */
} vc_listener;

typedef struct vc_progress {
    vc_listener *listener;
    double from, to;
} vc_progress;

/* The part that covers units [first, first + count) of `total`. */
vc_progress vc_progress_part(vc_progress whole, int64_t first, int64_t count, int64_t total);

/* False if the caller cancels, or the call has failed already. */
bool vc_report_progress(vc_progress progress, double done, vc_error *error);

#endif
