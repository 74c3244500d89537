/* strtod is exact but slow. One 64-bit multiplication gives the leading bits of a number to within
 * a known error, which decides the rounding of all but one number in fifty; strtod does those. */
#include "base/number.h"

#include "base/memory.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

enum {
    /* With 19 digits and these powers of ten, a number is neither subnormal nor infinite. */
    LARGEST_POWER = 280,
    SPARE_BITS = 11, /* of 64, below a double's 53 */
    HALF = 1 << (SPARE_BITS - 1),
    /* In spare units: under 19 for the digits after the 19th, 4 for the power and the product. */
    LARGEST_ERROR = 32
};

static const char TYPOGRAPHIC_MINUS[] = "\xe2\x88\x92";

struct decimal {
    uint64_t digits;  /* the first 19 that are significant */
    int64_t exponent; /* of ten */
};

/* bits * 2^exponent, with the top bit set */
struct power {
    uint64_t bits;
    int exponent;
};

/* Steps from 1 in 124 bits, so that the errors of all steps stay far below the 64 that are kept. */
static void fill_powers(struct power *one, ptrdiff_t direction) {
    uint128 bits = (uint128)1 << 123;
    int exponent = -123;
    for (ptrdiff_t i = 0; i <= LARGEST_POWER; i++) {
        one[i * direction] = (struct power){(uint64_t)(bits >> 60), exponent + 60};
        bits = direction > 0 ? bits * 10 : bits / 10;
        for (; bits >> 124; exponent++)
            bits >>= 1;
        for (; !(bits >> 123); exponent--)
            bits <<= 1;
    }
}

static struct power power_of_ten(int64_t exponent) {
    static struct power powers[2 * LARGEST_POWER + 1];
    if (!powers[0].bits) {
        fill_powers(powers + LARGEST_POWER, 1);
        fill_powers(powers + LARGEST_POWER, -1);
    }
    return powers[exponent + LARGEST_POWER];
}

static bool round_quickly(struct decimal decimal, double *value) {
    if (decimal.exponent == 0 && decimal.digits >> 53 == 0) {
        *value = (double)(int64_t)decimal.digits;
        return true;
    }
    if (decimal.digits == 0) {
        *value = 0;
        return true;
    }
    if (decimal.exponent < -LARGEST_POWER || decimal.exponent > LARGEST_POWER)
        return false;
    const struct power power = power_of_ten(decimal.exponent);
    const int zeros = __builtin_clzll(decimal.digits);
    const uint64_t product = (uint64_t)((uint128)(decimal.digits << zeros) * power.bits >> 64);
    const int shift = product >> 63 ? 0 : 1;
    const uint64_t leading = product << shift;
    const uint64_t spare = leading & (2 * HALF - 1);
    if (spare >= HALF - LARGEST_ERROR && spare <= HALF + 2)
        return false;
    /* The significand's top bit adds 1 to the exponent field, and a carry from rounding another. */
    const int field = power.exponent - zeros - shift + 127 + 1022;
    const uint64_t bits = ((uint64_t)field << 52) + (leading >> SPARE_BITS) + (spare > HALF);
    memcpy(value, &bits, sizeof bits);
    return true;
}

static double round_slowly(const char *text, const char *end) {
    const size_t length = (size_t)(end - text);
    char *plain = allocate(length + 1, 1);
    for (size_t i = 0; i < length; i++) {
        plain[i] = text[i];
        if (text[i] == ',')
            plain[i] = '.';
        if (text[i] == 'd' || text[i] == 'D')
            plain[i] = 'e';
    }
    const double value = strtod(plain, NULL);
    free(plain);
    return value;
}

/* Digits that do not fit raise the exponent instead. */
static inline const char *scan_digits(const char *at, const char *end, struct decimal *decimal) {
    for (; at < end && is_digit(*at); at++) {
        if (decimal->digits < 1000000000000000000U)
            decimal->digits = 10 * decimal->digits + (uint64_t)(*at - '0');
        else
            decimal->exponent++;
    }
    return at;
}

/* Whether the rest of the text is an exponent. Fortran writes D for E. */
static bool scan_exponent(const char *at, const char *end, struct decimal *decimal) {
    if (*at != 'e' && *at != 'E' && *at != 'd' && *at != 'D')
        return false;
    at++;
    const bool negative = at < end && *at == '-';
    at += negative || (at < end && *at == '+');
    const char *first = at;
    int64_t exponent = 0;
    for (; at < end && is_digit(*at); at++)
        if (exponent < INT32_MAX)
            exponent = 10 * exponent + (*at - '0');
    decimal->exponent += negative ? -exponent : exponent;
    return at == end && at > first;
}

static size_t minus_size(const char *text, size_t length) {
    const size_t size = sizeof TYPOGRAPHIC_MINUS - 1;
    if (text[0] == TYPOGRAPHIC_MINUS[0])
        return length >= size && memcmp(text, TYPOGRAPHIC_MINUS, size) == 0 ? size : 0;
    return text[0] == '-';
}

bool parse_any_number(const char *text, size_t length, struct number *number) {
    if (length == 0)
        return false;
    const char *end = text + length;
    const size_t minus = minus_size(text, length);
    const char *first = text + minus + (text[0] == '+');
    struct decimal decimal = {0, 0};
    const char *at = scan_digits(first, end, &decimal);
    const ptrdiff_t whole_digits = at - first;
    ptrdiff_t fraction_digits = 0;
    number->mark = 0;
    if (at < end && (*at == '.' || *at == ',')) {
        number->mark = *at++;
        fraction_digits = scan_digits(at, end, &decimal) - at;
        at += fraction_digits;
        decimal.exponent -= fraction_digits;
    }
    if (fraction_digits == 0 && (whole_digits == 0 || number->mark == ','))
        return false;
    number->may_group = fraction_digits == 3 && whole_digits >= 1 && whole_digits <= 3 &&
                        *first != '0' && at == end;
    if (at < end && !scan_exponent(at, end, &decimal))
        return false;
    double magnitude = 0;
    if (!round_quickly(decimal, &magnitude))
        magnitude = round_slowly(first, end);
    number->value = copysign(magnitude, 0.5 - (double)(int)minus);
    return true;
}

struct number_text format_number(double value) {
    struct number_text result;
    struct number read_back;
    const int length = snprintf(result.text, sizeof result.text, "%.15g", value);
    if (!parse_number(result.text, (size_t)length, &read_back) || read_back.value != value)
        snprintf(result.text, sizeof result.text, "%.17g", value);
    return result;
}
