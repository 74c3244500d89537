/* A team of work-items lists one point's neighbours in the shared variables, in buckets by
 * distance.
 *
 * Settings: TEAM, the most work-items in a team; WALK_STRIDE, the entries that are read at once;
 * RUN, the most points that a team has lists for. */

/* A list holds the codes up to a bound. Its buckets are the last BUCKETS of those; the first takes
 * all below too. */
enum { BUCKETS = 96 };

/* The state of one point's list. */
typedef struct {
    int bound;
    int settled;        /* the bound of the list before; -1 if this is the first */
    int needed;         /* the code of the widest radius within the bound */
    int beyond, wanted; /* the chunks whose radii are not, and the code of their widest */
    int picked;
    int ends[BUCKETS + 1]; /* the last is for what is beyond the bound */
} notes;

/* What a team shares. */
typedef struct {
    int sum;
    int sizes[BUCKETS + 1];
    notes of[RUN];
} board;

#if TEAM > 1 && NATIVE_CPU /* between barriers, PoCL 7 skips a loop that not all members enter */
#define FOR_TEAM(i, count)                                                                         \
    for (int i = get_local_id(0), lap = 0; lap < (count);                                          \
         i += get_local_size(0), lap += get_local_size(0))                                         \
        if (i < (count))
#else
#define FOR_TEAM(i, count) for (int i = get_local_id(0); i < (count); i += get_local_size(0))
#endif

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
    global const ulong *order;
    int rows, row;
    vc_window window;
} centre;

INLINE centre centre_at(const chunk_set *chunks, int row) {
    centre own = {chunks->table, chunks->order, chunks->rows, row, window_of(chunks, row)};
    return own;
}

typedef struct __attribute__((aligned(PRECISION == 32 ? 16 : 8))) {
    real lead, other; /* distances */
    int row;
} entry;

INLINE entry entry_for(const centre *own, const point *at, int row) {
    entry e = {0, 0, row};
    FOR_EACH_COLUMN(c) {
        real size = VARIABLE_OF(c) == MOVING ? 0 : fabs(at->at[c] - own->points[row].at[c]);
        if (VARIABLE_OF(c) == LEAD)
            e.lead = size > e.lead ? size : e.lead;
        else if (VARIABLE_OF(c) == OTHER)
            e.other = size > e.other ? size : e.other;
    }
    int original = original_row(own->order, row);
    if (original >= own->window.first && original <= own->window.last)
        e.lead = INFINITY;
    return e;
}

INLINE real shared_distance(entry e) {
    return e.lead > e.other ? e.lead : e.other;
}

/* Gathers up to `most` entries in any order, and returns how many. They are the marked rows, or
 * with `scans` those of all rows that are within the bound. */
INLINE int pick_rows(local board *team, const centre *own, global const uint *marks, int most,
                     bool scans, int bound, global entry *picked) {
    const point at = own->points[own->row];
    FOR_TEAM(word, marks ? divide_up(own->rows, 32) : 0) {
        uint bits = marks[word];
        int place = add_for_team(&team->sum, (int)popcount(bits));
        for (; bits && place < most; bits &= bits - 1)
            picked[place++].row = 32 * word + 31 - clz(bits & -bits);
    }
    FOR_TEAM(row, scans ? own->rows : 0) {
        entry e = entry_for(own, &at, row);
        bool is_within = code_of(e.lead) <= bound;
        if (TEAM == 1 || is_within) /* alone, a branch would cost more than it saves */
            picked[add_for_team(&team->sum, is_within)] = e;
    }
    int count = min(collect_sum(team), most);
    FOR_TEAM(i, marks ? count : 0) {
        picked[i] = entry_for(own, &at, picked[i].row);
    }
    return count;
}

typedef struct __attribute__((aligned(16))) {
    int at[WALK_STRIDE];
} stride_rows;

typedef struct {
    real lead[WALK_STRIDE], other[WALK_STRIDE];
    stride_rows rows;
} stride;

typedef struct {
    global stride *strides; /* filled up, and followed by two more, with infinitely far entries */
    local int *ends;
    int bound;
    bool by_lead; /* or else by the distance in all shared variables */
} list;

INLINE int bucket_at(const list *near, int code) {
    return clamp(code - near->bound + BUCKETS - 1, 0, (int)BUCKETS);
}

INLINE int bucket_of(const list *near, entry e) {
    return bucket_at(near, code_of(near->by_lead ? e.lead : shared_distance(e)));
}

/* How many entries hold all that the list has of a code and below. */
INLINE int entries_through(const list *near, int code) {
    return code < 0 ? 0 : near->ends[min(bucket_at(near, code), BUCKETS - 1)];
}

INLINE void put_entry(const list *near, uint place, entry e) {
    global stride *into = near->strides + place / WALK_STRIDE;
    into->lead[place % WALK_STRIDE] = e.lead;
    into->other[place % WALK_STRIDE] = e.other;
    into->rows.at[place % WALK_STRIDE] = e.row;
}
