#include "time/column.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <vicinal.h>

struct time_column find_time_column(const struct columns *columns) {
    for (size_t column = 0; columns->holds_dates && column < columns->count; column++)
        if (columns->holds_dates[column])
            return (struct time_column){.exists = true, column};
    for (size_t column = 0; columns->names && column < columns->count; column++) {
        const char *name = columns->names[column];
        if (vicinal_role_of_column(name, NULL) == VICINAL_COLUMN_TIME)
            return (struct time_column){.exists = true,
                                        column,
                                        .is_named_date =
                                            strncasecmp(name, "date", strlen("date")) == 0};
    }
    return (struct time_column){0};
}

static const struct date UNKNOWN = {{NAN, NAN, NAN}, true};

static struct date date_of_number(const struct time_column *times, struct cell cell,
                                  double number) {
    struct date date = {{number, number, number}, true};
    if (!times->is_named_date ||
        (cell.length != strlen("20240131") && cell.length != strlen("202401")))
        return date;
    char text[16];
    snprintf(text, sizeof text, "%.4s-%.2s-%.2s", cell.text, cell.text + 4,
             cell.length > 6 ? cell.text + 6 : "01");
    return parse_date(text, strlen(text), &date) ? date : UNKNOWN;
}

static struct date date_in(const struct record *record, const struct time_column *times) {
    const size_t column = times->column;
    const struct cell *cell = &record->cells[column];
    struct number number;
    if (parse_cell(*cell, &number))
        return date_of_number(times, *cell, number.value);
    struct date date, clock;
    if (!parse_date(cell->text, cell->length, &date))
        return UNKNOWN;
    if (column + 1 < record->count && parse_date(cell[1].text, cell[1].length, &clock))
        for (size_t order = 0; order < DATE_ORDERS && date.has_day && !clock.has_day; order++)
            date.seconds[order] += clock.seconds[order];
    return date;
}

void read_time(struct time_column *times, size_t row, const struct record *record) {
    if (!times->exists || times->column >= record->count)
        return;
    times->rows = reserve(times->rows, &times->capacity, row + 1, sizeof *times->rows);
    for (; times->count <= row; times->count++)
        times->rows[times->count] = (struct row_time){UNKNOWN, record->start.line};
    times->rows[row].date = date_in(record, times);
}
