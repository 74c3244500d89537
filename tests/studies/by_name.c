/* What any language gets from the studies: recordings as records, and the host's habits. */
#include "../interface/named.h"

#include <stdio.h>

#define PATH "studies_by_name.json"
#define TEXTS(name, ...)                                                                           \
    vicinal_values(name, VICINAL_KIND_TEXT, (const char *const[]){__VA_ARGS__},                    \
                   COUNT_OF(((const char *const[]){__VA_ARGS__})))
#define RECORD(name, ...) vicinal_values(name, VICINAL_KIND_RECORD, ARGUMENTS(__VA_ARGS__))
#define LIST(name, ...) vicinal_values(name, VICINAL_KIND_LIST, ARGUMENTS(__VA_ARGS__))

static vicinal_array stretch(int64_t first, int64_t rows) {
    return vicinal_doubles(chain_samples() + first * CHANNELS, rows, CHANNELS);
}

static vicinal_array backwards(vicinal_array array) {
    array.data = (const double *)array.data + CHANNELS - 1;
    array.column_stride = -array.column_stride;
    return array;
}

static void channels_are_matched_by_name(UNUSED void **state) {
    const vicinal_array a = stretch(0, 100);
    const vicinal_array b = stretch(100, 100);
    const vicinal_array turned = backwards(b);
    vicinal_value arguments[] = {vicinal_data("b", &b), vicinal_data("a", &a),
                                 TEXTS("names", "x", "y", "z"), vicinal_integer("trials", 4),
                                 LIST("links", TEXTS(NULL, "x", "z"), INTEGERS(NULL, 1, 0))};
    const vicinal_value *expected = run("compare", arguments, COUNT_OF(arguments), NULL);
    arguments[0] = RECORD("b", vicinal_data("data", &turned), TEXTS("names", "z", "y", "x"));
    assert_same_value(run("compare", arguments, COUNT_OF(arguments), NULL), expected);

    vicinal_value *result;
    arguments[0] = RECORD("b", vicinal_data("data", &b), TEXTS("names", "x", "y", "w"),
                          vicinal_text("name", "rest.csv"));
    assert_refused(vicinal_run(context, "compare", arguments, COUNT_OF(arguments), NULL, &result),
                   VICINAL_BAD_ARGUMENT, "channels differ", "z", "rest.csv");
    arguments[0] = RECORD("b", vicinal_integer("data", 3));
    assert_refused(vicinal_run(context, "compare", arguments, COUNT_OF(arguments), NULL, &result),
                   VICINAL_BAD_ARGUMENT, "condition b", "must be an array");
}

static void a_host_gets_its_base_and_order(UNUSED void **state) {
    const vicinal_array data = stretch(0, ROWS);
    const vicinal_value matrix = {"links", VICINAL_KIND_NUMBER, .axes = 2, .shape = {3, 2},
                                  .data = (const double[]){2, 1, 3, 1, 3, 2}};
    vicinal_value arguments[] = {matrix, vicinal_data("data", &data), vicinal_integer("trials", 5),
                                 vicinal_integer("window", 19), INTEGERS("delays", 2)};
    const vicinal_value *from_one = run("time-course", arguments, COUNT_OF(arguments), &FROM_ONE);
    arguments[0] = LIST("links", INTEGERS(NULL, 1, 0), INTEGERS(NULL, 0, 2), INTEGERS(NULL, 2, 1));
    const vicinal_value *from_zero = run("time-course", arguments, COUNT_OF(arguments), NULL);
    assert_int_equal(at(from_zero, "clusters/0/link")->integer, 1);
    assert_int_equal(at(from_one, "clusters/0/link")->integer, 2);
    assert_int_equal(at(from_one, "clusters/0/last")->integer, 2);
    assert_int_equal(integers_at(from_one, "starts")[0], 2);
    assert_near(numbers_at(from_one, "estimates")[1], numbers_at(from_zero, "estimates")[2], 0);

    assert_ok(vicinal_save(context, from_one, PATH, &FROM_ONE));
    assert_same_value(load(PATH, NULL), from_zero);
    assert_same_value(load(PATH, &FROM_ONE), from_one);
    remove(PATH);
}

static void a_network_from_any_host_gives_its_links(UNUSED void **state) {
    const vicinal_array data = stretch(0, ROWS);
    vicinal_value network =
        *run("network", ARGUMENTS(vicinal_data("data", &data), vicinal_integer("max_lag", 2)),
             &FROM_ONE);
    network.name = "links";
    const vicinal_value *course =
        run("time-course",
            ARGUMENTS(vicinal_data("data", &data), network, vicinal_integer("trials", 5),
                      vicinal_integer("window", 19)),
            &FROM_ONE);
    assert_int_equal(at(course, "sources")->shape[0], 1);
    assert_int_equal(integers_at(course, "sources")[0], 1);
    assert_int_equal(integers_at(course, "targets")[0], 3);
    assert_int_equal(integers_at(course, "best_delays")[0], 2);
}

static void the_device_needs_no_more_for_more_surrogates(UNUSED void **state) {
    const vicinal_array a = stretch(0, 100);
    const vicinal_array b = stretch(100, 100);
    enum { LIMIT = 1 << 20 }; /* which the points of all surrogates would exceed 40 times */
    const vicinal_value shared[] = {vicinal_integer("trials", 10), INTEGERS("links", 0, 2),
                                    vicinal_integer("surrogates", 9999),
                                    vicinal_integer("memory_limit", LIMIT)};
    run("compare",
        ARGUMENTS(vicinal_data("a", &a), vicinal_data("b", &b), shared[0], shared[1], shared[2],
                  shared[3]),
        NULL);
    assert_int_equal(last_report().method, VICINAL_METHOD_WALK);
    assert_in_range(last_report().peak_device_bytes, 1, LIMIT);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {NAMED_TEST(channels_are_matched_by_name),
                                       NAMED_TEST(a_host_gets_its_base_and_order),
                                       NAMED_TEST(a_network_from_any_host_gives_its_links),
                                       NAMED_TEST(the_device_needs_no_more_for_more_surrogates)};
    return RUN_TESTS(tests, argc, argv);
}
