/* After a walk IN_ORDER, moves the results to the rows that the caller knows. */

/* Column `column` of a chunk's results, which have `columns`. */
#define RESTORE(type, results, columns, column)                                                    \
    {                                                                                              \
        global type *own = (results) + (size_t)t.rows.start * (columns) + (column);                \
        global type *copy = (global type *)(spare + t.rows.start);                                 \
        for (int row = 0; row < rows; row++)                                                       \
            copy[original_row(order, row)] = own[(size_t)row * (columns)];                         \
        for (int row = 0; row < rows; row++)                                                       \
            own[(size_t)row * (columns)] = copy[row];                                              \
    }

/* A task is a chunk. `spare` has room for a real for each row of each chunk. */
kernel void restore_order(int first, int end, global const ulong *order, int chunk_count, int rows,
                          RESULT_PARAMETERS, global real *spare) {
    task t;
    if (!take_task(&t, first, end, 1, 0, rows))
        return;
    RESTORE(real, kth_distances, 1, 0)
    for (int v = 0; PER_VARIABLE && v < VARIABLES; v++)
        RESTORE(real, variable_radii, VARIABLES, v)
    for (int s = 0; s < SPACES; s++)
        RESTORE(int, all_counts + (size_t)COUNT_INDEX(s) * chunk_count * rows, 1, 0)
}
