/* The stragglers' kernel. */

#if !REFINES

INLINE void count_if_near(findings *found, triple to, triple reach, int weight) {
    const flags is_near = to.lead <= reach.lead;
    count_where(&found->counts[VC_IN_LEAD], is_near, weight);
    count_where(&found->counts[VC_WITH_MOVING], is_near & (to.moving <= reach.moving), weight);
    count_where(&found->counts[VC_WITH_OTHER], is_near & (to.other <= reach.other), weight);
}

INLINE void scan_for_counts(findings *found, const scan *s, const results *out) {
    const triple of_lanes = reaches_for(found->radii, out);
    const triple reach = {lane_of(of_lanes.moving, 0), lane_of(of_lanes.lead, 0),
                          lane_of(of_lanes.other, 0)};
    const int leaves = find_near_leaves(s, s->points->shape.lead.columns, lane_of(reach.lead, 0));
    FOR_TEAM(step, steps_for(leaves)) {
        const separate_samples taken = measure_separately(s, leaves, step);
        FOR_EACH_MEASURED(i) count_if_near(found, distances_of(&taken, i), reach, 1);
    }
    UNROLL for (int i = 0; i < VC_WALK_COUNTS; i++) found->counts[i] = add_up(s, found->counts[i]);
    if (!s->points->windows)
        count_if_near(found, (triple){0, 0, 0}, reach, -1);
}

#endif

INLINE findings search_for(straggler late, vc_lists lists, const scan *s, const results *out,
                           local int *shared_totals) {
    const real listed = listed_reach(s->points->shape, lists.bound);
    nearest best;
#if REFINES
    /* The lead bit may have taken one step off the limit. */
    const real limit = late.limit < INFINITY ? next_above(late.limit) : INFINITY;
    if (late.limit > listed)
        search_outwards(&best, s, out->k, listed, limit);
    return settle(s, out, late.version, late.limit > listed ? kth_distance(&best) : late.limit,
                  lists.size, shared_totals);
#else
    search_outwards(&best, s, out->k, listed, late.limit);
    findings found = findings_from(&best, s->points, out, late.slot, late.version, 1);
    scan_for_counts(&found, s, out);
    return found;
#endif
}

/* A task is one of `teams`, which take turns at a slice of the stragglers. */
kernel void scan_stragglers(int first, int end, POINT_PARAMETERS, RESULT_PARAMETERS, span slice,
                            int teams, global const vc_lists *all_lists,
                            global const vc_walk_progress *progress,
                            global const straggler *stragglers, global int *near,
                            global neighbour *nominees) {
    local int sums[1 + TOTALS];
    if (first >= end)
        return;
    const point_set points = {POINT_ARGUMENTS};
    const results out = {RESULT_ARGUMENTS};
    const size_t team = first + get_group_id(0);
    FOR_TEAM(i, 1 + TOTALS) sums[i] = 0;
    team_barrier();

    const int stop = min(slice.start + slice.length, progress->stragglers);
    for (int next = slice.start + team; next < stop; next += teams) {
        const straggler late = stragglers[next];
        const scan s = {&points,
                        version_of(&points, late.version),
                        late.slot,
                        window_of(&points, late.slot),
                        sums,
                        near + team * vc_near_words(shape),
                        nominees + team * TEAM * LANES * K};
        const findings found = search_for(late, all_lists[late.slot], &s, &out, sums + 1);
        vc_tally tally = {0, 0, 0, 0};
        if (get_local_id(0) == 0) {
            keep_findings(&found, 0, &points, &out, late.slot, late.version, &tally);
            hand_in(tally, &out, late.version);
        }
    }
}
