#include "arguments/option.h"

#include "arguments/library_values.h"
#include "arguments/values.h"

#include <string.h>

enum { HELP_COLUMN = 28 };

static bool is_named(const struct option *option, const char *name) {
    for (const char *at = option->names; at && *at; at += strspn(at, ", ")) {
        const size_t length = strcspn(at, ",");
        if (length == strlen(name) && memcmp(at, name, length) == 0)
            return true;
        at += length;
    }
    return false;
}

static const struct option *find_option(struct option_set options, const char *name) {
    for (size_t i = 0; i < options.count; i++) {
        const struct option *option = &options.table[i];
        if (is_named(option, name))
            return option;
    }
    return NULL;
}

bool is_option(const struct option_parser *parser, const char *word) {
    return !parser->options_ended && word[0] == '-' && word[1] != '\0';
}

bool take_option(struct option_parser *parser, const char *word) {
    parser->options_ended = strcmp(word, "--") == 0;
    if (parser->options_ended)
        return true;
    const bool is_long = word[1] == '-';
    const size_t length = is_long ? strcspn(word, "=") : 2;
    const char *value = word[length] ? word + length + is_long : NULL;
    const struct excerpt name = excerpt_of(word, length);
    const struct option *option = find_option(parser->options, name.text);
    if (!option)
        return FAIL("%s has no option %s", parser->options.command_name, name.text);
    bool *given = &parser->given[option - parser->options.table];
    if (*given && !parser->options.last_wins)
        return FAIL("%s is given twice", name.text);
    *given = true;
    if (!option->placeholder && value)
        return FAIL("%s takes no value", name.text);
    if (option->placeholder && !value) {
        if (parser->next == parser->end || strncmp(*parser->next, "--", 2) == 0)
            return FAIL("%s needs a value: %s %s", name.text, name.text, option->placeholder);
        value = *parser->next++;
    }
    return set_option(parser->settings, option, name.text, value);
}

bool is_given(const struct option_parser *parser, const char *name) {
    const struct option *option = find_option(parser->options, name);
    return option && parser->given[option - parser->options.table];
}

void print_option_help(FILE *stream, const struct option *option) {
    if (option->kind == LIBRARY)
        print_library_help(stream, option->info);
    else
        fprintf(stream, "%s%s", option->kind == CHOICE ? list_choices(option).text : "",
                option->help);
    fputc('\n', stream);
}

static void print_option(FILE *stream, const struct option *option) {
    int width = fprintf(stream, "  %s", option->names);
    if (option->placeholder)
        width += fprintf(stream, " %s", option->placeholder);
    if (width >= HELP_COLUMN) {
        fputc('\n', stream);
        width = 0;
    }
    fprintf(stream, "%*s", HELP_COLUMN - width, "");
    print_option_help(stream, option);
}

void print_options(FILE *stream, struct option_set options) {
    for (size_t i = 0; i < options.count; i++) {
        if (options.table[i].kind == HEADING)
            fprintf(stream, "\n%s\n", options.table[i].help);
        else
            print_option(stream, &options.table[i]);
    }
}
