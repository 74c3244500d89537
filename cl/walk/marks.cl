/* Guesses how far each point's lists must reach, and marks the slots that they will hold. In both
 * kernels a lane is a point. */

/* Widens the distances from the lanes' points, which begin at `own`, to some slots. */
INLINE void measure_columns(reals distances[AT_ONCE], vc_walk_shape shape,
                            global const real *columns, int count, int own, const int to[AT_ONCE]) {
    NO_UNROLL for (int c = 0; c < count; c++, columns += column_start(shape, 1)) {
        const reals at = lanes_at(columns, own);
        FOR_EACH_MEASURED(i) distances[i] = farther(distances[i], at - columns[to[i]]);
    }
}

/* A box is measured with the subtractions that measure its points, so it hides none in reach. */
INLINE bool reaches_box(const point_set *points, int columns, int own, int box, reals reach) {
    reals distance = 0;
    NO_UNROLL for (int c = 0; c < columns && points->boxes; c++) {
        const reals at = lanes_at(points->shared + column_start(points->shape, c), own);
        reals low = points->boxes[box_side(points->shape, c, false) + box];
        reals high = points->boxes[box_side(points->shape, c, true) + box];
        distance = greater(distance, greater(low - at, at - high));
    }
    return any_lane(distance <= reach);
}

/* Sample i is a slot of the i-th stretch of `spacing` slots. Steps of the golden ratio vary its
 * place there, so that no period in the data can match the spacing. */
INLINE int sampled_slot(int sample, int guess, int spacing) {
    return sample * spacing +
           mul_hi((uint)(sample * VC_WALK_GUESSES + guess + 1) * 2654435769U, (uint)spacing);
}

/* The lanes' points, in the version in which one guess is made. */
typedef struct {
    const point_set *points;
    global const real *moving;
    int own, guess, spacing;
    int_lanes window_first, window_last;
} guesser;

INLINE reals nearest_of_samples(const guesser *g, int first, int end, reals nearest) {
    const vc_walk_shape shape = g->points->shape;
    for (int sample = first; sample < end; sample += AT_ONCE) {
        int to[AT_ONCE];
        reals distances[AT_ONCE];
        FOR_EACH_MEASURED(i) {
            to[i] = sampled_slot(min(sample + i, end - 1), g->guess, g->spacing);
            const ints row = g->points->order[to[i]];
            distances[i] = (g->window_first.all <= row) & (row <= g->window_last.all)
                               ? (reals)INFINITY
                               : (reals)0;
        }
        measure_columns(distances, shape, g->moving, shape.moving.columns, g->own, to);
        measure_columns(distances, shape, g->points->shared, shared_columns(shape), g->own, to);
        FOR_EACH_MEASURED(i) nearest = lesser(nearest, distances[i]);
    }
    return nearest;
}

/* The nearest of every `spacing`-th point is about as far as the (spacing / 2)-th nearest of all. A
 * task makes one such guess for its points. It begins with their own branch, so that it can pass
 * over most others. */
kernel void guess_bounds(int first, int end, POINT_PARAMETERS, int spacing, global real *guesses) {
    task t;
    if (!take_task(&t, first, end, shape.leaves * (LEAF / LANES), 0, 0) ||
        t.index * LANES >= shape.rows)
        return;
    const point_set points = {POINT_ARGUMENTS};
    guesser g = {&points, version_of(&points, (long)t.chunk * shape.versions / VC_WALK_GUESSES),
                 t.index * LANES, t.chunk, spacing};
    FOR_EACH_LANE(lane) {
        const vc_window window = window_of(&points, g.own + lane);
        g.window_first.lane[lane] = window.first;
        g.window_last.lane[lane] = window.last;
    }

    const int branches = boxes ? shape.branches : 1;
    const int branch_slots = boxes ? shape.branch_leaves * LEAF : shape.rows;
    real_lanes nearest = {(reals)INFINITY};
    for (int i = 0, branch = g.own / branch_slots; i < branches;
         i++, branch = branch + 1 < branches ? branch + 1 : 0)
        if (reaches_box(&points, shared_columns(shape), g.own, shape.first_branch_box + branch,
                        nearest.all))
            nearest.all = nearest_of_samples(&g, branch * branch_slots / spacing,
                                             min((branch + 1) * branch_slots, shape.rows) / spacing,
                                             nearest.all);
    FOR_EACH_LANE(lane) {
        if (g.own + lane < shape.rows)
            guesses[g.guess * shape.rows + g.own + lane] = fmin(nearest.lane[lane], LARGEST_REAL);
    }
}

