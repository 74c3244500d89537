/* A transposed leaf is a full leaf's points, column by column. On a CPU, where most of a packet
 * does not reach a given leaf, each query that does meets it alone, with the lanes as points.
 *
 * Settings: LEAF_VECTORS, the vectors in a column; 0 to use none. */

typedef struct {
    reals at[COLUMNS][LEAF_VECTORS ? LEAF_VECTORS : 1];
} transposed_leaf;

/* Unrolled in full, the loads would be hoisted out of the loop over the queries, and spilt. */
#define FOR_EACH_PART(part) _Pragma("unroll 2") for (int part = 0; part < LEAF_VECTORS; part++)

#define FOR_EACH_BIT(i, bits)                                                                      \
    for (ulong left = bits, i; i = popcount(~left & (left - 1)), left; left &= left - 1)

INLINE distances distances_to_transposed(const point *from, global const transposed_leaf *to,
                                         int part) {
    distances sum = {0};
    FOR_EACH_COLUMN(c) {
        add_column(&sum, c, from->at[c] - to->at[c][part]);
    }
    return finish(sum);
}

/* A bit for each lane that is set and has a query. */
INLINE uint queries_in(const packet *p, flags set) {
    return lane_bits(set) & ((1U << p->lanes) - 1);
}
