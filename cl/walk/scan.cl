/* Finds a straggler's k nearest among its candidates. Each member of the team keeps one chain,
 * which is the same in all of its lanes. */

/* Takes the nearest off a chain. */
INLINE neighbour take_nearest(nearest *chain) {
    const int_lanes row = {chain->row[0]};
    const neighbour first = {lane_of(chain->distance[0], 0), ROWS ? (int)row.lane[0] : 0};
    ALONG_CHAIN for (int i = 1; i < K; i++) {
        chain->distance[i - 1] = chain->distance[i];
        chain->row[i - 1] = chain->row[i];
    }
    return first;
}

/* Gives every member the k nearest of all that any has found. In each turn, the members offer the
 * nearest that they have left, unless it is too far to matter. */
INLINE void merge_nearest(nearest *best, const scan *s, int k) {
    if (TEAM == 1)
        return;
    nearest left = *best;
    clear_nearest(best, k);
    NO_UNROLL for (int place = 0; place < K - k; place++) take_nearest(&left);
    NO_UNROLL for (int turn = 0, count = 1; turn < k && count > 0; turn++) {
        const neighbour next = take_nearest(&left);
        if (next.distance < INFINITY && any_lane(beats_kth(best, next.distance, next.row)))
            s->offered[add_for_team(s->sum, 1)] = next;
        count = collect_sum(s->sum);
        NO_UNROLL for (int i = 0; i < count; i++)
            keep_if_nearer(best, s->offered[i].distance, s->offered[i].row);
        team_barrier();
    }
}

INLINE void keep_nearer(nearest *best, const scan *s, candidates among, sample taken, real passed,
                        real reach) {
    FOR_EACH_MEASURED(i) {
        const reals distances = taken.distances[i];
        for (uint bits = lane_bits((distances <= reach) & (distances > passed) &
                                   may_matter(kth_distance(best), distances));
             bits; bits &= bits - 1) {
            const real distance = lane_of(distances, lowest_bit(bits));
            const int slot = slot_in(among, taken.places[i] + lowest_bit(bits));
            if (distance < INFINITY && !is_in_window(s->points, s->own, s->window, slot))
                keep_if_nearer(best, distance, ROWS ? s->points->order[slot] : 0);
        }
    }
}

/* Finds the k nearest beyond `passed` if they are all within reach, and else an infinite k-th
 * distance. */
INLINE void scan_for_nearest(nearest *best, const scan *s, int k, real passed, real reach) {
    search_space space = {shared_columns(s->points->shape), reach, reach, true};
    const candidates among = find_candidates(s, space);
    clear_nearest(best, k);
    FOR_TEAM(step, steps_for(among)) {
        space.moving_reach = space.shared_reach = fmin(reach, lane_of(kth_distance(best), 0));
        keep_nearer(best, s, among, measure_candidates(s, among, step, space), passed,
                    space.shared_reach);
    }
    merge_nearest(best, s, k);
}

INLINE int sum_of_lanes(lane_counts counts) {
    const count_lanes by_lane = {counts};
    int sum = 0;
    FOR_EACH_LANE(lane) sum += by_lane.lane[lane];
    return sum;
}

/* The sum of all lanes of all members. */
INLINE int add_up(const scan *s, lane_counts counts) {
    add_for_team(s->sum, sum_of_lanes(counts));
    return collect_sum(s->sum);
}

/* Counts the points that are within one reach in the moving variable, and within another in the
 * first `columns` shared ones. */
INLINE int scan_for_count(const scan *s, int columns, real moving_reach, real shared_reach) {
    const search_space space = {columns, moving_reach, shared_reach, false};
    const candidates among = find_candidates(s, space);
    lane_counts counts = 0;
    FOR_TEAM(step, steps_for(among)) {
        const sample taken = without_window(measure_candidates(s, among, step, space), s, among);
        FOR_EACH_MEASURED(i) count_where(&counts, taken.distances[i] <= shared_reach, 1);
    }
    const bool has_met_itself = !s->points->windows && moving_reach >= 0 && shared_reach >= 0;
    return add_up(s, counts) - has_met_itself;
}

INLINE real growth_of(const scan *s) {
    return s->points->shape.lead.columns > 2 ? 1.35f : 1.6f;
}

#if BRACKETS

/* The bracket is narrowed from above too, since the team merges all points within it. */
INLINE void search_outwards(nearest *best, const scan *s, int k, real listed, real limit) {
    const vc_walk_shape shape = s->points->shape;
    bracket b = widest_bracket();
    for (real trial = fmin(fmin(growth_of(s) * listed, limit), LARGEST_REAL); trial >= 0;) {
        const census found = {scan_for_count(s, shared_columns(shape), trial, trial), trial,
                              next_above(trial)};
        narrow(&b, trial, found, k, shape);
        const flags is_far_below = is_out_of_chains_reach(&b, k);
        const flags is_far_above = (b.within - k > 4 * K) & (b.low < b.high);
        const reals next = next_trial(&b, is_far_below ? (ints)(k - K / 2) : (ints)(k + K), shape);
        trial = any_lane(is_far_below | is_far_above) ? lane_of(next, 0) : -1;
    }
    const int_lanes places = {places_needed(&b, k)};
    scan_for_nearest(best, s, places.lane[0], lane_of(b.passed, 0), lane_of(b.high, 0));
}

#else

/* The limit that the walk found may be far too wide. So unless it takes in few candidates, some
 * nearer reaches are tried first. */
INLINE void search_outwards(nearest *best, const scan *s, int k, real listed, real limit) {
    enum { TRIES = 5 };
    const bool can_narrow = listed > 0 && (s->points->boxes || HAS_CELLS);
    real reach = listed;
    int tries = can_narrow && !are_few(near_cells(s, limit), s) ? 0 : TRIES;
    do {
        reach = tries++ < TRIES ? fmin(growth_of(s) * reach, limit) : limit;
        scan_for_nearest(best, s, k, -1, reach);
    } while (reach < limit && lane_of(kth_distance(best), 0) > reach);
}

#endif
