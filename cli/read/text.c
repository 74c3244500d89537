#include "read/text.h"

#include "base/memory.h"
#include "base/number.h"
#include "read/ends.h"
#include "read/heading.h"

#include <math.h>
#include <string.h>

struct place {
    size_t line; /* 0 for nowhere */
    size_t column;
    struct cell cell;
};

/* How the selected cells use one decimal mark. */
struct mark_use {
    struct place first;
    bool is_certain; /* in some cell the mark cannot be a thousands separator */
};

enum { HAS_WHOLE = 1, HAS_MARK = 2 };

struct reader {
    const char *file_name;
    const struct dialect *dialect;
    struct table *table;
    int64_t decimal; /* the mark that the user names, or 0 */
    bool allows_missing;
    size_t capacity; /* of the table, in rows */
    struct record record;
    struct mark_use points;
    struct mark_use commas;
    unsigned char marks[MAX_TABLE_COLUMNS]; /* HAS_ flags for each chosen column */
    struct table_ends ends;
    size_t empty_row;    /* the first line of separators only */
    size_t pending_rows; /* such lines since the last row */
    size_t commented_rows;
    size_t first_commented_row;
    size_t blank_line; /* the first blank line between two rows */
};

static bool fail_at(const struct reader *reader, struct place place, const char *problem) {
    const struct columns *columns = &reader->table->columns;
    const char *name = place.column < columns->count ? column_name(columns, place.column) : NULL;
    return FAIL("%s, line %zu, column %zu%s%s%s: \"%s\" %s", reader->file_name, place.line,
                place.column, name ? " (" : "", name ? excerpt_of(name, strlen(name)).text : "",
                name ? ")" : "", excerpt_of(place.cell.text, place.cell.length).text, problem);
}

static struct place place_of(const struct reader *reader, size_t column) {
    return (struct place){reader->record.start.line, column, reader->record.cells[column]};
}

static bool fail_cell(const struct reader *reader, size_t column) {
    const struct place place = place_of(reader, column);
    const enum cell_kind kind = kind_of(place.cell);
    if (kind == CELL_NUMBER)
        return fail_at(reader, place, "is too large for float64; correct it");
    if (kind != CELL_WORD && reader->allows_missing)
        return fail_at(reader, place, "is infinite; correct it, or write NA");
    if (kind != CELL_WORD)
        return fail_at(reader, place,
                       "is missing or not finite; fill it in or remove the row, or for an estimate "
                       "give --missing drop");
    if (reader->dialect->numbers[column] == 0)
        return fail_at(reader, place,
                       "is not a number, nor are the cells below it; choose other columns, remove "
                       "units and thousands separators, or name labels with --discrete");
    return fail_at(reader, place,
                   "is not a number; correct it, without units or thousands separators, or leave "
                   "the line out with # or --lines");
}

static bool fail_ragged(const struct reader *reader) {
    const size_t count = reader->record.count;
    const size_t width = reader->dialect->width;
    return FAIL("%s, line %zu, column %zu: the row has %zu cell%s, but the others have %zu, "
                "separated by %s; %s",
                reader->file_name, reader->record.start.line, count < width ? count : width, count,
                plural(count), width, separator_name(reader->dialect->separator),
                reader->table->rows ? "correct it, put # before it, or leave it out with --lines"
                                    : "correct it, or pass over titles with --skip");
}

/* Two stray quotes would make one cell of all the rows between them. */
static bool check_spanning_cells(const struct reader *reader) {
    for (size_t column = 0; column < reader->record.count; column++) {
        const struct cell cell = reader->record.cells[column];
        if (!memchr(cell.text, '\n', cell.length) && !memchr(cell.text, '\r', cell.length))
            continue;
        size_t separators = 0;
        bool has_digit = false;
        for (size_t i = 0; i < cell.length; i++) {
            separators += cell.text[i] == reader->dialect->separator;
            has_digit |= is_digit(cell.text[i]);
        }
        if (has_digit && separators + 1 >= reader->dialect->width)
            return fail_at(reader, place_of(reader, column),
                           "is one quoted cell, but looks like rows; remove its quotes or its "
                           "line breaks");
    }
    return true;
}

