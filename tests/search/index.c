/* A kept index against the oracle, on the host and on the device. */
#include "oracle.h"
#include "searches.h"

#include <math.h>
#include <string.h>

#define EUCLIDEAN .precision = VICINAL_FLOAT64, .metric = VICINAL_EUCLIDEAN

/* With so much patience, the host never leaves a search to the device. */
#define ON_THE_HOST "patience=2000000000"

static void check_on_host(const inputs *given, const question *asked) {
    const vicinal_request expected = ask_the_oracle(given, asked);
    const vicinal_request actual = run_search(given, asked);
    assert_int_equal(last_report().device, -1);
    assert_int_equal(last_report().launches, 0);
    assert_same_results(&actual, &expected);
}

static void check_everywhere(const inputs *given, const question *asked) {
    check_search_of(given, asked);
}

/* The radii and the bound are k-th distances, so that a neighbour lies exactly on them. */
static void check_each_search(inputs given, int64_t k, uint64_t variant,
                              void (*check)(const inputs *, const question *)) {
    const uint32_t inclusive = variant % 2 ? VICINAL_INCLUSIVE : 0;
    question asked = {.k = k, .outputs = DISTANCES | ROWS | KTH_DISTANCES, .in_index = true};
    const vicinal_request nearest = ask_the_oracle(&given, &asked);
    const vicinal_array radii = vicinal_doubles(nearest.kth_distances.data, given.query_count, 1);
    asked.narrow = variant % 3 == 0;
    check(&given, &asked);

    question range = {.radii = &radii,
                      .narrow = asked.narrow,
                      .in_index = true,
                      .count_count = 1,
                      .counts = {{0, inclusive}}};
    check(&given, &range);
    range.lists = true;
    range.outputs = DISTANCES;
    range.each_pair_once = !given.separate_queries && variant % 4 < 2;
    check(&given, &range);

    given.options.upper_bound = output_value(&nearest.kth_distances, 0);
    given.options.flags |=
        inclusive | (given.options.upper_bound == 0 ? VICINAL_ZERO_UPPER_BOUND : 0);
    check(&given, &asked);
}

static inputs varied_inputs(scenario plan, uint64_t seed) {
    plan.seed = seed;
    plan.data = (data_kind)(seed % DATA_KINDS);
    plan.layout = (layout)(seed % LAYOUT_CHUNK_GAPS);
    plan.query_rows = seed % 3 == 0 ? 37 : 0;
    plan.options.theiler = seed % 3 == 1 ? 4 : 0;
    return make_inputs(&plan);
}

/* The host compiles nothing, so it can take every combination. */
static void the_host_in_every_space(UNUSED void **state) {
    static const int64_t widths[] = {1, 2, 3, 4, 7, 40, 3};
    static const int64_t ks[] = {1, 5, 48, 49, 70, 1, 2, 3, 8, 16, 1};
    tune(ON_THE_HOST);
    for (uint64_t seed = 0; seed < 240; seed++) {
        const scenario plan = {
            {widths[seed % COUNT_OF(widths)]},
            .rows = 80 + (int64_t)seed,
            .options = {.precision = seed / 10 % 2 ? VICINAL_FLOAT32 : VICINAL_FLOAT64,
                        .metric = (uint32_t)(seed / 20 % 3)}};
        inputs given = varied_inputs(plan, seed);
        if (seed / 60 % 2)
            put_in_box(&given, 0.7);
        check_each_search(given, ks[seed % COUNT_OF(ks)], seed / 3, check_on_host);
    }
}

static void the_host_at_every_boundary(UNUSED void **state) {
    tune(ON_THE_HOST);
    for (int64_t i = 0; i <= BOUNDARY_SIZES + 1; i++) {
        const int64_t rows = i < BOUNDARY_SIZES    ? boundary_size(i)
                             : i == BOUNDARY_SIZES ? 1
                                                   : 70001;
        check_each_search(
            make_inputs(&(scenario){{3}, rows, .query_rows = 50, .options = {EUCLIDEAN}}), 1,
            (uint64_t)i, check_on_host);
    }
    const scenario few = {{2}, .rows = 3, .options.upper_bound = INFINITY};
    const inputs given = make_inputs(&few);
    for (int64_t k = 5; k <= 50; k *= 10)
        check_on_host(&given, &(question){.k = k, .outputs = DISTANCES | ROWS, .in_index = true});
}

