/* The walk's own layouts of the points, in which the lanes of a vector are adjacent.
 *
 * Settings: MOVING, the variable that differs between chunks, from column MOVING_FIRST and
 * MOVING_COLUMNS wide; LEAD, the shared variable that all counts include, likewise; OTHER, a second
 * shared variable or LEAD again. */

/* The moving variable as [row][column][chunk], so that a lane can be a chunk. The lanes past the last
 * chunk repeat it. A task is one row of one lane. */
kernel void transpose_moving(int first, int end, global const point *points, int rows, int chunks,
                             int lanes, global real *moving) {
    task t;
    if (!take_task(&t, first, end, lanes, 0, 0))
        return;
    int row = t.chunk;
    global const point *from = points + min(t.index, chunks - 1) * rows + row;
    for (int c = 0; c < MOVING_COLUMNS; c++)
        moving[((size_t)row * MOVING_COLUMNS + c) * lanes + t.index] = from->at[MOVING_FIRST + c];
}

/* The lead variable as [column][row]. The lanes past the last row repeat it. */
kernel void transpose_lead(int first, int end, global const point *points, int rows,
                           global real *lead) {
    int lane = first + (int)get_global_id(0);
    for (int c = 0; lane < end && c < LEAD_COLUMNS; c++)
        lead[(size_t)c * divide_up(rows, LANES) * LANES + lane] =
            points[min(lane, rows - 1)].at[LEAD_FIRST + c];
}
