/* Gaps and classes give the same bits by every road. The Python package's tests compare their
 * values with brute force. */
#include "estimates.h"
#include "recordings.h"
#include "shared/surrogates.h"

#include <math.h>

enum { SAMPLES = 160, SURROGATES = 7 };

/* Channel 0 has some large classes and some tiny ones, and channel 1 has gaps. */
static vicinal_array awkward_network(void) {
    const vicinal_array recording = known_network(SAMPLES, 1);
    for (int64_t row = 0; row < SAMPLES; row++) {
        const int64_t tiny_class = row < 60 && row % 9 == 0 ? 5 + row / 20 : 0;
        set_array_value(&recording, 1, row, 0,
                        tiny_class ? (double)tiny_class : array_value(&recording, 1, row, 0) > 0);
        if (row % 23 == 5 || (row >= 60 && row < 80))
            set_array_value(&recording, 1, row, 1, NAN);
    }
    return recording;
}

static vicinal_output test_transfer(vicinal_options options, int64_t source_channel) {
    vicinal_array target = awkward_network();
    target.columns = 1;
    vicinal_array source = target;
    source.data = (const double *)target.data + source_channel;
    target.data = (const double *)target.data + 1;
    options.size = sizeof options;
    options.flags |= VICINAL_DROP_MISSING;
    options.trials = 8;
    options.theiler = 2;
    options.surrogates = SURROGATES;
    options.discrete = (int64_t[]){0};
    options.discrete_count = source_channel == 0;
    const vicinal_details details = {.size = sizeof details,
                                     .null_values = new_output(VICINAL_FLOAT64, SURROGATES)};
    double estimate;
    assert_ok(vicinal_transfer_entropy(context, &source, &target, NULL, 0, &options, &estimate,
                                       &details));
    assert_true(last_report().dropped_points > 20);
    return details.null_values;
}

/* What a few regions lose to the device's alignment. */
static int64_t padding_bytes(void) {
    int64_t index;
    vicinal_device device = {.size = sizeof device};
    assert_ok(vicinal_choose_device(context, NULL, &index));
    assert_ok(vicinal_describe_device(context, index, &device));
    return 16 * device.alignment_bytes;
}

static void method_memory_and_validation_change_nothing(UNUSED void **state) {
    const vicinal_options routes[] = {
        {.method = VICINAL_METHOD_WALK, .flags = VICINAL_VALIDATE},
        {.method = VICINAL_METHOD_TILES},
        {.method = VICINAL_METHOD_REFERENCE, .memory_limit = (10 << 10) + padding_bytes()}};
    for (int scheme = VICINAL_SCHEME_AUTO; scheme <= VICINAL_SCHEME_LOCAL; scheme++)
        for (int64_t source = 0; source <= 2; source += 2) {
            const vicinal_output expected = test_transfer(
                (vicinal_options){.method = VICINAL_METHOD_REFERENCE, .scheme = scheme}, source);
            for (int i = 0; i < COUNT_OF(routes); i++) {
                describe_case("scheme %d, source %d, route %d", scheme, (int)source, i);
                vicinal_options options = routes[i];
                options.scheme = scheme;
                const vicinal_output found = test_transfer(options, source);
                assert_same_output("null values", &found, &expected);
            }
        }
}

static void small_classes_give_the_same_bits_without_mending(UNUSED void **state) {
    const vicinal_options options = {.method = VICINAL_METHOD_REFERENCE};
    const vicinal_output mended = test_transfer(options, 0);
    const int64_t batches = last_report().batches;
    tune("most_mended=0");
    const vicinal_output one_by_one = test_transfer(options, 0);
    assert_true(last_report().batches > batches + SURROGATES);
    assert_same_output("null values", &one_by_one, &mended);
}

