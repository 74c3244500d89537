/* The k nearest neighbours of each query. The space is one variable. */

enum { CHAIN_STEPS = K * (ROWS ? 3 : 1) };

struct collector {
    nearest best;
    flags touched; /* by the last box */
    reals size;    /* of the query */
    reals bound;   /* a filter's: no point that is measured beyond it matters */
};

INLINE distances reach_so_far(const collector *found) {
    distances reach = {{FILTERS ? found->bound : (reals)kth_distance(&found->best)}};
    return reach;
}

#if FILTERS

INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size) {
    real least = least_distances_to(&p->at, t->boxes + node).in[0];
    return any_in_packet((least <= found->bound) & beats_kth(&found->best,
                                                             IS_COARSE ? (exact)0 : (exact)least,
                                                             ROWS ? t->lowest_rows[node] : 0));
}

INLINE uint meet(collector *found, const packet *p, const tree *t, int slot, int count) {
    const distances reach = reach_so_far(found);
    distances each[STRIDE];
    distances_to_each(each, count, &p->at, t->points + slot);
    uint near = 0;
    UNROLL for (int i = 0; i < count; i++) {
        bool is_near = LACKS_MINIMUM && !EUCLIDEAN && !IS_WIDE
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

/* Gets a first bound from the points beside the query, so that not all of those are settled. */
INLINE void scout(collector *found, const packet *p, const tree *t) {
#if K > 0 && K <= 8 && (REFINES || !EUCLIDEAN)
    enum { POINTS = 32 };
    real nearest[K];
    UNROLL for (int i = 0; i < K; i++) nearest[i] = INFINITY;
    const int first = p->slot / POINTS * POINTS;
    _Pragma("unroll 2") for (int slot = first; slot < min(first + POINTS, t->rows.length); slot++) {
        real distance = distances_to(&p->at, t->points + slot).in[0];
        distance = in_window(p, row_in(t, slot)) ? INFINITY : distance;
        UNROLL for (int i = K - 1; i > 0; i--) nearest[i] =
            lesser(nearest[i], greater(nearest[i - 1], distance));
        nearest[0] = lesser(nearest[0], distance);
    }
    found->bound = bounds_of(at_most(nearest[K - 1], found->size), found->size).outer;
#endif
}

INLINE bool meets_transposed(collector *found, const packet *p, const tree *t, int leaf) {
    return false;
}

#else

/* The lowest row prunes among equal points, where the distance cannot. */
INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size) {
    reals least = least_distances_to(&p->at, t->boxes + node).in[0];
    found->touched = beats_kth(&found->best, least, ROWS ? t->lowest_rows[node] : 0);
    return any_in_packet(found->touched);
}

INLINE void offer(collector *found, const packet *p, const tree *t, int slot, reals distance) {
    /* A short chain costs less than a mispredicted branch around it. */
    const bool is_cheap = K > 0 && CHAIN_STEPS <= 8;
    if (!is_cheap && !any_lane(may_matter(kth_distance(&found->best), distance)))
        return;
    int row = row_in(t, slot);
    keep_if_nearer(&found->best, in_window(p, row) ? (reals)INFINITY : distance, row);
}

INLINE uint meet(collector *found, const packet *p, const tree *t, int slot, int count) {
    distances each[STRIDE];
    distances_to_each(each, count, &p->at, t->points + slot);
    reals least = INFINITY;
    UNROLL for (int i = 0; i < count; i++) {
        least = i == 0 ? each[i].in[0] : lesser(least, each[i].in[0]);
    }
    if (!any_lane(may_matter(kth_distance(&found->best), least)))
        return 0;

    if (!IS_WIDE) {
        UNROLL for (int i = 0; i < count; i++) offer(found, p, t, slot + i, each[i].in[0]);
        return 0;
    }
    reals in_memory[STRIDE]; /* so that the chain is compiled once */
    UNROLL for (int i = 0; i < count; i++) in_memory[i] = each[i].in[0];
    NO_UNROLL for (int i = 0; i < count; i++) offer(found, p, t, slot + i, in_memory[i]);
    return 0;
}

INLINE void settle(collector *found, const packet *p, const tree *t, int slot) {
}

INLINE void offer_to_lane(collector *found, const packet *p, int lane, real distance, int row) {
    int_lanes numbers;
    FOR_EACH_LANE(each) {
        numbers.lane[each] = min(each, p->lanes - 1); /* idle lanes repeat the last */
    }
    flags takes = (numbers.all == (ints)lane) & !in_window(p, row);
    keep_if_nearer(&found->best, takes ? (reals)distance : (reals)INFINITY, row);
}

/* A leaf that most queries reach has many newcomers, and a packet keeps them for all at once. That
 * counts the more, the longer the chain. */
INLINE bool meets_transposed(collector *found, const packet *p, const tree *t, int leaf) {
    uint lanes = queries_in(p, found->touched);
    if (popcount(lanes) > (CHAIN_STEPS > 16 ? LANES / 4 : LANES * 3 / 4))
        return false;
    const real_lanes kth = {kth_distance(&found->best)};
    FOR_EACH_BIT(lane, lanes) {
        const point query = p->queries[p->place.lane[lane]];
        union {
            reals of_part[LEAF_VECTORS + 1];
            real of_slot[LEAF + 1];
        } distance;
        ulong nearer = 0;
        FOR_EACH_PART(part) {
            distance.of_part[part] =
                distances_to_transposed(&query, t->transposed + leaf, part).in[0];
            nearer |= (ulong)lane_bits(may_matter(kth.lane[lane], distance.of_part[part]))
                      << part * LANES;
        }
        FOR_EACH_BIT(i, nearer) {
            offer_to_lane(found, p, lane, distance.of_slot[i], row_in(t, leaf * LEAF + i));
        }
    }
    return true;
}

#endif

/* Where there are fewer than k neighbours, the last distances are infinite. */
kernel void find_nearest(QUERY_PARAMETERS, POINT_PARAMETERS, int k, global exact *lists,
                         global int *row_lists, global exact *kth_distances) {
    packet p;
    if (!take_packet(&p, QUERY_ARGUMENTS))
        return;
    tree t = tree_of(p.chunk, POINT_ARGUMENTS);
    collector found;
    found.size = sizes_of(&p.at).in[0];
    found.bound = INFINITY;
    if (lists)
        fetch_rows_early(&p, lists, k * sizeof *lists);
    if (ROWS)
        fetch_rows_early(&p, row_lists, k * sizeof *row_lists);
    if (kth_distances)
        fetch_rows_early(&p, kth_distances, sizeof *kth_distances);
#if FILTERS
    if (among_points)
        scout(&found, &p, &t);
#endif
#if LOCAL_HEAPS
    local neighbour heaps[K + 1][LOCAL_HEAPS];
    found.best.heap = heaps[0] + get_local_id(0);
#endif
    open_nearest(&found.best, &p, k, lists, row_lists);
    traverse_outwards(&found, &p, &t, among_points);
    if (kth_distances)
        store_exacts(&p, kth_distance(&found.best), kth_distances, 1, 0);
    close_nearest(&found.best, &p, k, lists, row_lists);
}