/* A word of a discrete column becomes its hash, in the 53 bits that a double holds. */
static bool read_other_cell(const struct reader *reader, size_t chosen, double *value) {
    const struct cell cell = reader->record.cells[reader->table->selection.columns[chosen]];
    const enum cell_kind kind = kind_of(cell);
    uint64_t hash = 0;
    for (size_t i = 0; i < cell.length; i++)
        hash = (hash ^ hash >> 29 ^ (unsigned char)cell.text[i]) * UINT64_C(0x9e3779b97f4a7c15);
    *value = kind == CELL_WORD ? (double)(hash >> 11) : NAN;
    return kind == CELL_WORD ? reader->table->is_discrete[chosen]
                             : reader->allows_missing && kind != CELL_NUMBER &&
                                   !cell_is(cell, "inf|-inf|+inf|infinity|-infinity");
}

/* Returns its room, and takes it to lie where the current record does. */
static double *add_row(struct reader *reader) {
    struct table *table = reader->table;
    const size_t count = table->selection.count;
    table->values =
        reserve(table->values, &reader->capacity, (size_t)table->rows + 1, count * sizeof(double));
    if (table->rows < END_ROWS)
        reader->ends.first[table->rows] = reader->record.start;
    reader->ends.last[table->rows % END_ROWS] = reader->record.start;
    return (double *)table->values + (size_t)table->rows++ * count;
}

static bool read_row(struct reader *reader) {
    const struct table *table = reader->table;
    const size_t count = table->selection.count;
    double *row = add_row(reader);
    for (; reader->pending_rows > 0; reader->pending_rows--, row = add_row(reader))
        for (size_t i = 0; i < count; i++)
            row[i] = NAN;
    for (size_t i = 0; i < count; i++) {
        const size_t column = table->selection.columns[i];
        const struct cell *cell = &reader->record.cells[column];
        struct number number;
        if (!parse_number(cell->text, cell->length, &number) || isinf(number.value)) {
            if (!read_other_cell(reader, i, &row[i]))
                return fail_cell(reader, column);
            continue;
        }
        if (number.may_group && reader->decimal && number.mark != reader->decimal) {
            number.value = round(1000 * number.value); /* the mark separates thousands */
        } else if (number.mark) {
            struct mark_use *use = number.mark == '.' ? &reader->points : &reader->commas;
            use->is_certain |= !number.may_group;
            use->first = use->first.line ? use->first : place_of(reader, column);
        }
        row[i] = number.value;
        reader->marks[i] |= number.mark ? HAS_MARK : number.value != 0 ? HAS_WHOLE : 0;
    }
    return true;
}

static bool read_record(struct reader *reader, size_t next_line) {
    const struct record *record = &reader->record;
    if (record->is_comment) {
        const bool was_row =
            record->count == reader->dialect->width && count_cells(record, CELL_NUMBER) > 0;
        if (was_row && reader->commented_rows++ == 0)
            reader->first_commented_row = record->start.line;
        return true;
    }
    /* Spreadsheets leave lines of separators below a table. Within it, one is a missing row. */
    if (record->cells[0].length == 0 && !record->cells[0].quoted && filled_cells(record) == 0) {
        reader->empty_row = reader->empty_row ? reader->empty_row : record->start.line;
        reader->pending_rows++;
        return true;
    }
    if (reader->empty_row && !reader->allows_missing)
        return fail_at(
            reader,
            (struct place){reader->empty_row, reader->table->selection.columns[0], {"", 0, false}},
            "is missing, like all of its row; fill it in or remove the row");
    if (record->count != reader->dialect->width)
        return fail_ragged(reader);
    reader->ends.last_line = next_line - 1;
    return (next_line == record->start.line + 1 || check_spanning_cells(reader)) &&
           read_row(reader);
}

