#include "result/arguments.h"

#include "base/size.h"
#include "base/text.h"
#include "result/fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One option on its way into its fields. */
typedef struct argument {
    vc_argument_reader *reader;
    const vc_parts *parts;
    const vc_option *option;
    const char *name;
    vc_error *error;
} argument;

const vc_option *vc_find_option(vc_uses uses, const char *name) {
    for (const vc_option *option = vc_options; option->info.name; option++)
        if (*option->info.name == *name && vc_takes_by_name(uses, option) &&
            strcmp(option->info.name, name) == 0)
            return option;
    return NULL;
}

#define REFUSE(given, ...)                                                                         \
    VC_FAIL_AT((given)->error, VICINAL_BAD_ARGUMENT, vc_at_option((given)->option->info.name),     \
               __VA_ARGS__)

/* `demand` completes the sentence, as "it must be an integer" does. */
static bool refuse_value(const argument *given, const vicinal_value *value, const char *demand) {
    char shown[96] = "";
    if (value->axes > 0 || value->kind == VICINAL_KIND_DATA)
        vc_append(shown, sizeof shown, "a list");
    else if (value->kind == VICINAL_KIND_BOOLEAN)
        vc_append(shown, sizeof shown, "%s", value->integer ? "true" : "false");
    else if (value->kind == VICINAL_KIND_INTEGER)
        vc_append(shown, sizeof shown, "%" PRId64, value->integer);
    else if (value->kind == VICINAL_KIND_UNSIGNED)
        vc_append(shown, sizeof shown, "%" PRIu64, (uint64_t)value->integer);
    else if (value->kind == VICINAL_KIND_NUMBER)
        vc_append(shown, sizeof shown, "the number %g", value->number);
    else if (value->kind == VICINAL_KIND_TEXT && value->text)
        vc_append(shown, sizeof shown, "'%.80s'", value->text);
    else
        vc_append(shown, sizeof shown, "nothing");
    return REFUSE(given, "%s is %s; %s", given->name, shown, demand);
}

static bool as_integer(const argument *given, const vicinal_value *value, int64_t *integer) {
    return vc_as_integer(value, given->reader->host_flags & VICINAL_WHOLE_NUMBERS, integer);
}

/* ---- Single values ---- */

static bool read_switch(const argument *given, const vicinal_value *value) {
    int64_t truth = value->integer;
    const bool is_boolean = value->kind == VICINAL_KIND_BOOLEAN && value->axes == 0;
    if (!is_boolean && !(as_integer(given, value, &truth) && (truth == 0 || truth == 1)))
        return refuse_value(given, value, "it must be true or false");
    vc_set_field(given->parts, given->option->flag, (truth != 0) != given->option->is_inverse);
    return true;
}

static bool read_integer(const argument *given, const vicinal_value *value) {
    const vc_option *option = given->option;
    const char *word = option->info.choices ? option->info.choices[0] : NULL;
    if (word && vc_text_of(value) && strcmp(value->text, word) == 0) {
        vc_set_field(given->parts, option->flag, true);
        return true;
    }
    int64_t integer;
    if (!as_integer(given, value, &integer)) {
        char demand[128] = "";
        vc_append(demand, sizeof demand,
                  "it must be an integer from %" PRId64 " to %" PRId64 "%s%s", option->info.least,
                  option->info.most, word ? ", or " : "", word ? word : "");
        return refuse_value(given, value, demand);
    }
    vc_set_field(given->parts, option->field, integer);
    vc_set_field(given->parts, option->flag, integer == 0 && !word);
    return vc_check_integer(option, given->name, integer, given->error);
}

static bool read_seed(const argument *given, const vicinal_value *value) {
    int64_t seed = value->integer;
    const bool is_unsigned = value->kind == VICINAL_KIND_UNSIGNED && value->axes == 0;
    if (!is_unsigned && !(as_integer(given, value, &seed) && seed >= 0))
        return refuse_value(given, value, "it must be an integer from 0 to 2^64 - 1");
    vc_set_field(given->parts, given->option->field, seed);
    return true;
}

