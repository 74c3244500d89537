/* Makes the float32 copy of the points in which a program that refines searches. */

#if REFINES

INLINE long median_of(long a, long b, long c) {
    a = float64_order(a);
    b = float64_order(b);
    return float64_order(clamp(float64_order(c), min(a, b), max(a, b)));
}

/* The margin grows with a coordinate's size, so each column is counted from a value in the midst of
 * the chunk's points. `rows` are those points, or their queries. */
kernel void coarsen_rows(int first, int end, global const exact *rows, global const int *row_starts,
                         int row_longest, global const exact *points, global const int *starts,
                         int longest, int pitch, global real *coarse) {
    task t;
    if (!take_row(&t, first, end, row_starts, row_longest))
        return;
    span chunk = chunk_span(starts, longest, t.chunk);
    points += (size_t)chunk.start * pitch;
    size_t quarter = (size_t)(chunk.length / 4) * pitch;
    size_t cell = (size_t)(t.rows.start + t.index) * pitch;
    VC_ROLLED for (int c = 0; c < pitch; c++) {
        exact origin =
            median_of(points[quarter + c], points[2 * quarter + c], points[3 * quarter + c]);
        coarse[cell + c] = float64_narrowed(exact_difference(rows[cell + c], origin));
    }
}

#endif
