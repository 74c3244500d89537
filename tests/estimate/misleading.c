/* Data on which the formulas mislead is corrected or warned of, and ordinary data is not. */
#include "estimates.h"
#include "random.h"
#include "study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS = 1000, FAR_ROW = 617 };

typedef struct pair {
    double *xs, *ys;
    study asked;
} pair;

/* y = x + noise, so that the information is 0.347. */
static pair coupled_pair(int64_t chunks) {
    uint64_t random = 1;
    int64_t rows = chunks * POINTS;
    double *xs = white_noise(&random, rows);
    double *ys = white_noise(&random, rows);
    for (int64_t row = 0; row < rows; row++)
        ys[row] += xs[row];
    return (pair){xs,
                  ys,
                  {.x = vicinal_doubles(xs, rows, 1),
                   .y = vicinal_doubles(ys, rows, 1),
                   .options.chunks = chunks}};
}

static uint32_t warnings_of(study asked) {
    run_study(&asked);
    return last_report().warnings;
}

/* The warning of that kind. Those of a permutation test's scheme may come with it. */
static vicinal_warning expect_warning(study asked, uint32_t flag) {
    if (!(warnings_of(asked) & flag))
        FAIL("the warnings are %#x, without %#x", last_report().warnings, flag);
    vicinal_warning warning = {.size = sizeof warning};
    for (int64_t i = 0; warning.flag != flag; i++)
        assert_ok(vicinal_describe_warning(context, i, &warning));
    return warning;
}

static void expect_outlier(study asked, const char *variable, int64_t chunk) {
    vicinal_warning warning = expect_warning(asked, VICINAL_WARN_OUTLIER);
    assert_string_equal(warning.place.variable, variable);
    assert_int_equal(warning.place.chunk, chunk);
    assert_int_equal(warning.place.row, FAR_ROW);
    assert_non_null(strstr(warning.message, "row 617"));
}

static void assert_noise_is_harmless(study asked) {
    asked.options.flags = VICINAL_NO_NORMALISE;
    double with_noise = estimate_of(&asked);
    assert_int_equal(last_report().warnings, 0);
    asked.options.flags = AS_IT_IS;
    assert_near(with_noise, estimate_of(&asked), 0.01);
}

static void an_outlier_is_named_in_the_callers_rows(UNUSED void **state) {
    pair data = coupled_pair(3);
    data.ys[2 * POINTS + FAR_ROW] = 9999;
    const vicinal_options variants[] = {{0},
                                        {.lag = 5, .trials = 4},
                                        {.surrogates = 3},
                                        {.surrogates = 3, .lag = -2},
                                        {.memory_limit = tight_limit(1 << 15)}};
    for (int64_t i = 0; i < COUNT_OF(variants); i++) {
        describe_case("variant %d", (int)i);
        data.asked.options = variants[i];
        data.asked.options.chunks = 3;
        expect_outlier(data.asked, "y", 2);
    }
    data.asked.options = (vicinal_options){.chunks = 3};
    data.asked.measure = TRANSFER;
    expect_outlier(data.asked, "target", 2);
}

/* The mean loss over many draws is held, since with few rows one draw scatters more than it. */
static void an_outlier_costs_no_more_than_its_row(UNUSED void **state) {
    enum { ALL_ROWS = 6 * POINTS };
    const int64_t lengths[] = {30, 60, 200, POINTS};
    const double sizes[] = {40, 120, 9999, -1e12};
    for (int64_t i = 0; i < COUNT_OF(lengths) * COUNT_OF(sizes); i++) {
        const int64_t rows = lengths[i / COUNT_OF(sizes)];
        const int64_t chunks = ALL_ROWS / rows;
        describe_case("%g among %d", sizes[i % COUNT_OF(sizes)], (int)rows);
        pair data = coupled_pair(ALL_ROWS / POINTS);
        data.asked.options = (vicinal_options){.flags = VICINAL_DROP_MISSING, .chunks = chunks};
        for (int64_t row = 0; row < ALL_ROWS; row += rows)
            data.xs[row] = NAN;
        const findings without = run_study(&data.asked);
        for (int64_t row = 0; row < ALL_ROWS; row += rows)
            data.xs[row] = sizes[i % COUNT_OF(sizes)];
        const findings with = run_study(&data.asked);
        double loss = 0;
        for (int64_t chunk = 0; chunk < chunks; chunk++)
            loss += output_value(&without.estimates, chunk) - output_value(&with.estimates, chunk);
        assert_near(loss / (double)chunks, 0, 0.02);
    }
}

