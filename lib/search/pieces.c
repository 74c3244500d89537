#include "search/pieces.h"

#include "base/size.h"
#include "methods/methods.h"
#include "plan/batching.h"
#include "plan/planner.h"
#include "points/output.h"

#include <inttypes.h>

typedef struct range {
    int64_t first, count;
} range;

/* Each query's k nearest. Where there are fewer, the last distances are infinite. */
typedef struct lists {
    double *distances;
    int32_t *rows;
} lists;

typedef struct cutter {
    vc_runner *runner;
    const vc_job *whole;
    int64_t point_rows, query_rows; /* of a full piece */
    vc_progress progress;
    int64_t pieces, pieces_done;

    /* For one piece of the queries */
    vc_window *windows;
    lists best, found;
    lists merged; /* of one query */
    int32_t *counts;
    int64_t *offsets; /* of the lists within one piece of the points */
    int64_t *listed;  /* how many neighbours the pieces before that have given each query */
} cutter;

enum { KNN = -1 }; /* as a task, beside the numbers of the counts */

/* The lists of a piece pass through the host's memory, so it has no more pairs than this. */
enum { MOST_PAIRS = 1 << 26 };

static void free_lists(lists unwanted) {
    free(unwanted.distances);
    free(unwanted.rows);
}

static void narrow(vc_variables *variables, range rows) {
    for (int i = 0; i < variables->count; i++)
        variables->arrays[i] = vc_rows_of(&variables->arrays[i], rows.first, rows.count);
    variables->chunks = vc_equal_spans(1, rows.count);
}

static vicinal_array radii_for(const vc_job *whole, const vc_count *count) {
    if (whole->k == 0)
        return whole->radii;
    int output = count->per_variable ? VC_VARIABLE_RADII : VC_KTH_DISTANCES;
    return vc_dense_array(whole->outputs[output].data, whole->precision, whole->queries.chunks.rows,
                          vc_output_width(whole, output));
}

static vc_job piece_of(const cutter *cut, int task, range points, range queries) {
    const vc_job *whole = cut->whole;
    vc_job piece = *whole;
    narrow(&piece.points, points);
    narrow(&piece.queries, queries);
    memset(piece.outputs, 0, sizeof piece.outputs);
    piece.windows = whole->windows ? cut->windows : NULL;
    piece.count_count = task != KNN;
    piece.offsets = NULL;
    if (task == KNN) {
        piece.outputs[VC_DISTANCES] = (vicinal_output){VICINAL_FLOAT64, 0, cut->found.distances};
        piece.outputs[VC_ROWS] = (vicinal_output){VICINAL_INT32, 0, cut->found.rows};
        return piece;
    }
    vicinal_array radii = radii_for(whole, &whole->counts[task]);
    piece.k = 0;
    piece.radii = vc_rows_of(&radii, queries.first, queries.count);
    piece.counts[0] = whole->counts[task];
    piece.outputs[VC_COUNTS] = (vicinal_output){VICINAL_INT32, 0, cut->counts};
    return piece;
}

/* Lists some of the queries that have been counted, of which `skipped` come before them. */
static vc_job list_piece_of(const cutter *cut, range points, range queries, int64_t skipped) {
    vc_job piece = piece_of(cut, 0, points, queries);
    piece.windows = piece.windows ? piece.windows + skipped : NULL;
    piece.offsets = cut->offsets + skipped;
    piece.outputs[VC_DISTANCES] = cut->whole->outputs[VC_DISTANCES];
    return piece;
}

static bool plan_piece(const cutter *cut, const vc_job *piece, vc_plan *plan) {
    vc_demands demands = cut->runner->demands;
    if (demands.method == VICINAL_METHOD_WALK)
        demands.method = VICINAL_METHOD_AUTO;
    return vc_make_plan(plan, piece, vc_limits_of(cut->runner), vc_methods, demands,
                        cut->runner->error);
}

static int first_task(const vc_job *whole) {
    return whole->k > 0 ? KNN : 0;
}

static bool piece_fits(const cutter *cut, const vc_job *piece) {
    vc_plan plan;
    return plan_piece(cut, piece, &plan) && vc_longest_chunk_fits(&plan);
}

/* Leaves room for a few pairs a row. Queries with more are listed in parts, down to a single one.
 */
