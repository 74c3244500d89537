/* A straggler is a point in a version where its radius is beyond its lists, mostly because its
 * moving variable is far from all others. A team searches for it alone, among candidates: the slots
 * of the cells that are near it in the moving variable, or of the leaves that are near it in the
 * shared ones. */

typedef struct {
    real distance;
    int row;
} neighbour;

typedef struct {
    const point_set *points;
    int own;
    vc_window window;
    /* The team's working memory */
    local int *sum;
    global int *near; /* leaves, and more behind those; see vc_near_words */
    /* A scan of the shared variables alone has none of the following. */
    int version;
    global const real4 *by_slot;      /* the shared variables; see vc_quads_of_slot */
    global sorted_column *all_sorted; /* NULL without cells */
    local neighbour *offered;         /* one for each member; see merge_nearest */
} scan;

/* Candidates come a leaf's worth at a time. Those of cells have `sorted`, and the others are the
 * slots of the leaves in the scan's `near`. */
typedef struct {
    int leaves;
    global const int *sorted;  /* the slots */
    global const real *values; /* of those slots, in the column by which they are sorted */
    real at;                   /* the straggler's value in that column */
    bool descends; /* so as to begin at the outer end, where the straggler is likely to be */
} candidates;

/* What candidates are measured for. They matter only if they are within one reach in the moving
 * variable, and within another in the first `columns` shared ones. */
typedef struct {
    int columns;
    real moving_reach, shared_reach;
    bool is_joint; /* whether their distances are to take in the moving variable too */
} search_space;

/* A bit for each of the LANES boxes from `box` on that is within reach in the first `columns`
 * shared ones, and is among the first `count`. A box is measured with the subtractions that measure
 * its points, so it hides none in reach. */
INLINE uint near_boxes(const scan *s, int columns, int box, int count, real reach) {
    const point_set *points = s->points;
    flags is_near = (ints)0 == (ints)0;
    NO_UNROLL for (int c = 0; c < columns && points->boxes; c++) {
        const real at = points->shared[column_start(points->shape, c) + s->own];
        is_near &=
            (lanes_at(points->boxes + box_side(points->shape, c, false), box) - at <= reach) &
            (at - lanes_at(points->boxes + box_side(points->shape, c, true), box) <= reach);
    }
    return lane_bits(is_near) & ((1U << clamp(count, 0, LANES)) - 1);
}

/* A negative reach takes in nothing. */
INLINE candidates near_leaves(const scan *s, int columns, real reach) {
    const vc_walk_shape shape = s->points->shape;
    global int *branches = s->near + shape.leaves;
    FOR_TEAM(vector, reach < 0 ? 0 : divide_up(shape.branches, LANES)) {
        const int first = vector * LANES;
        for (uint bits = near_boxes(s, columns, shape.first_branch_box + first,
                                    shape.branches - first, reach);
             bits; bits &= bits - 1)
            branches[add_for_team(s->sum, 1)] = first + lowest_bit(bits);
    }
    const int shift = lowest_bit(shape.branch_leaves);
    const int vectors = (collect_sum(s->sum) << shift) / LANES;
    FOR_TEAM(vector, vectors) {
        const int first = (branches[vector * LANES >> shift] << shift) +
                          (vector * LANES & (shape.branch_leaves - 1));
        for (uint bits = near_boxes(s, columns, first, shape.leaves - first, reach); bits;
             bits &= bits - 1)
            s->near[add_for_team(s->sum, 1)] = first + lowest_bit(bits);
    }
    const candidates found = {collect_sum(s->sum), 0};
    return found;
}

/* The cells within reach, in that column of the moving variable in which they hold the fewest. The
 * reach is widened by what rounding or flushing may take off a difference. */
INLINE candidates near_cells(const scan *s, real reach) {
    const vc_walk_shape shape = s->points->shape;
    const real widened = next_above(clamp(reach, (real)0, LARGEST_REAL)) + 0x1p-120f;
    candidates fewest = {INT_MAX, 0};
    NO_UNROLL for (int c = 0; c < MOVING_COLUMNS && HAS_CELLS; c++) {
        const size_t number = (size_t)s->version * MOVING_COLUMNS + c;
        global sorted_column *column = sorted_column_at(s->all_sorted, shape, number);
        const real at = s->points->by_version[column_start(shape, number) + s->own];
        const int first_leaf = column->starts[cell_of(column->grid, at - widened)] / LEAF;
        const int end_cell = cell_of(column->grid, at + widened) + 1;
        const int end_leaf =
            end_cell < CELLS ? divide_up(column->starts[end_cell], LEAF) : shape.leaves;
        if (end_leaf - first_leaf < fewest.leaves)
            fewest = (candidates){
                end_leaf - first_leaf, slots_by_cell(column, shape) + first_leaf * LEAF,
                values_by_cell(column) + first_leaf * LEAF, at, at > column->grid.centre};
    }
    return fewest;
}

/* Whether it would not pay to look for fewer. */
INLINE bool are_few(candidates found, const scan *s) {
    return HAS_CELLS && found.leaves <= s->points->shape.few_leaves;
}

/* Takes in all slots that matter. Those of cells lie scattered, so each costs more than one of a
 * leaf. */
INLINE candidates find_candidates(const scan *s, search_space space) {
    const candidates cells = near_cells(s, space.moving_reach);
    const candidates leaves =
        near_leaves(s, space.columns, are_few(cells, s) ? -1 : space.shared_reach);
    return are_few(cells, s) || cells.leaves < leaves.leaves / s->points->shape.scattered_cost
               ? cells
               : leaves;
}
