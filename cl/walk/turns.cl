/* The walk's kernel. A team takes a run of points through three turns, each of which makes lists
 * and then walks them. */

enum {
    GUESSING, /* the radii, from a list up to the guessed bound */
    RETRYING, /* again where that was too low for many chunks, up to the limits that it gave */
    COUNTING  /* along the lead variable, as far as the widest radius that is known */
};

/* A run of points, each with `point_bytes` of scratch memory: its list, then its picked entries. */
typedef struct {
    int first, count;
    global uchar *scratch;
    long point_bytes;
} run;

INLINE list list_of(local board *team, const run *points, int i, int turn) {
    list near = {(global stride *)(points->scratch + i * points->point_bytes), team->of[i].ends,
                 team->of[i].bound, turn == COUNTING};
    return near;
}

/* The next point after `i` that needs a list in this turn. */
INLINE int next_to_list(local const board *team, const run *points, int i, int turn) {
    if (turn == COUNTING && OTHER == LEAD) /* it has the right one */
        return points->count;
    if (turn != RETRYING)
        return i + 1;
    int next = points->count;
    for (int j = points->count - 1; j > i; j--) /* PoCL 7 miscompiles a search that breaks off */
        next = team->of[j].needed > team->of[j].bound ? j : next;
    return next;
}

/* Among many equal points a few show that a radius is 0, and then a strict count needs none. */
INLINE int most_marked(const centre *own, int bound, const results *out) {
    enum { EQUAL_POINTS_EACH = 64 };
    return bound == 0 && !ROWS && !out->inclusive ? EQUAL_POINTS_EACH * K : own->rows;
}

INLINE void make_list(local board *team, const run *points, int i, int turn, const centre *own,
                      global const uint *marks, const results *out) {
    local notes *noted = team->of + i;
    global entry *picked =
        (global entry *)(points->scratch + (i + 1) * points->point_bytes) - own->rows;
    list near = list_of(team, points, i, turn);
    int settled = near.bound;
    near.bound = noted->needed;
    int count = turn == COUNTING ? noted->picked : 0;
    count += pick_rows(team, own, turn == GUESSING ? marks : 0, most_marked(own, near.bound, out),
                       turn == RETRYING, near.bound, picked);
    if (get_local_id(0) == 0) {
        noted->settled = settled;
        noted->bound = near.bound;
        noted->needed = noted->beyond = noted->wanted = 0;
        noted->picked = count;
    }
    fill_list(team, &near, picked, count);
}

/* A second list costs as much as the scans of a few stragglers, and of more the longer it is and
 * the more chunks walk it. A sample tells its length. */
INLINE bool is_worth_retrying(local const notes *noted, const centre *own, int chunks) {
    enum { FEW = 6, SAMPLES = 64, CHUNKS_A_SCAN = 4 };
    if (noted->beyond <= FEW)
        return false;
    const point at = own->points[own->row];
    int within = 0;
    _Pragma("unroll 2") for (uint i = 1; i <= SAMPLES; i++) {
        within += code_of(entry_for(own, &at, random_row(i, own->rows)).lead) <= noted->wanted;
    }
    return noted->beyond > FEW + within * max(chunks / CHUNKS_A_SCAN / SAMPLES, 1);
}

INLINE void choose_retries(local board *team, const run *points, const chunk_set *chunks) {
    FOR_TEAM(i, points->count) {
        const centre own = centre_at(chunks, points->first + i);
        if (is_worth_retrying(team->of + i, &own, chunks->count))
            team->of[i].needed = team->of[i].wanted;
    }
}

/* If the points will touch most of a slab, it arrives faster in order. */
INLINE void fetch_slab(const chunk_set *chunks, int vector, int points) {
    enum { LINE_BYTES = 64, LINES_A_POINT = 64 };
    global const uchar *slab =
        (global const uchar *)(chunks->moving + vector_at(chunks->rows, vector));
    long lines = (long)chunks->rows * sizeof(moved) / LINE_BYTES;
    for (int line = 0; SLAB == 1 && lines <= points * LINES_A_POINT && line < lines; line++)
        fetch_early(slab + line * LINE_BYTES);
}

/* A vector's slab of the moving variable serves all the points while it is in the cache. */
INLINE void walk_lists(local board *team, const run *points, int turn, const chunk_set *chunks,
                       const results *out) {
    FOR_TEAM(vector, divide_up(chunks->count, LANES)) {
        if (turn != RETRYING)
            fetch_slab(chunks, vector, points->count);
        for (int i = 0; i < points->count; i++) {
            if (turn == RETRYING && team->of[i].settled < 0)
                continue;
            list near = list_of(team, points, i, turn);
            walker w;
            start_walker(&w, chunks, points->first + i, vector);
            if (turn == COUNTING)
                count_within_radii(&w, chunks, &near, out);
            else
                settle_radii(&w, &near, out, team->of + i);
        }
    }
    gather_team();
}

/* Points differ widely in their work, so teams draw them from a counter. */
INLINE int draw(local board *team, global int *drawn, int count) {
    if (get_local_id(0) == 0)
        team->sum = atomic_add(drawn, count);
    return collect_sum(team);
}

/* A task is a team. The launch does a slice of the rows, at whose first `*drawn` starts. */
kernel void walk(int first, int end, CHUNK_PARAMETERS, RESULT_PARAMETERS, int slice_first,
                 int slice_rows, global const int *guesses, global const uint *marks,
                 global int *drawn, int run_length, global uchar *scratch, long point_bytes) {
    local board team;
    if (first >= end)
        return;
    const chunk_set chunks = {CHUNK_ARGUMENTS};
    const results out = {RESULT_ARGUMENTS};
    const int slice_end = slice_first + slice_rows;
    run points = {0, 0, scratch + (first + get_group_id(0)) * run_length * point_bytes,
                  point_bytes};

    for (points.first = draw(&team, drawn, run_length); points.first < slice_end;
         points.first = draw(&team, drawn, run_length)) {
        points.count = RUN == 1 ? 1 : min(run_length, slice_end - points.first);
        FOR_TEAM(i, points.count) {
            team.of[i].bound = -1;
            team.of[i].needed = guessed_bound(guesses, rows, points.first + i);
        }
        gather_team();
        _Pragma("unroll 1") for (int turn = GUESSING; turn <= COUNTING; turn++) {
            for (int i = next_to_list(&team, &points, -1, turn); i < points.count;
                 i = next_to_list(&team, &points, i, turn)) {
                int row = points.first + i;
                const centre own = centre_at(&chunks, row);
                make_list(&team, &points, i, turn, &own,
                          marks + (size_t)(row - slice_first) * divide_up(rows, 32), &out);
            }
            gather_team();
            walk_lists(&team, &points, turn, &chunks, &out);
            if (turn == GUESSING)
                choose_retries(&team, &points, &chunks);
            gather_team();
        }
    }
}
