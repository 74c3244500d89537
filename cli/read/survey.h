/* Finds a text table's separator and width from its first lines. */
#ifndef CLI_SURVEY_H
#define CLI_SURVEY_H

#include "read/records.h"
#include "read/table.h"

/* What the first lines look like when one separator splits them. A row is a line that holds a
 * number and has the commonest count of cells. */
struct survey {
    size_t rows;
    size_t most_numbers; /* in one row */
    size_t full_rows;    /* that have so many, which a title with a number in it seldom has */
    size_t first_line;
    size_t width;
    size_t filled;   /* the width without last columns that are always empty */
    size_t *numbers; /* for each column, the rows that have a number in it */
    size_t *fractions;
    char separator;
    bool has_names;         /* the line above the rows is as wide as they are */
    bool has_decimal_comma; /* one that cannot separate thousands */
    bool has_comma_in_word;
    bool has_fused_numbers; /* a cell such as "1 2", which another separator would split */
    bool has_half_number;   /* a cell such as "05" or "-0", which no one writes for an integer */
};

bool survey_table(struct survey *survey, struct cursor start, const struct table_request *request,
                  const char *file_name);
void survey_free(struct survey *survey);

bool is_numeric_column(const struct survey *survey, size_t column);

/* Whether a header could have as many cells as this record. */
bool spans_columns(const struct survey *survey, const struct record *record);

const char *separator_name(char separator);

#endif
