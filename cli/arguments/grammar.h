/* The commands and their options, as tables that both the parser and --help read. */
#ifndef CLI_GRAMMAR_H
#define CLI_GRAMMAR_H

#include "arguments/option.h"
#include "arguments/settings.h"

struct command_text {
    const char *name;
    const char *usage;
    const char *summary;
    const char *result;
};

extern const struct command_text COMMAND_TEXTS[COMMANDS];

struct option_set options_of_command(enum command command);

#endif
