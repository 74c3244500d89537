/* The fast decimal parser against strtod, and numbers that read back exactly. */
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

static void any_digits_round_as_strtod_does(UNUSED void **unused) {
    uint64_t state = 1;
    for (int i = 0; i < 100000; i++) {
        char text[64];
        const int digits = (int)random_between(&state, 0, 24);
        if (i % 2)
            snprintf(text, sizeof text, "%.*e", digits, any_double(&state));
        else
            snprintf(text, sizeof text, "%.*f", digits, 1000 * random_normal(&state));
        assert_reads_as(text, strtod(text, NULL));
    }
}

static void midpoints_of_doubles_round_as_strtod_does(UNUSED void **unused) {
    uint64_t state = 2;
    for (int i = 0; i < 50000; i++) {
        const double low = any_double(&state);
        char text[64];
        snprintf(text, sizeof text, "%.*Le", (int)random_between(&state, 16, 30),
                 ((long double)low + nextafter(low, INFINITY)) / 2);
        assert_reads_as(text, strtod(text, NULL));
    }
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
    const char *const others[] = {"", "-", ".", "1,", "e5", "1e", "1e+", "1.2.3", "0x10", "1 2"};
    struct number number;
    for (int i = 0; i < COUNT_OF(others); i++)
        if (parse_number(others[i], strlen(others[i]), &number))
            FAIL("\"%s\" is taken for a number", others[i]);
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
    const struct CMUnitTest tests[] = {TEST(any_digits_round_as_strtod_does),
                                       TEST(midpoints_of_doubles_round_as_strtod_does),
                                       TEST(spellings), TEST(written_numbers_read_back)};
    return RUN_TESTS(tests, argc, argv);
}
