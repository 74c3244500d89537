/* Runs the readers on bytes in memory. */
#ifndef TESTS_CLI_READING_H
#define TESTS_CLI_READING_H

#include "read/table.h"

struct reading {
    bool ok;
    struct table table;
    char *messages;
};

/* `columns` is one list, or NULL for all. The file is called "file". */
struct reading read_bytes(const void *bytes, size_t size, const char *columns,
                          struct table_format format);
void reading_free(struct reading *reading);

/* Counted row after row. */
double value_at(const struct table *table, size_t index);

#endif
