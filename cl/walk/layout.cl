/* How the walk's kernels find their data. The points lie in slots, in an order in which near ones
 * are mostly close together; `order` gives a slot's row. Slots are grouped into leaves, and leaves
 * into branches.
 *
 * Settings: SLAB, the work-items whose lanes lie side by side; STRIDE, the entries of a list that
 * are read at once; AT_ONCE, the slots that a work-item measures together, so that their loads
 * overlap; PER_VARIABLE if each variable has a radius of its own. */

typedef JOIN(REAL, 2) real2;
typedef JOIN(REAL, 4) real4;

#define LEAF VC_WALK_LEAF
#define SLAB_VERSIONS (SLAB * LANES)

#define FOR_EACH_MEASURED(i) UNROLL for (int i = 0; i < AT_ONCE; i++)

#define POINT_PARAMETERS                                                                           \
    vc_walk_shape shape, global const int *order, global const real *shared,                       \
        global const real *boxes, global const real *by_version, global const vc_window *windows,  \
        global const exact *given
#define POINT_ARGUMENTS shape, order, shared, boxes, by_version, windows, given

typedef struct {
    vc_walk_shape shape;
    global const int *order;
    /* [column][slot]: the lead's columns, then the other variable's. The last leaf is filled up
     * with points that are infinitely far. */
    global const real *shared;
    /* [column][low, high][box]. NULL if the slots are in no order. */
    global const real *boxes;
    global const real *by_version; /* the moving variable, as [version][column][slot] */
    global const vc_window *windows;
    global const exact *given; /* the batch's points, row by row */
} point_set;

INLINE int shared_columns(vc_walk_shape shape) {
    return shape.lead.columns + shape.other.columns;
}

INLINE size_t column_start(vc_walk_shape shape, size_t column) {
    return column * shape.leaves * LEAF;
}

INLINE global const real *version_of(const point_set *points, int version) {
    return points->by_version +
           column_start(points->shape, (size_t)version * points->shape.moving.columns);
}

/* The moving variable also lies as [slab][slot][column][version in the slab], so that a lane can be
 * a version. A slab's row is what a warp loads at once, or a CPU's vector. */
INLINE size_t slab_start(vc_walk_shape shape, int version) {
    return (size_t)(version / SLAB_VERSIONS) * shape.rows * shape.moving.columns * SLAB_VERSIONS +
           version % SLAB_VERSIONS;
}

/* With a `packed_pitch`, the given points after the first chunk's hold the moving variable alone.
 */
INLINE int moving_pitch(vc_walk_shape shape, int version) {
    return shape.packed_pitch && version > 0 ? shape.packed_pitch : shape.pitch;
}

/* Where a row's moving variable begins among the given points. */
INLINE size_t moving_cell(vc_walk_shape shape, int version, int row) {
    if (shape.packed_pitch && version > 0)
        return (shape.pitch + (size_t)(version - 1) * shape.packed_pitch) * shape.rows +
               (size_t)row * shape.packed_pitch;
    return ((size_t)version * shape.rows + row) * shape.pitch + shape.moving.first_column;
}

/* LANES consecutive slots, from a multiple of LANES. */
INLINE reals lanes_at(global const real *column, int slot) {
    return *(global const reals *)(column + slot);
}

INLINE vc_window window_of(const point_set *points, int slot) {
    const span all = {0, points->shape.rows};
    return window_at(points->windows, true, all, points->order[slot]);
}

/* The distance between two slots in `count` of some columns. */
INLINE real distance_between(vc_walk_shape shape, global const real *columns, int count, int a,
                             int b) {
    real distance = 0;
    NO_UNROLL for (int c = 0; c < count; c++, columns += column_start(shape, 1)) {
        real size = fabs(columns[a] - columns[b]);
        distance = size > distance ? size : distance;
    }
    return distance;
}

INLINE real lead_between(const point_set *points, int a, int b) {
    return distance_between(points->shape, points->shared, points->shape.lead.columns, a, b);
}

INLINE real other_between(const point_set *points, int a, int b) {
    const vc_walk_shape shape = points->shape;
    return distance_between(shape, points->shared + column_start(shape, shape.lead.columns),
                            shape.other.columns, a, b);
}

INLINE size_t box_side(vc_walk_shape shape, int column, bool is_high) {
    return (size_t)(2 * column + is_high) * shape.boxes;
}

INLINE bool is_in_window(const point_set *points, int own, vc_window window, int slot) {
    if (!points->windows)
        return slot == own;
    return window.first <= points->order[slot] && points->order[slot] <= window.last;
}

/* A distance's code is the top of its bits, and grows by 32 when the distance doubles. */
enum { CODE_SHIFT = PRECISION == 64 ? 47 : 18 };

INLINE int code_of(real distance) {
    return (int)(as_whole(distance) >> CODE_SHIFT);
}

/* The largest distance with this code. Code 0 is taken to stand for equal points alone. */
INLINE real distance_of_code(int code) {
    return code > 0 ? as_real((((whole)code + 1) << CODE_SHIFT) - 1) : 0;
}

#define LARGEST_REAL as_real(as_whole((real)INFINITY) - 1)

INLINE real next_above(real distance) {
    return as_real(as_whole(distance) + 1);
}

/* The distance within which a list has every point. */
INLINE real listed_reach(vc_walk_shape shape, real bound) {
    return shape.lists_all ? LARGEST_REAL : bound;
}

/* A list is sorted into buckets: one for each of the last codes up to its bound. The first bucket
 * also takes all lower codes, and the last all higher ones. */
enum { BUCKETS = 192 };

INLINE int bucket_of(real distance, real bound) {
    return clamp(code_of(distance) - code_of(bound) + BUCKETS - 1, 0, BUCKETS - 1);
}

/* The lower edge of a distance's bucket. No later entry of the list is nearer than that. */
INLINE real bucket_floor(real distance, real bound) {
    const int code = min(code_of(distance), code_of(bound));
    return code > code_of(bound) - BUCKETS + 1 ? as_real((whole)code << CODE_SHIFT) : 0;
}

/* The upper edge of the bucket that each reach lies in. Once an entry is beyond it, no later one is
 * within the reach. A negative reach takes in nothing. */
INLINE reals bucket_ceilings(reals reach, real bound) {
    const reals of_code = as_reals(as_wholes(reach) | (((whole)1 << CODE_SHIFT) - 1));
    const reals ceiling = of_code >= as_real((whole)code_of(bound) << CODE_SHIFT)
                              ? (reals)LARGEST_REAL
                              : greater(of_code, distance_of_code(code_of(bound) - BUCKETS + 1));
    return reach < 0 ? reach : ceiling;
}

/* How far a point's two lists reach, and where they begin in the pool, in strides. */
typedef struct {
    real bound;
    int joint, lead;
    int length; /* of the joint list */
    float size; /* of the point's largest shared coordinate, if the walk refines */
} point_lists;

typedef struct __attribute__((aligned(16))) {
    real at[STRIDE];
} stride_distances;

typedef struct __attribute__((aligned(16))) {
    int at[STRIDE];
} stride_slots;

/* A list ends with infinitely far entries: at least one, up to the end of its stride, and then a
 * whole stride, which is only read ahead. */
typedef struct {
    stride_distances distances;
    stride_slots slots;
#if PER_VARIABLE
    real lead[STRIDE], other[STRIDE];
#endif
} stride;
