/* Range counts, by the sieve. As in packet/count.cl, a wider window is taken off afterwards. */

kernel void sift_counts(SIFT_PARAMETERS, global const real *radii, int inclusive,
                        global int *all_counts, int count_stride) {
    sifter s;
    if (!TAKE_SIFTER(&s))
        return;
    counters counts[QUERIES_EACH];
    mesh meshes[QUERIES_EACH];
    int passed[PASSED_ROOM];
    for (int i = 0; i < s.count; i++) {
        packet p = packet_of(&s, i);
        counts[i] =
            open_counters(reach_of_packet(&p, radii, inclusive), 0, among_points && !windows);
        set_mesh(meshes + i, &s, i, counts[i].reach);
    }

    for (int block = 0; block < s.blocks; block++)
        for (int i = 0; i < s.count; i++) {
            fetch_next_block(&s, block, i);
            counters own = counts[i];
            for (int j = 0, count = sift(&s, block, meshes + i, passed); j < count; j++)
                count_if_within(&own, distances_between(s.queries + i, s.points + passed[j]), 1);
            counts[i] = own;
        }

    for (int i = 0; i < s.count; i++) {
        packet p = packet_of(&s, i);
        store_counts(&p, counts + i, all_counts, count_stride, false);
    }
}
