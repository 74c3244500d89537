/* Keeps a packet's k nearest in a chain (common/chain.cl), and stores them at the end.
 *
 * Settings: K_IS_EXACT if k is K. Knowing that saves a GPU registers during the search. */

INLINE void open_nearest(nearest *best, const packet *p, int k, global real *lists,
                         global int *row_lists) {
    clear_nearest(best, K_IS_EXACT ? K : k);
}

INLINE void close_nearest(nearest *best, const packet *p, int k, global real *lists,
                          global int *row_lists) {
    k = K_IS_EXACT ? K : k;
    FOR_EACH_PLACE(i) {
        if (lists && i >= K - k)
            store_reals(p, best->distance[i], lists, k, i - (K - k));
        if (ROWS && i >= K - k)
            store_ints(p, best->row[i], row_lists, k, i - (K - k));
    }
}
