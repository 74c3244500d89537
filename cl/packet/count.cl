/* Range counts. They leave out a point itself; a wider window is taken off afterwards. */

struct collector {
    counters counts;
    flags touched;   /* by the last box */
    counters *alone; /* for each query, with the lanes as points */
};

/* A box that is wholly inside or wholly outside, for every query and space, is counted at once. */
INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size) {
    counters *counts = &found->counts;
    distances least = least_distances_to(&p->at, t->boxes + node);
    flags touched = 0;
    FOR_EACH_SPACE(s) {
        touched |= is_within(counts, s, least);
    }
    found->touched = touched;
    if (!any_in_packet(touched))
        return false;

    distances greatest = greatest_distances_to(&p->at, t->boxes + node);
    if (any_in_packet(touched & !is_within_mask(counts, COMMON_MASK, greatest)))
        return true; /* most often, and the other variables need not be measured */
    flags divided = 0;
    FOR_EACH_SPACE(s) {
        divided |= is_within(counts, s, least) & !is_within(counts, s, greatest);
    }
    if (any_in_packet(divided))
        return true;
    count_if_within(counts, greatest, size);
    return false;
}

INLINE void meet(collector *found, const packet *p, const tree *t, int slot, int count) {
    UNROLL for (int i = 0; i < count; i++) {
        count_point(&found->counts, &p->at, t->points + slot + i);
    }
}

INLINE bool meets_transposed(collector *found, const packet *p, const tree *t, int leaf) {
    FOR_EACH_BIT(lane, queries_in(p, found->touched)) {
        const point query = p->queries[lane];
        counters counts = found->alone[lane];
        FOR_EACH_PART(part) {
            count_if_within(&counts, distances_to_transposed(&query, t->transposed + leaf, part),
                            1);
        }
        FOR_EACH_SPACE(s) {
            found->alone[lane].in[s] = counts.in[s];
        }
    }
    return true;
}

INLINE counters counters_of_lane(const counters *all, int lane) {
    counters own = {0};
    FOR_EACH_VARIABLE(v) {
        real_lanes reach = {all->reach.in[v]};
        own.reach.in[v] = reach.lane[lane];
    }
    return own;
}

INLINE void add_counts_made_alone(counters *counts, const counters alone[LANES]) {
    FOR_EACH_SPACE(s) {
        int_lanes sums = {counts->in[s]};
        FOR_EACH_LANE(query) {
            int_lanes parts = {alone[query].in[s]};
            FOR_EACH_LANE(lane) {
                sums.lane[query] += parts.lane[lane];
            }
        }
        counts->in[s] = sums.all;
    }
}

kernel void count_in_range(QUERY_PARAMETERS, POINT_PARAMETERS, global const real *radii,
                           int inclusive, global int *all_counts, int count_stride) {
    packet p;
    if (!take_packet(&p, QUERY_ARGUMENTS))
        return;
    tree t = tree_of(p.chunk, POINT_ARGUMENTS);
    collector found = {open_counters(&p, radii, inclusive, among_points && !windows)};
    counters alone[LANES];
    found.alone = alone;
    for (int lane = 0; LEAF_VECTORS && lane < LANES; lane++)
        alone[lane] = counters_of_lane(&found.counts, lane);
    traverse(&found, &p, &t);
    if (LEAF_VECTORS)
        add_counts_made_alone(&found.counts, alone);
    store_counts(&p, &found.counts, all_counts, count_stride);
}
