#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "arguments/settings.h"

/* A command's help, or the whole program's if there is no command. A hint, after a mistake in the
 * arguments, only says where to find the options. */
void print_help(FILE *stream, struct command command, bool is_hint);

/* The same as a man page, in roff. */
void print_man_page(FILE *stream, struct command command);

#endif
