/* Keeps a packet's k nearest in a chain (common/chain.cl), and stores them at the end. */

INLINE void open_nearest(nearest *best, const packet *p, int k, global exact *lists,
                         global int *row_lists) {
    clear_nearest(best, k);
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
