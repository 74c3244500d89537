#include "read/file.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>

/* Shorter than the longest line, so only a line that crosses blocks can be too long. */
enum { BLOCK_BYTES = 1 << 18 };

bool file_starts_with(const struct file *file, const char *bytes, size_t count) {
    return file->size >= count && memcmp(file->bytes, bytes, count) == 0;
}

bool file_is_npy(const struct file *file) {
    return file_starts_with(file, NPY_MAGIC, strlen(NPY_MAGIC));
}

static bool check_kind(const struct file *file) {
    static const struct {
        const char *magic;
        const char *advice;
    } foreign[] = {
        {"PK\x03\x04", "a zip archive, such as .xlsx or .npz; save one table as CSV or .npy"},
        {"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
        {"\x1f\x8b", "compressed; pipe it through zcat and give - as the file"},
        {"\x89HDF", "an HDF5 file; save one table as CSV or .npy"},
        {"MATLAB 5.0 MAT", "a MAT-file; save the matrix with writematrix"},
        {"MATLAB 7.3 MAT", "a MAT-file; save the matrix with writematrix"},
    };
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        if (file_starts_with(file, foreign[i].magic, strlen(foreign[i].magic)))
            return FAIL("%s is %s", file->name, foreign[i].advice);
    return true;
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static size_t line_number_at(const struct file *file, size_t offset) {
    size_t feeds = 0;
    size_t returns = 0;
    for (size_t i = 0; i < offset; i++) {
        feeds += file->bytes[i] == '\n';
        returns += file->bytes[i] == '\r';
    }
    return 1 + (feeds > returns ? feeds : returns);
}

/* Follows the line that began at `*line_start` into the newest block, and finds the last line. */
static bool check_line_length(const struct file *file, size_t block_start, size_t *line_start) {
    size_t end = block_start;
    while (end < file->size && !is_line_end(file->bytes[end]))
        end++;
    if (end - *line_start > MAX_LINE_BYTES)
        return FAIL("%s, line %zu: longer than the limit of %d MiB; a table has one point a line",
                    file->name, line_number_at(file, *line_start), MAX_LINE_BYTES >> 20);
    if (end < file->size) {
        *line_start = file->size;
        while (!is_line_end(file->bytes[*line_start - 1]))
            --*line_start;
    }
    return true;
}

bool file_load(struct file *file, FILE *stream) {
    size_t capacity = 0;
    size_t line_start = 0;
    while (!feof(stream)) {
        const size_t block_start = file->size;
        file->bytes = reserve(file->bytes, &capacity, file->size + BLOCK_BYTES + 1, 1);
        file->size += fread(file->bytes + file->size, 1, BLOCK_BYTES, stream);
        if (ferror(stream))
            return FAIL("cannot read %s: %s", file->name, strerror(errno));
        if (block_start == 0 && !check_kind(file))
            return false;
        if (!file_is_npy(file) && !check_line_length(file, block_start, &line_start))
            return false;
    }
    return file->size > 0 || FAIL("%s is empty", file->name);
}
