/* What the user asked for. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "arguments/option.h"
#include "read/table.h"

/* The library lists the searches, estimates and analyses. The other commands are the program's own.
 */
enum command_kind { DEVICES, SELFTEST, SEARCH, ESTIMATE, ANALYSIS };

struct command {
    enum command_kind kind;
    const vicinal_command_info *info; /* NULL if no command is given */
};

enum output_format { FORMAT_TEXT, FORMAT_CSV, FORMAT_TSV, FORMAT_NPY, FORMAT_JSON };

enum { MAX_LISTS = 3 };

struct settings {
    struct command command;
    bool wants_help;
    bool wants_version;

    const char *file; /* the first */
    /* A study may read several. Those after --versus are the second group. */
    const char **files;
    size_t file_count, files_before_versus;
    bool has_versus;
    struct table_format format;
    const char *lists[MAX_LISTS]; /* the columns of each of the command's arrays */
    const char *trial_column, *subject_column;
    bool ignores_times;

    /* One for each of the library's options that the command takes, and null unless it is given.
     * A list of columns is still its text. */
    vicinal_value arguments[MAX_OPTIONS];
    size_t argument_count;
    bool no_noise;

    const char *queries;
    struct line_range query_lines;
    double radius; /* negative if not given */
    const char *radius_file;

    const char *output;
    enum output_format output_format;
    bool bits;
    bool json;
    bool verbose;
    bool indices;
};

static inline bool reads_file(struct command command) {
    return command.kind >= SEARCH;
}

/* Whether it is a search within a radius. */
bool takes_radii(struct command command);

static inline bool is_study(struct command command) {
    return (command.info->flags & VICINAL_COMMAND_STUDY) != 0;
}

/* Whether the command takes a file for each of two conditions. */
bool takes_conditions(struct command command);

/* Whether it takes a file for each recording of one or two groups. */
bool takes_groups(struct command command);

void settings_free(struct settings *settings);

/* The value of one of the library's options. It is null, with a NULL name, if the command does not
 * take the option. */
vicinal_value argument(const struct settings *settings, const char *name);

/* Has no effect if the command does not take the option. */
void set_argument(struct settings *settings, vicinal_value value);

/* How many parts a division has: it is their number, or their lengths. 0 if it is null. */
static inline int64_t count_parts(vicinal_value division) {
    return division.axes ? division.shape[0] : division.integer;
}

/* The arguments as the typed functions take them, for the program's own commands. */
vicinal_options options_of(const struct settings *settings);

#endif
