/* Keeps a packet's k nearest in a chain (common/chain.cl), and stores them at the end. */

INLINE void open_nearest(nearest *best, const packet *p, int k, global exact *lists,
                         global int *row_lists, exact farthest) {
    clear_nearest(best, k);
    FOR_EACH_PLACE(i) best->distance[i] = lesser_link(best->distance[i], (links)farthest);
}

INLINE void close_nearest(nearest *best, const packet *p, int k, global exact *lists,
                          global int *row_lists) {
    FOR_EACH_PLACE(i) {
        if (lists && i >= K - k)
            store_exacts(p, best->distance[i], lists, k, i - (K - k));
        if (ROWS && i >= K - k)
            store_ints(p, best->row[i], row_lists, k, i - (K - k));
    }
}
