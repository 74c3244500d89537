/* The walk. Each lane is one chunk's copy of a point, and goes down that point's list until the lead
 * distance passes its k-th distance. All lanes read the same entry, and adjacent words of the moving
 * variable. Every space that is counted here includes the lead variable.
 *
 * Settings: PER_VARIABLE, WALK_STRIDE: how many entries are in flight at once. */

typedef struct {
    global const entry *list;
    int length;
    global const reals *moving; /* these lanes' */
    int vectors;                /* in a column of a row */
    reals at[MOVING_COLUMNS];
} walker;

INLINE distances distances_of(const walker *w, entry neighbour) {
    global const reals *to = w->moving + (size_t)neighbour.row * MOVING_COLUMNS * w->vectors;
    distances distance;
    distance.in[OTHER] = neighbour.other;
    distance.in[LEAD] = neighbour.lead;
    distance.in[MOVING] = fabs(w->at[0] - to[0]);
    for (int c = 1; c < MOVING_COLUMNS; c++)
        distance.in[MOVING] = farther(distance.in[MOVING], w->at[c] - to[c * w->vectors]);
    return distance;
}

INLINE reals joint(distances distance) {
    return greater(distance.in[MOVING], greater(distance.in[LEAD], distance.in[OTHER]));
}

/* Runs `step` on each entry `e` until no lane's `radius` reaches the floor. */
#define WALK(w, radius, step)                                                                      \
    for (int i = 0; i < (w)->length && any_lane((real)(w)->list[i].floor <= (radius));) {          \
        if (i + WALK_STRIDE <= (w)->length) {                                                      \
            UNROLL for (int j = 0; j < WALK_STRIDE; j++) {                                         \
                entry e = (w)->list[i + j];                                                        \
                step;                                                                              \
            }                                                                                      \
            i += WALK_STRIDE;                                                                      \
        } else {                                                                                   \
            entry e = (w)->list[i++];                                                              \
            step;                                                                                  \
        }                                                                                          \
    }

INLINE void widen_if_nearest(distances *radii, const nearest *best, distances distance, int row) {
    flags is_nearest = beats_kth(best, joint(distance), row - 1); /* the k-th itself too */
    FOR_EACH_VARIABLE(v) {
        radii->in[v] = is_nearest ? greater(radii->in[v], distance.in[v]) : radii->in[v];
    }
}

/* A task is LANES chunks of one point. One whose list runs out marks the point as unfinished. */
kernel void walk_lists(int first, int end, int rows, int chunks, int vectors,
                       global const reals *moving, int slice_first, global const entry *lists,
                       global const list_end *ends, int inclusive, global real *kth_distances,
                       global real *variable_radii, global int *all_counts, int count_stride,
                       global int *unfinished) {
    task t;
    if (!take_task(&t, first, end, vectors, 0, 0) || t.index * LANES >= chunks)
        return;
    int own = slice_first + t.chunk;
    list_end cut_short = ends[t.chunk];
    if (cut_short.length == 0)
        return;
    walker w = {lists + (size_t)t.chunk * rows, cut_short.length, moving + t.index, vectors};
    for (int c = 0; c < MOVING_COLUMNS; c++)
        w.at[c] = w.moving[((size_t)own * MOVING_COLUMNS + c) * vectors];

    nearest best;
    clear_nearest(&best);
    WALK(&w, kth_distance(&best), keep_if_nearer(&best, joint(distances_of(&w, e)), e.row))
    reals kth = kth_distance(&best);
    if (any_lane((real)cut_short.floor <= kth)) {
        atomic_or(unfinished + own, 1);
        return;
    }

    packet p;
    p.lanes = min(chunks - t.index * LANES, LANES);
    FOR_EACH_LANE(lane) {
        p.index.lane[lane] = (t.index * LANES + lane) * rows + own;
    }
    store_reals(&p, kth, kth_distances, 1, 0);

    distances radii = {0};
    if (PER_VARIABLE)
        WALK(&w, kth, widen_if_nearest(&radii, &best, distances_of(&w, e), e.row))
    counters counts = {0};
    FOR_EACH_VARIABLE(v) {
        if (PER_VARIABLE)
            store_reals(&p, radii.in[v], variable_radii, VARIABLES, v);
        counts.reach.in[v] = reaches_of(PER_VARIABLE ? radii.in[v] : kth, inclusive);
    }
    WALK(&w, counts.reach.in[LEAD], count_if_within(&counts, distances_of(&w, e), 1))
    store_counts(&p, &counts, all_counts, count_stride);
}
