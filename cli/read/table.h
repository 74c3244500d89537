/* Reads chosen columns of a text table or a .npy file. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "time/column.h"

#include <vicinal.h>

/* Lines of a file, counted from 1 and including both ends. An end that is 0 is not given. */
struct line_range {
    size_t first, last;
};

enum axis_role { NO_AXIS, CHUNKS_AXIS, TRIALS_AXIS, SAMPLES_AXIS, CHANNELS_AXIS };

enum { MAX_AXES = 3 };

/* What the user says about a file. Zero means: find out. */
struct table_format {
    int64_t separator;             /* ',', ';', '\t', or ' ' for any run of spaces and tabs */
    int64_t decimal;               /* '.' or ',' */
    int64_t skip;                  /* lines to pass over first */
    struct line_range lines;       /* the lines that hold the rows */
    const char *discrete;          /* the columns that hold classes, which may be words */
    const char *missing_words;     /* with commas between; they replace the usual ones */
    struct labels *labels;         /* if not NULL, it gets those of the last chosen column */
    bool allows_missing;           /* missing cells are then NaN */
    bool can_drop;                 /* the command has --missing, which a message can advise */
    enum axis_role axes[MAX_AXES]; /* of a .npy file */
    bool has_header;
    bool has_no_header;
    bool has_no_comments;
    bool needs_times;
    enum { POINTS_FILE, QUERY_FILE, RADIUS_FILE } role;
};

struct table_request {
    const char *path; /* "-" for standard input */
    struct table_format format;
    const char *const *lists; /* a list of columns for each variable; NULL stands for all */
    size_t list_count;
};

struct table {
    struct columns columns;
    struct selection selection;
    bool *is_discrete; /* [column] */
    vicinal_type type;
    void *values;             /* [row][selected column] */
    struct time_column times; /* without rows unless they are needed */
    int64_t rows;
    int64_t chunks; /* the length of a .npy file's axis of chunks or trials, else 0 */
};

/* The table is to be freed after a failure too. */
bool table_read(struct table *table, const struct table_request *request);
bool table_read_stream(struct table *table, const struct table_request *request, FILE *stream);
void table_free(struct table *table);

/* For the readers, once the table has its columns. */
bool table_select(struct table *table, const struct table_request *request, const char *file_name);

#endif
