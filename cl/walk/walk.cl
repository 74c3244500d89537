/* The walk's kernel. */

INLINE findings walk_point(const walker *w, const point_set *points, const results *out, int own,
                           vc_lists lists, global const stride *pool, int first_version,
                           int lanes) {
    nearest best;
    search_list(&best, w, points, pool + lists.joint, lists, out->k);
    findings found = findings_from(&best, points, out, own, first_version, lanes);

    /* A straggler counts nothing here, so that the other lanes need not wait for it. */
    const flags straggles = found.kth > listed_reach(points->shape, lists.bound);
    triple reach = reaches_for(found.radii, out);
    reach.lead = straggles ? (reals)-1 : reach.lead;
    reach.other = straggles ? (reals)-1 : reach.other;
    if (out->wanted.index[VC_WITH_OTHER] >= 0)
        count_with_other(&found, pool + lists.joint, lists.bound, reach);
    if (out->wanted.index[VC_IN_LEAD] < 0 && out->wanted.index[VC_WITH_MOVING] < 0)
        return found;
    if (points->shape.is_sorted)
        count_in_ranges(&found, w, points, own, reach);
    else
        count_along_lead(&found, w, pool + lists.lead, lists.bound, reach);
    return found;
}

/* A task takes LANES versions through `steps` points. Adjacent tasks are a slab's versions, and
 * then `abreast` adjacent points: those have nearly the same neighbours, which stay in the cache.
 * So a task's number is ((block of points * slabs + slab) * abreast + point) * SLAB + item. */
kernel void walk(int first, int end, POINT_PARAMETERS, RESULT_PARAMETERS, span slice, int abreast,
                 int steps, global const real *slabs, global const vc_lists *all_lists,
                 global const stride *pool, global vc_walk_progress *progress,
                 global straggler *stragglers) {
    task t;
    if (!take_task(&t, first, end, abreast * SLAB, 0, 0))
        return;
    const point_set points = {POINT_ARGUMENTS};
    const results out = {RESULT_ARGUMENTS};
    const int slab_count = divide_up(shape.versions, SLAB_VERSIONS);
    const int first_version = t.chunk % slab_count * SLAB_VERSIONS + t.index % SLAB * LANES;
    const int lanes = min(shape.versions - first_version, LANES);
    if (lanes <= 0)
        return;
    const int start = slice.start + t.chunk / slab_count * abreast * steps;
    const int stop = min(start + abreast * steps, slice.start + slice.length);

    vc_tally sums[LANES] = {0};
    walker w;
    w.slab = (global const reals *)(slabs + slab_start(shape, first_version));
    KEEP_POINTER(w.slab);
    for (int own = start + t.index / SLAB; own < stop; own += abreast) {
        const vc_lists lists = all_lists[own];
        w.own = moved_at(&w, own);
        const findings found =
            walk_point(&w, &points, &out, own, lists, pool, first_version, lanes);
        NO_UNROLL for (int lane = 0; lane < LANES && lane < lanes; lane++) {
            const straggler late = {lane_of(found.kth, lane), own, first_version + lane};
            if (late.limit > listed_reach(shape, lists.bound))
                stragglers[atomic_inc(&progress->stragglers)] = late;
            else
                keep_findings(&found, lane, &points, &out, own, late.version, sums + lane);
        }
    }
    NO_UNROLL for (int lane = 0; lane < LANES && lane < lanes; lane++)
        hand_in(sums[lane], &out, first_version + lane);
}
