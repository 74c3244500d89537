/* The walk's kernel. */

/* What the walk makes of a point. Its findings are final in the lanes that are not left over. */
typedef struct {
    findings found;
    flags is_left_over;
    reals kth;       /* as measured among the listed points */
    bool can_finish; /* from the lists; see `unfinished` */
    int unsettled;
} outcome;

INLINE void count_listed(counter *c, const walker *w, const point_set *points, int own,
                         point_lists lists, global const stride *pool, bool with_other) {
    if (with_other)
        count_with_other(c, pool + lists.joint, lists.bound);
    if (points->shape.is_sorted)
        count_in_ranges(c, w, points, own);
    else if (points->shape.has_lead_lists || !points->shape.other.columns)
        count_along_lead(c, w, pool + lists.lead, lists.bound);
}

#if REFINES

/* The k-th neighbour is always in the band, in one variable at least. If nothing else is, that
 * variable's distance is the radius, and the counts are known without it. */
INLINE outcome count_around(const nearest *best, const walker *w, const point_set *points,
                            const results *out, int own, point_lists lists,
                            global const stride *pool, int version, int lanes) {
    const real kth = kth_distance(best);
    const band b = band_of_walker(w, lists, kth);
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

    /* Of the radius, the tally only asks whether it is 0. */
    outcome made = {{float64_widened(kth)}, !is_alone || out->kth_distances, kth};
    UNROLL for (int i = 0; i < VC_WALK_COUNTS; i++) made.found.counts[i] =
        out->wanted.inclusive ? c.within[i] : c.within_inner[i];
    if (is_alone && !out->wanted.inclusive)
        made.found.counts[VC_WITH_MOVING] -= is_by_lead;
    if (!is_alone)
        made.found.counts[VC_IN_LEAD] = c.within_inner[VC_IN_LEAD];
    made.can_finish = is_alone || (is_kth_clear && points->shape.has_lead_lists);
    made.unsettled = is_alone ? 0 : in_band[VC_IN_LEAD];
    return made;
}

/* Whether finish_listed will take a point that the walk could not finish. */
INLINE bool hand_on(const outcome *made, straggler point, int room, global unfinished *all,
                    global vc_walk_progress *progress) {
    const int place = made->can_finish && room > 0 ? atomic_inc(&progress->unfinished) : room;
    const lane_counts *counts = made->found.counts;
    if (place < room)
        all[place] = (unfinished){point, {counts[0], counts[1], counts[2]}, made->unsettled};
    return place < room;
}

#else

INLINE outcome count_around(const nearest *best, const walker *w, const point_set *points,
                            const results *out, int own, point_lists lists,
                            global const stride *pool, int first_version, int lanes) {
    const reals kth = kth_distance(best);
    outcome made = {findings_from(best, points, out, own, first_version, lanes),
                    kth > listed_reach(points->shape, lists.bound), kth};
    /* A straggler counts nothing here, so that the other lanes need not wait for it. */
    counter c = {reaches_for(made.found.radii, out)};
    c.reach.lead = made.is_left_over ? (reals)-1 : c.reach.lead;
    c.reach.other = made.is_left_over ? (reals)-1 : c.reach.other;
    count_listed(&c, w, points, own, lists, pool, out->wanted.index[VC_WITH_OTHER] >= 0);
    UNROLL for (int i = 0; i < VC_WALK_COUNTS; i++) made.found.counts[i] = c.within[i];
    return made;
}

#define hand_on(made, point, room, all, progress) false

#endif

/* A task takes LANES versions through `steps` points. Adjacent tasks are a slab's versions, and
 * then `abreast` adjacent points: those have nearly the same neighbours, which stay in the cache.
 * So a task's number is ((block of points * slabs + slab) * abreast + point) * SLAB + item. */
kernel void walk(int first, int end, POINT_PARAMETERS, RESULT_PARAMETERS, span slice, int abreast,
                 int steps, global const real *slabs, global const point_lists *all_lists,
                 global const stride *pool, global vc_walk_progress *progress,
                 global straggler *stragglers, int room, global unfinished *all_unfinished) {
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
        const point_lists lists = all_lists[own];
        w.own = moved_at(&w, own);
        nearest best;
        search_list(&best, &w, &points, pool + lists.joint, lists, k);
        const outcome made =
            count_around(&best, &w, &points, &out, own, lists, pool, first_version, lanes);
        const int_lanes is_left_over = {made.is_left_over};
        NO_UNROLL for (int lane = 0; lane < LANES && lane < lanes; lane++) {
            const straggler late = {lane_of(made.kth, lane), own, first_version + lane};
            if (!is_left_over.lane[lane])
                keep_findings(&made.found, lane, &points, &out, own, late.version, sums + lane);
            else if (!hand_on(&made, late, room, all_unfinished, progress))
                stragglers[atomic_inc(&progress->stragglers)] = late;
        }
    }
    NO_UNROLL for (int lane = 0; lane < LANES && lane < lanes; lane++)
        hand_in(sums[lane], &out, first_version + lane);
}
