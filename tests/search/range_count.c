/* Range counts with the caller's radii, against the oracle. */
#include "oracle.h"
#include "searches.h"

#include <math.h>

typedef struct shape {
    int64_t columns;
    uint32_t flags;
    vicinal_type precision;
    vicinal_metric metric;
} shape;

static inputs inputs_of(shape of, scenario plan) {
    plan.widths[0] = of.columns;
    plan.options.precision = of.precision;
    plan.options.metric = of.metric;
    return make_inputs(&plan);
}

static void check_radii(shape of, const inputs *given, const vicinal_array *radii) {
    check_search_of(given, &(question){.radii = radii,
                                       .narrow = given->query_count % 2,
                                       .count_count = 1,
                                       .counts = {{0, of.flags}}});
}

/* Radii on which a neighbour lies exactly, and their neighbours among the numbers. */
static vicinal_array boundary_radii(const inputs *given, vicinal_type type) {
    vicinal_request nearest = make_request(given, &(question){.k = 2, .outputs = KTH_DISTANCES});
    oracle_search(&nearest, &given->options);
    vicinal_array radii = new_array(type, given->query_count, 1, LAYOUT_IN_TABLE, 1);
    for (int64_t query = 0; query < radii.rows; query++) {
        double radius = output_value(&nearest.kth_distances, query);
        double towards = query % 4 == 1 ? 0 : 2 * radius;
        if (query % 2)
            radius = type == VICINAL_FLOAT32 ? nextafterf((float)radius, (float)towards)
                                             : nextafter(radius, towards);
        set_array_value(&radii, 1, query, 0, radius);
    }
    return radii;
}

static void check(shape of, scenario plan) {
    inputs given = inputs_of(of, plan);
    vicinal_array radii = boundary_radii(&given, of.precision);
    check_radii(of, &given, &radii);
}

/* From nothing inside to everything, so that whole boxes are counted at once. */
static void check_single_radii(shape of, scenario plan) {
    static const double values[] = {0, 0.1, 1, 1e30};
    inputs given = inputs_of(of, plan);
    vicinal_array radius = new_array(of.precision, 1, 1, LAYOUT_ROW_MAJOR, 1);
    for (int64_t i = 0; i < COUNT_OF(values); i++) {
        set_array_value(&radius, 1, 0, 0, values[i]);
        check_radii(of, &given, &radius);
    }
}

static void check_on_varied_input(shape of) {
    for (uint64_t seed = 0; seed < DATA_KINDS; seed++) {
        scenario plan = {.seed = seed};
        randomise(&plan, 2);
        check(of, plan);
        check_single_radii(of, plan);
        check(of, (scenario){.rows = 200, .query_rows = 45, .data = plan.data, .seed = seed});
    }
}

static void check_at_boundaries(shape of) {
    for (int64_t i = 0; i < BOUNDARY_SIZES; i++)
        check(of, (scenario){.rows = boundary_size(i), .seed = (uint64_t)i});
}

static const shape plane = {2, 0, VICINAL_FLOAT32, VICINAL_CHEBYSHEV};
static const shape line = {1, 0, VICINAL_FLOAT32, VICINAL_CHEBYSHEV};

static void strict(UNUSED void **state) {
    check_on_varied_input(plane);
    check_at_boundaries(plane);
}

static void inclusive(UNUSED void **state) {
    check_on_varied_input((shape){2, VICINAL_INCLUSIVE, VICINAL_FLOAT64, VICINAL_CHEBYSHEV});
}

static void one_column(UNUSED void **state) {
    check_on_varied_input(line);
    check_at_boundaries(line);
    check_on_varied_input((shape){1, VICINAL_INCLUSIVE, VICINAL_FLOAT64, VICINAL_CHEBYSHEV});
}

static void many_columns(UNUSED void **state) {
    shape of = {256, 0, VICINAL_FLOAT64, VICINAL_CHEBYSHEV};
    check(of, (scenario){.rows = 131, .options = {.chunks = 2, .theiler = 3}});
    check(of, (scenario){.rows = 70, .query_rows = 9, .data = DATA_CLUSTERS});
}

static void euclidean(UNUSED void **state) {
    check_on_varied_input((shape){3, VICINAL_INCLUSIVE, VICINAL_FLOAT32, VICINAL_EUCLIDEAN});
    check_on_varied_input((shape){3, 0, VICINAL_FLOAT64, VICINAL_EUCLIDEAN});
}

static void float64_radii_beside_float32_points(UNUSED void **state) {
    inputs given = inputs_of(plane, (scenario){.rows = 300});
    vicinal_array radii = boundary_radii(&given, VICINAL_FLOAT64);
    check_radii(plane, &given, &radii);
}

static void batches_and_pieces(UNUSED void **state) {
    vicinal_options options = {.chunks = 100, .theiler = 2, .memory_limit = 64 << 10};
    check(plane, (scenario){.rows = 99, .options = options});
    assert_true(last_report().batches > 1);
    options.chunks = 1;
    options.theiler = 0;
    check(plane, (scenario){.rows = 9000, .query_rows = 300, .options = options});
    assert_true(last_report().batches > 1);
}

static void points_on_the_boundary(UNUSED void **state) {
    static const float values[] = {0, 1, 2, 3};
    static const float one = 1;
    vicinal_array points = vicinal_floats(values, 4, 1);
    vicinal_array radius = vicinal_floats(&one, 1, 1);
    int64_t counts[4];
    assert_ok(vicinal_range_count(context, &points, NULL, &radius, NULL, counts));
    assert_memory_equal(counts, ((int64_t[]){0, 0, 0, 0}), sizeof counts);

    vicinal_options options = {.size = sizeof options, .flags = VICINAL_INCLUSIVE};
    assert_ok(vicinal_range_count(context, &points, NULL, &radius, &options, counts));
    assert_memory_equal(counts, ((int64_t[]){1, 2, 2, 1}), sizeof counts);
    assert_ok(vicinal_range_count(context, &points, &points, &radius, &options, counts));
    assert_memory_equal(counts, ((int64_t[]){2, 3, 3, 2}), sizeof counts);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(strict),
        TEST(inclusive),
        TEST(one_column),
        TEST(many_columns),
        TEST(euclidean),
        TEST(float64_radii_beside_float32_points),
        TEST(batches_and_pieces),
        TEST(points_on_the_boundary),
    };
    return RUN_TESTS(tests, argc, argv);
}