/* The host's threads share so long a column, and the outlier lies in the part that one of them
 * reads. */
static void an_outlier_in_a_long_column(UNUSED void **state) {
    pair data = coupled_pair(70);
    data.asked.options.chunks = 1;
    data.ys[FAR_ROW] = 1e12;
    expect_outlier(data.asked, "y", 0);
    assert_noise_is_harmless(data.asked);
}

static void an_outlier_in_a_shared_variable_concerns_every_chunk(UNUSED void **state) {
    pair data = coupled_pair(3);
    data.ys[FAR_ROW] = -400;
    data.asked.y.rows = POINTS;
    data.asked.y.flags = VICINAL_SHARED;
    expect_outlier(data.asked, "y", 0);
    assert_int_equal(expect_warning(data.asked, VICINAL_WARN_OUTLIER).chunks, 3);
}

static void codes_for_missing_values_are_outliers(UNUSED void **state) {
    const int64_t periods[] = {100, 10, 3};
    for (int64_t i = 0; i < COUNT_OF(periods); i++) {
        describe_case("every %d rows", (int)periods[i]);
        pair data = coupled_pair(1);
        for (int64_t row = 1; row < POINTS; row += periods[i])
            data.xs[row] = -9999;
        assert_int_equal(expect_warning(data.asked, VICINAL_WARN_OUTLIER).place.row, 1);
    }
}

static void a_burst_of_artefacts(UNUSED void **state) {
    pair data = coupled_pair(1);
    for (int64_t row = 450; row < 550; row++)
        data.xs[row] *= 1000;
    assert_in_range(expect_warning(data.asked, VICINAL_WARN_OUTLIER).place.row, 450, 549);
    for (int64_t row = 450; row < 550; row++)
        data.xs[row] *= 1e12;
    assert_noise_is_harmless(data.asked);
}

static void data_that_was_standardised_with_its_outlier(UNUSED void **state) {
    pair data = coupled_pair(1);
    data.xs[FAR_ROW] = 9999;
    data.asked.options.flags = VICINAL_NO_NORMALISE;
    assert_int_equal(warnings_of(data.asked), 0);
    for (int64_t row = 0; row < POINTS; row++)
        data.xs[row] /= 316;
    assert_refused(status_of(data.asked), VICINAL_BAD_DATA, "row 617", "normalise");
    data.asked.options.flags |= VICINAL_AS_GIVEN;
    expect_outlier(data.asked, "x", 0);
}

/* Columns that are all squeezed alike keep their proportions, until the noise drowns them. */
static void a_lone_series_is_warned_of_once_it_drowns(UNUSED void **state) {
    pair data = coupled_pair(1);
    data.asked.measure = STORAGE;
    data.xs[FAR_ROW] = 9999;
    assert_int_equal(warnings_of(data.asked), 0);
    data.xs[FAR_ROW] = 1e12;
    expect_outlier(data.asked, "series", 0);
}

static void noise_does_not_grow_with_huge_values(UNUSED void **state) {
    const double sizes[] = {1e7, -1e12, 1e20, 9.97e36};
    for (int64_t i = 0; i < COUNT_OF(sizes) * 2; i++) {
        pair data = coupled_pair(1);
        data.xs[FAR_ROW] = sizes[i / 2];
        data.xs[5] = sizes[i / 2] / (i % 2 ? 50 : 1e6);
        describe_case("%g and %g", data.xs[FAR_ROW], data.xs[5]);
        assert_noise_is_harmless(data.asked);
        data.asked.measure = TRANSFER;
        assert_noise_is_harmless(data.asked);
        data.asked.measure = ENTROPY;
        assert_noise_is_harmless(data.asked);
        data.asked.measure = INFORMATION;
        data.asked.options.precision = VICINAL_FLOAT32;
        assert_noise_is_harmless(data.asked);
    }
}

static void noise_still_breaks_the_ties_beside_a_huge_value(UNUSED void **state) {
    pair data = coupled_pair(1);
    for (int64_t row = 0; row < POINTS; row++) {
        data.xs[row] = data.xs[row] > 1;
        data.ys[row] = round(data.ys[row]);
    }
    data.asked.options.flags = VICINAL_NO_NORMALISE;
    double clean = estimate_of(&data.asked);
    data.xs[FAR_ROW] = 1e20;
    assert_near(estimate_of(&data.asked), clean, 0.03);
    assert_int_equal(last_report().warnings, 0);
}

