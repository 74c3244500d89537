#include "read/npy.h"

#include "base/memory.h"
#include "read/npy_header.h"

#include <math.h>
#include <string.h>

struct axis {
    size_t length;
    size_t stride; /* in bytes */
};

struct array {
    struct npy_header header;
    const char *data;
    struct axis chunks;
    struct axis rows;
    struct axis columns;
};

static double from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 0x1f;
    const int fraction = bits & 0x3ff;
    if (exponent == 0x1f)
        return NAN;
    const double magnitude =
        exponent ? ldexp(0x400 + fraction, exponent - 25) : ldexp(fraction, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

static double load(const struct npy_header *header, const char *bytes) {
    const size_t size = header->item_size;
    union {
        char bytes[sizeof(long double)];
        float f32;
        double f64;
        long double longest;
    } item = {{0}};
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        item.bytes[i] = bytes[header->is_big_endian == HOST_IS_BIG_ENDIAN ? i : size - 1 - i];
        bits = bits << 8 | (unsigned char)bytes[header->is_big_endian ? i : size - 1 - i];
    }
    if (header->kind == 'i') {
        const uint64_t sign = (uint64_t)1 << (8 * size - 1) % 64;
        return (double)(int64_t)((bits ^ sign) - sign);
    }
    if (header->kind != 'f')
        return (double)bits;
    if (size == 2)
        return from_half((uint16_t)bits);
    return size == 4 ? item.f32 : size == 8 ? item.f64 : (double)item.longest;
}

/* Gives every array three axes, and checks that the file holds exactly its items. */
static bool lay_out(struct array *array, const struct file *file) {
    const struct npy_header *header = &array->header;
    struct axis axes[NPY_MAX_AXES] = {{1, 0}, {1, 0}, {1, 0}};
    const size_t first = header->axes == NPY_MAX_AXES ? 0 : 1;
    size_t bytes = header->item_size;
    bool overflows = false;
    for (size_t i = 0; i < header->axes; i++) {
        const size_t axis = header->fortran_order ? i : header->axes - 1 - i;
        if (header->shape[axis] == 0)
            return FAIL("%s holds an empty array", file->name);
        axes[first + axis] = (struct axis){(size_t)header->shape[axis], bytes};
        overflows |= __builtin_mul_overflow(bytes, header->shape[axis], &bytes);
    }
    const size_t present = file->size - header->data_offset;
    if (overflows || bytes > present)
        return FAIL("%s is cut short: its shape needs more than the %zu bytes of data that it has",
                    file->name, present);
    if (bytes < present)
        return FAIL("%s has %zu bytes after its array; save one array a file", file->name,
                    present - bytes);
    array->chunks = axes[0];
    array->rows = axes[1];
    array->columns = axes[2];
    array->data = file->bytes + header->data_offset;
    return check_column_count(array->columns.length, file->name);
}

static bool copy_rows(struct table *table, const struct array *array, const char *file_name) {
    const bool is_float32 = array->header.kind == 'f' && array->header.item_size == sizeof(float);
    const size_t rows = array->chunks.length * array->rows.length;
    table->type = is_float32 ? VICINAL_FLOAT32 : VICINAL_FLOAT64;
    table->rows = (int64_t)rows;
    table->chunks = array->header.axes == NPY_MAX_AXES ? (int64_t)array->chunks.length : 0;
    table->values =
        allocate(rows, table->selection.count * (is_float32 ? sizeof(float) : sizeof(double)));
    for (size_t row = 0, to = 0; row < rows; row++) {
        const char *from = array->data + row / array->rows.length * array->chunks.stride +
                           row % array->rows.length * array->rows.stride;
        for (size_t i = 0; i < table->selection.count; i++, to++) {
            const size_t column = table->selection.columns[i];
            const double value = load(&array->header, from + column * array->columns.stride);
            if (!isfinite(value))
                return FAIL("%s, row %zu, column %zu: the value is NaN or infinite; fill it in or "
                            "remove the row",
                            file_name, row, column);
            if (is_float32)
                ((float *)table->values)[to] = (float)value;
            else
                ((double *)table->values)[to] = value;
        }
    }
    return true;
}

bool read_npy(struct table *table, const struct file *file, const struct table_request *request) {
    struct array array;
    if (!read_npy_header(&array.header, file) || !lay_out(&array, file))
        return false;
    table->columns.count = array.columns.length;
    return select_columns(&table->selection, &table->columns, request->lists, request->list_count,
                          file->name) &&
           copy_rows(table, &array, file->name);
}
