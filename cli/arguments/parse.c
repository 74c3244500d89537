#include "arguments/parse.h"

#include "arguments/grammar.h"
#include "base/memory.h"
#include "base/paths.h"
#include "system/draft.h"

#include <string.h>
#include <strings.h>

static const char *command_name(const struct settings *settings) {
    return settings->command.info->name;
}

static bool take_file(struct settings *settings, const char *word) {
    if (!reads_file(settings->command))
        return FAIL("%s reads no file, but is given \"%s\"", command_name(settings), word);
    if (settings->file && !takes_conditions(settings->command) && !takes_groups(settings->command))
        return FAIL("%s reads one file, but is given \"%s\" and \"%s\"; a list of columns has "
                    "commas and no spaces",
                    command_name(settings), settings->file, word);
    size_t capacity = settings->file_count;
    settings->files = (const char **)reserve((void *)settings->files, &capacity,
                                             settings->file_count + 1, sizeof *settings->files);
    settings->files[settings->file_count++] = word;
    settings->files_before_versus += !settings->has_versus;
    settings->file = settings->files[0];
    return true;
}

static bool take_help_or_version(struct settings *settings, const char *word) {
    settings->wants_help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
    settings->wants_version = strcmp(word, "--version") == 0;
    return settings->wants_help || settings->wants_version;
}

static bool take_command(struct option_parser *parser, struct grammar *grammar, const char *word) {
    struct settings *settings = parser->settings;
    settings->command = command_named(word);
    if (settings->command.info) {
        parser->options = make_grammar(grammar, settings);
        return true;
    }
    return FAIL(word[0] == '-' ? "the command comes first, before %s" : "there is no command %s",
                word);
}

static bool take_word(struct option_parser *parser, struct grammar *grammar, const char *word) {
    struct settings *settings = parser->settings;
    if (!settings->command.info)
        return take_command(parser, grammar, word);
    return is_option(parser, word) ? take_option(parser, word) : take_file(settings, word);
}

static bool check_complete(const struct option_parser *parser) {
    const struct settings *settings = parser->settings;
    if (reads_file(settings->command) && !settings->file)
        return FAIL("%s needs a file, or - for standard input", command_name(settings));
    if (takes_conditions(settings->command) && settings->file_count != 2)
        return FAIL("%s needs two files, one for each condition", command_name(settings));
    if (settings->has_versus && (settings->files_before_versus == 0 ||
                                 settings->files_before_versus == settings->file_count))
        return FAIL("--versus needs the files of one group before it, and the other's after it");
    for (size_t i = 0; i < parser->options.count; i++) {
        const struct option *option = &parser->options.table[i];
        if (option->is_required && !parser->given[i])
            return FAIL("%s needs %s %s", command_name(settings), option->names,
                        option->placeholder);
    }
    return !takes_radii(settings->command) || settings->radius >= 0 || settings->radius_file ||
           FAIL("%s needs --radius R or --radius-file FILE", command_name(settings));
}

/* Refuses an option that would have no effect without another, or beside another. */
static bool check_pairs(const struct option_parser *parser) {
    static const char *const needs[][2] = {{"--scheme", "--surrogates"},
                                           {"--scheme-size", "--scheme"},
                                           {"--first-surrogate", "--surrogates"},
                                           {"--alpha", "--surrogates"},
                                           {"--correction", "--surrogates"},
                                           {"--null-values", "--surrogates"},
                                           {"--conditional-history", "--conditional"},
                                           {"--conditional-delay", "--conditional"},
                                           {"--conditional-step", "--conditional"},
                                           {"--query-chunks", "--queries"},
                                           {"--query-lines", "--queries"}};
    static const char *const excludes[][2] = {
        {"--radius", "--radius-file"},    {"--noise", "--no-noise"},
        {"--header", "--no-header"},      {"--trial-column", "--trials"},
        {"--trial-column", "--chunks"},   {"--subject-column", "--trials"},
        {"--subject-column", "--chunks"}, {"--kth", "--indices"},
        {"--each-pair-once", "--queries"}};
    const struct settings *settings = parser->settings;
    const bool always_tests =
        strcmp(command_name(settings), "network") == 0 || is_study(settings->command);
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (is_given(parser, needs[i][0]) && !is_given(parser, needs[i][1]) &&
            !(always_tests && strcmp(needs[i][1], "--surrogates") == 0))
            return FAIL("%s needs %s", needs[i][0], needs[i][1]);
    if (is_given(parser, "--inclusive") && !takes_radii(settings->command) &&
        !is_given(parser, "--upper-bound"))
        return FAIL("--inclusive needs --upper-bound");
    for (size_t i = 0; i < COUNT_OF(excludes); i++)
        if (is_given(parser, excludes[i][0]) && is_given(parser, excludes[i][1]))
            return FAIL("give %s or %s, not both", excludes[i][0], excludes[i][1]);
    return true;
}

