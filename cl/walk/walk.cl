/* The walk. Each lane is one chunk's copy of a point, and goes down that point's list until the
 * shared distance passes its radius. All lanes read the same entry, and adjacent words of the moving
 * variable.
 *
 * Settings: PER_VARIABLE, WALK_AHEAD. */

/* The chunks, and where their results go. */
typedef struct {
    global const reals *moving;
    int count, vectors;
    uint row_bytes;
    global real *kth_distances, *variable_radii;
} chunk_set;

/* The moving variable of one row, in LANES of the chunks. */
typedef struct {
    reals at[MOVING_COLUMNS];
} moved;

typedef struct {
    local const board *team;
    packet p;
    global const uchar *moving;
    uint row_bytes;
    int vectors;
    moved own;
} walker;

INLINE moved moved_at(const walker *w, uint row) {
    global const reals *from = (global const reals *)(w->moving + (size_t)row * w->row_bytes);
    moved values;
    for (int c = 0; c < MOVING_COLUMNS; c++)
        values.at[c] = from[c * w->vectors];
    return values;
}

INLINE void start_walker(walker *w, local const board *team, const chunk_set *chunks,
                         const centre *own, int vector) {
    w->team = team;
    w->p.lanes = min(chunks->count - vector * LANES, LANES);
    FOR_EACH_LANE(lane) {
        w->p.index.lane[lane] = min(vector * LANES + lane, chunks->count - 1) * own->rows + own->row;
    }
    w->moving = (global const uchar *)(chunks->moving + vector);
    w->row_bytes = chunks->row_bytes;
    w->vectors = chunks->vectors;
    w->own = moved_at(w, own->row);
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

INLINE reals joint(distances distance) {
    return greater(distance.in[MOVING], greater(distance.in[LEAD], distance.in[OTHER]));
}

/* Negative if all radii are. */
INLINE int widest_code(reals radii) {
    real_lanes each = {radii};
    int widest = -1;
    FOR_EACH_LANE(lane) {
        widest = max(widest, code_of(each.lane[lane]));
    }
    return widest;
}

INLINE int entries_within(const walker *w, const list *near, reals reach) {
    return entries_through(w->team, near, widest_code(reach));
}

#define FOR_STRIDE(j) UNROLL for (int j = 0; j < WALK_STRIDE; j++)

/* Runs `step` on each entry's `distance` and `row`, up to `length`, which may shrink meanwhile.
 * With WALK_AHEAD the moving variable is loaded a stride before its use, and its rows a stride before
 * that: a GPU would otherwise wait for each load in turn. */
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
                int row = now.rows.at[j];                                                          \
                step;                                                                              \
            }                                                                                      \
        }                                                                                          \
    }

INLINE void widen_if_nearest(distances *radii, const nearest *best, distances distance, int row) {
    flags is_nearest = beats_kth(best, joint(distance), row - 1); /* the k-th itself too */
    FOR_EACH_VARIABLE(v) {
        radii->in[v] = is_nearest ? greater(radii->in[v], distance.in[v]) : radii->in[v];
    }
}

/* Returns the k-th distances. Beyond the list's bound they are only upper limits. */
INLINE reals find_radii(const walker *w, const chunk_set *chunks, const list *near) {
    nearest best;
    clear_nearest(&best);
    WALK(w, near, entries_within(w, near, reaches_of(kth_distance(&best), ROWS)),
         keep_if_nearer(&best, joint(distance), row))
    reals kth = kth_distance(&best);
    store_reals(&w->p, kth, chunks->kth_distances, 1, 0);
    if (PER_VARIABLE) {
        distances radii = {0};
        int length = entries_within(w, near, kth);
        WALK(w, near, length, widen_if_nearest(&radii, &best, distance, row))
        FOR_EACH_VARIABLE(v) {
            store_reals(&w->p, radii.in[v], chunks->variable_radii, VARIABLES, v);
        }
    }
    return kth;
}

