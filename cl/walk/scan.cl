/* A straggler is a point in a version where its radius is beyond its lists, mostly because its
 * moving variable is far from all others. A team searches for it alone, in the leaves near it. Here
 * a lane is a slot of such a leaf. */

enum { LEAF_VECTORS = LEAF / LANES };

typedef struct {
    real distance;
    int row;
} neighbour;

typedef struct {
    const point_set *points;
    global const real *moving; /* of the straggler's version */
    int own;
    vc_window window;
    /* The team's working memory */
    local int *sum;
    global int *near;           /* leaves, and more behind those; see vc_near_words */
    global neighbour *nominees; /* K for each lane of each member */
} scan;

/* A bit for each of the LANES boxes from `box` on that is within reach in the first `columns`
 * shared ones, and is among the first `count`. A box is measured with the subtractions that measure
 * its points, so it hides none in reach. */
INLINE uint near_boxes(const scan *s, int columns, int box, int count, real reach) {
    const point_set *points = s->points;
    flags is_near = (ints)0 == (ints)0;
    NO_UNROLL for (int c = 0; c < columns && points->boxes; c++) {
        const real at = points->shared[column_start(points->shape, c) + s->own];
        is_near &=
            (lanes_at(points->boxes + box_side(points->shape, c, false), box) - at <= reach) &
            (at - lanes_at(points->boxes + box_side(points->shape, c, true), box) <= reach);
    }
    return lane_bits(is_near) & ((1U << clamp(count, 0, LANES)) - 1);
}

/* Returns how many leaves are within reach. */
INLINE int find_near_leaves(const scan *s, int columns, real reach) {
    const vc_walk_shape shape = s->points->shape;
    global int *branches = s->near + shape.leaves;
    FOR_TEAM(vector, divide_up(shape.branches, LANES)) {
        const int first = vector * LANES;
        for (uint bits = near_boxes(s, columns, shape.first_branch_box + first,
                                    shape.branches - first, reach);
             bits; bits &= bits - 1)
            branches[add_for_team(s->sum, 1)] = first + lowest_bit(bits);
    }
    const int shift = lowest_bit(shape.branch_leaves);
    const int vectors = (collect_sum(s->sum) << shift) / LANES;
    FOR_TEAM(vector, vectors) {
        const int first = (branches[vector * LANES >> shift] << shift) +
                          (vector * LANES & (shape.branch_leaves - 1));
        for (uint bits = near_boxes(s, columns, first, shape.leaves - first, reach); bits;
             bits &= bits - 1)
            s->near[add_for_team(s->sum, 1)] = first + lowest_bit(bits);
    }
    return collect_sum(s->sum);
}

/* What a member measures in one step: a vector in each of AT_ONCE leaves. */
typedef struct {
    int slots[AT_ONCE]; /* the first of each vector */
    reals distances[AT_ONCE];
} sample;

INLINE int steps_for(int leaves) {
    return divide_up(leaves, AT_ONCE) * LEAF_VECTORS;
}

/* Vectors past the last of the near leaves are infinitely far. */
INLINE sample sample_at(const scan *s, int leaves, uint step) {
    sample taken;
    FOR_EACH_MEASURED(i) {
        const int place = step / LEAF_VECTORS * AT_ONCE + i;
        taken.slots[i] = s->near[min(place, leaves - 1)] * LEAF + step % LEAF_VECTORS * LANES;
        if (NATIVE_CPU) { /* few stragglers are in one version, so it is seldom in the cache */
            KEEP_INT(taken.slots[i]);
            fetch_early(s->moving + s->near[min(place + 2 * AT_ONCE, leaves - 1)] * LEAF +
                        step % LEAF_VECTORS * LANES);
        }
        taken.distances[i] = place < leaves ? (real)0 : (real)INFINITY;
    }
    return taken;
}

INLINE sample measured(sample taken, const scan *s, global const real *columns, int count) {
    NO_UNROLL for (int c = 0; c < count; c++, columns += column_start(s->points->shape, 1)) {
        const real at = columns[s->own];
        FOR_EACH_MEASURED(i)
        taken.distances[i] = farther(taken.distances[i], at - lanes_at(columns, taken.slots[i]));
    }
    return taken;
}

/* Gives every lane of every member the k nearest of all that any has found within reach. */
INLINE void merge_nearest(nearest *best, const scan *s, int k, real reach) {
    FOR_EACH_PLACE(i) {
        const real_lanes distance = {best->distance[i]};
        const int_lanes row = {best->row[i]};
        NO_UNROLL for (int lane = 0; lane < LANES && i >= K - k; lane++) {
            const neighbour found = {distance.lane[lane], ROWS ? (int)row.lane[lane] : 0};
            if (found.distance <= reach && found.distance < INFINITY)
                s->nominees[add_for_team(s->sum, 1)] = found;
        }
    }
    const int count = collect_sum(s->sum);
    clear_nearest(best, k);
    NO_UNROLL for (int i = 0; i < count; i++)
        keep_if_nearer(best, s->nominees[i].distance, s->nominees[i].row);
}

INLINE ints rows_at(const scan *s, int slot) {
    int_lanes rows;
    FOR_EACH_LANE(lane) rows.lane[lane] = s->points->order[slot + lane];
    return rows.all;
}

