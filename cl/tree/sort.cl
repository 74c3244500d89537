/* Sorts 64-bit keys within segments: runs of a power-of-two length, counted from each chunk's
 * start. This is the form for GPUs: a merge sort, in which a team makes one tile of keys at a time.
 *
 * Settings: LARGEST_TILE. */

/* The consecutive keys that a member takes at once. No segment is shorter, unless its chunk is. */
enum { SHARE = 8 };

/* A gap after every 16 keys puts the members' shares into different banks of the local memory. */
#define PADDED(place) ((place) + ((place) >> 4))

INLINE ulong key_before(local const ulong *tile, int place, int end) {
    return place < end ? tile[PADDED(place)] : ULONG_MAX;
}

/* Fills a tile with the keys from `left` on, and from place `middle` with those from `right` on. A
 * member makes all of its loads before it waits for any. */
INLINE void load_tile(local ulong *tile, global const ulong *keys, int left, int right, int middle,
                      int count) {
    const int shares = divide_up(count, SHARE);
    FOR_TEAM(share, shares) {
        ulong loaded[SHARE];
        UNROLL for (int i = 0; i < SHARE; i++) {
            const int place = min(share + i * shares, count - 1);
            loaded[i] = keys[place < middle ? left + place : right + (place - middle)];
        }
        UNROLL for (int i = 0; i < SHARE; i++) tile[PADDED(share + i * shares)] = loaded[i];
    }
    team_barrier();
}

INLINE void sort_share(local ulong *tile, int start, int end) {
    ulong keys[SHARE];
    UNROLL for (int i = 0; i < SHARE; i++) {
        keys[i] = key_before(tile, start + i, end);
        UNROLL for (int j = i; j > 0; j--) {
            const ulong lower = min(keys[j - 1], keys[j]);
            keys[j] = max(keys[j - 1], keys[j]);
            keys[j - 1] = lower;
        }
    }
    UNROLL for (int i = 0; i < SHARE; i++) tile[PADDED(start + i)] = keys[i];
}

/* Two sorted runs, side by side. */
typedef struct {
    int start, middle, end;
} pair;

INLINE pair pair_around(int place, int run, int count) {
    const int start = place & ~(2 * run - 1);
    const int middle = start + min(run, count - start);
    const pair runs = {start, middle, middle + min(run, count - middle)};
    return runs;
}

/* Makes the share of the runs' merge that begins at `place`. A bisection finds how far the keys
 * before that place have used up the left run. */
INLINE void merge_share(local ulong *merged, local const ulong *tile, pair runs, int place) {
    int left = max(place - (runs.end - runs.middle), runs.start);
    for (int most = min(place, runs.middle); left < most;) {
        const int tried = (left + most) / 2;
        const bool is_used = tile[PADDED(tried)] <= tile[PADDED(runs.middle + place - tried - 1)];
        left = is_used ? tried + 1 : left;
        most = is_used ? most : tried;
    }
    int right = runs.middle + place - left;
    ulong left_key = key_before(tile, left, runs.middle);
    ulong right_key = key_before(tile, right, runs.end);
    UNROLL for (int i = 0; i < SHARE; i++) {
        const bool takes_left = left_key <= right_key;
        merged[PADDED(place + i)] = takes_left ? left_key : right_key;
        left += takes_left;
        right += !takes_left;
        const ulong next =
            key_before(tile, takes_left ? left : right, takes_left ? runs.middle : runs.end);
        left_key = takes_left ? next : left_key;
        right_key = takes_left ? right_key : next;
    }
}

/* A team sorts the runs of `run` keys in one tile. */
kernel void sort_tiles(int first, int end, global const int *starts, int longest, int tile, int run,
                       global ulong *keys) {
    local ulong tiles[2][PADDED(LARGEST_TILE)];
    if (first >= end)
        return;
    const task t = task_at(first + (int)get_group_id(0), divide_up(longest, tile), starts, longest);
    const int count = clamp(t.rows.length - t.index * tile, 0, tile);
    keys += t.rows.start + (size_t)t.index * tile;

    load_tile(tiles[0], keys, 0, 0, 0, count);
    FOR_TEAM(share, divide_up(count, SHARE)) sort_share(tiles[0], share * SHARE, count);
    team_barrier();
    int side = 0;
    for (int sorted = SHARE; sorted < run; sorted *= 2, side = !side) {
        FOR_TEAM(share, divide_up(count, SHARE)) {
            const int place = share * SHARE;
            merge_share(tiles[!side], tiles[side], pair_around(place, sorted, count), place);
        }
        team_barrier();
    }
    FOR_TEAM(i, count) keys[i] = tiles[side][PADDED(i)];
}

/* Where the merge of two long runs has come to in the left one, when it reaches `place`. A load
 * takes long, so each step tries several at once. */
INLINE int left_place_at(global const ulong *keys, pair runs, int place) {
    enum { PARTS = 8 };
    int left = max(place - (runs.end - runs.middle), runs.start);
    for (int most = min(place, runs.middle); left < most;) {
        const int step = (most - left) / PARTS + 1;
        int used = 0;
        UNROLL for (int i = 1; i < PARTS; i++) {
            const int tried = left + min(i * step, most - left) - 1;
            used += (i * step <= most - left) &
                    (keys[tried] <= keys[runs.middle + (place - tried - 1)]);
        }
        left += used * step;
        most = left + min(step - 1, most - left);
    }
    return left;
}

/* Merges sorted runs of whole tiles in pairs. A team makes one tile of the result. */
kernel void merge_sorted(int first, int end, global const int *starts, int longest, int tile,
                         int run, global const ulong *keys, global ulong *merged) {
    local ulong tiles[2][PADDED(LARGEST_TILE)];
    local int lefts[2]; /* at the tile's start and end */
    if (first >= end)
        return;
    const task t = task_at(first + (int)get_group_id(0), divide_up(longest, tile), starts, longest);
    const int start = min(t.index * tile, t.rows.length);
    const int count = min(t.rows.length - start, tile);
    const pair runs = pair_around(start, run, t.rows.length);
    keys += t.rows.start;

    FOR_TEAM(i, 2) lefts[i] = left_place_at(keys, runs, start + i * count);
    team_barrier();
    const pair parts = {0, lefts[1] - lefts[0], count};
    load_tile(tiles[0], keys, lefts[0], runs.middle + (start - lefts[0]), parts.middle, count);
    FOR_TEAM(share, divide_up(count, SHARE)) merge_share(tiles[1], tiles[0], parts, share * SHARE);
    team_barrier();
    FOR_TEAM(i, count) merged[t.rows.start + start + i] = tiles[1][PADDED(i)];
}
