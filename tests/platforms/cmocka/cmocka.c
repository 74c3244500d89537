#include "cmocka.h"

#include <setjmp.h>

enum verdict { PASSED, FAILED, SKIPPED };

static jmp_buf end_of_test;
static const char *filter = "*";

void cmocka_set_test_filter(const char *pattern) {
    filter = pattern;
}

void skip(void) {
    longjmp(end_of_test, SKIPPED);
}

void fail_at(const char *file, int line) {
    printf("failed at %s:%d\n", file, line);
    longjmp(end_of_test, FAILED);
}

void check_that(bool holds, const char *claim, const char *file, int line) {
    if (holds)
        return;
    printf("not true: %s\n", claim);
    fail_at(file, line);
}

void check_range(uintmax_t value, uintmax_t least, uintmax_t most, const char *file, int line) {
    if (value >= least && value <= most)
        return;
    printf("%jd is not from %jd to %jd\n", (intmax_t)value, (intmax_t)least, (intmax_t)most);
    fail_at(file, line);
}

static enum verdict run_test(const struct CMUnitTest *test, void **state) {
    switch (setjmp(end_of_test)) {
    case PASSED:
        test->run(state);
        return PASSED;
    case SKIPPED:
        return SKIPPED;
    default:
        return FAILED;
    }
}

static bool is_wanted(const char *name) {
    const size_t length = strcspn(filter, "*");
    return strncmp(name, filter, length) == 0 && (filter[length] || !name[length]);
}

int run_group(const struct CMUnitTest *tests, size_t count, int (*setup)(void **),
              int (*teardown)(void **)) {
    static const char *const words[] = {"passed", "FAILED", "skipped"};
    void *state = NULL;
    if (setup(&state) != 0)
        return 1;
    int failures = 0;
    int run = 0;
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        if (!is_wanted(test->name))
            continue;
        const enum verdict verdict = run_test(test, &state);
        failures += test->teardown(&state) != 0 || verdict == FAILED;
        run++;
        printf("%s %s\n", test->name, words[verdict]);
        fflush(stdout);
    }
    return failures + (teardown(&state) != 0) + (run == 0);
}
