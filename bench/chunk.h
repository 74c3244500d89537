/* One chunk's points, drawn from the process that a workload names. */
#ifndef BENCH_CHUNK_H
#define BENCH_CHUNK_H

#include "workload.h"

typedef struct drawn_chunk {
    const workload *work;
    uint64_t random_state;
    int64_t columns;
    int64_t burn_in; /* steps of the time series before the first point */
    float *table;    /* [point][column]: Z's columns, then Y's, then X's */
    double *source;  /* the two time series of an estimate */
    double *target;
} drawn_chunk;

/* False if memory runs out. Call free_chunk in either case. */
bool create_chunk(const workload *work, drawn_chunk *chunk);
void free_chunk(drawn_chunk *chunk);

void draw_chunk(drawn_chunk *chunk);
void shuffle_x(drawn_chunk *chunk);

float *chunk_values(const drawn_chunk *chunk, int64_t row, int variable);

#endif
