/* Runs jobs on one device. */
#ifndef VC_SEARCH_RUNNER_H
#define VC_SEARCH_RUNNER_H

#include "device/stream.h"
#include "search/harmonics.h"
#include "search/patience.h"

typedef struct vc_runner {
    vc_device *device;
    vc_harmonics *harmonics;
    vc_patience *patience;
    vc_demands demands;
    vc_error *error;

    /* What it has done */
    vc_activity activity;
    vicinal_method method;
    int64_t batches;
    int64_t peak_bytes; /* held, or asked for in vain */
} vc_runner;

static inline const vc_limits *vc_limits_of(const vc_runner *runner) {
    return &runner->device->description->limits;
}

/* Runs the chunks from `first` on. Returns the first that does not fit, or their number. */
int64_t vc_run_batches(vc_runner *runner, const vc_plan *plan, int64_t first, vc_progress progress);

/* A driver's context may not survive its failure, nor running out of memory. */
void vc_close_if_failed(const vc_runner *runner);

#endif
