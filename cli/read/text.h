#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include "read/file.h"
#include "read/table.h"

/* The file is UTF-8. */
bool read_text(struct table *table, struct file *file, const struct table_request *request);

#endif