static bool lists_fit(const cutter *cut, int64_t points, int64_t queries) {
    const vc_job piece = list_piece_of(cut, (range){0, points}, (range){0, queries}, 0);
    cut->offsets[queries] = 4 * (points + queries);
    return piece_fits(cut, &piece);
}

/* The last piece of each kind is shorter, and may get another method; so it is tried too. */
static bool pieces_fit(const cutter *cut) {
    const vc_job *whole = cut->whole;
    const int64_t points[] = {cut->point_rows,
                              (whole->points.chunks.rows - 1) % cut->point_rows + 1};
    const int64_t queries[] = {cut->query_rows,
                               (whole->queries.chunks.rows - 1) % cut->query_rows + 1};
    for (int task = first_task(whole); task < whole->count_count; task++)
        for (int i = 0; i < 4; i++) {
            vc_job piece =
                piece_of(cut, task, (range){0, points[i % 2]}, (range){0, queries[i / 2]});
            if (!piece_fits(cut, &piece) ||
                (whole->offsets && !(lists_fit(cut, points[i % 2], queries[i / 2]) &&
                                     lists_fit(cut, points[i % 2], 1))))
                return false;
        }
    return true;
}

/* By the numbers that each side holds; or by their rows, where it is loops that are limited. */
static bool are_queries_larger(const cutter *cut) {
    int64_t columns = cut->whole->points.columns;
    if (vc_limits_of(cut->runner)->most_rounds)
        return cut->query_rows > cut->point_rows;
    return vc_multiply(cut->query_rows, columns + cut->whole->k) > cut->point_rows * 2 * columns;
}

/* Halves the larger side until the pieces fit. */
static bool size_pieces(cutter *cut) {
    const vc_job *whole = cut->whole;
    cut->point_rows = whole->points.chunks.rows;
    cut->query_rows = whole->queries.chunks.rows;
    while (!pieces_fit(cut)) {
        if (!vc_ok(cut->runner->error) || cut->point_rows + cut->query_rows == 2)
            return VC_FAIL(cut->runner->error, VICINAL_OUT_OF_MEMORY,
                           "not even one point and one query fit on %s within the memory limit; "
                           "raise the limit%s",
                           cut->runner->device->description->name,
                           whole->k > 1 ? " or lower k" : "");
        int64_t *side = cut->point_rows == 1 || (are_queries_larger(cut) && cut->query_rows > 1)
                            ? &cut->query_rows
                            : &cut->point_rows;
        *side = vc_divide_up(*side, 2);
    }
    cut->pieces = vc_multiply(vc_divide_up(whole->points.chunks.rows, cut->point_rows) *
                                  vc_divide_up(whole->queries.chunks.rows, cut->query_rows),
                              whole->count_count - first_task(whole));
    return true;
}

static bool run_piece(cutter *cut, int task, range points, range queries) {
    const vc_window *windows = cut->whole->windows;
    for (int64_t i = 0; windows && i < queries.count; i++) {
        vc_window window = windows[queries.first + i];
        cut->windows[i] = (vc_window){(int32_t)(window.first - points.first),
                                      (int32_t)(window.last - points.first)};
    }
    vc_job piece = piece_of(cut, task, points, queries);
    vc_plan plan;
    if (plan_piece(cut, &piece, &plan))
        vc_run_batches(cut->runner, &plan, 0,
                       vc_progress_part(cut->progress, cut->pieces_done++, 1, cut->pieces));
    return vc_ok(cut->runner->error);
}

static range piece_at(int64_t first, int64_t length, const vc_variables *side) {
    return (range){first, vc_min(length, side->chunks.rows - first)};
}

/* Pieces come in the order of their rows, so among equal distances the earlier piece wins. */
static void merge_found(const cutter *cut, int64_t query, int64_t first_row) {
    int64_t k = cut->whole->k;
    lists best = {cut->best.distances + query * k, cut->best.rows + query * k};
    lists found = {cut->found.distances + query * k, cut->found.rows + query * k};
    for (int64_t place = 0, i = 0, j = 0; place < k; place++) {
        bool is_new = found.distances[j] < best.distances[i];
        cut->merged.distances[place] = is_new ? found.distances[j] : best.distances[i];
        cut->merged.rows[place] = is_new ? (int32_t)(first_row + found.rows[j++]) : best.rows[i++];
    }
    memcpy(best.distances, cut->merged.distances, (size_t)k * sizeof *best.distances);
    memcpy(best.rows, cut->merged.rows, (size_t)k * sizeof *best.rows);
}

