#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "arguments/settings.h"

/* For COMMANDS, of the whole program. */
void print_help(FILE *stream, enum command command);

/* What follows a mistake in the arguments. */
void print_help_hint(enum command command);

#endif