/* Puts the rows of the window infinitely far. */
INLINE reals unless_in_window(reals distance, const scan *s, ints rows) {
    return ((ints)s->window.first <= rows) & (rows <= (ints)s->window.last) ? (reals)INFINITY
                                                                            : distance;
}

/* The same slots, measured in each variable. */
typedef struct {
    sample moving, lead, other;
} separate_samples;

/* The lead puts the rows of a window infinitely far. Without windows, the point meets itself. */
INLINE separate_samples measure_separately(const scan *s, int leaves, int step) {
    const vc_walk_shape shape = s->points->shape;
    const sample taken = sample_at(s, leaves, step);
    separate_samples each;
    each.lead = taken;
    if (s->points->windows) {
        FOR_EACH_MEASURED(i) {
            each.lead.distances[i] =
                unless_in_window(taken.distances[i], s, rows_at(s, taken.slots[i]));
        }
    }
    each.lead = measured(each.lead, s, s->points->shared, shape.lead.columns);
    each.other = measured(taken, s, s->points->shared + column_start(shape, shape.lead.columns),
                          shape.other.columns);
    each.moving = measured(taken, s, s->moving, MOVING_COLUMNS);
    return each;
}

INLINE triple distances_of(const separate_samples *taken, int i) {
    const triple to = {taken->moving.distances[i], taken->lead.distances[i],
                       taken->other.distances[i]};
    return to;
}

INLINE void keep_nearer(nearest *best, const scan *s, sample taken, real passed, real reach) {
    FOR_EACH_MEASURED(i) {
        if (!any_lane(taken.distances[i] <= reach))
            continue;
        const ints rows = rows_at(s, taken.slots[i]);
        keep_if_nearer(best, unless_passed(unless_in_window(taken.distances[i], s, rows), passed),
                       rows);
    }
}

/* Finds the k nearest beyond `passed` if they are all within reach, and else an infinite k-th
 * distance. Few slots are within reach in the moving variable, so that is measured first. */
INLINE void scan_for_nearest(nearest *best, const scan *s, int k, real passed, real reach) {
    const int columns = shared_columns(s->points->shape);
    const int leaves = find_near_leaves(s, columns, reach);
    clear_nearest(best, k);
    FOR_TEAM(step, steps_for(leaves)) {
        sample taken = measured(sample_at(s, leaves, step), s, s->moving, MOVING_COLUMNS);
        flags is_any_near = 0;
        FOR_EACH_MEASURED(i) is_any_near |= taken.distances[i] <= reach;
        if (any_lane(is_any_near))
            keep_nearer(best, s, measured(taken, s, s->points->shared, columns), passed, reach);
    }
    merge_nearest(best, s, k, reach);
}

/* The sum of all lanes of all members. */
INLINE int add_up(const scan *s, lane_counts counts) {
    const count_lanes each = {counts};
    int own = 0;
    FOR_EACH_LANE(lane) own += each.lane[lane];
    add_for_team(s->sum, own);
    return collect_sum(s->sum);
}

INLINE real growth_of(const scan *s) {
    return s->points->shape.lead.columns > 2 ? 1.35f : 1.6f;
}

#if BRACKETS

INLINE census scan_at_trial(const scan *s, real trial) {
    const int columns = shared_columns(s->points->shape);
    const int leaves = find_near_leaves(s, columns, trial);
    lane_counts counts = 0;
    FOR_TEAM(step, steps_for(leaves)) {
        sample taken = measured(sample_at(s, leaves, step), s, s->moving, MOVING_COLUMNS);
        taken = measured(taken, s, s->points->shared, columns);
        FOR_EACH_MEASURED(i) {
            const ints rows = rows_at(s, taken.slots[i]);
            count_where(&counts, unless_in_window(taken.distances[i], s, rows) <= trial, 1);
        }
    }
    const census found = {add_up(s, counts), trial, next_above(trial)};
    return found;
}

/* The bracket is narrowed from above too, since the team merges all points within it. */
INLINE void search_outwards(nearest *best, const scan *s, int k, real listed, real limit) {
    const vc_walk_shape shape = s->points->shape;
    bracket b = widest_bracket();
    for (real trial = fmin(fmin(growth_of(s) * listed, limit), LARGEST_REAL); trial >= 0;) {
        narrow(&b, trial, scan_at_trial(s, trial), k, shape);
        const flags is_far_below = is_out_of_chains_reach(&b, k);
        const flags is_far_above = (b.within - k > 4 * K) & (b.low < b.high);
        const reals next = next_trial(&b, is_far_below ? (ints)(k - K / 2) : (ints)(k + K), shape);
        trial = any_lane(is_far_below | is_far_above) ? lane_of(next, 0) : -1;
    }
    const int_lanes places = {places_needed(&b, k)};
    scan_for_nearest(best, s, places.lane[0], lane_of(b.passed, 0), lane_of(b.high, 0));
}

#else

/* The limit that the walk found may be far too wide, so a few nearer reaches are tried first. */
INLINE void search_outwards(nearest *best, const scan *s, int k, real listed, real limit) {
    enum { TRIES = 5 };
    real reach = listed;
    int tries = listed > 0 && s->points->boxes ? 0 : TRIES;
    do {
        reach = tries++ < TRIES ? fmin(growth_of(s) * reach, limit) : limit;
        scan_for_nearest(best, s, k, -1, reach);
    } while (reach < limit && lane_of(kth_distance(best), 0) > reach);
}

#endif
