/* Compares a job's results, bit for bit, with those of the reference scan on another runner. */
#ifndef VC_SEARCH_VALIDATE_H
#define VC_SEARCH_VALIDATE_H

#include "search/runner.h"

typedef struct vc_validation {
    const vc_job *job;       /* done, with the outputs of vc_allocate_outputs */
    const char *device_name; /* that did it */
    vc_runner *reference;
    uint64_t seed;
    bool is_brief;   /* for one job among hundreds */
    int64_t queries; /* how many have been compared */
} vc_validation;

bool vc_validate(vc_validation *validation, vc_progress progress);

#endif
