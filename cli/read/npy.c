#include "read/npy.h"

#include "base/label.h"
#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

struct npy_header {
    char kind;        /* 'f', 'i', 'u' or 'b' */
    size_t item_size; /* in bytes */
    bool is_big_endian;
    bool fortran_order;
    size_t axes;
    uint64_t shape[MAX_AXES];
    size_t data_offset;
};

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

/* The header is a Python dictionary. Returns it as a new string, or NULL if it is cut short. */
static char *copy_dictionary(const struct file *file, size_t *data_offset) {
    const unsigned char *bytes = (const unsigned char *)file->bytes;
    const size_t version_at = strlen(NPY_MAGIC);
    const size_t length_at = version_at + 2;
    if (file->size < length_at + 4 || bytes[version_at] < 1 || bytes[version_at] > 3)
        return NULL;
    const size_t start = length_at + (bytes[version_at] == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t i = start; i > length_at; i--)
        length = length << 8 | bytes[i - 1];
    *data_offset = start + length;
    return length <= file->size - start ? memcpy(allocate(length + 1, 1), bytes + start, length)
                                        : NULL;
}

/* The text from a key's value on, without an opening quote; "" if there is no such key. */
static const char *value_of(const char *dictionary, const char *key) {
    const char *at = dictionary ? strstr(dictionary, key) : NULL;
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": \n") : "";
}

static struct excerpt first_word(const char *text) {
    return *text == '[' ? (struct excerpt){"[...]"} : excerpt_of(text, strcspn(text, "'\", }\n"));
}

static bool parse_shape(struct npy_header *header, const char *text) {
    const bool opens = *text == '(';
    text += opens;
    /* Python 2 writes an L after a long integer. */
    for (char *rest; is_digit(*(text += strspn(text, "L, \n"))); text = rest, header->axes++)
        header->shape[header->axes % MAX_AXES] = strtoull(text, &rest, 10);
    return opens && *text == ')';
}

static bool parse_type(struct npy_header *header, const char *type) {
    header->is_big_endian = *type == '>' || (*type != '<' && HOST_IS_BIG_ENDIAN);
    type += *type && strchr("<>|=", *type);
    char *rest = NULL;
    const size_t bytes = header->item_size = strtoul(type + (*type != '\0'), &rest, 10);
    const bool is_usual = bytes == 2 || bytes == 4 || bytes == 8;
    header->kind = *type;
    if (header->kind == 'f')
        return !*rest && (is_usual || bytes == sizeof(long double));
    if (header->kind == 'i' || header->kind == 'u')
        return !*rest && (is_usual || bytes == 1);
    return !*rest && header->kind == 'b' && bytes == 1;
}

static bool read_header(struct npy_header *header, const struct file *file) {
    *header = (struct npy_header){0};
    char *dictionary = copy_dictionary(file, &header->data_offset);
    const struct excerpt type = first_word(value_of(dictionary, "descr"));
    const struct excerpt order = first_word(value_of(dictionary, "fortran_order"));
    const bool has_shape = parse_shape(header, value_of(dictionary, "shape"));
    free(dictionary);
    header->fortran_order = strcmp(order.text, "True") == 0;
    const bool has_order = header->fortran_order || strcmp(order.text, "False") == 0;
    /* A structured type is a list, whose own names could be taken for the keys. */
    if (type.text[0] != '[' && !(type.text[0] && has_order && has_shape))
        return FAIL("%s: the .npy header is damaged or of an unknown version; save the array again",
                    file->name);
    if (!parse_type(header, type.text))
        return FAIL("%s holds the type %s; save a plain array of real numbers or integers",
                    file->name, type.text);
    if (header->axes < 1 || header->axes > MAX_AXES)
        return FAIL(
            "%s has %zu axes; save it as [rows], [rows, columns] or [chunks, rows, columns]",
            file->name, header->axes);
    return true;
}

