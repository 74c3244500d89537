/* The sieve on a CPU. It takes many queries through the sieves, a block at a time so that its
 * sieves stay in the cache. What is made of the points that pass is up to the kernels in the file
 * after this one.
 *
 * Settings: QUERIES_EACH. LANES is 1. */

#define SIFT_PARAMETERS                                                                            \
    int first, int end, global const point *queries, global const int *query_starts,               \
        int query_longest, global const vc_window *windows, int among_points,                      \
        global const point *points, global const int *starts, int longest,                         \
        global const levels *chosen, global const sieve *sieves

typedef struct {
    span chunk;       /* of the queries */
    int first, count; /* of this work-item's, in their chunk */
    global const point *queries, *points;
    int rows, blocks; /* of the points */
    global const levels *levels;
    global const sieve *sieves;
} sifter;

INLINE bool take_sifter(sifter *s, SIFT_PARAMETERS) {
    task t;
    if (!take_task(&t, first, end, divide_up(query_longest, QUERIES_EACH), query_starts,
                   query_longest))
        return false;
    span rows = chunk_span(starts, longest, t.chunk);
    s->chunk = t.rows;
    s->first = t.index * QUERIES_EACH;
    s->count = min(t.rows.length - s->first, QUERIES_EACH);
    s->queries = queries + t.rows.start + s->first;
    s->points = points + rows.start;
    s->rows = rows.length;
    s->blocks = divide_up(rows.length, SIEVE_ROWS);
    s->levels = chosen + t.chunk * COLUMNS;
    s->sieves = sieves + (size_t)t.chunk * divide_up(longest, SIEVE_ROWS) * COLUMNS;
    return s->count > 0;
}

#define TAKE_SIFTER(s)                                                                             \
    take_sifter(s, first, end, queries, query_starts, query_longest, windows, among_points,        \
                points, starts, longest, chosen, sieves)

/* Query i, for the functions that load and store by packets. */
INLINE packet packet_of(const sifter *s, int i) {
    packet p;
    p.lanes = 1;
    p.index.all = s->chunk.start + s->first + i;
    return p;
}

/* In each column, the levels [low, high) that a query's reach touches. */
typedef struct {
    uchar low[COLUMNS], high[COLUMNS];
} mesh;

INLINE void set_mesh(mesh *open, const sifter *s, int i, const distances *reach) {
    NO_UNROLL for (int c = 0; c < COLUMNS; c++) {
        if (!IS_SIFTED(c))
            continue;
        int2 touched =
            levels_touched(s->levels + c, s->queries[i].at[c], reach->in[VARIABLE_OF(c)]);
        open->low[c] = touched.x;
        open->high[c] = touched.y;
    }
}

INLINE int next_block(const sifter *s, int block) {
    return block + 1 < s->blocks ? block + 1 : 0;
}

/* Each query fetches its share of the next block's sieves and points. */
INLINE void fetch_next_block(const sifter *s, int block, int i) {
    enum { LINES = COLUMNS * (LEVELS + 1), SHARE = (LINES + QUERIES_EACH - 1) / QUERIES_EACH };
    int next = next_block(s, block);
    global const bitmap *lines = s->sieves[next * COLUMNS].from;
    for (int line = i * SHARE; line < min((i + 1) * SHARE, (int)LINES); line++)
        fetch_early(lines + line);
    for (int row = i; row < SIEVE_ROWS; row += QUERIES_EACH)
        for (int c = 0; c < COLUMNS; c += sizeof(bitmap) / sizeof(real))
            fetch_early(s->points[min(next * SIEVE_ROWS + row, s->rows - 1)].at + c);
}

enum { ROWS_AT_ONCE = 4, PASSED_ROOM = SIEVE_ROWS + ROWS_AT_ONCE };

/* Lists the rows of a block that pass a mesh, and returns how many. */
INLINE int sift(const sifter *s, int block, const mesh *open, int passed[PASSED_ROOM]) {
    global const sieve *sieves = s->sieves + (size_t)block * COLUMNS;
    bitmap left = {(ulong8)(ULONG_MAX)};
    FOR_EACH_COLUMN(c) {
        if (IS_SIFTED(c))
            left.all &= sieves[c].from[open->low[c]].all & ~sieves[c].from[open->high[c]].all;
    }
    ulong4 half_way = left.all.lo | left.all.hi;
    if ((half_way.s0 | half_way.s1 | half_way.s2 | half_way.s3) == 0)
        return 0;

    /* A few rows at a time, whether they exist or not, so that the loop is seldom mispredicted. */
    int count = 0;
    NO_UNROLL for (int word = 0; word < SIEVE_ROWS / 64; word++) {
        ulong bits = left.word[word];
        int *next = passed + count;
        count += popcount(bits);
        do {
            UNROLL for (int i = 0; i < ROWS_AT_ONCE; i++, bits &= bits - 1) {
                *next++ = block * SIEVE_ROWS + word * 64 + (int)popcount(~bits & (bits - 1));
            }
        } while (bits);
    }
    return count;
}

typedef JOIN(REAL, 4) four_reals;

/* One load, where PoCL's vload4 makes several. */
INLINE four_reals four_at(global const point *p, int column) {
    typedef struct __attribute__((packed)) {
        four_reals values;
    } unaligned;
    return ((global const unaligned *)(p->at + column))->values;
}

#define SIZES_AT(c) fabs(four_at(a, c) - four_at(b, c))

/* Here the lanes are columns. The last four may overlap those before. */
INLINE distances distances_between(global const point *a, global const point *b) {
    distances distance = {0};
    FOR_EACH_VARIABLE(v) {
        const int from = COLUMNS_BEFORE(v);
        const int to = COLUMNS_BEFORE(v + 1);
        if (to - from < 4) {
            distance.in[v] = fabs(a->at[from] - b->at[from]);
            UNROLL for (int c = from + 1; c < to; c++) {
                distance.in[v] = farther(distance.in[v], a->at[c] - b->at[c]);
            }
            continue;
        }
        four_reals sizes = SIZES_AT(to - 4);
        UNROLL for (int c = from; c < to - 4; c += 4) {
            four_reals more = SIZES_AT(c);
            sizes = more > sizes ? more : sizes;
        }
        sizes = sizes.s2301 > sizes ? sizes.s2301 : sizes;
        distance.in[v] = greater(sizes.s0, sizes.s1);
    }
    return distance;
}
