/* Options as rows of a table, which both the parser and --help read. `vicinal` and `vicinal-bench`
 * each have a table, and a struct of settings that it fills.
 *
 * getopt_long would take any abbreviation, so that each new option could break somebody's script.
 */
#ifndef CLI_OPTION_H
#define CLI_OPTION_H

#include "arguments/names.h"
#include "base/message.h"

enum value_kind {
    HEADING, /* not an option, but the title of those that follow */
    SWITCH,
    TEXT,
    POSITIVE,
    NATURAL,
    REAL, /* not negative */
    CHOICE,
    CUSTOM, /* read by the option's own syntax */
    LIBRARY /* a row of the library's table; its field is a vicinal_value */
};

struct syntax {
    bool (*parse)(const char *text, void *field);
    const char *expected; /* completes "--option takes ..." */
};

struct option {
    const char *names; /* with their dashes, separated by ", " */
    const char *placeholder;
    enum value_kind kind;
    bool is_required;
    size_t offset; /* of the option's field in the settings */
    size_t size;
    const char *help; /* follows the list of choices, if there is one */
    const struct choice *choices;
    const struct syntax *syntax;
    const char *choices_of; /* the library's option whose choices these are, if there is no list */
    const vicinal_option_info *info;
    const char *library_command; /* one that takes `info` */
};

#define OPTION_FIELD(type, name) .offset = offsetof(type, name), .size = sizeof((type *)0)->name

enum { MAX_OPTIONS = 96 };

struct option_set {
    const struct option *table;
    size_t count;
    const char *command_name;
    bool last_wins; /* otherwise an option that is given twice is an error */
};

struct option_parser {
    struct option_set options;
    void *settings;
    char **next; /* the words that are left */
    char **end;
    bool given[MAX_OPTIONS];
    bool options_ended; /* by "--" */
};

/* Whether the word is for take_option, as opposed to an operand such as a file. */
bool is_option(const struct option_parser *parser, const char *word);

/* Sets the option's field. The value is attached, as in --theiler=5 and -k4, or is the next word.
 */
bool take_option(struct option_parser *parser, const char *word);

bool is_given(const struct option_parser *parser, const char *name);

/* One line: what the option does, its choices and its default. */
void print_option_help(FILE *stream, const struct option *option);

void print_options(FILE *stream, struct option_set options);

#endif