static bool check_marks(const struct reader *reader) {
    const struct mark_use *points = &reader->points;
    const struct mark_use *commas = &reader->commas;
    if (reader->decimal) {
        const struct place other = reader->decimal == '.' ? commas->first : points->first;
        return !other.line ||
               fail_at(reader, other,
                       "does not have the mark that --decimal names; remove thousands separators");
    }
    if (points->first.line && commas->first.line)
        return fail_at(reader,
                       points->first.line > commas->first.line ? points->first : commas->first,
                       "and other cells mix points and commas; use one decimal mark, and no "
                       "thousands separators");
    const bool comma_file = reader->dialect->has_decimal_comma;
    if (commas->first.line && !commas->is_certain && !comma_file)
        return fail_at(reader, commas->first,
                       "could have a decimal comma or a thousands separator; give --decimal comma "
                       "or --decimal point");
    if (points->first.line && !points->is_certain && comma_file)
        return fail_at(reader, points->first,
                       "could have a thousands separator, as other columns have decimal commas; "
                       "give --decimal point or --decimal comma");
    /* Only beside whole numbers, as with 980 and 1.020, is a thousands separator likely. */
    const bool is_mixed = memchr(reader->marks, HAS_MARK | HAS_WHOLE, sizeof reader->marks);
    if (is_mixed && points->first.line && !points->is_certain && reader->dialect->separator != ',')
        warn_of_input("thousands_separator",
                      "%s, line %zu: the point of \"%s\" is read as a decimal one, but could "
                      "separate thousands; give --decimal comma if it does, or --decimal point",
                      reader->file_name, points->first.line,
                      excerpt_of(points->first.cell.text, points->first.cell.length).text);
    return true;
}

static bool read_rows(struct reader *reader, struct cursor cursor) {
    for (size_t line = cursor.line;
         next_record(&cursor, reader->dialect->separator, &reader->record); line = cursor.line) {
        /* A spreadsheet saves an empty cell of a lone column as a blank line. */
        const bool may_be_cells = reader->dialect->width == 1 && reader->table->rows;
        if (may_be_cells && reader->allows_missing)
            reader->pending_rows += reader->record.start.line - line;
        else if (may_be_cells && reader->record.start.line > line && !reader->blank_line)
            reader->blank_line = line;
        if (!read_record(reader, cursor.line))
            return false;
    }
    if (reader->blank_line)
        say_note("%s: left out blank lines, the first at line %zu; are they missing values?",
                 reader->file_name, reader->blank_line);
    if (reader->commented_rows)
        say_note("%s: left out %zu row%s marked as a comment, the first at line %zu",
                 reader->file_name, reader->commented_rows, plural(reader->commented_rows),
                 reader->first_commented_row);
    return reader->table->rows || FAIL("%s has no rows below its header", reader->file_name);
}

static struct cursor start_of_text(struct file *file, const struct table_format *format) {
    enum { DOS_END_OF_FILE = 0x1a };
    if (file->size > 0 && file->bytes[file->size - 1] == DOS_END_OF_FILE)
        file->size--;
    file->bytes[file->size] = '\n';
    struct cursor cursor = {file->bytes, file->bytes + file->size + 1, 1};
    if (format->lines.last)
        cursor.end = cursor_at_line(cursor, format->lines.last + 1).at;
    return cursor_at_line(cursor, (size_t)format->skip + 1);
}

bool read_text(struct table *table, struct file *file, const struct table_request *request) {
    const struct table_format *format = &request->format;
    struct cursor cursor = start_of_text(file, format);
    struct dialect dialect = {0};
    struct reader reader = {.file_name = file->name,
                            .dialect = &dialect,
                            .table = table,
                            .decimal = format->decimal,
                            .allows_missing = format->allows_missing};
    if (format->axes[0])
        return FAIL("--axes is for .npy files, but %s is a text table", file->name);
    table->type = VICINAL_FLOAT64;
    const bool ok = find_dialect(&dialect, cursor, request, file->name) &&
                    read_heading(&table->columns, &cursor, &dialect, format, file->name) &&
                    table_select(table, request, file->name) && read_rows(&reader, cursor) &&
                    check_marks(&reader) &&
                    check_ends(&reader.ends, table, &dialect, format, file->name);
    record_free(&reader.record);
    dialect_free(&dialect);
    return ok;
}