static void the_device_with_every_method(UNUSED void **state) {
    tune(ON_THE_HOST);
    for (uint64_t seed = 0; seed < DATA_KINDS; seed++) {
        inputs given = varied_inputs((scenario){{3}, .rows = 500, .options = {EUCLIDEAN}}, seed);
        check_each_search(given, 3, seed, check_everywhere);
    }
    inputs given = varied_inputs((scenario){{3},
                                            .rows = 900,
                                            .options = {EUCLIDEAN, .flags = VICINAL_VALIDATE,
                                                        .memory_limit = tight_limit(64 << 10)}},
                                 0);
    check_each_search(given, 3, 0, check_everywhere);
}

/* On a GPU two slices overlap, and their queries go alone unless the tuning forbids it. */
static void queries_in_slices(UNUSED void **state) {
    for (layout order = LAYOUT_ROW_MAJOR; order < LAYOUT_CHUNK_GAPS; order++) {
        tune(order % 2 ? ON_THE_HOST ",slice_rows=75,sparse_percent=0"
                       : ON_THE_HOST ",slice_rows=75");
        const scenario plan = {
            {3}, .rows = 300, .query_rows = 701, .layout = order, .options = {EUCLIDEAN}};
        check_each_search(make_inputs(&plan), 3, order, check_everywhere);
        assert_true(last_report().batches >= 3);
    }
    tune(ON_THE_HOST);
    const scenario limited = {
        {3}, .rows = 300, .query_rows = 9000, .options = {EUCLIDEAN, .memory_limit = 256 << 10}};
    check_each_search(make_inputs(&limited), 3, 0, check_everywhere);
    assert_true(last_report().batches > 1);
}

static void large_searches_go_to_the_device(UNUSED void **state) {
    const question asked = {.k = 3, .outputs = DISTANCES | ROWS, .in_index = true};
    inputs given = make_inputs(
        &(scenario){{40},
                    .rows = 20000,
                    .query_rows = 2000,
                    .options = {.precision = VICINAL_FLOAT32, .metric = VICINAL_EUCLIDEAN}});
    tune(ON_THE_HOST);
    const vicinal_request on_host = run_search(&given, &asked);
    assert_int_equal(last_report().device, -1);
    tune("patience=0,tile_cost=1,host_threads=1");
    const vicinal_request on_device = run_search(&given, &asked);
    assert_int_equal(last_report().method, VICINAL_METHOD_TILES);
    assert_same_results(&on_device, &on_host);
}

static int cancel(double done, void *data) {
    *(double *)data = done;
    return 1;
}

static void a_long_search_on_the_host_can_be_cancelled(UNUSED void **state) {
    enum { POINTS = 40000 };
    const inputs given = make_inputs(&(scenario){{40}, .rows = POINTS});
    double done = -1;
    const vicinal_options options = {
        .size = sizeof options, .progress = cancel, .progress_data = &done};
    vicinal_index *index;
    tune(ON_THE_HOST);
    assert_int_equal(vicinal_create_index(context, given.variables, &options, &index),
                     VICINAL_CANCELLED);
    assert_null(index);
    assert_ok(vicinal_create_index(context, given.variables, NULL, &index));
    assert_int_equal(
        vicinal_index_knn(context, index, NULL, 1, &options, scratch(POINTS, sizeof(double)), NULL),
        VICINAL_CANCELLED);
    assert_true(done > 0 && done < 0.1);
    vicinal_destroy_index(index);
}

typedef struct nearest_three {
    double distances[50][3];
    int64_t rows[50][3];
} nearest_three;

