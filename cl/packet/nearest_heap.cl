/* Each lane's k nearest so far, for any k: a max-heap. It stands in for nearest_chain.cl, and lies
 * in the very place of its results.
 *
 * Settings: ROWS. With LOCAL_HEAPS, the most work-items of a group, their heaps lie side by side in
 * local memory instead, with K places and a spare one; LANES is then 1. */

typedef struct __attribute__((aligned(8))) {
    int row;
    exact distance;
} neighbour;

typedef struct {
    exact_lanes kth;
    int_lanes kth_row;
    int k;
    int lanes;
    int_lanes index;
    global exact *lists;
    global int *row_lists;
    local neighbour *heap;
} nearest;

/* From one place of a heap to the next. */
enum { STEP = LOCAL_HEAPS ? LOCAL_HEAPS : 1 };

/* Written with | and &, this is miscompiled by Mesa 22's rusticl. */
INLINE bool is_farther(neighbour a, neighbour b) {
    return ROWS && a.distance == b.distance ? a.row > b.row : a.distance > b.distance;
}

INLINE void store_neighbour(const nearest *best, size_t place, neighbour stored) {
    if (!LOCAL_HEAPS || best->lists)
        best->lists[place] = stored.distance;
    if (ROWS)
        best->row_lists[place] = stored.row;
}

INLINE size_t list_of(const nearest *best, int lane) {
    return (size_t)best->index.lane[lane] * best->k;
}

INLINE neighbour neighbour_at(const nearest *best, int lane, uint place) {
    if (LOCAL_HEAPS)
        return best->heap[place];
    size_t index = list_of(best, lane) + place;
    neighbour stored = {ROWS ? best->row_lists[index] : 0, best->lists[index]};
    return stored;
}

INLINE void put_neighbour(const nearest *best, int lane, uint place, neighbour stored) {
    if (LOCAL_HEAPS)
        best->heap[place] = stored;
    else
        store_neighbour(best, list_of(best, lane) + place, stored);
}

/* Puts a neighbour in place of the farthest of those before `end`. */
INLINE void replace_farthest(const nearest *best, int lane, uint end, neighbour newcomer) {
    uint place = 0;
    for (uint child = STEP; child < end; child = 2 * place + STEP) {
        const uint next = min(child + STEP, end - STEP);
        const neighbour sibling = neighbour_at(best, lane, next);
        neighbour rising = neighbour_at(best, lane, child);
        const bool is_sibling = is_farther(sibling, rising);
        rising.distance = is_sibling ? sibling.distance : rising.distance;
        rising.row = is_sibling ? sibling.row : rising.row;
        if (!is_farther(rising, newcomer))
            break;
        put_neighbour(best, lane, place, rising);
        place = is_sibling ? next : child;
    }
    put_neighbour(best, lane, place, newcomer);
}

INLINE void open_nearest(nearest *best, const packet *p, int k, global exact *lists,
                         global int *row_lists, exact farthest) {
    const neighbour nobody = {INT_MAX, farthest};
    best->k = k;
    best->lanes = p->lanes;
    best->index = p->index;
    best->lists = lists;
    best->row_lists = row_lists;
    best->kth_row.all = INT_MAX;
    FOR_EACH_LANE(lane) {
        best->kth.lane[lane] = lane < p->lanes ? farthest : -1; /* an idle lane wants nothing */
        VC_ROLLED for (int i = 0; lane < p->lanes && i < k; i++)
            put_neighbour(best, lane, i * STEP, nobody);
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
        neighbour newcomer = {row, offered.lane[lane]};
        replace_farthest(best, lane, best->k * STEP, newcomer);
        neighbour farthest = neighbour_at(best, lane, 0);
        best->kth.lane[lane] = farthest.distance;
        best->kth_row.lane[lane] = farthest.row;
    }
}

/* The lists of a tree's queries lie all over the memory. So a warp stores one list at a time, in a
 * few wide writes. */
INLINE void store_local_heaps(const nearest *best) {
    const int own = place_among_partners();
    best->heap[K * LOCAL_HEAPS].row = best->lanes > 0 ? best->index.lane[0] : -1;
    await_partners();
    NO_UNROLL for (int item = 0; item < PARTNERS; item++) {
        local const neighbour *heap = best->heap - own + item;
        const int query = heap[K * LOCAL_HEAPS].row;
        NO_UNROLL for (int place = own; query >= 0 && place < best->k; place += PARTNERS)
            store_neighbour(best, (size_t)query * best->k + place, heap[place * LOCAL_HEAPS]);
    }
}

/* Heapsort. */
INLINE void close_nearest(nearest *best, const packet *p, int k, global exact *lists,
                          global int *row_lists) {
    if (!ROWS && !lists)
        return;
    for (int lane = 0; lane < best->lanes; lane++)
        VC_ROLLED for (int end = (best->k - 1) * STEP; end > 0; end -= STEP) {
            neighbour last = neighbour_at(best, lane, end);
            put_neighbour(best, lane, end, neighbour_at(best, lane, 0));
            replace_farthest(best, lane, end, last);
        }
    if (LOCAL_HEAPS)
        store_local_heaps(best);
}