static bool read_number(const argument *given, const vicinal_value *value) {
    double number;
    if (!vc_as_number(value, &number))
        return refuse_value(given, value,
                            strcmp(given->name, "noise") == 0 ? "give its size, or 0 for none"
                            : given->option->info.type == VICINAL_OPTION_NUMBER
                                ? "it must be a number"
                                : "it must be a number between 0 and 1");
    vc_set_number_field(given->parts, given->option->field, number == 0 ? 0 : number);
    vc_set_field(given->parts, given->option->flag, number == 0);
    return vc_check_number(given->option, given->name, number, given->error);
}

static bool read_neighbours(const argument *given, const vicinal_value *value) {
    int64_t count;
    double fraction;
    if (as_integer(given, value, &count))
        return read_integer(given, value);
    if (!vc_as_number(value, &fraction) || !(fraction > 0 && fraction < 1))
        return refuse_value(given, value, "it must be an integer, or a fraction between 0 and 1");
    vc_set_number_field(given->parts, given->option->second, fraction);
    return true;
}

static bool read_choice(const argument *given, const vicinal_value *value) {
    const vc_option *option = given->option;
    const char *const *choices = option->info.choices;
    for (int64_t i = 0; vc_text_of(value) && choices[i]; i++)
        if (strcmp(value->text, choices[i]) == 0) {
            vc_set_field(given->parts, vc_field_of(option), option->info.least + i);
            return true;
        }
    char demand[256] = "it must be one of ";
    for (int64_t i = 0; choices[i]; i++)
        vc_append(demand, sizeof demand, "%s%s", i ? ", " : "", choices[i]);
    return refuse_value(given, value, demand);
}

static bool read_text(const argument *given, const vicinal_value *value) {
    if (!vc_text_of(value))
        return refuse_value(given, value, "it must be a text");
    if (strstr(value->text, VC_NULL_CHARACTER))
        return REFUSE(given, "%s cannot hold a null character", given->name);
    vc_set_pointer_field(given->parts, given->option->field, value->text);
    return true;
}

/* ---- Lists ---- */

static int compare_names(const void *first, const void *second) {
    return strcmp(**(const char *const *const *)first, **(const char *const *const *)second);
}

static bool find_channel(const argument *given, const char *name, int64_t *place) {
    const vc_argument_reader *reader = given->reader;
    const char *const *key = &name;
    const char *const *const *found =
        reader->name_count ? bsearch((const void *)&key, (const void *)reader->sorted_names,
                                     (size_t)reader->name_count, sizeof key, compare_names)
                           : NULL;
    if (!found)
        return REFUSE(given, "%s: no channel is named '%.80s'", given->name, name);
    *place = *found - reader->names;
    return true;
}

static bool read_entry(const argument *given, const vicinal_value *entry, void *list,
                       int64_t index) {
    const uint32_t type = given->option->info.type;
    if (type == VICINAL_OPTION_TEXTS) {
        ((const char **)list)[index] = entry->text;
        return vc_text_of(entry) || refuse_value(given, entry, "it must be a list of texts");
    }
    if (type == VICINAL_OPTION_STATES) {
        ((vicinal_state *)list)[index] = (vicinal_state){entry->shape[0], entry->data};
        return (entry->kind == VICINAL_KIND_BYTES && vc_is_well_formed(entry)) ||
               refuse_value(given, entry, "it must be a list of the states of earlier calls");
    }
    if (type == VICINAL_OPTION_NUMBERS) {
        double *number = (double *)list + index;
        return (vc_as_number(entry, number) && isfinite(*number) && *number >= 0) ||
               refuse_value(given, entry, "it must be a finite number, and not negative");
    }
    int64_t *integer = (int64_t *)list + index;
    if (type == VICINAL_OPTION_COLUMNS && vc_text_of(entry))
        return find_channel(given, entry->text, integer);
    if (!as_integer(given, entry, integer))
        return refuse_value(given, entry, "a list of integers is needed");
    if (type == VICINAL_OPTION_COLUMNS && *integer > INT64_MIN)
        *integer -= vc_index_base(given->reader->host_flags);
    return type != VICINAL_OPTION_INTEGERS ||
           vc_check_integer(given->option, given->name, *integer, given->error);
}

