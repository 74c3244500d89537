#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "arguments/grammar.h"

/* Parses `text` into the option's field. `name` is the option as the user spelled it. */
bool set_option(struct settings *settings, const struct option *option, const char *name,
                const char *text);

struct choices_text {
    char text[96];
};

/* "a, b or c" */
struct choices_text list_choices(const struct choice *choices);

#endif
