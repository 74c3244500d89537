/* Mends the tallies of a search in which some classes were too small for k; see vc_job.
 * The kernels run in the order in which they stand here, and leave the radii and counts as they
 * are. lib/search/host_tally.c does the same on the host. */

#define MENDING_PARAMETERS                                                                         \
    int first, int end, global const int *starts, int longest, vc_mending_shape shape,             \
        global const exact *points, global const vc_window *windows, exact class_gap,              \
        global const int *lengths, global vc_short_point *lists

#define CHUNK_OF(t) chunk_of(t, shape, points, windows, lengths, lists)

typedef struct {
    vc_mending_shape shape;
    span rows;
    global const exact *x, *whole_rows;
    int x_pitch;
    global const vc_window *windows;
    global vc_short_point *short_points;
    int short_count;
} chunk;

/* With a packed pitch, Y, Z and the windows are those of chunk 0; see prepare.cl. */
INLINE chunk chunk_of(const task *t, vc_mending_shape shape, global const exact *points,
                      global const vc_window *windows, global const int *lengths,
                      global vc_short_point *lists) {
    const size_t start = shape.packed_pitch ? 0 : t->rows.start;
    chunk own = {shape, t->rows};
    own.x = own.whole_rows = points + start * shape.pitch;
    own.x_pitch = shape.pitch;
    if (shape.packed_pitch && t->chunk > 0) {
        own.x += (size_t)t->rows.length * shape.pitch +
                 (size_t)(t->rows.start - t->rows.length) * shape.packed_pitch;
        own.x_pitch = shape.packed_pitch;
    }
    own.windows = windows ? windows + start : 0;
    own.short_points = lists + (size_t)t->chunk * shape.room;
    own.short_count = min(lengths[t->chunk], shape.room);
    return own;
}

INLINE bool are_apart_in_time(const chunk *own, int row, int other) {
    const vc_window window = window_at(own->windows, true, (span){0, own->rows.length}, row);
    return other < window.first || other > window.last;
}

INLINE exact distance_in(global const exact *columns, int count, size_t pitch, int a, int b) {
    exact distance = 0;
    NO_UNROLL for (int c = 0; c < count; c++) {
        distance =
            exact_greater(distance, exact_gap(columns[a * pitch + c], columns[b * pitch + c]));
    }
    return distance;
}

/* In the spaces of the counts: X and Z, Y and Z, and Z alone. */
typedef struct {
    exact in[VC_MAX_TERMS];
} distances;

INLINE distances measure(const chunk *own, int a, int b) {
    const vc_mending_shape shape = own->shape;
    global const exact *y = own->whole_rows + shape.x_columns;
    const exact in_x = distance_in(own->x, shape.x_columns, own->x_pitch, a, b);
    const exact in_y = distance_in(y, shape.y_columns, shape.pitch, a, b);
    const exact in_z = distance_in(y + shape.y_columns, shape.z_columns, shape.pitch, a, b);
    return (distances){{exact_greater(in_x, in_z), exact_greater(in_y, in_z), in_z}};
}

INLINE exact joint_distance(const chunk *own, int a, int b) {
    const distances to = measure(own, a, b);
    return exact_greater(to.in[0], to.in[1]);
}

/* A task is a row. */
kernel void list_short_points(int first, int end, global const int *starts, int longest, int room,
                              global const exact *radii, exact class_gap, global int *lengths,
                              global vc_short_point *lists) {
    task t;
    if (!take_row(&t, first, end, starts, longest) || radii[t.rows.start + t.index] < class_gap)
        return;
    const int place = atomic_inc(lengths + t.chunk);
    if (place < room)
        lists[(size_t)t.chunk * room + place] = (vc_short_point){t.index, 0, t.index, {0, 0, 0}};
}

/* In the next two kernels a task is a short point and a strip: every n-th row of its chunk. */
#define FOR_STRIP(row, t, shape)                                                                   \
    NO_UNROLL for (int row = (t).index % (shape).strips; row < (t).rows.length;                    \
                   row += (shape).strips)

/* OpenCL 1.2 has no atomic maximum of 64 bits, so the row is kept in place of its distance. */
INLINE void keep_if_farther(const chunk *own, global vc_short_point *point, int mate,
                            exact distance) {
    for (int kept = point->row; distance > joint_distance(own, point->row, kept);) {
        const int seen = atomic_cmpxchg(&point->farthest_mate, kept, mate);
        kept = seen == kept ? mate : seen;
    }
}

