/* The spellings of numbers, and numbers that read back exactly. */
#include "base/number.h"
#include "fixture.h"
#include "random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_reads_as(const char *text, double expected) {
    struct number number;
    if (!parse_number(text, strlen(text), &number))
        FAIL("%s is not taken for a number", text);
    if (number.value != expected || !signbit(number.value) != !signbit(expected))
        FAIL("%s reads as %a, not %a", text, number.value, expected);
}

static double any_double(uint64_t *state) {
    return ldexp(random_normal(state), (int)random_between(state, -1074, 1020));
}

static void spellings(UNUSED void **unused) {
    assert_reads_as("-0", -0.0);
    assert_reads_as("+.5", 0.5);
    assert_reads_as("5.", 5);
    assert_reads_as("-1,25E+2", -125);
    assert_reads_as("1.5D-1", 0.15);
    assert_reads_as("\u22122", -2);
    assert_reads_as("9007199254740993", 9007199254740992.0);
    assert_reads_as("1e-99999999999999999999", 0);
    assert_reads_as("1e999", INFINITY);
    assert_reads_as("0,000000000000000000000000000000000000000000000000000000000000000000025",
                    2.5e-68);
    const char *const others[] = {"",    "-",   ".",     "1,",   "1,e5",   "e5",
                                  "1e",  "1e+", "1.2.3", "0x10", "1 2",    " 1",
                                  "inf", "nan", "--1",   "1-2",  "1.234,5"};
    struct number number;
    for (int i = 0; i < COUNT_OF(others); i++)
        if (parse_number(others[i], strlen(others[i]), &number))
            FAIL("\"%s\" is taken for a number", others[i]);
}

static bool may_group(const char *text) {
    struct number number;
    assert_true(parse_number(text, strlen(text), &number));
    return number.may_group;
}

static void marks_that_may_separate_thousands(UNUSED void **unused) {
    assert_true(may_group("1.020") && may_group("-123,456"));
    const char *const decimals[] = {"0.020", ".020", "1234.567", "1.02", "1.0200", "1.2e3", "1020"};
    for (int i = 0; i < COUNT_OF(decimals); i++)
        if (may_group(decimals[i]))
            FAIL("the mark of %s is taken for a possible separator", decimals[i]);
}

static void written_numbers_read_back(UNUSED void **unused) {
    uint64_t state = 3;
    for (int i = 0; i < 20000; i++) {
        const double value = any_double(&state);
        if (strtod(format_number(value).text, NULL) != value)
            FAIL("%a is written as %s", value, format_number(value).text);
    }
    assert_string_equal(format_number(0.1).text, "0.1");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {TEST(marks_that_may_separate_thousands), TEST(spellings),
                                       TEST(written_numbers_read_back)};
    return RUN_TESTS(tests, argc, argv);
}
