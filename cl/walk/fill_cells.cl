/* Sorts the moving variable into its cells, by counting. */

#if HAS_CELLS

/* A team adds up the cells' sizes in so many parts at once. */
enum { CELL_PARTS = 32, PART_CELLS = CELLS / CELL_PARTS };

/* The values that a member loads before it waits for any. */
enum { FILLED_AT_ONCE = TEAM == 1 ? LEAF : 4 };

INLINE real median_of(real a, real b, real c) {
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

/* The centre is a median of medians, and the scale the geometric mean of the distances from it. An
 * outlier among the samples moves neither far. */
INLINE cell_grid grid_for(global const real *values, int rows) {
    enum { SAMPLES = 9 };
    real samples[SAMPLES];
    UNROLL for (int i = 0; i < SAMPLES; i++) samples[i] =
        values[mul_hi((uint)(i + 1) * 2654435769U, (uint)rows)];
    const real centre = median_of(median_of(samples[0], samples[1], samples[2]),
                                  median_of(samples[3], samples[4], samples[5]),
                                  median_of(samples[6], samples[7], samples[8]));
    int codes = 0;
    int differing = 0;
    UNROLL for (int i = 0; i < SAMPLES; i++) {
        codes += code_of(fabs(samples[i] - centre));
        differing += samples[i] != centre;
    }
    const int code = differing ? codes / differing : code_of(1);
    const cell_grid grid = {centre,
                            distance_of_code(clamp(code, code_of(0x1p-100f), code_of(0x1p100f)))};
    return grid;
}

/* Adds each slot to its cell's counter. With `slots`, it also goes to the place that the counter
 * held. */
INLINE void count_into_cells(local int *counters, cell_grid grid, global const real *values,
                             vc_walk_shape shape, global int *slots) {
    FOR_TEAM(step, shape.leaves * (LEAF / FILLED_AT_ONCE)) {
        const int first = step * FILLED_AT_ONCE;
        int cells[FILLED_AT_ONCE];
        for (int i = 0; i < FILLED_AT_ONCE; i++)
            cells[i] = cell_of(grid, values[first + i]);
        _Pragma("unroll 4") for (int i = 0; i < FILLED_AT_ONCE; i++) {
            const int place = add_for_team(counters + cells[i], 1);
            if (slots)
                slots[place] = first + i;
        }
    }
    team_barrier();
}

/* A task is a team, which sorts one column of one version. The slots that fill up the last leaf are
 * sorted too, so the result is a whole number of leaves long. */
kernel void fill_cells(int first, int end, vc_walk_shape shape, global const real *by_version,
                       global sorted_column *all_sorted) {
    local int next[CELLS]; /* each cell's size, and then the place of its next slot */
    local int part_sizes[CELL_PARTS];
    if (first >= end)
        return;
    const size_t number = first + get_group_id(0);
    global const real *values = by_version + column_start(shape, number);
    global sorted_column *column = sorted_column_at(all_sorted, shape, number);
    const cell_grid grid = grid_for(values, shape.rows);
    if (get_local_id(0) == 0)
        column->grid = grid;
    FOR_TEAM(cell, CELLS) next[cell] = 0;
    team_barrier();
    count_into_cells(next, grid, values, shape, 0);

    FOR_TEAM(part, CELL_PARTS) {
        int size = 0;
        _Pragma("unroll 4") for (int i = 0; i < PART_CELLS; i++) size +=
            next[part * PART_CELLS + i];
        part_sizes[part] = size;
    }
    team_barrier();
    FOR_TEAM(part, CELL_PARTS) {
        int start = 0;
        NO_UNROLL for (int earlier = 0; earlier < part; earlier++) start += part_sizes[earlier];
        NO_UNROLL for (int cell = part * PART_CELLS; cell < (part + 1) * PART_CELLS; cell++) {
            const int size = next[cell];
            column->starts[cell] = next[cell] = start;
            start += size;
        }
    }
    team_barrier();
    global int *slots = slots_by_cell(column, shape);
    count_into_cells(next, grid, values, shape, slots);
    /* The values follow their slots, since scattered loads cost less than scattered stores. */
    FOR_TEAM(place, shape.leaves * LEAF) values_by_cell(column)[place] = values[slots[place]];
}

#endif
