/* The kernel that searches for the stragglers. */

#if !REFINES && !HAS_GROUPS

INLINE void count_if_near(findings *found, triple to, triple reach, int weight) {
    const flags is_near = to.lead <= reach.lead;
    count_where(&found->counts[VC_IN_LEAD], is_near, weight);
    count_where(&found->counts[VC_WITH_MOVING], is_near & (to.moving <= reach.moving), weight);
    count_where(&found->counts[VC_WITH_OTHER], is_near & (to.other <= reach.other), weight);
}

INLINE void scan_for_all_counts(findings *found, const scan *s, triple reach) {
    const candidates leaves = near_leaves(s, s->points->shape.lead.columns, lane_of(reach.lead, 0));
    FOR_TEAM(step, steps_for(leaves)) {
        const separate_samples shared = measure_separately(s, leaves, step);
        const sample moving = measure_moving(s, leaves, step);
        FOR_EACH_MEASURED(i) count_if_near(found, distances_of(&shared, &moving, i), reach, 1);
    }
    UNROLL for (int i = 0; i < VC_WALK_COUNTS; i++) found->counts[i] = add_up(s, found->counts[i]);
    if (!s->points->windows)
        count_if_near(found, (triple){0, 0, 0}, reach, -1);
}

#endif

/* Gives the same findings in all lanes. With groups, they lack the counts in the shared variables.
 */
INLINE findings search_for(straggler late, point_lists lists, const scan *s, const results *out,
                           local int *shared_totals) {
    const real listed = listed_reach(s->points->shape, lists.bound);
    nearest best;
#if REFINES
    /* The lead bit may have taken one step off the limit. */
    const real limit = late.limit < INFINITY ? next_above(late.limit) : INFINITY;
    if (late.limit > listed)
        search_outwards(&best, s, out->k, listed, limit);
    return settle(s, out, late.limit > listed ? kth_distance(&best) : late.limit, lists.size,
                  shared_totals);
#else
    search_outwards(&best, s, out->k, listed, late.limit);
    findings found = findings_from(&best, s->points, out, late.slot, late.version, 1);
    const triple of_lanes = reaches_for(found.radii, out);
    const triple reach = {lane_of(of_lanes.moving, 0), lane_of(of_lanes.lead, 0),
                          lane_of(of_lanes.other, 0)};
#if HAS_GROUPS
    const bool is_wanted = out->wanted.index[VC_WITH_MOVING] >= 0;
    found.counts[VC_WITH_MOVING] =
        scan_for_count(s, s->points->shape.lead.columns, is_wanted ? lane_of(reach.moving, 0) : -1,
                       is_wanted ? lane_of(reach.lead, 0) : -1);
#else
    scan_for_all_counts(&found, s, reach);
#endif
    return found;
#endif
}

/* A straggler's cells are found through three loads, each of which needs the one before, and misses
 * the cache. So a CPU makes those of several stragglers at once, ahead of their searches. */
INLINE void fetch_cells_early(scan s, global const straggler *stragglers, int count) {
    enum { FETCHED_STEPS = 8 };
    NO_UNROLL for (int i = 0; i < count; i++) {
        s.own = stragglers[i].slot;
        s.version = stragglers[i].version;
        const candidates cells = near_cells(&s, stragglers[i].limit);
        NO_UNROLL for (int step = 0; step < min(steps_for(cells), (int)FETCHED_STEPS); step++) {
            const sample taken = sample_at(&s, cells, step);
            FOR_EACH_MEASURED(j) {
                fetch_early(cells.values + taken.places[j]);
                fetch_early(cells.sorted + taken.places[j]);
            }
        }
    }
}

/* The consecutive stragglers that a team takes in one turn. */
enum { TURN = HAS_CELLS && TEAM == 1 ? 16 : 1 };

/* A task is one of `teams`, which take turns at a slice of the stragglers. The walked points begin
 * at `first_slot`. */
kernel void scan_stragglers(int first, int end, POINT_PARAMETERS, RESULT_PARAMETERS, span slice,
                            int teams, int first_slot, global vc_walk_progress *progress,
                            global int *groups, global void *members, global int *near,
                            global const real4 *by_slot, global sorted_column *all_sorted,
                            global const point_lists *all_lists,
                            global const straggler *stragglers) {
    local int sums[1 + TOTALS];
    local neighbour offered[TEAM];
    if (first >= end)
        return;
    const point_set points = {POINT_ARGUMENTS};
    const results out = {RESULT_ARGUMENTS};
    const size_t team = first + get_group_id(0);
    FOR_TEAM(i, 1 + TOTALS) sums[i] = 0;
    team_barrier();

    const int stop = min(slice.start + slice.length, progress->stragglers);
    for (int next = slice.start + team * TURN, taken = 0; next < stop;
         next += ++taken % TURN ? 1 : 1 + (teams - 1) * TURN) {
        const straggler late = stragglers[next];
        const scan s = {&points,
                        late.slot,
                        window_of(&points, late.slot),
                        sums,
                        near + team * vc_near_words(shape),
                        late.version,
                        by_slot,
                        all_sorted,
                        offered};
        if (TURN > 1 && taken % TURN == 0)
            fetch_cells_early(s, stragglers + next, min(stop - next, (int)TURN));
        const findings found = search_for(late, all_lists[late.slot], &s, &out, sums + 1);
        if (get_local_id(0) == 0) {
#if HAS_GROUPS
            join_group(member_for(&found, late.version), late.slot - first_slot, shape.versions,
                       members, groups, progress);
#else
            keep_alone(&found, &points, &out, late.slot, late.version);
#endif
        }
    }
}
