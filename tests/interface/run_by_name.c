/* The call by name gives the bits of the typed functions, in the habits of any host. */
#include "named.h"

#include <math.h>

#define OPTIONS(...) (&(vicinal_options){.size = sizeof(vicinal_options), __VA_ARGS__})
#define QUICK vicinal_integer("surrogates", 39), vicinal_text("scheme", "samples")

#define assert_bad(command, arguments, host, ...)                                                  \
    do {                                                                                           \
        vicinal_value *unset = &(vicinal_value){0};                                                \
        assert_refused(vicinal_run(context, command, arguments, host, &unset),                     \
                       VICINAL_BAD_ARGUMENT, __VA_ARGS__);                                         \
        assert_null(unset);                                                                        \
    } while (0)

static void an_estimate_has_the_bits_of_the_typed_call(UNUSED void **state) {
    const double *samples = chain_samples();
    const vicinal_array x = channel_of(samples, 0);
    const vicinal_array y = channel_of(samples, 2);
    double estimates[2];
    double local_values[ROWS];
    const vicinal_details details = {
        .size = sizeof details, .local_values = vicinal_into(local_values, VICINAL_FLOAT64, ROWS)};
    assert_ok(vicinal_mutual_information(context, &x, &y, NULL,
                                         OPTIONS(.chunks = 2, .chunk_lengths = (int64_t[]){80, 120},
                                                 .trials = 2, .lag = 2, .k = 3,
                                                 .flags = VICINAL_NO_NOISE),
                                         estimates, &details));
    const vicinal_value *result =
        run("mi",
            ARGUMENTS(vicinal_integer("lag", 2), vicinal_data("y", &y), vicinal_data("x", &x),
                      vicinal_data("z", NULL), INTEGERS("chunks", 80, 120),
                      vicinal_integer("trials", 2), vicinal_integer("k", 3),
                      vicinal_integer("noise", 0), vicinal_boolean("local", true)),
            NULL);
    assert_memory_equal(numbers_at(result, "estimates"), estimates, sizeof estimates);
    assert_int_equal(at(result, "local_values")->shape[0], ROWS - 8);
    assert_memory_equal(numbers_at(result, "local_values"), local_values,
                        (ROWS - 8) * sizeof(double));
    assert_memory_equal(integers_at(result, "chunk_points"), ((int64_t[]){76, 116}), 16);
    assert_int_equal(at(result, "options/algorithm")->integer, 1);
    assert_near(at(result, "options/noise")->number, 0, 0);
    assert_null(vicinal_find(result, "p_values"));
}

static void conditions_are_arrays_or_records(UNUSED void **state) {
    const double *samples = chain_samples();
    const vicinal_array x = channel_of(samples, 0);
    const vicinal_array y = channel_of(samples, 2);
    const vicinal_array z = channel_of(samples, 1);
    const vicinal_condition typed[] = {{sizeof *typed, VICINAL_ZERO_DELAY, z, .history = 2},
                                       {sizeof *typed, 0, x, .history = 2, .delay = 3}};
    double estimate;
    assert_ok(vicinal_transfer_entropy(context, &x, &y, typed, 2,
                                       OPTIONS(.flags = VICINAL_ZERO_DELAY), &estimate, NULL));
    vicinal_value record[] = {vicinal_data("series", &x), vicinal_integer("delay", 3)};
    const vicinal_value conditions[] = {vicinal_data(NULL, &z),
                                        vicinal_values(NULL, VICINAL_KIND_RECORD, record, 2)};
    const vicinal_value arguments[] = {
        vicinal_data("source", &x),
        vicinal_data("target", &y),
        vicinal_values("conditional", VICINAL_KIND_LIST, conditions, 2),
        vicinal_integer("delay", 0),
        vicinal_integer("conditional_delay", 0),
        vicinal_integer("conditional_history", 2)};
    assert_near(*numbers_at(run("te", arguments, 6, NULL), "estimates"), estimate, 0);
    vicinal_value *result;
    record[1] = vicinal_integer("step", 0);
    assert_refused(vicinal_run(context, "te", arguments, 6, &FROM_ONE, &result),
                   VICINAL_BAD_ARGUMENT, "condition 2", "step");
    record[1] = vicinal_integer("dealy", 1);
    assert_refused(vicinal_run(context, "te", arguments, 6, NULL, &result), VICINAL_BAD_ARGUMENT,
                   "condition 1", "dealy");
}

