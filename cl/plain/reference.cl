/* The reference: the plainest full scan, one work-item a query, for any shape. It validates the
 * other methods, so it shares none of their tricks.
 *
 * Settings: ADDS, SQUARES and PERIODIC, as in shared/metric.h. LANES is 1. */

#define SCAN_PARAMETERS                                                                            \
    int first, int end, global const exact *points, global const int *starts, int longest,         \
        global const exact *queries, global const int *query_starts, int query_longest,            \
        global const vc_window *windows, int among_points, global const vc_source *sources,        \
        global const exact *periods, int columns, int pitch

INLINE exact distance_between(global const exact *a, global const exact *b,
                              global const exact *periods, int columns) {
    exact so_far = 0;
    VC_SEQUENTIAL
    for (int c = 0; c < columns; c++) {
        exact gap = exact_gap(a[c], b[c]);
        if (PERIODIC && periods[c] < EXACT_INFINITY)
            gap = exact_lesser(gap, exact_difference(periods[c], gap));
        const exact term = SQUARES ? exact_square(gap) : gap;
        so_far = ADDS ? exact_sum(so_far, term) : exact_greater(so_far, term);
    }
    return SQUARES ? exact_root(so_far) : so_far;
}

INLINE bool is_within(exact distance, exact radius, int inclusive) {
    return inclusive ? distance <= radius : distance < radius;
}

kernel void reference_knn(SCAN_PARAMETERS, int k, global exact *distances, global int *rows,
                          global exact *kth_distances) {
    task t;
    if (!take_row(&t, first, end, query_starts, query_longest))
        return;
    size_t query = t.rows.start + t.index;
    span candidates = chunk_span(starts, longest, t.chunk);
    vc_window window = window_at(windows, among_points, t.rows, t.index);
    distances += query * k;
    rows += query * k;
    for (int i = 0; i < k; i++) {
        distances[i] = EXACT_INFINITY;
        rows[i] = INT_MAX;
    }

    for (int row = 0; row < candidates.length; row++) {
        exact distance =
            distance_between(queries + query * pitch,
                             points + (size_t)(candidates.start + row) * pitch, periods, columns);
        if (distance >= distances[k - 1] || (row >= window.first && row <= window.last))
            continue;
        int place = k - 1;
        for (; place > 0 && distance < distances[place - 1]; place--) {
            distances[place] = distances[place - 1];
            rows[place] = rows[place - 1];
        }
        distances[place] = distance;
        rows[place] = row;
    }
    kth_distances[query] = distances[k - 1];
}

/* In the space of the variables in `mask`, with one radius or one for each variable. */
INLINE bool is_neighbour(global const exact *a, global const exact *b,
                         global const vc_source *sources, global const exact *periods, int columns,
                         uint mask, int inclusive, global const exact *radii, int radii_per_query) {
    if (ADDS || PERIODIC)
        return is_within(distance_between(a, b, periods, columns), radii[0], inclusive);
    bool within = true;
    for (int c = 0; c < columns; c++) {
        int variable = sources[c].variable;
        if (mask >> variable & 1)
            within &= is_within(exact_gap(a[c], b[c]), radii[radii_per_query > 1 ? variable : 0],
                                inclusive);
    }
    return within;
}

kernel void reference_count(SCAN_PARAMETERS, uint mask, int inclusive, global const exact *radii,
                            int radii_per_query, global int *counts, int count_index,
                            int count_stride) {
    task t;
    if (!take_row(&t, first, end, query_starts, query_longest))
        return;
    size_t query = t.rows.start + t.index;
    span candidates = chunk_span(starts, longest, t.chunk);
    vc_window window = window_at(windows, among_points, t.rows, t.index);

    int count = 0;
    for (int row = 0; row < candidates.length; row++)
        if (row < window.first || row > window.last)
            count += is_neighbour(queries + query * pitch,
                                  points + (size_t)(candidates.start + row) * pitch, sources,
                                  periods, columns, mask, inclusive,
                                  radii + query * radii_per_query, radii_per_query);
    counts[(size_t)count_index * count_stride + query] = count;
}

/* Each variable's largest distance to the query's k neighbours. */
kernel void find_variable_radii(SCAN_PARAMETERS, int k, global const int *rows, int variables,
                                global exact *radii) {
    task t;
    if (!take_row(&t, first, end, query_starts, query_longest))
        return;
    size_t query = t.rows.start + t.index;
    size_t start = chunk_span(starts, longest, t.chunk).start;
    exact radius = 0;
    for (int c = 0; c < columns; c++) {
        for (int i = 0; i < k; i++)
            radius =
                exact_greater(radius, exact_gap(queries[query * pitch + c],
                                                points[(start + rows[query * k + i]) * pitch + c]));
        if (c + 1 == columns || sources[c + 1].variable != sources[c].variable) {
            radii[query * variables + sources[c].variable] = radius;
            radius = 0;
        }
    }
}
