/* The descent in one precision. Whoever includes this has defined `real`, and `whole` as an integer
 * of the same width. */
#include "points/output.h"
#include "points/prepare.h"
#include "shared/sort_rows.h"

#include <tgmath.h>

/* ---- What cl/shared/metric.h needs ---- */

typedef real reals;

static inline real lesser(real a, real b) {
    return a < b ? a : b;
}

static inline real greater(real a, real b) {
    return a > b ? a : b;
}

static inline real root(real square) {
    return sqrt(square);
}

static inline whole as_wholes(real value) {
    whole bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline real as_reals(whole bits) {
    real value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#include "shared/metric.h"

/* ---- Measuring ---- */

/* The functions that take this are inlined with constants, so each combination has its own loops.
 */
typedef struct space {
    bool adds, squares, is_periodic;
} space;

typedef struct neighbour {
    real distance;
    int32_t row;
} neighbour;

/* One query at work. A measure is a distance before any root is taken. */
typedef struct query {
    const vicinal_index *index;
    int64_t columns, rows;
    real *at, *periods; /* [column] */
    vc_window window;
    real limit; /* no point of a greater measure matters */

    int64_t k;
    neighbour *nearest; /* [k]; the farthest is the first */

    int64_t count;
    bool sees_rows; /* otherwise it counts without regard to the window */
    int64_t room;
    int32_t *list; /* [room + 1] */
} query;

VC_INLINE real with_gap(real so_far, real gap, space in) {
    return vc_with_term(so_far, vc_term(gap, in.squares), in.adds);
}

VC_INLINE real measure_row(const query *q, int64_t row, space in) {
    const real *point = (const real *)q->index->points.arrays[0].data + row * q->columns;
    real measure = 0;
    for (int64_t c = 0; c < q->columns; c++)
        measure = with_gap(measure, vc_gap(q->at[c], point[c], q->periods[c], in.is_periodic), in);
    return measure;
}

VC_INLINE void measure_leaf(real *restrict measures, const query *q, int64_t slot, space in) {
    const real *values = (const real *)q->index->leaves + slot * q->columns;
    for (int i = 0; i < VC_HOST_LEAF; i++)
        measures[i] = 0;
    for (int64_t c = 0; c < q->columns; c++, values += VC_HOST_LEAF) {
        const real at = q->at[c];
        const real period = q->periods[c];
        for (int i = 0; i < VC_HOST_LEAF; i++)
            measures[i] = with_gap(measures[i], vc_gap(at, values[i], period, in.is_periodic), in);
    }
}

VC_INLINE real measure_box(const query *q, int64_t node, bool to_far_side, space in) {
    const real *low = (const real *)q->index->boxes + 2 * node * q->columns;
    const real *high = low + q->columns;
    real measure = 0;
    for (int64_t c = 0; c < q->columns; c++)
        measure = with_gap(
            measure,
            to_far_side ? vc_greatest_gap(q->at[c], low[c], high[c], q->periods[c], in.is_periodic)
                        : vc_least_gap(q->at[c], low[c], high[c], q->periods[c], in.is_periodic),
            in);
    return measure;
}

/* No point of one child has a smaller measure, as the split's column alone shows. The root's box
 * stands in for the child's outer side. */
VC_INLINE real measure_child(const query *q, const vc_split *split, bool is_right, space in) {
    const int64_t c = split->column;
    const real *root_low = (const real *)q->index->boxes + 2 * q->columns;
    const real border = (real)split->borders[is_right];
    const real outside = root_low[is_right * q->columns + c];
    return vc_term(vc_least_gap(q->at[c], lesser(border, outside), greater(border, outside),
                                q->periods[c], in.is_periodic),
                   in.squares);
}

VC_INLINE real distance_of(real measure, space in) {
    return in.squares ? root(measure) : measure;
}

/* ---- The k nearest ---- */

/* Up to this k the nearest are kept in order, and beyond it as a heap. */
enum { LONGEST_IN_ORDER = 32 };

static inline bool is_farther(neighbour a, neighbour b) {
    return a.distance > b.distance || (a.distance == b.distance && a.row > b.row);
}

static inline void replace_in_heap(neighbour *heap, int64_t count, neighbour newcomer) {
    int64_t place = 0;
    for (int64_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && is_farther(heap[child + 1], heap[child]);
        if (!is_farther(heap[child], newcomer))
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = newcomer;
}

static inline void replace_farthest(neighbour *nearest, int64_t k, neighbour newcomer) {
    if (k > LONGEST_IN_ORDER) {
        replace_in_heap(nearest, k, newcomer);
        return;
    }
    int64_t place = 0;
    for (; place + 1 < k && is_farther(nearest[place + 1], newcomer); place++)
        nearest[place] = nearest[place + 1];
    nearest[place] = newcomer;
}

/* Different squares can have the same root, so the limit leaves a few steps of room. */
VC_INLINE void lower_limit(query *q, space in) {
    const real kth = q->nearest[0].distance;
    const real square = kth * kth;
    q->limit = !in.squares             ? kth
               : square * 2 < INFINITY ? as_reals(as_wholes(square) + 4)
                                       : INFINITY;
}

VC_INLINE void keep_nearest(query *q, const real *measures, int64_t slot, int count, space in) {
    for (int i = 0; i < count; i++) {
        if (measures[i] > q->limit)
            continue;
        const neighbour newcomer = {distance_of(measures[i], in),
                                    (int32_t)q->index->order[slot + i]};
        if (is_farther(q->nearest[0], newcomer) && vc_is_outside(q->window, newcomer.row)) {
            replace_farthest(q->nearest, q->k, newcomer);
            lower_limit(q, in);
        }
    }
}

/* ---- The neighbours within a radius ---- */

/* The next row overwrites one that is no neighbour, which spares a branch. */
static inline void keep_within(query *q, const real *measures, int64_t slot, int count) {
    const real limit = q->limit;
    const vc_window window = q->window;
    int64_t found = q->count;
    for (int i = 0; !q->sees_rows && i < count; i++)
        found += measures[i] <= limit;
    for (int i = 0; q->sees_rows && i < count; i++) {
        const int32_t row = (int32_t)q->index->order[slot + i];
        q->list[vc_min(found, q->room)] = row;
        found += (measures[i] <= limit) & ((row < window.first) | (row > window.last));
    }
    q->count = found;
}

/* ---- The descent ---- */

/* A node that was passed on the way down, with the least measure that its points can have. */
typedef struct passed_node {
    int64_t node;
    real least;
} passed_node;

/* Among equal points, where the distance cannot rule a node out, its lowest row can. A node that
 * lies wholly within the radius is counted at once. */
VC_INLINE bool enters(query *q, int64_t node, space in) {
    const vicinal_index *index = q->index;
    const int height = __builtin_clzll((uint64_t)node) - __builtin_clzll((uint64_t)index->width);
    const int64_t slot = ((node << height) - index->width) * VC_HOST_LEAF;
    if (slot >= q->rows)
        return false;
    const real least = measure_box(q, node, false, in);
    if (least > q->limit)
        return false;
    if (q->k > 0)
        return distance_of(least, in) < q->nearest[0].distance ||
               index->lowest_rows[node] < q->nearest[0].row;
    if (q->sees_rows || height == 0 || measure_box(q, node, true, in) > q->limit)
        return true;
    q->count += vc_min(q->rows - slot, (int64_t)VC_HOST_LEAF << height);
    return false;
}

/* Goes down to the leaf on the query's side, and then back to each node that it has passed. */
VC_INLINE void traverse(query *q, space in) {
    const vc_split *splits = q->index->splits;
    const int64_t width = q->index->width;
    passed_node passed[32];
    for (int64_t node = 1, depth = 0;; node = passed[depth].node) {
        while (node < width) {
            const vc_split *split = &splits[node];
            const bool goes_right = q->at[split->column] > split->middle;
            node = 2 * node + goes_right;
            passed[depth] = (passed_node){node ^ 1, measure_child(q, split, !goes_right, in)};
            depth += passed[depth].least <= q->limit;
        }
        const int64_t slot = (node - width) * VC_HOST_LEAF;
        const int count = (int)vc_min(q->rows - slot, VC_HOST_LEAF);
        real measures[VC_HOST_LEAF];
        measure_leaf(measures, q, slot, in);
        if (q->k > 0)
            keep_nearest(q, measures, slot, count, in);
        else
            keep_within(q, measures, slot, count);
        do {
            if (depth-- == 0)
                return;
        } while (passed[depth].least > q->limit || !enters(q, passed[depth].node, in));
    }
}

/* ---- One query's answer ---- */

/* An empty place has the row -1, so that nothing at the bound can take it. */
VC_INLINE void find_nearest(query *q, const vc_job *job, int64_t number, space in) {
    const int64_t k = q->k;
    for (int64_t i = 0; i < k; i++)
        q->nearest[i] = (neighbour){job->is_bounded ? (real)job->beyond : INFINITY, -1};
    lower_limit(q, in);
    traverse(q, in);
    const vicinal_output *outputs = job->outputs;
    for (int64_t place = k - 1; place >= 0; place--) {
        const neighbour found = q->nearest[k > LONGEST_IN_ORDER ? 0 : k - 1 - place];
        const double distance = found.row < 0 ? INFINITY : found.distance;
        if (k > LONGEST_IN_ORDER)
            replace_in_heap(q->nearest, place, q->nearest[place]);
        if (outputs[VC_DISTANCES].data)
            vc_put(&outputs[VC_DISTANCES], number * k + place, distance);
        if (outputs[VC_ROWS].data)
            vc_put(&outputs[VC_ROWS], number * k + place, found.row);
        if (outputs[VC_KTH_DISTANCES].data && place == k - 1)
            vc_put(&outputs[VC_KTH_DISTANCES], number, distance);
    }
}

static inline real reach_of(const vc_job *job, int64_t number) {
    const bool inclusive = job->counts[0].inclusive;
    const double given = vc_value_at(&job->radii, job->radii.rows == 1 ? 0 : number, 0);
    const real radius = (real)vc_rounded_radius(job, given, inclusive);
    return inclusive ? radius : radius > 0 ? as_reals(as_wholes(radius) - 1) : -1;
}

/* False if a list has not the length that was counted. */
VC_INLINE bool find_within(query *q, const vc_job *job, int64_t number, space in) {
    q->count = 0;
    traverse(q, in);
    if (!job->offsets) {
        for (int64_t row = q->window.first; !q->sees_rows && row <= q->window.last; row++)
            q->count -= measure_row(q, row, in) <= q->limit;
        vc_put(&job->outputs[VC_COUNTS], number, (double)q->count);
        return true;
    }
    if (q->count != q->room)
        return false;
    vc_sort_rows(q->list, q->list + q->room, q->room);
    const int64_t start = vc_output_start(job, VC_ROWS, number);
    const vicinal_output rows = job->outputs[VC_ROWS];
    const vicinal_output distances = job->outputs[VC_DISTANCES];
    for (int64_t i = 0; i < q->room; i++)
        vc_put(&rows, start + i, q->list[i]);
    for (int64_t i = 0; distances.data && i < q->room; i++)
        vc_put(&distances, start + i, distance_of(measure_row(q, q->list[i], in), in));
    return true;
}

/* ---- Many queries ---- */

/* Checks the values as cl/plain/prepare.cl does, and returns what it finds. */
static inline int load_query(query *q, const vicinal_array *queries, int64_t row, double least,
                             double largest) {
    int findings = 0;
    for (int64_t c = 0; c < q->columns; c++) {
        const double value = vc_value_at(queries, row, c);
        const real at = q->at[c] = (real)value;
        if (!(fabs(value) <= largest) ||
            (q->periods[c] < INFINITY && (at < 0 || at > q->periods[c])))
            findings |= VC_BAD_VALUE;
        if (fabs(value) < least && value != 0)
            findings |= VC_TINY_VALUE;
    }
    return findings;
}

static inline void *room_in(vc_scratch *scratch, int64_t bytes) {
    if (bytes > scratch->bytes) {
        free(scratch->data);
        *scratch = (vc_scratch){malloc((size_t)(2 * bytes)), 2 * bytes};
    }
    return scratch->data;
}

VC_INLINE int answer_each(query *q, const vc_job *job, int64_t first, int64_t end,
                          vc_scratch *scratch, space in) {
    const bool among_points = !vc_has_queries(job);
    const double least = job->has_tiny_values ? vc_least_coordinate(job) : 0;
    const double largest = vc_largest_input(job);
    int findings = 0;
    for (int64_t task = first; task < end; task++) {
        const int64_t number = among_points ? (uint32_t)q->index->order[task] : task;
        findings |= load_query(q, vc_queries_of(job)->arrays, number, least, largest);
        if (findings & VC_BAD_VALUE)
            break;
        q->window = among_points ? vc_own_window(job, 0, number) : (vc_window){0, -1};
        q->window.first = job->later_rows_only ? 0 : q->window.first;
        q->room = job->offsets ? job->offsets[number + 1] - job->offsets[number] : 0;
        void *room = room_in(scratch, q->k * (int64_t)sizeof(neighbour) +
                                          (2 * q->room + 1) * (int64_t)sizeof(int32_t));
        if (!room)
            return findings | VC_NO_SCRATCH;
        q->nearest = room;
        q->list = room;
        if (q->k > 0) {
            find_nearest(q, job, number, in);
            continue;
        }
        if (task == first || job->radii.rows > 1)
            q->limit = in.squares ? vc_squared_reach(reach_of(job, number)) : reach_of(job, number);
        findings |= find_within(q, job, number, in) ? 0 : VC_BAD_VALUE;
    }
    return findings;
}

static inline int descend(const vc_job *job, int64_t first, int64_t end, vc_scratch *scratch) {
    real at[VICINAL_MAX_COLUMNS];
    real periods[VICINAL_MAX_COLUMNS];
    query q = {job->index, job->points.columns, job->points.chunks.rows,        at,
               periods,    .k = job->k,         .sees_rows = vc_is_listing(job)};
    for (int64_t c = 0; c < q.columns; c++)
        periods[c] = job->periods ? (real)job->periods[c] : INFINITY;
#define IN_SPACE(adds, squares)                                                                    \
    (job->periods ? answer_each(&q, job, first, end, scratch, (space){adds, squares, true})        \
                  : answer_each(&q, job, first, end, scratch, (space){adds, squares, false}))
    const vc_metric *metric = vc_metric_of(job);
    return metric->squares ? IN_SPACE(true, true)
           : metric->adds  ? IN_SPACE(true, false)
                           : IN_SPACE(false, false);
#undef IN_SPACE
}
