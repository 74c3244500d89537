/* Makes the keys that sort.cl sorts, for trees and for single columns. */

/* Turns a real's bits into an integer of the same order, and back. */
INLINE whole flip_negative(whole bits) {
    return bits < 0 ? bits ^ ~((whole)1 << (PRECISION - 1)) : bits;
}

#define SIGN_BIT (1UL << 63)

INLINE ulong key_of(real value) {
    return (ulong)flip_negative(as_whole(value)) << (64 - PRECISION) ^ SIGN_BIT;
}

INLINE real value_of(ulong key) {
    return as_real(flip_negative((whole)((long)(key ^ SIGN_BIT) >> (64 - PRECISION))));
}

kernel void column_keys(int first, int end, global const real *table, int pitch, int column,
                        global ulong *keys) {
    int row = first + (int)get_global_id(0);
    if (row < end)
        keys[row] = key_of(table[(size_t)row * pitch + column]);
}

kernel void column_values(int first, int end, global const ulong *keys, global real *values) {
    int row = first + (int)get_global_id(0);
    if (row < end)
        values[row] = value_of(keys[row]);
}

/* How a node is cut. Keys hold only the top half of a float64, so they are taken from an origin
 * inside the node. A coarse key costs speed alone: boxes are measured from the points they hold. */
typedef struct {
    real origin;
    whole column;
} cut;

enum { CUT_SAMPLES = 32 };

/* Chooses the column in which a sample of the node is widest. The columns of the variables outside
 * `mask` count for less: they are cut only where the others no longer tell points apart. */
kernel void choose_cuts(int first, int end, global const int *starts, int longest, int node_size,
                        global const real *table, global const vc_source *sources, int columns,
                        int pitch, uint mask, global const ulong *order, global cut *cuts) {
    int nodes = (longest - 1) / node_size + 1;
    task t;
    if (!take_task(&t, first, end, nodes, starts, longest))
        return;
    int slot = t.index * node_size;
    int count = min(t.rows.length - slot, node_size);
    if (count <= 0)
        return;
    global const real *sample[CUT_SAMPLES];
    UNROLL for (int i = 0; i < CUT_SAMPLES; i++) {
        int row = row_at(order, t.rows, slot + (int)((long)(2 * i + 1) * count / CUT_SAMPLES / 2));
        sample[i] = table + (size_t)(t.rows.start + row) * pitch;
    }

    cut best = {0, 0};
    real widest = -1;
    for (int c = 0; c < columns; c++) {
        real low = sample[0][c];
        real high = low;
        UNROLL for (int i = 1; i < CUT_SAMPLES; i++) {
            low = lesser(low, sample[i][c]);
            high = greater(high, sample[i][c]);
        }
        real width = (high - low) * (mask >> sources[c].variable & 1 ? 1 : (real)0.125f);
        if (width > widest) {
            real a = sample[0][c];
            real b = sample[CUT_SAMPLES / 2][c];
            widest = width;
            best.column = c;
            best.origin = greater(lesser(a, b), lesser(greater(a, b), sample[CUT_SAMPLES - 1][c]));
        }
    }
    cuts[t.chunk * nodes + t.index] = best;
}

/* Keys that order each node by its cut, and equal points by row; without cuts, by column 0.
 * `order` may be `keys` itself. */
kernel void cut_keys(int first, int end, global const int *starts, int longest, int node_height,
                     global const real *table, int pitch, global const cut *cuts,
                     global const ulong *order, global ulong *keys) {
    task t;
    if (!take_row(&t, first, end, starts, longest))
        return;
    cut chosen = {0, 0};
    if (cuts)
        chosen = cuts[t.chunk * (((longest - 1) >> node_height) + 1) + (t.index >> node_height)];
    int row = row_at(order, t.rows, t.index);
    real value = table[(size_t)(t.rows.start + row) * pitch + chosen.column];
    keys[t.rows.start + t.index] = (key_of(value - chosen.origin) & ~0xffffffffUL) | (uint)row;
}
