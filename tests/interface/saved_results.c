/* Results are saved and loaded without loss by any host, and a damaged file is a clear error. */
#include "named.h"

#include <errno.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PATH "saved_results.json"

enum { MOST_BYTES = 1 << 18 };

static char *read_text(const char *path) {
    char *text = scratch(MOST_BYTES, 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_in_range(fread(text, 1, MOST_BYTES, file), 1, MOST_BYTES - 1);
    fclose(file);
    return text;
}

static void write_text(const char *path, const char *text, size_t bytes) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fwrite(text, 1, bytes, file);
    assert_int_equal(fclose(file), 0);
}

static void write_changed(const char *original, const char *old, const char *new) {
    const char *text = read_text(original);
    const char *found = strstr(text, old);
    char *changed = scratch(MOST_BYTES, 1);
    assert_non_null(found);
    snprintf(changed, MOST_BYTES, "%.*s%s%s", (int)(found - text), text, new, found + strlen(old));
    write_text(PATH, changed, strlen(changed));
}

static vicinal_status try_load(const char *path) {
    vicinal_value *result;
    const vicinal_status status = vicinal_load(context, path, NULL, &result);
    assert_true((status == VICINAL_OK) == (result != NULL));
    vicinal_free(result);
    return status;
}

static void every_host_saves_the_same_file_and_loads_what_it_ran(UNUSED void **state) {
    const double *samples = chain_samples();
    const vicinal_array data = vicinal_doubles(samples, ROWS, CHANNELS);
    const vicinal_array series = channel_of(samples, 2);
    const vicinal_value seed = {"seed", VICINAL_KIND_UNSIGNED, .integer = -1};
    const vicinal_value surrogates = vicinal_integer("surrogates", 119);
    const struct {
        const char *command;
        vicinal_value arguments[4];
    } calls[] = {
        {"network", {vicinal_data("data", &data), seed, surrogates, vicinal_integer("max_lag", 2)}},
        {"pairwise", {vicinal_data("data", &data), seed, surrogates, INTEGERS("delays", 2, 0)}},
        {"embedding",
         {vicinal_data("series", &series), vicinal_number("k", 0.02),
          vicinal_integer("max_history", 3), vicinal_integer("max_step", 2)}}};
    for (int i = 0; i < COUNT_OF(calls); i++) {
        const vicinal_value *in_c = run(calls[i].command, calls[i].arguments, 4, NULL);
        const vicinal_value *in_r = run(calls[i].command, calls[i].arguments, 4, &FROM_ONE);
        assert_ok(vicinal_save(context, in_c, PATH, NULL));
        const char *from_c = read_text(PATH);
        assert_ok(vicinal_save(context, in_r, PATH, &FROM_ONE));
        assert_string_equal(read_text(PATH), from_c);
        assert_same_value(load(PATH, NULL), in_c);
        assert_same_value(load(PATH, &FROM_ONE), in_r);
    }
}

static void files_of_version_1_open(UNUSED void **state) {
    const vicinal_value *network = load(STORED "/network-1.json", &FROM_ONE);
    assert_memory_equal(integers_at(network, "table/source"), ((int64_t[]){1, 2}), 16);
    assert_memory_equal(integers_at(network, "table/target"), ((int64_t[]){2, 3}), 16);
    assert_near(numbers_at(network, "table/estimate")[0], 0.612787773326734, 0);
    assert_true(isnan(at(network, "targets/0/p_value")->number));
    assert_int_equal(at(network, "options/surrogates/inclusion")->integer, 200);
    assert_near(numbers_at(load(STORED "/pairwise-1.json", NULL), "estimates")[4],
                0.619789611667545, 0);
    const vicinal_value *by_command = load(STORED "/pairwise-1-command.json", NULL);
    assert_near(numbers_at(by_command, "p_values")[2], 1, 0);
    assert_string_equal(at(by_command, "warnings/0/variable")->text, "channel flat");
    assert_near(numbers_at(load(STORED "/embedding-1.json", &FROM_ONE), "scores")[1],
                0.036541451355730725, 0);
}

static void a_damaged_file_is_refused_with_the_place(UNUSED void **state) {
    static const struct {
        const char *kind, *old, *new, *cause;
    } changes[] = {
        {"network", "\"channel\": 0,\n     \"lag\"", "\"channel\": -1, \"lag\"",
         "targets[1].sources[0].channel is -1"},
        {"network", "\"channel\": 3", "\"channel\": 4", "at most 3"},
        {"network", "\"channel\": 3", "\"channel\": 2.5", "integer"},
        {"network", "\"significant\": true", "\"significant\": \"no\"", "true or false"},
        {"network", "\"options\"", "\"options\": 1, \"other\"", "record"},
        {"network", "\"Fz\"", "null", "channels"},
        {"network", "\"version\": 1", "\"version\": 2", "later release"},
        {"network", "\"network\"", "\"other\"", "later release"},
        {"network", "\"vicinal\"", "1", "not the result"},
        {"network", "\"Fz\"", "\"F\\z\"", "escape"},
        {"pairwise", "\"Oz\"", "\"Oz\", \"T7\"", "estimates"},
        {"pairwise", "\"pasts\": [", "\"pasts\": [[], ", "pasts"},
        {"pairwise", "0.705", "\"high\"", "p_values"},
        {"pairwise", "0.705", "0.", "line*"},
        {"embedding", "\"history\": 2", "\"history\": 4", "history is 4"},
        {"embedding", "\"max_step\": 2", "\"max_step\": 9000000000000000000", "scores"},
    };
    for (int i = 0; i < COUNT_OF(changes); i++) {
        char original[4096];
        describe_case("change %d", i);
        snprintf(original, sizeof original, STORED "/%s-1.json", changes[i].kind);
        write_changed(original, changes[i].old, changes[i].new);
        assert_refused(try_load(PATH), VICINAL_BAD_DATA, PATH, changes[i].cause);
    }
    write_text(PATH, memset(scratch(200000, 1), '[', 200000), 200000);
    assert_refused(try_load(PATH), VICINAL_BAD_DATA, PATH, "nested");
    const char *whole = read_text(STORED "/embedding-1.json");
    for (size_t bytes = 0; bytes < strlen(whole) - 1; bytes++) {
        write_text(PATH, whole, bytes);
        assert_refused(try_load(PATH), VICINAL_BAD_DATA, "cut short");
    }
}

