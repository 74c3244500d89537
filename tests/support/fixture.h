/* What every test program begins with: CMocka, one context, scratch memory and assertions.
 *
 *     int main(int argc, char **argv) {
 *         const struct CMUnitTest tests[] = {TEST(first), TEST(second)};
 *         return RUN_TESTS(tests, argc, argv);
 *     }
 *
 * A program's argument, such as 'window*', picks tests by name. */
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include "system/printf.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <vicinal.h>

#define COUNT_OF(array) ((int64_t)(sizeof(array) / sizeof(__typeof__(*(array)))))
#define UNUSED __attribute__((unused))

#define TEST(function) cmocka_unit_test_teardown(function, finish_test)
#define RUN_TESTS(tests, argc, argv)                                                               \
    (select_tests(argc, argv), cmocka_run_group_tests(tests, open_context, close_context) != 0)

/* A program's tests share it, so that each kernel is compiled once. */
extern vicinal_context *context;

void select_tests(int argc, char **argv);
int open_context(void **state);
int close_context(void **state);
int finish_test(void **state);

/* Zeroed memory that lasts until the test ends, however it ends. */
void *scratch(int64_t count, size_t size);

/* Says what is being tried, for the message of a failed assertion below. */
void describe_case(const char *format, ...) VC_PRINTF(1, 2);
_Noreturn void fail_case(const char *file, int line, const char *format, ...) VC_PRINTF(3, 4);
#define FAIL(...) fail_case(__FILE__, __LINE__, __VA_ARGS__)

#define assert_ok(status) check_ok(status, __FILE__, __LINE__)
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
/* The call failed with that status, and the context's sentence holds each of the further
 * arguments as a whole word or number, in any case. A final '*' stands for any ending. */
#define assert_refused(status, expected, ...)                                                      \
    check_refused(status, expected, (const char *[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)

void check_ok(vicinal_status status, const char *file, int line);
void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_refused(vicinal_status status, vicinal_status expected, const char *const *words,
                   const char *file, int line);

vicinal_report last_report(void);

/* Whether the calls go to the hostile card, which allocates no more than a megabyte. */
bool has_tiny_memory(void);

/* A memory limit of so many bytes, and more on a card whose padding alone would use them up. */
int64_t tight_limit(int64_t bytes);

/* Appends settings such as "prefer=sieve" to VICINAL_TUNING, in place of those that the last call
 * appended. NULL appends none, and so does the end of a test. */
void tune(const char *settings);

/* Of the environment. NULL removes it. */
void set_variable(const char *name, const char *value);

#endif
