#include "shell/completion.h"

#include "arguments/grammar.h"
#include "arguments/help.h"

#include <string.h>

static void print_choices(FILE *stream, const struct option *option) {
    if (option->kind == LIBRARY)
        for (const char *const *word = option->info->choices; word && *word; word++)
            fprintf(stream, "%s\t\n", *word);
    for (const struct choice *choice = option->choices; choice && choice->name; choice++)
        fprintf(stream, "%s\t\n", choice->name);
}

/* An option may have several names, such as "-o, --output". */
static void complete_option(FILE *stream, const struct option *option, const char *previous,
                            const char *last) {
    for (const char *name = option->names; name && *name; name += strspn(name, ", ")) {
        const size_t length = strcspn(name, ",");
        if (*last == '-') {
            fprintf(stream, "%.*s\t", (int)length, name);
            print_option_help(stream, option);
        } else if (strlen(previous) == length && memcmp(previous, name, length) == 0) {
            print_choices(stream, option);
        }
        name += length;
    }
}

void print_completions(FILE *stream, char **words, int count) {
    if (count < 2) {
        for (int64_t i = 0; command_at(i).info; i++)
            fprintf(stream, "%s\t%s\n", command_at(i).info->name, command_at(i).info->help);
        return;
    }
    struct settings settings = {.command = command_named(words[0])};
    if (!settings.command.info)
        return;
    struct grammar grammar;
    const struct option_set options = make_grammar(&grammar, &settings);
    for (size_t i = 0; i < options.count; i++)
        complete_option(stream, &options.table[i], words[count - 2], words[count - 1]);
}
