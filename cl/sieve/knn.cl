/* The k nearest, by the sieve. The space is one variable. */

enum { SCOUTED_ROWS = K <= 8 ? 16 * K : 0 };

/* An upper limit to the k-th distance, so that not all of the first block passes. */
INLINE real scout(const sifter *s, int i, vc_window window) {
    nearest found;
    clear_nearest(&found);
    for (int row = 0; row < min(s->rows, (int)SCOUTED_ROWS); row++) {
        real distance = distances_between(s->queries + i, s->points + row).in[0];
        keep_if_nearer(&found, row < window.first || row > window.last ? distance : INFINITY, row);
    }
    return kth_distance(&found);
}

kernel void sift_nearest(SIFT_PARAMETERS, int k, global real *lists, global int *row_lists,
                         global real *kth_distances) {
    sifter s;
    if (!TAKE_SIFTER(&s))
        return;
    nearest best[SIFT_RUN];
    mesh meshes[SIFT_RUN];
    int passed[PASSED_ROOM];
    for (int i = 0; i < s.count; i++)
        clear_nearest(best + i);

    for (int block = 0; block < s.blocks; block++)
        for (int i = 0; i < s.count; i++) {
            vc_window window = window_at(windows, among_points, s.chunk, s.first + i);
            /* The radius shrinks ever more slowly. Rows ascend, so an equal distance never wins. */
            if ((block & (block - 1)) == 0 && (block & 0x2aaaaaaa) == 0) { /* 0, 1, 4, 16 ... */
                const distances reach = {
                    {block == 0 ? scout(&s, i, window) : reach_of(kth_distance(best + i), false)}};
                set_mesh(meshes + i, &s, i, &reach);
            }
            fetch_next_block(&s, block, i);
            for (int j = 0, count = sift(&s, block, meshes + i, passed); j < count; j++) {
                int row = passed[j];
                real distance = distances_between(s.queries + i, s.points + row).in[0];
                if (distance < kth_distance(best + i) && (row < window.first || row > window.last))
                    keep_if_nearer(best + i, distance, row);
            }
        }

    for (int i = 0; i < s.count; i++) {
        packet p = packet_of(&s, i);
        if (kth_distances)
            store_reals(&p, kth_distance(best + i), kth_distances, 1, 0);
        close_nearest(best + i, &p, lists, row_lists);
    }
}
