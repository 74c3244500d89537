/* Range counts in one sorted column: two binary searches, with the subtraction that measures a
 * distance. As in packet/count.cl, a wider window is taken off afterwards. A work-item's LANES
 * searches go step by step together, so that their loads overlap. */

kernel void count_in_column(int first, int end, global const exact *queries, int pitch, int column,
                            global const int *query_starts, int query_longest,
                            global const exact *sorted, global const int *starts, int longest,
                            int counts_itself, global const exact *radii, int radii_per_query,
                            int radius_index, int inclusive, global int *counts, int count_index,
                            int count_stride) {
    task t;
    if (!take_task(&t, first, end, divide_up(query_longest, LANES), query_starts, query_longest) ||
        t.index * LANES >= t.rows.length)
        return;
    span values = chunk_span(starts, longest, t.chunk);
    sorted += values.start;

    exact at[LANES];
    exact reach[LANES];
    int below[LANES]; /* these two close in on the borders of the range from the left */
    int through[LANES];
    FOR_EACH_LANE(lane) {
        size_t query = t.rows.start + min(t.index * LANES + lane, t.rows.length - 1);
        at[lane] = queries[query * pitch + column];
        reach[lane] = reach_of(radii[query * radii_per_query + radius_index], inclusive);
        below[lane] = through[lane] = 0;
    }
    for (int left = values.length; left > 0;) {
        int step = (left + 1) / 2;
        FOR_EACH_LANE(lane) {
            below[lane] +=
                exact_difference(at[lane], sorted[below[lane] + step - 1]) > reach[lane] ? step : 0;
            through[lane] +=
                exact_difference(sorted[through[lane] + step - 1], at[lane]) <= reach[lane] ? step
                                                                                            : 0;
        }
        left -= step;
    }

    counts += (size_t)count_index * count_stride + t.rows.start + t.index * LANES;
    FOR_EACH_LANE(lane) {
        if (t.index * LANES + lane < t.rows.length)
            counts[lane] = reach[lane] < 0 ? 0 : through[lane] - below[lane] - counts_itself;
    }
}
