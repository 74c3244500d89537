#include "read/text.h"

#include "base/label.h"
#include "base/memory.h"
#include "read/cells.h"
#include "read/ends.h"
#include "read/heading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    struct cell_reader cells;
    struct record record;
    size_t capacity; /* of the table, in rows */
    struct table_ends ends;
    size_t empty_row;    /* the first line of separators only */
    size_t pending_rows; /* such lines since the last row */
    size_t commented_rows;
    size_t first_commented_row;
    size_t blank_line; /* the first blank line between two rows */
};

static struct place place_of(const struct reader *reader, size_t column) {
    return (struct place){reader->record.start.line, column, reader->record.cells[column]};
}

static bool fail_ragged(const struct cell_reader *cells, const struct record *record) {
    const size_t count = record->count;
    const size_t width = cells->dialect->width;
    return FAIL("%s, line %zu, column %zu: the row has %zu cell%s, but the others have %zu, "
                "separated by %s; %s",
                cells->file_name, record->start.line, count < width ? count : width, count,
                plural(count), width, separator_name(cells->dialect->separator),
                cells->table->rows ? "correct it, put # before it, or leave it out with --lines"
                                   : "correct it, or pass over titles with --skip");
}

/* Two stray quotes would make one cell of all the rows between them. */
static bool check_spanning_cells(const struct reader *reader) {
    for (size_t column = 0; column < reader->record.count; column++) {
        const struct cell cell = reader->record.cells[column];
        if (!memchr(cell.text, '\n', cell.length) && !memchr(cell.text, '\r', cell.length))
            continue;
        size_t separators = 0;
        for (size_t i = 0; i < cell.length; i++)
            separators += cell.text[i] == cell.separator;
        if (has_digit(cell) && separators + 1 >= reader->record.count)
            return reject(&reader->cells, place_of(reader, column),
                          "is one quoted cell, but looks like rows; remove its quotes or its "
                          "line breaks");
    }
    return true;
}

/* Returns its room, and takes it to lie where the current record does. */
static double *add_row(struct reader *reader) {
    struct table *table = reader->cells.table;
    const size_t count = table->selection.count;
    const size_t row = (size_t)table->rows++;
    table->values = reserve(table->values, &reader->capacity, row + 1, count * sizeof(double));
    if (row < END_ROWS)
        reader->ends.first[row] = reader->record.start;
    reader->ends.last[row % END_ROWS] = reader->record.start;
    return (double *)table->values + row * count;
}

static bool read_row(struct reader *reader) {
    struct table *table = reader->cells.table;
    const struct selection *chosen = &table->selection;
    double *row = add_row(reader);
    for (; reader->pending_rows > 0; reader->pending_rows--, row = add_row(reader))
        for (size_t i = 0; i < chosen->count; i++)
            row[i] = NAN;
    read_time(&table->times, (size_t)table->rows - 1, &reader->record);
    for (size_t i = 0; i < chosen->count; i++)
        if (!read_cell(&reader->cells, place_of(reader, chosen->columns[i]), &row[i]))
            return false;
    const struct cell last = reader->record.cells[chosen->columns[chosen->count - 1]];
    keep_label(reader->cells.format->labels, row[chosen->count - 1], last.text, last.length);
    return true;
}

/* Where rows begin with a label, #f00 or %change could be one. */
static bool read_comment(struct reader *reader) {
    const struct record *record = &reader->record;
    const struct dialect *dialect = reader->cells.dialect;
    const struct table *table = reader->cells.table;
    if (record->count != dialect->width || count_cells(record, CELL_NUMBER) == 0)
        return true;
    const struct cell first = record->cells[0];
    const bool has_values = is_numeric_column(dialect, 0) || table->columns.holds_dates[0];
    if ((table->is_discrete[0] || !has_values) && strchr("#%", first.text[-1]))
        return FAIL("%s, line %zu: could be a comment, or a row whose label is \"%s\"; put a space "
                    "after the %c, or give --no-comments",
                    reader->cells.file_name, record->start.line,
                    excerpt_of(first.text - 1, first.length + 1).text, first.text[-1]);
    if (table->rows > 0 && reader->commented_rows++ == 0)
        reader->first_commented_row = record->start.line;
    return true;
}

