/* The sieve's index. With many columns a tree prunes little; but a bitmap for each level of each
 * column rules out a block of points in a few instructions, and only the rest are measured.
 *
 * Settings: LEVELS. */

typedef union {
    ulong8 all;
    ulong word[VC_SIEVE_ROWS / 64];
} bitmap;

/* Ascending. A value's level is the last whose floor it reaches; below all it is 0. */
typedef struct {
    real floor[LEVELS];
} levels;

/* For one column of a block: the points of each level and above. The last is empty. */
typedef struct {
    bitmap from[LEVELS + 1];
} sieve;
