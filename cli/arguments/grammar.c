#include "arguments/grammar.h"

#include "arguments/library_values.h"
#include "arguments/values.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* ---- Commands ---- */

static const char *const NO_ARRAYS[] = {NULL};

static const vicinal_command_info OWN_COMMANDS[] = {
    [DEVICES] = {"devices", "List the OpenCL devices, and find what is wrong with an install",
                 .arrays = NO_ARRAYS},
    [SELFTEST] = {"selftest", "Check every method on a device against the reference on PoCL",
                  .arrays = NO_ARRAYS}};

struct command command_at(int64_t index) {
    if (index < SEARCH)
        return (struct command){(enum command_kind)index, &OWN_COMMANDS[index]};
    const vicinal_command_info *info = vicinal_command_at(index - SEARCH);
    const uint32_t flags = info ? info->flags : 0;
    return (struct command){flags & VICINAL_COMMAND_ANALYSIS ? ANALYSIS
                            : flags & VICINAL_COMMAND_SEARCH ? SEARCH
                                                             : ESTIMATE,
                            info};
}

struct command command_named(const char *name) {
    struct command command = command_at(0);
    for (int64_t i = 1; command.info && strcmp(command.info->name, name) != 0; i++)
        command = command_at(i);
    return command;
}

/* ---- The program's own options ---- */

static const struct choice SEPARATORS[] = {
    {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}, {0}};
static const struct choice DECIMAL_MARKS[] = {{"point", '.'}, {"comma", ','}, {0}};

static bool parse_lines(const char *text, void *field) {
    uint64_t first = 0;
    uint64_t last = 0;
    const char *rest = scan_whole(text, SIZE_MAX / 2, &first);
    if (!rest || first == 0 || *rest++ != '-')
        return false;
    const bool has_last = *rest != '\0';
    if (has_last)
        rest = scan_whole(rest, SIZE_MAX / 2, &last);
    *(struct line_range *)field = (struct line_range){(size_t)first, (size_t)last};
    return !has_last || (rest && !*rest && last >= first);
}

static const struct syntax LINES = {parse_lines, "lines from 1, such as 2-500, or 4- to the end"};

static bool parse_axes(const char *text, void *field) {
    static const char *const names[] = {"", "chunks", "trials", "samples", "channels"};
    enum axis_role *axes = field;
    unsigned seen = 0;
    for (size_t count = 0; count == 0 || *text++ == ','; count++) {
        const size_t length = strcspn(text, ",");
        enum axis_role role = CHANNELS_AXIS;
        while (role != NO_AXIS &&
               (strlen(names[role]) != length || strncmp(text, names[role], length) != 0))
            role--;
        const unsigned bit = 1U << (role == TRIALS_AXIS ? CHUNKS_AXIS : role);
        if (role == NO_AXIS || (seen & bit))
            return false;
        seen |= bit;
        axes[count] = role;
        text += length;
    }
    return seen >> SAMPLES_AXIS & 1;
}

static const struct syntax AXES = {
    parse_axes,
    "samples with any of channels and of chunks or trials, such as trials,channels,samples"};

/* A bit for each kind of command, and two that tell the searches apart. */
enum {
    IN_KNN = 1 << 16,
    IN_RANGES = 1 << 17,
    IN_ANALYSES = 1 << ANALYSIS,
    IN_REPORTS = 1 << DEVICES | 1 << SELFTEST,
    IN_SEARCHES = 1 << SEARCH,
    IN_MEASURES = 1 << ESTIMATE | IN_ANALYSES,
    IN_READERS = IN_SEARCHES | IN_MEASURES,
    IN_ALL = IN_REPORTS | IN_READERS
};

#define FIELD(name) OPTION_FIELD(struct settings, name)
#define COLUMNS "Columns (COLS: names or numbers from 0, in lists and ranges, such as 0-2,heart)"
#define TEXT_FILES "Text files (found out unless given; a FILE of - is standard input)"

