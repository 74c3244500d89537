/* Each column of each version of the moving variable is roughly sorted, into cells. A cell is a
 * range of values. Cells are narrow in the midst of the values, and widen with the distance from
 * there, so that even a heavy tail is spread over many.
 *
 * Settings: HAS_CELLS; see plan_stragglers in lib/methods/walk_plan.c. */

enum { CELLS = VC_WALK_CELLS };

/* Places a column's cells. Both numbers are guesses, which decide no result. */
typedef struct {
    real centre, scale;
} cell_grid;

/* This record is followed by the column's values, cell by cell, and then by their slots. */
typedef struct __attribute__((aligned(64))) {
    cell_grid grid;
    int starts[CELLS]; /* of each cell, among those values */
} sorted_column;

INLINE global sorted_column *sorted_column_at(global sorted_column *all, vc_walk_shape shape,
                                              size_t number) {
    return (global sorted_column *)((global char *)(all + number) +
                                    column_start(shape, number) * (sizeof(real) + sizeof(int)));
}

INLINE global real *values_by_cell(global sorted_column *column) {
    return (global real *)(column + 1);
}

INLINE global int *slots_by_cell(global sorted_column *column, vc_walk_shape shape) {
    return (global int *)(values_by_cell(column) + column_start(shape, 1));
}

/* Rounding keeps order, so a larger value never has a lower cell. */
INLINE int cell_of(cell_grid grid, real value) {
    const real offset = value - grid.centre;
    const int steps = min(code_of(fabs(offset) + grid.scale) - code_of(grid.scale), CELLS / 2 - 1);
    return CELLS / 2 + (offset < 0 ? ~steps : steps);
}