static void a_failed_save_or_load_changes_nothing(UNUSED void **state) {
    const vicinal_value *network = load(STORED "/network-1.json", NULL);
    write_text(PATH, "old", 3);
    write_text(PATH ".part", "other", 5);
    assert_refused(vicinal_save(context, at(network, "options"), PATH, NULL), VICINAL_BAD_DATA,
                   "not the result");
    assert_refused(vicinal_save(context, network, PATH, &FROM_ONE), VICINAL_BAD_DATA,
                   "channel is 0");
    assert_string_equal(read_text(PATH), "old");
    assert_ok(vicinal_save(context, network, PATH, NULL));
    assert_string_equal(read_text(PATH ".part"), "other");
    assert_refused(vicinal_save(context, network, "no-folder/" PATH, NULL), VICINAL_FILE_FAILED,
                   "no-folder/" PATH);
    assert_int_equal(last_report().error_number, ENOENT);
    assert_refused(try_load("no-folder/" PATH), VICINAL_FILE_FAILED, "cannot be read");
    assert_refused(try_load(NULL), VICINAL_BAD_ARGUMENT, "path must be a text");
}

static int append(const char *piece, int64_t bytes, void *text) {
    strncat(text, piece, (size_t)bytes);
    return 0;
}

static const char *json_of(vicinal_value value) {
    char *text = scratch(MOST_BYTES, 1);
    assert_ok(vicinal_write_json(context, &value, append, text));
    return text;
}

/* The options of a document keep members of any name. */
static const vicinal_value *read_back(const char *json) {
    char *member = scratch(MOST_BYTES, 1);
    snprintf(member, MOST_BYTES, "\"extra\": %s, \"k\"", json);
    write_changed(STORED "/embedding-1.json", "\"k\"", member);
    return at(load(PATH, NULL), "options/extra");
}

static void numbers_keep_their_bits_in_any_locale(UNUSED void **state) {
    static const double numbers[] = {0.1,     -0.0,         1,      1e22,       1.0 / 3,  DBL_MAX,
                                     DBL_MIN, DBL_TRUE_MIN, 0x1p63, -1234.5678, 0.1 + 0.2};
    const vicinal_value array = vicinal_values(NULL, VICINAL_KIND_NUMBER, numbers, 11);
    assert_non_null(setlocale(LC_NUMERIC, ""));
    if (getenv("LOCPATH"))
        assert_string_equal(localeconv()->decimal_point, ",");
    const char *json = json_of(array);
    const vicinal_value *back = read_back(json);
    setlocale(LC_NUMERIC, "C");
    assert_memory_equal(json, "[0.1, -0.0, 1.0, 1e+22, 0.3333333333333333, ", 44);
    assert_same_value(back, &array);
    assert_string_equal(json_of(vicinal_number(NULL, INFINITY)), "null\n");
    assert_near(read_back("-12.5E-1")->number, -1.25, 0);
}

static void texts_stay_as_they_are(UNUSED void **state) {
    const char *text = "\"\\\n\x1b \xc3\xa4\xf0\x9f\x98\x80 \xc0\x80 \xed\xb2\x80";
    assert_string_equal(json_of(vicinal_text(NULL, text)),
                        "\"\\\"\\\\\\u000a\\u001b \xc3\xa4\xf0\x9f\x98\x80 \\u0000 \\udc80\"\n");
    assert_string_equal(
        read_back("\"\\\"\\\\\\n\\u001B \\u00e4\\ud83d\\ude00 \\u0000 \\udc80\"")->text, text);
    assert_string_equal(json_of(vicinal_text(NULL, "\x7f\xc2\x9b")), "\"\\u007f\\u009b\"\n");
    assert_string_equal(json_of(vicinal_text(NULL, "\xe4!\x80")), "\"\\ufffd!\\ufffd\"\n");
}

static int fail_to_write(UNUSED const char *piece, UNUSED int64_t bytes, UNUSED void *data) {
    errno = ENOSPC;
    return 1;
}

static void what_cannot_be_written_is_an_error(UNUSED void **state) {
    vicinal_value loop = vicinal_values("loop", VICINAL_KIND_LIST, NULL, 1);
    loop.data = &loop;
    assert_refused(vicinal_write_json(context, &loop, append, scratch(MOST_BYTES, 1)),
                   VICINAL_BAD_ARGUMENT, "loop", "nested");
    assert_refused(vicinal_write_json(context, &loop, fail_to_write, NULL), VICINAL_FILE_FAILED,
                   "written");
    assert_int_equal(last_report().error_number, ENOSPC);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        NAMED_TEST(every_host_saves_the_same_file_and_loads_what_it_ran),
        NAMED_TEST(files_of_version_1_open),
        NAMED_TEST(a_damaged_file_is_refused_with_the_place),
        NAMED_TEST(a_failed_save_or_load_changes_nothing),
        NAMED_TEST(numbers_keep_their_bits_in_any_locale),
        NAMED_TEST(texts_stay_as_they_are),
        NAMED_TEST(what_cannot_be_written_is_an_error),
    };
    return RUN_TESTS(tests, argc, argv);
}