static void corrected_noise_depends_on_the_chunk_alone(UNUSED void **state) {
    pair data = coupled_pair(3);
    data.xs[POINTS + FAR_ROW] = 1e20;
    data.asked.options.flags = VICINAL_NO_NORMALISE | VICINAL_VALIDATE;
    findings together = run_study(&data.asked);
    assert_int_equal(last_report().validated_queries, 3 * POINTS);
    const vicinal_options variants[] = {
        {0}, {.surrogates = 2}, {.memory_limit = tight_limit(1 << 15)}};
    for (int64_t i = 0; i < 3 * COUNT_OF(variants); i++) {
        int64_t chunk = i % 3;
        study alone = {.x = rows_of(data.asked.x, chunk * POINTS, POINTS),
                       .y = rows_of(data.asked.y, chunk * POINTS, POINTS),
                       .options = variants[i / 3]};
        alone.options.flags = VICINAL_NO_NORMALISE;
        assert_near(estimate_of(&alone), output_value(&together.estimates, chunk), 0);
    }
}

static void rounded_values_are_spread_over_their_step(UNUSED void **state) {
    const double steps[] = {0.01, 0.1, 0.3};
    for (int64_t i = 0; i < 2 * COUNT_OF(steps); i++) {
        const double step = steps[i / 2];
        const int64_t columns = 1 + i % 2; /* of which the first is rounded */
        describe_case("step %g, %d columns", step, (int)columns);
        pair data = coupled_pair(8);
        study asked = {ENTROPY, .x = vicinal_doubles(data.xs, 4 * (int64_t)POINTS, columns)};
        const double unrounded = estimate_of(&asked);
        for (int64_t row = 0; row < asked.x.rows; row++)
            data.xs[row * columns] = step * round(data.xs[row * columns] / step);
        assert_near(estimate_of(&asked), unrounded, 0.04);
        if (columns == 1)
            assert_int_equal(last_report().warnings, VICINAL_WARN_QUANTISED_DATA);
    }
}

static void noise_of_half_a_step_needs_no_mending(UNUSED void **state) {
    pair data = coupled_pair(1);
    data.asked.measure = ENTROPY;
    const double unrounded = estimate_of(&data.asked);
    for (int64_t row = 0; row < POINTS; row++)
        data.xs[row] = round(10 * data.xs[row]) / 10;
    data.asked.options.flags = VICINAL_AS_GIVEN;
    assert_true(estimate_of(&data.asked) < -5);
    assert_int_equal(last_report().warnings, VICINAL_WARN_QUANTISED_DATA);
    data.asked.options = (vicinal_options){.noise = 0.05};
    assert_near(estimate_of(&data.asked), unrounded, 0.07);
    assert_int_equal(last_report().warnings, 0);
}

static void differences_of_rounded_values_are_rounded(UNUSED void **state) {
    pair data = coupled_pair(1);
    data.asked.measure = ENTROPY;
    const double unrounded = estimate_of(&data.asked);
    double price = 100;
    for (int64_t row = 0; row < POINTS; row++) {
        const float before = (float)(round(100 * price) / 100);
        price += data.xs[row];
        data.xs[row] = (float)(round(100 * price) / 100) - before;
    }
    assert_near(estimate_of(&data.asked), unrounded, 0.05);
}

static void ties_that_are_no_rounding_refuse_an_entropy(UNUSED void **state) {
    pair data = coupled_pair(2);
    study asked = {.measure = ENTROPY, .x = vicinal_doubles(data.xs, POINTS, 2)};
    for (int64_t row = 0; row < POINTS; row++)
        data.xs[2 * row + 1] = data.xs[2 * row + 1] > 0;
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "column 1", "2 different", "discrete");

    asked.x = vicinal_doubles(data.xs, POINTS, 1);
    uint64_t random = 3;
    for (int64_t row = 0; row < POINTS; row++)
        data.xs[row] = data.ys[(int64_t)(random_uniform(&random) * POINTS)];
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "replacement");
    for (int64_t row = 0; row < POINTS; row++)
        data.xs[row] = fmin(data.ys[row], 2.5); /* a sensor that saturates */
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "exactly 2.5", "clipped", "discrete");
}

