/* One query's k nearest so far, on the host. Whoever includes this has defined `real`. */
#include "shared/random.h"

typedef struct neighbour {
    real distance;
    int32_t row;
} neighbour;

/* Up to this k the nearest are kept in order. Beyond it newcomers are only gathered, and the k
 * nearest are picked out now and then, which takes far fewer branches than a heap. */
enum { LONGEST_IN_ORDER = 48 };

typedef struct nearest {
    int64_t k, count;
    neighbour *found;
    neighbour kth; /* a newcomer must be nearer; until k are found, it is the bound, with row -1 */
} nearest;

static inline int64_t room_for_nearest(int64_t k) {
    return k + k / 2;
}

static inline bool is_nearer(neighbour a, neighbour b) {
    return (a.distance < b.distance) | ((a.distance == b.distance) & (a.row < b.row));
}

/* The neighbours before `place` are in order. */
static inline void insert_in_order(neighbour *found, int64_t place, neighbour newcomer) {
    for (; place > 0 && is_nearer(newcomer, found[place - 1]); place--)
        found[place] = found[place - 1];
    found[place] = newcomer;
}

/* Puts a pivot in its place, with the nearer neighbours before it, and returns that. It is the
 * middle one of three that are drawn at random, so that no order is slow. */
static int64_t partition(neighbour *found, int64_t count) {
    const uint64_t bits = vc_random((uint64_t)found->row, (uint64_t)count);
    const int64_t a = (int64_t)((bits & 0x1fffff) * (uint64_t)count >> 21);
    const int64_t b = (int64_t)((bits >> 21 & 0x1fffff) * (uint64_t)count >> 21);
    const int64_t c = (int64_t)((bits >> 43) * (uint64_t)count >> 21);
    const bool a_before_b = is_nearer(found[a], found[b]);
    const int64_t middle = a_before_b == is_nearer(found[b], found[c])   ? b
                           : a_before_b == is_nearer(found[a], found[c]) ? c
                                                                         : a;
    const neighbour pivot = found[middle];
    found[middle] = found[count - 1];
    int64_t border = 0;
    for (int64_t i = 0; i < count - 1; i++) {
        const neighbour next = found[i];
        found[i] = found[border];
        found[border] = next;
        border += is_nearer(next, pivot);
    }
    found[count - 1] = found[border];
    found[border] = pivot;
    return border;
}

static void keep_k_nearest(nearest *best) {
    for (int64_t low = 0, high = best->count, border = -1; border != best->k - 1;) {
        border = low + partition(best->found + low, high - low);
        low = border < best->k ? border + 1 : low;
        high = border < best->k ? high : border;
    }
    best->count = best->k;
    best->kth = best->found[best->k - 1];
}

/* The newcomer is nearer than the k-th. */
static inline void add_neighbour(nearest *best, neighbour newcomer) {
    if (best->k > LONGEST_IN_ORDER) {
        best->found[best->count++] = newcomer;
        if (best->count == room_for_nearest(best->k) ||
            (best->count == best->k && best->kth.row < 0))
            keep_k_nearest(best);
        return;
    }
    best->count += best->count < best->k;
    insert_in_order(best->found, best->count - 1, newcomer);
    if (best->count == best->k)
        best->kth = best->found[best->k - 1];
}

// NOLINTNEXTLINE(misc-no-recursion): only into the shorter side, so at most 31 deep
static void sort_neighbours(neighbour *found, int64_t count) {
    while (count > 8) {
        const int64_t border = partition(found, count);
        const int64_t after = count - border - 1;
        sort_neighbours(border < after ? found : found + border + 1, vc_min(border, after));
        found += border < after ? border + 1 : 0;
        count = vc_max(border, after);
    }
    for (int64_t place = 1; place < count; place++)
        insert_in_order(found, place, found[place]);
}

/* Leaves at most k, in order. */
static inline void close_nearest(nearest *best) {
    if (best->count > best->k)
        keep_k_nearest(best);
    if (best->k > LONGEST_IN_ORDER)
        sort_neighbours(best->found, best->count);
}