static void null_values_lie_in_the_hosts_order(UNUSED void **state) {
    const double *samples = chain_samples();
    const vicinal_array x = channel_of(samples, 0);
    vicinal_array y = vicinal_doubles(samples, ROWS / 2, 1);
    y.flags = VICINAL_SHARED;
    const vicinal_value arguments[] = {vicinal_data("x", &x), vicinal_data("y", &y), QUICK,
                                       vicinal_integer("chunks", 2),
                                       vicinal_boolean("null_values", true)};
    const vicinal_value *by_rows = run("mi", arguments, 6, NULL);
    const vicinal_value *by_columns = run("mi", arguments, 6, &FROM_ONE);
    assert_string_equal(at(by_rows, "scheme")->text, "samples");
    assert_memory_equal(at(by_columns, "null_values")->shape, ((int64_t[]){2, 39}), 16);
    for (int i = 0; i < 2 * 39; i++)
        assert_near(numbers_at(by_columns, "null_values")[i % 39 * 2 + i / 39],
                    numbers_at(by_rows, "null_values")[i], 0);
    assert_near(numbers_at(by_rows, "p_values")[1],
                vicinal_p_value(numbers_at(by_rows, "estimates")[1],
                                numbers_at(by_rows, "null_values") + 39, 39),
                0);
}

static void versions_are_the_points_that_a_test_estimates(UNUSED void **state) {
    enum { SURROGATES = 3, POINTS = ROWS - 1 };
    const double *samples = chain_samples();
    const vicinal_array x = channel_of(samples, 0);
    const vicinal_array y = channel_of(samples, 2);
    const vicinal_array z = channel_of(samples, 1);
#define TEST_OF_RANKS                                                                              \
    vicinal_data("x", &x), vicinal_data("y", &y), vicinal_data("z", &z),                           \
        vicinal_integer("lag", 1), vicinal_text("transform", "ranks"),                             \
        vicinal_boolean("normalise", false), vicinal_integer("noise", 0),                          \
        vicinal_integer("surrogates", SURROGATES), vicinal_text("scheme", "local")
    const vicinal_value wish = vicinal_boolean("versions", true);
    const vicinal_value *test =
        run("mi", ARGUMENTS(TEST_OF_RANKS, vicinal_boolean("null_values", true)), NULL);
    const vicinal_value *result = run("mi", ARGUMENTS(TEST_OF_RANKS, wish), NULL);
    assert_null(vicinal_find(result, "estimates"));
    assert_memory_equal(at(result, "versions")->shape, ((int64_t[]){1 + SURROGATES, 3, POINTS}),
                        24);
    for (int64_t i = 0; i <= SURROGATES; i++) {
        vicinal_array columns[3];
        for (int64_t j = 0; j < 3; j++)
            columns[j] =
                vicinal_doubles(numbers_at(result, "versions") + (3 * i + j) * POINTS, POINTS, 1);
        double estimate;
        assert_ok(vicinal_mutual_information(
            context, &columns[0], &columns[1], &columns[2],
            OPTIONS(.flags = VICINAL_NO_NOISE | VICINAL_NO_NORMALISE | VICINAL_AS_GIVEN), &estimate,
            NULL));
        assert_near(estimate,
                    i ? numbers_at(test, "null_values")[i - 1] : *numbers_at(test, "estimates"), 0);
    }
    assert_bad("mi", ARGUMENTS(TEST_OF_RANKS, wish, vicinal_integer("chunks", 2)), NULL,
               "one chunk");
}

static void arrows_point_the_same_way_in_every_host(UNUSED void **state) {
    const vicinal_array data = vicinal_doubles(chain_samples(), ROWS, CHANNELS);
    const vicinal_value arguments[] = {vicinal_data("data", &data), INTEGERS("delays", 1, 2), QUICK,
                                       vicinal_text("correction", "none"),
                                       vicinal_number("alpha", 0.03)};
    const vicinal_value *in_c = run("pairwise", arguments, 6, NULL);
    const vicinal_value *in_r = run("pairwise", arguments, 6, &FROM_ONE);
    const double strongest = numbers_at(in_c, "estimates")[(0 * CHANNELS + 2) * 2 + 1];
    assert_true(strongest > 0.4);
    assert_near(numbers_at(in_r, "estimates")[0 + CHANNELS * (2 + CHANNELS * 1)], strongest, 0);
    assert_true(((const uint8_t *)at(in_c, "adjacency")->data)[0 * CHANNELS + 2]);
    assert_true(((const uint8_t *)at(in_r, "adjacency")->data)[0 + CHANNELS * 2]);
    assert_false(((const uint8_t *)at(in_r, "adjacency")->data)[2 + CHANNELS * 0]);
    assert_int_equal(integers_at(in_r, "best_delays")[0 + CHANNELS * 2], 2);
    assert_int_equal(integers_at(in_r, "table/source")[1], 1);
    assert_int_equal(integers_at(in_r, "table/target")[1], 3);
    assert_near(numbers_at(in_r, "table/estimate")[1], strongest, 0);
    assert_string_equal(((const char *const *)at(in_r, "channels")->data)[2], "3");
}

