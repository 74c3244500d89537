/* Collects the k nearest behind a filter: a point that is measured beyond a bound is ruled out, and
 * the others are settled. It stands in for knn_direct.cl. LANES is 1. */

#if FILTERS

struct collector {
    nearest best;
    real size;     /* of the query */
    real bound;    /* no point that is measured beyond it matters */
    flags touched; /* by the last box */
};

INLINE distances reach_so_far(const collector *found) {
    distances reach = {{found->bound}};
    return reach;
}

/* Where the k-th distance is as small as a box can promise, its lowest row may still prune it. */
INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size) {
    real least = least_distances_to(&p->at, t->boxes + node).in[0];
    found->touched =
        (least <= found->bound) & beats_kth(&found->best, IS_COARSE ? (exact)0 : (exact)least,
                                            ROWS ? t->lowest_rows[node] : 0);
    return any_in_packet(found->touched);
}

INLINE uint meet(collector *found, const packet *p, const tree *t, int slot, int count) {
    const distances reach = reach_so_far(found);
    distances each[STRIDE];
    distances_to_each(each, count, &p->at, t->points + slot);
    uint near = 0;
    UNROLL for (int i = 0; i < count; i++) {
        bool is_near = LACKS_MINIMUM && !ADDS && !IS_WIDE
                           ? reaches_point(&p->at, t->points + slot + i, &reach, 1)
                           : each[i].in[0] <= found->bound;
        near |= is_near ? 1U << i : 0;
    }
    return near;
}

INLINE void settle(collector *found, const packet *p, const tree *t, int slot) {
    int row = row_in(t, slot);
    exact distance = exact_distances_at(p, t, slot).in[0];
    keep_if_nearer(&found->best, in_window(p, row) ? EXACT_INFINITY : distance, row);
    bounds near = bounds_of(reach_of(kth_distance(&found->best), ROWS), found->size);
    found->bound = lesser(found->bound, near.outer);
}

/* The points beside the query give a first bound, so that not all of them are settled. */
INLINE void open_collector(collector *found, const packet *p, const tree *t, int home,
                           exact farthest) {
    found->size = size_of(&p->at, 1);
    found->bound = bounds_of(farthest, found->size).outer;
#if K > 0 && K <= 8 && (REFINES || !SQUARES)
    enum { POINTS = 32 };
    if (home < 0)
        return;
    real least[K];
    UNROLL for (int i = 0; i < K; i++) least[i] = INFINITY;
    const int first = home / POINTS * POINTS;
    _Pragma("unroll 2") for (int slot = first; slot < min(first + POINTS, t->rows.length); slot++) {
        real distance = distances_to(&p->at, t->points + slot).in[0];
        distance = in_window(p, row_in(t, slot)) ? INFINITY : distance;
        UNROLL for (int i = K - 1; i > 0; i--) {
            least[i] = lesser(least[i], greater(least[i - 1], distance));
        }
        least[0] = lesser(least[0], distance);
    }
    found->bound =
        lesser(found->bound, bounds_of(at_most(least[K - 1], found->size), found->size).outer);
#endif
}

INLINE bool meets_transposed(collector *found, const packet *p, const tree *t, int leaf) {
    return filters_alone(found, p, t, leaf, found->touched, &found->bound);
}

#endif
