/* The walk's neighbour lists. The shared variables are the same in all chunks, so a point's distances
 * in them are too: they are measured once, in chunk 0, for a slice of the points at a time.
 *
 * Settings: MOVING, the variable that differs between chunks, from column MOVING_FIRST and
 * MOVING_COLUMNS wide; LEAD, the shared variable that orders the lists; OTHER, a second shared one
 * or LEAD again; LARGEST_GROUP. */

typedef struct __attribute__((aligned(16))) {
    real lead, other; /* distances */
    int row;
    float floor; /* no lead distance from here on is smaller */
} entry;

/* A list may be cut short, at the end of a bucket. */
typedef struct {
    int length;
    float floor; /* of those left out; infinite if none is */
} list_end;

/* The moving variable as [row][column][chunk], so that a lane can be a chunk. The lanes past the last
 * chunk repeat it. A task is one row of one lane. */
kernel void transpose_moving(int first, int end, global const point *points, int rows, int chunks,
                             int lanes, global real *moving) {
    task t;
    if (!take_task(&t, first, end, lanes, 0, 0))
        return;
    int row = t.chunk;
    global const point *from = points + min(t.index, chunks - 1) * rows + row;
    for (int c = 0; c < MOVING_COLUMNS; c++)
        moving[((size_t)row * MOVING_COLUMNS + c) * lanes + t.index] = from->at[MOVING_FIRST + c];
}

/* gaps[point of the slice][row]: the lead distances. A task is LANES rows against `strip` points. */
kernel void measure_gaps(int first, int end, global const point *points, int rows, int slice_first,
                         int slice_count, int strip, global reals *gaps) {
    int vectors = divide_up(rows, LANES);
    task t;
    if (!take_task(&t, first, end, vectors, 0, 0))
        return;
    int_lanes own;
    FOR_EACH_LANE(lane) {
        own.lane[lane] = min(t.index * LANES + lane, rows - 1);
    }
    position at;
    load_position(&at, points, &own);
    for (int i = t.chunk * strip; i < min((t.chunk + 1) * strip, slice_count); i++)
        gaps[(size_t)i * vectors + t.index] = distances_to(&at, points + slice_first + i).in[LEAD];
}

/* A distance's code is the top of its bits: 16 steps to an octave. The buckets are the codes up to a
 * little above a typical distance; the first and the last take all beyond them. */
enum { BUCKETS = 256, ABOVE_TYPICAL = 32, CODE_SHIFT = PRECISION == 64 ? 48 : 19 };

INLINE int code_of(real distance) {
    return (int)(as_whole(distance) >> CODE_SHIFT);
}

INLINE int lowest_code(global const real *gaps, int rows) {
    int a = code_of(gaps[rows / 6]);
    int b = code_of(gaps[rows / 2]);
    int typical = max(min(a, b), min(max(a, b), code_of(gaps[rows - 1 - rows / 6])));
    return max(typical + ABOVE_TYPICAL - BUCKETS, 0);
}

INLINE int bucket_of(real distance, int lowest) {
    return clamp(code_of(distance) - lowest, 0, BUCKETS - 1);
}

/* Its few bits make the conversion exact within float's normal range. */
INLINE float floor_of(int bucket, int lowest) {
    real floor = as_real((whole)(lowest + bucket) << CODE_SHIFT);
    return bucket == 0 || floor < FLT_MIN ? 0 : (float)(floor < FLT_MAX ? floor : FLT_MAX);
}

INLINE int take_number(local int *counter) {
#if LARGEST_GROUP == 1
    return (*counter)++;
#else
    return atomic_inc(counter);
#endif
}

INLINE real other_distance(global const point *a, global const point *b) {
    real distance = 0;
    FOR_EACH_COLUMN(c) {
        real size = fabs(a->at[c] - b->at[c]);
        if (OTHER != LEAD && VARIABLE_OF(c) == OTHER && size > distance)
            distance = size;
    }
    return distance;
}

/* A work-group lists one point's neighbours outside its window, by bucket: whole buckets, until there
 * are `wanted`. A retry is only for the points whose shorter list ran out. */
kernel void list_neighbours(int first, int end, global const point *points, int rows,
                            global const vc_window *windows, int slice_first,
                            global const real *gaps, int wanted, int is_retry, global int *unfinished,
                            global entry *lists, global list_end *ends) {
    local int places[BUCKETS];
    local int buckets_listed;
    int item = get_local_id(0);
    int items = get_local_size(0);
    int index = first + (int)get_group_id(0);
    int own = slice_first + index;
    bool needed = !is_retry || unfinished[own];
    int stop = needed ? rows : 0;
    span all = {0, rows};
    vc_window window = window_at(windows, true, all, own);
    gaps += (size_t)index * divide_up(rows, LANES) * LANES;
    int lowest = lowest_code(gaps, rows);

    for (int bucket = item; bucket < BUCKETS; bucket += items)
        places[bucket] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = item; row < stop; row += items)
        if (row < window.first || row > window.last)
            take_number(places + bucket_of(gaps[row], lowest));
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item == 0) {
        int length = 0;
        int bucket = 0;
        for (; needed && bucket < BUCKETS && length < wanted; bucket++) {
            int size = places[bucket];
            places[bucket] = length;
            length += size;
        }
        bool complete = length == rows - (window.last - window.first + 1);
        list_end cut_short = {length, complete ? INFINITY : floor_of(bucket, lowest)};
        buckets_listed = bucket;
        ends[index] = cut_short;
        if (!is_retry)
            unfinished[own] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int listed = buckets_listed;
    for (int row = item; row < stop; row += items) {
        int bucket = bucket_of(gaps[row], lowest);
        if (bucket >= listed || (row >= window.first && row <= window.last))
            continue;
        entry neighbour = {gaps[row], other_distance(points + own, points + row), row,
                           floor_of(bucket, lowest)};
        lists[(size_t)index * rows + take_number(places + bucket)] = neighbour;
    }
}