static bool check_method(const struct settings *settings) {
    const char *method = argument(settings, "method").text;
    return settings->command.kind == SELFTEST || settings->command.kind == ANALYSIS || !method ||
           strcmp(method, "walk") != 0 || argument(settings, "surrogates").kind ||
           FAIL("--method walk is for permutation tests, and needs --surrogates");
}

static bool check_standard_input(const struct settings *settings) {
    int readers = is_standard_stream(settings->queries) + is_standard_stream(settings->radius_file);
    for (size_t i = 0; i < settings->file_count; i++)
        readers += is_standard_stream(settings->files[i]);
    return readers < 2 || FAIL("only one file can be standard input");
}

static bool check_checkpoint(const struct settings *settings) {
    const char *checkpoint = argument(settings, "checkpoint").text;
    return !checkpoint || !settings->output ||
           !vc_is_same_destination(checkpoint, settings->output) ||
           FAIL("the output %s would replace the checkpoint; choose another name", checkpoint);
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, extension) == 0;
}

/* CSV in a file that is named like another format would fail later, in the program that opens it.
 */
static bool check_writable_form(const char *path) {
    static const char foreign[] =
        ".npz,.mat,.h5,.hdf5,.nc,.pkl,.pickle,.rds,.rdata,.parquet,.feather,"
        ".xls,.xlsx,.ods,.docx,.html,.xml,.yaml,.tex,.gz,.bz2,.xz,.zip,"
        ".png,.jpg,.jpeg,.gif,.tif,.tiff,.svg,.eps,.ps,.pdf,.fig,"
        ".graphml,.gexf,.gml,.dot,.gv";
    const char *dot = path ? strrchr(path, '.') : NULL;
    return !dot || !cell_is((struct cell){.text = dot, .length = strlen(dot)}, foreign) ||
           FAIL("%s files cannot be written; take .csv, .tsv, .npy or .json, which Python loads "
                "and plots",
                dot);
}

static bool choose_format(struct settings *settings) {
    const char *path = settings->output;
    if (!check_writable_form(path))
        return false;
    if (has_extension(path, ".npy")) {
        settings->output_format = FORMAT_NPY;
        if (settings->command.kind == ANALYSIS)
            return FAIL("an analysis cannot be written to a .npy file; take .json, .csv or .tsv");
        if (settings->json || !reads_file(settings->command))
            return FAIL("%s cannot be written to a .npy file",
                        settings->json ? "JSON" : "a report");
    } else if (settings->json || has_extension(path, ".json")) {
        settings->output_format = FORMAT_JSON;
    } else if (path && reads_file(settings->command)) {
        settings->output_format = has_extension(path, ".tsv") ? FORMAT_TSV : FORMAT_CSV;
    }
    return !argument(settings, "local").kind || !argument(settings, "surrogates").kind ||
           settings->output_format == FORMAT_JSON ||
           FAIL("local values and a test do not fit in one table; add --json, or run twice");
}

static bool check_bits(const struct settings *settings) {
    const char *criterion = argument(settings, "criterion").text;
    if (settings->bits && criterion && strcmp(criterion, "ragwitz") == 0)
        return FAIL("Ragwitz's scores are squared errors, and have no bits");
    return !settings->bits || settings->command.kind == ESTIMATE ||
           settings->output_format != FORMAT_JSON ||
           FAIL("a saved analysis is always in nats; leave out --bits, or write .csv or .tsv");
}

bool parse_arguments(struct settings *settings, char **words, int count) {
    *settings = (struct settings){.radius = -1};
    struct grammar grammar;
    struct option_parser parser = {.settings = settings, .next = words, .end = words + count};
    while (parser.next < parser.end) {
        const char *word = *parser.next++;
        if (!parser.options_ended && take_help_or_version(settings, word))
            return true;
        if (!take_word(&parser, &grammar, word))
            return false;
    }
    if (!settings->command.info)
        return FAIL("no command is given");
    if (settings->no_noise)
        set_argument(settings, vicinal_number("noise", 0));
    return check_complete(&parser) && check_pairs(&parser) && check_method(settings) &&
           check_standard_input(settings) && check_checkpoint(settings) &&
           choose_format(settings) && check_bits(settings);
}
