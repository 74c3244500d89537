/* One point in LANES versions, going down its lists. All lanes read the same entry, and adjacent
 * words of the moving variable. They stop where the entries' distances pass all their radii.
 *
 * Settings: MOVING_COLUMNS. */

/* The moving variable of one slot. A wide one stays in memory: it would not fit into the registers,
 * and unrolling its loops takes AMD's compiler half a minute. */
#if MOVING_COLUMNS > 16
typedef global const reals *moved;
#define column_of(values, c) (values)[(c)*SLAB]
#define FOR_MOVING(c, first) NO_UNROLL for (int c = first; c < MOVING_COLUMNS; c++)
#else
typedef struct {
    reals at[MOVING_COLUMNS];
} moved;
#define column_of(values, c) (values).at[c]
#define FOR_MOVING(c, first) for (int c = first; c < MOVING_COLUMNS; c++)
#endif

typedef struct {
    global const reals *slab;
    moved own;
} walker;

INLINE moved moved_at(const walker *w, uint slot) {
#if MOVING_COLUMNS > 16
    return w->slab + (size_t)slot * MOVING_COLUMNS * SLAB;
#else
    moved values;
    FOR_MOVING(c, 0) values.at[c] = w->slab[((size_t)slot * MOVING_COLUMNS + c) * SLAB];
    return values;
#endif
}

INLINE reals moving_distance(const walker *w, uint slot) {
    const moved to = moved_at(w, slot);
    reals distance = fabs(column_of(w->own, 0) - column_of(to, 0));
    FOR_MOVING(c, 1) distance = farther(distance, column_of(w->own, c) - column_of(to, c));
    return distance;
}

#if REFINES
INLINE band band_of_walker(const walker *w, point_lists lists, real kth) {
    real size = lists.size;
    FOR_MOVING(c, 0) size = fmax(size, fabs(column_of(w->own, c)));
    return band_around(kth, size);
}
#endif

/* Never true of a sum of distances. Left to itself, NVIDIA's compiler spares registers by putting
 * loads off until their use, so that few overlap. A branch on this needs them all first, which pays
 * in the long strides of chunks that miss the cache. */
INLINE bool is_negative_sum(reals sum) {
#if HAS_PTX && PRECISION == 32 && LANES == 1 && STRIDE > 8
    __asm__ volatile("" : "+f"(sum));
    return sum < 0;
#else
    return false;
#endif
}

#define FOR_STRIDE(j) UNROLL for (int j = 0; j < STRIDE; j++)

/* A warp goes down a list alone, and would wait for the device's memory at each stride. With heavy
 * tails, the longest lists then end long after all others. NVIDIA's instruction ignores an address
 * beyond the pool. A long stride already has many loads in flight. */
INLINE void fetch_list_early(global const stride *at) {
#if HAS_PTX && STRIDE <= 8
    __asm__ volatile("prefetch.global.L1 [%0];" ::"l"(at + 4));
#endif
}

/* A place in a list. A GPU reads a stride's slots one step early, since it would otherwise wait for
 * them, and then again for the moving variable at those slots. */
typedef struct {
    global const stride *at;
    stride_slots slots;
} cursor;

INLINE cursor cursor_at(global const stride *at) {
    cursor place = {at, at->slots};
    FOR_STRIDE(j) if (!NATIVE_CPU) KEEP_INT(place.slots.at[j]);
    return place;
}

/* Gives a stride's distances, in the shared variables and in the moving one, and steps past it. */
INLINE stride_distances take_stride(cursor *place, const walker *w, reals moving[STRIDE]) {
    const stride_distances listed = place->at->distances;
    FOR_STRIDE(j) {
        moving[j] = moving_distance(w, NATIVE_CPU ? place->at->slots.at[j] : place->slots.at[j]);
    }
    fetch_list_early(place->at);
    *place = cursor_at(place->at + 1);
    return listed;
}

/* A k-th distance beyond the list's bound is only an upper limit. */
INLINE void find_nearest(nearest *best, const walker *w, global const stride *list, real bound,
                         reals passed, global const int *order) {
    cursor place = cursor_at(list);
    real last;
    do {
        global const int *slots = place.at->slots.at;
        reals moving[STRIDE];
        const stride_distances shared = take_stride(&place, w, moving);
        FOR_STRIDE(j) {
            const reals kth = kth_distance(best);
            if (!LACKS_MINIMUM ||
                any_lane(may_matter(kth, shared.at[j]) & may_matter(kth, moving[j])))
                keep_if_nearer(best, unless_passed(farther(shared.at[j], moving[j]), passed),
                               ROWS ? order[slots[j]] : 0);
        }
        last = shared.at[STRIDE - 1];
    } while (last < INFINITY &&
             any_lane(may_matter(kth_distance(best), bucket_floor(last, bound))));
}