/* clang-format off */
static const struct {
    const char *topic;
    unsigned commands; /* those that take the option */
    struct option option;
} OWN_OPTIONS[] = {
    {"Rows", IN_MEASURES, {"--trial-column", "COL", TEXT, FIELD(trial_column),
     "its labels say to which trial a row belongs"}},
    {"Rows", IN_MEASURES, {"--subject-column", "COL", TEXT, FIELD(subject_column),
     "its labels say to which subject a row belongs"}},
    {"Rows", IN_MEASURES, {"--ignore-times", NULL, SWITCH, FIELD(ignores_times),
     "take the rows as they are, whatever their dates or times"}},
    {"Values", IN_MEASURES, {"--axes", "A,A...", CUSTOM, FIELD(format.axes),
     "of a .npy file, such as trials,channels,samples", .syntax = &AXES}},
    {"Estimator", IN_MEASURES, {"--no-noise", NULL, SWITCH, FIELD(no_noise),
     "the same as --noise 0"}},

    {"Search", IN_RANGES, {"--radius", "R", REAL, FIELD(radius), "one radius for all points"}},
    {"Search", IN_RANGES, {"--radius-file", "FILE", TEXT, FIELD(radius_file),
     "or a column with a radius for each"}},
    {"Search", IN_SEARCHES, {"--queries", "FILE", TEXT, FIELD(queries),
     "search around these points; the same columns are read"}},
    {"Search", IN_SEARCHES, {"--query-lines", "A-B", CUSTOM, FIELD(query_lines),
     "what --lines is to FILE", .syntax = &LINES}},

    {"Output", IN_KNN, {"--indices", NULL, SWITCH, FIELD(indices),
     "add the neighbours' rows within the chunk, from 0"}},
    {"Output", IN_MEASURES, {"--bits", NULL, SWITCH, FIELD(bits), "give bits, and not nats"}},
    {"Output", IN_ALL, {"--json", NULL, SWITCH, FIELD(json), "write JSON"}},
    {"Output", IN_ANALYSES, {"-o, --output", "FILE", TEXT, FIELD(output),
     "write .json (all results), .tsv or else CSV, whole or not at all"}},
    {"Output", IN_READERS & ~IN_ANALYSES, {"-o, --output", "FILE", TEXT, FIELD(output),
     "write .npy, .json, .tsv or else CSV, whole or not at all"}},
    {"Output", IN_REPORTS, {"-o, --output", "FILE", TEXT, FIELD(output), "write to this file"}},
    {"Output", IN_READERS, {"-v, --verbose", NULL, SWITCH, FIELD(verbose),
     "say what ran where, and how long"}},

    {TEXT_FILES, IN_READERS, {"--separator", "S", CHOICE, FIELD(format.separator), "", SEPARATORS}},
    {TEXT_FILES, IN_READERS, {"--decimal", "MARK", CHOICE, FIELD(format.decimal),
     "", DECIMAL_MARKS}},
    {TEXT_FILES, IN_READERS, {"--header", NULL, SWITCH, FIELD(format.has_header),
     "the first line holds names"}},
    {TEXT_FILES, IN_READERS, {"--no-header", NULL, SWITCH, FIELD(format.has_no_header),
     "it is a row"}},
    {TEXT_FILES, IN_READERS, {"--no-comments", NULL, SWITCH, FIELD(format.has_no_comments),
     "lines that begin with # or % are rows too"}},
    {TEXT_FILES, IN_MEASURES, {"--missing-words", "W,W...", TEXT, FIELD(format.missing_words),
     "these alone, and empty cells, are missing"}},
    {TEXT_FILES, IN_READERS, {"--skip", "N", NATURAL, FIELD(format.skip),
     "pass over N lines first"}},
    {TEXT_FILES, IN_READERS, {"--lines", "A-B", CUSTOM, FIELD(format.lines),
     "FILE's rows are these lines, from 1; A- goes to the end", .syntax = &LINES}},
};
/* clang-format on */

/* The program's own commands borrow these options from the estimates. */
static const struct {
    const char *name;
    unsigned commands;
} BORROWED_OPTIONS[] = {{"device", IN_REPORTS},
                        {"precision", IN_REPORTS},
                        {"validate", IN_REPORTS},
                        {"method", 1 << SELFTEST}};

/* ---- A command's options ---- */

