#include "arguments/help.h"

#include "arguments/grammar.h"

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
    print_options(stream, options_of_command(command));
}

void print_help_hint(enum command command) {
    if (command == COMMANDS) {
        print_overview(stderr);
        return;
    }
    print_usage(stderr, &COMMAND_TEXTS[command]);
    fprintf(stderr, "`vicinal %s --help` lists the options.\n", COMMAND_TEXTS[command].name);
}