static void rounding_finer_than_the_radii_is_harmless(UNUSED void **state) {
    pair data = coupled_pair(2);
    for (int64_t row = 0; row < 2 * (int64_t)POINTS; row++) {
        data.xs[row] = round(data.xs[row] * 1e4);
        data.ys[row] = round(data.ys[row] * 1e2);
    }
    assert_int_equal(
        warnings_of((study){.measure = ENTROPY, .x = vicinal_doubles(data.xs, POINTS, 1)}), 0);
    assert_int_equal(
        warnings_of((study){.measure = ENTROPY, .x = vicinal_doubles(data.ys, POINTS, 2)}), 0);
}

typedef enum kind { NORMAL, UNIFORM, STUDENT, LOG_NORMAL, COUNTS, RARE_EVENTS, WALK, KINDS } kind;

static const char *const KIND_NAMES[KINDS] = {"normal", "uniform",     "Student's t", "log-normal",
                                              "counts", "rare events", "random walk"};

static double draw(kind of, uint64_t *random, double before) {
    double normal = random_normal(random);
    double uniform = random_uniform(random);
    const double values[KINDS] = {[NORMAL] = normal,
                                  [UNIFORM] = uniform,
                                  [STUDENT] = normal /
                                              sqrt(-log(uniform)), /* with two degrees of freedom */
                                  [LOG_NORMAL] = exp(normal),
                                  [COUNTS] = floor(-3 * log(uniform)),
                                  [RARE_EVENTS] = uniform < 0.05,
                                  [WALK] = before + normal};
    return values[of];
}

static void ordinary_data_is_seldom_warned_of(UNUSED void **state) {
    const int64_t lengths[] = {10, 30, 60, 1000};
    const char *setting = getenv("VICINAL_TEST_DRAWS");
    const int64_t draws = setting ? strtoll(setting, NULL, 10) : 300;
    uint64_t random = 2;
    for (int64_t i = 0; i < KINDS * COUNT_OF(lengths); i++) {
        kind of = (kind)(i % KINDS);
        int64_t rows = lengths[i / KINDS] * draws;
        double *xs = scratch(rows, sizeof *xs);
        for (int64_t row = 1; row < rows; row++)
            xs[row] = draw(of, &random, xs[row - 1]);
        study asked = {.x = vicinal_doubles(xs, rows, 1),
                       .y = vicinal_doubles(white_noise(&random, rows), rows, 1),
                       .options.chunks = draws};
        describe_case("%s, %d rows", KIND_NAMES[of], (int)lengths[i / KINDS]);
        int64_t warned = warnings_of(asked) & VICINAL_WARN_OUTLIER
                             ? expect_warning(asked, VICINAL_WARN_OUTLIER).chunks
                             : 0;
        double share = (double)warned / (double)draws;
        print_message("%-12s %4d rows: %.1f%%\n", KIND_NAMES[of], (int)lengths[i / KINDS],
                      100 * share);
        assert_near(share, 0, of == STUDENT || of == LOG_NORMAL ? 0.02 : 0);
        asked.measure = ENTROPY;
        if (of != COUNTS && of != RARE_EVENTS)
            assert_int_equal(warnings_of(asked), 0);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(an_outlier_is_named_in_the_callers_rows),
        TEST(an_outlier_costs_no_more_than_its_row),
        TEST(an_outlier_in_a_long_column),
        TEST(an_outlier_in_a_shared_variable_concerns_every_chunk),
        TEST(codes_for_missing_values_are_outliers),
        TEST(a_burst_of_artefacts),
        TEST(data_that_was_standardised_with_its_outlier),
        TEST(a_lone_series_is_warned_of_once_it_drowns),
        TEST(noise_does_not_grow_with_huge_values),
        TEST(noise_still_breaks_the_ties_beside_a_huge_value),
        TEST(corrected_noise_depends_on_the_chunk_alone),
        TEST(rounded_values_are_spread_over_their_step),
        TEST(noise_of_half_a_step_needs_no_mending),
        TEST(differences_of_rounded_values_are_rounded),
        TEST(ties_that_are_no_rounding_refuse_an_entropy),
        TEST(rounding_finer_than_the_radii_is_harmless),
        TEST(ordinary_data_is_seldom_warned_of),
    };
    return RUN_TESTS(tests, argc, argv);
}
