#include "arguments/help.h"

#include "arguments/grammar.h"

#define SUMMARY "Exact neighbour searches and Kraskov information estimators on OpenCL devices"
#define ABOUT_FILE "FILE is a text table or a .npy array, with one point a row."

static const char *const RESULTS[] = {
    [DEVICES] = "Fails if no device can be chosen.",
    [SELFTEST] = "Writes a report for a bug tracker, and fails if any check does.",
    [SEARCH] =
        "Writes a line for each point, with its distances or count, or for each listed pair.",
    [ESTIMATE] = "Writes a line for each chunk: the estimate in nats, then any p-value and scheme.",
    [ANALYSIS] = "Writes a line for each finding. -o - adds a header, and --json has all results."};

static void print_overview(FILE *stream) {
    fputs("usage: vicinal COMMAND [FILE] [options]\n\n" SUMMARY ".\n" ABOUT_FILE "\n\n", stream);
    for (int64_t i = 0; command_at(i).info; i++)
        fprintf(stream, "  %-11s %s\n", command_at(i).info->name, command_at(i).info->help);
    fputs(
        "\n`vicinal COMMAND --help` lists a command's options, `vicinal --version` the release.\n",
        stream);
}

static void print_usage(FILE *stream, struct command command, struct option_set options) {
    fprintf(stream, "vicinal %s%s", command.info->name,
            takes_groups(command)       ? " FILE... [--versus FILE...]"
            : takes_conditions(command) ? " FILE_A FILE_B"
            : reads_file(command)       ? " FILE"
                                        : "");
    for (size_t i = 0; i < options.count; i++)
        if (options.table[i].is_required)
            fprintf(stream, " %s %s", options.table[i].names, options.table[i].placeholder);
    fputs(" [options]\n", stream);
}

void print_help(FILE *stream, struct command command, bool is_hint) {
    if (!command.info) {
        print_overview(stream);
        return;
    }
    struct grammar grammar;
    struct settings settings = {.command = command};
    const struct option_set options = make_grammar(&grammar, &settings);
    fputs("usage: ", stream);
    print_usage(stream, command, options);
    if (is_hint) {
        fprintf(stream, "`vicinal %s --help` lists the options.\n", command.info->name);
        return;
    }
    fprintf(stream, "\n%s.\n%s\n", command.info->help, RESULTS[command.kind]);
    print_options(stream, options);
}

/* ---- Man pages ---- */

/* The two requests keep an option whole, and its dashes those that a shell takes. */
static void print_title(FILE *stream, const char *command, const char *summary) {
    const char *dash = *command ? "-" : "";
    fprintf(stream,
            ".TH vicinal%s%s 1 \"\" \"Vicinal %s\"\n.nh\n.tr -\\-\n"
            ".SH NAME\nvicinal%s%s \\- %s\n.SH SYNOPSIS\n",
            dash, command, vicinal_version(), dash, command, summary);
}

static void print_main_page(FILE *stream) {
    print_title(stream, "", SUMMARY);
    fputs("vicinal COMMAND [FILE] [options]\n.SH DESCRIPTION\n" ABOUT_FILE "\n"
          "Results go to standard output, and notes and warnings to standard error.\n"
          ".SH COMMANDS\n",
          stream);
    for (int64_t i = 0; command_at(i).info; i++)
        fprintf(stream, ".TP\n.BR vicinal-%s (1)\n%s\n", command_at(i).info->name,
                command_at(i).info->help);
    fputs(".SH EXIT STATUS\n2 if the command line is wrong in itself, 1 for any later failure.\n"
          ".SH ENVIRONMENT\n.TP\n.B VICINAL_DEVICE\nThe default of --device.\n",
          stream);
}

void print_man_page(FILE *stream, struct command command) {
    if (!command.info) {
        print_main_page(stream);
        return;
    }
    struct grammar grammar;
    struct settings settings = {.command = command};
    const struct option_set options = make_grammar(&grammar, &settings);
    print_title(stream, command.info->name, command.info->help);
    print_usage(stream, command, options);
    fprintf(stream, ".SH DESCRIPTION\n%s.\n%s\n.SH OPTIONS\n", command.info->help,
            RESULTS[command.kind]);
    for (const struct option *row = options.table; row < options.table + options.count; row++) {
        if (row->kind == HEADING) {
            fprintf(stream, ".SS %s\n", row->help);
        } else {
            /* After \& a help text may begin with a dot, which would be a request. */
            fprintf(stream, ".TP\n\\fB%s\\fR \\fI%s\\fR\n\\&", row->names,
                    row->placeholder ? row->placeholder : "");
            print_option_help(stream, row);
        }
    }
    fputs(".SH SEE ALSO\n.BR vicinal (1)\n", stream);
}
