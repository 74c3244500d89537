#include "arrays.h"

#include <inttypes.h>
#include <string.h>

enum { NAN_BYTE = 0xFF, GARBAGE_BYTE = 0xA5 };

static int64_t bytes_of(int64_t type) {
    return type == VICINAL_FLOAT64 || type == VICINAL_INT64 ? 8 : 4;
}

static void set_strides(vicinal_array *array, layout order, int64_t chunks) {
    int64_t value = bytes_of(array->type);
    int64_t row = array->columns * value;
    int64_t chunk = array->rows / chunks * row;
    const int64_t strides[LAYOUTS][3] = {
        [LAYOUT_ROW_MAJOR] = {row, value, 0},
        [LAYOUT_COLUMN_MAJOR] = {value, array->rows * value, 0},
        [LAYOUT_REVERSED] = {-row, -value, 0},
        [LAYOUT_IN_TABLE] = {2 * row + value, 2 * value, 0},
        [LAYOUT_UNALIGNED] = {row + 1, value, 0},
        [LAYOUT_CHUNK_GAPS] = {row, value, chunk + 3 * value},
        [LAYOUT_CHUNKS_LAST] = {row * chunks, value * chunks, value},
        [LAYOUT_CHUNKS_REVERSED] = {row, value, -chunk},
    };
    array->row_stride = strides[order][0];
    array->column_stride = strides[order][1];
    array->chunk_stride = chunks > 1 ? strides[order][2] : 0;
}

/* The memory is no larger than the view, so that AddressSanitizer sees a read beside it. */
vicinal_array new_array(vicinal_type type, int64_t rows, int64_t columns, layout order,
                        int64_t chunks) {
    vicinal_array array = {.type = type, .rows = rows, .columns = columns};
    set_strides(&array, order, chunks);
    const int64_t spans[] = {
        array.row_stride * ((array.chunk_stride ? rows / chunks : rows) - 1),
        array.column_stride * (columns - 1),
        array.chunk_stride * (chunks - 1),
    };
    int64_t before = 0;
    int64_t after = bytes_of(type);
    for (int64_t i = 0; i < COUNT_OF(spans); i++) {
        if (spans[i] < 0)
            before -= spans[i];
        else
            after += spans[i];
    }
    char *memory = scratch(before + after, 1);
    memset(memory, NAN_BYTE, (size_t)(before + after));
    array.data = memory + before;
    return array;
}

static char *address_of(const vicinal_array *array, int64_t chunks, int64_t row, int64_t column) {
    int64_t period = array->chunk_stride ? array->rows / chunks : array->rows;
    return (char *)array->data + (row / period * array->chunk_stride +
                                  row % period * array->row_stride + column * array->column_stride);
}

typedef union number {
    double float64;
    float float32;
    int64_t int64;
    int32_t int32;
} number;

static double load(const char *address, int64_t type) {
    number held = {0};
    memcpy(&held, address, (size_t)bytes_of(type));
    switch (type) {
    case VICINAL_FLOAT64:
        return held.float64;
    case VICINAL_FLOAT32:
        return held.float32;
    case VICINAL_INT64:
        return (double)held.int64;
    default:
        return held.int32;
    }
}

static void store(char *address, int64_t type, double value) {
    number held = {.float64 = value};
    if (type == VICINAL_FLOAT32)
        held.float32 = (float)value;
    else if (type == VICINAL_INT64)
        held.int64 = (int64_t)value;
    else if (type == VICINAL_INT32)
        held.int32 = (int32_t)value;
    memcpy(address, &held, (size_t)bytes_of(type));
}

double array_value(const vicinal_array *array, int64_t chunks, int64_t row, int64_t column) {
    return load(address_of(array, chunks, row, column), array->type);
}

void set_array_value(const vicinal_array *array, int64_t chunks, int64_t row, int64_t column,
                     double value) {
    store(address_of(array, chunks, row, column), array->type, value);
}

vicinal_array rows_of(vicinal_array array, int64_t first, int64_t rows) {
    array.data = address_of(&array, 1, first, 0);
    array.rows = rows;
    return array;
}

vicinal_array repeated(const vicinal_array *array, int64_t times) {
    vicinal_array copy =
        new_array(array->type, array->rows * times, array->columns, LAYOUT_ROW_MAJOR, 1);
    for (int64_t row = 0; row < copy.rows; row++)
        for (int64_t column = 0; column < copy.columns; column++)
            set_array_value(&copy, 1, row, column,
                            array_value(array, 1, row % array->rows, column));
    return copy;
}

vicinal_output new_output(vicinal_type type, int64_t capacity) {
    int64_t bytes = (capacity + 1) * bytes_of(type);
    void *memory = memset(scratch(bytes, 1), GARBAGE_BYTE, (size_t)bytes);
    return (vicinal_output){type, capacity, memory};
}

static char *element_of(const vicinal_output *output, int64_t index) {
    return (char *)output->data + index * bytes_of(output->type);
}

double output_value(const vicinal_output *output, int64_t index) {
    return load(element_of(output, index), output->type);
}

void set_output_value(const vicinal_output *output, int64_t index, double value) {
    store(element_of(output, index), output->type, value);
}

void assert_same_output(const char *name, const vicinal_output *actual,
                        const vicinal_output *expected) {
    assert_int_equal(actual->type, expected->type);
    assert_int_equal(actual->capacity, expected->capacity);
    for (int64_t i = 0; expected->data && i <= expected->capacity; i++)
        if (memcmp(element_of(actual, i), element_of(expected, i),
                   (size_t)bytes_of(expected->type)) != 0)
            FAIL("%s[%" PRId64 "] of %" PRId64 " is %.17g, not %.17g", name, i, expected->capacity,
                 output_value(actual, i), output_value(expected, i));
}
