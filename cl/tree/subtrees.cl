/* On a CPU, one work-item finishes a node that fits in its core's cache: all the remaining rounds
 * of cutting, and the gathering of its points. */

INLINE void gather(global real *to, global const real *points, int columns, int pitch,
                   global const ulong *rows, int count) {
    enum { AHEAD = 24 };
    for (int i = 0; i < count; i++) {
        fetch_early(points + rows[min(i + AHEAD, count - 1)] * pitch);
        _Pragma("clang loop vectorize(disable) unroll(disable)") for (int c = 0; c < columns; c++)
            to[(size_t)i * pitch + c] = points[rows[i] * pitch + c];
    }
}

/* Point i becomes the one at the high half of key i, a column at a time. */
INLINE void permute(global real *points, int columns, int pitch, global const ulong *keys,
                    int count, global ulong *spare) {
    for (int c = 0; c < columns; c++) {
        for (int i = 0; i < count; i++)
            spare[i] = as_whole(points[(keys[i] >> 32) * pitch + c]);
        for (int i = 0; i < count; i++)
            points[(size_t)i * pitch + c] = as_real((whole)spare[i]);
    }
}

INLINE void make_keys(global ulong *keys, span node, global const real *points, int pitch,
                      cut chosen, bool tilts) {
    for (int i = node.start; i < node.start + node.length; i++)
        keys[i] = cut_key(points, pitch, chosen, tilts, (uint)keys[i]);
}

/* The rounds work on a copy of the node's points in `sorted`, with keys that count from its start;
 * meanwhile `rows` keeps the true ones. `order` may be `keys` itself. */
kernel void finish_subtrees(int first, int end, global const int *starts, int longest, int height,
                            CUT_PARAMETERS, int lead_columns, int finest, global const ulong *order,
                            global ulong *keys, global ulong *rows, global real *sorted) {
    task t;
    span whole_node;
    if (!take_node(&t, &whole_node, first, end, starts, longest, height))
        return;
    int count = whole_node.length;
    points += (size_t)t.rows.start * pitch;
    keys += t.rows.start + whole_node.start;
    rows += t.rows.start + whole_node.start;
    sorted += (size_t)(t.rows.start + whole_node.start) * pitch;
    for (int i = 0; i < count; i++) {
        rows[i] = row_at(order, t.rows, whole_node.start + i);
        keys[i] = i;
    }
    gather(sorted, points, columns, pitch, rows, count);

    while (height > finest) {
        int size = 1 << height;
        height -= vc_levels_in_round(height - finest, lead_columns);
        for (span node = {0, 0}; node.start < count; node.start += size) {
            node.length = min(count - node.start, size);
            cut chosen = choose_cut(CUT_ARGUMENTS(sorted), keys, node);
            if (chosen.tilt > 0) /* inside the loop, this test would slow it */
                make_keys(keys, node, sorted, pitch, chosen, true);
            else
                make_keys(keys, node, sorted, pitch, chosen, false);
            vc_quicksort(keys, node.start, node.start + node.length, 1 << height);
        }
    }

    for (int i = 0; i < count; i++)
        keys[i] = keys[i] << 32 | rows[(uint)keys[i]];
    permute(sorted, columns, pitch, keys, count, rows);
}
