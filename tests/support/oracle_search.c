#include "oracle.h"

#include <math.h>
#include <stdlib.h>

typedef struct point_set {
    int64_t rows;
    int64_t first_row; /* among all chunks' */
    double *values;    /* [column][row], rounded to the working precision */
} point_set;

/* One query's view of its chunk. */
typedef struct search {
    const vicinal_request *request;
    const vicinal_options *options;
    bool float32;
    point_set points;
    point_set queries;
    int64_t query;
    int64_t *trials;    /* [row] */
    bool *is_neighbour; /* [row]: outside the window */
    bool *is_inside;    /* [row] */
    double *distances;  /* [row] */
    int64_t *nearest;   /* [k + 1] */
    bool each_pair_once;
    int64_t listed; /* pairs so far */
    double radius;
    double variable_radii[VICINAL_MAX_VARIABLES];
} search;

int64_t chunk_count(const vicinal_options *options) {
    return options->chunks ? options->chunks : 1;
}

int64_t chunk_length(const vicinal_array *array, const int64_t *lengths, int64_t chunks,
                     int64_t chunk) {
    if (lengths)
        return lengths[chunk];
    return array->flags & VICINAL_SHARED ? array->rows : array->rows / chunks;
}

/* float64 has over twice the digits of float32, so rounding its sum, difference, product or root
 * of float32 numbers gives exactly what float32 arithmetic does. */
static double rounded(bool float32, double value) {
    return float32 ? (float)value : value;
}

static bool works_in_float32(const vicinal_request *request, const vicinal_options *options) {
    if (options->precision)
        return options->precision == VICINAL_FLOAT32;
    for (int64_t v = 0; v < request->variable_count; v++)
        if (request->variables[v].type != VICINAL_FLOAT32 ||
            (request->queries && request->queries[v].type != VICINAL_FLOAT32))
            return false;
    return true;
}

static void load_next_chunk(const search *at, const vicinal_array *variables,
                            const int64_t *lengths, int64_t chunk, point_set *set) {
    int64_t chunks = chunk_count(at->options);
    int64_t columns = 0;
    for (int64_t v = 0; v < at->request->variable_count; v++)
        columns += variables[v].columns;
    set->first_row += set->rows;
    set->rows = chunk_length(variables, lengths, chunks, chunk);
    set->values = scratch(set->rows * columns, sizeof(double));

    double *value = set->values;
    for (const vicinal_array *array = variables; array < variables + at->request->variable_count;
         array++) {
        int64_t first = array->flags & VICINAL_SHARED ? 0 : set->first_row;
        for (int64_t column = 0; column < array->columns; column++)
            for (int64_t row = 0; row < set->rows; row++)
                *value++ = rounded(at->float32, array_value(array, chunks, first + row, column));
    }
}

static int64_t trial_of(const search *at, int64_t row) {
    const vicinal_options *options = at->options;
    if (!options->trial_lengths)
        return options->trials ? row / (at->points.rows / options->trials) : 0;
    int64_t trial = 0;
    for (row += at->points.first_row; row >= options->trial_lengths[trial % options->trials];
         trial++)
        row -= options->trial_lengths[trial % options->trials];
    return trial;
}

static void mark_neighbours(search *at) {
    for (int64_t row = 0; row < at->points.rows; row++)
        at->is_neighbour[row] = at->request->queries ||
                                llabs(row - at->query) > at->options->theiler ||
                                at->trials[row] != at->trials[at->query];
}

static void add_column(search *at, int64_t column) {
    int64_t rows = at->points.rows;
    bool float32 = at->float32;
    uint32_t metric = at->options->metric;
    const double *box = at->options->box;
    double period = box ? box[at->options->box_count > 1 ? column : 0] : 0;
    const double *values = at->points.values + column * rows;
    double centre = at->queries.values[column * at->queries.rows + at->query];
    double *so_far = at->distances;
    for (int64_t row = 0; row < rows; row++) {
        double gap = fabs(rounded(float32, values[row] - centre));
        if (period > 0)
            gap = fmin(gap, rounded(float32, rounded(float32, period) - gap));
        if (metric == VICINAL_EUCLIDEAN)
            so_far[row] = rounded(float32, so_far[row] + rounded(float32, gap * gap));
        else if (metric == VICINAL_MANHATTAN)
            so_far[row] = rounded(float32, so_far[row] + gap);
        else
            so_far[row] = gap > so_far[row] ? gap : so_far[row];
    }
}

/* The distance of every row in the space of a set of variables. */
static void measure(search *at, uint64_t variables) {
    for (int64_t row = 0; row < at->points.rows; row++)
        at->distances[row] = 0;
    int64_t column = 0;
    for (int64_t v = 0; v < at->request->variable_count; v++)
        for (int64_t i = 0; i < at->request->variables[v].columns; i++, column++)
            if (variables >> v & 1)
                add_column(at, column);
    if (at->options->metric == VICINAL_EUCLIDEAN)
        for (int64_t row = 0; row < at->points.rows; row++)
            at->distances[row] = rounded(at->float32, sqrt(at->distances[row]));
}

static bool is_within_bound(const vicinal_options *options, double distance) {
    if (options->upper_bound == 0 && !(options->flags & VICINAL_ZERO_UPPER_BOUND))
        return true;
    return options->flags & VICINAL_INCLUSIVE ? distance <= options->upper_bound
                                              : distance < options->upper_bound;
}