static double variable_radius(const vc_job *whole, int variable, int64_t query,
                              const int32_t *rows) {
    const vicinal_array *points = &whole->points.arrays[variable];
    double radius = 0;
    for (int64_t i = 0; i < whole->k; i++)
        for (int64_t column = 0; column < points->columns; column++) {
            double from = vc_value_at(&whole->queries.arrays[variable], query, column);
            double to = vc_value_at(points, rows[i], column);
            radius = fmax(radius, whole->precision == VICINAL_FLOAT32
                                      ? (double)fabsf((float)from - (float)to)
                                      : fabs(from - to));
        }
    return radius;
}

static void keep_neighbours(const vc_job *whole, int64_t query, lists best) {
    const vicinal_output *outputs = whole->outputs;
    for (int64_t i = 0; outputs[VC_DISTANCES].data && i < whole->k; i++)
        vc_put(&outputs[VC_DISTANCES], query * whole->k + i, best.distances[i]);
    for (int64_t i = 0; outputs[VC_ROWS].data && i < whole->k; i++)
        vc_put(&outputs[VC_ROWS], query * whole->k + i, best.rows[i]);
    vc_put(&outputs[VC_KTH_DISTANCES], query, best.distances[whole->k - 1]);
    for (int i = 0; outputs[VC_VARIABLE_RADII].data && i < whole->points.count; i++)
        vc_put(&outputs[VC_VARIABLE_RADII], query * whole->points.count + i,
               variable_radius(whole, i, query, best.rows));
}

static void find_neighbours(cutter *cut, range queries) {
    const vc_job *whole = cut->whole;
    for (int64_t i = 0; i < queries.count * whole->k; i++) {
        cut->best.distances[i] = INFINITY;
        cut->best.rows[i] = -1;
    }
    for (int64_t first = 0; first < whole->points.chunks.rows; first += cut->point_rows) {
        if (!run_piece(cut, KNN, piece_at(first, cut->point_rows, &whole->points), queries))
            return;
        for (int64_t i = 0; i < queries.count; i++)
            merge_found(cut, i, first);
    }
    for (int64_t i = 0; i < queries.count; i++)
        keep_neighbours(whole, queries.first + i,
                        (lists){cut->best.distances + i * whole->k, cut->best.rows + i * whole->k});
}

static void count_neighbours(cutter *cut, int task, range queries) {
    const vc_job *whole = cut->whole;
    int32_t *sums = vc_output_at(&whole->outputs[VC_COUNTS + task], queries.first);
    for (int64_t first = 0; first < whole->points.chunks.rows; first += cut->point_rows) {
        if (!run_piece(cut, task, piece_at(first, cut->point_rows, &whole->points), queries))
            return;
        for (int64_t i = 0; i < queries.count; i++)
            sums[i] += cut->counts[i];
    }
}

static void append_lists(const cutter *cut, const vc_job *piece, int64_t first_row,
                         int64_t first_query, int64_t skipped) {
    const vc_job *whole = cut->whole;
    for (int64_t query = 0; query < piece->queries.chunks.rows; query++) {
        const int64_t from = vc_output_start(piece, VC_ROWS, query);
        const int64_t count = vc_output_start(piece, VC_ROWS, query + 1) - from;
        const int64_t to =
            vc_output_start(whole, VC_ROWS, first_query + query) + cut->listed[skipped + query];
        if (to + count > vc_output_start(whole, VC_ROWS, first_query + query + 1)) {
            vc_record_error(cut->runner->error, VICINAL_MISMATCH,
                            "a query has more neighbours than were counted; did the input change "
                            "during the call? If not, choose another device and report this");
            return;
        }
        for (int64_t i = 0; i < count; i++)
            vc_put(&whole->outputs[VC_ROWS], to + i,
                   (double)first_row + vc_get(&piece->outputs[VC_ROWS], from + i));
        for (int64_t i = 0; whole->outputs[VC_DISTANCES].data && i < count; i++)
            vc_put(&whole->outputs[VC_DISTANCES], to + i,
                   vc_get(&piece->outputs[VC_DISTANCES], from + i));
        cut->listed[skipped + query] += count;
    }
}

