#include "base/number.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char TYPOGRAPHIC_MINUS[] = "\xe2\x88\x92";

/* Copies the text in the spelling that strtod knows: a point, E for Fortran's D, a plain minus.
 * Returns false at a character that no decimal number has, since strtod would also take "0x10". */
static bool respell(const char *text, size_t length, char *plain, char *mark) {
    const char *end = text + length;
    const size_t minus_size = sizeof TYPOGRAPHIC_MINUS - 1;
    if (length >= minus_size && memcmp(text, TYPOGRAPHIC_MINUS, minus_size) == 0) {
        *plain++ = '-';
        text += minus_size;
    }
    for (; text < end; text++) {
        if (*text == '.' || (*text == ',' && text + 1 < end && is_digit(text[1]))) {
            *mark = *text;
            *plain++ = '.';
        } else if (*text == 'e' || *text == 'E' || *text == 'd' || *text == 'D') {
            *plain++ = 'e';
        } else if (is_digit(*text) || *text == '-' || *text == '+') {
            *plain++ = *text;
        } else {
            return false;
        }
    }
    *plain = '\0';
    return true;
}

/* Whether a valid number looks like 12.345 or 1.020. */
static bool may_group(const char *plain) {
    plain += *plain == '-' || *plain == '+';
    const char *point = strchr(plain, '.');
    return point && point > plain && point <= plain + 3 && *plain != '0' && strlen(point) == 4 &&
           !strchr(point, 'e');
}

bool parse_number(const char *text, size_t length, struct number *number) {
    char room[64];
    char *plain = length < sizeof room ? room : allocate(length + 1, 1);
    char *rest = plain;
    *number = (struct number){0};
    if (respell(text, length, plain, &number->mark))
        number->value = strtod(plain, &rest);
    const bool is_number = rest > plain && !*rest;
    number->may_group = is_number && may_group(plain);
    if (plain != room)
        free(plain);
    return is_number;
}

struct number_text format_number(double value) {
    struct number_text result;
    snprintf(result.text, sizeof result.text, "%.15g", value);
    if (strtod(result.text, NULL) != value)
        snprintf(result.text, sizeof result.text, "%.17g", value);
    return result;
}
