/* Neighbour lists: the reference's, and what is left to do after any method's. Query q has the
 * places from offsets[q] - offsets[0] on. */

/* Without `offsets` it only counts. */
kernel void reference_list(SCAN_PARAMETERS, global const exact *radii, int inclusive,
                           int later_rows_only, global const long *offsets, global int *rows,
                           global int *counts) {
    task t;
    if (!take_row(&t, first, end, query_starts, query_longest))
        return;
    const size_t query = t.rows.start + t.index;
    const span candidates = chunk_span(starts, longest, t.chunk);
    const vc_window window = window_at(windows, among_points, t.rows, t.index);

    int count = 0;
    for (int row = 0; row < candidates.length; row++) {
        if (row <= window.last && (later_rows_only || row >= window.first))
            continue;
        const exact distance =
            distance_between(queries + query * pitch,
                             points + (size_t)(candidates.start + row) * pitch, periods, columns);
        if (!is_within(distance, radii[query], inclusive))
            continue;
        if (offsets && offsets[query] + count < offsets[query + 1])
            rows[offsets[query] - offsets[0] + count] = row;
        count++;
    }
    counts[query] = count;
}

/* Sorts if there is `spare` room, and measures if there are `distances`. A list is as long as the
 * earlier count said, unless the input has changed in between. */
kernel void finish_lists(SCAN_PARAMETERS, global const long *offsets, global const int *counts,
                         global int *rows, global int *spare, global exact *distances,
                         global int *fault) {
    task t;
    if (!take_row(&t, first, end, query_starts, query_longest))
        return;
    const size_t query = t.rows.start + t.index;
    const long place = offsets[query] - offsets[0];
    const int count = counts[query];
    if (count != offsets[query + 1] - offsets[query]) {
        atomic_or(fault, VC_BAD_VALUE);
        return;
    }
    if (spare)
        vc_sort_rows(rows + place, spare + place, count);
    points += (size_t)chunk_span(starts, longest, t.chunk).start * pitch;
    for (int i = 0; distances && i < count; i++)
        distances[place + i] = distance_between(
            queries + query * pitch, points + (size_t)rows[place + i] * pitch, periods, columns);
}
