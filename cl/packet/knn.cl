/* The k nearest neighbours of each query. The space is one variable. */

/* Where fewer than k neighbours are nearer than `farthest`, the last distances are that. */
kernel void find_nearest(QUERY_PARAMETERS, POINT_PARAMETERS, int k, global exact *lists,
                         global int *row_lists, global exact *kth_distances, exact farthest) {
    packet p;
    if (!take_packet(&p, QUERY_ARGUMENTS))
        return;
    tree t = tree_of(p.chunk, POINT_ARGUMENTS);
    collector found;
    const int home = home_slot(&p, &t, among_points);
    open_collector(&found, &p, &t, home, farthest);
    if (lists)
        fetch_rows_early(&p, lists, k * sizeof *lists);
    if (ROWS)
        fetch_rows_early(&p, row_lists, k * sizeof *row_lists);
    if (kth_distances)
        fetch_rows_early(&p, kth_distances, sizeof *kth_distances);
#if LOCAL_HEAPS
    local neighbour heaps[K + 1][LOCAL_HEAPS];
    found.best.heap = heaps[0] + get_local_id(0);
#endif
    open_nearest(&found.best, &p, k, lists, row_lists, farthest);
    traverse_outwards(&found, &p, &t, home);
    if (kth_distances)
        store_exacts(&p, kth_distance(&found.best), kth_distances, 1, 0);
    close_nearest(&found.best, &p, k, lists, row_lists);
}
