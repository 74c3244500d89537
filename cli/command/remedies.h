/* The library's messages name options as the call by name does. This names them by their flags. */
#ifndef CLI_REMEDIES_H
#define CLI_REMEDIES_H

#include "arguments/settings.h"
#include "read/columns.h"

/* Release it with free. A word that is the name of one of the columns stays as it is. */
char *with_flags(const char *message, const struct settings *settings,
                 const struct columns *columns);

#endif
