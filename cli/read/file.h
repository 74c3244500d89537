/* A whole input file in memory. */
#ifndef CLI_FILE_H
#define CLI_FILE_H

#include "base/message.h"

enum { MAX_LINE_BYTES = 4 << 20 };

#define NPY_MAGIC "\x93NUMPY"

struct file {
    const char *name; /* for messages */
    char *bytes;      /* with room for one more byte */
    size_t size;
};

/* Stops as soon as the file shows itself to be of another kind, or a line to be too long. */
bool file_load(struct file *file, FILE *stream);

bool file_starts_with(const struct file *file, const char *bytes, size_t count);
bool file_is_npy(const struct file *file);

#endif
