/* Sorts 64-bit keys within segments: runs of a power-of-two length, counted from each chunk's
 * start. This is the form for GPUs, which sort tiles in local memory and merge them.
 *
 * Settings: LARGEST_TILE, MERGE_STEPS. */

INLINE void order_pair(local ulong *keys, int low, int high, int count) {
    if (high >= count)
        return;
    ulong a = keys[low];
    ulong b = keys[high];
    if (b < a) {
        keys[low] = b;
        keys[high] = a;
    }
}

/* A work-group sorts the runs of `run` keys in one tile. In this form of the bitonic network every
 * comparison points the same way, so those past a short tile's end can just be left out. */
kernel void sort_tiles(int first, int end, global const int *starts, int longest, int tile, int run,
                       global ulong *keys) {
    local ulong sorted[LARGEST_TILE];
    if (first >= end)
        return;
    int item = get_local_id(0);
    int items = get_local_size(0);
    task t = task_at(first + (int)get_group_id(0), divide_up(longest, tile), starts, longest);
    int start = t.rows.start + t.index * tile;
    int count = min(t.rows.length - t.index * tile, tile);

    for (int i = item; i < count; i += items)
        sorted[i] = keys[start + i];
    for (int size = 2; size <= run; size *= 2)
        for (int gap = size / 2; gap > 0; gap /= 2) {
            int partner = gap == size / 2 ? size - 1 : gap;
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int pair = item; pair < tile / 2; pair += items) {
                int low = 2 * pair - (pair & (gap - 1));
                order_pair(sorted, low, low ^ partner, count);
            }
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = item; i < count; i += items)
        keys[start + i] = sorted[i];
}

/* How many of the first `taken` keys of the merge of `left` and `right` come from `left`. */
INLINE int merge_path(global const ulong *left, int left_count, global const ulong *right,
                      int right_count, int taken) {
    int low = max(taken - right_count, 0);
    int high = min(taken, left_count);
    while (low < high) {
        int middle = (low + high) / 2;
        if (left[middle] <= right[taken - middle - 1])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Merges sorted runs in pairs. A work-item makes MERGE_STEPS keys of the result. */
kernel void merge_sorted(int first, int end, global const int *starts, int longest, int run,
                         global const ulong *keys, global ulong *merged) {
    task t;
    if (!take_task(&t, first, end, divide_up(longest, MERGE_STEPS), starts, longest))
        return;
    int slot = t.index * MERGE_STEPS;
    if (slot >= t.rows.length)
        return;
    int pair = slot & ~(2 * run - 1);
    int left_count = min(t.rows.length - pair, run);
    int right_count = min(t.rows.length - pair - left_count, run);
    global const ulong *left = keys + t.rows.start + pair;
    global const ulong *right = left + left_count;

    int i = merge_path(left, left_count, right, right_count, slot - pair);
    int j = slot - pair - i;
    for (int stop = min(slot + MERGE_STEPS, t.rows.length); slot < stop; slot++) {
        bool from_left = j == right_count || (i < left_count && left[i] <= right[j]);
        merged[t.rows.start + slot] = from_left ? left[i] : right[j];
        i += from_left;
        j += !from_left;
    }
}
