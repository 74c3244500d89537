/* The descent in one precision. Whoever includes this has defined `real`, and `whole` as an integer
 * of the same width. */
#include "points/output.h"
#include "points/prepare.h"
#include "search/index/nearest_body.h"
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

/* One query at work. A measure is a distance before any root is taken. */
typedef struct query {
    const vicinal_index *index;
    int64_t columns, rows;
    real *at, *periods; /* [column] */
    int64_t home;       /* the leaf that it meets first */
    vc_window window;
    real limit; /* no point of a greater measure matters */

    nearest best; /* its k is 0 in a range search */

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
    VC_VECTORISED for (int i = 0; i < VC_HOST_LEAF; i++) {
        measures[i] =
            vc_term(vc_gap(q->at[0], values[i], q->periods[0], in.is_periodic), in.squares);
    }
    for (int64_t c = 1; c < q->columns; c++) {
        const real at = q->at[c];
        const real period = q->periods[c];
        values += VC_HOST_LEAF;
        VC_VECTORISED for (int i = 0; i < VC_HOST_LEAF; i++) {
            measures[i] = with_gap(measures[i], vc_gap(at, values[i], period, in.is_periodic), in);
        }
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

/* No point of a node has a smaller measure, as its parent's split alone shows. In a periodic box
 * the root's box stands in for the node's outer side. */
VC_INLINE real measure_by_split(const query *q, int64_t node, space in) {
    const vc_split *split = &q->index->splits[node / 2];
    const int64_t c = split->column;
    const int64_t is_right = node & 1;
    const real border = (real)split->borders[is_right];
    if (!in.is_periodic)
        return vc_term(greater((q->at[c] - border) * (real)(1 - 2 * is_right), 0), in.squares);
    const real outside = ((const real *)q->index->boxes)[(2 + is_right) * q->columns + c];
    return vc_term(vc_least_gap(q->at[c], lesser(border, outside), greater(border, outside),
                                q->periods[c], true),
                   in.squares);
}

VC_INLINE real distance_of(real measure, space in) {
    return in.squares ? root(measure) : measure;
}

/* ---- The k nearest ---- */

/* No point of a greater measure is as near. Different squares can have the same root, so this
 * leaves a few steps of room. */
VC_INLINE real with_equals(real measure, space in) {
    return in.squares && measure * 2 < INFINITY ? as_reals(as_wholes(measure) + 8)
           : in.squares                         ? INFINITY
                                                : measure;
}

VC_INLINE void lower_limit(query *q, space in) {
    q->limit = with_equals(vc_term(q->best.kth.distance, in.squares), in);
}

static inline real least_of(const real *measures) {
    real least[VC_HOST_LEAF / 4];
    VC_VECTORISED for (int i = 0; i < VC_HOST_LEAF / 4; i++) {
        least[i] =
            lesser(lesser(measures[i], measures[i + 4]), lesser(measures[i + 8], measures[i + 12]));
    }
    return lesser(lesser(least[0], least[1]), lesser(least[2], least[3]));
}

/* Writes down the places of a leaf's points up to the limit, without a branch, and counts them. */
static inline int pick_within(uint8_t *places, const real *measures, int count, real limit) {
    int picked = 0;
    for (int i = 0; i < count; i++) {
        places[picked] = (uint8_t)i;
        picked += measures[i] <= limit;
    }
    return picked;
}

VC_INLINE void keep_nearest(query *q, const real *measures, int64_t slot, int count, space in) {
    const real least = least_of(measures);
    if (least > q->limit)
        return;
    const bool wants_least_alone = q->best.k == 1 && q->window.last < q->window.first;
    uint8_t places[VC_HOST_LEAF];
    const int picked =
        pick_within(places, measures, count, wants_least_alone ? with_equals(least, in) : q->limit);
    for (int i = 0; i < picked; i++) {
        const neighbour newcomer = {distance_of(measures[places[i]], in),
                                    (int32_t)q->index->order[slot + places[i]]};
        if (is_nearer(newcomer, q->best.kth) && vc_is_outside(q->window, newcomer.row))
            add_neighbour(&q->best, newcomer);
    }
    lower_limit(q, in);
}

/* ---- The neighbours within a radius ---- */

/* The next row overwrites one that lies in the window, which spares a branch. */
static void keep_within(query *q, const real *measures, int64_t slot, int count) {
    uint8_t places[VC_HOST_LEAF];
    const int picked = pick_within(places, measures, count, q->limit);
    if (!q->sees_rows) {
        q->count += picked;
        return;
    }
    const vc_window window = q->window;
    int64_t found = q->count;
    for (int i = 0; i < picked; i++) {
        const int32_t row = (int32_t)q->index->order[slot + places[i]];
        q->list[vc_min(found, q->room)] = row;
        found += (row < window.first) | (row > window.last);
    }
    q->count = found;
}

/* ---- The descent ---- */

/* Among equal points, where the distance cannot rule a node out, its lowest row can. A node that
 * lies wholly within the radius is counted at once. */
VC_INLINE bool enters(query *q, int64_t node, int height, space in) {
    const vicinal_index *index = q->index;
    const int64_t slot = ((node << height) - index->width) * VC_HOST_LEAF;
    if (slot >= q->rows)
        return false;
    const real least = measure_box(q, node, false, in);
    if (least > q->limit)
        return false;
    if (q->best.k > 0)
        return distance_of(least, in) < q->best.kth.distance ||
               index->lowest_rows[node] < q->best.kth.row;
    if (q->sees_rows || height == 0 || measure_box(q, node, true, in) > q->limit)
        return true;
    q->count += vc_min(q->rows - slot, (int64_t)VC_HOST_LEAF << height);
    return false;
}

static inline int64_t child_towards(const vc_split *splits, int64_t node, double value) {
    return 2 * node + (value > splits[node].middle);
}

VC_INLINE void meet_leaf(query *q, int64_t node, space in) {
    const int64_t slot = (node - q->index->width) * VC_HOST_LEAF;
    const int count = (int)vc_min(q->rows - slot, VC_HOST_LEAF);
    real measures[VC_HOST_LEAF];
    measure_leaf(measures, q, slot, in);
    if (q->best.k > 0)
        keep_nearest(q, measures, slot, count, in);
    else
        keep_within(q, measures, slot, count);
}

/* Climbs from the leaf `node`, and goes down into each sibling that may matter, again on the
 * query's side. A bit for each height says whether the sibling there is still to be seen, so there
 * is no stack. */
VC_INLINE void traverse(query *q, int64_t node, space in) {
    const vc_split *splits = q->index->splits;
    const int64_t width = q->index->width;
    for (int64_t waiting = width - 1;;) {
        meet_leaf(q, node, in);
        const int64_t leaf = node;
        int height;
        do {
            if (!waiting)
                return;
            height = __builtin_ctzll((uint64_t)waiting);
            waiting &= waiting - 1;
            node = (leaf >> height) ^ 1;
        } while (measure_by_split(q, node, in) > q->limit || !enters(q, node, height, in));
        waiting |= (INT64_C(1) << height) - 1;
        while (node < width)
            node = child_towards(splits, node, q->at[splits[node].column]);
    }
}

/* ---- One query's answer ---- */

VC_INLINE void find_nearest(query *q, const vc_job *job, int64_t number, space in) {
    const int64_t k = q->best.k;
    q->best.count = 0;
    q->best.kth = (neighbour){job->is_bounded ? (real)job->beyond : INFINITY, -1};
    lower_limit(q, in);
    traverse(q, q->home, in);
    close_nearest(&q->best);
    const vicinal_output *outputs = job->outputs;
    for (int64_t place = 0; place < k; place++) {
        const neighbour found =
            place < q->best.count ? q->best.found[place] : (neighbour){INFINITY, -1};
        if (outputs[VC_DISTANCES].data)
            vc_put(&outputs[VC_DISTANCES], number * k + place, found.distance);
        if (outputs[VC_ROWS].data)
            vc_put(&outputs[VC_ROWS], number * k + place, found.row);
        if (outputs[VC_KTH_DISTANCES].data && place == k - 1)
            vc_put(&outputs[VC_KTH_DISTANCES], number, found.distance);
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
    traverse(q, q->home, in);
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

enum { ABREAST = 8 };

/* Takes some queries down to their leaves side by side, so that their waits for memory overlap, and
 * has those leaves fetched. A query that is no number goes left. */
static void find_homes(int64_t *homes, const vicinal_index *index, const vicinal_array *queries,
                       int64_t first, int64_t count) {
    const int64_t leaf_bytes = queries->columns * VC_HOST_LEAF * (int64_t)sizeof(real);
    for (int i = 0; i < count; i++)
        homes[i] = 1;
    for (int64_t nodes = 1; nodes < index->width; nodes *= 2)
        for (int i = 0; i < count; i++)
            homes[i] =
                child_towards(index->splits, homes[i],
                              vc_value_at(queries, first + i, index->splits[homes[i]].column));
    for (int i = 0; i < count; i++) {
        const int64_t leaf = homes[i] - index->width;
        for (int64_t byte = 0; byte < vc_min(leaf_bytes, 512); byte += 64)
            __builtin_prefetch((const char *)index->leaves + leaf * leaf_bytes + byte);
        __builtin_prefetch(index->order + leaf * VC_HOST_LEAF);
        __builtin_prefetch(index->order + leaf * VC_HOST_LEAF + VC_HOST_LEAF / 2);
        __builtin_prefetch((const real *)index->boxes + 2 * (homes[i] ^ 1) * queries->columns);
    }
}

/* False if there is no memory for it. */
static bool make_room(query *q, const vc_job *job, int64_t number, vc_scratch *scratch) {
    q->room = job->offsets ? job->offsets[number + 1] - job->offsets[number] : 0;
    const int64_t bytes = room_for_nearest(q->best.k) * (int64_t)sizeof(neighbour) +
                          (2 * q->room + 1) * (int64_t)sizeof(int32_t);
    if (bytes > scratch->bytes) {
        free(scratch->data);
        *scratch = (vc_scratch){malloc((size_t)(2 * bytes)), 2 * bytes};
    }
    q->best.found = scratch->data;
    q->list = scratch->data;
    return scratch->data != NULL;
}

VC_INLINE int answer_each(query *q, const vc_job *job, int64_t first, int64_t end,
                          vc_scratch *scratch, space in) {
    const bool among_points = !vc_has_queries(job);
    const vicinal_array *queries = vc_queries_of(job)->arrays;
    const double least = job->has_tiny_values ? vc_least_coordinate(job) : 0;
    const double largest = vc_largest_input(job);
    int64_t homes[ABREAST] = {0};
    int findings = 0;
    for (int64_t task = first; task < end; task++) {
        const int64_t number = among_points ? (uint32_t)q->index->order[task] : task;
        if (!among_points && (task - first) % ABREAST == 0)
            find_homes(homes, q->index, queries, task, vc_min(end - task, ABREAST));
        q->home =
            among_points ? q->index->width + task / VC_HOST_LEAF : homes[(task - first) % ABREAST];
        findings |= load_query(q, queries, number, least, largest);
        findings |= make_room(q, job, number, scratch) ? 0 : VC_NO_SCRATCH;
        if (findings & ~VC_TINY_VALUE)
            break;
        q->window = among_points ? vc_own_window(job, 0, number) : (vc_window){0, -1};
        q->window.first = job->later_rows_only ? 0 : q->window.first;
        if (q->best.k > 0) {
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
               periods,    .best.k = job->k,    .sees_rows = vc_is_listing(job)};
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
