/* Timing, profiling and validating one workload. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "data.h"
#include "settings.h"

#include <vicinal.h>

typedef enum verdict { VERDICT_SKIPPED, VERDICT_PASSED, VERDICT_FAILED } verdict;

typedef struct measurement {
    const char *error; /* NULL if all went well; lasts until the context's next call */
    bool timed_out;    /* the call exceeded --time-limit, which is no error */
    bool timed;        /* if false, the fields below are not set */
    verdict validation;
    int64_t validated_queries;
    int64_t repeats;
    double first_seconds; /* the warm-up, which opens the device and compiles */
    double compile_seconds;
    double median_seconds;
    double least_seconds;
    double most_seconds;
    double mean_result;
    double least_p_value;
    uint64_t digest;
    vicinal_report report;  /* of a timed call */
    vicinal_report profile; /* of one further call */
} measurement;

/* `data` is kept from one measurement to the next, which may need the same arrays. */
measurement time_workload(vicinal_context *context, const settings *chosen, const workload *work,
                          dataset *data);

#endif