static bool read_list(const argument *given, const vicinal_value *value) {
    const vc_option *option = given->option;
    const int64_t length = vc_length(value);
    if (!vc_check_length(option, length, given->error))
        return false;
    if (value->axes > 1 || (length == 0 && option->info.type == VICINAL_OPTION_DIVISION))
        return REFUSE(given, "%s must be a list with one axis, and not empty", given->name);
    const bool has_states = option->info.type == VICINAL_OPTION_STATES;
    void *list = vc_tree_allocate(given->reader->scratch, length,
                                  has_states ? sizeof(vicinal_state) : sizeof(int64_t));
    char name[64] = "";
    vc_append(name, sizeof name, value->axes ? "one of %s" : "%s", given->name);
    argument entries = *given;
    entries.name = name;
    for (int64_t i = 0; i < length && vc_ok(given->error); i++) {
        const vicinal_value entry = vc_element(value, i);
        read_entry(&entries, &entry, list, i);
    }
    vc_set_field(given->parts, option->field, length);
    vc_set_pointer_field(given->parts, option->second, list);
    return vc_ok(given->error);
}

static bool read_names(const argument *given, const vicinal_value *value) {
    vc_argument_reader *reader = given->reader;
    if (!read_list(given, value))
        return false;
    const int64_t count = vc_length(value);
    const char *const *names = vc_get_pointer_field(given->parts, given->option->second);
    const char *const **sorted = vc_tree_allocate(reader->scratch, count, sizeof *sorted);
    if (!sorted)
        return false;
    for (int64_t i = 0; i < count; i++)
        sorted[i] = &names[i];
    qsort((void *)sorted, (size_t)count, sizeof *sorted, compare_names);
    for (int64_t i = 1; i < count; i++)
        if (strcmp(*sorted[i - 1], *sorted[i]) == 0)
            return REFUSE(given, "two channels are named '%.80s'; give each a name of its own",
                          *sorted[i]);
    reader->names = names;
    reader->sorted_names = sorted;
    reader->name_count = count;
    return true;
}

bool vc_read_option(vc_argument_reader *reader, const vc_option *option, const char *name,
                    const vicinal_value *value) {
    const argument given = {reader, &reader->parts, option, name, reader->scratch->error};
    if (!vc_is_well_formed(value))
        return REFUSE(&given, "%s has an unknown kind, an impossible shape or no data", name);
    if (value->kind == VICINAL_KIND_NULL)
        return true;
    switch (option->info.type) {
    case VICINAL_OPTION_SWITCH:
        return read_switch(&given, value);
    case VICINAL_OPTION_INTEGER:
        return read_integer(&given, value);
    case VICINAL_OPTION_SEED:
        return read_seed(&given, value);
    case VICINAL_OPTION_NUMBER:
    case VICINAL_OPTION_LEVEL:
        return read_number(&given, value);
    case VICINAL_OPTION_NEIGHBOURS:
        return read_neighbours(&given, value);
    case VICINAL_OPTION_CHOICE:
        return read_choice(&given, value);
    case VICINAL_OPTION_TEXT:
        return read_text(&given, value);
    case VICINAL_OPTION_DIVISION:
        return value->axes ? read_list(&given, value) : read_integer(&given, value);
    case VICINAL_OPTION_LINKS: /* a study reads them once it knows its channels */
        vc_set_pointer_field(given.parts, option->field, value);
        return true;
    case VICINAL_OPTION_TEXTS:
        return read_names(&given, value);
    default:
        return read_list(&given, value);
    }
}
