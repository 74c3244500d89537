/* One chunk's points, drawn from the process that a workload names. */
#ifndef BENCH_SAMPLE_H
#define BENCH_SAMPLE_H

#include "workload.h"

typedef struct sample {
    const workload *work;
    uint64_t random_state;
    int64_t columns;
    int64_t settle; /* steps of the time series before the first point */
    float *table;   /* [point][column]: Z's columns, then Y's, then X's */
    double *source; /* the two time series of an estimate */
    double *target;
} sample;

/* False if memory runs out. Call free_sample in either case. */
bool create_sample(const workload *work, sample *chunk);
void free_sample(sample *chunk);

void draw_sample(sample *chunk);
void shuffle_x(sample *chunk);

float *sample_values(const sample *chunk, int64_t row, int variable);

#endif
