/* Builds an index on the host, so that a small one needs no device and compiles nothing. */
#include "points/output.h"
#include "points/prepare.h"
#include "search/host_tasks.h"
#include "search/index/host_search.h"
#include "search/index/index.h"
#include "shared/quicksort.h"

/* A node of this height fits into a core's cache, so one task finishes it. */
enum { SUBTREE_HEIGHT = 13 };

enum { CUT_SAMPLES = 32 };

static const double SECONDS_PER_ROW = 1e-7;

/* Heights count from single points here, not from leaves. */
typedef struct builder {
    vicinal_index *index;
    vicinal_array points;
    int height; /* of the nodes that are the tasks */
} builder;

static int64_t node_at(const vicinal_index *index, int64_t slot, int height) {
    return (index->width >> (height - VC_HOST_LEAF_HEIGHT)) + (slot >> height);
}

static int height_after_round(const builder *build, int height) {
    return height - vc_levels_in_round(height - VC_HOST_LEAF_HEIGHT, (int)build->points.columns);
}

/* The column in which a sample of a node's points is widest. */
static int64_t widest_column(const vicinal_array *points, const uint64_t *keys, int64_t count) {
    const int64_t step = vc_divide_up(count, CUT_SAMPLES);
    int64_t widest = 0;
    double widest_width = -1;
    for (int64_t column = 0; column < points->columns; column++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (int64_t i = step / 2; i < count; i += step) {
            const double value = vc_value_at(points, (uint32_t)keys[i], column);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        widest = high - low > widest_width ? column : widest;
        widest_width = fmax(widest_width, high - low);
    }
    return widest;
}

/* A key holds only the top half of a value, so that is taken from an origin inside the node. Equal
 * points go by their rows. */
static void make_keys(uint64_t *keys, int64_t count, vicinal_array column) {
    const double origin = vc_value_at(&column, (uint32_t)keys[count / 2], 0);
    for (int64_t i = 0; i < count; i++) {
        const double offset = vc_value_at(&column, (uint32_t)keys[i], 0) - origin;
        uint64_t bits;
        memcpy(&bits, &offset, sizeof bits);
        bits ^= -(bits >> 63) | UINT64_C(1) << 63;
        keys[i] = bits >> 32 << 32 | (uint32_t)keys[i];
    }
}

/* One round: cuts the node that begins at `slot` into equal parts along one column. */
static void cut_node(const builder *build, int64_t slot, int height) {
    vicinal_index *index = build->index;
    const int64_t count = vc_min(build->points.rows - slot, INT64_C(1) << height);
    const int part_height = height_after_round(build, height);
    uint64_t *keys = index->order + slot;
    const int64_t column = widest_column(&build->points, keys, count);
    make_keys(keys, count, vc_column_of(&build->points, column));
    vc_quicksort(keys, 0, (int)count, 1 << part_height);
    for (; height > part_height; height--)
        for (int64_t part = slot; part < slot + count; part += INT64_C(1) << height)
            index->splits[node_at(index, part, height)].column = column;
}

/* The places past the last point repeat it, so that a whole leaf can be measured at once. */
static void fill_leaf(const builder *build, int64_t slot) {
    const vicinal_index *index = build->index;
    const vicinal_array points = build->points;
    const vicinal_output leaves = {index->precision, 0, index->leaves};
    const vicinal_output boxes = {index->precision, 0, index->boxes};
    const int64_t node = node_at(index, slot, VC_HOST_LEAF_HEIGHT);
    int64_t rows[VC_HOST_LEAF];
    int64_t lowest = INT32_MAX;
    for (int i = 0; i < VC_HOST_LEAF; i++) {
        rows[i] = (uint32_t)index->order[vc_min(slot + i, points.rows - 1)];
        lowest = vc_min(lowest, rows[i]);
    }
    index->lowest_rows[node] = (int32_t)lowest;
    for (int64_t column = 0; column < points.columns; column++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (int i = 0; i < VC_HOST_LEAF; i++) {
            const double value = vc_value_at(&points, rows[i], column);
            vc_put(&leaves, slot * points.columns + column * VC_HOST_LEAF + i, value);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        vc_put(&boxes, 2 * node * points.columns + column, low);
        vc_put(&boxes, (2 * node + 1) * points.columns + column, high);
    }
}

/* Makes a node's box and split from its children's boxes. */
static void join_children(const builder *build, int64_t slot, int height) {
    const vicinal_index *index = build->index;
    const int64_t columns = build->points.columns;
    const vicinal_output boxes = {index->precision, 0, index->boxes};
    const int64_t node = node_at(index, slot, height);
    const int64_t left = 2 * node;
    const int64_t right = left + (slot + (INT64_C(1) << (height - 1)) < build->points.rows);
    index->lowest_rows[node] = (int32_t)vc_min(index->lowest_rows[left], index->lowest_rows[right]);
    vc_split *split = &index->splits[node];
    for (int64_t column = 0; column < columns; column++) {
        const double left_low = vc_get(&boxes, 2 * left * columns + column);
        const double left_high = vc_get(&boxes, (2 * left + 1) * columns + column);
        const double right_low = vc_get(&boxes, 2 * right * columns + column);
        const double right_high = vc_get(&boxes, (2 * right + 1) * columns + column);
        vc_put(&boxes, 2 * node * columns + column, left_low < right_low ? left_low : right_low);
        vc_put(&boxes, (2 * node + 1) * columns + column,
               left_high > right_high ? left_high : right_high);
        /* Among equal points the left child has the lower rows, which win. So it goes first unless
         * the right one reaches farther, and always if there is no right one. */
        if (column == split->column)
            *split = (vc_split){right_high > left_high ? (left_high + right_low) / 2 : INFINITY,
                                {left_high, right_low},
                                column};
    }
}

static void cut_task(vc_call *call, void *argument, int64_t task) {
    (void)call;
    const builder *build = argument;
    cut_node(build, task << build->height, build->height);
}

static void finish_subtree(vc_call *call, void *argument, int64_t task) {
    (void)call;
    const builder *build = argument;
    const int64_t first = task << build->height;
    const int64_t end = vc_min(first + (INT64_C(1) << build->height), build->points.rows);
    for (int height = build->height; height > VC_HOST_LEAF_HEIGHT;
         height = height_after_round(build, height))
        for (int64_t slot = first; slot < end; slot += INT64_C(1) << height)
            cut_node(build, slot, height);
    for (int64_t slot = first; slot < end; slot += VC_HOST_LEAF)
        fill_leaf(build, slot);
    for (int height = VC_HOST_LEAF_HEIGHT + 1; height <= build->height; height++)
        for (int64_t slot = first; slot < end; slot += INT64_C(1) << height)
            join_children(build, slot, height);
}

static bool run_for_each_node(vc_call *call, builder *build,
                              void (*run)(vc_call *, void *, int64_t), int root_height) {
    const int64_t rows = build->points.rows;
    return vc_report_progress(vc_whole_call(call), 1 - (double)build->height / root_height,
                              call->error) &&
           vc_run_host_tasks(call, (vc_host_tasks){run, build,
                                                   vc_divide_up(rows, INT64_C(1) << build->height),
                                                   rows * build->points.columns});
}

static void build_tree(vc_call *call, vicinal_index *index) {
    const int root_height = vc_log2_up(index->width) + VC_HOST_LEAF_HEIGHT;
    builder build = {index, index->points.arrays[0], root_height};
    for (int64_t row = 0; row < build.points.rows; row++)
        index->order[row] = (uint64_t)row;
    for (; build.height > SUBTREE_HEIGHT; build.height = height_after_round(&build, build.height))
        run_for_each_node(call, &build, cut_task, root_height);
    if (!run_for_each_node(call, &build, finish_subtree, root_height))
        return;
    for (int height = build.height + 1; height <= root_height; height++)
        for (int64_t slot = 0; slot < build.points.rows; slot += INT64_C(1) << height)
            join_children(&build, slot, height);
}

/* Returns whether all values are finite. */
static bool copy_points(vicinal_index *index, vicinal_array points, void *room) {
    const vicinal_output copy = {index->precision, 0, room};
    double largest = 0;
    double smallest = INFINITY;
    bool has_nan = false;
    for (int64_t row = 0; row < points.rows; row++)
        for (int64_t column = 0; column < points.columns; column++) {
            const double value = vc_value_at(&points, row, column);
            const double size = fabs(value);
            has_nan |= isnan(value);
            largest = size > largest ? size : largest;
            smallest = size < smallest && size > 0 ? size : smallest;
            vc_put(&copy, row * points.columns + column, value);
        }
    index->largest = largest;
    index->smallest = smallest;
    return !has_nan;
}

static void take_points(vicinal_index *index, const vc_job *job, vc_error *error) {
    const vicinal_array *points = &job->points.arrays[0];
    void *room =
        vc_allocate_unset(points->rows * points->columns, vc_type_bytes(job->precision), error);
    index->points = job->points;
    index->points.arrays[0] = vc_dense_array(room, job->precision, points->rows, points->columns);
    if (room && (!copy_points(index, *points, room) || index->largest > vc_largest_input(job) ||
                 job->periods))
        vc_check_input(job, &job->points, 0, error);
    index->periods = job->periods ? vc_allocate(points->columns, sizeof(double), error) : NULL;
    if (index->periods)
        memcpy(index->periods, job->periods, (size_t)points->columns * sizeof(double));
}

vicinal_index *vc_build_index(vc_call *call, const vc_job *job) {
    vc_error *error = call->error;
    vicinal_index *index = vc_allocate(1, sizeof *index, error);
    if (!index)
        return NULL;
    const int64_t rows = job->points.chunks.rows;
    const int64_t row_bytes = job->points.columns * vc_type_bytes(job->precision);
    index->precision = job->precision;
    index->width = INT64_C(1) << vc_log2_up(vc_divide_up(rows, VC_HOST_LEAF));
    take_points(index, job, error);
    index->order = vc_allocate_unset(rows, sizeof *index->order, error);
    index->leaves = vc_allocate_unset(vc_round_up(rows, VC_HOST_LEAF), row_bytes, error);
    index->boxes = vc_allocate_unset(2 * index->width, 2 * row_bytes, error);
    index->splits = vc_allocate_unset(index->width, sizeof *index->splits, error);
    index->lowest_rows = vc_allocate_unset(2 * index->width, sizeof *index->lowest_rows, error);
    index->copies = vc_allocate(1, sizeof *index->copies, error);
    if (vc_ok(error)) {
        *index->copies = (vc_copies){.lock = VC_LOCK_INITIALISER};
        vc_enlist_threads(call, job->precision, SECONDS_PER_ROW * (double)rows);
    }
    if (vc_ok(error))
        build_tree(call, index);
    vc_report_host(call, job->precision);
    if (vc_ok(error))
        return index;
    vc_free_index(index);
    return NULL;
}

void vc_free_index(vicinal_index *index) {
    if (!index)
        return;
    /* In a forked child even releasing could hang; the memory goes with the process. */
    if (index->copies && !vc_was_forked())
        vc_release_copies(index->copies);
    free(index->copies);
    free(index->lowest_rows);
    free(index->splits);
    free(index->boxes);
    free(index->leaves);
    free(index->order);
    free(index->periods);
    free((void *)index->points.arrays[0].data);
    free(index);
}
