/* A list of strings that grows. */
#ifndef CLI_TEXTS_H
#define CLI_TEXTS_H

#include <stddef.h>

struct texts {
    char **items;
    size_t count;
    size_t capacity;
};

/* `texts` becomes the owner of `text`, which is from the heap. */
void texts_append(struct texts *texts, char *text);

/* Appends each line that is not empty. */
void texts_append_lines(struct texts *texts, const char *lines);

void texts_free(struct texts *texts);

#endif
