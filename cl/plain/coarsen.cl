/* Makes the float32 copy of the points in which a program that refines searches. */

#if REFINES

/* `rows` are the points, or their queries. */
kernel void coarsen_rows(int first, int end, global const exact *rows, global const int *row_starts,
                         int row_longest, global const exact *points, global const int *starts,
                         int longest, int pitch, global real *coarse) {
    task t;
    if (!take_row(&t, first, end, row_starts, row_longest))
        return;
    span chunk = chunk_span(starts, longest, t.chunk);
    points += (size_t)chunk.start * pitch;
    size_t cell = (size_t)(t.rows.start + t.index) * pitch;
    VC_ROLLED for (int c = 0; c < pitch; c++) {
        coarse[cell + c] = coarsened(rows[cell + c], origin_of(points + c, chunk.length, pitch));
    }
}

#endif
