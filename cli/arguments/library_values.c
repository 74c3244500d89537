#include "arguments/library_values.h"

#include "arguments/values.h"
#include "base/memory.h"
#include "base/number.h"

#include <inttypes.h>
#include <string.h>

static bool is_size(const vicinal_option_info *info) {
    return strcmp(info->name, "memory_limit") == 0;
}

bool is_on_by_default(const vicinal_option_info *info) {
    return info->by_default && strcmp(info->by_default, "true") == 0;
}

/* A whole number, another number, or else the text itself. */
static vicinal_value single_value(const char *name, const char *text) {
    const bool is_negative = *text == '-';
    uint64_t magnitude = 0;
    const char *rest =
        scan_whole(text + is_negative, is_negative ? INT64_MAX : UINT64_MAX, &magnitude);
    struct number number;
    if (rest && !*rest && magnitude > INT64_MAX)
        return (vicinal_value){name, VICINAL_KIND_UNSIGNED, .integer = (int64_t)magnitude};
    if (rest && !*rest)
        return vicinal_integer(name, is_negative ? -(int64_t)magnitude : (int64_t)magnitude);
    if (parse_number(text, strlen(text), &number) && number.mark != ',')
        return vicinal_number(name, number.value);
    return vicinal_text(name, text);
}

static bool parse_list(const char *text, bool has_ranges, vicinal_value *list) {
    enum { LONGEST_RANGE = 1 << 16 }; /* so that a slip of the hand cannot take all memory */
    size_t capacity = 0;
    *list = (vicinal_value){list->name, VICINAL_KIND_INTEGER, .axes = 1};
    do {
        uint64_t first = 0;
        text = scan_whole(text, INT32_MAX, &first);
        uint64_t last = first;
        if (text && *text == '-' && has_ranges)
            text = scan_whole(text + 1, INT32_MAX, &last);
        const size_t count = (size_t)list->shape[0] + (size_t)(last - first) + 1;
        if (!text || last < first || (last > first && count > LONGEST_RANGE) ||
            (!has_ranges && !first))
            return false;
        int64_t *integers = reserve((void *)list->data, &capacity, count, sizeof *integers);
        list->data = integers;
        while (first <= last)
            integers[list->shape[0]++] = (int64_t)first++;
    } while (*text++ == ',');
    return text[-1] == '\0';
}

static bool parse_numbers(const char *text, vicinal_value *list) {
    size_t capacity = 0;
    *list = (vicinal_value){list->name, VICINAL_KIND_NUMBER, .axes = 1};
    do {
        const size_t length = strcspn(text, ",");
        struct number number;
        if (!parse_number(text, length, &number))
            return false;
        double *numbers =
            reserve((void *)list->data, &capacity, (size_t)list->shape[0] + 1, sizeof *numbers);
        numbers[list->shape[0]++] = number.value;
        list->data = numbers;
        text += length;
    } while (*text++ == ',');
    return true;
}

static bool is_accepted(const char *command, const vicinal_value *value) {
    vicinal_context *context = vicinal_create();
    const bool ok = vicinal_check_options(context, command, value, 1, NULL) == VICINAL_OK;
    vicinal_destroy(context);
    return ok;
}

bool parse_library_value(const struct option *option, const char *text, vicinal_value *value) {
    const vicinal_option_info *info = option->info;
    const uint32_t type = info->type;
    bool is_parsed = true;
    *value = vicinal_text(info->name, text);
    if (type == VICINAL_OPTION_COLUMNS || type == VICINAL_OPTION_LINKS) /* these need the file */
        return *text;
    if (type == VICINAL_OPTION_SWITCH) {
        *value = vicinal_boolean(info->name, !is_on_by_default(info));
    } else if (type == VICINAL_OPTION_INTEGERS ||
               (type == VICINAL_OPTION_DIVISION && strchr(text, ','))) {
        is_parsed = parse_list(text, type == VICINAL_OPTION_INTEGERS, value);
    } else if (type == VICINAL_OPTION_NUMBERS) {
        is_parsed = parse_numbers(text, value);
    } else if (is_size(info)) {
        *value = vicinal_integer(info->name, 0);
        is_parsed = parse_bytes(text, &value->integer);
    } else if (type == VICINAL_OPTION_TEXT || type == VICINAL_OPTION_CHOICE) {
        is_parsed = *text;
    } else {
        *value = single_value(info->name, text);
    }
    return is_parsed && is_accepted(option->library_command, value);
}

static const struct {
    const char *placeholder, *expected; /* a range of whole numbers may stand before the second */
} TYPES[] = {
    [VICINAL_OPTION_SWITCH] = {NULL, ""},
    [VICINAL_OPTION_INTEGER] = {"N", ""},
    [VICINAL_OPTION_SEED] = {"N", "a whole number from 0 to 2^64 - 1"},
    [VICINAL_OPTION_NUMBER] = {"X", "a number that is not negative, such as 0.5 or 1e-8"},
    [VICINAL_OPTION_LEVEL] = {"X", "a number between 0 and 1, such as 0.05"},
    [VICINAL_OPTION_NEIGHBOURS] = {"K", ", or a fraction between 0 and 1"},
    [VICINAL_OPTION_CHOICE] = {"WORD", ""},
    [VICINAL_OPTION_TEXT] = {"NAME", "a name"},
    [VICINAL_OPTION_DIVISION] = {"N|N,N...", "a count such as 10, or lengths such as 300,250,400"},
    [VICINAL_OPTION_INTEGERS] = {"N-N,N...",
                                 "numbers in a list or a range, such as 1-10 or 0,5,10"},
    [VICINAL_OPTION_LINKS] = {"COL:COL,...|NETWORK.json",
                              "sources and targets, such as Fz:Cz,0:3, or a saved network"},
    [VICINAL_OPTION_NUMBERS] = {"X,X...", "numbers that are not negative, such as 1,1,0"},
    [VICINAL_OPTION_COLUMNS] = {"COLS", "columns, such as 0-2,heart"}};

const char *placeholder_of(const vicinal_option_info *info) {
    if (strcmp(info->name, "k") == 0)
        return "K";
    return is_size(info) ? "N[KMG]" : TYPES[info->type].placeholder;
}

struct phrase expected_value(const vicinal_option_info *info) {
    if (is_size(info))
        return (struct phrase){"a size such as 65536, 512M or 2G"};
    struct phrase phrase = {""};
    if (info->type == VICINAL_OPTION_INTEGER || info->type == VICINAL_OPTION_NEIGHBOURS)
        snprintf(phrase.text, sizeof phrase.text,
                 info->most == info->least + 1 ? "%" PRId64 " or %" PRId64
                                               : "a whole number from %" PRId64 " to %" PRId64,
                 info->least, info->most);
    append_text(phrase.text, sizeof phrase.text, TYPES[info->type].expected);
    for (const char *const *word = info->choices; word && *word; word++) {
        append_text(phrase.text, sizeof phrase.text, !*phrase.text ? "" : word[1] ? ", " : " or ");
        append_text(phrase.text, sizeof phrase.text, *word);
    }
    return phrase;
}

void print_library_help(FILE *stream, const vicinal_option_info *info) {
    fprintf(stream, "%s%s", is_on_by_default(info) ? "do not " : "", info->help);
    if (info->type == VICINAL_OPTION_CHOICE)
        fprintf(stream, ": %s", expected_value(info).text);
    else if (info->choices)
        fprintf(stream, ", or %s", info->choices[0]);
    if (info->by_default && info->type != VICINAL_OPTION_SWITCH)
        fprintf(stream, "; by default %s", info->by_default);
}