/* The mean of the guesses' bits is about their geometric mean, which a guess of 0 would ruin. If
 * most guesses are 0, the point has far more than k equal ones. The mean keeps its low bits, since
 * from an outlier all other points are nearly equally far. It is odd, so that no lead bit can take
 * an entry beyond it. */
INLINE real guessed_bound(global const real *guesses, vc_walk_shape shape, int slot) {
    enum { DROPPED_BITS = PRECISION == 64 ? 4 : 0 }; /* so that the sum fits */
    long sum = 0;
    int positive = 0;
    UNROLL for (int i = 0; i < VC_WALK_GUESSES; i++) {
        const real guess = guesses[i * shape.rows + slot];
        sum += as_whole(guess) >> DROPPED_BITS;
        positive += code_of(guess) > 0;
    }
    const long mean = positive == VC_WALK_GUESSES ? sum / VC_WALK_GUESSES : sum / max(positive, 1);
    const real bound =
        as_real((whole)min(mean, (long)as_whole(LARGEST_REAL) >> DROPPED_BITS) << DROPPED_BITS |
                (2 << DROPPED_BITS) - 1);
    if (shape.lists_all) /* the bound only places the buckets, and may as well be generous */
        return fmin(4 * bound, LARGEST_REAL);
    return 2 * positive > VC_WALK_GUESSES ? bound : 0;
}

/* One column of consecutive slots. Its alignment lets a GPU load several at once. */
typedef struct __attribute__((aligned(16))) {
    real at[AT_ONCE];
} column_part;

INLINE ints marks_in_leaf(const point_set *points, int columns, int own, int leaf, reals reach) {
    ints bits = 0;
    NO_UNROLL for (int first = LEAF - AT_ONCE; first >= 0; first -= AT_ONCE) {
        reals distances[AT_ONCE] = {0};
        global const real *column = points->shared;
        NO_UNROLL for (int c = 0; c < columns; c++, column += column_start(points->shape, 1)) {
            const reals at = lanes_at(column, own);
            const column_part to = *(global const column_part *)(column + leaf * LEAF + first);
            FOR_EACH_MEASURED(i) distances[i] = farther(distances[i], at - to.at[i]);
        }
        ints more = 0;
        FOR_EACH_MEASURED(i) add_where(&more, distances[i] <= reach, 1 << i);
        bits = bits << AT_ONCE | more;
    }
    return bits;
}

/* Gives each point of a slice a word for each leaf, with a bit for each slot within its bound. Only
 * the words of the branches that `is_marked` names are written. A task is one branch for LANES
 * points, the first of which may lie before the slice. */
kernel void mark_neighbours(int first, int end, POINT_PARAMETERS, span slice,
                            global const real *guesses, global uchar *is_marked,
                            global uint *marks) {
    const int skipped = slice.start % LANES;
    task t;
    if (!take_task(&t, first, end, divide_up(skipped + slice.length, LANES), 0, 0))
        return;
    const point_set points = {POINT_ARGUMENTS};
    const int branch = t.chunk;
    const int place = t.index * LANES - skipped; /* in the slice */
    const int own = slice.start + place;
    const int columns = shape.has_lead_lists ? shape.lead.columns : shared_columns(shape);
#define FOR_EACH_POINT(lane)                                                                       \
    FOR_EACH_LANE(lane) if (place + lane >= 0 && place + lane < slice.length)
    real_lanes reach = {(reals)-1};
    FOR_EACH_POINT(lane)
    reach.lane[lane] = listed_reach(shape, guessed_bound(guesses, shape, own + lane));

    const bool is_near =
        reaches_box(&points, columns, own, shape.first_branch_box + branch, reach.all);
    FOR_EACH_POINT(lane) is_marked[(size_t)(place + lane) * shape.branches + branch] = is_near;
    const int stop = is_near ? min((branch + 1) * shape.branch_leaves, shape.leaves) : 0;
    for (int leaf = branch * shape.branch_leaves; leaf < stop; leaf++) {
        int_lanes bits = {0};
        if (reaches_box(&points, columns, own, leaf, reach.all))
            bits.all = marks_in_leaf(&points, columns, own, leaf, reach.all);
        FOR_EACH_POINT(lane)
        marks[(size_t)(place + lane) * shape.leaves + leaf] = (uint)bits.lane[lane];
    }
}
