/* Counts in several sub-spaces at once.
 *
 * Settings: SPACES, SPACE_MASK(space): its variables, COUNT_INDEX(space): where its counts go,
 * COMMON_MASK: the variables of all spaces, PER_VARIABLE if each has its own radius. */

#define FOR_EACH_SPACE(s) UNROLL for (int s = 0; s < SPACES; s++)

/* What is measured within the inner reach is counted. Where the outer one differs, what lies
 * between them must be settled. */
enum { INNER, OUTER = REFINES };

typedef struct {
    distances reach[OUTER + 1];
    ints in[SPACES];
} counters;

/* In the variables of a mask. */
INLINE flags is_within(const distances *reach, uint mask, distances distance) {
    flags within = (ints)0 == (ints)0;
    FOR_EACH_VARIABLE(v) {
        if (mask >> v & 1)
            within &= distance.in[v] <= reach->in[v];
    }
    return within;
}

/* Whether, in some space, something may be within reach and yet not surely all of it. */
INLINE flags straddles(const counters *counts, distances least, distances greatest) {
    flags divided = 0;
    FOR_EACH_SPACE(s) {
        divided |= is_within(counts->reach + OUTER, SPACE_MASK(s), least) &
                   !is_within(counts->reach + INNER, SPACE_MASK(s), greatest);
    }
    return divided;
}

INLINE void count_if_within(counters *counts, distances distance, int weight) {
    FOR_EACH_SPACE(s) {
        add_where(&counts->in[s], is_within(counts->reach + INNER, SPACE_MASK(s), distance),
                  weight);
    }
}

INLINE exact_distances reach_of_packet(const packet *p, global const exact *radii, int inclusive) {
    exact_distances reach;
    FOR_EACH_VARIABLE(v) {
        reach.in[v] = reaches_of(PER_VARIABLE ? load_exacts(p, radii, VARIABLES, v)
                                              : load_exacts(p, radii, 1, 0),
                                 inclusive);
    }
    return reach;
}

INLINE uint counted_variables(void) {
    uint mask = 0;
    FOR_EACH_SPACE(s) mask |= SPACE_MASK(s);
    return mask;
}

/* A query that will meet itself starts one short. `size` is that of all counted variables, so that
 * one radius gives them all the same reaches. */
INLINE counters open_counters(exact_distances reach, reals size, bool meets_itself) {
    counters counts = {0};
    FOR_EACH_VARIABLE(v) {
        bounds near = bounds_of(reach.in[v], size);
        counts.reach[INNER].in[v] = near.inner;
        counts.reach[OUTER].in[v] = near.outer;
    }
    const distances to_itself = {0};
    FOR_EACH_SPACE(s) {
        if (meets_itself)
            add_where(&counts.in[s], is_within(counts.reach + OUTER, SPACE_MASK(s), to_itself), -1);
    }
    return counts;
}

/* By the max-norm, without taking the greatest of the columns. */
INLINE void count_by_column(counters *counts, const position *from, global const point *to) {
    FOR_EACH_SPACE(s) {
        flags within = reaches_point(from, to, counts->reach, SPACE_MASK(s) & COMMON_MASK);
        within &= reaches_point(from, to, counts->reach, SPACE_MASK(s) & ~COMMON_MASK);
        add_where(&counts->in[s], within, 1);
    }
}

INLINE void count_exactly(counters *counts, const exact_distances *reach,
                          exact_distances distance) {
    FOR_EACH_SPACE(s) {
        flags within = (ints)0 == (ints)0;
        FOR_EACH_VARIABLE(v) {
            if (SPACE_MASK(s) >> v & 1)
                within &= distance.in[v] <= reach->in[v];
        }
        add_where(&counts->in[s], within, 1);
    }
}

/* With `discounts`, takes them off those that are stored. */
INLINE void store_counts(const packet *p, const counters *counts, global int *all_counts,
                         int count_stride, bool discounts) {
    FOR_EACH_SPACE(s) {
        global int *stored = all_counts + (size_t)COUNT_INDEX(s) * count_stride;
        int_lanes found = {counts->in[s]};
        for (int lane = 0; discounts && lane < p->lanes; lane++)
            found.lane[lane] = stored[p->index.lane[lane]] - found.lane[lane];
        store_ints(p, found.all, stored, 1, 0);
    }
}
