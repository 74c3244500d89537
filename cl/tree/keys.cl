/* Makes the keys that sort.cl sorts, for trees and for single columns. */

/* An unsigned key in the order of the numbers, from a number's bits with the sign at the top. */
INLINE ulong key_of(long bits) {
    return float64_order(bits) ^ LONG_MIN;
}

#define SPARE_BITS(type) (64 - 8 * sizeof(type))

kernel void column_keys(int first, int end, global const exact *points, int pitch, int column,
                        global ulong *keys) {
    int row = first + (int)get_global_id(0);
    if (row < end)
        keys[row] = key_of(exact_bits(points[(size_t)row * pitch + column]) << SPARE_BITS(exact));
}

kernel void column_values(int first, int end, global const ulong *keys, global exact *values) {
    int row = first + (int)get_global_id(0);
    if (row < end)
        values[row] = exact_of_bits(float64_order(keys[row] ^ LONG_MIN) >> SPARE_BITS(exact));
}

/* A query's largest radius, as a float32's bits. */
INLINE long radius_at(global const exact *radii, int radii_per_query, size_t query) {
    exact largest = 0;
    VC_ROLLED for (int i = 0; i < radii_per_query; i++) largest =
        exact_greater(largest, radii[query * radii_per_query + i]);
    return sizeof(exact) == sizeof(float) ? exact_bits(largest)
                                          : as_int(float64_narrowed(exact_bits(largest)));
}

/* Orders the slots of `order` by their queries' radius. With `octaves`, only radii that are so many
 * above a usual one in their stretch are moved, to its end. */
kernel void radius_keys(int first, int end, global const int *starts, int longest,
                        global const ulong *order, global const exact *radii, int radii_per_query,
                        int stretch, int octaves, global ulong *keys) {
    enum { SAMPLES = 3, OCTAVE = 1 << 23 };
    task t;
    if (!take_row(&t, first, end, starts, longest))
        return;
    const int start = t.index & -stretch;
    const int length = min(stretch, t.rows.length - start);
    long radius[SAMPLES + 1];
    UNROLL for (int i = 0; i <= SAMPLES; i++) {
        int slot = i < SAMPLES ? start + (2 * i + 1) * length / (2 * SAMPLES) : t.index;
        radius[i] = radius_at(radii, radii_per_query, t.rows.start + row_at(order, t.rows, slot));
    }
    long usual = clamp(radius[0], min(radius[1], radius[2]), max(radius[1], radius[2]));
    bool moves = octaves == 0 || radius[SAMPLES] > usual + (long)octaves * OCTAVE;
    keys[t.rows.start + t.index] = (moves ? radius[SAMPLES] << 32 : 0) | t.index;
}

/* How a node is cut. Keys hold only the top half of a float64, so they are taken from an origin
 * inside the node. A coarse key costs speed alone: boxes are measured from the points they hold. */
typedef struct {
    real origin;
    whole column;
} axis;

/* Where many points are equal in the column, as with classes, a little of a second column orders
 * them. Otherwise each part would get points from all over their class. */
typedef struct {
    axis main, second;
    real tilt;
} cut;

enum { CUT_SAMPLES = 32, FEWEST_TIES = 3 };

/* What cuts are chosen from. The columns of the variables outside `mask` count for less: they are
 * cut only where the others no longer tell points apart. */
#define CUT_PARAMETERS                                                                             \
    global const real *points, global const vc_source *sources, int columns, int pitch, uint mask
#define CUT_ARGUMENTS(points) points, sources, columns, pitch, mask

/* Its origin is the median of three. */
INLINE axis axis_through(global const real *sample[CUT_SAMPLES], int column) {
    const real a = sample[0][column];
    const real b = sample[CUT_SAMPLES / 2][column];
    const real c = sample[CUT_SAMPLES - 1][column];
    const axis along = {greater(lesser(a, b), lesser(greater(a, b), c)), column};
    return along;
}

/* The column in which a sample of a node is widest. `points` and `order` are one chunk's. */
INLINE cut choose_cut(CUT_PARAMETERS, global const ulong *order, span node) {
    const span chunk = {0, 0};
    global const real *sample[CUT_SAMPLES];
    UNROLL for (int i = 0; i < CUT_SAMPLES; i++) {
        int slot = node.start + (int)((ulong)(2 * i + 1) * node.length / CUT_SAMPLES / 2);
        sample[i] = points + (size_t)row_at(order, chunk, slot) * pitch;
    }

    int column = 0;
    int second_column = 0;
    real widest = -1;
    real second_widest = 0;
    for (int c = 0; c < columns; c++) {
        real low = sample[0][c];
        real high = low;
        UNROLL for (int i = 1; i < CUT_SAMPLES; i++) {
            low = lesser(low, sample[i][c]);
            high = greater(high, sample[i][c]);
        }
        const real width = (high - low) * (mask >> sources[c].variable & 1 ? 1 : (real)0.125f);
        second_column = width > widest ? column : width > second_widest ? c : second_column;
        second_widest = greater(second_widest, lesser(width, widest));
        column = width > widest ? c : column;
        widest = greater(widest, width);
    }

    cut best = {axis_through(sample, column), axis_through(sample, second_column), 0};
    int ties = 0;
    UNROLL for (int i = 0; i < CUT_SAMPLES; i++) ties += sample[i][column] == best.main.origin;
    if (ties >= FEWEST_TIES && node.length >= CUT_SAMPLES &&
        second_widest > widest * (real)0x1p-40f)
        best.tilt = widest / second_widest / 256;
    return best;
}

INLINE real offset_along(axis along, global const real *point) {
    return point[along.column] - along.origin;
}

/* Orders a node by its cut, and equal points by row. */
INLINE ulong cut_key(global const real *points, int pitch, cut chosen, bool tilts, uint row) {
    points += (size_t)row * pitch;
    real offset = offset_along(chosen.main, points);
    if (tilts)
        offset += chosen.tilt * offset_along(chosen.second, points);
    long bits = as_whole(offset);
    return (key_of(bits << SPARE_BITS(real)) & ~0xffffffffUL) | row;
}

/* A task is a node of 2^height slots. False if its chunk has none such. */
INLINE bool take_node(task *t, span *node, int first, int end, global const int *starts,
                      int longest, int height) {
    if (!take_task(t, first, end, ((longest - 1) >> height) + 1, starts, longest))
        return false;
    node->start = t->index << height;
    node->length = min(t->rows.length - node->start, 1 << height);
    return node->length > 0;
}

kernel void choose_cuts(int first, int end, global const int *starts, int longest, int height,
                        CUT_PARAMETERS, global const ulong *order, global cut *cuts) {
    task t;
    span node;
    if (take_node(&t, &node, first, end, starts, longest, height))
        cuts[first + get_global_id(0)] =
            choose_cut(CUT_ARGUMENTS(points + (size_t)t.rows.start * pitch),
                       order ? order + t.rows.start : 0, node);
}

/* `order` may be `keys` itself. */
kernel void cut_keys(int first, int end, global const int *starts, int longest, int height,
                     global const real *points, int pitch, global const cut *cuts,
                     global const ulong *order, global ulong *keys) {
    task t;
    if (!take_row(&t, first, end, starts, longest))
        return;
    cut chosen = cuts[t.chunk * (((longest - 1) >> height) + 1) + (t.index >> height)];
    keys[t.rows.start + t.index] = cut_key(points + (size_t)t.rows.start * pitch, pitch, chosen,
                                           chosen.tilt > 0, row_at(order, t.rows, t.index));
}
