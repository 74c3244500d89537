/* The words for numbers, on the command line and in results. */
#ifndef CLI_NAMES_H
#define CLI_NAMES_H

#include <vicinal.h>

/* A word and its number. A list of choices ends with a NULL name. */
struct choice {
    const char *name;
    int64_t value;
};

const char *name_of(const struct choice *choices, int64_t value);

/* The library's row for an option of any command, such as "method" or "metric". */
const vicinal_option_info *common_option(const char *name);

struct choice_list {
    struct choice choices[16];
};

/* The words of such an option, with the numbers that the typed functions take and report. */
struct choice_list library_choices(const char *option);
const char *library_name_of(const char *option, int64_t value);

#endif
