#ifndef CLI_PARSE_H
#define CLI_PARSE_H

#include "arguments/settings.h"

/* `words` follow the program's name. The settings are to be freed after a failure too. */
bool parse_arguments(struct settings *settings, char **words, int count);

#endif
