/* Lists each query's neighbours within its radius, in the order in which they are met. The space is
 * one variable. */

struct collector {
    exacts reach;
    bounds near;
    flags touched; /* by the last box */
    global int *lists[LANES];
    int room[LANES], count[LANES];
};

INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size) {
    found->touched = least_distances_to(&p->at, t->boxes + node).in[0] <= found->near.outer;
    return any_in_packet(found->touched);
}

/* A list that has no room left is only counted on. */
INLINE void append(collector *found, int lane, int row) {
    const int place = found->count[lane]++;
    if (place < found->room[lane])
        found->lists[lane][place] = row;
}

INLINE uint meet(collector *found, const packet *p, const tree *t, int slot, int count) {
    distances each[STRIDE];
    distances_to_each(each, count, &p->at, t->points + slot);
    uint unsettled = 0;
    UNROLL for (int i = 0; i < count; i++) {
        const flags within = each[i].in[0] <= found->near.outer;
        if (FILTERS) {
            unsettled |= any_lane(within) ? 1U << i : 0;
        } else if (any_lane(within)) {
            const int row = row_in(t, slot + i);
            FOR_EACH_BIT(lane, lane_bits(within & !in_window(p, row))) append(found, lane, row);
        }
    }
    return unsettled;
}

/* Behind a filter a work-item has one query. */
INLINE void settle(collector *found, const packet *p, const tree *t, int slot) {
    const int row = row_in(t, slot);
    if (any_lane(in_window(p, row)))
        return;
    if (!IS_COARSE || any_lane(distances_to(&p->at, t->points + slot).in[0] <= found->near.inner) ||
        any_lane(exact_distances_at(p, t, slot).in[0] <= found->reach))
        append(found, 0, row);
}

#if MOST_ALONE

INLINE bool meets_transposed(collector *found, const packet *p, const tree *t, int leaf) {
    return filters_alone(found, p, t, leaf, found->touched, &found->near.outer);
}

#else

INLINE bool meets_transposed(collector *found, const packet *p, const tree *t, int leaf) {
    const real_lanes reach = {found->near.outer};
    const int_lanes window_first = {p->window_first};
    const int_lanes window_last = {p->window_last};
    FOR_EACH_BIT(lane, queries_in(p, found->touched)) {
        const point query = p->queries[p->place.lane[lane]];
        ulong within = 0;
        FOR_EACH_PART(part) {
            const reals distance =
                distances_to_transposed(p, &query, t->transposed + leaf, part).in[0];
            within |= (ulong)lane_bits(distance <= reach.lane[lane]) << part * LANES;
        }
        /* The next row overwrites one that lies in the window, which spares a branch. */
        global int *list = found->lists[lane];
        const int room = found->room[lane];
        int count = found->count[lane];
        FOR_EACH_BIT(i, within) {
            const int row = row_in(t, leaf * LEAF + i);
            if (count < room)
                list[count] = row;
            count += (row < window_first.lane[lane]) | (row > window_last.lane[lane]);
        }
        found->count[lane] = count;
    }
    return true;
}

#endif

/* Without `offsets` it only counts. */
kernel void list_in_range(QUERY_PARAMETERS, POINT_PARAMETERS, global const exact *radii,
                          int inclusive, int later_rows_only, global const long *offsets,
                          global int *rows, global int *counts) {
    packet p;
    if (!take_packet(&p, QUERY_ARGUMENTS))
        return;
    p.window_first = later_rows_only ? (ints)INT_MIN : p.window_first;
    tree t = tree_of(p.chunk, POINT_ARGUMENTS);
    collector found;
    found.reach = reaches_of(load_exacts(&p, radii, 1, 0), inclusive);
    found.near = bounds_of(found.reach, size_of(&p.at, 1));
    FOR_EACH_LANE(lane) {
        const int query = p.index.lane[lane];
        const bool has_list = offsets && lane < p.lanes;
        found.lists[lane] = rows + (has_list ? offsets[query] - offsets[0] : 0);
        found.room[lane] = has_list ? offsets[query + 1] - offsets[query] : 0;
        found.count[lane] = 0;
        for (int place = 0; NATIVE_CPU && place < min(found.room[lane] + 15, 64); place += 16)
            fetch_early(found.lists[lane] + place);
    }
    traverse(&found, &p, &t);
    FOR_EACH_LANE(lane) {
        if (lane < p.lanes)
            counts[p.index.lane[lane]] = found.count[lane];
    }
}
