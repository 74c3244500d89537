/* The arrays of a workload, the same on every run. */
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include "workload.h"

#include <vicinal.h>

typedef struct dataset {
    workload work;                          /* what the arrays were generated for */
    vicinal_array variables[MAX_VARIABLES]; /* X, Y and Z, or source and target; the rest are 0 */
    vicinal_array queries;                  /* further rows of X, if the workload has any */
    void *memory[MAX_VARIABLES];
} dataset;

/* Replaces `data`, which starts as zeros, unless it already holds the workload's arrays. The values
 * are float32 numbers whatever type holds them. False if memory runs out. */
bool provide_dataset(const workload *work, dataset *data);
void free_dataset(dataset *data);

#endif
