/* Most of a packet does not reach a given leaf. So each query that does may meet it alone, with the
 * roles transposed: a CPU's lanes, or a GPU's partners, are then the leaf's points. For a CPU, a
 * full leaf's points also lie column by column.
 *
 * Settings: LEAF_VECTORS, the vectors in such a column, and MOST_ALONE, the most queries of a warp
 * that meet a leaf alone; 0 to use none. */

typedef struct {
    reals at[COLUMNS][LEAF_VECTORS ? LEAF_VECTORS : 1];
} transposed_leaf;

/* Unrolled in full, the loads would be hoisted out of the loop over the queries, and spilt. */
#define FOR_EACH_PART(part) _Pragma("unroll 2") for (int part = 0; part < LEAF_VECTORS; part++)

#define FOR_EACH_BIT(i, bits)                                                                      \
    for (ulong left = bits, i; i = popcount(~left & (left - 1)), left; left &= left - 1)

INLINE distances distances_to_transposed(const packet *p, const point *from,
                                         global const transposed_leaf *to, int part) {
    distances sum = {0};
    FOR_EACH_COLUMN(c) {
        add_column(&sum, c, vc_gap(from->at[c], to->at[c][part], PERIOD(&p->at, c)));
    }
    return finish(sum);
}

/* A bit for each lane that is set and has a query. */
INLINE uint queries_in(const packet *p, flags set) {
    return lane_bits(set) & ((1U << p->lanes) - 1);
}

#if MOST_ALONE

#define FOR_EACH_PARTNER(partner, bits)                                                            \
    NO_UNROLL for (uint left = bits, partner; partner = 31 - clz(left), left; left ^= 1U << partner)

INLINE distances distances_from_partner(const packet *p, int partner, const position *to) {
    distances sum = {0};
    FOR_EACH_COLUMN(c) {
        add_column(&sum, c,
                   vc_gap(from_partner(p->at.at[c], partner), to->at[c], PERIOD(&p->at, c)));
    }
    return finish(sum);
}

/* Of the points from `slot` on, each partner holds one. A short leaf leaves some idle. */
INLINE position held_point(global const point *points, int slot) {
    const int_lanes own = {slot + place_among_partners() % LEAF};
    position held;
    load_position(&held, points, &own);
    return held;
}

/* Gives the partner whose query was measured a bit for each point that passes a test. */
INLINE void hand_bits_to(int partner, uint *bits, flags passes) {
    const uint of_points = partner_bits(passes & (place_among_partners() < LEAF));
    *bits = partner == place_among_partners() ? of_points : *bits;
}

#endif
