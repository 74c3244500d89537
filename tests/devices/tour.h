/* A few small calls at awkward sizes that between them reach every kernel, each checked. Their
 * shapes are among those of the other tests, whose compiled kernels they share. */
#ifndef TESTS_TOUR_H
#define TESTS_TOUR_H

#include "fixture.h"

typedef struct tour {
    const char *device;
    /* The device whose bits the estimates must have. Without one they get no noise, and are
     * compared with the oracle as the searches are; permutation tests are then compared with the
     * reference method on `device`. */
    const char *model;
    void (*after_each_call)(void); /* may be NULL */
    int64_t most_rows; /* if not 0, leaves out what takes longer than a chunk of so many */
} tour;

void take_tour(const tour *route);

#endif
