/* The arrays of a workload, the same on every run. */
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include "workload.h"

#include <vicinal.h>

typedef struct dataset {
    vicinal_array variables[MAX_VARIABLES];
    void *memory[MAX_VARIABLES];
} dataset;

/* The values are float32 numbers whatever `type` holds them. False if memory runs out.
 * free_dataset is due either way. */
bool generate_dataset(const workload *work, vicinal_type type, dataset *data);
void free_dataset(dataset *data);

#endif
