/* The commands and their options, for both the parser and --help: the library's tables, and what
 * the program adds to them. */
#ifndef CLI_GRAMMAR_H
#define CLI_GRAMMAR_H

#include "arguments/settings.h"

/* Its `info` is NULL beyond the last. */
struct command command_at(int64_t index);

/* Its `info` is NULL if there is no such command. */
struct command command_named(const char *name);

struct flag {
    char text[48];
};

/* The flag for one of the library's names: -k, --max-lag. */
struct flag flag_of(const char *name);

struct grammar {
    struct option rows[MAX_OPTIONS];
    size_t count;
    struct flag flags[MAX_OPTIONS]; /* the names of those rows that are made from the library's */
    size_t flag_count;
};

/* Lists the options of the settings' command, and gives the settings a null argument for each of
 * the library's. The set points into the grammar. */
struct option_set make_grammar(struct grammar *grammar, struct settings *settings);

#endif
