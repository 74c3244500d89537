/* Each lane's k nearest so far, for any k: a max-heap in the very place of its results. It stands
 * in for nearest_chain.cl.
 *
 * Settings: ROWS. */

typedef struct {
    exact_lanes kth;
    int_lanes kth_row;
    int k;
    int lanes;
    int_lanes index;
    global exact *lists;
    global int *row_lists;
} nearest;

typedef struct {
    exact distance;
    int row;
} neighbour;

INLINE bool is_farther(neighbour a, neighbour b) {
    return a.distance > b.distance || (ROWS && a.distance == b.distance && a.row > b.row);
}

INLINE neighbour neighbour_at(const nearest *best, size_t place) {
    neighbour stored = {best->lists[place], ROWS ? best->row_lists[place] : 0};
    return stored;
}

INLINE void put_neighbour(const nearest *best, size_t place, neighbour stored) {
    best->lists[place] = stored.distance;
    if (ROWS)
        best->row_lists[place] = stored.row;
}

INLINE size_t heap_of(const nearest *best, int lane) {
    return (size_t)best->index.lane[lane] * best->k;
}

/* Puts a neighbour in place of the farthest of the first `size`. */
INLINE void replace_farthest(const nearest *best, size_t heap, uint size, neighbour newcomer) {
    uint place = 0;
    for (uint child = 1; child < size; child = 2 * place + 1) {
        child += child + 1 < size &&
                 is_farther(neighbour_at(best, heap + child + 1), neighbour_at(best, heap + child));
        neighbour rising = neighbour_at(best, heap + child);
        if (!is_farther(rising, newcomer))
            break;
        put_neighbour(best, heap + place, rising);
        place = child;
    }
    put_neighbour(best, heap + place, newcomer);
}

INLINE void open_nearest(nearest *best, const packet *p, int k, global exact *lists,
                         global int *row_lists) {
    const neighbour nobody = {EXACT_INFINITY, INT_MAX};
    best->k = k;
    best->lanes = p->lanes;
    best->index = p->index;
    best->lists = lists;
    best->row_lists = row_lists;
    best->kth_row.all = INT_MAX;
    FOR_EACH_LANE(lane) {
        best->kth.lane[lane] =
            lane < p->lanes ? EXACT_INFINITY : -1; /* an idle lane wants nothing */
        for (int i = 0; lane < p->lanes && i < k; i++)
            put_neighbour(best, heap_of(best, lane) + i, nobody);
    }
}

INLINE flags beats_kth(const nearest *best, exacts distance, int row) {
    flags nearer = distance < best->kth.all;
    if (!ROWS)
        return nearer;
    return nearer | ((distance == best->kth.all) & ((ints)row < best->kth_row.all));
}

INLINE exacts kth_distance(const nearest *best) {
    return best->kth.all;
}

INLINE void keep_if_nearer(nearest *best, exacts distance, int row) {
    int_lanes wanted = {beats_kth(best, distance, row)};
    exact_lanes offered = {distance};
    NO_UNROLL FOR_EACH_LANE(lane) {
        if (!wanted.lane[lane])
            continue;
        neighbour newcomer = {offered.lane[lane], row};
        replace_farthest(best, heap_of(best, lane), best->k, newcomer);
        neighbour farthest = neighbour_at(best, heap_of(best, lane));
        best->kth.lane[lane] = farthest.distance;
        best->kth_row.lane[lane] = farthest.row;
    }
}

/* Heapsort. */
INLINE void close_nearest(nearest *best, const packet *p, int k, global exact *lists,
                          global int *row_lists) {
    for (int lane = 0; lane < best->lanes; lane++) {
        size_t heap = heap_of(best, lane);
        for (int size = best->k - 1; size > 0; size--) {
            neighbour last = neighbour_at(best, heap + size);
            put_neighbour(best, heap + size, neighbour_at(best, heap));
            replace_farthest(best, heap, size, last);
        }
    }
}
