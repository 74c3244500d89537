/* The Manhattan metric, periodic boxes and upper bounds, against the oracle. */
#include "oracle.h"
#include "searches.h"

#include <math.h>

static const question NEAREST = {.k = 3, .outputs = DISTANCES | ROWS | KTH_DISTANCES};

/* Each query's radius is its k-th distance, so that a neighbour lies exactly on it. */
static void check_counts_at_kth_distance(const inputs *given, uint32_t flags) {
    const vicinal_request nearest = make_request(given, &NEAREST);
    oracle_search(&nearest, &given->options);
    const vicinal_array radii = vicinal_doubles(nearest.kth_distances.data, given->query_count, 1);
    check_search_of(given, &(question){.radii = &radii, .count_count = 1, .counts = {{0, flags}}});
}

static void check_on_varied_input(vicinal_metric metric, vicinal_type precision, double period) {
    for (uint64_t seed = 0; seed < DATA_KINDS; seed++) {
        scenario plan = {{3}, .seed = seed, .options = {.precision = precision, .metric = metric}};
        randomise(&plan, NEAREST.k);
        inputs given = make_inputs(&plan);
        if (period > 0)
            put_in_box(&given, period);
        check_search_of(&given, &NEAREST);
        check_counts_at_kth_distance(&given, seed % 2 ? VICINAL_INCLUSIVE : 0);
    }
}

static void manhattan(UNUSED void **state) {
    check_on_varied_input(VICINAL_MANHATTAN, VICINAL_FLOAT64, 0);
}

static void boxes(UNUSED void **state) {
    check_on_varied_input(VICINAL_EUCLIDEAN, VICINAL_FLOAT64, 0.3);
    check_on_varied_input(VICINAL_CHEBYSHEV, VICINAL_FLOAT32, 0.7);
}

/* Around a wall, float32 keeps none of the digits that tell these points apart. */
static void near_points_on_both_sides_of_a_wall(UNUSED void **state) {
    enum { POINTS = 700 };
    inputs given = make_inputs(
        &(scenario){{3},
                    .rows = POINTS,
                    .options = {.precision = VICINAL_FLOAT64, .metric = VICINAL_EUCLIDEAN}});
    tune("refines=2");
    for (int64_t row = 0; row < POINTS; row++)
        for (int64_t column = 0; column < 3; column++)
            set_array_value(given.variables, 1, row, column,
                            1e-5 * (array_value(given.variables, 1, row, column) + 1));
    put_in_box(&given, 1000.1);
    check_search_of(&given, &NEAREST);
    check_counts_at_kth_distance(&given, VICINAL_INCLUSIVE);
}

static void wide_rows_in_a_box(UNUSED void **state) {
    inputs given = make_inputs(
        &(scenario){{35, 2},
                    .rows = 150,
                    .options = {.precision = VICINAL_FLOAT32, .metric = VICINAL_MANHATTAN}});
    put_in_box(&given, 1.1);
    check_search_of(&given, &NEAREST);
}

static void a_box_in_general_programs_and_in_pieces(UNUSED void **state) {
    inputs given = make_inputs(
        &(scenario){{3}, .rows = 1500, .query_rows = 40, .options = {.metric = VICINAL_EUCLIDEAN}});
    put_in_box(&given, 0.3);
    const vicinal_request expected = make_request(&given, &NEAREST);
    oracle_search(&expected, &given.options);
    vicinal_request actual = run_search(&given, &NEAREST);
    assert_same_results(&actual, &expected);
    given.options.memory_limit = tight_limit(48 << 10);
    given.options.flags = VICINAL_VALIDATE;
    assert_true(check_search_of(&given, &NEAREST) > 1);
}

