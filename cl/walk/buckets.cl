/* Sorts a point's picked entries into the buckets of its list. */

#if TEAM == 1

/* Alone, loads go before stores a handful at a time, or a CPU would wait for each entry in turn.
 * Entries beyond the bound are sorted too, since a branch would cost more. */
enum { HANDFUL = 8 };

#define FOR_HANDFUL(j) UNROLL for (int j = 0; j < HANDFUL; j++)

typedef struct {
    entry entries[HANDFUL];
    int buckets[HANDFUL];
} handful;

/* The last is filled up with entries that count as beyond the bound. */
INLINE handful handful_at(const list *near, global const entry *picked, int count, int first) {
    handful taken;
    FOR_HANDFUL(j) {
        taken.entries[j] = picked[min(first + j, count - 1)];
        int bucket = bucket_of(near, taken.entries[j]);
        taken.buckets[j] = first + j < count ? bucket : BUCKETS;
    }
    return taken;
}

INLINE void size_buckets(local int *sizes, const list *near, global const entry *picked,
                         int count) {
    for (int first = 0; first < count; first += HANDFUL) {
        const handful taken = handful_at(near, picked, count, first);
        FOR_HANDFUL(j) sizes[taken.buckets[j]]++;
    }
}

INLINE void fill_buckets(const list *near, global const entry *picked, int count) {
    for (int first = 0; first < count; first += HANDFUL) {
        const handful taken = handful_at(near, picked, count, first);
        int places[HANDFUL];
        FOR_HANDFUL(j) places[j] = near->ends[taken.buckets[j]]++;
        FOR_HANDFUL(j) put_entry(near, places[j], taken.entries[j]);
    }
}

#else

/* A member reads only the picked entries that it wrote, or that a barrier follows. */

INLINE void size_buckets(local int *sizes, const list *near, global const entry *picked,
                         int count) {
    FOR_TEAM(i, count) {
        int bucket = bucket_of(near, picked[i]);
        if (bucket < BUCKETS)
            add_for_team(sizes + bucket, 1);
    }
}

INLINE void fill_buckets(const list *near, global const entry *picked, int count) {
    FOR_TEAM(i, count) {
        entry e = picked[i];
        int bucket = bucket_of(near, e);
        if (bucket < BUCKETS)
            put_entry(near, add_for_team(near->ends + bucket, 1), e);
    }
}

#endif

/* A counting sort. */
INLINE void fill_list(local board *team, const list *near, global const entry *picked, int count) {
    FOR_TEAM(bucket, BUCKETS + 1) {
        team->sizes[bucket] = 0;
    }
    gather_team();
    size_buckets(team->sizes, near, picked, count);
    gather_team();
    if (get_local_id(0) == 0) {
        int start = 0;
        _Pragma("unroll 4") for (int bucket = 0; bucket <= BUCKETS; bucket++) {
            near->ends[bucket] = start;
            start += team->sizes[bucket];
        }
    }
    gather_team();
    int length = near->ends[BUCKETS];
    fill_buckets(near, picked, count);
    const entry nobody = {INFINITY, INFINITY, 0};
    FOR_TEAM(i, 3 * WALK_STRIDE) {
        put_entry(near, length + i, nobody);
    }
    gather_team();
}
