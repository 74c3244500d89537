#include "result/fields.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* ---- Reading and writing ---- */

static char *address_of(const vc_parts *parts, vc_field field) {
    char *start = parts->structs[field.part];
    return start ? start + field.offset : NULL;
}

int64_t vc_get_field(const vc_parts *parts, vc_field field) {
    const char *address = address_of(parts, field);
    int64_t wide = 0;
    uint32_t narrow = 0;
    if (address && field.bytes == sizeof wide)
        memcpy(&wide, address, sizeof wide);
    else if (address)
        memcpy(&narrow, address, sizeof narrow);
    return field.flag ? (narrow & field.flag) != 0 : wide + narrow;
}

double vc_get_number_field(const vc_parts *parts, vc_field field) {
    const double *address = (const void *)address_of(parts, field);
    return address ? *address : 0;
}

const void *vc_get_pointer_field(const vc_parts *parts, vc_field field) {
    const char *address = address_of(parts, field);
    const void *pointer = NULL;
    if (address)
        memcpy((void *)&pointer, address, sizeof pointer);
    return pointer;
}

void vc_set_field(const vc_parts *parts, vc_field field, int64_t value) {
    void *address = address_of(parts, field);
    uint32_t *narrow = address;
    if (!address)
        return;
    if (field.flag)
        *narrow = value ? *narrow | field.flag : *narrow & ~field.flag;
    else if (field.bytes == sizeof *narrow)
        *narrow = (uint32_t)value;
    else
        memcpy(address, &value, sizeof value);
}

void vc_set_number_field(const vc_parts *parts, vc_field field, double value) {
    char *address = address_of(parts, field);
    if (address)
        memcpy(address, &value, sizeof value);
}

void vc_set_pointer_field(const vc_parts *parts, vc_field field, const void *pointer) {
    char *address = address_of(parts, field);
    if (address)
        memcpy(address, (const void *)&pointer, sizeof pointer);
}

uint32_t vc_flags_of(vc_part part) {
    uint32_t flags = 0;
    for (const vc_option *option = vc_options; option->info.name; option++)
        flags |= option->flag.part == part ? option->flag.flag : 0;
    return flags;
}

/* ---- Checks ---- */

#define REFUSE(option, ...)                                                                        \
    VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option((option)->info.name), __VA_ARGS__)

bool vc_check_integer(const vc_option *option, const char *name, int64_t value, vc_error *error) {
    const int64_t least = option->info.least;
    if (value < 0 && least >= 0)
        return REFUSE(option, "%s is %" PRId64 "; it must not be negative", name, value);
    if (value < least || value > option->info.most)
        return REFUSE(option, "%s is %" PRId64 "; it must be at %s %" PRId64, name, value,
                      value < least ? "least" : "most", value < least ? least : option->info.most);
    return true;
}

bool vc_check_number(const vc_option *option, const char *name, double value, vc_error *error) {
    if (option->info.type != VICINAL_OPTION_NUMBER)
        return (value > 0 && value < 1) ||
               REFUSE(option, "%s is %g; it must lie between 0 and 1", name, value);
    if (!(value >= 0) && option->info.least >= 0)
        return REFUSE(option, "%s is %g; it must not be negative or NaN", name, value);
    return isfinite(value) || REFUSE(option, "%s is %g; it must be finite", name, value);
}

bool vc_check_length(const vc_option *option, int64_t length, vc_error *error) {
    return !option->longest || length <= option->longest ||
           REFUSE(option, "there are %" PRId64 " %s, and the limit is %" PRId64, length,
                  option->info.name, option->longest);
}

static bool check_list(const vc_parts *parts, const vc_option *option, vc_error *error) {
    const int64_t length = vc_get_field(parts, option->field);
    const void *elements = vc_get_pointer_field(parts, option->second);
    if (length < 0 || (length > 0 && !elements))
        return REFUSE(option, "%s is %" PRId64 ", which does not fit the list of %s",
                      option->field.name, length, option->info.name);
    if (!vc_check_length(option, length, error))
        return false;
    for (int64_t i = 0; option->info.type == VICINAL_OPTION_INTEGERS && i < length; i++)
        if (!vc_check_integer(option, option->info.name, ((const int64_t *)elements)[i], error))
            return false;
    return true;
}

