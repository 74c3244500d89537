/* The steps that searches and estimates share: read the file, call the library, write results. */
#ifndef CLI_CALL_H
#define CLI_CALL_H

#include "arguments/settings.h"
#include "write/progress.h"
#include "write/results.h"

struct call {
    vicinal_context *context;
    const struct settings *settings;
    const char *const *roles; /* what each list of columns is called in results */
    size_t list_count;
    struct table table;
    vicinal_options options;
    vicinal_report report;
    struct progress_bar bar;
    double start_seconds;
};

/* Fills the table, to be freed after a failure too, and the options. */
bool call_read(struct call *call);

/* These two go around the library's function. The second says what the user should know. */
void call_begin(struct call *call);
bool call_end(struct call *call, vicinal_status status);

/* Gives the field its room, for the library to fill. */
vicinal_output make_room(struct field *field, vicinal_type type);
void free_fields(struct field *fields, size_t count);

/* As JSON, the results follow what `write_settings` adds to the settings that all calls have. */
bool call_write(const struct call *call, struct sheet sheet,
                void (*write_settings)(struct json *, const struct call *));

#endif