/* Channel 2 is a discrete Z, of two large classes. Rows with that period are in two rare ones. */
static vicinal_output test_given_classes(vicinal_options options, int64_t period) {
    enum { ROWS = 900 };
    const vicinal_array recording = known_network(ROWS, 1);
    vicinal_array variables[] = {recording, recording, recording};
    for (int i = 0; i < COUNT_OF(variables); i++) {
        variables[i].columns = 1;
        variables[i].data = (const double *)recording.data + i;
    }
    for (int64_t row = 0; row < ROWS; row++)
        set_array_value(&recording, 1, row, 2,
                        (double)(row % period == 2 ? 2 + row / 600 : row / 7 % 2));
    options.size = sizeof options;
    options.theiler = 1;
    options.scheme = VICINAL_SCHEME_BLOCKS;
    options.discrete = (int64_t[]){2};
    options.discrete_count = 1;
    const vicinal_details details = {
        .size = sizeof details, .null_values = new_output(VICINAL_FLOAT64, options.surrogates)};
    double estimate;
    assert_ok(vicinal_mutual_information(context, &variables[0], &variables[1], &variables[2],
                                         &options, &estimate, &details));
    assert_int_equal(last_report().lone_points, period >= 300);
    return details.null_values;
}

/* That is done only for many surrogates. */
static void searching_each_class_of_z_alone_changes_nothing(UNUSED void **state) {
    static const vicinal_options routes[] = {
        {.surrogates = 159, .flags = VICINAL_VALIDATE},
        {.surrogates = 159, .method = VICINAL_METHOD_WALK},
        {.surrogates = 159, .method = VICINAL_METHOD_TILES, .memory_limit = 200 << 10}};
    static const int64_t periods[] = {900, 300, 100};
    for (const int64_t *period = periods; period < periods + COUNT_OF(periods); period++) {
        tune("most_mended=0");
        const vicinal_output expected =
            test_given_classes((vicinal_options){.surrogates = SURROGATES}, *period);
        tune(NULL);
        for (int i = 0; i < COUNT_OF(routes); i++) {
            describe_case("period %d, route %d", (int)*period, i);
            assert_memory_equal(test_given_classes(routes[i], *period).data, expected.data,
                                SURROGATES * sizeof(double));
        }
    }
}

/* The chunks differ in scale, and so in the gap between their classes. */
static void compare_chunks_with_single_calls(const char *tuning) {
    enum { CHUNKS = 4, ROWS = SAMPLES / CHUNKS };
    const vicinal_array recording = awkward_network();
    for (int64_t row = ROWS; row < SAMPLES; row++)
        set_array_value(&recording, 1, row, 1, array_value(&recording, 1, row, 1) * (double)row);
    vicinal_array x = recording;
    x.columns = 1;
    vicinal_array y = x;
    y.data = (const double *)x.data + 1;
    vicinal_options options = {.size = sizeof options,
                               .flags = VICINAL_DROP_MISSING | VICINAL_NO_NORMALISE,
                               .chunks = CHUNKS,
                               .theiler = 1,
                               .discrete = (int64_t[]){0},
                               .discrete_count = 1};
    const vicinal_details details = {.size = sizeof details,
                                     .local_values = new_output(VICINAL_FLOAT64, SAMPLES)};
    double together[CHUNKS];
    tune(tuning);
    assert_ok(vicinal_mutual_information(context, &x, &y, NULL, &options, together, &details));
    tune(NULL);
    options.chunks = 1;
    x.rows = y.rows = ROWS;
    for (int64_t i = 0; i < CHUNKS; i++) {
        x.data = (const char *)recording.data + i * ROWS * recording.row_stride;
        y.data = (const double *)x.data + 1;
        const vicinal_details own = {.size = sizeof own,
                                     .local_values = new_output(VICINAL_FLOAT64, ROWS)};
        double alone;
        assert_ok(vicinal_mutual_information(context, &x, &y, NULL, &options, &alone, &own));
        assert_true(alone == together[i]);
        assert_memory_equal(own.local_values.data, (double *)details.local_values.data + i * ROWS,
                            ROWS * sizeof(double));
    }
}

