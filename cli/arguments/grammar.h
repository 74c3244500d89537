/* The commands and their options, as tables that both the parser and --help read. */
#ifndef CLI_GRAMMAR_H
#define CLI_GRAMMAR_H

#include "arguments/names.h"
#include "arguments/settings.h"

struct command_text {
    const char *name;
    const char *usage;
    const char *summary;
    const char *result;
};

extern const struct command_text COMMAND_TEXTS[COMMANDS];

enum value_kind {
    HEADING, /* not an option, but the title of those that follow */
    SWITCH,
    TEXT,
    POSITIVE,
    NATURAL,
    INTEGER,
    SEED,
    BYTES,
    REAL, /* not negative */
    CHOICE,
    DIVISION
};

struct option {
    const char *names; /* with their dashes, separated by ", " */
    const char *placeholder;
    unsigned commands; /* a bit for each that takes it */
    enum value_kind kind;
    size_t offset; /* of its field in the settings */
    size_t size;
    const char *help; /* follows the list of choices, if there is one */
    const struct choice *choices;
    unsigned required; /* a bit for each command that needs it */
};

enum { MAX_OPTIONS = 64 };

extern const struct option OPTIONS[];
extern const size_t OPTION_COUNT;

static inline bool has_command(unsigned commands, enum command command) {
    return commands >> command & 1;
}

#endif
