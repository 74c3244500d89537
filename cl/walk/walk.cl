/* The walk's kernel. */

/* What the walk makes of a point. Its findings hold only in the lanes that do not straggle. */
typedef struct {
    findings found;
    flags straggles;
    reals kth; /* as measured among the listed points */
} outcome;

INLINE void count_listed(counter *c, const walker *w, const point_set *points, int own,
                         vc_lists lists, global const stride *pool, bool with_other) {
    if (with_other)
        count_with_other(c, pool + lists.joint, lists.bound);
    if (points->shape.is_sorted)
        count_in_ranges(c, w, points, own);
    else if (points->shape.has_lead_lists || !points->shape.other.columns)
        count_along_lead(c, w, pool + lists.lead, lists.bound);
}

#if REFINES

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

/* Measures a lead list's entries in the band exactly. So far they count as within reach where the
 * lead goes with the moving variable. */
INLINE void settle_lead(findings *found, const counter *c, const point_set *points, int own,
                        int version, global const stride *list, int bound, exact reach) {
    const band b = {c->inner, c->reach.lead};
    uint first = c->within_inner[VC_IN_LEAD] / STRIDE;
    while (first > 0 && list[first].distances.at[0] >= bucket_floor(b.inner, bound))
        first--;
    found->counts[VC_IN_LEAD] = c->within_inner[VC_IN_LEAD];
    int left = c->within[VC_IN_LEAD] - c->within_inner[VC_IN_LEAD];
    for (uint i = first * STRIDE; left > 0; i++, left--) {
        while (!is_in_band(b, list[i / STRIDE].distances.at[i % STRIDE]))
            i++;
        const exact_distances to =
            measure_exactly(points, version, own, list[i / STRIDE].slots.at[i % STRIDE]);
        found->counts[VC_IN_LEAD] += to.lead <= reach;
        found->counts[VC_WITH_MOVING] -= to.lead > reach && to.moving <= reach;
    }
}

/* The k-th neighbour is always in the band, in one variable at least. If nothing else is, that
 * variable's distance is the radius, and the counts are known without it. */
INLINE outcome count_around(const nearest *best, const walker *w, const point_set *points,
                            const results *out, int own, vc_lists lists, global const stride *pool,
                            int version, int lanes) {
    const real kth = kth_distance(best);
    real size = lists.size;
    for (int column = 0; column < MOVING_COLUMNS; column++)
        size = fmax(size, fabs(w->own.at[column]));
    const band b = band_around(kth, size);
    const bool is_listed = b.outer <= listed_reach(points->shape, lists.bound);
    const real reach = is_listed && b.inner > 0 ? b.outer : -1;
    counter c = {{reach, reach, reach}, fmin(b.inner, reach)};
    const bool has_other = points->shape.other.columns > 0;
    count_listed(&c, w, points, own, lists, pool, has_other);

    int in_band[VC_WALK_COUNTS];
    UNROLL for (int i = 0; i < VC_WALK_COUNTS; i++) in_band[i] = c.within[i] - c.within_inner[i];
    const int is_by_lead = in_band[VC_WITH_MOVING] == 0 && (!has_other || has_lead_bit(kth));
    const bool is_kth_clear =
        in_band[VC_WITH_MOVING] + (has_other ? in_band[VC_WITH_OTHER] : in_band[VC_IN_LEAD]) == 1;
    const bool is_alone = is_kth_clear && in_band[VC_IN_LEAD] == is_by_lead;
    /* Most others that get into a band do so in the lead alone, and are easily found there. */
    const bool settles_lead = is_kth_clear && !is_alone && points->shape.has_lead_lists;

    /* The tally only asks whether the radius is 0. */
    outcome made = {{float64_widened(kth)}, !is_alone && !settles_lead, kth};
    if (settles_lead || (is_alone && out->kth_distances))
        made.found.kth =
            measure_exactly(points, version, own, find_slot(w, pool + lists.joint, kth)).joint;
    const int inclusive = out->wanted.inclusive;
    UNROLL for (int i = 0; i < VC_WALK_COUNTS; i++) made.found.counts[i] =
        inclusive ? c.within[i] : c.within_inner[i];
    if (settles_lead)
        settle_lead(&made.found, &c, points, own, version, pool + lists.lead, lists.bound,
                    reach_of(made.found.kth, inclusive));
    else if (!inclusive)
        made.found.counts[VC_WITH_MOVING] -= is_by_lead;
    return made;
}

#else

INLINE outcome count_around(const nearest *best, const walker *w, const point_set *points,
                            const results *out, int own, vc_lists lists, global const stride *pool,
                            int first_version, int lanes) {
    const reals kth = kth_distance(best);
    outcome made = {findings_from(best, points, out, own, first_version, lanes),
                    kth > listed_reach(points->shape, lists.bound), kth};
    /* A straggler counts nothing here, so that the other lanes need not wait for it. */
    counter c = {reaches_for(made.found.radii, out)};
    c.reach.lead = made.straggles ? (reals)-1 : c.reach.lead;
    c.reach.other = made.straggles ? (reals)-1 : c.reach.other;
    count_listed(&c, w, points, own, lists, pool, out->wanted.index[VC_WITH_OTHER] >= 0);
    UNROLL for (int i = 0; i < VC_WALK_COUNTS; i++) made.found.counts[i] = c.within[i];
    return made;
}

#endif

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
        nearest best;
        search_list(&best, &w, &points, pool + lists.joint, lists, k);
        const outcome made =
            count_around(&best, &w, &points, &out, own, lists, pool, first_version, lanes);
        const int_lanes straggles = {made.straggles};
        NO_UNROLL for (int lane = 0; lane < LANES && lane < lanes; lane++) {
            const straggler late = {lane_of(made.kth, lane), own, first_version + lane};
            if (straggles.lane[lane])
                stragglers[atomic_inc(&progress->stragglers)] = late;
            else
                keep_findings(&made.found, lane, &points, &out, own, late.version, sums + lane);
        }
    }
    NO_UNROLL for (int lane = 0; lane < LANES && lane < lanes; lane++)
        hand_in(sums[lane], &out, first_version + lane);
}