static vicinal_report search_in(vicinal_context *searcher, const vicinal_index *index,
                                const inputs *given, vicinal_options options,
                                const nearest_three *expected) {
    nearest_three found;
    vicinal_report report = {.size = sizeof report};
    options.size = sizeof options;
    options.metric = VICINAL_EUCLIDEAN;
    assert_int_equal(vicinal_index_knn(searcher, index, given->queries, 3, &options,
                                       *found.distances, *found.rows),
                     VICINAL_OK);
    assert_memory_equal(&found, expected, sizeof found);
    assert_int_equal(vicinal_last_report(searcher, &report), VICINAL_OK);
    return report;
}

static void it_stays_on_the_device_and_outlives_all_else(UNUSED void **state) {
    const vicinal_options tree = {.method = VICINAL_METHOD_TREE};
    const inputs given =
        make_inputs(&(scenario){{3}, .rows = 3000, .query_rows = 50, .options = {EUCLIDEAN}});
    nearest_three expected;
    assert_ok(vicinal_knn(context, given.variables, given.queries, 3, &given.options,
                          *expected.distances, *expected.rows));
    vicinal_context *builder = vicinal_create();
    vicinal_index *index;
    vicinal_index *other;
    assert_int_equal(vicinal_create_index(builder, given.variables, NULL, &index), VICINAL_OK);
    assert_ok(vicinal_create_index(context, given.queries, NULL, &other));
    const vicinal_array copy = vicinal_index_points(index);
    assert_memory_equal(copy.data, given.variables->data, sizeof(double[3000][3]));
    memset((void *)given.variables->data, 0xff, sizeof(double[3000][3]));
    search_in(builder, index, &given, tree, &expected);
    vicinal_destroy(builder);

    const int64_t with_upload = search_in(context, index, &given, tree, &expected).launches;
    nearest_three unused;
    const vicinal_options between = {
        .size = sizeof between, .method = VICINAL_METHOD_TREE, .metric = VICINAL_EUCLIDEAN};
    assert_ok(
        vicinal_index_knn(context, other, NULL, 3, &between, *unused.distances, *unused.rows));
    assert_ok(
        vicinal_knn(context, &copy, given.queries, 3, &between, *unused.distances, *unused.rows));
    vicinal_destroy_index(other);
    assert_true(search_in(context, index, &given, tree, &expected).launches <= with_upload - 4);

    /* A limit that leaves no room for the copy puts an end to it. */
    search_in(context, index, &given,
              (vicinal_options){.method = VICINAL_METHOD_TREE, .memory_limit = 64 << 10},
              &expected);
    assert_int_equal(search_in(context, index, &given, tree, &expected).launches, with_upload);
    assert_int_equal(
        search_in(context, index, &given, (vicinal_options){.flags = VICINAL_VALIDATE}, &expected)
            .validated_queries,
        50);
    vicinal_destroy_index(index);
}

/* Without that, each query would meet all points. */
static void equal_points_are_pruned_by_their_rows(UNUSED void **state) {
    enum { POINTS = 300000, QUERIES = 20000 };
    const vicinal_array points = vicinal_doubles(scratch(POINTS, sizeof(double[2])), POINTS, 2);
    double *values = scratch(QUERIES, sizeof(double[2]));
    int64_t *rows = scratch(QUERIES, sizeof(int64_t[2]));
    for (int i = 0; i < 2 * QUERIES; i++)
        values[i] = i % 3 - 1;
    const vicinal_array queries = vicinal_doubles(values, QUERIES, 2);
    vicinal_index *index;
    tune(ON_THE_HOST);
    assert_ok(vicinal_create_index(context, &points, NULL, &index));
    assert_ok(vicinal_index_knn(context, index, &queries, 2, NULL, NULL, rows));
    for (int i = 0; i < 2 * QUERIES; i++)
        assert_int_equal(rows[i], i % 2);
    vicinal_destroy_index(index);
}

