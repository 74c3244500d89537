/* A long table holds several trials or subjects, and has columns whose labels say which. */
#ifndef CLI_LONG_TABLE_H
#define CLI_LONG_TABLE_H

#include "arguments/settings.h"

struct subject {
    char *label;
    int64_t first_row, rows;
    int64_t first_trial, trials;
};

/* Subjects and trials are in the order in which they first appear. */
struct long_table {
    struct subject *subjects; /* NULL without a column of subjects */
    int64_t subject_count;
    int64_t *trial_lengths; /* those of all subjects; NULL without either column */
    int64_t trial_count;
};

/* Reads the table, brings together the rows of each subject and trial, and leaves their columns out
 * of the choice. A command on a whole table also knows those columns by their names. Both tables
 * are to be freed after a failure too. */
bool long_table_read(struct long_table *parts, struct table *table, const struct settings *settings,
                     struct table_request request);

void long_table_free(struct long_table *parts);

#endif
