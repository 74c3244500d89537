/* The part of CMocka's interface that the tests use, for the systems that they are cross-compiled
 * for: no registry that the tests install from has CMocka for Windows or macOS. */
#ifndef TESTS_CMOCKA_H
#define TESTS_CMOCKA_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
    int (*teardown)(void **state);
};

#define cmocka_unit_test_teardown(run, teardown)                                                   \
    { #run, run, teardown }
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    run_group(tests, sizeof(tests) / sizeof *(tests), setup, teardown)

/* Returns the number of failures. Running no test at all is one. */
int run_group(const struct CMUnitTest *tests, size_t count, int (*setup)(void **),
              int (*teardown)(void **));

/* A test's name, or its beginning and a '*'. */
void cmocka_set_test_filter(const char *pattern);

_Noreturn void skip(void);
_Noreturn void fail_at(const char *file, int line);
void check_that(bool holds, const char *claim, const char *file, int line);
void check_range(uintmax_t value, uintmax_t least, uintmax_t most, const char *file, int line);

#define _fail fail_at // NOLINT(bugprone-reserved-identifier)
#define print_message printf

#define assert_true(claim) check_that(!!(claim), #claim, __FILE__, __LINE__)
#define assert_false(claim) assert_true(!(claim))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_in_range(value, least, most)                                                        \
    check_range((uintmax_t)(value), (uintmax_t)(least), (uintmax_t)(most), __FILE__, __LINE__)
#define assert_int_equal(a, b) check_equal((uintmax_t)(a), (uintmax_t)(b), __FILE__, __LINE__)
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)

static inline void check_equal(uintmax_t value, uintmax_t expected, const char *file, int line) {
    check_range(value, expected, expected, file, line);
}

#endif
