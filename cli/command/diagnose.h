/* Finds what keeps OpenCL drivers from giving devices. */
#ifndef CLI_DIAGNOSE_H
#define CLI_DIAGNOSE_H

#include <stdbool.h>
#include <stddef.h>

struct texts {
    char **items;
    size_t count;
    size_t capacity;
};

/* A sentence for each problem, with its remedy. `notes` are those of vicinal_device_notes. */
struct texts diagnose_install(const char *notes, bool has_devices);

/* `texts` becomes the owner of `text`, which is from the heap. */
void texts_append(struct texts *texts, char *text);
void texts_free(struct texts *texts);

#endif
