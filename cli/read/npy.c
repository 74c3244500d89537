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

union item {
    unsigned char bytes[sizeof(long double)];
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
    long double longest;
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

static double value_of(const union item *item, char kind, size_t size) {
    switch (size) {
    case 1:
        return kind == 'i' ? (double)item->i8 : (double)item->u8;
    case 2:
        if (kind == 'f')
            return from_half(item->u16);
        return kind == 'i' ? (double)item->i16 : (double)item->u16;
    case 4:
        if (kind == 'f')
            return item->f32;
        return kind == 'i' ? (double)item->i32 : (double)item->u32;
    case 8:
        if (kind == 'f')
            return item->f64;
        return kind == 'i' ? (double)item->i64 : (double)item->u64;
    default:
        return (double)item->longest;
    }
}

static double load(const struct npy_header *header, const char *bytes) {
    const size_t size = header->item_size;
    union item item = {{0}};
    if (header->is_swapped)
        for (size_t i = 0; i < size; i++)
            item.bytes[i] = (unsigned char)bytes[size - 1 - i];
    else
        memcpy(item.bytes, bytes, size);
    return value_of(&item, header->kind, size);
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

static bool copy_row(struct table *table, const struct array *array, size_t row, const char *from,
                     const char *file_name) {
    const struct selection *selection = &table->selection;
    for (size_t i = 0; i < selection->count; i++) {
        const size_t column = selection->columns[i];
        const double value = load(&array->header, from + column * array->columns.stride);
        if (!isfinite(value))
            return FAIL("%s, row %zu, column %zu: the value is NaN or infinite; fill it in or "
                        "remove the row",
                        file_name, row, column);
        if (table->type == VICINAL_FLOAT32)
            ((float *)table->values)[row * selection->count + i] = (float)value;
        else
            ((double *)table->values)[row * selection->count + i] = value;
    }
    return true;
}

static bool copy_rows(struct table *table, const struct array *array, const char *file_name) {
    const bool is_float32 = array->header.kind == 'f' && array->header.item_size == sizeof(float);
    const size_t rows = array->chunks.length * array->rows.length;
    table->type = is_float32 ? VICINAL_FLOAT32 : VICINAL_FLOAT64;
    table->rows = (int64_t)rows;
    table->chunks = array->header.axes == NPY_MAX_AXES ? (int64_t)array->chunks.length : 0;
    table->values =
        allocate(rows, table->selection.count * (is_float32 ? sizeof(float) : sizeof(double)));
    for (size_t chunk = 0; chunk < array->chunks.length; chunk++) {
        const char *from = array->data + chunk * array->chunks.stride;
        for (size_t row = 0; row < array->rows.length; row++)
            if (!copy_row(table, array, chunk * array->rows.length + row,
                          from + row * array->rows.stride, file_name))
                return false;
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
