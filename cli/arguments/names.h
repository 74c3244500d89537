/* The words for the library's numbers, on the command line and in results. */
#ifndef CLI_NAMES_H
#define CLI_NAMES_H

#include <stdint.h>

/* A word and its number. A list of choices ends with a NULL name. */
struct choice {
    const char *name;
    int64_t value;
};

extern const struct choice METHODS[];
extern const struct choice METRICS[];
extern const struct choice PRECISIONS[];
extern const struct choice SCHEMES[];
extern const struct choice LINK_MEASURES[];
extern const struct choice CORRECTIONS[];
extern const struct choice CRITERIA[];

const char *name_of(const struct choice *choices, int64_t value);

#endif
