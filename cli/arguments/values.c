#include "arguments/values.h"

#include "base/memory.h"
#include "base/number.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *scan_whole(const char *text, uint64_t most, uint64_t *value) {
    char *rest = NULL;
    errno = 0;
    *value = strtoull(text, &rest, 10);
    return is_digit(*text) && errno == 0 && *value <= most ? rest : NULL;
}

static bool parse_whole(const char *text, uint64_t most, uint64_t *value) {
    const char *rest = scan_whole(text, most, value);
    return rest && !*rest;
}

static bool parse_integer(const char *text, int64_t least, int64_t *value) {
    const bool negative = *text == '-';
    uint64_t magnitude = 0;
    if (!parse_whole(text + negative, INT32_MAX, &magnitude))
        return false;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return *value >= least;
}

bool parse_bytes(const char *text, int64_t *bytes) {
    static const char *const units[] = {"", "K", "M", "G", "T"};
    uint64_t count = 0;
    const char *unit = scan_whole(text, INT64_MAX, &count);
    for (size_t i = 0; unit && i < COUNT_OF(units); i++) {
        if (strcmp(unit, units[i]) == 0 && count <= (uint64_t)INT64_MAX >> 10 * i) {
            *bytes = (int64_t)(count << 10 * i);
            return true;
        }
    }
    return false;
}

static bool parse_real(const char *text, double *value) {
    struct number number;
    if (!parse_number(text, strlen(text), &number) || number.mark == ',')
        return false;
    *value = fabs(number.value);
    return number.value >= 0 && isfinite(number.value);
}

static bool parse_choice(const char *text, const struct option *option, void *field) {
    const struct choice *choice = option->choices;
    while (choice->name && strcmp(choice->name, text) != 0)
        choice++;
    if (option->size == sizeof(uint32_t))
        *(uint32_t *)field = (uint32_t)choice->value;
    else
        *(int64_t *)field = choice->value;
    return choice->name != NULL;
}

/* A lone number is a count of equal parts, since a list of one length would divide nothing. */
static bool parse_division(const char *text, struct division *division) {
    if (!strchr(text, ','))
        return parse_integer(text, 1, &division->count);
    division->lengths = allocate(strlen(text), sizeof *division->lengths);
    do {
        uint64_t length = 0;
        text = scan_whole(text, INT32_MAX, &length);
        if (!text || length == 0)
            return false;
        division->lengths[division->count++] = (int64_t)length;
    } while (*text++ == ',');
    return text[-1] == '\0';
}

struct choices_text list_choices(const struct choice *choices) {
    struct choices_text list = {""};
    for (const struct choice *choice = choices; choice->name; choice++) {
        const size_t used = strlen(list.text);
        const char *joint = choice[1].name ? ", " : " or ";
        snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? joint : "",
                 choice->name);
    }
    return list;
}

static bool refuse(const char *name, const char *text, const char *expected) {
    return FAIL("%s takes %s, not \"%s\"", name, expected, excerpt_of(text, strlen(text)).text);
}

bool set_option(void *settings, const struct option *option, const char *name, const char *text) {
    void *field = (char *)settings + option->offset;
    switch (option->kind) {
    case TEXT:
        *(const char **)field = text;
        return *text || FAIL("%s is given an empty value", name);
    case POSITIVE:
        return parse_integer(text, 1, field) ||
               refuse(name, text, "a whole number from 1 to 2147483647");
    case NATURAL:
        return parse_integer(text, 0, field) ||
               refuse(name, text, "a whole number from 0 to 2147483647");
    case INTEGER:
        return parse_integer(text, -INT32_MAX, field) ||
               refuse(name, text, "a whole number from -2147483647 to 2147483647");
    case SEED:
        return parse_whole(text, UINT64_MAX, field) ||
               refuse(name, text, "a whole number from 0 to 2^64 - 1");
    case BYTES:
        return (parse_bytes(text, field) && *(int64_t *)field > 0) ||
               refuse(name, text, "a size such as 65536, 512M or 2G");
    case REAL:
        return parse_real(text, field) ||
               refuse(name, text, "a number that is not negative, such as 0.5 or 1e-8");
    case CHOICE:
        return parse_choice(text, option, field) ||
               refuse(name, text, list_choices(option->choices).text);
    case DIVISION:
        return parse_division(text, field) ||
               refuse(name, text, "a count such as 10, or lengths such as 300,250,400");
    case CUSTOM:
        return option->syntax->parse(text, field) || refuse(name, text, option->syntax->expected);
    default:
        *(bool *)field = true;
        return true;
    }
}