static void check_bounds(scenario plan, question asked) {
    inputs given = make_inputs(&plan);
    const vicinal_request nearest = make_request(&given, &NEAREST);
    oracle_search(&nearest, &given.options);
    const double bounds[] = {0, output_value(&nearest.distances, 1), INFINITY};
    for (int64_t i = 0; i < 2 * COUNT_OF(bounds); i++) {
        given.options.upper_bound = bounds[i / 2];
        given.options.flags =
            (bounds[i / 2] == 0 ? VICINAL_ZERO_UPPER_BOUND : 0) | (i % 2 ? VICINAL_INCLUSIVE : 0);
        check_search_of(&given, &asked);
    }
}

static void upper_bounds(UNUSED void **state) {
    const vicinal_options manhattan = {.precision = VICINAL_FLOAT64, .metric = VICINAL_MANHATTAN};
    for (data_kind data = DATA_GAUSSIAN; data <= DATA_DUPLICATES; data++)
        check_bounds((scenario){{3}, .rows = 300, .data = data, .options = manhattan}, NEAREST);
    scenario in_pieces = {{3}, .rows = 1500, .query_rows = 30, .options = manhattan};
    in_pieces.options.memory_limit = tight_limit(48 << 10);
    check_bounds(in_pieces, (question){.k = 3, .outputs = ROWS});
}

static void more_neighbours_than_points(UNUSED void **state) {
    check_bounds((scenario){{2},
                            .rows = 20,
                            .data = DATA_TIES,
                            .options = {.precision = VICINAL_FLOAT32, .theiler = 2}},
                 (question){.k = 70, .outputs = KTH_DISTANCES | ROWS});
}

static void bad_input_is_refused(UNUSED void **state) {
    double values[] = {0.5, 0.5, 0.25, 1.5, 0.75, 0.5};
    double distances[3];
    const vicinal_array points = vicinal_doubles(values, 3, 2);
    const vicinal_array query = vicinal_doubles((double[]){-0.125, 0}, 1, 2);
    vicinal_options options = {.size = sizeof options,
                               .method = VICINAL_METHOD_REFERENCE,
                               .box = (double[]){1},
                               .box_count = 1};
#define SEARCH(queries) vicinal_knn(context, &points, queries, 1, &options, distances, NULL)
    assert_refused(SEARCH(NULL), VICINAL_BAD_DATA, "points", "row 1", "column 1", "1.5", "box");
    options.box = (double[]){1, 0, 1};
    options.box_count = 2;
    assert_ok(SEARCH(NULL));
    assert_refused(SEARCH(&query), VICINAL_BAD_DATA, "queries", "-0.125", "box");
    options.box_count = 3;
    assert_refused(SEARCH(NULL), VICINAL_BAD_ARGUMENT, "box", "3 periods", "2 columns");
    options.box_count = 1;
    const double bad[] = {-1, NAN, INFINITY};
    for (options.box = bad; options.box < bad + COUNT_OF(bad); options.box++)
        assert_refused(SEARCH(NULL), VICINAL_BAD_ARGUMENT, "box", "period");
    options.box = NULL;
    assert_refused(SEARCH(NULL), VICINAL_BAD_ARGUMENT, "box", "NULL");
    options.box_count = 0;
    for (int i = 0; i < 2; i++) {
        options.upper_bound = bad[i];
        assert_refused(SEARCH(NULL), VICINAL_BAD_ARGUMENT, "upper_bound", "negative");
    }
#undef SEARCH
    options.upper_bound = 1;
    int64_t counts[3];
    const vicinal_array radius = vicinal_doubles(values, 1, 1);
    assert_refused(vicinal_range_count(context, &points, NULL, &radius, &options, counts),
                   VICINAL_BAD_ARGUMENT, "upper_bound", "no use");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(manhattan),
        TEST(boxes),
        TEST(near_points_on_both_sides_of_a_wall),
        TEST(wide_rows_in_a_box),
        TEST(a_box_in_general_programs_and_in_pieces),
        TEST(upper_bounds),
        TEST(more_neighbours_than_points),
        TEST(bad_input_is_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