/* No trial may be beyond `listed`, the list's reach. */
INLINE census count_at_trial(const walker *w, global const stride *list, real bound, real listed,
                             reals trial) {
    const reals ceiling = bucket_ceilings(trial, bound);
    census found = {0, 0, INFINITY};
    cursor place = cursor_at(list);
    real last = 0;
    while (any_lane(last <= ceiling)) {
        reals moving[STRIDE];
        const stride_distances shared = take_stride(&place, w, moving);
        FOR_STRIDE(j) {
            const reals distance = farther(shared.at[j], moving[j]);
            const flags is_within = distance <= trial;
            add_where(&found.count, is_within, 1);
            found.farthest = is_within ? greater(found.farthest, distance) : found.farthest;
            found.next = is_within ? found.next : lesser(found.next, distance);
        }
        last = shared.at[STRIDE - 1];
    }
    const real unseen = last < INFINITY ? bucket_floor(last, bound) : next_above(listed);
    found.next = lesser(found.next, unseen);
    return found;
}

/* A lane's bracket ends up beyond the list's reach, or within a chain's reach of its k-th distance.
 */
INLINE bracket bracket_nearest(const walker *w, global const stride *list, point_lists lists,
                               vc_walk_shape shape, int k) {
    const real listed = listed_reach(shape, lists.bound);
    const uint place = min(shape.usual_place, lists.length);
    reals trial = fmin(list[place / STRIDE].distances.at[place % STRIDE], listed);
    bracket b = widest_bracket();
    do {
        narrow(&b, trial, count_at_trial(w, list, lists.bound, listed, trial), k, shape);
        const flags is_open = is_out_of_chains_reach(&b, k) & (b.low <= listed);
        trial = is_open ? lesser(next_trial(&b, k - K / 2, shape), listed) : (reals)-1;
    } while (any_lane(trial >= 0));
    return b;
}

INLINE void search_list(nearest *best, const walker *w, const point_set *points,
                        global const stride *list, point_lists lists, int k) {
    if (!BRACKETS) {
        clear_nearest(best, k);
        find_nearest(best, w, list, lists.bound, -1, points->order);
        return;
    }
    const bracket b = bracket_nearest(w, list, lists, points->shape, k);
    const flags is_listed = b.low <= listed_reach(points->shape, lists.bound);
    clear_places(best, is_listed ? places_needed(&b, k) : (ints)0);
    find_nearest(best, w, list, lists.bound, b.passed, points->order);
    best->distance[K - 1] = is_listed ? kth_distance(best) : (reals)INFINITY;
}

/* Returns whether the point is within reach in the lead. */
INLINE flags count_along(counter *c, real lead, reals moving) {
    const flags is_near = lead <= c->reach.lead;
    count_where(&c->within[VC_IN_LEAD], is_near, 1);
    count_where(&c->within[VC_WITH_MOVING], is_near & (moving <= c->reach.moving), 1);
    if (REFINES) {
        count_where(&c->within_inner[VC_IN_LEAD], lead <= c->inner, 1);
        count_where(&c->within_inner[VC_WITH_MOVING], is_near & (moving <= c->inner), 1);
    }
    return is_near;
}

INLINE void count_along_lead(counter *c, const walker *w, global const stride *list, real bound) {
    const reals ceiling = bucket_ceilings(c->reach.lead, bound);
    cursor place = cursor_at(list);
    for (real last = 0; any_lane(last <= ceiling);) {
        reals moving[STRIDE];
        const stride_distances lead = take_stride(&place, w, moving);
        reals sum = 0;
        UNROLL for (int j = 0; j < STRIDE; j += 4) sum += lead.at[j]; /* a load takes four */
        FOR_STRIDE(j) sum += moving[j];
        if (is_negative_sum(sum))
            break;
        FOR_STRIDE(j) count_along(c, lead.at[j], moving[j]);
        last = lead.at[STRIDE - 1];
    }
}

INLINE void count_with_other(counter *c, global const stride *at, real bound) {
    const triple reach = c->reach;
    const reals widest = PER_VARIABLE ? greater(reach.lead, reach.other) : reach.lead;
    const reals ceiling = bucket_ceilings(widest, bound);
    for (real last = 0; any_lane(last <= ceiling); at++) {
        const stride_distances shared = at->distances;
        fetch_list_early(at);
        FOR_STRIDE(j) {
#if PER_VARIABLE
            const flags is_near = (at->lead[j] <= reach.lead) & (at->other[j] <= reach.other);
#else
            const flags is_near = shared.at[j] <= widest;
#endif
            count_where(&c->within[VC_WITH_OTHER], is_near, 1);
            if (REFINES)
                count_where(&c->within_inner[VC_WITH_OTHER], shared.at[j] <= c->inner, 1);
        }
        last = shared.at[STRIDE - 1];
    }
}
