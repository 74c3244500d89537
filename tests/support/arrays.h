/* Making and reading the arrays and outputs of a call, in scratch memory. */
#ifndef TESTS_ARRAYS_H
#define TESTS_ARRAYS_H

#include "fixture.h"

typedef enum layout {
    LAYOUT_ROW_MAJOR,
    LAYOUT_COLUMN_MAJOR,
    LAYOUT_REVERSED,    /* negative strides */
    LAYOUT_IN_TABLE,    /* every other column of a wider table */
    LAYOUT_UNALIGNED,   /* in packed records of an odd size */
    LAYOUT_CHUNK_GAPS,  /* from here on with a chunk_stride, so for equal chunks only */
    LAYOUT_CHUNKS_LAST, /* [row][column][chunk] */
    LAYOUT_CHUNKS_REVERSED,
    LAYOUTS
} layout;

/* A view whose values are yet to be set. Whatever lies between them is NaN. */
vicinal_array new_array(vicinal_type type, int64_t rows, int64_t columns, layout order,
                        int64_t chunks);

/* `row` counts through all `chunks`, whose number matters only where there is a chunk_stride. */
double array_value(const vicinal_array *array, int64_t chunks, int64_t row, int64_t column);
void set_array_value(const vicinal_array *array, int64_t chunks, int64_t row, int64_t column,
                     double value);

/* For views without a chunk_stride: some of the rows, and a copy of all rows `times` over. */
vicinal_array rows_of(vicinal_array array, int64_t first, int64_t rows);
vicinal_array repeated(const vicinal_array *array, int64_t times);

/* Filled with garbage, as is the element past its end. */
vicinal_output new_output(vicinal_type type, int64_t capacity);
double output_value(const vicinal_output *output, int64_t index);
void set_output_value(const vicinal_output *output, int64_t index, double value);

/* Two of new_output hold the same bits, and nothing was written past their ends. */
void assert_same_output(const char *name, const vicinal_output *actual,
                        const vicinal_output *expected);

#endif
