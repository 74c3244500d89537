/* The steps that most commands share: read the file, call the library, write results. */
#ifndef CLI_CALL_H
#define CLI_CALL_H

#include "arguments/settings.h"
#include "base/texts.h"
#include "command/long_table.h"
#include "write/progress.h"
#include "write/results.h"

struct call {
    vicinal_context *context;
    struct settings *settings; /* the file may add chunks or trials */
    size_t list_count;         /* how many of the command's arrays the table holds */
    struct table table;
    struct long_table parts;
    struct texts channels; /* the names of the chosen columns, if it is an analysis */
    double *times;         /* of the rows; NULL if the table has none */
    int64_t chunks;
    vicinal_report report;
    struct progress_bar bar;
    double start_seconds;
};

/* Reads the file into `table`. The call is to be freed after a failure too. */
bool call_read(struct call *call);
void call_free(struct call *call);

/* The columns that one list of a table's request chose. */
vicinal_array table_variable(const struct table *table, size_t list);

/* The call's `channels`, as the option "names". */
vicinal_value names_of(const struct call *call);

/* A new string, by which results name a column. */
char *name_or_number(const struct columns *columns, size_t column);

/* The user names the file's columns, but the library numbers the chosen ones. This replaces the
 * text of a list by a new array of those places. */
bool find_places(struct call *call, vicinal_value *list);

/* Runs the command on the table, the settings' arguments and any further ones. It shows the
 * progress, and prints the error or the warnings. */
bool call_by_name(struct call *call, const vicinal_value *further, size_t further_count,
                  vicinal_value **result);

#endif
