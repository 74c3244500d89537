/* Decimal numbers, read with correct rounding and written so that they read back exactly. */
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

struct number {
    double value;   /* infinite if the text is beyond the range of float64 */
    char mark;      /* the decimal mark that was used: '.', ',' or 0 */
    bool may_group; /* the mark could as well separate thousands, as in 12,345 */
};

static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

bool parse_any_number(const char *text, size_t length, struct number *number);

/* Whether all of the text is a number: a sign, digits with a point or a comma, an exponent. */
static inline bool parse_number(const char *text, size_t length, struct number *number) {
    /* A table of small counts has the most cells for its size, so these are worth a short cut. */
    enum { FEW_DIGITS = 4 };
    if (length == 0 || length > FEW_DIGITS)
        return parse_any_number(text, length, number);
    int value = 0;
    for (size_t i = 0; i < length; i++) {
        if (!is_digit(text[i]))
            return parse_any_number(text, length, number);
        value = 10 * value + (text[i] - '0');
    }
    *number = (struct number){.value = value};
    return true;
}

struct number_text {
    char text[32];
};

struct number_text format_number(double value);

#endif