/* Finds the radii that are not `settled` by an earlier, shorter list. Returns the widest's code. */
INLINE int find_all_radii(local board *team, const chunk_set *chunks, const centre *own,
                          const list *near, int settled) {
    FOR_TEAM(vector, chunks->vectors) {
        walker w;
        start_walker(&w, team, chunks, own, vector);
        int widest = settled < 0 ? 0 : widest_code(load_reals(&w.p, chunks->kth_distances, 1, 0));
        if (widest > settled)
            widest = widest_code(find_radii(&w, chunks, near));
        raise_for_team(&team->sum, widest);
    }
    return min(collect_sum(team), LAST_CODE);
}

INLINE void count_within_radii(const walker *w, const chunk_set *chunks, const list *near,
                               int inclusive, global int *all_counts, int count_stride) {
    counters counts = {0};
    FOR_EACH_VARIABLE(v) {
        reals radius = PER_VARIABLE ? load_reals(&w->p, chunks->variable_radii, VARIABLES, v)
                                    : load_reals(&w->p, chunks->kth_distances, 1, 0);
        counts.reach.in[v] = reaches_of(radius, inclusive);
    }
    int length = entries_within(w, near, counts.reach.in[LEAD]);
    WALK(w, near, length, count_if_within(&counts, distance, 1))
    store_counts(&w->p, &counts, all_counts, count_stride);
}

/* Points differ widely in their work, so teams draw them from a counter, `run` at a time. */
INLINE int next_row(local board *team, int row, int run, global int *drawn) {
    bool run_is_over = (row + 1) % run == 0;
    if (run_is_over && get_local_id(0) == 0)
        team->sum = atomic_add(drawn, run);
    int first_of_run = collect_sum(team);
    return run_is_over ? first_of_run : row + 1;
}

/* A task is a team, which has `team_bytes` of `scratch`: a list, then the picked entries. The launch
 * does a slice of the rows; `*drawn` starts at its first, which is a multiple of `run`. */
kernel void walk(int first, int end, global const point *points, int rows, int slice_first,
                 int slice_rows, global const int *guesses, global const uint *marks,
                 global const vc_window *windows, global const reals *moving, int chunk_count, uint row_bytes, global int *drawn, int run, global uchar *scratch, long team_bytes, int inclusive,
                 global real *kth_distances, global real *variable_radii, global int *all_counts) {
    local board team;
    if (get_local_id(0) == 0)
        team.sum = 0;
    const span all = {0, rows};
    const chunk_set chunks = {moving, chunk_count, divide_up(chunk_count, LANES), row_bytes, kth_distances,
                              variable_radii};
    scratch += (first + get_group_id(0)) * team_bytes;
    global entry *picked = (global entry *)(scratch + team_bytes) - rows;

    for (int row = next_row(&team, -1, run, drawn); row < slice_first + slice_rows;
         row = next_row(&team, row, run, drawn)) {
        const centre own = {points, rows, row, window_at(windows, true, all, row)};
        global const uint *own_marks = marks + (size_t)(row - slice_first) * divide_up(rows, 32);
        list near = {(global stride *)scratch, -1, false};
        int count;
        /* If the guess is too low, the radii that it gives are a bound that is high enough. */
        int needed = guessed_bound(guesses, rows, row);
        do {
            int settled = near.bound;
            near.bound = needed;
            count = pick_rows(&team, &own, settled < 0 ? own_marks : 0, near.bound, picked);
            fill_list(&team, &near, picked, count);
            needed = find_all_radii(&team, &chunks, &own, &near, settled);
        } while (needed > near.bound);

        if (OTHER != LEAD) {
            near.by_lead = true;
            near.bound = needed;
            fill_list(&team, &near, picked, count);
        }
        FOR_TEAM(vector, SPACES > 0 ? chunks.vectors : 0) {
            walker w;
            start_walker(&w, &team, &chunks, &own, vector);
            count_within_radii(&w, &chunks, &near, inclusive, all_counts, chunk_count * rows);
        }
        gather_team(); /* PoCL 3.1 drops the work that follows a loop's last barrier */
    }
}
