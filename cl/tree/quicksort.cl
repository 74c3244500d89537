/* Sorting for CPUs, where one work-item has a whole segment. */

/* Swaps a key to the border, without a branch, and moves the border past it if it is below. */
INLINE global ulong *place(global ulong *border, global ulong *from, ulong key, ulong pivot) {
    *from = *border;
    *border = key;
    return border + (key < pivot);
}

/* Moves the keys below the pivot to the front, and returns their end. They are read several at a
 * time, since a load may have to wait until the places of all stores before it are known. */
INLINE int partition(global ulong *keys, int low, int high, ulong pivot) {
    enum { AT_ONCE = 8 };
    global ulong *border = keys + low;
    global ulong *next = border;
    for (; keys + high - next >= AT_ONCE; next += AT_ONCE) {
        ulong read[AT_ONCE];
        UNROLL for (int i = 0; i < AT_ONCE; i++) read[i] = next[i];
        UNROLL for (int i = 0; i < AT_ONCE; i++) border = place(border, next + i, read[i], pivot);
    }
    for (; next < keys + high; next++)
        border = place(border, next, *next, pivot);
    return border - keys;
}

INLINE ulong median(ulong a, ulong b, ulong c) {
    return max(min(a, b), min(max(a, b), c));
}

/* Drawn at random, so that no order of the input is slow. */
INLINE ulong median_of_three(global const ulong *keys, int low, int high, int draw) {
    ulong bits = vc_random((ulong)low << 32 | (uint)high, draw);
    ulong count = high - low;
    return median(keys[low + ((bits & 0x1fffff) * count >> 21)],
                  keys[low + ((bits >> 21 & 0x1fffff) * count >> 21)],
                  keys[low + ((bits >> 43) * count >> 21)]);
}

INLINE ulong choose_pivot(global const ulong *keys, int low, int high) {
    ulong pivot = median_of_three(keys, low, high, 0);
    if (high - low < 128)
        return pivot;
    return median(pivot, median_of_three(keys, low, high, 1), median_of_three(keys, low, high, 2));
}

/* An insertion sort that never stops early, and so never mispredicts. */
INLINE void sort_few(global ulong *keys, int low, int high) {
    for (int i = low + 1; i < high; i++) {
        ulong key = keys[i];
        for (int j = low; j < i; j++) {
            ulong other = keys[j];
            keys[j] = min(key, other);
            key = max(key, other);
        }
        keys[i] = key;
    }
}

/* Quicksort that stops at parts of `part` keys: each gets the right keys, in any order. */
INLINE void quicksort(global ulong *keys, span segment, int part) {
    int2 pending[32]; /* the larger side waits, so this is deep enough */
    int depth = 0;
    pending[depth++] = (int2)(segment.start, segment.start + segment.length);
    while (depth > 0) {
        int2 range = pending[--depth];
        while (range.y > range.x && (range.x ^ (range.y - 1)) >= part) {
            if (range.y - range.x <= 8) {
                sort_few(keys, range.x, range.y);
                break;
            }
            ulong pivot = choose_pivot(keys, range.x, range.y);
            int border = partition(keys, range.x, range.y, pivot);
            if (border == range.x) { /* the pivot is the least key: all that equal it are done */
                range.x = partition(keys, range.x, range.y, pivot + 1);
                continue;
            }
            bool left_waits = border - range.x > range.y - border;
            pending[depth++] = left_waits ? (int2)(range.x, border) : (int2)(border, range.y);
            range = left_waits ? (int2)(border, range.y) : (int2)(range.x, border);
        }
    }
}

kernel void sort_to_parts(int first, int end, global const int *starts, int longest, int height,
                          int part, global ulong *keys) {
    task t;
    span segment;
    if (take_node(&t, &segment, first, end, starts, longest, height))
        quicksort(keys + t.rows.start, segment, part);
}
