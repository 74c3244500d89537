/* When the card gets one bit of a result wrong, validation says so. */
#include "estimates.h"
#include "layered.h"
#include "searches.h"

#include <stdio.h>

static void corrupt(int64_t read, int64_t byte) {
    layer.seen.reads = 0;
    layer.set.corrupted_read = read;
    layer.set.corrupted_byte = byte;
}

static inputs inputs_for_card(scenario plan) {
    start_afresh((layer_settings){.card = &cards[CARD_HAWAII]});
    plan.options.method = VICINAL_METHOD_TREE;
    return make_inputs(&plan);
}

static void the_error_names_device_place_and_values(UNUSED void **state) {
    inputs given = inputs_for_card(
        (scenario){{2}, .rows = 50, .options = {.precision = VICINAL_FLOAT32, .chunks = 3}});
    const question asked = {.k = 2, .outputs = DISTANCES | KTH_DISTANCES};
    vicinal_request right = run_search(&given, &asked);

    const int64_t query = 2 * 50 + 17;
    const int64_t last_read = layer.seen.reads;
    corrupt(last_read, query * (int64_t)sizeof(float));
    vicinal_request wrong = run_search(&given, &asked);
    char values[2][32];
    snprintf(values[0], sizeof values[0], "%.17g", output_value(&right.kth_distances, query));
    snprintf(values[1], sizeof values[1], "%.17g", output_value(&wrong.kth_distances, query));
    assert_string_not_equal(values[0], values[1]);

    given.options.flags = VICINAL_VALIDATE;
    corrupt(last_read, query * (int64_t)sizeof(float));
    assert_refused(vicinal_search(context, &wrong, &given.options), VICINAL_MISMATCH, "Hawaii",
                   "chunk 2", "row 17", values[0], values[1]);
    corrupt(0, 0);
    run_search(&given, &asked);
    assert_int_equal(last_report().validated_queries, 150);
}

/* One read is of the flag for bad input, which the host checks in another way. */
static void assert_noticed(vicinal_status status) {
    if (status == VICINAL_DEVICE_FAILED)
        assert_refused(status, status, "Hawaii", "refused input");
    else
        assert_refused(status, VICINAL_MISMATCH, "Hawaii", "chunk");
    assert_rules_kept();
}

static void every_read_of_a_search(UNUSED void **state) {
    inputs given = inputs_for_card((scenario){{2}, .rows = 40, .options.chunks = 2});
    given.options.flags = VICINAL_VALIDATE;
    const question asked = {.k = 33, .outputs = DISTANCES | ROWS | KTH_DISTANCES | VARIABLE_RADII};
    vicinal_request request = run_search(&given, &asked);
    int64_t reads = layer.seen.reads;
    assert_true(reads >= 4);
    for (int64_t read = 1; read <= reads; read++)
        for (int64_t byte = -4; byte <= 0; byte += 4) {
            corrupt(read, byte);
            assert_noticed(vicinal_search(context, &request, &given.options));
        }
}

static void every_read_of_an_estimate(UNUSED void **state) {
    inputs given = inputs_for_card((scenario){{1, 1, 2}, .rows = 40, .options.chunks = 2});
    given.options.flags = VICINAL_VALIDATE;
    estimates made = run_estimate(&given, true);
    int64_t reads = layer.seen.reads;
    assert_true(reads >= 6);
    for (int64_t read = 1; read <= reads; read++)
        for (int64_t byte = -1; byte <= 0; byte++) {
            corrupt(read, byte);
            assert_noticed(try_estimate(&given, true, &made));
        }
}

static void a_sample_holds_the_last_row(UNUSED void **state) {
    inputs given = inputs_for_card((scenario){{2}, .rows = 40001});
    given.options.precision = VICINAL_FLOAT32;
    const question asked = {.k = 2, .outputs = DISTANCES | KTH_DISTANCES};
    vicinal_request request = run_search(&given, &asked);
    corrupt(layer.seen.reads, -(int64_t)sizeof(float));
    given.options.flags = VICINAL_VALIDATE;
    assert_refused(vicinal_search(context, &request, &given.options), VICINAL_MISMATCH,
                   "row 40000");
    assert_true(last_report().validated_queries < 40000);
}

static void without_pocl_nothing_passes_unchecked(UNUSED void **state) {
    inputs given = inputs_for_card((scenario){{1, 1}, .rows = 40});
    layer.set.hides_real_devices = true;
    given.options.flags = VICINAL_VALIDATE;
    estimates made;
    assert_refused(try_estimate(&given, false, &made), VICINAL_CANNOT_VALIDATE, "PoCL");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        LAYERED_TEST(the_error_names_device_place_and_values),
        LAYERED_TEST(every_read_of_a_search),
        LAYERED_TEST(every_read_of_an_estimate),
        LAYERED_TEST(a_sample_holds_the_last_row),
        LAYERED_TEST(without_pocl_nothing_passes_unchecked),
    };
    return RUN_TESTS(tests, argc, argv);
}
