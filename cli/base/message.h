/* Everything that the program says beside its results. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include "system/files.h"
#include "system/printf.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Each message begins with this name, which is "vicinal" unless it is set. */
void set_program_name(const char *name);

/* Messages go to standard error unless a stream is set here. */
void redirect_messages(FILE *stream);

void say_error(const char *format, ...) VC_PRINTF(1, 2);
void say_warning(const char *format, ...) VC_PRINTF(1, 2);
void say_note(const char *format, ...) VC_PRINTF(1, 2);

struct input_warning {
    const char *name;
    char message[VC_PATH_BYTES + 256];
};

/* Says a warning about an input file, and keeps it for the JSON, beside the library's warnings. */
void warn_of_input(const char *name, const char *format, ...) VC_PRINTF(2, 3);

/* The warnings about input files so far. The list ends with a NULL name. */
const struct input_warning *input_warnings(void);

/* For `return FAIL("why");` in a function that returns whether it succeeded. */
#define FAIL(...) (say_error(__VA_ARGS__), false)

/* The start of a file's text, safe to show on a terminal. */
struct excerpt {
    char text[48];
};

struct excerpt excerpt_of(const char *text, size_t length);

/* "s" unless the count is 1. */
const char *plural(size_t count);

#endif
