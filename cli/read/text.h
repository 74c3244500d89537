#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include "read/file.h"
#include "read/table.h"

/* Reads the rows of a text table, whose bytes are UTF-8 by now. */
bool read_text(struct table *table, struct file *file, const struct table_request *request);

#endif