static bool check_value(const vc_parts *parts, const vc_option *option, vc_error *error) {
    const char *name = option->field.name;
    switch (option->info.type) {
    case VICINAL_OPTION_NUMBER:
    case VICINAL_OPTION_LEVEL: {
        const double number = vc_get_number_field(parts, option->field);
        return number == 0 || vc_check_number(option, name, number, error);
    }
    case VICINAL_OPTION_INTEGER:
    case VICINAL_OPTION_NEIGHBOURS:
    case VICINAL_OPTION_CHOICE:
    case VICINAL_OPTION_DIVISION: {
        const int64_t integer = vc_get_field(parts, option->field);
        return integer == 0 || vc_check_integer(option, name, integer, error);
    }
    case VICINAL_OPTION_INTEGERS:
    case VICINAL_OPTION_COLUMNS:
    case VICINAL_OPTION_STATES:
        return check_list(parts, option, error);
    default:
        return true;
    }
}

/* The name of the field or flag by which the option is set, or NULL. */
static const char *set_by(const vc_parts *parts, const vc_option *option) {
    const bool is_division = option->info.type == VICINAL_OPTION_DIVISION;
    const int64_t value = vc_get_field(parts, option->field);
    if (value != 0 && !(is_division && value == 1))
        return option->field.name;
    if ((is_division || !option->field.part) && vc_get_pointer_field(parts, option->second))
        return option->second.name;
    return vc_get_field(parts, option->flag) ? option->flag.name : NULL;
}

static bool takes_option_named(vc_uses uses, const char *name) {
    for (const vc_option *option = vc_options; option->info.name; option++)
        if (vc_takes(uses, option) && strcmp(option->info.name, name) == 0)
            return true;
    return false;
}

bool vc_check_fields(vc_part part, const void *fields, vc_uses uses, vc_error *error) {
    vc_parts parts = {0};
    parts.structs[part] = (void *)fields;
    for (const vc_option *option = vc_options; option->info.name; option++) {
        const char *name = set_by(&parts, option);
        if (name && vc_takes(uses, option) && !check_value(&parts, option, error))
            return false;
        if (name && !vc_takes(uses, option) && !takes_option_named(uses, option->info.name))
            return VC_FAIL_AT(
                error, VICINAL_BAD_ARGUMENT, vc_at_option(name),
                "the option %s is set, but this call has no use for it%s; leave it out", name,
                option->uses == VC_USES_WINDOW ? ": with separate queries nothing is left out"
                                               : "");
    }
    return true;
}

/* ---- Defaults ---- */

static void fill_default(const vc_parts *parts, const vc_option *option) {
    /* A flag beside a choice says that the value is chosen later, and one beside a number that it
     * is really 0. */
    const bool is_zero = !option->info.choices && vc_get_field(parts, option->flag);
    if (is_zero || vc_get_field(parts, option->field) != 0)
        return;
    const int64_t other = vc_get_field(parts, option->default_from);
    if (other != 0)
        vc_set_field(parts, option->field, other);
    else if (vc_holds_number(option))
        vc_set_number_field(parts, option->field, option->default_value);
    else
        vc_set_field(parts, option->field, (int64_t)option->default_value);
}

void vc_fill_defaults(const vc_parts *parts, vc_uses uses) {
    for (const vc_option *option = vc_options; option->info.name; option++) {
        if (!vc_takes(uses, option))
            continue;
        if (option->default_value != 0 || option->default_from.part)
            fill_default(parts, option);
        if (option->default_list.values && !vc_get_pointer_field(parts, option->second)) {
            vc_set_pointer_field(parts, option->second, option->default_list.values);
            vc_set_field(parts, option->field, option->default_list.count);
        }
    }
}
