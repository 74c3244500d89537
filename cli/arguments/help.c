#include "arguments/help.h"

#include "arguments/values.h"

enum { HELP_COLUMN = 28 };

static void print_overview(FILE *stream) {
    fputs("usage: vicinal COMMAND [FILE] [options]\n\n"
          "Exact neighbour searches and Kraskov information estimators on OpenCL devices.\n"
          "FILE is a text table or a .npy array, with one point a row.\n\n",
          stream);
    for (enum command command = 0; command < COMMANDS; command++)
        fprintf(stream, "  %-9s %s\n", COMMAND_TEXTS[command].name, COMMAND_TEXTS[command].summary);
    fputs(
        "\n`vicinal COMMAND --help` lists a command's options, `vicinal --version` the release.\n",
        stream);
}

static void print_option(FILE *stream, const struct option *option) {
    int width = fprintf(stream, "  %s", option->names);
    if (option->placeholder)
        width += fprintf(stream, " %s", option->placeholder);
    if (width >= HELP_COLUMN) {
        fputc('\n', stream);
        width = 0;
    }
    fprintf(stream, "%*s%s%s\n", HELP_COLUMN - width, "",
            option->choices ? list_choices(option->choices).text : "", option->help);
}

static void print_usage(FILE *stream, const struct command_text *text) {
    fprintf(stream, "usage: vicinal %s%s [options]\n", text->name, text->usage);
}

void print_help(FILE *stream, enum command command) {
    if (command == COMMANDS) {
        print_overview(stream);
        return;
    }
    const struct command_text *text = &COMMAND_TEXTS[command];
    print_usage(stream, text);
    fprintf(stream, "\n%s.\n%s\n", text->summary, text->result);
    const char *heading = NULL;
    for (const struct option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (option->kind == HEADING)
            heading = option->help;
        if (!has_command(option->commands, command))
            continue;
        if (heading)
            fprintf(stream, "\n%s\n", heading);
        heading = NULL;
        print_option(stream, option);
    }
}

void print_help_hint(enum command command) {
    if (command == COMMANDS) {
        print_overview(stderr);
        return;
    }
    print_usage(stderr, &COMMAND_TEXTS[command]);
    fprintf(stderr, "`vicinal %s --help` lists the options.\n", COMMAND_TEXTS[command].name);
}
