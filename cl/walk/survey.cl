/* Guesses how far each point's list must reach, and marks the rows that it will hold.
 *
 * Settings: GUESSES, MARK_WORDS. */

/* A distance's code is the top of its bits, which grows by 16 to an octave. */
enum { CODE_SHIFT = PRECISION == 64 ? 48 : 19 };

INLINE int code_of(real distance) {
    return (int)(as_whole(distance) >> CODE_SHIFT);
}

#define LAST_CODE (code_of(INFINITY) - 1)

/* The largest distance that a list up to a code has in full. Up to code 0, that is equal points
 * alone. */
INLINE real reach_of_code(int code) {
    return code > 0 ? as_real((((whole)code + 1) << CODE_SHIFT) - 1) : 0;
}

/* Steps of the golden ratio spread any number of draws evenly. */
INLINE int random_row(uint draw, int rows) {
    return mul_hi(draw * 2654435769U, (uint)rows);
}

/* The nearest of `draws` random rows is about as far as the (rows / draws / 2)-th nearest of all. A
 * task makes one such guess for a packet, in one of the chunks; the mean of a point's guesses is
 * the bound of its first list. */
kernel void guess_bounds(int first, int end, CHUNK_PARAMETERS, int draws, global int *guesses) {
    task t;
    if (!take_task(&t, first, end, divide_up(rows, LANES), 0, 0))
        return;
    const chunk_set chunks = {CHUNK_ARGUMENTS};
    const int guess = t.chunk;
    int_lanes own;
    FOR_EACH_LANE(lane) {
        own.lane[lane] = min(t.index * LANES + lane, rows - 1);
    }
    scanner s;
    start_scanner(&s, &chunks, (long)guess * chunk_count / GUESSES, &own, LANES);
    real_lanes nearest = {INFINITY};
    _Pragma("unroll 2") for (int i = 0; i < draws; i++) {
        int row = random_row(guess * draws + i + 1, rows);
        nearest.all = lesser(nearest.all, joint(distances_to_row(&s, row)));
    }
    FOR_EACH_LANE(lane) {
        if (t.index * LANES + lane < rows)
            guesses[guess * rows + own.lane[lane]] = min(code_of(nearest.lane[lane]), LAST_CODE);
    }
}

INLINE int guessed_bound(global const int *guesses, int rows, int row) {
    int sum = 0;
    UNROLL for (int i = 0; i < GUESSES; i++) sum += guesses[i * rows + row];
    return sum / GUESSES;
}

/* marks[point of the slice][word]: a bit for each row whose lead distance is within the point's
 * guessed bound. A task is a packet of points and MARK_WORDS words. With IN_ORDER most words are
 * out of reach, as the boxes from `first_box` on show; each bounds `box_words` words' rows. */
kernel void mark_near_rows(int first, int end, global const point *points, int rows,
                           int slice_first, int slice_rows, global const int *guesses,
                           global uint *marks, global const box *boxes, int first_box,
                           int box_words) {
    task t;
    if (!take_task(&t, first, end, divide_up(slice_rows, LANES), 0, 0))
        return;
    int_lanes own;
    real_lanes farthest;
    FOR_EACH_LANE(lane) {
        own.lane[lane] = slice_first + min(t.index * LANES + lane, slice_rows - 1);
        farthest.lane[lane] = reach_of_code(guessed_bound(guesses, rows, own.lane[lane]));
    }
    position at;
    load_position(&at, points, &own);
    distances reach;
    reach.in[LEAD] = farthest.all;

    int words = divide_up(rows, 32);
    for (int word = t.chunk * MARK_WORDS; word < min((t.chunk + 1) * MARK_WORDS, words); word++) {
        int_lanes bits = {0};
        bool is_near =
            !IN_ORDER ||
            any_lane(least_distances_to(&at, boxes + first_box + word / box_words).in[LEAD] <=
                     farthest.all);
        _Pragma("unroll 4") for (int row = min(32 * word + 32, rows) - 1;
                                 is_near && row >= 32 * word; row--) {
            flags within = BY_COLUMN ? reaches_point(&at, points + row, &reach, 1 << LEAD)
                                     : distances_to(&at, points + row).in[LEAD] <= farthest.all;
            bits.all = within ? bits.all << 1 | 1 : bits.all << 1;
        }
        FOR_EACH_LANE(lane) {
            if (t.index * LANES + lane < slice_rows)
                marks[(size_t)(t.index * LANES + lane) * words + word] = (uint)bits.lane[lane];
        }
    }
}