struct flag flag_of(const char *name) {
    if (strcmp(name, "normalise") == 0)
        return (struct flag){"--no-normalise, --no-normalize"};
    if (strcmp(name, "multivariate") == 0)
        return (struct flag){"--bivariate"};
    struct flag flag;
    snprintf(flag.text, sizeof flag.text, "%s%s", name[1] ? "--" : "-", name);
    for (char *at = flag.text; (at = strchr(at, '_'));)
        *at = '-';
    return flag;
}

static const char *keep_flag(struct grammar *grammar, const char *name) {
    grammar->flags[grammar->flag_count] = flag_of(name);
    return grammar->flags[grammar->flag_count++].text;
}

/* Adds the option at the end of its topic, or a new topic at the end of the table. */
static void add_option(struct grammar *grammar, const char *topic, struct option option) {
    struct option *rows = grammar->rows;
    if (grammar->count + 2 > COUNT_OF(grammar->rows))
        abort(); /* MAX_OPTIONS has to grow with the library's table */
    size_t place = 0;
    while (place < grammar->count &&
           (rows[place].kind != HEADING || strcmp(rows[place].help, topic) != 0))
        place++;
    if (place == grammar->count)
        rows[grammar->count++] = (struct option){.help = topic};
    do
        place++;
    while (place < grammar->count && rows[place].kind != HEADING);
    memmove(&rows[place + 1], &rows[place], (grammar->count++ - place) * sizeof *rows);
    rows[place] = option;
}

/* A command with one array takes all columns by default. */
static void add_arrays(struct grammar *grammar, const vicinal_command_info *command) {
    /* The further arrays of a search or a study come from files of their own. */
    const size_t most =
        command->flags & (VICINAL_COMMAND_SEARCH | VICINAL_COMMAND_STUDY) ? 1 : MAX_LISTS;
    for (size_t i = 0; i < most && command->arrays[i]; i++) {
        struct option option = {"-x, --columns", "COLS", TEXT, FIELD(lists[0]), "by default all"};
        if (most > 1 && command->arrays[1]) {
            option.names = keep_flag(grammar, command->arrays[i]);
            option.offset += i * option.size;
            option.is_required = i < command->required_arrays;
            option.help = option.is_required ? "required" : "to condition on";
        }
        add_option(grammar, COLUMNS, option);
    }
}

static void add_library_option(struct grammar *grammar, struct settings *settings,
                               const vicinal_option_info *info, const char *library_command) {
    struct option option = {keep_flag(grammar, info->name),
                            placeholder_of(info),
                            LIBRARY,
                            FIELD(arguments[0]),
                            .is_required = (info->flags & VICINAL_REQUIRED) != 0,
                            .info = info,
                            .library_command = library_command};
    option.offset += settings->argument_count * option.size;
    add_option(grammar, info->topic, option);
    settings->arguments[settings->argument_count++] = (vicinal_value){.name = info->name};
}

struct option_set make_grammar(struct grammar *grammar, struct settings *settings) {
    const struct command command = settings->command;
    const char *name = command.info->name;
    grammar->count = grammar->flag_count = settings->argument_count = 0;
    const unsigned kind_of_search = takes_radii(command) ? IN_RANGES : IN_KNN;
    const unsigned marks = 1U << command.kind | (command.kind == SEARCH ? kind_of_search : 0);
    add_arrays(grammar, command.info);
    if (takes_groups(command))
        add_option(grammar, "Analysis",
                   (struct option){"--versus", NULL, SWITCH, FIELD(has_versus),
                                   "the files that follow are a second group, to compare with"});
    for (int64_t i = 0; command.kind >= SEARCH && vicinal_option_at(name, i); i++)
        if (!(vicinal_option_at(name, i)->flags & VICINAL_FOR_PROGRAMS))
            add_library_option(grammar, settings, vicinal_option_at(name, i), name);
    for (size_t i = 0; i < COUNT_OF(OWN_OPTIONS); i++)
        if (OWN_OPTIONS[i].commands & marks)
            add_option(grammar, OWN_OPTIONS[i].topic, OWN_OPTIONS[i].option);
    for (size_t i = 0; i < COUNT_OF(BORROWED_OPTIONS); i++)
        if (BORROWED_OPTIONS[i].commands & marks)
            add_library_option(grammar, settings, common_option(BORROWED_OPTIONS[i].name), "mi");
    return (struct option_set){
        .table = grammar->rows, .count = grammar->count, .command_name = name};
}
