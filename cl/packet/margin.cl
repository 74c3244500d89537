/* How far a distance that a filter has measured can be from the exact one, and the exact one
 * itself. docs/internals/refine.md derives the margin. */

/* Whether they can differ at all. */
#define IS_COARSE (REFINES || (FILTERS && SQUARES))

/* The relative error of one rounding. */
#define ROUNDING ((real)(PRECISION == 32 ? 0x1p-24f : 0x1p-53f))

/* What underflow can take from a distance. */
#if PRECISION == 64
#define UNDERFLOW (COLUMNS * 0x1p-510)
#else
#define UNDERFLOW ((ADDS ? COLUMNS : 1) * (SQUARES ? 0x1p-62f : 0x1p-122f))
#endif

/* Up to this size of a query and its radius, the clamping of coordinates does no harm. */
#define TRUSTED_SIZE ((real)0x1p58f)

/* What a point's measured distance shows: up to `inner` it is within a reach, and beyond `outer` it
 * is not. */
typedef struct {
    reals inner, outer;
} bounds;

typedef struct {
    exacts in[VARIABLES];
} exact_distances;

/* A query's distance from the origin in the variables of a mask, with which the error of its coarse
 * coordinates grows. A period adds to that error as a coordinate of its size does. */
INLINE reals size_of(const position *at, uint mask) {
    distances size = {0};
    FOR_EACH_COLUMN(c) {
        reals coordinate = at->at[c];
#if PERIODIC
        coordinate = at->periods[c] < INFINITY ? fabs(coordinate) + at->periods[c] : coordinate;
#endif
        if (REFINES && mask >> VARIABLE_OF(c) & 1)
            add_to_variable(&size, 0, coordinate, false);
    }
    return REFINES && SQUARES ? sqrt(size.in[0]) : size.in[0];
}

#if IS_COARSE

/* If one of a measured and an exact distance is `distance`, the other lies between these. */
INLINE bounds around(real distance, real size) {
    if (REFINES)
        distance = fmin(distance, TRUSTED_SIZE);
    real margin = 4 * ROUNDING * size + (8 + ADDS * COLUMNS) * ROUNDING * distance + UNDERFLOW;
    bounds other = {size < TRUSTED_SIZE ? distance - margin : -1,
                    !REFINES || fmax(size, distance) < TRUSTED_SIZE ? distance + margin : INFINITY};
    return other;
}

INLINE bounds bounds_of(exact reach, real size) {
#if REFINES
    bounds near = around(float64_narrowed(reach), size);
#else
    bounds near = around(reach, size);
#endif
    if (SQUARES) {
        near.inner = near.inner > UNDERFLOW ? near.inner * near.inner : -1;
        near.outer *= near.outer;
    }
    const bounds nothing = {-1, -1};
    return reach < 0 ? nothing : near;
}

#else

INLINE bounds bounds_of(exacts reach, reals size) {
    const reals measured = SQUARES && !TAKES_ROOT ? vc_squared_reach(reach) : reach;
    bounds same = {measured, measured};
    return same;
}

#endif

/* The limits of the exact distance of a point that was measured. */
#if REFINES
#define AROUND_MEASURED(distance, size) around(SQUARES ? sqrt(distance) : (distance), size)
#define at_least(distance, size) float64_widened(AROUND_MEASURED(distance, size).inner)
#define at_most(distance, size) float64_widened(AROUND_MEASURED(distance, size).outer)
#else
#define at_least(distance, size) (distance)
#define at_most(distance, size) (distance)
#endif

/* A program that refines reads the query again, to spare its registers for the search. */
#if REFINES
#define FOR_EACH_EXACT_COLUMN(c) _Pragma("unroll 6") for (int c = 0; c < COLUMNS; c++)
#define EXACT_QUERY(p, c) ((p)->exact_query->at[c])
#else
#define FOR_EACH_EXACT_COLUMN FOR_EACH_COLUMN
#define EXACT_QUERY(p, c) ((p)->at.at[c])
#endif

INLINE exact_distances exact_distances_to(const packet *p, global const exact_point *to) {
    exact_distances sum = {0};
    FOR_EACH_EXACT_COLUMN(c) {
        exacts gap = exact_difference(EXACT_QUERY(p, c), to->at[c]);
        if (PERIODIC && p->periods[c] < EXACT_INFINITY)
            gap = exact_lesser(exact_size(gap), exact_difference(p->periods[c], exact_size(gap)));
        const exacts term = SQUARES ? exact_square(gap) : exact_size(gap);
        FOR_EACH_VARIABLE(v) {
            if (VARIABLE_OF(c) == v)
                sum.in[v] = ADDS ? exact_sum(sum.in[v], term) : exact_greater(sum.in[v], term);
        }
    }
    if (SQUARES)
        sum.in[0] = exact_root(sum.in[0]);
    return sum;
}
