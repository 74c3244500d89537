/* The k nearest neighbours of each query. The space is one variable. */

enum { CHAIN_STEPS = K * (ROWS ? 3 : 1) };

struct collector {
    nearest best;
    flags touched; /* by the last box */
};

/* The lowest row prunes among equal points, where the distance cannot. */
INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size) {
    reals least = least_distances_to(&p->at, t->boxes + node).in[0];
    found->touched = beats_kth(&found->best, least, ROWS ? t->lowest_rows[node] : 0);
    return any_in_packet(found->touched);
}

INLINE void offer(collector *found, const packet *p, const tree *t, int slot, int count) {
    reals distance[STRIDE];
    reals least = INFINITY;
    UNROLL for (int i = 0; i < count; i++) {
        distance[i] = distances_to(&p->at, t->points + slot + i).in[0];
        least = i == 0 ? distance[i] : lesser(least, distance[i]);
    }
    if (!any_lane(may_matter(kth_distance(&found->best), least)))
        return;

    /* A short chain costs less than a mispredicted branch around it. */
    const bool is_cheap = K > 0 && CHAIN_STEPS <= 8;
    UNROLL for (int i = 0; i < count; i++) {
        if (!is_cheap && !any_lane(may_matter(kth_distance(&found->best), distance[i])))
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
        offer(found, p, t, slot + lowest_bit(reached), 1);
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
        const point query = p->queries[lane];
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
    close_nearest(&found.best, &p, k, lists, row_lists);
}
