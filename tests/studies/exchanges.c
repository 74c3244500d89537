/* The lists that serve all exchanges of trials give the bits of a search of each side. */
#include "../interface/named.h"
#include "random.h"

#include <math.h>
#include <string.h>

enum { MOST_ARGUMENTS = 16 };

typedef enum kind { NORMAL, TIES, GAPS, CLUSTERS } kind;

typedef struct design {
    int64_t in_a, in_b, samples;
    kind data;
} design;

/* Clusters are trials that lie apart, so that a list must pass a whole trial to reach the next. */
static vicinal_array make_trials(design shape, int64_t trials, uint64_t *state) {
    const int64_t rows = trials * shape.samples;
    double *values = scratch(rows * CHANNELS, sizeof *values);
    for (int64_t i = 0; i < rows * CHANNELS; i++) {
        const int64_t trial = i / CHANNELS / shape.samples;
        values[i] = random_normal(state) + (shape.data == CLUSTERS ? 30.0 * (double)trial : 0);
        values[i] = shape.data == TIES ? round(values[i]) : values[i];
        values[i] = shape.data == GAPS && random_uniform(state) < 0.05 ? NAN : values[i];
    }
    return vicinal_doubles(values, rows, CHANNELS);
}

/* Returns the report of the call that takes the lists. */
static vicinal_report compare_roads(design shape, const vicinal_value *options, int64_t count) {
    uint64_t state = 1;
    const vicinal_array a = make_trials(shape, shape.in_a, &state);
    const vicinal_array b = make_trials(shape, shape.in_b, &state);
    const vicinal_value of_a[] = {vicinal_data("data", &a), vicinal_integer("trials", shape.in_a)};
    const vicinal_value of_b[] = {vicinal_data("data", &b), vicinal_integer("trials", shape.in_b)};
    vicinal_value arguments[MOST_ARGUMENTS] = {vicinal_text("method", "reference"),
                                               vicinal_values("a", VICINAL_KIND_RECORD, of_a, 2),
                                               vicinal_values("b", VICINAL_KIND_RECORD, of_b, 2),
                                               INTEGERS("links", 0, 1),
                                               vicinal_integer("surrogates", 20),
                                               vicinal_boolean("as_given", true)};
    memcpy(arguments + 6, options, (size_t)count * sizeof *options);
    const vicinal_value *expected = run("compare", arguments, 6 + count, NULL);
    const int64_t zero_radii = last_report().zero_radii;
    assert_same_value(run("compare", arguments + 1, 5 + count, NULL), expected);
    assert_int_equal(last_report().zero_radii, zero_radii);
    assert_true(numbers_at(expected, "p_values")[0] > 0);
    return last_report();
}

static vicinal_report assert_lists_agree(design shape, const vicinal_value *options,
                                         int64_t count) {
    const vicinal_report report = compare_roads(shape, options, count);
    assert_int_equal(report.method, VICINAL_METHOD_WALK);
    return report;
}

static void at_any_numbers_of_trials(UNUSED void **state) {
    static const design designs[] = {
        {4, 4, 4, NORMAL}, {16, 16, 9, NORMAL}, {25, 8, 6, NORMAL}, {31, 38, 3, NORMAL}};
    for (int i = 0; i < COUNT_OF(designs); i++) {
        describe_case("design %d", i);
        assert_lists_agree(designs[i], ARGUMENTS(vicinal_integer("k", 1 + 3 * i)));
    }
}

static void with_and_without_z(UNUSED void **state) {
    const design shape = {5, 6, 30, NORMAL};
    assert_lists_agree(
        shape, ARGUMENTS(vicinal_text("measure", "mi"), vicinal_integer("source_history", 2)));
    assert_lists_agree(shape, ARGUMENTS(INTEGERS("conditional", 2), INTEGERS("delays", 1, 2),
                                        vicinal_text("precision", "float32")));
}

static void in_the_program_for_every_width(UNUSED void **state) {
    const design shape = {5, 6, 30, NORMAL};
    assert_lists_agree(
        shape, ARGUMENTS(vicinal_integer("history", 3), vicinal_integer("source_history", 2)));
    assert_lists_agree(
        shape, ARGUMENTS(vicinal_text("measure", "mi"), vicinal_integer("source_history", 5)));
}

static void with_windows_and_gaps(UNUSED void **state) {
    assert_lists_agree((design){5, 4, 40, GAPS},
                       ARGUMENTS(vicinal_integer("theiler", 3), vicinal_text("missing", "drop")));
}

static void where_distances_tie(UNUSED void **state) {
    const vicinal_report report =
        assert_lists_agree((design){6, 6, 40, TIES}, ARGUMENTS(vicinal_number("noise", 0)));
    assert_true(report.zero_radii > 0);
}

static void where_lists_have_to_grow(UNUSED void **state) {
    const vicinal_report report =
        assert_lists_agree((design){5, 5, 30, CLUSTERS}, ARGUMENTS(vicinal_integer("theiler", 29)));
    assert_true(report.batches >= 6); /* a search and a tally in each of three passes */
}

static void with_validation(UNUSED void **state) {
    const vicinal_report report =
        compare_roads((design){10, 10, 100, NORMAL}, ARGUMENTS(vicinal_boolean("validate", true)));
    assert_true(report.validated_queries > 0);
}

static void within_a_memory_limit(UNUSED void **state) {
    const design shape = {8, 8, 30, NORMAL};
    enum { ENOUGH_FOR_LISTS = 400000, TOO_LITTLE = 60000 };
    assert_in_range(
        assert_lists_agree(shape, ARGUMENTS(vicinal_integer("memory_limit", ENOUGH_FOR_LISTS)))
            .peak_device_bytes,
        1, ENOUGH_FOR_LISTS);
    const vicinal_report report =
        compare_roads(shape, ARGUMENTS(vicinal_integer("memory_limit", TOO_LITTLE)));
    assert_in_range(report.peak_device_bytes, 1, TOO_LITTLE);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {NAMED_TEST(at_any_numbers_of_trials),
                                       NAMED_TEST(with_and_without_z),
                                       NAMED_TEST(in_the_program_for_every_width),
                                       NAMED_TEST(with_windows_and_gaps),
                                       NAMED_TEST(where_distances_tie),
                                       NAMED_TEST(where_lists_have_to_grow),
                                       NAMED_TEST(with_validation),
                                       NAMED_TEST(within_a_memory_limit)};
    return RUN_TESTS(tests, argc, argv);
}
