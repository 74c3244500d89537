/* A chain: each lane's k nearest so far, ascending, in registers.
 *
 * Settings: K, the length of the chain, which is at least k; ROWS if their rows matter;
 * COARSE_CHAIN if it holds distances as they are measured, and not the exact ones. */

#ifdef COARSE_CHAIN
typedef reals links;
#define LINK_INFINITY INFINITY
#define lesser_link lesser
#define greater_link greater
#else
#define COARSE_CHAIN 0
typedef exacts links;
#define LINK_INFINITY EXACT_INFINITY
#define lesser_link exact_lesser
#define greater_link exact_greater
#endif

typedef struct {
    links distance[K];
    ints row[K];
} nearest;

/* The walk's longest chains do not fit into an Intel GPU's registers, and trying takes its compiler
 * ten seconds. */
#if defined(__SPIR__) && COARSE_CHAIN && ROWS && K > 24
#define ALONG_CHAIN NO_UNROLL
#else
#define ALONG_CHAIN UNROLL
#endif

#define FOR_EACH_PLACE(i) ALONG_CHAIN for (int i = 0; i < K; i++)

/* The places that k does not need come first, and are held by a distance that nothing beats. */
INLINE void clear_nearest(nearest *best, int k) {
    FOR_EACH_PLACE(i) {
        best->distance[i] = i < K - k ? (links)-1 : (links)LINK_INFINITY;
        best->row[i] = INT_MAX;
    }
}

/* Among equal distances the lower row wins. */
INLINE flags beats(const nearest *best, int place, links distance, ints row) {
    flags nearer = distance < best->distance[place];
    if (!ROWS)
        return nearer;
    return nearer | ((distance == best->distance[place]) & (row < best->row[place]));
}

INLINE flags beats_kth(const nearest *best, links distance, ints row) {
    return beats(best, K - 1, distance, row);
}

INLINE links kth_distance(const nearest *best) {
    return best->distance[K - 1];
}

/* Whether choosing by the comparisons is cheaper than taking the lesser and the greater. */
#define CHOOSES (LACKS_MINIMUM || (REFINES && !COARSE_CHAIN))

/* From the far end, each place takes its predecessor, the newcomer, or keeps its own. No place
 * waits for another, and there is no branch. */
INLINE void keep_if_nearer(nearest *best, links distance, ints row) {
    flags here = beats_kth(best, distance, row);
    ALONG_CHAIN for (int i = K - 1; i > 0; i--) {
        flags before = beats(best, i - 1, distance, row);
        best->row[i] = before ? best->row[i - 1] : here ? row : best->row[i];
        best->distance[i] =
            CHOOSES ? (before ? best->distance[i - 1]
                       : here ? distance
                              : best->distance[i])
                    : lesser_link(best->distance[i], greater_link(best->distance[i - 1], distance));
        here = before;
    }
    best->row[0] = here ? row : best->row[0];
    best->distance[0] =
        CHOOSES ? (here ? distance : best->distance[0]) : lesser_link(best->distance[0], distance);
}
