#include "read/encoding.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* iconv would do this work, but Windows has none. */
struct encoding {
    const char *name;
    size_t unit_bytes;
    bool is_big_endian;
    const uint16_t *codes_from_0x80; /* of 32 bytes, where those are not their own codes */
};

/* 0 marks a byte that means nothing. */
static const uint16_t WINDOWS_CODES[32] = {
    0x20ac, 0,      0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021, 0x2c6,  0x2030, 0x160,
    0x2039, 0x152,  0,      0x17d,  0,      0,      0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0,      0x17e,  0x178};

static const struct encoding UTF_32LE = {"UTF-32LE", 4, false, NULL};
static const struct encoding UTF_32BE = {"UTF-32BE", 4, true, NULL};
static const struct encoding UTF_16LE = {"UTF-16LE", 2, false, NULL};
static const struct encoding UTF_16BE = {"UTF-16BE", 2, true, NULL};
static const struct encoding WINDOWS_1252 = {"Windows-1252", 1, false, WINDOWS_CODES};
static const struct encoding LATIN_1 = {"Latin-1", 1, false, NULL};

enum { INVALID = 0x110000, HIGH_SURROGATES = 0xd800, LOW_SURROGATES = 0xdc00, SURROGATES = 0x400 };

/* The wide encoding that a byte-order mark, or the zero bytes of ASCII characters, give away. */
static const struct encoding *wide_encoding(const struct file *file) {
    if (file_starts_with(file, "\xff\xfe\0\0", 4))
        return &UTF_32LE;
    if (file_starts_with(file, "\0\0\xfe\xff", 4))
        return &UTF_32BE;
    if (file_starts_with(file, "\xff\xfe", 2))
        return &UTF_16LE;
    if (file_starts_with(file, "\xfe\xff", 2))
        return &UTF_16BE;
    const size_t sample = file->size < 4096 ? file->size : 4096;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < sample; i++)
        zeros[i % 2] += file->bytes[i] == 0;
    if (zeros[0] > sample / 4 && zeros[1] < sample / 8)
        return &UTF_16BE;
    if (zeros[1] > sample / 4 && zeros[0] < sample / 8)
        return &UTF_16LE;
    return NULL;
}

static uint32_t read_unit(const struct file *file, const struct encoding *encoding, size_t *at) {
    const size_t size = encoding->unit_bytes;
    if (file->size - *at < size)
        return INVALID;
    uint32_t unit = 0;
    for (size_t i = 0; i < size; i++)
        unit = unit << 8 |
               (unsigned char)file->bytes[*at + (encoding->is_big_endian ? i : size - 1 - i)];
    *at += size;
    return unit;
}

/* The code of the next character, or at least INVALID. */
static uint32_t read_character(const struct file *file, const struct encoding *encoding,
                               size_t *at) {
    const uint32_t unit = read_unit(file, encoding, at);
    if (encoding->codes_from_0x80 && unit - 0x80 < 32) {
        const uint32_t code = encoding->codes_from_0x80[unit - 0x80];
        return code ? code : INVALID;
    }
    const uint32_t high = unit - HIGH_SURROGATES;
    if (high >= 2 * SURROGATES)
        return unit;
    if (high >= SURROGATES || encoding->unit_bytes != 2)
        return INVALID;
    const uint32_t low = read_unit(file, encoding, at) - LOW_SURROGATES;
    return low < SURROGATES ? 0x10000 + high * SURROGATES + low : INVALID;
}

/* Returns false, and leaves the file as it is, if its bytes are not in the encoding. */
static bool convert_from(struct file *file, const struct encoding *encoding) {
    char *converted = reallocate(NULL, 3 * file->size + 1, 1); /* a byte becomes at most three */
    size_t size = 0;
    for (size_t at = 0; at < file->size;) {
        const uint32_t code = read_character(file, encoding, &at);
        if (code >= INVALID) {
            free(converted);
            return false;
        }
        size += utf8_write(converted + size, code);
    }
    free(file->bytes);
    file->bytes = converted;
    file->size = size;
    return true;
}

bool convert_to_utf8(struct file *file) {
    const struct encoding *wide = wide_encoding(file);
    if (wide && !convert_from(file, wide))
        return FAIL("%s begins as %s text, but is damaged or cut short; save it again as UTF-8",
                    file->name, wide->name);
    if (file_starts_with(file, "\xef\xbb\xbf", 3)) { /* the byte-order mark */
        file->size -= 3;
        memmove(file->bytes, file->bytes + 3, file->size);
    }
    return utf8_is_valid(file->bytes, file->size) || convert_from(file, &WINDOWS_1252) ||
           convert_from(file, &LATIN_1);
}
