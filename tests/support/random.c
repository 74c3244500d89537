#include "random.h"

#include <math.h>

/* Knuth's 64-bit congruential generator, with MurmurHash3's mixing of the output. */
double random_uniform(uint64_t *state) {
    uint64_t bits = *state = *state * 6364136223846793005U + 1442695040888963407U;
    bits = (bits ^ (bits >> 33)) * 0xFF51AFD7ED558CCDU;
    bits ^= bits >> 33;
    return ((double)(bits >> 12) + 0.5) * 0x1p-52;
}

double random_normal(uint64_t *state) {
    double radius = sqrt(-2 * log(random_uniform(state)));
    return radius * cos(2 * acos(-1) * random_uniform(state));
}

int64_t random_between(uint64_t *state, int64_t least, int64_t most) {
    return least + (int64_t)(random_uniform(state) * (double)(most - least + 1));
}
