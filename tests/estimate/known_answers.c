/* Values that are known apart from this project, and faults that users of other tools have met. */
#include "estimates.h"
#include "oracle.h"
#include "random.h"
#include "searches.h"

#include <math.h>

static const double six_x[] = {0, 1, 3, 7, 12, 20};
static const double six_y[] = {0, 5, 1, 9, 4, 11};
static const double six_z[] = {2, 0, 7, 3, 8, 1};
static const double six_points_mi = 0.172222222;
static const double five_points_mi = 0.016666667;
static const double nine_decimals = 1e-9;

static inputs six_points(int64_t variable_count, vicinal_options options) {
    inputs given = {
        .variables = {vicinal_doubles(six_x, 6, 1), vicinal_doubles(six_y, 6, 1),
                      vicinal_doubles(six_z, 6, 1)},
        .variable_count = variable_count,
        .chunks = 1,
        .query_count = 6,
        .options = options,
    };
    given.options.size = sizeof given.options;
    return given;
}

static const struct worked_example {
    int64_t variable_count, k, theiler, trials;
    double radii[6];
    int64_t counts[3][6]; /* with X, with Y, and in Z */
    double estimate;
} examples[] = {
    {2, 1, 0, 0, {3, 4, 3, 5, 5, 8}, {{1, 2, 1, 1, 0, 0}, {1, 1, 1, 2, 3, 3}}, 0.172222222},
    {2, 2, 0, 0, {5, 5, 4, 6, 8, 13}, {{2, 2, 2, 2, 1, 1}, {2, 3, 2, 3, 5, 5}}, 0.077777778},
    {2, 1, 1, 0, {3, 6, 3, 6, 9, 13}, {{0, 0, 0, 0, 0, 0}, {1, 2, 1, 2, 3, 4}}, 0.797222222},
    {2, 1, 1, 2, {3, 6, 3, 6, 9, 13}, {{0, 0, 0, 1, 0, 0}, {1, 2, 1, 2, 3, 4}}, 0.630555556},
    {3,
     1,
     0,
     0,
     {5, 5, 5, 5, 5, 8},
     {{1, 1, 1, 1, 0, 0}, {0, 1, 1, 2, 1, 3}, {3, 3, 2, 4, 1, 5}},
     0.033333333},
};

static void assert_worked(const vicinal_request *found, const struct worked_example *example) {
    assert_memory_equal(found->kth_distances.data, example->radii, sizeof example->radii);
    for (int64_t i = 0; i < example->variable_count; i++)
        assert_memory_equal(found->counts[i].counts.data, example->counts[i],
                            sizeof example->counts[i]);
}

/* These hold the oracle to known values too. */
static void six_points_radii_and_counts(UNUSED void **state) {
    for (const struct worked_example *e = examples; e < examples + COUNT_OF(examples); e++) {
        inputs given = six_points(e->variable_count,
                                  (vicinal_options){.theiler = e->theiler, .trials = e->trials});
        uint64_t z = e->variable_count == 3 ? Z : 0;
        question asked = {.k = e->k,
                          .outputs = KTH_DISTANCES,
                          .count_count = e->variable_count,
                          .counts = {{X | z, 0}, {Y | z, 0}, {z, 0}}};
        vicinal_request found = run_search(&given, &asked);
        assert_worked(&found, e);
        found = make_request(&given, &asked);
        oracle_search(&found, &given.options);
        assert_worked(&found, e);
    }
}

static void assert_estimate(inputs given, double expected) {
    given.options.flags = AS_IT_IS;
    assert_near(first_estimate(&given), expected, nine_decimals);
    double by_oracle = 0;
    oracle_mutual_information(&given.variables[0], &given.variables[1],
                              given.variable_count == 3 ? &given.variables[2] : NULL,
                              &given.options, &by_oracle, NULL);
    assert_near(by_oracle, expected, nine_decimals);
}

static void six_points_estimates(UNUSED void **state) {
    for (const struct worked_example *e = examples; e < examples + COUNT_OF(examples); e++) {
        vicinal_options options = {.k = e->k, .theiler = e->theiler, .trials = e->trials};
        assert_estimate(six_points(e->variable_count, options), e->estimate);
    }
    assert_estimate(six_points(2, (vicinal_options){.k = 1, .algorithm = 2}), -0.438888889);
}

static inputs six_points_repeated(int64_t chunks) {
    inputs given = six_points(2, (vicinal_options){.flags = AS_IT_IS, .k = 1, .chunks = chunks});
    given.chunks = chunks;
    for (int v = 0; v < 2; v++)
        given.variables[v] = repeated(&given.variables[v], chunks);
    return given;
}