/* Lists the counted queries from the one after `skipped` on, as many as fit. Returns how many. */
static int64_t list_some(cutter *cut, range points, range queries, int64_t skipped) {
    vc_error *error = cut->runner->error;
    range part = {queries.first + skipped, queries.count - skipped};
    vc_job piece = list_piece_of(cut, points, part, skipped);
    while (part.count > 1 && (vc_output_start(&piece, VC_ROWS, part.count) > MOST_PAIRS ||
                              !piece_fits(cut, &piece))) {
        part.count = vc_divide_up(part.count, 2);
        piece = list_piece_of(cut, points, part, skipped);
    }
    const int64_t pairs = vc_output_start(&piece, VC_ROWS, part.count);
    const lists found = {
        vc_allocate_unset(piece.outputs[VC_DISTANCES].data ? pairs : 0, sizeof(double), error),
        vc_allocate_unset(pairs, sizeof(int32_t), error)};
    piece.outputs[VC_ROWS] = (vicinal_output){VICINAL_INT32, pairs, found.rows};
    if (piece.outputs[VC_DISTANCES].data)
        piece.outputs[VC_DISTANCES] = (vicinal_output){VICINAL_FLOAT64, pairs, found.distances};
    vc_plan plan;
    if (pairs > 0 && vc_ok(error) && plan_piece(cut, &piece, &plan))
        vc_run_batches(cut->runner, &plan, 0,
                       vc_progress_part(cut->progress, cut->pieces_done, 0, cut->pieces));
    if (vc_ok(error))
        append_lists(cut, &piece, points.first, part.first, skipped);
    free_lists(found);
    return part.count;
}

/* Pieces come in the order of their rows, so their lists only have to be joined. */
static void list_neighbours(cutter *cut, range queries) {
    const vc_job *whole = cut->whole;
    memset(cut->listed, 0, (size_t)queries.count * sizeof *cut->listed);
    for (int64_t first = 0; first < whole->points.chunks.rows; first += cut->point_rows) {
        const range points = piece_at(first, cut->point_rows, &whole->points);
        if (!run_piece(cut, 0, points, queries))
            return;
        for (int64_t i = 0; i < queries.count; i++)
            cut->offsets[i + 1] = cut->offsets[i] + cut->counts[i];
        for (int64_t done = 0; done < queries.count && vc_ok(cut->runner->error);)
            done += list_some(cut, points, queries, done);
    }
}

static lists allocate_lists(int64_t count, vc_error *error) {
    return (lists){vc_allocate(count, sizeof(double), error),
                   vc_allocate(count, sizeof(int32_t), error)};
}

bool vc_search_in_pieces(vc_runner *runner, const vc_subjob *subjob, vc_progress progress) {
    const vc_job *whole = &subjob->job;
    vc_error *error = runner->error;
    /* In planning, it matters only that these are there. */
    vc_window window;
    double distance;
    int32_t row;
    cutter cut = {runner, whole, .progress = progress, .windows = &window,
                  .found = {&distance, &row}};
    cut.offsets = vc_allocate(whole->offsets ? whole->queries.chunks.rows + 1 : 0,
                              sizeof *cut.offsets, error);
    if (!cut.offsets || !size_pieces(&cut)) {
        free(cut.offsets);
        return false;
    }
    cut.listed = vc_allocate(whole->offsets ? cut.query_rows : 0, sizeof *cut.listed, error);
    cut.windows = vc_allocate(cut.query_rows, sizeof *cut.windows, error);
    cut.best = allocate_lists(cut.query_rows * whole->k, error);
    cut.found = allocate_lists(cut.query_rows * whole->k, error);
    cut.merged = allocate_lists(whole->k, error);
    cut.counts = vc_allocate(cut.query_rows, sizeof *cut.counts, error);

    for (int64_t first = 0; first < whole->queries.chunks.rows; first += cut.query_rows)
        for (int task = first_task(whole); task < whole->count_count && vc_ok(error); task++) {
            range queries = piece_at(first, cut.query_rows, &whole->queries);
            if (task == KNN)
                find_neighbours(&cut, queries);
            else if (whole->offsets)
                list_neighbours(&cut, queries);
            else
                count_neighbours(&cut, task, queries);
        }

    free(cut.listed);
    free(cut.offsets);
    free(cut.counts);
    free_lists(cut.merged);
    free_lists(cut.found);
    free_lists(cut.best);
    free(cut.windows);
    return vc_ok(error);
}
