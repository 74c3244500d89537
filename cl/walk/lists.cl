/* The walk's neighbour lists. The shared variables are the same in all chunks, so a point's distances
 * in them are too. A team of work-items lists one point's neighbours, roughly in order of distance.
 *
 * Settings: TEAM, the most work-items in a team; WALK_STRIDE, the entries that are read at once. */

typedef struct __attribute__((aligned(PRECISION == 32 ? 16 : 8))) {
    real lead, other; /* distances */
    int row;
} entry;

/* A distance's code is the top of its bits, which grows by 16 to an octave. A list holds the codes up
 * to a bound. Its buckets are the last BUCKETS of those; the first takes all below too. */
enum { BUCKETS = 128, CODE_SHIFT = PRECISION == 64 ? 48 : 19 };

INLINE int code_of(real distance) {
    return (int)(as_whole(distance) >> CODE_SHIFT);
}

INLINE real least_with_code(int code) {
    return as_real((whole)code << CODE_SHIFT);
}

#define LAST_CODE (code_of(INFINITY) - 1)

/* What a team shares. */
typedef struct {
    int sum;
    int places[BUCKETS + 1];
} board;

#define FOR_TEAM(i, count) for (int i = get_local_id(0); i < (count); i += get_local_size(0))

#if TEAM == 1
#define gather_team()
#define add_for_team(counter, amount) ((*(counter) += (amount)) - (amount))
#define raise_for_team(counter, value) (*(counter) = max(*(counter), value))
#else
#define gather_team() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define add_for_team atomic_add
#define raise_for_team atomic_max
#endif

/* Gives every member the sum, and clears it for its next use. */
INLINE int collect_sum(local board *team) {
    gather_team();
    int sum = team->sum;
    gather_team();
    if (get_local_id(0) == 0)
        team->sum = 0;
    gather_team();
    return sum;
}

/* The point whose neighbours are listed. */
typedef struct {
    global const point *points; /* of chunk 0 */
    global const reals *lead;
    int rows, row;
    vc_window window;
} centre;

INLINE entry entry_for(const centre *own, int row) {
    entry e = {0, 0, row};
    FOR_EACH_COLUMN(c) {
        if (VARIABLE_OF(c) == MOVING)
            continue;
        real size = fabs(own->points[own->row].at[c] - own->points[row].at[c]);
        if (VARIABLE_OF(c) == LEAD)
            e.lead = size > e.lead ? size : e.lead;
        else
            e.other = size > e.other ? size : e.other;
    }
    if (row >= own->window.first && row <= own->window.last)
        e.lead = INFINITY;
    return e;
}

/* A bound that takes in about `wanted` rows: the nearest of rows / wanted random ones lies there. */
INLINE int guess_bound(local board *team, const centre *own, int wanted) {
    enum { GUESSES = 32 };
    FOR_TEAM(guess, GUESSES) {
        int nearest = LAST_CODE;
        for (int i = 0; i < (own->rows - 1) / wanted; i++) {
            uint draw = (uint)(guess + i * GUESSES + 1) * 2654435769U; /* the golden ratio's steps */
            nearest = min(nearest, code_of(entry_for(own, mul_hi(draw, (uint)own->rows)).lead));
        }
        add_for_team(&team->sum, nearest);
    }
    return collect_sum(team) / GUESSES;
}

/* Gathers the rows whose lead distance is within the bound, in any order, and returns how many. */
INLINE int pick_rows(local board *team, const centre *own, int bound, global entry *picked) {
    int vectors = divide_up(own->rows, LANES);
    real limit = least_with_code(bound + 1);
    real at[LEAD_COLUMNS];
    for (int c = 0; c < LEAD_COLUMNS; c++)
        at[c] = own->points[own->row].at[LEAD_FIRST + c];

    int count = 0;
    FOR_TEAM(vector, vectors) {
        real_lanes distance = {fabs(at[0] - own->lead[vector])};
        for (int c = 1; c < LEAD_COLUMNS; c++)
            distance.all = farther(distance.all, at[c] - own->lead[(size_t)c * vectors + vector]);
        FOR_EACH_LANE(lane) {
            int row = vector * LANES + lane;
            if (TEAM == 1) { /* without a branch, which would often be mispredicted */
                picked[count].row = row;
                count += distance.lane[lane] < limit;
            } else if (distance.lane[lane] < limit && row < own->rows) {
                picked[add_for_team(&team->sum, 1)].row = row;
            }
        }
    }
    while (count > 0 && picked[count - 1].row >= own->rows)
        count--;
    count += collect_sum(team);

    FOR_TEAM(i, count) {
        picked[i] = entry_for(own, picked[i].row);
    }
    return count;
}

typedef struct {
    global entry *entries; /* filled up to a whole stride with infinitely far ones */
    int length;
    int bound;
    bool by_lead; /* or else by the distance in all shared variables */
} list;

/* BUCKETS if the entry is beyond the bound. */
INLINE int bucket_of(const list *near, entry e) {
    int code = code_of(near->by_lead || e.lead > e.other ? e.lead : e.other);
    return clamp(code - near->bound + BUCKETS - 1, 0, (int)BUCKETS);
}

/* No entry from this one on is nearer. */
INLINE real floor_at(const list *near, entry e) {
    int bucket = bucket_of(near, e);
    return bucket == 0 ? 0 : least_with_code(near->bound - (BUCKETS - 1) + bucket);
}

/* A counting sort. Each member reads the picked entries that it wrote itself. */
INLINE void fill_list(local board *team, list *near, global const entry *picked, int count) {
    FOR_TEAM(bucket, BUCKETS + 1) {
        team->places[bucket] = 0;
    }
    gather_team();
    FOR_TEAM(i, count) {
        int bucket = bucket_of(near, picked[i]);
        if (TEAM == 1 || bucket < BUCKETS)
            add_for_team(team->places + bucket, 1);
    }
    gather_team();
    if (get_local_id(0) == 0)
        for (int bucket = 0, start = 0; bucket <= BUCKETS; bucket++) {
            int size = team->places[bucket];
            team->places[bucket] = start;
            start += size;
        }
    gather_team();
    near->length = team->places[BUCKETS];
    FOR_TEAM(i, count) {
        entry e = picked[i];
        int bucket = bucket_of(near, e);
        if (TEAM == 1 || bucket < BUCKETS)
            near->entries[add_for_team(team->places + bucket, 1)] = e;
    }
    const entry nobody = {INFINITY, INFINITY, 0};
    FOR_TEAM(i, WALK_STRIDE) {
        near->entries[near->length + i] = nobody;
    }
    gather_team();
}
