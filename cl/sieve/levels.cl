/* The sieve's index. With many columns a tree prunes little; but a bitmap for each level of each
 * column rules out a block of points in a few instructions, and only the rest are measured.
 *
 * Settings: LEVELS; SIEVE_ROWS, the points of a block; for a search, SIFTED_MASK: its variables
 * that are sifted. */

#define IS_SIFTED(column) (SIFTED_MASK >> VARIABLE_OF(column) & 1)

typedef union {
#if SIEVE_ROWS == 512
    ulong8 all;
#else
    ulong all;
#endif
    ulong word[SIEVE_ROWS / 64];
} bitmap;

/* Ascending. A value's level is the last whose floor it reaches; below all it is 0. */
typedef struct {
    real floor[LEVELS];
} levels;

/* For one column of a block: the points of each level and above. The last is empty. */
typedef struct {
    bitmap from[LEVELS + 1];
} sieve;

/* The levels [x, y) that a radius touches. It takes the subtractions that measure a distance, so
 * that no point within reach is lost. */
INLINE int2 levels_touched(global const levels *chosen, real at, real radius) {
    int low = 0;
    int high = 0;
    VC_ROLLED for (int level = 0; level < LEVELS; level++) {
        low += at - chosen->floor[level] > radius;
        high += chosen->floor[level] - at <= radius;
    }
    return (int2)(max(low - 1, 0), max(high, 1));
}
