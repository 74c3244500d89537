#include "read/npy_header.h"

#include "base/memory.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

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
        header->shape[header->axes % NPY_MAX_AXES] = strtoull(text, &rest, 10);
    return opens && *text == ')';
}

static bool parse_type(struct npy_header *header, const char *type) {
    header->is_big_endian = *type == '>' || (*type != '<' && HOST_IS_BIG_ENDIAN);
    type += *type && strchr("<>|=", *type);
    char *rest = NULL;
    const size_t bytes = header->item_size = strtoul(type + (*type != '\0'), &rest, 10);
    const bool is_word = bytes == 2 || bytes == 4 || bytes == 8;
    header->kind = *type;
    if (header->kind == 'f')
        return !*rest && (is_word || bytes == sizeof(long double));
    if (header->kind == 'i' || header->kind == 'u')
        return !*rest && (is_word || bytes == 1);
    return !*rest && header->kind == 'b' && bytes == 1;
}

bool read_npy_header(struct npy_header *header, const struct file *file) {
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
    if (header->axes < 1 || header->axes > NPY_MAX_AXES)
        return FAIL(
            "%s has %zu axes; save it as [rows], [rows, columns] or [chunks, rows, columns]",
            file->name, header->axes);
    return true;
}
