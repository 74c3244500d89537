/* What the walk needs before it starts. The shared variables are the same in all chunks, so a
 * point's distances in them are too, and are measured in chunk 0 alone.
 *
 * Settings: MOVING, the variable that differs between chunks, from column MOVING_FIRST and
 * MOVING_COLUMNS wide; LEAD, the shared variable that all counts include; OTHER, a second shared
 * variable or LEAD again; SLAB; GUESSES; MARK_WORDS. */

/* The moving variable as [slab][row][column][SLAB vectors], so that a lane can be a chunk. A slab
 * is what a warp loads at once, or what a core keeps in its cache. */
INLINE size_t vector_at(int rows, int vector) {
    return (size_t)(vector / SLAB) * rows * MOVING_COLUMNS * SLAB + vector % SLAB;
}

/* A task is one vector of one row. The lanes past the last chunk repeat it. */
kernel void transpose_moving(int first, int end, global const point *points, int rows, int chunks,
                             global reals *moving) {
    task t;
    if (!take_task(&t, first, end, rows * SLAB, 0, 0))
        return;
    int row = t.index / SLAB;
    int vector = t.chunk * SLAB + t.index % SLAB;
    for (int c = 0; c < MOVING_COLUMNS && vector * LANES < chunks; c++) {
        real_lanes values;
        FOR_EACH_LANE(lane) {
            int chunk = min(vector * LANES + lane, chunks - 1);
            values.lane[lane] = points[chunk * rows + row].at[MOVING_FIRST + c];
        }
        moving[vector_at(rows, vector) + ((size_t)row * MOVING_COLUMNS + c) * SLAB] = values.all;
    }
}

/* A distance's code is the top of its bits, which grows by 16 to an octave. */
enum { CODE_SHIFT = PRECISION == 64 ? 48 : 19 };

INLINE int code_of(real distance) {
    return (int)(as_whole(distance) >> CODE_SHIFT);
}

#define LAST_CODE (code_of(INFINITY) - 1)

typedef struct __attribute__((aligned(PRECISION == 32 ? 16 : 8))) {
    real lead, other; /* distances */
    int row;
} entry;

INLINE entry entry_between(const point *own, global const point *points, int row) {
    entry e = {0, 0, row};
    FOR_EACH_COLUMN(c) {
        real size = VARIABLE_OF(c) == MOVING ? 0 : fabs(own->at[c] - points[row].at[c]);
        if (VARIABLE_OF(c) == LEAD)
            e.lead = size > e.lead ? size : e.lead;
        else if (VARIABLE_OF(c) == OTHER)
            e.other = size > e.other ? size : e.other;
    }
    return e;
}

INLINE real shared_distance(entry e) {
    return e.lead > e.other ? e.lead : e.other;
}

/* The nearest of `draws` random rows is about as far as the (rows / draws / 2)-th nearest of all. A
 * task makes one such guess for a packet; the mean of a point's guesses is the bound of its first
 * list. */
kernel void guess_bounds(int first, int end, global const point *points, int rows, int draws,
                         global int *guesses) {
    task t;
    if (!take_task(&t, first, end, divide_up(rows, LANES), 0, 0))
        return;
    int_lanes own;
    FOR_EACH_LANE(lane) {
        own.lane[lane] = min(t.index * LANES + lane, rows - 1);
    }
    position at;
    load_position(&at, points, &own);
    real_lanes nearest = {INFINITY};
    for (int i = 0; i < draws; i++) {
        uint draw = (uint)(t.chunk * draws + i + 1) * 2654435769U; /* steps of the golden ratio */
        int row = mul_hi(draw, (uint)rows);
        distances to = distances_to(&at, points + row);
        nearest.all = own.all == (ints)row
                          ? nearest.all
                          : lesser(nearest.all, greater(to.in[LEAD], to.in[OTHER]));
    }
    FOR_EACH_LANE(lane) {
        if (t.index * LANES + lane < rows)
            guesses[t.chunk * rows + own.lane[lane]] = min(code_of(nearest.lane[lane]), LAST_CODE);
    }
}

INLINE int guessed_bound(global const int *guesses, int rows, int row) {
    int sum = 0;
    UNROLL for (int i = 0; i < GUESSES; i++) sum += guesses[i * rows + row];
    return sum / GUESSES;
}

/* marks[point of the slice][word]: a bit for each row whose lead distance is within the point's
 * guessed bound. A task is a packet of points and MARK_WORDS words. */
kernel void mark_near_rows(int first, int end, global const point *points, int rows,
                           int slice_first, int slice_rows, global const int *guesses,
                           global uint *marks) {
    task t;
    if (!take_task(&t, first, end, divide_up(slice_rows, LANES), 0, 0))
        return;
    int_lanes own;
    real_lanes beyond;
    FOR_EACH_LANE(lane) {
        own.lane[lane] = slice_first + min(t.index * LANES + lane, slice_rows - 1);
        whole bound = guessed_bound(guesses, rows, own.lane[lane]);
        beyond.lane[lane] = as_real(((bound + 1) << CODE_SHIFT) - 1);
    }
    position at;
    load_position(&at, points, &own);
    distances reach;
    reach.in[LEAD] = beyond.all;

    int words = divide_up(rows, 32);
    for (int word = t.chunk * MARK_WORDS; word < min((t.chunk + 1) * MARK_WORDS, words); word++) {
        int_lanes bits = {0};
        _Pragma("unroll 4") for (int row = min(32 * word + 32, rows) - 1; row >= 32 * word; row--) {
            flags within = BY_COLUMN ? reaches_point(&at, points + row, &reach, 1 << LEAD)
                                     : distances_to(&at, points + row).in[LEAD] <= beyond.all;
            bits.all = within ? bits.all << 1 | 1 : bits.all << 1;
        }
        FOR_EACH_LANE(lane) {
            if (t.index * LANES + lane < slice_rows)
                marks[(size_t)(t.index * LANES + lane) * words + word] = (uint)bits.lane[lane];
        }
    }
}