static void channels_go_by_the_hosts_numbers_or_by_name(UNUSED void **state) {
    static const char *const names[] = {"c", "b", "a"};
    const vicinal_array data = vicinal_doubles(chain_samples(), ROWS, CHANNELS);
    const vicinal_value *by_number =
        run("network",
            ARGUMENTS(vicinal_data("data", &data), QUICK, vicinal_number("targets", 3),
                      vicinal_number("max_lag", 2)),
            &FROM_ONE);
    assert_int_equal(at(by_number, "targets/0/channel")->integer, 3);
    assert_int_equal(at(by_number, "targets/0/links/0/channel")->integer, 1);
    assert_int_equal(at(by_number, "targets/0/links/0/lag")->integer, 2);
    const vicinal_value *by_name =
        run("network",
            ARGUMENTS(vicinal_data("data", &data), QUICK, vicinal_text("targets", "a"),
                      vicinal_integer("max_lag", 2),
                      vicinal_values("names", VICINAL_KIND_TEXT, names, CHANNELS)),
            &FROM_ONE);
    assert_same_value(at(by_name, "targets"), at(by_number, "targets"));
    assert_bad("network", ARGUMENTS(vicinal_data("data", &data), INTEGERS("targets", 0)), &FROM_ONE,
               "target 0", "from 1");
    assert_bad("network", ARGUMENTS(vicinal_data("data", &data), vicinal_text("sources", "d")),
               NULL, "no channel", "d");
}

static void messages_count_as_the_host_does(UNUSED void **state) {
    double *samples = chain_samples();
    samples[7 * CHANNELS + 1] = NAN;
    const vicinal_array data = vicinal_doubles(samples, ROWS, CHANNELS);
    const vicinal_value x = vicinal_data("x", &data);
    vicinal_value *result;
    assert_refused(vicinal_run(context, "entropy", &x, 1, &FROM_ONE, &result), VICINAL_BAD_DATA,
                   "chunk 1", "row 8", "column 2");
    assert_int_equal(last_report().error_place.row, 8);
    assert_refused(vicinal_run(context, "pairwise", ARGUMENTS(vicinal_data("data", &data)),
                               &FROM_ONE, &result),
                   VICINAL_BAD_DATA, "channel 2", "row 8");
    assert_refused(vicinal_entropy(context, &data, NULL, &(double){0}, NULL), VICINAL_BAD_DATA,
                   "chunk 0", "row 7", "column 1");

    const vicinal_array ones = vicinal_doubles(scratch(ROWS, sizeof(double)), ROWS, 1);
    const vicinal_array y = channel_of(samples, 0);
    const vicinal_value *warned =
        run("mi", ARGUMENTS(vicinal_data("x", &ones), vicinal_data("y", &y)), &FROM_ONE);
    assert_string_equal(at(warned, "warnings/0/name")->text, "constant_data");
    assert_int_equal(at(warned, "warnings/0/chunk")->integer, 1);
}

static void parts_are_gathered_to_the_same_result(UNUSED void **state) {
    const vicinal_array data = vicinal_doubles(chain_samples(), ROWS, CHANNELS);
    vicinal_value arguments[5] = {vicinal_data("data", &data), QUICK};
    const vicinal_value *whole = run("pairwise", arguments, 3, NULL);
    vicinal_value states[2];
    for (int part = 0; part < 2; part++) {
        arguments[3] = vicinal_integer("parts", 2);
        arguments[4] = vicinal_integer("part", part);
        const vicinal_value *result = run("pairwise", arguments, 5, NULL);
        assert_memory_equal(at(result, "finished")->data, part ? "\0\1\0" : "\1\0\1", 3);
        assert_null(vicinal_find(result, "estimates"));
        states[part] = *at(result, "state");
    }
    arguments[3] = vicinal_boolean("gather", true);
    arguments[4] = states[0];
    arguments[4].name = "states";
    assert_null(vicinal_find(run("pairwise", arguments, 5, NULL), "estimates"));
    arguments[4] = vicinal_values("states", VICINAL_KIND_LIST, states, 2);
    const vicinal_value *gathered = run("pairwise", arguments, 5, NULL);
    assert_int_equal(last_report().launches, 0);
    for (int64_t i = 0; i < whole->shape[0]; i++) {
        const vicinal_value *member = (const vicinal_value *)whole->data + i;
        assert_same_value(at(gathered, member->name), member);
    }
}

