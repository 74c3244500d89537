#include "fixture.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct allocation {
    struct allocation *previous;
    void *memory;
} allocation;

vicinal_context *context;
static allocation *latest_allocation;
static char current_case[512];

void select_tests(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
}

int open_context(UNUSED void **state) {
    context = vicinal_create();
    return context == NULL;
}

int close_context(UNUSED void **state) {
    vicinal_destroy(context);
    return 0;
}

int finish_test(UNUSED void **state) {
    tune(NULL);
    while (latest_allocation) {
        allocation *freed = latest_allocation;
        latest_allocation = freed->previous;
        free(freed->memory);
        free(freed);
    }
    current_case[0] = '\0';
    return 0;
}

void *scratch(int64_t count, size_t size) {
    allocation *made = malloc(sizeof *made);
    if (!made)
        FAIL("out of memory");
    *made = (allocation){latest_allocation, calloc(count > 0 ? (size_t)count : 1, size)};
    latest_allocation = made;
    if (!made->memory)
        FAIL("out of memory");
    return made->memory;
}

void describe_case(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current_case, sizeof current_case, format, arguments);
    va_end(arguments);
}

void fail_case(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s%s\n", current_case[0] ? "\n  in " : "", current_case);
    _fail(file, line);
    abort();
}

void check_ok(vicinal_status status, const char *file, int line) {
    if (status != VICINAL_OK)
        fail_case(file, line, "status %d: %s", status, vicinal_error(context));
}

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_case(file, line, "%.17g is not within %g of %.17g", actual, tolerance, expected);
}

static bool holds_word(const char *sentence, const char *word) {
    size_t length = strcspn(word, "*");
    for (const char *at = sentence; *at; at++) {
        bool begins = at == sentence || !isalnum((unsigned char)at[-1]);
        if (begins && strncasecmp(at, word, length) == 0 &&
            (word[length] == '*' || !isalnum((unsigned char)at[length])))
            return true;
    }
    return false;
}

void check_refused(vicinal_status status, vicinal_status expected, const char *const *words,
                   const char *file, int line) {
    const char *sentence = vicinal_error(context);
    if (status != expected)
        fail_case(file, line, "status %d, not %d: \"%s\"", status, expected, sentence);
    for (; *words; words++)
        if (!holds_word(sentence, *words))
            fail_case(file, line, "\"%s\" is missing from \"%s\"", *words, sentence);
}

static vicinal_device default_device(void) {
    vicinal_device device = {.size = sizeof device};
    int64_t index;
    assert_ok(vicinal_choose_device(context, NULL, &index));
    assert_ok(vicinal_describe_device(context, index, &device));
    return device;
}

bool has_tiny_memory(void) {
    return default_device().largest_allocation_bytes <= 1 << 20;
}

int64_t tight_limit(int64_t bytes) {
    enum { USUAL_ALIGNMENT = 512, REGIONS = 14 };
    const int64_t alignment = default_device().alignment_bytes;
    return bytes + (alignment > USUAL_ALIGNMENT ? REGIONS * alignment : 0);
}

vicinal_report last_report(void) {
    vicinal_report report = {.size = sizeof report};
    assert_ok(vicinal_last_report(context, &report));
    return report;
}

void tune(const char *settings) {
    static size_t appended_length;
    const char *given = getenv("VICINAL_TUNING");
    size_t kept = given && strlen(given) > appended_length ? strlen(given) - appended_length : 0;
    char tuning[512];
    snprintf(tuning, sizeof tuning, "%.*s%s%s", (int)kept, given ? given : "",
             kept && settings ? "," : "", settings ? settings : "");
    appended_length = strlen(tuning) - kept;
    set_variable("VICINAL_TUNING", tuning);
}

void set_variable(const char *name, const char *value) {
#ifdef _WIN32
    _putenv_s(name, value ? value : "");
#else
    value ? setenv(name, value, 1) : unsetenv(name);
#endif
}
