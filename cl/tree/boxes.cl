/* Finishes a tree: its points in order, and a bounding box for each node.
 *
 * Leaf j holds slots [j * leaf, (j + 1) * leaf) of its chunk, and node j of height h the leaves
 * [j << h, (j + 1) << h). With `width` a power of two that no chunk's leaves exceed, that node is
 * number (width >> h) + j of its chunk's 2 * width. A box is two rows of points: low, then high.
 * A node past the chunk's end has none. */

/* A row has `words` of 32 bits, in either precision. */
kernel void gather_points(int first, int end, global const int *starts, int longest,
                          global const uint *points, int words, global const ulong *order,
                          global uint *sorted) {
    task t;
    if (!take_row(&t, first, end, starts, longest))
        return;
    points += (size_t)(t.rows.start + row_at(order, t.rows, t.index)) * words;
    sorted += (size_t)(t.rows.start + t.index) * words;
    if (words % 4 == 0)
        for (int i = 0; i < words / 4; i++)
            ((global uint4 *)sorted)[i] = ((global const uint4 *)points)[i];
    else
        for (int i = 0; i < words; i++)
            sorted[i] = points[i];
}

/* In both kernels a task is one column of one node. The first column's task also finds the node's
 * lowest row, if those are wanted. */

kernel void measure_leaves(int first, int end, global const int *starts, int longest, int leaf,
                           int width, int columns, int pitch, global const real *sorted,
                           global const ulong *order, global real *boxes, global int *lowest_rows,
                           global real *transposed) {
    task t;
    if (!take_task(&t, first, end, divide_up(longest, leaf) * columns, starts, longest))
        return;
    int column = t.index % columns;
    int begin = t.index / columns * leaf;
    int stop = min(begin + leaf, t.rows.length);
    if (begin >= stop)
        return;
    real low = INFINITY;
    real high = -INFINITY;
    for (int slot = begin; slot < stop; slot++) {
        real value = sorted[(size_t)(t.rows.start + slot) * pitch + column];
        low = lesser(low, value);
        high = greater(high, value);
        if (transposed)
            transposed[(((size_t)t.chunk * width + begin / leaf) * columns + column) * leaf + slot -
                       begin] = value;
    }
    size_t node = (size_t)t.chunk * 2 * width + width + t.index / columns;
    boxes[2 * node * pitch + column] = low;
    boxes[(2 * node + 1) * pitch + column] = high;

    if (lowest_rows && column == 0) {
        int lowest = INT_MAX;
        for (int slot = begin; slot < stop; slot++)
            lowest = min(lowest, row_at(order, t.rows, slot));
        lowest_rows[node] = lowest;
    }
}

/* Makes the nodes of the heights from `known` + 1 to `top`, each straight from those of `known`. */
kernel void measure_branches(int first, int end, global const int *starts, int longest, int leaf,
                             int width, int columns, int pitch, int known, int top,
                             global real *boxes, global int *lowest_rows) {
    task t;
    if (!take_task(&t, first, end, ((width >> known) - (width >> top)) * columns, starts, longest))
        return;
    int column = t.index % columns;
    int node = (width >> top) + t.index / columns;
    int levels = clz(node) - clz(width >> known);
    int begin = node << levels;
    int known_end = (width >> known) + ((t.rows.length - 1) / leaf >> known) + 1;
    int stop = min(begin + (1 << levels), known_end);
    if (begin >= stop)
        return;

    size_t tree = (size_t)t.chunk * 2 * width;
    real low = INFINITY;
    real high = -INFINITY;
    for (size_t part = tree + begin; part < tree + stop; part++) {
        low = lesser(low, boxes[2 * part * pitch + column]);
        high = greater(high, boxes[(2 * part + 1) * pitch + column]);
    }
    boxes[2 * (tree + node) * pitch + column] = low;
    boxes[(2 * (tree + node) + 1) * pitch + column] = high;

    if (lowest_rows && column == 0) {
        int lowest = INT_MAX;
        for (size_t part = tree + begin; part < tree + stop; part++)
            lowest = min(lowest, lowest_rows[part]);
        lowest_rows[tree + node] = lowest;
    }
}
