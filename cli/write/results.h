/* A command's results, and their forms as text, CSV, .npy and JSON. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "write/json.h"

/* One kind of result: numbers, integers, texts, or one text for all rows. Empty if none is set. */
struct field {
    const char *heading; /* in a table; numbered from 1 if the field is a matrix */
    const char *key;     /* in JSON */
    int64_t rows;
    int64_t width;          /* 0 for one value a row, as opposed to a matrix of one column */
    int64_t columns_before; /* that earlier commands wrote; the headings count on from them */
    double *numbers;
    int64_t *integers;
    char **texts; /* not for JSON or .npy */
    const char *text;
};

/* Fields side by side. The first gives the number of rows. */
struct result_table {
    const struct field *fields;
    size_t count;
};

static inline int64_t field_columns(const struct field *field) {
    if (!field->numbers && !field->integers && !field->texts && !field->text)
        return 0;
    return field->width ? field->width : 1;
}

/* Writes the values separated by tabs, without a header. */
void write_text(FILE *stream, struct result_table results);

/* Writes CSV or TSV, with a header, and texts in quotes. */
void write_table(FILE *stream, struct result_table results, char separator);

/* Writes one array and leaves the texts out: int64 if all fields are integers, else float64. */
void write_npy(FILE *stream, struct result_table results);

void write_json_field(struct json *json, const struct field *field);

#endif
