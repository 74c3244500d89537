/* The reference: the plainest full scan, one work-item a query, for any shape. It validates the
 * other methods, so it shares none of their tricks.
 *
 * Settings: EUCLIDEAN. LANES is 1. */

#define SCAN_PARAMETERS                                                                            \
    int first, int end, global const real *points, global const int *starts, int longest,          \
        global const real *queries, global const int *query_starts, int query_longest,             \
        global const vc_window *windows, int among_points, global const vc_source *sources,        \
        int columns, int pitch

INLINE real distance_between(global const real *a, global const real *b, int columns) {
    real largest = 0;
    real squares = 0;
    VC_SEQUENTIAL
    for (int c = 0; c < columns; c++) {
        real difference = a[c] - b[c];
        largest = greater(largest, fabs(difference));
        squares += difference * difference;
    }
    return EUCLIDEAN ? root(squares) : largest;
}

INLINE bool is_within(real distance, real radius, int inclusive) {
    return inclusive ? distance <= radius : distance < radius;
}

kernel void reference_knn(SCAN_PARAMETERS, int k, global real *distances, global int *rows,
                          global real *kth_distances) {
    task t;
    if (!take_row(&t, first, end, query_starts, query_longest))
        return;
    size_t query = t.rows.start + t.index;
    span candidates = chunk_span(starts, longest, t.chunk);
    vc_window window = window_at(windows, among_points, t.rows, t.index);
    distances += query * k;
    rows += query * k;
    for (int i = 0; i < k; i++) {
        distances[i] = INFINITY;
        rows[i] = INT_MAX;
    }

    for (int row = 0; row < candidates.length; row++) {
        real distance = distance_between(
            queries + query * pitch, points + (size_t)(candidates.start + row) * pitch, columns);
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
INLINE bool is_neighbour(global const real *a, global const real *b,
                         global const vc_source *sources, int columns, uint mask, int inclusive,
                         global const real *radii, int radii_per_query) {
    if (EUCLIDEAN)
        return is_within(distance_between(a, b, columns), radii[0], inclusive);
    bool within = true;
    for (int c = 0; c < columns; c++) {
        int variable = sources[c].variable;
        if (mask >> variable & 1)
            within &=
                is_within(fabs(a[c] - b[c]), radii[radii_per_query > 1 ? variable : 0], inclusive);
    }
    return within;
}

/* Counts the neighbours outside the window. With `discount`, counts those inside it instead, and
 * takes them off a count that a faster method made without regard to windows. */
kernel void reference_count(SCAN_PARAMETERS, uint mask, int inclusive, global const real *radii,
                            int radii_per_query, global int *counts, int count_index,
                            int count_stride, int discount) {
    task t;
    if (!take_row(&t, first, end, query_starts, query_longest))
        return;
    size_t query = t.rows.start + t.index;
    span candidates = chunk_span(starts, longest, t.chunk);
    vc_window window = window_at(windows, among_points, t.rows, t.index);
    int stop = discount ? min(window.last + 1, candidates.length) : candidates.length;

    int count = 0;
    for (int row = discount ? max(window.first, 0) : 0; row < stop; row++)
        if (discount || row < window.first || row > window.last)
            count += is_neighbour(
                queries + query * pitch, points + (size_t)(candidates.start + row) * pitch, sources,
                columns, mask, inclusive, radii + query * radii_per_query, radii_per_query);
    counts += (size_t)count_index * count_stride;
    counts[query] = discount ? counts[query] - count : count;
}

/* Each variable's largest distance to the query's k neighbours. */
kernel void find_variable_radii(SCAN_PARAMETERS, int k, global const int *rows, int variables,
                                global real *radii) {
    task t;
    if (!take_row(&t, first, end, query_starts, query_longest))
        return;
    size_t query = t.rows.start + t.index;
    size_t start = chunk_span(starts, longest, t.chunk).start;
    real radius = 0;
    for (int c = 0; c < columns; c++) {
        for (int i = 0; i < k; i++)
            radius = farther(radius, queries[query * pitch + c] -
                                         points[(start + rows[query * k + i]) * pitch + c]);
        if (c + 1 == columns || sources[c + 1].variable != sources[c].variable) {
            radii[query * variables + sources[c].variable] = radius;
            radius = 0;
        }
    }
}
