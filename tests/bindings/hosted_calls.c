/* The searches by name, labelled arrays and the catalogues, as a host like R or Octave sees them.
 */
#include "named.h"

#define RECORD(name, ...) vicinal_values(name, VICINAL_KIND_RECORD, ARGUMENTS(__VA_ARGS__))
#define TEXTS(name, ...)                                                                           \
    vicinal_values(name, VICINAL_KIND_TEXT, (const void *)(const char *[]){__VA_ARGS__},           \
                   COUNT_OF(((const char *[]){__VA_ARGS__})))

static vicinal_status attempt(const char *command, const vicinal_value *arguments, int64_t count) {
    vicinal_value *result;
    const vicinal_status status =
        vicinal_run(context, command, arguments, count, &FROM_ONE, &result);
    vicinal_free(result);
    return status;
}

static void a_search_counts_from_one_and_lies_by_columns(UNUSED void **state) {
    const vicinal_array line = vicinal_doubles((const double[]){0, 1, 3, 7}, 4, 1);
    const vicinal_value points = vicinal_data("points", &line);
    const vicinal_value *found = run("knn", ARGUMENTS(points, vicinal_number("k", 2)), &FROM_ONE);
    const int64_t rows[] = {2, 1, 2, 3, 3, 3, 1, 2};
    const double distances[] = {1, 1, 2, 4, 3, 2, 3, 6};
    assert_memory_equal(integers_at(found, "indices"), rows, sizeof rows);
    assert_memory_equal(numbers_at(found, "distances"), distances, sizeof distances);

    found = run("knn", ARGUMENTS(points, vicinal_number("k", 9), vicinal_number("upper_bound", 2)),
                &FROM_ONE);
    assert_int_equal(integers_at(found, "indices")[3], 0);
    assert_refused(attempt("knn", ARGUMENTS(points)), VICINAL_BAD_ARGUMENT, "needs the option k");
    assert_refused(attempt("knn", ARGUMENTS(points, vicinal_integer("k", INT32_MAX))),
                   VICINAL_BAD_ARGUMENT, "2147483647");
    assert_refused(
        attempt("knn", ARGUMENTS(points, vicinal_integer("k", 1), vicinal_data("queries", &line),
                                 vicinal_integer("chunks", 2), INTEGERS("query_chunks", 4))),
        VICINAL_BAD_ARGUMENT, "the queries have 1 chunk");
}

static void labels_become_options(UNUSED void **state) {
    const double *samples = chain_samples();
    const vicinal_array x = channel_of(samples, 0);
    double classes[ROWS];
    for (int row = 0; row < ROWS; row++)
        classes[row] = samples[row * CHANNELS + 2] > 0;
    const vicinal_array y = vicinal_doubles(classes, ROWS, 1);
    const vicinal_value trials = INTEGERS("trials", 80, 120);
    const vicinal_value labelled_x =
        RECORD("x", vicinal_data("data", &x), trials, TEXTS("names", "x"));
    const vicinal_value lag = vicinal_integer("lag", 2);
    assert_same_value(run("mi",
                          ARGUMENTS(labelled_x, lag,
                                    RECORD("y", vicinal_data("data", &y), INTEGERS("discrete", 1))),
                          &FROM_ONE),
                      run("mi",
                          ARGUMENTS(vicinal_data("x", &x), vicinal_data("y", &y), lag, trials,
                                    INTEGERS("discrete", 2)),
                          &FROM_ONE));
    assert_refused(attempt("mi", ARGUMENTS(labelled_x, RECORD("y", vicinal_data("data", &y),
                                                              INTEGERS("trials", 120, 80)))),
                   VICINAL_BAD_ARGUMENT, "x and y must have as many trials");
    assert_refused(attempt("mi", ARGUMENTS(labelled_x, vicinal_data("y", &y), trials)),
                   VICINAL_BAD_ARGUMENT, "x has trials already");
    assert_refused(attempt("mi", ARGUMENTS(labelled_x, RECORD("y", trials))), VICINAL_BAD_ARGUMENT,
                   "as y");
}

static void a_tables_counter_is_left_out_and_its_times_are_checked(UNUSED void **state) {
    const double *samples = chain_samples();
    double cells[ROWS][1 + CHANNELS];
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column <= CHANNELS; column++)
            cells[row][column] = column ? samples[row * CHANNELS + column - 1] : row;
    const vicinal_array whole = vicinal_doubles(cells[0], ROWS, 1 + CHANNELS);
    const vicinal_array channels = vicinal_doubles(samples, ROWS, CHANNELS);
    const vicinal_value table =
        RECORD("data", vicinal_data("data", &whole), TEXTS("names", "Time (s)", "a", "b", "c"),
               vicinal_boolean("is_table", true));
    const vicinal_value *found =
        run("pairwise", ARGUMENTS(table, INTEGERS("targets", 4)), &FROM_ONE);
    const vicinal_value *expected =
        run("pairwise",
            ARGUMENTS(vicinal_data("data", &channels), TEXTS("names", "a", "b", "c"),
                      TEXTS("targets", "c")),
            &FROM_ONE);
    assert_same_value(at(found, "table"), at(expected, "table"));
    assert_same_value(at(found, "channels"), at(expected, "channels"));
    assert_string_equal(at(found, "warnings/0/name")->text, "time_column");

    const vicinal_value keepers[] = {INTEGERS("sources", 1), TEXTS("sources", "Time (s)"),
                                     vicinal_boolean("as_given", true)};
    for (int i = 0; i < COUNT_OF(keepers); i++)
        assert_int_equal(
            at(run("pairwise", ARGUMENTS(table, keepers[i]), &FROM_ONE), "channels")->shape[0], 4);
    cells[9][0] = 0;
    assert_refused(attempt("pairwise", ARGUMENTS(table)), VICINAL_BAD_DATA, "row 10");
}

static void the_devices_and_the_options_come_as_tables(UNUSED void **state) {
    int64_t count = 0;
    assert_ok(vicinal_count_devices(context, &count));
    assert_int_equal(at(run("devices", NULL, 0, &FROM_ONE), "table/name")->shape[0], count);
    const char *const *options = at(run("options", NULL, 0, &FROM_ONE), "table/option")->data;
    assert_string_equal(options[0], vicinal_option_at(vicinal_command_at(0)->name, 0)->name);
    assert_string_equal(vicinal_status_name(VICINAL_BAD_CHECKPOINT), "bad_checkpoint");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        NAMED_TEST(a_search_counts_from_one_and_lies_by_columns),
        NAMED_TEST(labels_become_options),
        NAMED_TEST(a_tables_counter_is_left_out_and_its_times_are_checked),
        NAMED_TEST(the_devices_and_the_options_come_as_tables),
    };
    return RUN_TESTS(tests, argc, argv);
}
