/* Turns a point's marks into its lists, by a counting sort. The joint list is sorted by the
 * distance in all shared variables, and the lead list by that in the lead alone. */

enum { JOINT_LIST, LEAD_LIST, LISTS };

/* A lone work-item needs more loads in flight than a team does. */
enum { SORTED_AT_ONCE = TEAM == 1 ? AT_ONCE : AT_ONCE / 2 };

#define FOR_EACH_SORTED(i) UNROLL for (int i = 0; i < SORTED_AT_ONCE; i++)

/* A marked slot, and its distances. */
typedef struct {
    real lead, other, joint;
    int slot;
} entry;

/* What a team shares while it makes one point's lists. */
typedef struct {
    int sum, marked_leaves;
    int next[LISTS][BUCKETS]; /* each bucket's size, and then the place of its next entry */
    int lengths[LISTS];
    int first_stride; /* in the pool; -1 if there is no room */
} sorter;

#if TEAM == 1

/* Returns how many slots it has put into `marked`: all that are, or `most` of them. */
INLINE int collect_marked(local sorter *team, vc_walk_shape shape, global const uchar *is_marked,
                          global const uint *marks, int most, global int *marked) {
    int count = 0;
    for (int branch = 0; branch < shape.branches; branch++) {
        const int stop =
            is_marked[branch] ? min((branch + 1) * shape.branch_leaves, shape.leaves) : 0;
        for (int leaf = branch * shape.branch_leaves; leaf < stop && count < most; leaf++)
            for (uint bits = marks[leaf]; bits; bits &= bits - 1)
                marked[count++] = leaf * LEAF + lowest_bit(bits);
    }
    return min(count, most);
}

#else

/* The same for a team. Each leaf that has marks first gets its place, and then a member for each
 * bit, so that adjacent members write adjacent words. The leaves and places lie behind the slots.
 */
INLINE int collect_marked(local sorter *team, vc_walk_shape shape, global const uchar *is_marked,
                          global const uint *marks, int most, global int *marked) {
    global int *leaves = marked + shape.rows;
    global int *places = leaves + shape.leaves;
    const int branch_shift = lowest_bit(shape.branch_leaves);
    FOR_TEAM(leaf, shape.leaves) {
        if (is_marked[leaf >> branch_shift] && marks[leaf]) {
            const int i = add_for_team(&team->marked_leaves, 1);
            leaves[i] = leaf;
            places[i] = add_for_team(&team->sum, (int)popcount(marks[leaf]));
        }
    }
    team_barrier();
    const int bits = team->marked_leaves * LEAF;
    FOR_TEAM(i, bits) {
        const int leaf = leaves[i / LEAF];
        const uint bit = 1U << i % LEAF;
        if (marks[leaf] & bit)
            marked[places[i / LEAF] + popcount(marks[leaf] & (bit - 1))] = leaf * LEAF + i % LEAF;
    }
    return min(collect_sum(&team->sum), most);
}

#endif

/* The point whose lists are made. */
typedef struct {
    const point_set *points;
    int own;
    real bound;
    vc_window window;
    global const int *marked;
    int count;
    /* The distances of the first `room` marked slots: in the lead, and behind those in the other
     * variable. Any further ones are measured twice. */
    global real *measured;
    int room;
} centre;

/* A slot in the point's window is made infinitely far, and so goes into neither list. */
INLINE entry entry_for(const centre *point, int slot, real lead, real other) {
    lead = is_in_window(point->points, point->own, point->window, slot) ? INFINITY : lead;
    const entry e = {lead, other, lead > other ? lead : other, slot};
    return e;
}

INLINE entry entry_at(const centre *point, int i) {
    const int slot = point->marked[i];
    if (i < point->room)
        return entry_for(point, slot, point->measured[i], point->measured[point->room + i]);
    return entry_for(point, slot, lead_between(point->points, point->own, slot),
                     other_between(point->points, point->own, slot));
}

