/* The walk. Each lane is one chunk's copy of a point, and goes down that point's list until the
 * shared distance passes its radius. All lanes read the same entry, and adjacent words of the
 * moving variable.
 *
 * Settings: PER_VARIABLE, WALK_AHEAD. */

/* The moving variable of one row, in LANES of the chunks. */
typedef struct {
    reals at[MOVING_COLUMNS];
} moved;

typedef struct {
    packet p;
    global const reals *moving;
    global const ulong *order;
    moved own;
} walker;

INLINE moved moved_at(const walker *w, uint row) {
    moved values;
    for (int c = 0; c < MOVING_COLUMNS; c++)
        values.at[c] = w->moving[((size_t)row * MOVING_COLUMNS + c) * SLAB];
    return values;
}

INLINE void start_walker(walker *w, const chunk_set *chunks, int row, int vector) {
    w->p.lanes = min(chunks->count - vector * LANES, LANES);
    FOR_EACH_LANE(lane) {
        w->p.index.lane[lane] = min(vector * LANES + lane, chunks->count - 1) * chunks->rows + row;
    }
    w->moving = chunks->moving + vector_at(chunks->rows, vector);
    w->order = chunks->order;
    w->own = moved_at(w, row);
}

INLINE distances distances_of(const walker *w, real lead, real other, const moved *to) {
    distances distance;
    distance.in[OTHER] = other;
    distance.in[LEAD] = lead;
    distance.in[MOVING] = fabs(w->own.at[0] - to->at[0]);
    for (int c = 1; c < MOVING_COLUMNS; c++)
        distance.in[MOVING] = farther(distance.in[MOVING], w->own.at[c] - to->at[c]);
    return distance;
}

/* Negative if all radii are. */
INLINE int widest_code(reals radii) {
#if HAS_REDUCE && LANES > 1
    whole bits = __builtin_reduce_max(JOIN(as_, JOIN(WHOLE, LANES))(radii));
    return code_of(as_real(bits));
#else
    real_lanes each = {radii};
    int widest = -1;
    FOR_EACH_LANE(lane) {
        widest = max(widest, code_of(each.lane[lane]));
    }
    return widest;
#endif
}

INLINE int entries_within(const list *near, reals reach) {
    return entries_through(near, widest_code(reach));
}

#define FOR_STRIDE(j) UNROLL for (int j = 0; j < WALK_STRIDE; j++)

/* Runs `step` on each entry's `distance` and original `row`, up to `length`, which may shrink
 * meanwhile. With WALK_AHEAD the moving variable is loaded a stride before its use, and its rows a
 * stride before that: a GPU would otherwise wait for each load in turn. */
#define WALK(w, near, length, step)                                                                \
    {                                                                                              \
        global const stride *next = (near)->strides;                                               \
        stride_rows later = next[1].rows;                                                          \
        moved loaded[WALK_STRIDE];                                                                 \
        FOR_STRIDE(j) loaded[j] = moved_at(w, next->rows.at[j]);                                   \
        for (int i = 0; i < (length); i += WALK_STRIDE, next++) {                                  \
            const stride now = *next;                                                              \
            distances measured[WALK_STRIDE];                                                       \
            FOR_STRIDE(j) {                                                                        \
                moved to = WALK_AHEAD ? loaded[j] : moved_at(w, now.rows.at[j]);                   \
                measured[j] = distances_of(w, now.lead[j], now.other[j], &to);                     \
            }                                                                                      \
            FOR_STRIDE(j) loaded[j] = moved_at(w, later.at[j]);                                    \
            later = next[2].rows;                                                                  \
            FOR_STRIDE(j) {                                                                        \
                distances distance = measured[j];                                                  \
                int row = original_row(w->order, now.rows.at[j]);                                  \
                step;                                                                              \
            }                                                                                      \
        }                                                                                          \
    }

/* Returns the k-th distances. Beyond the list's bound they are only upper limits. */
INLINE reals find_radii(const walker *w, const list *near, const results *out) {
    nearest best;
    clear_nearest(&best);
    WALK(w, near, entries_within(near, reaches_of(kth_distance(&best), ROWS)),
         keep_if_nearer(&best, joint(distance), row))
    reals kth = kth_distance(&best);
    store_reals(&w->p, kth, out->kth_distances, 1, 0);
    if (PER_VARIABLE) {
        distances radii = {0};
        int length = entries_within(near, kth);
        WALK(w, near, length, widen_if_nearest(&radii, &best, distance, row))
        store_radii(&w->p, &radii, out);
    }
    return kth;
}

/* Finds the radii, unless an earlier and shorter list has settled them, and notes how wide they
 * are. */
INLINE void settle_radii(const walker *w, const list *near, const results *out,
                         local notes *noted) {
    reals kth = noted->settled < 0 ? (reals)INFINITY : load_reals(&w->p, out->kth_distances, 1, 0);
    if (any_lane(kth > reach_of_code(noted->settled)))
        kth = find_radii(w, near, out);
    int_lanes is_beyond = {kth > reach_of_code(near->bound)};
    raise_for_team(&noted->needed, widest_code(is_beyond.all ? (reals)0 : kth));
    if (!any_lane(is_beyond.all))
        return;
    raise_for_team(&noted->wanted, min(widest_code(kth), LAST_CODE));
    FOR_EACH_LANE(lane) {
        add_for_team(&noted->beyond, lane < w->p.lanes && is_beyond.lane[lane]);
    }
}

INLINE void leave_stragglers(const walker *w, flags straggles, int rows, const results *out) {
    int_lanes leaves = {straggles};
    FOR_EACH_LANE(lane) {
        int chunk = (int)w->p.index.lane[lane] / rows;
        if (lane < w->p.lanes && leaves.lane[lane])
            out->stragglers[chunk * rows + atomic_inc(out->straggler_counts + chunk)] =
                (int)w->p.index.lane[lane] % rows;
    }
}

/* A radius that the list does not reach is left to stragglers.cl. */
INLINE void count_within_radii(const walker *w, const chunk_set *chunks, const list *near,
                               const results *out) {
    counters counts = open_counters(&w->p, PER_VARIABLE ? out->variable_radii : out->kth_distances,
                                    out->inclusive, false);
    flags straggles = load_reals(&w->p, out->kth_distances, 1, 0) > reach_of_code(near->bound);
    if (any_lane(straggles))
        leave_stragglers(w, straggles, chunks->rows, out);
    int length = entries_within(near, straggles ? (reals)-1 : counts.reach.in[LEAD]);
    WALK(w, near, length, count_if_within(&counts, distance, 1))
    store_counts(&w->p, &counts, out->all_counts, chunks->count * chunks->rows);
}