static void bad_input_is_refused(UNUSED void **state) {
    double values[] = {0, 0, 1e-170, 0, 0.5, NAN};
    double distances[3];
    const vicinal_array points = vicinal_doubles(values, 3, 2);
    vicinal_options in_box = {.size = sizeof in_box, .box = (double[]){1, 0}, .box_count = 2};
    vicinal_index *index;
    assert_refused(vicinal_create_index(context, &points, NULL, &index), VICINAL_BAD_DATA, "row 2",
                   "column 1", "NaN");
    assert_null(index);
    values[4] = values[5] = 1e200;
    assert_refused(vicinal_create_index(context, &points, &in_box, &index), VICINAL_BAD_DATA,
                   "row 2", "column 0", "box");
    assert_refused(vicinal_create_index(context, &points, NULL, NULL), VICINAL_BAD_ARGUMENT,
                   "NULL");
#define OPTIONS(...) (&(vicinal_options){.size = sizeof(vicinal_options), __VA_ARGS__})
    assert_refused(vicinal_create_index(context, &points, OPTIONS(.chunks = 3), &index),
                   VICINAL_BAD_ARGUMENT, "one chunk");
    assert_refused(vicinal_create_index(context, &points, OPTIONS(.metric = 1), &index),
                   VICINAL_BAD_ARGUMENT, "metric");
    values[4] = 0.5;
    assert_ok(vicinal_create_index(context, &points, &in_box, &index));

#define SEARCH(queries, k, options)                                                                \
    vicinal_index_knn(context, index, queries, k, options, distances, NULL)
    vicinal_array query = vicinal_doubles((double[]){1.5, 0, 0, INFINITY}, 1, 2);
    assert_refused(SEARCH(&query, 1, NULL), VICINAL_BAD_DATA, "queries", "1.5", "box");
    query.data = (const double *)query.data + 2;
    assert_refused(SEARCH(&query, 1, NULL), VICINAL_BAD_DATA, "queries", "column 1", "infinite");
    query.columns = 1;
    assert_refused(SEARCH(&query, 1, NULL), VICINAL_BAD_ARGUMENT, "queries", "1 columns", "2");
    assert_refused(SEARCH(NULL, 3, NULL), VICINAL_BAD_ARGUMENT, "too few points");
    assert_refused(SEARCH(NULL, 1, &in_box), VICINAL_BAD_ARGUMENT, "box");
    assert_refused(SEARCH(NULL, 1, OPTIONS(.precision = VICINAL_FLOAT32)), VICINAL_BAD_ARGUMENT,
                   "precision");
    assert_refused(SEARCH(NULL, 1, OPTIONS(.metric = VICINAL_EUCLIDEAN)), VICINAL_BAD_DATA, "row 2",
                   "too large");
    assert_refused(SEARCH(NULL, 1, OPTIONS(.device = "no such thing")), VICINAL_NO_DEVICE,
                   "no such thing");
    assert_int_equal(vicinal_index_knn(NULL, index, NULL, 1, NULL, distances, NULL),
                     VICINAL_OUT_OF_MEMORY);
    vicinal_destroy_index(index);
    values[5] = 1;
    assert_ok(vicinal_create_index(context, &points, NULL, &index));
    assert_refused(SEARCH(NULL, 1, OPTIONS(.metric = VICINAL_EUCLIDEAN)), VICINAL_BAD_DATA,
                   "underflows");
    vicinal_destroy_index(index);
    index = NULL;
    assert_refused(SEARCH(NULL, 1, NULL), VICINAL_BAD_ARGUMENT, "index", "NULL");
#undef SEARCH
#undef OPTIONS
    vicinal_destroy_index(NULL);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(the_host_in_every_space),
        TEST(the_host_at_every_boundary),
        TEST(the_device_with_every_method),
        TEST(queries_in_slices),
        TEST(large_searches_go_to_the_device),
        TEST(a_long_search_on_the_host_can_be_cancelled),
        TEST(it_stays_on_the_device_and_outlives_all_else),
        TEST(equal_points_are_pruned_by_their_rows),
        TEST(bad_input_is_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