INLINE void measure_slots(real distances[SORTED_AT_ONCE], const centre *point, int first_column,
                          int count, const int slots[SORTED_AT_ONCE]) {
    const vc_walk_shape shape = point->points->shape;
    global const real *column = point->points->shared + column_start(shape, first_column);
    FOR_EACH_SORTED(j) distances[j] = 0;
    NO_UNROLL for (int c = 0; c < count; c++, column += column_start(shape, 1)) FOR_EACH_SORTED(j) {
        const real size = fabs(column[point->own] - column[slots[j]]);
        distances[j] = size > distances[j] ? size : distances[j];
    }
}

INLINE void count_entry(local sorter *team, const centre *point, entry e) {
    const real reach = listed_reach(point->points->shape, point->bound);
    if (e.joint <= reach)
        add_for_team(&team->next[JOINT_LIST][bucket_of(e.joint, point->bound)], 1);
    if (point->points->shape.has_lead_lists && e.lead <= reach)
        add_for_team(&team->next[LEAD_LIST][bucket_of(e.lead, point->bound)], 1);
}

INLINE void size_buckets(local sorter *team, const centre *point) {
    const vc_walk_shape shape = point->points->shape;
    const int steps = divide_up(point->count, SORTED_AT_ONCE);
    FOR_TEAM(step, steps) {
        int slots[SORTED_AT_ONCE];
        real lead[SORTED_AT_ONCE];
        real other[SORTED_AT_ONCE];
        FOR_EACH_SORTED(j) {
            slots[j] = point->marked[min(step + j * steps, point->count - 1)];
            KEEP_INT(slots[j]);
        }
        measure_slots(lead, point, 0, shape.lead.columns, slots);
        measure_slots(other, point, shape.lead.columns, shape.other.columns, slots);
        FOR_EACH_SORTED(j) {
            const int i = step + j * steps;
            if (i < min(point->count, point->room)) {
                point->measured[i] = lead[j];
                point->measured[point->room + i] = other[j];
            }
            if (i < point->count)
                count_entry(team, point, entry_for(point, slots[j], lead[j], other[j]));
        }
    }
}

INLINE void find_bucket_starts(local sorter *team) {
    FOR_TEAM(list, LISTS) {
        int start = 0;
        _Pragma("unroll 8") for (int bucket = 0; bucket < BUCKETS; bucket++) {
            int size = team->next[list][bucket];
            team->next[list][bucket] = start;
            start += size;
        }
        team->lengths[list] = start;
    }
}

INLINE int strides_for(int length) {
    return length / STRIDE + 2;
}

INLINE void put_entry(global stride *list, uint place, real distance, entry e) {
    global stride *into = list + place / STRIDE;
    into->distances.at[place % STRIDE] = distance;
    into->slots.at[place % STRIDE] = e.slot;
#if PER_VARIABLE
    into->lead[place % STRIDE] = e.lead;
    into->other[place % STRIDE] = e.other;
#endif
}

INLINE real listed_distance(entry e, point_lists lists) {
#if REFINES
    return with_lead_bit(e.lead, e.other, lists.size);
#else
    return e.joint;
#endif
}

INLINE void end_list(global stride *list, int length, int own) {
    const entry nobody = {INFINITY, INFINITY, INFINITY, own};
    FOR_TEAM(i, strides_for(length) * STRIDE - length) {
        put_entry(list, length + i, INFINITY, nobody);
    }
}

INLINE void fill_lists(local sorter *team, point_lists lists, global stride *pool,
                       const centre *point) {
    const real reach = listed_reach(point->points->shape, lists.bound);
    const bool has_lead_list = lists.lead != lists.joint;
    const int steps = divide_up(point->count, SORTED_AT_ONCE);
    /* Several entries' loads go before their stores, or a CPU would wait for each entry in turn. */
    FOR_TEAM(step, steps) {
        entry entries[SORTED_AT_ONCE];
        int places[SORTED_AT_ONCE];
        FOR_EACH_SORTED(j) {
            int i = min(step + j * steps, point->count - 1);
            KEEP_INT(i);
            entries[j] = entry_at(point, i);
            if (step + j * steps >= point->count)
                entries[j].lead = entries[j].joint = INFINITY;
        }
        FOR_EACH_SORTED(j) {
            const bool is_listed = has_lead_list && entries[j].lead <= reach;
            places[j] =
                is_listed ? add_for_team(
                                &team->next[LEAD_LIST][bucket_of(entries[j].lead, lists.bound)], 1)
                          : -1;
        }
        FOR_EACH_SORTED(j) {
            if (places[j] >= 0)
                put_entry(pool + lists.lead, places[j], entries[j].lead, entries[j]);
        }
        FOR_EACH_SORTED(j) {
            const entry e = entries[j];
            if (e.joint <= reach)
                put_entry(pool + lists.joint,
                          add_for_team(&team->next[JOINT_LIST][bucket_of(e.joint, lists.bound)], 1),
                          listed_distance(e, lists), e);
        }
    }
    end_list(pool + lists.joint, team->lengths[JOINT_LIST], point->own);
    if (has_lead_list)
        end_list(pool + lists.lead, team->lengths[LEAD_LIST], point->own);
}

