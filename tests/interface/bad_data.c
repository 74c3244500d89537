/* A value that cannot be searched is found on every path, and the error says where it is. */
#include "estimates.h"
#include "searches.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const double not_finite[] = {NAN, INFINITY, -INFINITY};

typedef struct place {
    int64_t variable, chunk, row, column;
} place;

static void assert_names_place(vicinal_status status, const char *variable, place at) {
    char where[96];
    snprintf(where, sizeof where, "%s, chunk %" PRId64 ", row %" PRId64 ", column %" PRId64,
             variable, at.chunk, at.row, at.column);
    assert_refused(status, VICINAL_BAD_DATA, where);
}

/* Returns the value that was there. */
static double plant(const vicinal_array *variables, const inputs *given, int64_t rows, place at,
                    double value) {
    const vicinal_array *array = &variables[at.variable];
    double before = array_value(array, given->chunks, at.chunk * rows + at.row, at.column);
    set_array_value(array, given->chunks, at.chunk * rows + at.row, at.column, value);
    return before;
}

static void check_estimator_finds(scenario plan, place at, double value) {
    static const char *const names[] = {"x", "y", "z"};
    plan.widths[0] = plan.widths[1] = 1;
    plan.widths[2] = 2;
    inputs given = make_inputs(&plan);
    estimates expected = run_estimate(&given, false);

    for (; given.options.method <= last_method(&given); given.options.method++) {
        double before = plant(given.variables, &given, plan.rows, at, value);
        estimates actual;
        assert_names_place(try_estimate(&given, false, &actual), names[at.variable], at);
        plant(given.variables, &given, plan.rows, at, before);
        actual = run_estimate(&given, false);
        assert_same_estimates(&actual, &expected);
    }
}

static void not_finite_in_an_estimate(UNUSED void **state) {
    static const place places[] = {{0, 0, 3, 0}, {1, 0, 0, 0}, {2, 2, 66, 1}};
    for (int64_t i = 0; i < COUNT_OF(places) * COUNT_OF(not_finite); i++)
        for (uint32_t flags = 0; flags <= AS_IT_IS; flags += AS_IT_IS)
            check_estimator_finds((scenario){.rows = 67,
                                             .layout = (layout)(i % LAYOUTS),
                                             .options = {.chunks = 3, .flags = flags}},
                                  places[i / 3], not_finite[i % 3]);
}

static void not_finite_beside_shared_variables(UNUSED void **state) {
    for (uint32_t flags = 0; flags <= AS_IT_IS; flags += AS_IT_IS) {
        scenario plan = {.rows = 67, .shared = Y | Z, .options = {.chunks = 19, .flags = flags}};
        check_estimator_finds(plan, (place){0, 18, 66, 0}, NAN);
        check_estimator_finds(plan, (place){2, 0, 40, 1}, INFINITY);
    }
}

static void not_finite_in_a_later_batch_or_piece(UNUSED void **state) {
    vicinal_options options = {.chunks = 100, .memory_limit = 256 << 10};
    check_estimator_finds((scenario){.rows = 101, .options = options}, (place){1, 98, 5, 0}, NAN);
    options = (vicinal_options){.memory_limit = 64 << 10, .method = VICINAL_METHOD_TILES};
    check_estimator_finds((scenario){.rows = 2500, .options = options}, (place){2, 0, 2499, 0},
                          NAN);
}

static void a_deviation_that_would_overflow(UNUSED void **state) {
    check_estimator_finds((scenario){.rows = 67}, (place){0, 0, 9, 0}, DBL_MAX);
}

static vicinal_status knn(const inputs *given, int64_t k) {
    return vicinal_knn(context, given->variables, given->separate_queries ? given->queries : NULL,
                       k, &given->options, scratch(given->query_count * k, sizeof(double)), NULL);
}

static void check_knn_finds(scenario plan, bool in_queries, double value) {
    const place at = {0, 1, 20, 1};
    plan.widths[0] = 2;
    plan.rows = 50;
    plan.options.chunks = 2;
    inputs given = make_inputs(&plan);
    const vicinal_array *variables = in_queries ? given.queries : given.variables;
    int64_t rows = in_queries ? plan.query_rows : plan.rows;
    for (; given.options.method <= VICINAL_METHOD_TILES; given.options.method++) {
        double before = plant(variables, &given, rows, at, value);
        assert_names_place(knn(&given, 2), in_queries ? "queries" : "points", at);
        plant(variables, &given, rows, at, before);
        assert_ok(knn(&given, 2));
    }
}

static void not_finite_in_a_search(UNUSED void **state) {
    for (int64_t i = 0; i < COUNT_OF(not_finite); i++) {
        scenario plan = {.type = VICINAL_FLOAT32};
        check_knn_finds(plan, false, not_finite[i]);
        plan.query_rows = 21;
        check_knn_finds(plan, false, not_finite[i]);
        check_knn_finds(plan, true, not_finite[i]);
    }
}

