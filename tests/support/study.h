/* A call of any estimator, with room for its results. */
#ifndef TESTS_STUDY_H
#define TESTS_STUDY_H

#include "scenario.h"

typedef enum measure { INFORMATION, TRANSFER, STORAGE, ENTROPY } measure;

enum { MAX_CONDITIONS = 2 };

typedef struct study {
    measure measure;
    vicinal_array x; /* or the source, or the only series */
    vicinal_array y; /* or the target */
    vicinal_array z; /* if it has data */
    vicinal_condition conditions[MAX_CONDITIONS];
    int64_t condition_count;
    vicinal_options options;
    int64_t local_count; /* the capacity for local values; by default they are not asked for */
} study;

typedef struct findings {
    vicinal_output estimates, local_values, p_values, null_values;
} findings;

/* The variables after the second are Z, or a transfer entropy's conditions. */
study study_of(measure which, const scenario *plan);

/* The structs' sizes are filled in. */
vicinal_status try_study(const study *asked, findings *found);
vicinal_status status_of(study asked);
findings run_study(const study *asked);
double estimate_of(const study *asked);

void assert_same_findings(const findings *actual, const findings *expected);
void assert_outputs_near(const vicinal_output *actual, const vicinal_output *expected,
                         double tolerance);

/* Independent standard normal numbers. */
double *white_noise(uint64_t *random, int64_t count);

/* A stationary AR(1) process of deviation 1, whose neighbours have the correlation `memory`. */
double *red_noise(uint64_t *random, int64_t count, double memory);

#endif