static int cancel(UNUSED double done, void *calls) {
    return ++*(int *)calls;
}

static void the_host_can_cancel(UNUSED void **state) {
    const vicinal_array x = channel_of(chain_samples(), 0);
    int calls = 0;
    const vicinal_host host = {.size = sizeof host, .progress = cancel, .progress_data = &calls};
    vicinal_value *result;
    assert_refused(
        vicinal_run(context, "ais", ARGUMENTS(vicinal_data("series", &x)), &host, &result),
        VICINAL_CANCELLED, "cancelled");
    assert_int_equal(calls, 1);
    assert_null(result);
}

static void a_bad_argument_is_named(UNUSED void **state) {
    const vicinal_array data = vicinal_doubles(chain_samples(), ROWS, CHANNELS);
    const vicinal_value x = vicinal_data("x", &data);
    const vicinal_value recording = vicinal_data("data", &data);
    assert_bad("enthalpy", ARGUMENTS(x), NULL, "enthalpy", "entropy");
    assert_bad(NULL, ARGUMENTS(x), NULL, "no command");
    assert_bad("mi", ARGUMENTS(x), NULL, "needs", "y");
    assert_bad("entropy", ARGUMENTS(x, x), NULL, "twice");
    assert_bad("entropy", ARGUMENTS(vicinal_number("x", 1)), NULL, "array");
    assert_bad("entropy", ARGUMENTS(x, vicinal_integer("lag", 1)), NULL, "entropy", "lag");
    assert_bad("entropy", ARGUMENTS(x, vicinal_integer(NULL, 1)), NULL, "has no name");
    assert_bad("entropy", ARGUMENTS(x, vicinal_integer("k", 0)), NULL, "k", "at least 1");
    assert_string_equal(last_report().error_place.option, "k");
    assert_bad("entropy", ARGUMENTS(x, vicinal_number("k", 1)), NULL, "k", "fraction");
    assert_bad("entropy", ARGUMENTS(x, vicinal_number("theiler", 1.5)), &FROM_ONE, "integer");
    assert_bad("entropy", ARGUMENTS(x, vicinal_text("method", "fast")), NULL, "fast", "tree");
    assert_bad("entropy", ARGUMENTS(x, vicinal_text("validate", "no")), NULL, "true or false");
    assert_bad("entropy", ARGUMENTS(x, vicinal_integer("seed", -1)), NULL, "seed");
    assert_bad("entropy", ARGUMENTS(x, vicinal_values("trials", VICINAL_KIND_INTEGER, NULL, 2)),
               NULL, "trials", "no data");
    assert_bad("network", ARGUMENTS(recording, vicinal_text("names", "a")), NULL, "1 names", "3");
    assert_bad("network", ARGUMENTS(recording, INTEGERS("source_counts", 1)), NULL, "3 targets");
    assert_bad("network", ARGUMENTS(recording, INTEGERS("condition_channels", 1)), NULL,
               "condition_lags");
    assert_bad("network", ARGUMENTS(recording, vicinal_integer("chunks", 1)), NULL, "chunks");
    assert_refused(vicinal_run(context, "entropy", &x, 1, NULL, NULL), VICINAL_BAD_ARGUMENT,
                   "NULL");
    assert_refused(vicinal_check_options(context, "mi", NULL, 1, NULL), VICINAL_BAD_ARGUMENT,
                   "argument_count");
    assert_int_equal(vicinal_run(NULL, "entropy", &x, 1, NULL, NULL), VICINAL_OUT_OF_MEMORY);
}