/* An insertion sort of the rows in order, which keeps the lower of two equally far ones first.
 * Returns how many places are taken. */
static int64_t sort_nearest(search *at) {
    int64_t found = 0;
    for (int64_t row = 0; row < at->points.rows; row++) {
        if (!at->is_neighbour[row] || !is_within_bound(at->options, at->distances[row]))
            continue;
        int64_t place = found;
        for (; place > 0 && at->distances[at->nearest[place - 1]] > at->distances[row]; place--)
            at->nearest[place] = at->nearest[place - 1];
        at->nearest[place] = row;
        found += found < at->request->k;
    }
    return found;
}

static void write_result(const search *at, const vicinal_output *output, int64_t width,
                         int64_t index, double value) {
    if (output->data)
        set_output_value(output, (at->queries.first_row + at->query) * width + index, value);
}

static void find_neighbours(search *at) {
    const vicinal_request *request = at->request;
    measure(at, UINT64_MAX);
    const int64_t found = sort_nearest(at);
    for (int64_t i = 0; i < request->k; i++) {
        at->radius = i < found ? at->distances[at->nearest[i]] : INFINITY;
        write_result(at, &request->distances, request->k, i, at->radius);
        write_result(at, &request->rows, request->k, i, i < found ? (double)at->nearest[i] : -1);
    }
    write_result(at, &request->kth_distances, 1, 0, at->radius);

    for (int64_t v = 0; v < request->variable_count; v++) {
        measure(at, UINT64_C(1) << v);
        at->variable_radii[v] = 0;
        for (int64_t i = 0; i < found; i++)
            at->variable_radii[v] = fmax(at->variable_radii[v], at->distances[at->nearest[i]]);
        write_result(at, &request->variable_radii, request->variable_count, v,
                     at->variable_radii[v]);
    }
}

static void read_radius(search *at) {
    const vicinal_array *radii = at->request->radii;
    int64_t row = at->query + (radii->flags & VICINAL_SHARED ? 0 : at->queries.first_row);
    at->radius = array_value(radii, chunk_count(at->options), radii->rows == 1 ? 0 : row, 0);
}

static void keep_within(search *at, uint64_t variables, double radius, bool inclusive) {
    measure(at, variables);
    const double *distances = at->distances;
    bool *is_inside = at->is_inside;
    for (int64_t row = 0, rows = at->points.rows; row < rows; row++)
        is_inside[row] &= inclusive ? distances[row] <= radius : distances[row] < radius;
}

static void list_neighbour(search *at, int64_t row) {
    if (at->request->rows.data)
        set_output_value(&at->request->rows, at->listed, (double)row);
    if (at->request->distances.data)
        set_output_value(&at->request->distances, at->listed, at->distances[row]);
    at->listed++;
}

static void count_neighbours(search *at, const vicinal_count *count) {
    uint64_t variables = count->variables ? count->variables : UINT64_MAX;
    bool inclusive = count->flags & VICINAL_INCLUSIVE;
    for (int64_t row = 0; row < at->points.rows; row++)
        at->is_inside[row] = true;
    if (count->flags & VICINAL_PER_VARIABLE) {
        for (int64_t v = 0; v < at->request->variable_count; v++)
            if (variables >> v & 1)
                keep_within(at, UINT64_C(1) << v, at->variable_radii[v], inclusive);
    } else {
        keep_within(at, variables, at->radius, inclusive);
    }
    int64_t inside = 0;
    for (int64_t row = at->each_pair_once ? at->query + 1 : 0; row < at->points.rows; row++) {
        inside += at->is_inside[row] & at->is_neighbour[row];
        if (at->request->radii && at->is_inside[row] && at->is_neighbour[row])
            list_neighbour(at, row);
    }
    write_result(at, &count->counts, 1, 0, (double)inside);
}

static void search_chunk(search *at) {
    int64_t rows = at->points.rows;
    at->trials = scratch(rows, sizeof *at->trials);
    at->is_neighbour = scratch(rows, sizeof *at->is_neighbour);
    at->is_inside = scratch(rows, sizeof *at->is_inside);
    at->distances = scratch(rows, sizeof *at->distances);
    for (int64_t row = 0; row < rows; row++)
        at->trials[row] = trial_of(at, row);

    for (at->query = 0; at->query < at->queries.rows; at->query++) {
        mark_neighbours(at);
        if (at->request->radii)
            read_radius(at);
        else
            find_neighbours(at);
        for (int64_t i = 0; i < at->request->count_count; i++)
            count_neighbours(at, &at->request->counts[i]);
    }
}

void oracle_search(const vicinal_request *request, const vicinal_options *options) {
    oracle_lists(request, options, false);
}

void oracle_lists(const vicinal_request *request, const vicinal_options *options,
                  bool each_pair_once) {
    search at = {
        .each_pair_once = each_pair_once,
        .request = request,
        .options = options,
        .float32 = works_in_float32(request, options),
        .nearest = scratch(request->k + 1, sizeof *at.nearest),
    };
    for (int64_t chunk = 0; chunk < chunk_count(options); chunk++) {
        load_next_chunk(&at, request->variables, options->chunk_lengths, chunk, &at.points);
        if (request->queries)
            load_next_chunk(&at, request->queries, options->query_lengths, chunk, &at.queries);
        else
            at.queries = at.points;
        search_chunk(&at);
    }
}
