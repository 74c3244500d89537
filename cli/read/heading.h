/* Tells a text table's titles and header from its rows. */
#ifndef CLI_HEADING_H
#define CLI_HEADING_H

#include "read/dialect.h"

/* Moves the cursor to the first row, and fills `columns`. */
bool read_heading(struct columns *columns, struct cursor *cursor, const struct dialect *dialect,
                  const struct table_format *format, const char *file_name);

#endif
