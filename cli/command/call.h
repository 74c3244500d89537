/* The steps that most commands share: read the file, call the library, write results. */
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

/* Reads the file into `table` and fills in `options`. Free the call after a failure too. */
bool call_read(struct call *call);
void call_free(struct call *call);

/* Call these before and after the library's function. call_end prints its error or warnings. */
void call_begin(struct call *call);
bool call_end(struct call *call, vicinal_status status);

/* Allocates the field's values, as an output for the library to fill. */
vicinal_output make_room(struct field *field, vicinal_type type);
void free_fields(struct field *fields, size_t count);

/* Writes the results in the chosen format. For JSON, `write_settings` adds the command's own
 * settings to those that all searches and estimates have. */
bool call_write(const struct call *call, struct result_table results,
                void (*write_settings)(struct json *, const struct call *));

/* The keys "missing", "transform" and "discrete". */
void write_value_options(struct json *json, const struct call *call);

/* The key "warnings", of the input and of the call. */
void write_warnings(struct json *json, const struct call *call);

#endif
