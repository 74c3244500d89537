/* The k nearest, by the sieve. The space is one variable, and K is k. */

enum { SCOUTED_ROWS = K <= 8 ? 16 * K : 0 };

/* An upper limit to the k-th distance, so that not all of the first block passes. */
INLINE real scout(const sifter *s, int i, int first, vc_window window) {
    nearest found;
    clear_nearest(&found, K);
    for (int row = first; row < min(s->rows, first + SCOUTED_ROWS); row++) {
        real distance = distances_between(s->queries + i, s->points + row).in[0];
        keep_if_nearer(&found, row < window.first || row > window.last ? distance : INFINITY, row);
    }
    return kth_distance(&found);
}

/* The radius shrinks ever more slowly: at steps 0, 1, 4, 16 ... Where the rows begin again from 0,
 * an equal distance can win for a while. */
INLINE bool is_time_for_mesh(int step, int block) {
    return ((step & (step - 1)) == 0 && (step & 0x2aaaaaaa) == 0) || (ROWS && block <= 1);
}

kernel void sift_nearest(SIFT_PARAMETERS, int k, global real *lists, global int *row_lists,
                         global real *kth_distances) {
    sifter s;
    if (!TAKE_SIFTER(&s))
        return;
    nearest best[QUERIES_EACH];
    mesh meshes[QUERIES_EACH];
    int passed[PASSED_ROOM];
    for (int i = 0; i < s.count; i++)
        clear_nearest(best + i, K);

    /* The queries' own block comes first: in sorted or slow data, it has their neighbours. */
    const int home = s.first / SIEVE_ROWS % s.blocks;
    for (int step = 0, block = home; step < s.blocks; step++, block = next_block(&s, block))
        for (int i = 0; i < s.count; i++) {
            vc_window window = window_at(windows, among_points, s.chunk, s.first + i);
            if (is_time_for_mesh(step, block)) {
                int first_row = block * SIEVE_ROWS;
                bool can_tie_win = ROWS && best[i].row[K - 1] > first_row;
                const distances reach = {{step == 0
                                              ? scout(&s, i, first_row, window)
                                              : reach_of(kth_distance(best + i), can_tie_win)}};
                set_mesh(meshes + i, &s, i, &reach);
            }
            fetch_next_block(&s, block, i);
            for (int j = 0, count = sift(&s, block, meshes + i, passed); j < count; j++) {
                int row = passed[j];
                real distance = distances_between(s.queries + i, s.points + row).in[0];
                if (beats_kth(best + i, distance, row) && (row < window.first || row > window.last))
                    keep_if_nearer(best + i, distance, row);
            }
        }

    for (int i = 0; i < s.count; i++) {
        packet p = packet_of(&s, i);
        if (kth_distances)
            store_exacts(&p, kth_distance(best + i), kth_distances, 1, 0);
        close_nearest(best + i, &p, K, lists, row_lists);
    }
}