static void chunks_that_share_a_search_keep_their_bits(UNUSED void **state) {
    compare_chunks_with_single_calls(NULL);
    compare_chunks_with_single_calls("most_mended=0");
}

static void workers_change_nothing_in_a_network(UNUSED void **state) {
    inference asked = small_inference(SAMPLES, 1);
    asked.recording = awkward_network();
    asked.request.max_lag = 1;
    asked.options = (vicinal_options){.flags = VICINAL_DROP_MISSING | VICINAL_RANKS,
                                      .surrogates = 19,
                                      .k_fraction = 0.03,
                                      .discrete = (int64_t[]){0},
                                      .discrete_count = 1};
    tune("workers=1");
    const vicinal_state expected = run_inference(&asked);
    const vicinal_report report = last_report();
    assert_true(report.k == 3 && report.dropped_points > 20 && target_at(2).link_count > 0);
    tune("workers=3");
    assert_same_state(run_inference(&asked), expected);
    assert_int_equal(last_report().lone_points, report.lone_points);
}

/* Three trials of three times, of which the middle one of the first and the last of the second have
 * no row. */
static void shuffled_trials_keep_each_row_at_its_time(UNUSED void **state) {
    static const int32_t starts[] = {0, 3, 6, 9};
    static const int32_t indices[] = {0, 1, 2, 0, -1, 1, 2, 3, -1, 4, 5, 6};
    static const int time_of[] = {0, 2, 0, 1, 0, 1, 2};
    const vc_shuffle shuffle = {1, VC_SHUFFLE_GAPPED_TRIALS, .size = 9, .rows = 7, .trials = 3};
    assert_int_equal(vc_shuffle_indices(shuffle), COUNT_OF(indices));
    int moved = 0;
    for (int surrogate = 0; surrogate < 30; surrogate++) {
        int32_t map[COUNT_OF(time_of)];
        unsigned taken = 0;
        vc_draw_map(shuffle, surrogate, starts, indices,
                    scratch(vc_shuffle_scratch(shuffle), sizeof map), map);
        for (int row = 0; row < shuffle.rows; row++) {
            assert_int_equal(time_of[map[row]], time_of[row]);
            taken |= 1U << map[row];
            moved += map[row] != row;
        }
        assert_int_equal(taken, 0x7f);
    }
    assert_true(moved > 60);
}

static void bad_options_are_refused(UNUSED void **state) {
    const vicinal_array x = known_network(30, 1);
    const struct {
        vicinal_options options;
        const char *cause;
    } cases[] = {{{.k_fraction = 1}, "between 0 and 1"},
                 {{.k_fraction = NAN}, "between 0 and 1"},
                 {{.k_fraction = 0.1, .k = 2}, "only one"},
                 {{.k_fraction = 0.9, .theiler = 3}, "too few points"},
                 {{.discrete_count = 1}, "discrete_count"},
                 {{.discrete = (int64_t[]){4}, .discrete_count = 1}, "column 4"}};
    double values[30];
    for (int i = 0; i < COUNT_OF(cases); i++) {
        vicinal_options options = cases[i].options;
        options.size = sizeof options;
        assert_refused(vicinal_entropy(context, &x, &options, values, NULL), VICINAL_BAD_ARGUMENT,
                       cases[i].cause);
    }
    const vicinal_options ranked = {.size = sizeof ranked, .flags = VICINAL_RANKS};
    assert_refused(vicinal_knn(context, &x, NULL, 1, &ranked, values, NULL), VICINAL_BAD_ARGUMENT,
                   "VICINAL_RANKS");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(method_memory_and_validation_change_nothing),
        TEST(small_classes_give_the_same_bits_without_mending),
        TEST(searching_each_class_of_z_alone_changes_nothing),
        TEST(chunks_that_share_a_search_keep_their_bits),
        TEST(workers_change_nothing_in_a_network),
        TEST(shuffled_trials_keep_each_row_at_its_time),
        TEST(bad_options_are_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
