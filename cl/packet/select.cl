/* The k-th distance alone, for large k and in no memory: bisection on range counts. Each count also
 * bounds the distances next to its radius, so the interval closes on a distance that exists. */

struct collector {
    exacts radius;
    bounds near;
    bool has_windows;
    ints inside;
    reals below; /* no distance that was measured inside the radius is larger */
    reals above; /* none that was measured outside it is smaller */
    exacts settled_below, settled_above; /* the same for those that were settled */
};

/* A whole box can be counted only where no window might cover part of it. */
INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size) {
    reals least = least_distances_to(&p->at, t->boxes + node).in[0];
    reals greatest = greatest_distances_to(&p->at, t->boxes + node).in[0];
    flags touches = least <= found->near.outer;
    if (any_in_packet(found->has_windows ? touches : touches & (greatest > found->near.inner)))
        return true;
    found->inside = touches ? found->inside + size : found->inside;
    found->below = touches ? greater(found->below, greatest) : found->below;
    found->above = touches ? found->above : lesser(found->above, least);
    return false;
}

INLINE uint meet(collector *found, const packet *p, const tree *t, int slot, int count) {
    distances each[STRIDE];
    distances_to_each(each, count, &p->at, t->points + slot);
    uint unsettled = 0;
    UNROLL for (int i = 0; i < count; i++) {
        reals distance = each[i].in[0];
        if (found->has_windows)
            distance = in_window(p, row_in(t, slot + i)) ? (reals)INFINITY : distance;
        flags within = distance <= found->near.inner;
        flags near = REFINES ? distance <= found->near.outer : within;
        found->inside = within ? found->inside + 1 : found->inside;
        found->below = within ? greater(found->below, distance) : found->below;
        found->above = near ? found->above : lesser(found->above, distance);
        unsettled |= any_lane(near & !within) ? 1U << i : 0;
    }
    return unsettled;
}

INLINE void settle(collector *found, const packet *p, const tree *t, int slot) {
    exacts distance = exact_distances_at(p, t, slot).in[0];
    if (found->has_windows)
        distance = in_window(p, row_in(t, slot)) ? (exacts)EXACT_INFINITY : distance;
    flags within = distance <= found->radius;
    found->inside = within ? found->inside + 1 : found->inside;
    found->settled_below =
        within ? exact_greater(found->settled_below, distance) : found->settled_below;
    found->settled_above =
        within ? found->settled_above : exact_lesser(found->settled_above, distance);
}

INLINE bool meets_transposed(collector *found, const packet *p, const tree *t, int leaf) {
    return false;
}

/* Halving the bits finds the scale first, whatever it is. The result is below `high`, or equal to
 * both ends. */
INLINE exacts midway(exacts low, exacts high) {
    exact_lanes from = {low};
    exact_lanes to = {high};
    FOR_EACH_LANE(lane) {
        long bits = exact_bits(from.lane[lane]);
        from.lane[lane] = exact_of_bits(bits + (exact_bits(to.lane[lane]) - bits) / 2);
    }
    return from.all;
}

/* Takes the parameters of find_nearest, but makes no lists and has no upper bound. */
kernel void select_kth(QUERY_PARAMETERS, POINT_PARAMETERS, int k, global exact *lists,
                       global int *row_lists, global exact *kth_distances, exact farthest) {
    packet p;
    if (!take_packet(&p, QUERY_ARGUMENTS))
        return;
    tree t = tree_of(p.chunk, POINT_ARGUMENTS);
    const reals size = size_of(&p.at, 1);
    int rank = k + (among_points && !windows); /* without windows, a point counts itself */
    exacts low = 0;
    exacts high = EXACT_INFINITY;
    while (any_in_packet(low < high)) {
        flags open = low < high;
        exacts radius = open ? midway(low, high) : (exacts)-1;
        collector found = {radius, bounds_of(radius, size), windows != 0, 0, 0, INFINITY,
                           0,      EXACT_INFINITY};
        traverse(&found, &p, &t);
        exacts below = exact_greater(at_most(found.below, size), found.settled_below);
        exacts above = exact_lesser(at_least(found.above, size), found.settled_above);
#if REFINES /* the margin can put them on the wrong side of the radius */
        below = min(below, radius);
        above = max(above, radius + 1);
#endif
        high = open & (found.inside >= rank) ? below : high;
        low = open & (found.inside < rank) ? above : low;
    }
    store_exacts(&p, high, kth_distances, 1, 0);
}
