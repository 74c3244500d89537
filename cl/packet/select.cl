/* The k-th distance alone, for large k and in no memory: bisection on range counts. Each count also
 * bounds the distances next to its radius, so the interval closes on a distance that exists. */

struct collector {
    reals radius;
    ints inside;
    reals below; /* no distance inside the radius is larger */
    reals above; /* no distance outside it is smaller */
    bool has_windows;
};

/* A whole box can be counted only where no window might cover part of it. */
INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size) {
    reals least = least_distances_to(&p->at, t->boxes + node).in[0];
    reals greatest = greatest_distances_to(&p->at, t->boxes + node).in[0];
    flags touches = least <= found->radius;
    if (any_in_packet(found->has_windows ? touches : touches & (greatest > found->radius)))
        return true;
    found->inside = touches ? found->inside + size : found->inside;
    found->below = touches ? greater(found->below, greatest) : found->below;
    found->above = touches ? found->above : lesser(found->above, least);
    return false;
}

INLINE void meet(collector *found, const packet *p, const tree *t, int slot, int count) {
    UNROLL for (int i = 0; i < count; i++) {
        reals distance = distances_to(&p->at, t->points + slot + i).in[0];
        if (found->has_windows)
            distance = in_window(p, row_in(t, slot + i)) ? (reals)INFINITY : distance;
        flags within = distance <= found->radius;
        found->inside = within ? found->inside + 1 : found->inside;
        found->below = within ? greater(found->below, distance) : found->below;
        found->above = within ? found->above : lesser(found->above, distance);
    }
}

INLINE bool meets_transposed(collector *found, const packet *p, const tree *t, int leaf) {
    return false;
}

/* Halving the bits finds the scale first, whatever it is. The result is below `high`, or equal to
 * both ends. */
INLINE reals midway(reals low, reals high) {
    real_lanes from = {low};
    real_lanes to = {high};
    FOR_EACH_LANE(lane) {
        whole bits = as_whole(from.lane[lane]);
        from.lane[lane] = as_real(bits + (as_whole(to.lane[lane]) - bits) / 2);
    }
    return from.all;
}

/* Takes the parameters of find_nearest, and makes no lists. */
kernel void select_kth(QUERY_PARAMETERS, POINT_PARAMETERS, int k, global real *lists,
                       global int *row_lists, global real *kth_distances) {
    packet p;
    if (!take_packet(&p, QUERY_ARGUMENTS))
        return;
    tree t = tree_of(p.chunk, POINT_ARGUMENTS);
    int rank = k + (among_points && !windows); /* without windows, a point counts itself */
    reals low = 0;
    reals high = INFINITY;
    while (any_in_packet(low < high)) {
        flags open = low < high;
        collector found = {open ? midway(low, high) : (reals)-1, 0, 0, INFINITY, windows != 0};
        traverse(&found, &p, &t);
        high = open & (found.inside >= rank) ? found.below : high;
        low = open & (found.inside < rank) ? found.above : low;
    }
    store_reals(&p, high, kth_distances, 1, 0);
}
