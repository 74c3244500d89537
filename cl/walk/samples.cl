/* Measures a straggler's candidates. A team shares them out in steps, and a lane is a candidate. */

enum { LEAF_VECTORS = LEAF / LANES };

/* What a member measures in one step: AT_ONCE vectors. */
typedef struct {
    int places[AT_ONCE]; /* the first of each vector; see slot_in */
    reals distances[AT_ONCE];
} sample;

INLINE int slot_in(candidates among, int place) {
    return among.sorted ? among.sorted[place] : place;
}

/* On a GPU, adjacent steps take adjacent slots, so that their members' loads coalesce. */
enum { STEPS_ABREAST = LANES == 1 ? LEAF : 1 };

INLINE int steps_for(candidates among) {
    return divide_up(among.leaves * (LEAF_VECTORS / STEPS_ABREAST), AT_ONCE) * STEPS_ABREAST;
}

/* Where a step's i-th vector begins among all candidates. */
INLINE uint candidate_at(uint step, int i) {
    return ((step / STEPS_ABREAST * AT_ONCE + i) * STEPS_ABREAST + step % STEPS_ABREAST) * LANES;
}

/* Vectors past the last of the candidates are infinitely far. */
INLINE sample sample_at(const scan *s, candidates among, uint step) {
    sample taken;
    FOR_EACH_MEASURED(i) {
        const int number = candidate_at(step, i) / LEAF;
        const int last = min(number, among.leaves - 1);
        const int leaf = !among.sorted    ? s->near[last]
                         : among.descends ? among.leaves - 1 - last
                                          : last;
        taken.places[i] = leaf * LEAF + candidate_at(step, i) % LEAF;
        if (NATIVE_CPU)
            KEEP_INT(taken.places[i]);
        taken.distances[i] = number < among.leaves ? (real)0 : (real)INFINITY;
    }
    return taken;
}

/* Widens the distances of a sample of leaves by `count` columns. */
INLINE sample measured(sample taken, const scan *s, global const real *columns, int count) {
    NO_UNROLL for (int c = 0; c < count; c++, columns += column_start(s->points->shape, 1)) {
        const real at = columns[s->own];
        FOR_EACH_MEASURED(i)
        taken.distances[i] = farther(taken.distances[i], at - lanes_at(columns, taken.places[i]));
    }
    return taken;
}

/* A step's sample, measured in the moving variable. Of a sample of cells, that is only the column
 * by which they are sorted. Few stragglers are in one version, so it is seldom in a CPU's cache. */
INLINE sample measure_moving(const scan *s, candidates among, uint step) {
    global const real *moving = version_of(s->points, s->version);
    global const real *first = among.sorted ? among.values : moving;
    const real at = among.sorted ? among.at : moving[s->own];
    if (NATIVE_CPU) {
        enum { STEPS_AHEAD = 8 };
        const sample later = sample_at(s, among, step + STEPS_AHEAD);
        FOR_EACH_MEASURED(i) fetch_early(first + later.places[i]);
    }
    sample taken = sample_at(s, among, step);
    FOR_EACH_MEASURED(i)
    taken.distances[i] = farther(taken.distances[i], at - lanes_at(first, taken.places[i]));
    return measured(taken, s, moving + column_start(s->points->shape, 1),
                    among.sorted ? 0 : MOVING_COLUMNS - 1);
}

/* The largest size among the first `count` of four differences. */
INLINE real largest_of(real4 differences, int count) {
    const real4 sizes = (real4)(0, 1, 2, 3) < (real)count ? fabs(differences) : (real4)0;
    const real2 pairs = sizes.lo > sizes.hi ? sizes.lo : sizes.hi;
    return pairs.x > pairs.y ? pairs.x : pairs.y;
}

/* The same as `measured`, for a sample of cells and the first `count` shared columns. On a GPU,
 * what is already infinitely far loads the straggler's own slot instead, which costs nothing. */