kernel void find_mates(MENDING_PARAMETERS) {
    task t;
    if (!take_task(&t, first, end, shape.room * shape.strips, starts, longest))
        return;
    const chunk own = CHUNK_OF(&t);
    if (t.index / shape.strips >= own.short_count)
        return;
    global vc_short_point *point = own.short_points + t.index / shape.strips;
    const int centre = point->row;
    FOR_STRIP(row, t, shape) {
        const exact distance = joint_distance(&own, centre, row);
        if (distance < class_gap && are_apart_in_time(&own, centre, row)) {
            atomic_inc(&point->mates);
            keep_if_farther(&own, point, row, distance);
        }
    }
}

/* Like the search's own counts, these take in the lone points. */
kernel void count_around_short_points(MENDING_PARAMETERS) {
    task t;
    if (!take_task(&t, first, end, shape.room * shape.strips, starts, longest))
        return;
    const chunk own = CHUNK_OF(&t);
    global vc_short_point *point = own.short_points + t.index / shape.strips;
    if (t.index / shape.strips >= own.short_count || point->mates == 0)
        return;
    const int centre = point->row;
    const exact radius = joint_distance(&own, centre, point->farthest_mate);
    int counts[VC_MAX_TERMS] = {0, 0, 0};
    FOR_STRIP(row, t, shape) {
        const distances to = measure(&own, centre, row);
        if (are_apart_in_time(&own, centre, row))
            UNROLL for (int i = 0; i < VC_MAX_TERMS; i++) counts[i] += to.in[i] < radius;
    }
    UNROLL for (int i = 0; i < VC_MAX_TERMS; i++) {
        if (counts[i])
            atomic_add(&point->counts[i], counts[i]);
    }
}

/* What a point's term is made of. */
typedef struct {
    exact radius;
    int k, counts[VC_MAX_TERMS];
} neighbourhood;

INLINE neighbourhood among_mates(const chunk *own, int row) {
    int place = 0;
    while (place + 1 < own->short_count && own->short_points[place].row != row)
        place++;
    const vc_short_point point = own->short_points[place];
    return (neighbourhood){joint_distance(own, row, point.farthest_mate),
                           point.mates,
                           {point.counts[0], point.counts[1], point.counts[2]}};
}

INLINE void leave_out_lone_points(neighbourhood *around, const chunk *own, int row) {
    NO_UNROLL for (int place = 0; place < own->short_count; place++) {
        const int other = own->short_points[place].row;
        if (own->short_points[place].mates > 0 || !are_apart_in_time(own, row, other))
            continue;
        const distances to = measure(own, row, other);
        UNROLL for (int i = 0; i < VC_MAX_TERMS; i++) around->counts[i] -=
            to.in[i] < around->radius;
    }
}

/* With that of k. */
INLINE long whole_term(const neighbourhood *around, int count_count, vc_weights weights,
                       global const long *harmonics) {
    long term = harmonics[around->k - 1];
    UNROLL for (int i = 0; i < VC_MAX_TERMS; i++) {
        if (i < count_count)
            term += vc_weigh(weights, i, harmonics, around->counts[i]);
    }
    return term;
}

/* A task is a row, which exchanges its term in the first of its chunk's tallies. */
kernel void mend_terms(MENDING_PARAMETERS, int k, global const exact *radii,
                       global const int *counts, int count_count, int count_stride,
                       vc_weights weights, global const long *harmonics, global long *terms,
                       int tally_parts, global vc_tally *tallies) {
    task t;
    if (!take_row(&t, first, end, starts, longest))
        return;
    const chunk own = CHUNK_OF(&t);
    const size_t query = t.rows.start + t.index;
    neighbourhood searched = {radii[query], k};
    UNROLL for (int i = 0; i < VC_MAX_TERMS; i++) {
        searched.counts[i] = i < count_count ? counts[(size_t)i * count_stride + query] : 0;
    }
    neighbourhood mended = searched.radius < class_gap ? searched : among_mates(&own, t.index);
    leave_out_lone_points(&mended, &own, t.index);

    const bool is_lone = mended.k == 0;
    const long before = whole_term(&searched, count_count, weights, harmonics) - harmonics[k - 1];
    const long after =
        is_lone ? 0 : whole_term(&mended, count_count, weights, harmonics) - harmonics[k - 1];
    vc_tally change = {0, 0, !is_lone && mended.radius == 0 && searched.radius > 0, is_lone};
    vc_exchange_term(&change, before, after);
    add_to_tally(tallies + (size_t)t.chunk * tally_parts, change);
    if (terms)
        terms[query] = is_lone ? VC_NO_TERM : after;
}
