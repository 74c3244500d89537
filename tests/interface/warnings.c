/* How warnings reach the caller: flags, sentences, places and counts. */
#include "estimates.h"

#include <string.h>

enum { ROWS = 40, CHUNKS = 4 };

/* Chunk 0 is sound, 1 and 3 have a constant x, and 2 has ties. */
static vicinal_status estimate_troubled(vicinal_options options) {
    double xs[CHUNKS][ROWS], ys[CHUNKS][ROWS], values[CHUNKS], p_values[CHUNKS];
    for (int row = 0; row < ROWS; row++) {
        xs[0][row] = ys[0][row] = ys[1][row] = ys[3][row] = row * row;
        xs[1][row] = xs[3][row] = 7;
        xs[2][row] = ys[2][row] = row % 2;
    }
    vicinal_array x = vicinal_doubles(xs[0], options.chunks * ROWS, 1);
    vicinal_array y = vicinal_doubles(ys[0], options.chunks * ROWS, 1);
    vicinal_details details = {.size = sizeof details,
                               .p_values = vicinal_into(p_values, VICINAL_FLOAT64, CHUNKS)};
    options.size = sizeof options;
    options.flags = VICINAL_NO_NOISE;
    return vicinal_mutual_information(context, &x, &y, NULL, &options, values,
                                      options.surrogates ? &details : NULL);
}

static vicinal_warning warning_at(int64_t index) {
    vicinal_warning warning = {.size = sizeof warning};
    assert_ok(vicinal_describe_warning(context, index, &warning));
    return warning;
}

static void each_kind_names_its_first_place_and_counts_its_chunks(UNUSED void **state) {
    const vicinal_options cases[] = {
        {.chunks = CHUNKS}, {.chunks = CHUNKS, .surrogates = 3, .scheme = VICINAL_SCHEME_SAMPLES}};
    for (int64_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(estimate_troubled(cases[i]));
        vicinal_warning ties = warning_at(0);
        assert_int_equal(ties.flag, VICINAL_WARN_ZERO_RADIUS);
        assert_string_equal(ties.name, "zero_radius");
        assert_non_null(strstr(ties.message, "40 of 40 points in chunk 2 coincide"));
        assert_int_equal(ties.chunks, 1);

        vicinal_warning constant = warning_at(1);
        assert_int_equal(constant.flag, VICINAL_WARN_CONSTANT_DATA);
        assert_non_null(strstr(constant.message, "(x, chunk 1)"));
        assert_string_equal(constant.place.variable, "x");
        assert_string_equal(constant.place.option, "");
        assert_int_equal(constant.place.chunk, 1);
        assert_int_equal(constant.place.row, -1);
        assert_int_equal(constant.chunks, 2);
    }
}

static void a_part_of_a_call_counts_chunks_from_its_first(UNUSED void **state) {
    assert_ok(estimate_troubled((vicinal_options){.chunks = CHUNKS, .first_chunk = 100}));
    assert_non_null(strstr(warning_at(0).message, "chunk 102 "));
    assert_int_equal(warning_at(0).place.chunk, 102);
}

static void the_report_holds_the_last_calls_alone(UNUSED void **state) {
    assert_ok(estimate_troubled((vicinal_options){.chunks = CHUNKS}));
    assert_int_equal(last_report().warnings, VICINAL_WARN_ZERO_RADIUS | VICINAL_WARN_CONSTANT_DATA);
    assert_int_equal(last_report().warning_count, 2);
    assert_ok(estimate_troubled((vicinal_options){.chunks = 1}));
    assert_int_equal(last_report().warnings, 0);
    assert_int_equal(last_report().warning_count, 0);
    vicinal_warning warning = {.size = sizeof warning};
    assert_refused(vicinal_describe_warning(context, 0, &warning), VICINAL_BAD_ARGUMENT, "warning");
    assert_refused(vicinal_describe_warning(context, -1, &warning), VICINAL_BAD_ARGUMENT, "-1");
    assert_int_equal(vicinal_describe_warning(NULL, 0, &warning), VICINAL_OUT_OF_MEMORY);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(each_kind_names_its_first_place_and_counts_its_chunks),
        TEST(a_part_of_a_call_counts_chunks_from_its_first),
        TEST(the_report_holds_the_last_calls_alone),
    };
    return RUN_TESTS(tests, argc, argv);
}
