/* The arithmetic of the metrics, for the kernels and for the host's search of an index.
 *
 * A box is measured with the very subtractions that measure its points, and rounding keeps order,
 * so its bounds hold to the last bit. Testing against query +- radius would not.
 *
 * Whoever includes this has defined the types `real` and `reals`, and for the latter `lesser`,
 * `greater`, `fabs`, `root`, `as_wholes` and `as_reals`, as cl/common/lanes.cl does. A column
 * without a period has an infinite one.
 *
 * The kernels' settings: ADDS and SQUARES as in a vc_metric; PERIODIC if there is a box. */
#ifndef VC_SHARED_METRIC_H
#define VC_SHARED_METRIC_H

/* The difference that counts, with either sign. */
static inline reals vc_gap(reals from, reals to, real period, bool is_periodic) {
    const reals difference = from - to;
    return is_periodic ? lesser(fabs(difference), period - fabs(difference)) : difference;
}

static inline reals vc_to_near_side(reals from, real low, real high) {
    return from - lesser(greater(from, low), high);
}

static inline reals vc_to_far_side(reals from, real low, real high) {
    return greater(from - low, high - from);
}

/* No value from `low` to `high` has a gap of a smaller size. */
static inline reals vc_least_gap(reals from, real low, real high, real period, bool is_periodic) {
    const reals direct = vc_to_near_side(from, low, high);
    return is_periodic ? lesser(fabs(direct), period - vc_to_far_side(from, low, high)) : direct;
}

/* None has one of a larger size. */
static inline reals vc_greatest_gap(reals from, real low, real high, real period,
                                    bool is_periodic) {
    const reals direct = vc_to_far_side(from, low, high);
    return is_periodic ? lesser(direct, period - fabs(vc_to_near_side(from, low, high))) : direct;
}

/* What one column's gap gives to a distance, before any root is taken. */
static inline reals vc_term(reals gap, bool squares) {
    return squares ? gap * gap : fabs(gap);
}

/* Takes in the next column. */
static inline reals vc_with_term(reals so_far, reals term, bool adds) {
    return adds ? so_far + term : greater(so_far, term);
}

/* The largest sum of squares whose root is at most `reach`, so that a range search need take no
 * roots. It lies within three steps above the rounded square, or one below. */
static inline reals vc_squared_reach(reals reach) {
    const reals square = reach * reach;
    reals largest = square > 0 ? as_reals(as_wholes(square) - 1) : square;
    for (int step = 0; step < 4; step++) {
        const reals next = as_reals(as_wholes(largest) + 1);
        largest = root(next) <= reach ? next : largest;
    }
    return reach < 0 ? reach : largest;
}

#endif
