/* The k nearest neighbours of each query. The space is one variable. */

struct collector {
    nearest best;
};

/* The lowest row prunes among equal points, where the distance cannot. */
INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size) {
    reals least = least_distances_to(&p->at, t->boxes + node).in[0];
    return any_in_packet(beats_kth(&found->best, least, ROWS ? t->lowest_rows[node] : 0));
}

INLINE flags may_matter(const collector *found, reals distance) {
    reals kth = kth_distance(&found->best);
    return ROWS ? distance <= kth : distance < kth;
}

INLINE void offer(collector *found, const packet *p, const tree *t, int slot, int count) {
    reals distance[STRIDE];
    reals least = INFINITY;
    UNROLL for (int i = 0; i < count; i++) {
        distance[i] = distances_to(&p->at, t->points + slot + i).in[0];
        least = i == 0 ? distance[i] : lesser(least, distance[i]);
    }
    if (!any_lane(may_matter(found, least)))
        return;

    /* A short chain costs less than a mispredicted branch around it. */
    const bool is_cheap = K > 0 && K * (ROWS ? 3 : 1) <= 8;
    UNROLL for (int i = 0; i < count; i++) {
        if (!is_cheap && !any_lane(may_matter(found, distance[i])))
            continue;
        int row = row_in(t, slot + i);
        keep_if_nearer(&found->best, in_window(p, row) ? (reals)INFINITY : distance[i], row);
    }
}

/* A GPU has no instruction for the greater of two doubles. With many columns most points are out of
 * reach, which comparisons alone can show. */
INLINE void meet(collector *found, const packet *p, const tree *t, int slot, int count) {
    if (!BY_COLUMN || EUCLIDEAN || PRECISION == 32 || COLUMNS < 4) {
        offer(found, p, t, slot, count);
        return;
    }
    const distances reach = {{kth_distance(&found->best)}};
    int reached = 0;
    UNROLL for (int i = 0; i < count; i++) {
        reached |= any_lane(reaches_point(&p->at, t->points + slot + i, &reach, 1)) << i;
    }
    for (; reached; reached &= reached - 1)
        offer(found, p, t, slot + 31 - clz(reached & -reached), 1);
}

/* Where there are fewer than k neighbours, the last distances are infinite. */
kernel void find_nearest(QUERY_PARAMETERS, POINT_PARAMETERS, int k, global real *lists,
                         global int *row_lists, global real *kth_distances) {
    packet p;
    if (!take_packet(&p, QUERY_ARGUMENTS))
        return;
    tree t = tree_of(p.chunk, POINT_ARGUMENTS);
    collector found;
    if (lists)
        fetch_rows_early(&p, lists, k * sizeof *lists);
    if (ROWS)
        fetch_rows_early(&p, row_lists, k * sizeof *row_lists);
    if (kth_distances)
        fetch_rows_early(&p, kth_distances, sizeof *kth_distances);
    open_nearest(&found.best, &p, k, lists, row_lists);
    traverse_outwards(&found, &p, &t, among_points);
    if (kth_distances)
        store_reals(&p, kth_distance(&found.best), kth_distances, 1, 0);
    close_nearest(&found.best, &p, lists, row_lists);
}
