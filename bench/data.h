/* The arrays of a workload, the same on every run. */
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include "workload.h"

#include <vicinal.h>

typedef struct dataset {
    workload work; /* what it was generated for */
    vicinal_array variables[MAX_VARIABLES];
    void *memory[MAX_VARIABLES];
} dataset;

/* Replaces `data`, which starts as zeros, unless it already holds those arrays. The values are
 * float32 numbers whatever `type` holds them. False if memory runs out. */
bool provide_dataset(const workload *work, vicinal_type type, dataset *data);
void free_dataset(dataset *data);

#endif
