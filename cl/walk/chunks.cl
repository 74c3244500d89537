/* How the walk sees the chunks. The shared variables are the same in all, and so are a point's
 * distances in them; they are read from chunk 0's table alone.
 *
 * With IN_ORDER the walk's rows are the slots of that chunk's tree. One point's neighbours are then
 * mostly those of the last, and still in the cache.
 *
 * Settings: MOVING, the variable that differs between chunks, from column MOVING_FIRST and
 * MOVING_COLUMNS wide; LEAD, the shared variable that all counts include; OTHER, a second shared
 * variable or LEAD again; SLAB; IN_ORDER. */

#define CHUNK_PARAMETERS                                                                           \
    global const point *table, global const reals *moving, global const vc_window *windows,        \
        global const ulong *order, int chunk_count, int rows
#define CHUNK_ARGUMENTS table, moving, windows, order, chunk_count, rows

typedef struct {
    global const point *table;
    global const reals *moving;
    global const vc_window *windows;
    global const ulong *order;
    int count, rows;
} chunk_set;

/* Windows and ties go by the caller's rows. */
INLINE int original_row(global const ulong *order, int row) {
    return IN_ORDER ? (int)(uint)order[row] : row;
}

INLINE vc_window window_of(const chunk_set *chunks, int row) {
    const span all = {0, chunks->rows};
    return window_at(chunks->windows, true, all, original_row(chunks->order, row));
}

#define RESULT_PARAMETERS                                                                          \
    global real *kth_distances, global real *variable_radii, global int *all_counts,               \
        int inclusive, global int *straggler_counts, global int *stragglers
#define RESULT_ARGUMENTS                                                                           \
    kth_distances, variable_radii, all_counts, inclusive, straggler_counts, stragglers

typedef struct {
    global real *kth_distances, *variable_radii;
    global int *all_counts;
    int inclusive;
    global int *straggler_counts, *stragglers; /* for each chunk, how many and which rows */
} results;

/* The moving variable lies as [slab][row][column][SLAB vectors], so that a lane can be a chunk. A
 * slab is what a warp loads at once, or what a core keeps in its cache. */
INLINE size_t vector_at(int rows, int vector) {
    return (size_t)(vector / SLAB) * rows * MOVING_COLUMNS * SLAB + vector % SLAB;
}

/* A task is one vector of one row. The lanes past the last chunk repeat it. `is_packed` says that
 * the table is as plain/prepare.cl makes it with a `packed_pitch`. */
kernel void transpose_moving(int first, int end, global const point *table, int is_packed,
                             global const ulong *order, int rows, int chunks,
                             global reals *moving) {
    task t;
    if (!take_task(&t, first, end, rows * SLAB, 0, 0))
        return;
    int row = t.index / SLAB;
    int vector = t.chunk * SLAB + t.index % SLAB;
    global const real *packed = (global const real *)(table + rows);
    for (int c = 0; c < MOVING_COLUMNS && vector * LANES < chunks; c++) {
        real_lanes values;
        FOR_EACH_LANE(lane) {
            size_t index = min(vector * LANES + lane, chunks - 1) * rows + original_row(order, row);
            values.lane[lane] = is_packed && index >= rows
                                    ? packed[(index - rows) * MOVING_COLUMNS + c]
                                    : table[index].at[MOVING_FIRST + c];
        }
        moving[vector_at(rows, vector) + ((size_t)row * MOVING_COLUMNS + c) * SLAB] = values.all;
    }
}

/* A packet whose lanes are rows of one chunk, where the walk's are chunks of one row. */
typedef struct {
    packet p;
    global const point *table;
    global const real *moving;
    global const ulong *order;
} scanner;

INLINE real value_at(const scanner *s, uint row, int column) {
    return VARIABLE_OF(column) == MOVING
               ? s->moving[((size_t)row * MOVING_COLUMNS + column - MOVING_FIRST) * SLAB * LANES]
               : s->table[row].at[column];
}

INLINE void start_scanner(scanner *s, const chunk_set *chunks, int chunk, const int_lanes *rows,
                          int lanes) {
    s->table = chunks->table;
    s->order = chunks->order;
    s->moving = (global const real *)(chunks->moving + vector_at(chunks->rows, chunk / LANES)) +
                chunk % LANES;
    s->p.lanes = lanes;
    s->p.index.all = rows->all + chunk * chunks->rows;
    FOR_EACH_COLUMN(c) {
        real_lanes column;
        FOR_EACH_LANE(lane) {
            column.lane[lane] = value_at(s, rows->lane[lane], c);
        }
        s->p.at.at[c] = column.all;
    }
    int_lanes window_first;
    int_lanes window_last;
    FOR_EACH_LANE(lane) {
        vc_window window = window_of(chunks, rows->lane[lane]);
        window_first.lane[lane] = window.first;
        window_last.lane[lane] = window.last;
    }
    s->p.window_first = window_first.all;
    s->p.window_last = window_last.all;
}

/* Every search and count includes the lead variable, in which a row of the window is infinitely
 * far. */
INLINE distances distances_to_row(const scanner *s, int row) {
    distances sum = {0};
    FOR_EACH_COLUMN(c) {
        add_column(&sum, c, s->p.at.at[c] - value_at(s, row, c));
    }
    sum.in[LEAD] = in_window(&s->p, original_row(s->order, row)) ? (reals)INFINITY : sum.in[LEAD];
    return sum;
}

INLINE reals joint(distances distance) {
    return greater(distance.in[MOVING], greater(distance.in[LEAD], distance.in[OTHER]));
}

INLINE void widen_if_nearest(distances *radii, const nearest *best, distances distance, int row) {
    flags is_nearest = beats_kth(best, joint(distance), row - 1); /* the k-th itself too */
    FOR_EACH_VARIABLE(v) {
        radii->in[v] = is_nearest ? greater(radii->in[v], distance.in[v]) : radii->in[v];
    }
}

INLINE void store_radii(const packet *p, const distances *radii, const results *out) {
    FOR_EACH_VARIABLE(v) {
        store_reals(p, radii->in[v], out->variable_radii, VARIABLES, v);
    }
}