static void distances_that_could_overflow(UNUSED void **state) {
    check_knn_finds((scenario){.type = VICINAL_FLOAT32}, false, -FLT_MAX);
    check_knn_finds((scenario){.type = VICINAL_FLOAT64, .options.precision = VICINAL_FLOAT32},
                    false, 1e39);
    check_knn_finds((scenario){.type = VICINAL_FLOAT32, .options.metric = VICINAL_EUCLIDEAN}, false,
                    2e19);
}

static void the_largest_values_that_cannot_overflow(UNUSED void **state) {
    inputs given = make_inputs(&(scenario){.widths = {2}, .rows = 50, .type = VICINAL_FLOAT32});
    for (int64_t row = 0; row < 50; row += 3)
        set_array_value(given.variables, 1, row, row % 2, row % 4 < 2 ? 1e38 : -1e38);
    check_search_of(&given, &(question){.k = 2, .outputs = DISTANCES});
}

static inputs with_a_close_pair(vicinal_type type, double unit, int64_t memory_limit) {
    inputs given = make_inputs(&(scenario){
        .widths = {2},
        .rows = 500,
        .type = type,
        .options = {.chunks = 2, .metric = VICINAL_EUCLIDEAN, .memory_limit = memory_limit}});
    const double pair[2][2] = {{0, 0}, {3 * unit, 4 * unit}};
    for (int i = 0; i < 4; i++)
        set_array_value(given.variables, 2, i < 2 ? 507 : 900, i % 2, pair[i / 2][i % 2]);
    return given;
}

static void euclidean_distances_that_underflow(UNUSED void **state) {
    const inputs cases[] = {with_a_close_pair(VICINAL_FLOAT32, 1e-25, 0),
                            with_a_close_pair(VICINAL_FLOAT32, 1e-21, 1 << 13),
                            with_a_close_pair(VICINAL_FLOAT64, 1e-200, 0)};
    for (const inputs *given = cases; given < cases + COUNT_OF(cases); given++) {
        int64_t rows[1000][2];
        assert_refused(
            vicinal_knn(context, given->variables, NULL, 2, &given->options, NULL, *rows),
            VICINAL_BAD_DATA, "points, chunk 1, row 7", "underflows");
        double radius = 0;
        vicinal_array radii = vicinal_doubles(&radius, 1, 1);
        vicinal_options options = given->options;
        options.flags = VICINAL_INCLUSIVE;
        assert_refused(
            vicinal_range_count(context, given->variables, NULL, &radii, &options, *rows),
            VICINAL_BAD_DATA, "underflows");
        radius = 1e-9;
        assert_ok(vicinal_range_count(context, given->variables, NULL, &radii, &options, *rows));
    }
}

static void tiny_values_whose_distances_do_not_underflow(UNUSED void **state) {
    inputs given = with_a_close_pair(VICINAL_FLOAT32, 1e-19, 0);
    set_array_value(given.variables, 2, 3, 0, 1e-30);
    for (int64_t row = 10; row < 14; row++)
        set_array_value(given.variables, 2, row / 2, row % 2, 1e-30); /* two equal points */
    check_search_of(&given, &(question){.k = 2, .outputs = DISTANCES});
}

static void radii_that_are_negative_or_nan(UNUSED void **state) {
    inputs given = make_inputs(&(scenario){.widths = {2}, .rows = 50, .type = VICINAL_FLOAT32});
    float values[50] = {0};
    vicinal_array radii = vicinal_floats(values, 50, 1);
    int64_t counts[50];
    values[37] = NAN;
    assert_refused(vicinal_range_count(context, given.variables, NULL, &radii, NULL, counts),
                   VICINAL_BAD_DATA, "radi*", "37");
    values[37] = -1;
    assert_refused(vicinal_range_count(context, given.variables, NULL, &radii, NULL, counts),
                   VICINAL_BAD_ARGUMENT, "radi*", "37", "-1");
    vicinal_array one = vicinal_floats(&values[37], 1, 1);
    assert_refused(vicinal_range_count(context, given.variables, NULL, &one, NULL, counts),
                   VICINAL_BAD_ARGUMENT, "radi*", "-1");
    values[37] = 1;
    check_search_of(&given, &(question){.radii = &radii, .count_count = 1});
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(not_finite_in_an_estimate),
        TEST(not_finite_beside_shared_variables),
        TEST(not_finite_in_a_later_batch_or_piece),
        TEST(a_deviation_that_would_overflow),
        TEST(not_finite_in_a_search),
        TEST(distances_that_could_overflow),
        TEST(the_largest_values_that_cannot_overflow),
        TEST(euclidean_distances_that_underflow),
        TEST(tiny_values_whose_distances_do_not_underflow),
        TEST(radii_that_are_negative_or_nan),
    };
    return RUN_TESTS(tests, argc, argv);
}
