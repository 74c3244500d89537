/* A column that only numbers or times the rows would be a channel with links to all that drifts. */
#ifndef CLI_TIME_COUNTERS_H
#define CLI_TIME_COUNTERS_H

#include "read/table.h"

/* `place` is among the chosen columns. One that is named as discrete is a channel. */
vicinal_column_role role_of_column(const struct table *table, size_t place);

/* Takes a table of which all columns are chosen as one list, and leaves those out, with a note. */
void leave_out_counters(struct table *table, const char *file_name);

#endif