/* No list lies behind these lengths, and no memory is needed. */
static void input_past_a_limit_is_refused_unread(UNUSED void **state) {
    const vicinal_array data = vicinal_doubles(chain_samples(), ROWS, CHANNELS);
    const vicinal_value recording = vicinal_data("data", &data);
    const int64_t delay = 1;
    assert_bad("pairwise",
               ARGUMENTS(recording, vicinal_values("delays", VICINAL_KIND_INTEGER, &delay, 300000)),
               NULL, "300000", "65536");
    const vicinal_pairwise_request request = {sizeof request, .delays = &delay,
                                              .delay_count = 300000};
    assert_refused(vicinal_pairwise(context, &data, &request, NULL, NULL), VICINAL_BAD_ARGUMENT,
                   "300000", "65536");
    assert_bad("pairwise",
               ARGUMENTS(recording, vicinal_text("history", "auto"),
                         vicinal_integer("max_history", 1), vicinal_integer("max_step", INT32_MAX)),
               NULL, "max_step", "65536");
    assert_bad("embedding", ARGUMENTS(vicinal_integer("max_history", 1000000000)), NULL,
               "max_history", "1023");
}

static vicinal_status check(const char *command, vicinal_value option) {
    describe_case("%s %s", command, option.name);
    return vicinal_check_options(context, command, &option, 1, NULL);
}

static void check_listed_option(const char *command, const vicinal_option_info *option) {
    assert_true(*option->help && *option->topic);
    assert_ok(check(command, (vicinal_value){.name = option->name}));
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        assert_ok(check(command, vicinal_text(option->name, *choice)));
    if (option->type != VICINAL_OPTION_INTEGER)
        return;
    assert_ok(check(command, vicinal_integer(option->name, option->least)));
    assert_ok(check(command, vicinal_integer(option->name, option->most)));
    assert_refused(check(command, vicinal_integer(option->name, option->least - 1)),
                   VICINAL_BAD_ARGUMENT, option->name);
}

static void the_listed_options_are_those_that_are_taken(UNUSED void **state) {
    int64_t commands = 0;
    for (const vicinal_command_info *command; (command = vicinal_command_at(commands));
         commands++) {
        const vicinal_option_info *option;
        for (int64_t i = 0; (option = vicinal_option_at(command->name, i)); i++) {
            check_listed_option(command->name, option);
            for (int64_t j = 0; j < i; j++)
                assert_string_not_equal(vicinal_option_at(command->name, j)->name, option->name);
        }
        assert_non_null(vicinal_option_at(command->name, 10));
    }
    assert_true(commands >= 7);
    assert_null(vicinal_command_at(-1));
    assert_null(vicinal_option_at("enthalpy", 0));
}

static void lags_need_times_that_are_in_order(UNUSED void **state) {
    const vicinal_array x = channel_of(chain_samples(), 0);
    double times[ROWS];
    for (int row = 0; row < ROWS; row++)
        times[row] = row == 7 ? (double)NAN : row % (ROWS / 2);
    const vicinal_value axis = vicinal_values("times", VICINAL_KIND_NUMBER, times, ROWS);
    vicinal_value *result;
    assert_refused(
        vicinal_run(context, "ais", ARGUMENTS(vicinal_data("series", &x), axis), NULL, &result),
        VICINAL_BAD_DATA, "out of order");
    assert_int_equal(last_report().error_place.row, ROWS / 2);
    run("ais", ARGUMENTS(vicinal_data("series", &x), axis, vicinal_integer("trials", 2)), NULL);
    run("entropy", ARGUMENTS(vicinal_data("x", &x), axis), NULL);
    assert_bad("ais", ARGUMENTS(vicinal_data("series", &x), vicinal_number("times", 1)), NULL,
               "each row");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        NAMED_TEST(an_estimate_has_the_bits_of_the_typed_call),
        NAMED_TEST(conditions_are_arrays_or_records),
        NAMED_TEST(null_values_lie_in_the_hosts_order),
        NAMED_TEST(versions_are_the_points_that_a_test_estimates),
        NAMED_TEST(arrows_point_the_same_way_in_every_host),
        NAMED_TEST(channels_go_by_the_hosts_numbers_or_by_name),
        NAMED_TEST(messages_count_as_the_host_does),
        NAMED_TEST(parts_are_gathered_to_the_same_result),
        NAMED_TEST(the_host_can_cancel),
        NAMED_TEST(lags_need_times_that_are_in_order),
        NAMED_TEST(a_bad_argument_is_named),
        NAMED_TEST(input_past_a_limit_is_refused_unread),
        NAMED_TEST(the_listed_options_are_those_that_are_taken),
    };
    return RUN_TESTS(tests, argc, argv);
}