INLINE sample gathered(sample taken, const scan *s, candidates among, int count) {
    const size_t quads = vc_quads_of_slot(s->points->shape);
    real_lanes distances[AT_ONCE];
    FOR_EACH_MEASURED(i) distances[i].all = taken.distances[i];
    NO_UNROLL for (int c = 0; c < count; c += 4) {
        global const real4 *quad = s->by_slot + c / 4;
        const real4 at = quad[s->own * quads];
        NO_UNROLL FOR_EACH_LANE(lane) FOR_EACH_MEASURED(i) {
            const real known = distances[i].lane[lane];
            const int slot = among.sorted[taken.places[i] + lane];
            const int loaded = NATIVE_CPU || known < INFINITY ? slot : s->own;
            const real size = largest_of(at - quad[loaded * quads], count - c);
            distances[i].lane[lane] = size > known ? size : known;
        }
    }
    FOR_EACH_MEASURED(i) taken.distances[i] = distances[i].all;
    return taken;
}

/* Gives what a distance in the moving variable adds to one in that space. */
#define MOVING_PART(type, distance, space)                                                         \
    ((distance) <= (space).moving_reach ? ((space).is_joint ? (distance) : (type)0)                \
                                        : (type)INFINITY)

/* Cells are sorted by one column of the moving variable. The others are measured last, and only for
 * the few candidates that are still within reach. */
INLINE reals with_all_moving_columns(reals distances, const scan *s, global const int *slots,
                                     search_space space) {
    real_lanes by_lane = {distances};
    for (uint bits = lane_bits(distances <= space.shared_reach); bits; bits &= bits - 1) {
        const int lane = lowest_bit(bits);
        const real moving = distance_between(s->points->shape, version_of(s->points, s->version),
                                             MOVING_COLUMNS, s->own, slots[lane]);
        by_lane.lane[lane] = fmax(by_lane.lane[lane], MOVING_PART(real, moving, space));
    }
    return by_lane.all;
}

/* The distances of the candidates that matter are exact. All others are beyond the shared reach. */
INLINE sample measure_candidates(const scan *s, candidates among, int step, search_space space) {
    sample taken = measure_moving(s, among, step);
    flags is_any_near = 0;
    FOR_EACH_MEASURED(i) {
        is_any_near |= taken.distances[i] <= space.moving_reach;
        taken.distances[i] = MOVING_PART(reals, taken.distances[i], space);
    }
    if (!any_lane(is_any_near))
        return taken;
    if (!among.sorted)
        return measured(taken, s, s->points->shared, space.columns);
    taken = gathered(taken, s, among, space.columns);
    if (MOVING_COLUMNS > 1)
        FOR_EACH_MEASURED(i) {
            taken.distances[i] = with_all_moving_columns(taken.distances[i], s,
                                                         among.sorted + taken.places[i], space);
        }
    return taken;
}

/* Puts the rows of the straggler's window infinitely far. Without windows it meets itself. */
INLINE sample without_window(sample taken, const scan *s, candidates among) {
    if (!s->points->windows)
        return taken;
    FOR_EACH_MEASURED(i) {
        int_lanes rows;
        if (among.sorted)
            NO_UNROLL FOR_EACH_LANE(lane) rows.lane[lane] =
                s->points->order[among.sorted[taken.places[i] + lane]];
        else
            FOR_EACH_LANE(lane) rows.lane[lane] = s->points->order[taken.places[i] + lane];
        taken.distances[i] =
            ((ints)s->window.first <= rows.all) & (rows.all <= (ints)s->window.last)
                ? (reals)INFINITY
                : taken.distances[i];
    }
    return taken;
}

/* Slots of near leaves, measured in each shared variable. The lead has the window's holes. */
typedef struct {
    sample lead, other;
} separate_samples;

INLINE separate_samples measure_separately(const scan *s, candidates leaves, int step) {
    const vc_walk_shape shape = s->points->shape;
    const sample taken = sample_at(s, leaves, step);
    const separate_samples both = {
        measured(without_window(taken, s, leaves), s, s->points->shared, shape.lead.columns),
        measured(taken, s, s->points->shared + column_start(shape, shape.lead.columns),
                 shape.other.columns)};
    return both;
}

INLINE triple distances_of(const separate_samples *shared, const sample *moving, int i) {
    const triple to = {moving->distances[i], shared->lead.distances[i], shared->other.distances[i]};
    return to;
}
