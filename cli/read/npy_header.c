#include "read/npy_header.h"

#include "base/number.h"

#include <string.h>

/* What is left of the header, which is a Python dictionary. */
struct scanner {
    const char *at;
    const char *end;
};

static void skip_spaces(struct scanner *scanner) {
    while (scanner->at < scanner->end && (*scanner->at == ' ' || *scanner->at == '\n'))
        scanner->at++;
}

static bool take(struct scanner *scanner, const char *token) {
    skip_spaces(scanner);
    const size_t length = strlen(token);
    if ((size_t)(scanner->end - scanner->at) < length || memcmp(scanner->at, token, length) != 0)
        return false;
    scanner->at += length;
    return true;
}

static bool take_string(struct scanner *scanner, struct excerpt *string) {
    if (!take(scanner, "'") && !take(scanner, "\""))
        return false;
    const char *close = memchr(scanner->at, scanner->at[-1], (size_t)(scanner->end - scanner->at));
    if (!close)
        return false;
    *string = excerpt_of(scanner->at, (size_t)(close - scanner->at));
    scanner->at = close + 1;
    return true;
}

static bool take_length(struct scanner *scanner, uint64_t *length) {
    skip_spaces(scanner);
    const char *first = scanner->at;
    for (*length = 0; scanner->at < scanner->end && is_digit(*scanner->at); scanner->at++) {
        if (*length > UINT64_MAX / 10 - 1)
            return false;
        *length = 10 * *length + (uint64_t)(*scanner->at - '0');
    }
    const bool found = scanner->at > first;
    take(scanner, "L"); /* Python 2's long integers */
    return found;
}

static bool take_shape(struct scanner *scanner, struct npy_header *header) {
    if (!take(scanner, "("))
        return false;
    for (header->axes = 0; !take(scanner, ")"); header->axes++) {
        uint64_t length = 0;
        if (!take_length(scanner, &length))
            return false;
        if (header->axes < NPY_MAX_AXES)
            header->shape[header->axes] = length;
        take(scanner, ",");
    }
    return true;
}

/* Leaves `type` as "[...]" for a structured type, whose description is a list. */
static bool take_dictionary(struct scanner *scanner, struct npy_header *header,
                            struct excerpt *type) {
    bool has_type = false;
    bool has_order = false;
    bool has_shape = false;
    if (!take(scanner, "{"))
        return false;
    while (!take(scanner, "}")) {
        struct excerpt key;
        if (!take_string(scanner, &key) || !take(scanner, ":"))
            return false;
        bool ok = false;
        if (strcmp(key.text, "descr") == 0) {
            if (take(scanner, "[")) {
                *type = (struct excerpt){"[...]"};
                return true;
            }
            ok = has_type = take_string(scanner, type);
        } else if (strcmp(key.text, "fortran_order") == 0) {
            header->fortran_order = take(scanner, "True");
            ok = has_order = header->fortran_order || take(scanner, "False");
        } else if (strcmp(key.text, "shape") == 0) {
            ok = has_shape = take_shape(scanner, header);
        }
        if (!ok)
            return false;
        take(scanner, ",");
    }
    return has_type && has_order && has_shape;
}

static bool parse_type(struct npy_header *header, const char *type) {
    if (type[0] && strchr("<>|=", type[0])) {
        header->is_swapped = type[0] == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<');
        type++;
    }
    struct scanner size = {type + (type[0] != '\0'), type + strlen(type)};
    uint64_t bytes = 0;
    if (!take_length(&size, &bytes) || size.at != size.end)
        return false;
    header->kind = type[0];
    header->item_size = (size_t)bytes;
    const bool is_word = bytes == 2 || bytes == 4 || bytes == 8;
    if (header->kind == 'f')
        return is_word || bytes == sizeof(long double);
    if (header->kind == 'i' || header->kind == 'u')
        return is_word || bytes == 1;
    return header->kind == 'b' && bytes == 1;
}

static bool find_dictionary(const struct file *file, struct scanner *scanner) {
    const unsigned char *bytes = (const unsigned char *)file->bytes;
    const size_t version_at = strlen(NPY_MAGIC);
    const size_t length_at = version_at + 2;
    if (file->size < length_at + 4 || bytes[version_at] < 1 || bytes[version_at] > 3)
        return false;
    const size_t start = length_at + (bytes[version_at] == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t i = start; i > length_at; i--)
        length = length << 8 | bytes[i - 1];
    if (length > file->size - start)
        return false;
    *scanner = (struct scanner){file->bytes + start, file->bytes + start + length};
    return true;
}

bool read_npy_header(struct npy_header *header, const struct file *file) {
    *header = (struct npy_header){0};
    struct scanner scanner;
    struct excerpt type = {""};
    if (!find_dictionary(file, &scanner) || !take_dictionary(&scanner, header, &type))
        return FAIL("%s: the .npy header is damaged or of an unknown version; save the array again",
                    file->name);
    header->data_offset = (size_t)(scanner.end - file->bytes);
    if (!parse_type(header, type.text))
        return FAIL("%s holds the type %s; save a plain array of real numbers or integers",
                    file->name, type.text);
    if (header->axes < 1 || header->axes > NPY_MAX_AXES)
        return FAIL(
            "%s has %zu axes; save it as [rows], [rows, columns] or [chunks, rows, columns]",
            file->name, header->axes);
    return true;
}
