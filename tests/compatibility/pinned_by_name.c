/* The numbers, layouts and signatures of the call by name. A release may add to them. */
#include "pinning.h"

static void numbers(UNUSED void **state) {
    assert_int_equal(VICINAL_KIND_NULL, 0);
    assert_int_equal(VICINAL_KIND_BOOLEAN, 1);
    assert_int_equal(VICINAL_KIND_INTEGER, 2);
    assert_int_equal(VICINAL_KIND_UNSIGNED, 3);
    assert_int_equal(VICINAL_KIND_NUMBER, 4);
    assert_int_equal(VICINAL_KIND_TEXT, 5);
    assert_int_equal(VICINAL_KIND_BYTES, 6);
    assert_int_equal(VICINAL_KIND_LIST, 7);
    assert_int_equal(VICINAL_KIND_RECORD, 8);
    assert_int_equal(VICINAL_KIND_DATA, 9);
    assert_int_equal(VICINAL_OPTION_SWITCH, 0);
    assert_int_equal(VICINAL_OPTION_INTEGER, 1);
    assert_int_equal(VICINAL_OPTION_SEED, 2);
    assert_int_equal(VICINAL_OPTION_NUMBER, 3);
    assert_int_equal(VICINAL_OPTION_LEVEL, 4);
    assert_int_equal(VICINAL_OPTION_NEIGHBOURS, 5);
    assert_int_equal(VICINAL_OPTION_CHOICE, 6);
    assert_int_equal(VICINAL_OPTION_TEXT, 7);
    assert_int_equal(VICINAL_OPTION_DIVISION, 8);
    assert_int_equal(VICINAL_OPTION_INTEGERS, 9);
    assert_int_equal(VICINAL_OPTION_COLUMNS, 10);
    assert_int_equal(VICINAL_OPTION_TEXTS, 11);
    assert_int_equal(VICINAL_OPTION_STATES, 12);
    assert_int_equal(VICINAL_OPTION_NUMBERS, 13);
    assert_int_equal(VICINAL_OPTION_LINKS, 14);
    assert_int_equal(VICINAL_PLACES, 1);
    assert_int_equal(VICINAL_COUNT_FROM_ONE, 1);
    assert_int_equal(VICINAL_COLUMN_MAJOR, 2);
    assert_int_equal(VICINAL_WHOLE_NUMBERS, 4);
    assert_int_equal(VICINAL_COMMAND_ANALYSIS, 1);
    assert_int_equal(VICINAL_COMMAND_STUDY, 4);
    assert_int_equal(VICINAL_FOR_PROGRAMS, 1);
}

static void layouts(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_value, name, const char *, 0);
    assert_field(vicinal_value, kind, uint32_t, 8);
    assert_field(vicinal_value, flags, uint32_t, 12);
    assert_field(vicinal_value, integer, int64_t, 16);
    assert_field(vicinal_value, number, double, 24);
    assert_field(vicinal_value, text, const char *, 32);
    assert_field(vicinal_value, axes, int64_t, 40);
    assert_field(vicinal_value, shape, int64_t[4], 48);
    assert_field(vicinal_value, data, const void *, 80);
    assert_int_equal(sizeof(vicinal_value), 88);
    assert_field(vicinal_host, size, uint32_t, 0);
    assert_field(vicinal_host, flags, uint32_t, 4);
    assert_field(vicinal_host, progress, vicinal_progress, 8);
    assert_field(vicinal_host, progress_data, void *, 16);
    assert_int_equal(sizeof(vicinal_host), 24);
    assert_field(vicinal_command_info, name, const char *, 0);
    assert_field(vicinal_command_info, help, const char *, 8);
    assert_field(vicinal_command_info, arrays, const char *const *, 16);
    assert_field(vicinal_command_info, required_arrays, uint32_t, 24);
    assert_field(vicinal_command_info, flags, uint32_t, 28);
    assert_int_equal(sizeof(vicinal_command_info), 32);
    assert_field(vicinal_option_info, name, const char *, 0);
    assert_field(vicinal_option_info, topic, const char *, 8);
    assert_field(vicinal_option_info, help, const char *, 16);
    assert_field(vicinal_option_info, by_default, const char *, 24);
    assert_field(vicinal_option_info, choices, const char *const *, 32);
    assert_field(vicinal_option_info, type, uint32_t, 40);
    assert_field(vicinal_option_info, flags, uint32_t, 44);
    assert_field(vicinal_option_info, least, int64_t, 48);
    assert_field(vicinal_option_info, most, int64_t, 56);
    assert_int_equal(sizeof(vicinal_option_info), 64);
}

static void signatures(UNUSED void **state) {
    assert_type(vicinal_boolean, vicinal_value(const char *, int));
    assert_type(vicinal_integer, vicinal_value(const char *, int64_t));
    assert_type(vicinal_number, vicinal_value(const char *, double));
    assert_type(vicinal_text, vicinal_value(const char *, const char *));
    assert_type(vicinal_data, vicinal_value(const char *, const vicinal_array *));
    assert_type(vicinal_values, vicinal_value(const char *, vicinal_kind, const void *, int64_t));
    assert_type(vicinal_find, const vicinal_value *(const vicinal_value *, const char *));
    assert_type(vicinal_run, vicinal_status(vicinal_context *, const char *, const vicinal_value *,
                                            int64_t, const vicinal_host *, vicinal_value **));
    assert_type(vicinal_check_options,
                vicinal_status(vicinal_context *, const char *, const vicinal_value *, int64_t,
                               const vicinal_host *));
    assert_type(vicinal_free, void(vicinal_value *));
    assert_type(vicinal_save, vicinal_status(vicinal_context *, const vicinal_value *, const char *,
                                             const vicinal_host *));
    assert_type(vicinal_load, vicinal_status(vicinal_context *, const char *, const vicinal_host *,
                                             vicinal_value **));
    assert_type(vicinal_write_json,
                vicinal_status(vicinal_context *, const vicinal_value *, vicinal_writer, void *));
    assert_type((vicinal_writer)NULL, int (*)(const char *, int64_t, void *));
    assert_type(vicinal_command_at, const vicinal_command_info *(int64_t));
    assert_type(vicinal_option_at, const vicinal_option_info *(const char *, int64_t));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {TEST(numbers), TEST(layouts), TEST(signatures)};
    return RUN_TESTS(tests, argc, argv);
}
