/* Empties each query's places from the distance `beyond` on. The bits are compared, since a device
 * may take a subnormal bound for 0. */

kernel void apply_upper_bound(int first, int end, global const int *starts, int longest, int k,
                              global exact *distances, global int *rows,
                              global exact *kth_distances, exact beyond) {
    task t;
    if (!take_row(&t, first, end, starts, longest))
        return;
    const size_t query = t.rows.start + t.index;
    distances += query * k;
    for (int i = k - 1; i >= 0 && exact_bits(distances[i]) >= exact_bits(beyond); i--) {
        distances[i] = EXACT_INFINITY;
        if (rows)
            rows[query * k + i] = -1;
    }
    if (kth_distances)
        kth_distances[query] = distances[k - 1];
}