static bool read_record(struct reader *reader, size_t next_line) {
    const struct record *record = &reader->record;
    const struct cell_reader *cells = &reader->cells;
    if (record->is_comment)
        return read_comment(reader);
    /* Spreadsheets leave lines of separators below a table. Within it, one is a missing row. */
    if (record->cells[0].length == 0 && !record->cells[0].quoted && filled_cells(record) == 0) {
        reader->empty_row = reader->empty_row ? reader->empty_row : record->start.line;
        reader->pending_rows++;
        return true;
    }
    const struct place gap = {reader->empty_row, cells->table->selection.columns[0], {.text = ""}};
    if (reader->empty_row && !cells->format->allows_missing)
        return reject(cells, gap, "is missing, like all of its row; fill it in or remove the row");
    if (record->count != cells->dialect->width)
        return fail_ragged(cells, record);
    reader->ends.last_line = next_line - 1;
    return (next_line == record->start.line + 1 || check_spanning_cells(reader)) &&
           read_row(reader);
}

/* Starts above the first row, since a comment there may be a row as well. */
static bool read_rows(struct reader *reader, struct cursor cursor, struct cursor first_row) {
    struct cell_reader *cells = &reader->cells;
    const struct selection *chosen = &cells->table->selection;
    for (size_t i = 0; i < chosen->count && !cells->decimal; i++)
        cells->decimal = cells->dialect->columns[chosen->columns[i]].decimal;
    for (size_t line = cursor.line;
         next_record(&cursor, cells->dialect->separator, &reader->record); line = cursor.line) {
        /* A spreadsheet saves an empty cell of a lone column as a blank line. */
        const bool may_be_cells = cells->dialect->width == 1 && cells->table->rows;
        if (may_be_cells && cells->format->allows_missing)
            reader->pending_rows += reader->record.start.line - line;
        else if (may_be_cells && reader->record.start.line > line && !reader->blank_line)
            reader->blank_line = line;
        const bool is_heading =
            reader->record.start.at < first_row.at && !reader->record.is_comment;
        if (!is_heading && !read_record(reader, cursor.line))
            return false;
    }
    if (reader->blank_line)
        say_note("%s: left out blank lines, the first at line %zu; are they missing values?",
                 cells->file_name, reader->blank_line);
    if (reader->commented_rows)
        say_note("%s: left out %zu row%s marked as a comment, the first at line %zu",
                 cells->file_name, reader->commented_rows, plural(reader->commented_rows),
                 reader->first_commented_row);
    return cells->table->rows || FAIL("%s has no rows below its header", cells->file_name);
}

static struct cursor start_of_text(struct file *file, const struct table_format *format) {
    enum { DOS_END_OF_FILE = 0x1a };
    if (file->size > 0 && file->bytes[file->size - 1] == DOS_END_OF_FILE)
        file->size--;
    file->bytes[file->size] = '\n';
    struct cursor cursor = {file->bytes, file->bytes + file->size + 1, 1, format->has_no_comments};
    if (format->lines.last)
        cursor.end = cursor_at_line(cursor, format->lines.last + 1).at;
    return cursor_at_line(cursor, (size_t)format->skip + 1);
}

bool read_text(struct table *table, struct file *file, const struct table_request *request) {
    const struct table_format *format = &request->format;
    const struct cursor start = start_of_text(file, format);
    struct cursor cursor = start;
    struct dialect dialect = {0};
    struct reader reader = {
        .cells = {file->name, &dialect, format, table, .decimal = format->decimal}};
    if (format->axes[0] && (format->axes[0] != SAMPLES_AXIS || format->axes[2]))
        return FAIL("%s is a text table, whose --axes can only be samples,channels", file->name);
    table->type = VICINAL_FLOAT64;
    const bool ok =
        find_dialect(&dialect, cursor, request, file->name) &&
        read_heading(&table->columns, &cursor, &dialect, format, file->name) &&
        table_select(table, request, file->name) &&
        read_rows(&reader, format->lines.first ? cursor : start, cursor) &&
        check_marks(&reader.cells) &&
        (format->role == RADIUS_FILE || /* a line too many shows in the number of radii */
         check_ends(&reader.ends, table, &dialect, format, file->name));
    record_free(&reader.record);
    free(dialect.columns);
    return ok;
}