static void any_number_of_chunks(UNUSED void **state) {
    static const int64_t counts[] = {1, 63, 65, 683, 1000000};
    for (int64_t i = 0; i < COUNT_OF(counts); i++) {
        inputs given = six_points_repeated(counts[i]);
        estimates made = run_estimate(&given, false);
        for (int64_t chunk = 0; chunk < counts[i]; chunk++)
            assert_near(output_value(&made.values, chunk), six_points_mi, nine_decimals);
    }
}

static void unequal_chunks(UNUSED void **state) {
    inputs given = six_points_repeated(2);
    given.variables[0].rows = given.variables[1].rows = 11;
    given.options.chunk_lengths = (const int64_t[]){6, 5};
    estimates made = run_estimate(&given, false);
    assert_near(output_value(&made.values, 0), six_points_mi, nine_decimals);
    assert_near(output_value(&made.values, 1), five_points_mi, nine_decimals);
}

static inputs gaussian_pair(int64_t rows) {
    return make_inputs(&(scenario){.widths = {1, 1}, .rows = rows});
}

static inputs independent_dice(void) {
    inputs given = gaussian_pair(1000);
    uint64_t random = 1;
    for (int v = 0; v < 2; v++)
        for (int64_t row = 0; row < 1000; row++)
            set_array_value(&given.variables[v], 1, row, 0, (double)random_between(&random, 1, 4));
    return given;
}

static void noise_breaks_ties(UNUSED void **state) {
    inputs given = independent_dice();
    double estimate = first_estimate(&given);
    assert_near(estimate, 0, 0.1);
    assert_int_equal(last_report().zero_radii, 0);

    given.options.seed = 1;
    assert_true(first_estimate(&given) != estimate);
    given.options.precision = VICINAL_FLOAT32;
    assert_near(first_estimate(&given), 0, 0.1);
}

static void zero_radii_are_reported(UNUSED void **state) {
    inputs given = independent_dice();
    given.options.flags = VICINAL_NO_NOISE;
    assert_true(isfinite(first_estimate(&given)));
    assert_int_equal(last_report().zero_radii, 1000);
}

static double estimate_after(double factor, double offset, uint32_t flags) {
    inputs given = gaussian_pair(1000);
    given.options.flags = flags;
    for (const vicinal_array *array = given.variables; array < given.variables + 2; array++)
        for (int64_t row = 0; row < array->rows; row++)
            set_array_value(array, 1, row, 0, array_value(array, 1, row, 0) * factor + offset);
    return first_estimate(&given);
}

static void offset_and_scale_do_not_matter(UNUSED void **state) {
    for (uint32_t flags = 0; flags <= VICINAL_NO_NORMALISE; flags += VICINAL_NO_NORMALISE) {
        double plain = estimate_after(1, 0, flags);
        assert_near(estimate_after(1, 1e7, flags), plain, 1e-3);
        assert_near(estimate_after(1e-12, 0, flags), plain, 1e-3);
    }
}

static void gaussian_closed_forms(UNUSED void **state) {
    const double r = 0.36; /* between any two columns of DATA_GAUSSIAN */
    const double partial = r / (1 + r);
    inputs given = make_inputs(&(scenario){.widths = {1, 1, 1}, .rows = 40000});
    assert_near(first_estimate(&given), -0.5 * log(1 - partial * partial), 0.012);
    given.variable_count = 2;
    assert_near(first_estimate(&given), -0.5 * log(1 - r * r), 0.012);
}

static void local_values_average_to_the_estimate(UNUSED void **state) {
    inputs given = gaussian_pair(1000);
    estimates made = run_estimate(&given, true);
    double sum = 0;
    for (int64_t row = 0; row < 1000; row++)
        sum += output_value(&made.local_values, row);
    assert_near(sum / 1000, output_value(&made.values, 0), 1e-12);
    assert_true(first_estimate(&given) == output_value(&made.values, 0));
}

static void a_constant_variable_holds_no_information(UNUSED void **state) {
    inputs given = make_inputs(&(scenario){.widths = {1, 1}, .rows = 50, .options.chunks = 3});
    for (int64_t row = 0; row < 50; row++) {
        set_array_value(&given.variables[0], 1, row, 0, 0.1);
        set_array_value(&given.variables[1], 1, 100 + row, 0, -3e9);
    }
    estimates made = run_estimate(&given, false);
    assert_true(output_value(&made.values, 0) == 0);
    assert_true(output_value(&made.values, 1) != 0);
    assert_true(output_value(&made.values, 2) == 0);
    assert_int_equal(last_report().constant_chunks, 2);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(six_points_radii_and_counts),
        TEST(six_points_estimates),
        TEST(any_number_of_chunks),
        TEST(unequal_chunks),
        TEST(noise_breaks_ties),
        TEST(zero_radii_are_reported),
        TEST(offset_and_scale_do_not_matter),
        TEST(gaussian_closed_forms),
        TEST(local_values_average_to_the_estimate),
        TEST(a_constant_variable_holds_no_information),
    };
    return RUN_TESTS(tests, argc, argv);
}
