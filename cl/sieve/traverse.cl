/* The sieve on a GPU: a way for packet/traverse.cl to lead a query past the points, on which it
 * meets only those that pass. A sieve is small, so that the work-items of a warp all find their
 * bitmaps in the same few lines of the cache. LANES is 1. */

/* No point beyond it matters any more. */
INLINE distances reach_so_far(const collector *found);

/* In each column, the offsets in a sieve of the two bitmaps that bound a query's reach. They take a
 * byte each, since registers limit how many warps can hide one another's waiting. */
typedef struct {
    uint pair[(COLUMNS + 1) / 2];
} mesh;

INLINE mesh mesh_for(global const levels *chosen, const position *at, distances reach) {
    mesh open = {0};
    FOR_EACH_COLUMN(c) {
        if (!IS_SIFTED(c))
            continue;
        int2 touched = levels_touched(chosen + c, at->at[c], reach.in[VARIABLE_OF(c)]);
        open.pair[c / 2] |= (uint)(touched.x | touched.y << 8) * (uint)sizeof(bitmap) << c % 2 * 16;
    }
    return open;
}

INLINE ulong bitmap_at(global const sieve *of, uint offset) {
    return *(global const ulong *)((global const uchar *)of + (offset & 0xff));
}

INLINE void sift_block(collector *found, const packet *p, const tree *t, global const sieve *sieves,
                       int block, mesh *open) {
    ulong passed = ULONG_MAX;
    FOR_EACH_COLUMN(c) {
        if (!IS_SIFTED(c))
            continue;
        KEEP_INT(open->pair[c / 2]);
        const uint offsets = open->pair[c / 2] >> c % 2 * 16;
        passed &= bitmap_at(sieves + c, offsets) & ~bitmap_at(sieves + c, offsets >> 8);
    }
    ulong unsettled = 0;
    NO_UNROLL for (; passed; passed &= passed - 1) {
        int i = popcount(~passed & (passed - 1));
        unsettled |= (ulong)meet(found, p, t, block * SIEVE_ROWS + i, 1) << i;
    }
    NO_UNROLL for (; FILTERS && unsettled; unsettled &= unsettled - 1) {
        settle(found, p, t, block * SIEVE_ROWS + popcount(~unsettled & (unsettled - 1)));
    }
}

/* A radius that shrinks does so ever more slowly, and is looked at after 1, 2, 4 ... blocks. */
INLINE void sift_from(collector *found, const packet *p, const tree *t, int block, bool shrinks) {
    global const levels *chosen = (global const levels *)t->levels + p->chunk * COLUMNS;
    global const sieve *sieves = t->sieves;
    sieves += (size_t)p->chunk * divide_up(t->longest, SIEVE_ROWS) * COLUMNS;
    const int blocks = divide_up(t->rows.length, SIEVE_ROWS);
    NO_UNROLL for (int step = 0; step < blocks;) {
        mesh open = mesh_for(chosen, &p->at, reach_so_far(found));
        NO_UNROLL for (int stop = shrinks ? clamp(2 * step, 1, blocks) : blocks; step < stop;
                       step++) {
            sift_block(found, p, t, sieves + (size_t)block * COLUMNS, block, &open);
            block = block + 1 < blocks ? block + 1 : 0;
        }
    }
}

INLINE void traverse(collector *found, const packet *p, const tree *t) {
    sift_from(found, p, t, 0, false);
}

/* In sorted or slow data, a query's neighbours are in the rows around it. Many queries begin at the
 * same block, and so share the cache. */
INLINE void traverse_outwards(collector *found, const packet *p, const tree *t, int home) {
    enum { SHARED_ROWS = 256 };
    sift_from(found, p, t, max(home, 0) / SHARED_ROWS * (SHARED_ROWS / SIEVE_ROWS), true);
}
