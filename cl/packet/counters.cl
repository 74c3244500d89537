/* Counts in several sub-spaces at once.
 *
 * Settings: SPACES, SPACE_MASK(space): its variables, COUNT_INDEX(space): where its counts go,
 * COMMON_MASK: the variables of all spaces, PER_VARIABLE if each has its own radius. */

#define FOR_EACH_SPACE(s) UNROLL for (int s = 0; s < SPACES; s++)

typedef struct {
    distances reach;
    ints in[SPACES];
} counters;

INLINE flags is_within_mask(const counters *counts, uint mask, distances distance) {
    flags within = (ints)0 == (ints)0;
    FOR_EACH_VARIABLE(v) {
        if (mask >> v & 1)
            within &= distance.in[v] <= counts->reach.in[v];
    }
    return within;
}

INLINE flags is_within(const counters *counts, int space, distances distance) {
    return is_within_mask(counts, SPACE_MASK(space), distance);
}

INLINE void count_if_within(counters *counts, distances distance, int weight) {
    FOR_EACH_SPACE(s) {
        add_where(&counts->in[s], is_within(counts, s, distance), weight);
    }
}

/* A query that will meet itself starts one short. */
INLINE counters open_counters(const packet *p, global const real *radii, int inclusive,
                              bool meets_itself) {
    counters counts = {0};
    FOR_EACH_VARIABLE(v) {
        reals radius =
            PER_VARIABLE ? load_reals(p, radii, VARIABLES, v) : load_reals(p, radii, 1, 0);
        counts.reach.in[v] = reaches_of(radius, inclusive);
    }
    const distances to_itself = {0};
    if (meets_itself)
        count_if_within(&counts, to_itself, -1);
    return counts;
}

INLINE void count_point(counters *counts, const position *from, global const point *to) {
    if (!BY_COLUMN || EUCLIDEAN) {
        count_if_within(counts, distances_to(from, to), 1);
        return;
    }
    FOR_EACH_SPACE(s) {
        flags within = reaches_point(from, to, &counts->reach, SPACE_MASK(s) & COMMON_MASK);
        within &= reaches_point(from, to, &counts->reach, SPACE_MASK(s) & ~COMMON_MASK);
        add_where(&counts->in[s], within, 1);
    }
}

INLINE void store_counts(const packet *p, const counters *counts, global int *all_counts,
                         int count_stride) {
    FOR_EACH_SPACE(s) {
        store_ints(p, counts->in[s], all_counts + (size_t)COUNT_INDEX(s) * count_stride, 1, 0);
    }
}
