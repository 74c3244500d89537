/* Reads chosen columns of a text table or a .npy file. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "read/columns.h"

#include <stdint.h>
#include <vicinal.h>

/* Lines of a file, counted from 1 and including both ends. An end that is 0 is not given. */
struct line_range {
    size_t first, last;
};

/* What the user says about a text file. Zero means: find out. */
struct table_format {
    int64_t separator;       /* ',', ';', '\t', or ' ' for any run of spaces and tabs */
    int64_t decimal;         /* '.' or ',' */
    int64_t skip;            /* lines to pass over first */
    struct line_range lines; /* the lines that hold the rows */
    bool has_header;
    bool has_no_header;
    bool is_side_file; /* a file of queries or radii, to which --lines does not apply */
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
    vicinal_type type;
    void *values; /* [row][selected column] */
    int64_t rows;
    int64_t chunks; /* the first axis of a three-dimensional .npy file, else 0 */
};

/* Whether the path is "-". It may be NULL. */
bool is_standard_stream(const char *path);

/* The table is to be freed after a failure too. */
bool table_read(struct table *table, const struct table_request *request);
bool table_read_stream(struct table *table, const struct table_request *request, FILE *stream);
void table_free(struct table *table);

/* The columns that one list of the request chose. */
vicinal_array table_variable(const struct table *table, size_t list);

#endif
