#include "base/texts.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void texts_append(struct texts *texts, char *text) {
    texts->items = reserve(texts->items, &texts->capacity, texts->count + 1, sizeof *texts->items);
    texts->items[texts->count++] = text;
}

void texts_append_lines(struct texts *texts, const char *lines) {
    while (*(lines += strspn(lines, "\n"))) {
        const size_t length = strcspn(lines, "\n");
        texts_append(texts, format_text("%.*s", (int)length, lines));
        lines += length;
    }
}

void texts_free(struct texts *texts) {
    for (size_t i = 0; i < texts->count; i++)
        free(texts->items[i]);
    free(texts->items);
}
