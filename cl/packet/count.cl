/* Range counts. They leave out a point itself; a wider window is taken off afterwards. */

struct collector {
    counters counts;
    exact_distances reach;
    reals margin;    /* the widest, from an inner reach to the outer one */
    flags touched;   /* by the last box */
    counters *alone; /* for each query, with the lanes as points */
};

INLINE distances reach_so_far(const collector *found) {
    return found->counts.reach[OUTER];
}

/* A box that is wholly inside or wholly outside, for every query and space, is counted at once. */
INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size) {
    counters *counts = &found->counts;
    distances least = least_distances_to(&p->at, t->boxes + node);
    flags touched = 0;
    FOR_EACH_SPACE(s) {
        touched |= is_within(counts->reach + OUTER, SPACE_MASK(s), least);
    }
    found->touched = touched;
    if (!any_in_packet(touched))
        return false;

    distances greatest = greatest_distances_to(&p->at, t->boxes + node);
    if (any_in_packet(touched & !is_within(counts->reach + INNER, COMMON_MASK, greatest)))
        return true; /* most often, and the other variables need not be measured */
    if (any_in_packet(straddles(counts, least, greatest)))
        return true;
    count_if_within(counts, greatest, size);
    return false;
}

/* Asking whether any of the points is near any reach takes half the comparisons of asking which of
 * them need settling, and the answer is nearly always no. */
INLINE uint meet(collector *found, const packet *p, const tree *t, int slot, int count) {
    counters *counts = &found->counts;
    distances each[STRIDE];
    distances_to_each(each, count, &p->at, t->points + slot);
    reals closest = INFINITY;
    UNROLL for (int i = 0; i < count; i++) {
        if (BY_COLUMN && !ADDS && !REFINES && !IS_WIDE)
            count_by_column(counts, &p->at, t->points + slot + i);
        else
            count_if_within(counts, each[i], 1);
        FOR_EACH_VARIABLE(v) {
            closest = lesser(closest, fabs(each[i].in[v] - counts->reach[INNER].in[v]));
        }
    }
    return REFINES && any_lane(closest <= found->margin) ? (2U << (count - 1)) - 1 : 0;
}

/* The point may have been counted in some of the spaces. */
INLINE void settle(collector *found, const packet *p, const tree *t, int slot) {
    const distances distance = distances_to(&p->at, t->points + slot);
    if (!any_lane(straddles(&found->counts, distance, distance)))
        return;
    count_if_within(&found->counts, distance, -1);
    count_exactly(&found->counts, &found->reach, exact_distances_at(p, t, slot));
}

#if MOST_ALONE

INLINE counters counters_of_partner(const counters *own, int partner) {
    counters its = {0};
    UNROLL for (int edge = INNER; edge <= OUTER; edge++) FOR_EACH_VARIABLE(v) {
        its.reach[edge].in[v] = PER_VARIABLE || v == 0
                                    ? from_partner(own->reach[edge].in[v], partner)
                                    : its.reach[edge].in[0];
    }
    return its;
}

INLINE bool meets_transposed(collector *found, const packet *p, const tree *t, int leaf) {
    const uint queries = partner_bits(found->touched);
    if (popcount(queries) > MOST_ALONE)
        return false;
    NO_UNROLL for (int i = 0; i < LEAF; i += PARTNERS) {
        const position held = held_point(t->points, leaf * LEAF + i);
        uint within[SPACES] = {0};
        uint unsettled = 0;
        FOR_EACH_PARTNER(partner, queries) {
            const counters its = counters_of_partner(&found->counts, partner);
            const distances distance = distances_from_partner(p, partner, &held);
            FOR_EACH_SPACE(s) {
                hand_bits_to(partner, within + s,
                             is_within(its.reach + INNER, SPACE_MASK(s), distance));
            }
            if (REFINES)
                hand_bits_to(partner, &unsettled, straddles(&its, distance, distance));
        }
        FOR_EACH_SPACE(s) found->counts.in[s] += popcount(within[s]);
        settle_each(found, p, t, leaf * LEAF + i, unsettled);
    }
    return true;
}

#else

INLINE bool meets_transposed(collector *found, const packet *p, const tree *t, int leaf) {
    FOR_EACH_BIT(lane, queries_in(p, found->touched)) {
        const point query = p->queries[p->place.lane[lane]];
        counters counts = found->alone[lane];
        FOR_EACH_PART(part) {
            count_if_within(&counts, distances_to_transposed(p, &query, t->transposed + leaf, part),
                            1);
        }
        FOR_EACH_SPACE(s) {
            found->alone[lane].in[s] = counts.in[s];
        }
    }
    return true;
}

#endif

INLINE counters counters_of_lane(const counters *all, int lane) {
    counters own = {0};
    FOR_EACH_VARIABLE(v) {
        real_lanes reach = {all->reach[INNER].in[v]};
        own.reach[INNER].in[v] = reach.lane[lane];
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

/* Each query meets the rows of its window. Where that of one lane sticks out, the others are given
 * no reach. */
INLINE void meet_windows(collector *found, const packet *p, const tree *t) {
    const int_lanes first = {p->window_first};
    const int_lanes last = {p->window_last};
    vc_window any = {INT_MAX, -1};
    vc_window all = {0, t->rows.length - 1};
    FOR_EACH_LANE(lane) {
        any =
            (vc_window){min(any.first, (int)first.lane[lane]), max(any.last, (int)last.lane[lane])};
        all =
            (vc_window){max(all.first, (int)first.lane[lane]), min(all.last, (int)last.lane[lane])};
    }
    const distances reach = found->counts.reach[INNER];
    NO_UNROLL for (int row = max(any.first, 0), stop; row <= min(any.last, t->rows.length - 1);
                   row = stop) {
        stop = max(row, row < all.first ? row : all.last) + 1;
        FOR_EACH_VARIABLE(v) {
            found->counts.reach[INNER].in[v] = in_window(p, row) ? reach.in[v] : (reals)-1;
        }
        meet_all(found, p, t, row, stop);
    }
}

/* With `discounts`, which needs the tiled scan, counts the neighbours inside the windows, and takes
 * them off the counts of an earlier launch. */
kernel void count_in_range(QUERY_PARAMETERS, POINT_PARAMETERS, global const exact *radii,
                           int inclusive, global int *all_counts, int count_stride, int discounts) {
    packet p;
    if (!take_packet(&p, QUERY_ARGUMENTS))
        return;
    tree t = tree_of(p.chunk, POINT_ARGUMENTS);
    collector found;
    found.reach = reach_of_packet(&p, radii, inclusive);
    found.counts =
        open_counters(found.reach, size_of(&p.at, counted_variables()), among_points && !windows);
    found.margin = 0;
    FOR_EACH_VARIABLE(v) {
        found.margin = greater(found.margin,
                               found.counts.reach[OUTER].in[v] - found.counts.reach[INNER].in[v]);
    }
    counters alone[LANES];
    found.alone = alone;
    for (int lane = 0; LEAF_VECTORS && lane < LANES; lane++)
        alone[lane] = counters_of_lane(&found.counts, lane);
    if (LEAF || SIFTS) {
        traverse(&found, &p, &t);
    } else {
        p.window_first = discounts ? p.window_first : (ints)0;
        p.window_last = discounts ? p.window_last : (ints)INT_MAX;
        meet_windows(&found, &p, &t);
    }
    if (LEAF_VECTORS)
        add_counts_made_alone(&found.counts, alone);
    store_counts(&p, &found.counts, all_counts, count_stride, !LEAF && !SIFTS && discounts);
}
