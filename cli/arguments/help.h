#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "arguments/settings.h"

/* A command's help, or the whole program's if `command` is COMMANDS. */
void print_help(FILE *stream, enum command command);

/* Says where to find help, after a mistake in the arguments. */
void print_help_hint(enum command command);

#endif
