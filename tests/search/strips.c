/* A few queries among many wide points, which a device searches in strips of the points. */
#include "oracle.h"
#include "searches.h"

#include <math.h>

/* As if the device needed a great many work-items, and were slow. */
#define HUNGRY                                                                                     \
    "busy_items=4096,tile_cost=20000,tree_cost=20000,scalar_cost=20000,sieve_cost=0,patience=0"

static const question NEAREST = {.k = 3, .outputs = DISTANCES | ROWS | KTH_DISTANCES};

static inputs wide_inputs(data_kind data) {
    return make_inputs(
        &(scenario){{20},
                    .rows = 4099,
                    .query_rows = 21,
                    .data = data,
                    .layout = (layout)((int)data % LAYOUT_CHUNK_GAPS),
                    .options = {.precision = VICINAL_FLOAT32, .metric = VICINAL_EUCLIDEAN}});
}

/* Each strip has a copy of the queries, which shows in the memory that the search takes. */
static void check_in_strips(inputs given) {
    const vicinal_request expected = ask_the_oracle(&given, &NEAREST);
    const vicinal_request actual = run_search(&given, &NEAREST);
    const int64_t in_strips = last_report().peak_device_bytes;
    assert_same_results(&actual, &expected);
    given.options.method = (uint32_t)last_report().method;
    given.options.memory_limit = in_strips - 1;
    run_search(&given, &NEAREST);
    assert_int_equal(last_report().batches, 1);
}

static void strips_give_the_same_bits(UNUSED void **state) {
    tune(HUNGRY);
    for (data_kind data = 0; data < DATA_KINDS; data++)
        check_in_strips(wide_inputs(data));
    inputs bounded = wide_inputs(DATA_GAUSSIAN);
    const vicinal_request nearest = ask_the_oracle(&bounded, &NEAREST);
    bounded.options.upper_bound = output_value(&nearest.distances, 1);
    check_in_strips(bounded);
}

static void a_bad_value_is_named_by_its_own_row(UNUSED void **state) {
    tune(HUNGRY);
    const inputs given = wide_inputs(DATA_GAUSSIAN);
    set_array_value(given.variables, 1, 4000, 7, NAN);
    const vicinal_request request = make_request(&given, &NEAREST);
    assert_refused(vicinal_search(context, &request, &given.options), VICINAL_BAD_DATA, "row 4000",
                   "column 7");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {TEST(strips_give_the_same_bits),
                                       TEST(a_bad_value_is_named_by_its_own_row)};
    return RUN_TESTS(tests, argc, argv);
}
