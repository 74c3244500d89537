#include "read/encoding.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The wide encoding that a byte-order mark, or the zero bytes of ASCII characters, give away. */
static const char *wide_encoding(const struct file *file) {
    if (file_starts_with(file, "\xff\xfe\0\0", 4))
        return "UTF-32LE";
    if (file_starts_with(file, "\0\0\xfe\xff", 4))
        return "UTF-32BE";
    if (file_starts_with(file, "\xff\xfe", 2))
        return "UTF-16LE";
    if (file_starts_with(file, "\xfe\xff", 2))
        return "UTF-16BE";
    const size_t sample = file->size < 4096 ? file->size : 4096;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < sample; i++)
        zeros[i % 2] += file->bytes[i] == 0;
    if (zeros[0] > sample / 4 && zeros[1] < sample / 8)
        return "UTF-16BE";
    if (zeros[1] > sample / 4 && zeros[0] < sample / 8)
        return "UTF-16LE";
    return NULL;
}

/* Returns false, and leaves the file as it is, if its bytes are not in the encoding. */
static bool convert_from(struct file *file, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t room = 3 * file->size; /* a byte becomes at most three of UTF-8 */
    size_t left = file->size;
    char *converted = reallocate(NULL, room + 1, 1);
    char *from = file->bytes;
    char *to = converted;
    const bool ok = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    free(ok ? file->bytes : converted);
    if (ok) {
        file->bytes = converted;
        file->size = (size_t)(to - converted);
    }
    return ok;
}

bool convert_to_utf8(struct file *file) {
    const char *wide = wide_encoding(file);
    if (wide && !convert_from(file, wide))
        return FAIL("%s begins as %s text, but is damaged or cut short; save it again as UTF-8",
                    file->name, wide);
    if (file_starts_with(file, "\xef\xbb\xbf", 3)) { /* the byte-order mark */
        file->size -= 3;
        memmove(file->bytes, file->bytes + 3, file->size);
    }
    return utf8_is_valid(file->bytes, file->size) || convert_from(file, "WINDOWS-1252") ||
           convert_from(file, "ISO-8859-1") ||
           FAIL("%s is in an unknown encoding; save it as UTF-8", file->name);
}
