/* The column that says when each row of a text table was taken. */
#ifndef CLI_TIME_COLUMN_H
#define CLI_TIME_COLUMN_H

#include "read/columns.h"
#include "read/records.h"
#include "time/date.h"

#include <stdint.h>

struct row_time {
    struct date date; /* NaN if the row has none; a number counts as so many seconds */
    size_t line;
};

struct time_column {
    bool exists;
    size_t column;
    bool is_named_date; /* its numbers may then be dates, such as 20240131 */
    bool is_certain;    /* It is no measurement, even if its numbers go up and down. */
    struct row_time *rows;
    size_t count, capacity;
};

/* The first column of dates, or else the first whose name says that it is the time. */
struct time_column find_time_column(const struct columns *columns);

/* Reads the date or the number. A time of day in the next column is added to a date. Rows
 * that were passed over get no time. */
void read_time(struct time_column *times, size_t row, const struct record *record);

#endif
