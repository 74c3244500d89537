/* What the name of a file to read or to write may stand for. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include <stdbool.h>
#include <string.h>

/* Whether the path is "-". It may be NULL. */
static inline bool is_standard_stream(const char *path) {
    return path && strcmp(path, "-") == 0;
}

#endif
