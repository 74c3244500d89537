/* A walk that refines leaves all float64 to other kernels, since its own loops would slow down
 * beside it. This one takes the points whose k-th neighbour is known, and finishes them from their
 * lists. Few jobs need it, so it is a program of its own. */

/* The slot of the one entry that was measured at `kth`. */
INLINE int find_slot(const walker *w, global const stride *list, real kth) {
    int slot = -1;
    cursor place = cursor_at(list);
    for (real last = 0; slot < 0 && last < INFINITY;) {
        const stride_slots slots = place.slots;
        real moving[STRIDE];
        const stride_distances shared = take_stride(&place, w, moving);
        FOR_STRIDE(j) slot = farther(shared.at[j], moving[j]) == kth ? slots.at[j] : slot;
        last = shared.at[STRIDE - 1];
    }
    return max(slot, 0);
}

/* The entries in the band lie in the buckets around the place that the count in the lead names. */
INLINE void settle_lead(findings *found, unfinished left, const point_set *points, band b,
                        global const stride *list, real bound, exact reach) {
    uint first = left.counts[VC_IN_LEAD] / STRIDE;
    while (first > 0 && list[first].distances.at[0] >= bucket_floor(b.inner, bound))
        first--;
    for (uint i = first * STRIDE; left.unsettled > 0; i++, left.unsettled--) {
        while (!is_in_band(b, list[i / STRIDE].distances.at[i % STRIDE]))
            i++;
        const exact_distances to = measure_exactly(points, left.point.version, left.point.slot,
                                                   list[i / STRIDE].slots.at[i % STRIDE]);
        found->counts[VC_IN_LEAD] += to.lead <= reach;
        found->counts[VC_WITH_MOVING] -= to.lead > reach && to.moving <= reach;
    }
}

/* A task is a place in `all`. */
kernel void finish_listed(int first, int end, POINT_PARAMETERS, RESULT_PARAMETERS,
                          global const real *slabs, global const point_lists *all_lists,
                          global const stride *pool, global const vc_walk_progress *progress,
                          global const unfinished *all) {
    const int place = first + (int)get_global_id(0);
    if (place >= end || place >= progress->unfinished)
        return;
    const point_set points = {POINT_ARGUMENTS};
    const results out = {RESULT_ARGUMENTS};
    const unfinished left = all[place];
    const straggler point = left.point;
    const point_lists lists = all_lists[point.slot];
    walker w;
    w.slab = slabs + slab_start(shape, point.version);
    w.own = moved_at(&w, point.slot);

    const int kth_slot = find_slot(&w, pool + lists.joint, point.limit);
    findings found = {measure_exactly(&points, point.version, point.slot, kth_slot).joint};
    UNROLL for (int i = 0; i < VC_WALK_COUNTS; i++) found.counts[i] = left.counts[i];
    if (left.unsettled)
        settle_lead(&found, left, &points, band_of_walker(&w, lists, point.limit),
                    pool + lists.lead, lists.bound, reach_of(found.kth, wanted.inclusive));
    keep_alone(&found, &points, &out, point.slot, point.version);
}