static double from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 0x1f;
    const int fraction = bits & 0x3ff;
    const double magnitude =
        exponent ? ldexp(0x400 + fraction, exponent - 25) : ldexp(fraction, -24);
    return exponent == 0x1f ? (fraction ? NAN : INFINITY) : bits >> 15 ? -magnitude : magnitude;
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

/* For each of the file's axes, which of chunks, rows and columns it is. */
static bool place_axes(size_t places[MAX_AXES], size_t count, const enum axis_role *roles,
                       const char *file_name) {
    size_t named = 0;
    for (size_t i = 0; i < MAX_AXES; i++) {
        named += roles[i] != NO_AXIS;
        places[i] = !roles[0] ? i + (count < MAX_AXES)
                              : (size_t)(roles[i] >= SAMPLES_AXIS) + (roles[i] == CHANNELS_AXIS);
    }
    return !named || named == count ||
           FAIL("--axes names %zu, but %s has %zu", named, file_name, count);
}

/* Gives every array three axes, and checks that the file holds exactly its items. */
static bool lay_out(struct array *array, const struct file *file, const enum axis_role *roles) {
    const struct npy_header *header = &array->header;
    struct axis axes[MAX_AXES] = {{1, 0}, {1, 0}, {1, 0}};
    size_t places[MAX_AXES];
    if (!place_axes(places, header->axes, roles, file->name))
        return false;
    size_t bytes = header->item_size;
    bool overflows = false;
    for (size_t i = 0; i < header->axes; i++) {
        const size_t axis = header->fortran_order ? i : header->axes - 1 - i;
        if (header->shape[axis] == 0)
            return FAIL("%s holds an empty array", file->name);
        axes[places[axis]] = (struct axis){(size_t)header->shape[axis], bytes};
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
    return true;
}

static bool copy_rows(struct table *table, const struct array *array, struct table_format format,
                      const char *file_name) {
    const bool is_float32 = array->header.kind == 'f' && array->header.item_size == sizeof(float);
    const size_t rows = array->chunks.length * array->rows.length;
    table->type = is_float32 ? VICINAL_FLOAT32 : VICINAL_FLOAT64;
    table->rows = (int64_t)rows;
    table->chunks = array->chunks.stride ? (int64_t)array->chunks.length : 0;
    table->values =
        allocate(rows, table->selection.count * (is_float32 ? sizeof(float) : sizeof(double)));
    for (size_t row = 0, to = 0; row < rows; row++) {
        const char *from = array->data + row / array->rows.length * array->chunks.stride +
                           row % array->rows.length * array->rows.stride;
        for (size_t i = 0; i < table->selection.count; i++, to++) {
            const size_t column = table->selection.columns[i];
            const char *item = from + column * array->columns.stride;
            double value = load(&array->header, item);
            /* float64 would join labels this large. */
            if (table->is_discrete[column] && array->header.kind != 'f' && fabs(value) >= 0x1p53)
                value = code_of_bytes(item, array->header.item_size);
            if (isinf(value) || (isnan(value) && !format.allows_missing))
                return FAIL("%s, row %zu, column %zu: the value is NaN or infinite; fill it in or "
                            "remove the row%s",
                            file_name, row, column,
                            isnan(value) && format.can_drop ? ", or give --missing drop" : "");
            if (is_float32)
                ((float *)table->values)[to] = (float)value;
            else
                ((double *)table->values)[to] = value;
        }
    }
    return true;
}

bool read_npy(struct table *table, const struct file *file, const struct table_request *request) {
    if (request->format.lines.first)
        return FAIL("--lines is for text tables, but %s is a .npy file", file->name);
    struct array array;
    if (!read_header(&array.header, file) || !lay_out(&array, file, request->format.axes))
        return false;
    table->columns.count = array.columns.length;
    return table_select(table, request, file->name) &&
           copy_rows(table, &array, request->format, file->name);
}
