#include "read/cells.h"

#include "base/label.h"

#include <math.h>
#include <string.h>

#define INFINITIES "inf,-inf,+inf,infinity,-infinity"

enum { HAS_WHOLE = 1, HAS_MARK = 2 };

bool reject(const struct cell_reader *reader, struct place place, const char *problem) {
    const struct columns *columns = &reader->table->columns;
    const char *name = place.column < columns->count ? column_name(columns, place.column) : NULL;
    return FAIL("%s, line %zu, column %zu%s%s%s: \"%s\" %s", reader->file_name, place.line,
                place.column, name ? " (" : "", name ? excerpt_of(name, strlen(name)).text : "",
                name ? ")" : "", excerpt_of(place.cell.text, place.cell.length).text, problem);
}

static bool read_missing(const struct cell_reader *reader, struct place place, double *value) {
    const char *problem =
        reader->format->can_drop
            ? "is missing or not finite; fill it in, give --missing drop, or see --missing-words"
            : "is missing or not finite; fill it in or remove the row";
    *value = NAN;
    return reader->format->allows_missing || reject(reader, place, problem);
}

static bool read_class(const struct cell_reader *reader, struct place place, double *value) {
    *value = code_of_label(place.cell.text, place.cell.length);
    if (reader->format->missing_words || kind_of(place.cell) != CELL_MISSING)
        return true;
    if (!cell_is(place.cell, "none,-," INFINITIES))
        return read_missing(reader, place, value);
    return !reader->format->allows_missing ||
           reject(reader, place,
                  "could be a class or a missing value; list what is missing, as in "
                  "--missing-words NA, and all else is a class");
}

static bool read_no_number(const struct cell_reader *reader, struct place place, double *value) {
    if (cell_is(place.cell, INFINITIES) && reader->format->can_drop)
        return reject(reader, place, "is infinite; correct it, or write NA");
    if (kind_of(place.cell) == CELL_MISSING && !reader->format->missing_words)
        return read_missing(reader, place, value);
    return reject(reader, place,
                  reader->dialect->columns[place.column].numbers == 0
                      ? "is not a number, nor are the cells below it; choose other columns, "
                        "remove units, or name labels with --discrete"
                      : "is not a number; correct it, without units, or leave the line out with "
                        "# or --lines");
}

bool read_cell(struct cell_reader *reader, struct place place, double *value) {
    const char *missing_words = reader->format->missing_words;
    if (place.cell.length == 0 || (missing_words && cell_is(place.cell, missing_words)))
        return read_missing(reader, place, value);
    if (reader->table->is_discrete[place.column])
        return read_class(reader, place, value);
    struct number number;
    if (!parse_cell(place.cell, &number))
        return read_no_number(reader, place, value);
    if (number.may_group && reader->decimal && number.mark != reader->decimal) {
        number.value = round(1000 * number.value); /* the mark separates thousands */
    } else if (number.mark) {
        struct mark_use *use = number.mark == '.' ? &reader->points : &reader->commas;
        use->is_certain |= !number.may_group;
        use->first = use->first.line ? use->first : place;
    }
    reader->spellings[place.column] |= number.mark ? HAS_MARK : number.value != 0 ? HAS_WHOLE : 0;
    *value = number.value;
    return isfinite(*value) || reject(reader, place, "is too large for float64; correct it");
}

bool check_marks(const struct cell_reader *reader) {
    const struct mark_use *points = &reader->points;
    const struct mark_use *commas = &reader->commas;
    const struct place other = reader->format->decimal == '.' ? commas->first : points->first;
    if (reader->format->decimal)
        return !other.line || reject(reader, other, "does not have the mark that --decimal names");
    if (points->first.line && commas->first.line)
        return reject(reader,
                      points->first.line > commas->first.line ? points->first : commas->first,
                      "and other cells mix points and commas; use one decimal mark, and name it "
                      "with --decimal");
    /* A point is doubted only beside decimal commas, or beside whole numbers: 980 and 1.020. */
    const bool has_commas = reader->dialect->has_decimal_comma;
    const bool is_mixed = reader->dialect->separator != ',' &&
                          memchr(reader->spellings, HAS_MARK | HAS_WHOLE, sizeof reader->spellings);
    const struct mark_use *use = points->first.line ? points : commas;
    const bool is_doubtful = use == points ? has_commas || is_mixed : !has_commas;
    return !use->first.line || use->is_certain || !is_doubtful ||
           reject(reader, use->first,
                  "could have a decimal mark or a thousands separator; say which is the decimal "
                  "mark, with --decimal point or --decimal comma");
}
