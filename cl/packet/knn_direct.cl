/* Collects the k nearest by offering each point to all lanes as it is met. */

#if !FILTERS

enum { CHAIN_STEPS = K * (ROWS ? 3 : 1) };

struct collector {
    nearest best;
    flags touched; /* by the last box */
};

INLINE void open_collector(collector *found, const packet *p, const tree *t, int home,
                           exact farthest) {
}

INLINE distances reach_so_far(const collector *found) {
    distances reach = {{reaches_of(kth_distance(&found->best), ROWS)}};
    return reach;
}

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
                distances_to_transposed(p, &query, t->transposed + leaf, part).in[0];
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