/* The start of the pool is set aside for the slice's first point, and is large enough for the
 * longest lists. So every slice lists at least one point, however small the pool. */
INLINE int allocate_strides(local const sorter *team, vc_walk_shape shape, span slice, int place,
                            int capacity, global vc_walk_progress *progress) {
    if (place == 0)
        return 0;
    int needed = strides_for(team->lengths[JOINT_LIST]) +
                 (shape.has_lead_lists ? strides_for(team->lengths[LEAD_LIST]) : 0);
    int start = LISTS * strides_for(shape.rows) + atomic_add(&progress->used, needed);
    if (start <= capacity - needed)
        return start;
    atomic_max(&progress->left_out, slice.length - place);
    return -1;
}

/* A task is a team, which draws the slice's points one after another until the pool is full. Where
 * a bound is 0, `most_equal` of the equal points are listed. */
kernel void make_lists(int first, int end, POINT_PARAMETERS, span slice, global const real *guesses,
                       global const uchar *is_marked, global const uint *marks, int most_equal,
                       global int *all_marked, int room, global real *all_measured,
                       global vc_walk_progress *progress, int capacity, global stride *pool,
                       global point_lists *all_lists) {
    local sorter team;
    if (first >= end)
        return;
    const point_set points = {POINT_ARGUMENTS};
    const size_t number = first + get_group_id(0);
    global int *marked = all_marked + number * (shape.rows + 2 * shape.leaves);

    if (get_local_id(0) == 0)
        team.marked_leaves = 0;
    for (int place = draw_tasks(&team.sum, &progress->drawn, 1); place < slice.length;) {
        const int own = slice.start + place;
        const real bound = guessed_bound(guesses, shape, own);
        FOR_TEAM(i, LISTS * BUCKETS) {
            team.next[i / BUCKETS][i % BUCKETS] = 0;
        }
        const int count = collect_marked(&team, shape, is_marked + (size_t)place * shape.branches,
                                         marks + (size_t)place * shape.leaves,
                                         bound == 0 ? most_equal : shape.rows, marked);
        const centre point = {&points,
                              own,
                              bound,
                              window_of(&points, own),
                              marked,
                              count,
                              all_measured + number * 2 * room,
                              room};
        size_buckets(&team, &point);
        team_barrier();
        find_bucket_starts(&team);
        team_barrier();
        if (get_local_id(0) == 0)
            team.first_stride = allocate_strides(&team, shape, slice, place, capacity, progress);
        team_barrier();

        const bool has_room = team.first_stride >= 0;
        point_lists lists = {bound, team.first_stride, team.first_stride, team.lengths[JOINT_LIST]};
        lists.lead += shape.has_lead_lists ? strides_for(team.lengths[JOINT_LIST]) : 0;

#if REFINES
        lists.size = size_in(shape, shared, shared_columns(shape), own);
#endif
        if (has_room)
            fill_lists(&team, lists, pool, &point);
        if (get_local_id(0) == 0) {
            all_lists[own] = lists;
            team.marked_leaves = 0;
        }
        /* A team without room draws no point, but still passes draw_tasks's barriers. */
        place = draw_tasks(&team.sum, &progress->drawn, has_room);
        place = has_room ? place : slice.length;
    }
}
