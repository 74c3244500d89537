/* Range counts. They leave out a point itself; a wider window is taken off afterwards. */

struct collector {
    counters counts;
};

/* A box that is wholly inside or wholly outside, for every query and space, is counted at once. */
INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size) {
    counters *counts = &found->counts;
    distances least = least_distances_to(&p->at, t->boxes + node);
    flags touched = 0;
    FOR_EACH_SPACE(s) {
        touched |= is_within(counts, s, least);
    }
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

kernel void count_in_range(QUERY_PARAMETERS, POINT_PARAMETERS, global const real *radii,
                           int inclusive, global int *all_counts, int count_stride) {
    packet p;
    if (!take_packet(&p, QUERY_ARGUMENTS))
        return;
    tree t = tree_of(p.chunk, POINT_ARGUMENTS);
    collector found = {open_counters(&p, radii, inclusive, among_points && !windows)};
    traverse(&found, &p, &t);
    store_counts(&p, &found.counts, all_counts, count_stride);
}
