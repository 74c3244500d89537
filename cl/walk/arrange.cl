/* Moves a batch's points into the walk's layout. */

/* Sorts the rows by a lead of one column: a row's slot is the number of rows before it. That takes
 * rows * rows comparisons, which the planner counts, but needs no further program. A task is LANES
 * rows. The result has the form of a tree's sorted keys. */
kernel void rank_rows(int first, int end, vc_walk_shape shape, global const real *points,
                      global ulong *keys) {
    const int first_row = (first + (int)get_global_id(0)) * LANES;
    if (first_row >= end * LANES)
        return;
    points += shape.lead.first_column;
    real_lanes own;
    int_lanes rows;
    FOR_EACH_LANE(lane) {
        rows.lane[lane] = min(first_row + lane, shape.rows - 1);
        own.lane[lane] = points[(size_t)rows.lane[lane] * shape.pitch];
    }
    int_lanes before = {0};
    _Pragma("unroll 8") for (int row = 0; row < shape.rows; row++) {
        reals value = points[(size_t)row * shape.pitch];
        add_where(&before.all, (value < own.all) | ((value == own.all) & ((ints)row < rows.all)),
                  1);
    }
    FOR_EACH_LANE(lane) {
        if (first_row + lane < shape.rows)
            keys[before.lane[lane]] = first_row + lane;
    }
}

/* A task is a slot. Without `keys`, it keeps the row of its own number. */
kernel void arrange_shared(int first, int end, vc_walk_shape shape, global const real *points,
                           global const ulong *keys, global int *order, global int *slots_of_rows,
                           global real *shared, global real *by_slot) {
    const int slot = first + (int)get_global_id(0);
    if (slot >= end)
        return;
    const span all = {0, shape.rows};
    const int row = row_at(keys, all, min(slot, shape.rows - 1));
    order[slot] = row;
    if (slot < shape.rows)
        slots_of_rows[row] = slot;
    const int width = 4 * vc_quads_of_slot(shape);
    NO_UNROLL for (int c = 0; c < width; c++) {
        const int column = c < shape.lead.columns
                               ? shape.lead.first_column + c
                               : shape.other.first_column + c - shape.lead.columns;
        real value = 0;
        if (c < shared_columns(shape)) {
            value = slot < shape.rows ? points[(size_t)row * shape.pitch + column] : INFINITY;
            shared[column_start(shape, c) + slot] = value;
        }
        if (by_slot)
            by_slot[(size_t)slot * width + c] = value;
    }
}

/* A task is one column of a leaf, or in a second launch of a branch. */
kernel void measure_boxes(int first, int end, vc_walk_shape shape, int of_branches,
                          global const real *shared, global real *boxes) {
    task t;
    if (!take_task(&t, first, end,
                   of_branches ? shape.boxes - shape.first_branch_box : shape.first_branch_box, 0,
                   0))
        return;
    global real *lows = boxes + box_side(shape, t.chunk, false);
    global real *highs = boxes + box_side(shape, t.chunk, true);
    global const real *column = shared + column_start(shape, t.chunk);
    const int size = of_branches ? shape.branch_leaves : LEAF;
    const int stop = min((t.index + 1) * size, of_branches ? shape.leaves : shape.rows);
    real low = INFINITY;
    real high = -INFINITY;
    for (int i = t.index * size; i < stop; i++) {
        low = fmin(low, of_branches ? lows[i] : column[i]);
        high = fmax(high, of_branches ? highs[i] : column[i]);
    }
    const int box = (of_branches ? shape.first_branch_box : 0) + t.index;
    lows[box] = low;
    highs[box] = high;
}

/* Makes both copies of the moving variable, and clears the tallies. A task is one version of
 * AT_ONCE slots, and a slab's versions are adjacent tasks. The last slab is filled up with the
 * last version. */
kernel void arrange_moving(int first, int end, vc_walk_shape shape, global const exact *given,
                           global const int *order, global real *slabs, global real *by_version,
                           global vc_tally *tallies) {
    task t;
    if (!take_task(&t, first, end, shape.leaves * (LEAF / AT_ONCE) * SLAB_VERSIONS, 0, 0))
        return;
    const int version = t.chunk * SLAB_VERSIONS + t.index % SLAB_VERSIONS;
    const int first_slot = t.index / SLAB_VERSIONS * AT_ONCE;
    const size_t chunk = min(version, shape.versions - 1);
    const int columns = shape.moving.columns;
    const int pitch = moving_pitch(shape, chunk);
    given += moving_cell(shape, chunk, 0);
    slabs += slab_start(shape, version);
    const vc_tally nothing = {0, 0, 0, 0};
    if (tallies && first_slot == 0 && version < shape.versions)
        tallies[version] = nothing;

    NO_UNROLL for (int c = 0; c < columns; c++) {
        const exact origin = origin_of(given + c, shape.rows, pitch);
        real values[AT_ONCE];
        FOR_EACH_MEASURED(i) {
            values[i] = coarsened(given[(size_t)order[first_slot + i] * pitch + c], origin);
        }
        FOR_EACH_MEASURED(i) {
            if (first_slot + i < shape.rows)
                slabs[((size_t)(first_slot + i) * columns + c) * SLAB_VERSIONS] = values[i];
            if (version < shape.versions)
                by_version[column_start(shape, chunk * columns + c) + first_slot + i] = values[i];
        }
    }
}
