/* Seeded random numbers. The state is any number. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stdint.h>

double random_uniform(uint64_t *state); /* in (0, 1) */
double random_normal(uint64_t *state);
int64_t random_between(uint64_t *state, int64_t least, int64_t most);

#endif
