/* The locale is never set, so numbers are read and written alike everywhere. */
#include "arguments/grammar.h"
#include "arguments/help.h"
#include "arguments/parse.h"
#include "command/commands.h"
#include "shell/completion.h"
#include "system/program.h"
#include "write/output.h"

#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static bool (*const RUN[])(vicinal_context *, struct settings *) = {[DEVICES] = run_devices,
                                                                    [SELFTEST] = run_selftest,
                                                                    [SEARCH] = run_search,
                                                                    [ESTIMATE] = run_estimate,
                                                                    [ANALYSIS] = run_analysis};

static bool run(struct settings *settings) {
    const char *const inputs[] = {settings->file, settings->queries, settings->radius_file};
    if (!check_output(settings->output, inputs, sizeof inputs / sizeof *inputs))
        return false;
    vicinal_context *context = vicinal_create();
    const bool ok =
        (is_study(settings->command) ? run_study : RUN[settings->command.kind])(context, settings);
    vicinal_destroy(context);
    return ok;
}

static bool inform(const struct settings *settings) {
    if (settings->wants_version)
        printf("vicinal %s\n", vicinal_version());
    else
        print_help(stdout, settings->command, false);
    return flush_standard_output();
}

/* The build and the shells' completion scripts ask for these. */
static bool serve_shell(char **words, int count) {
    if (count > 0 && strcmp(words[0], "--complete") == 0)
        print_completions(stdout, words + 1, count - 1);
    else if (count > 0 && strcmp(words[0], "--man-page") == 0)
        print_man_page(stdout, command_named(count > 1 ? words[1] : ""));
    else
        return false;
    return true;
}

int main(int argc, char **argv) {
    argv = vc_set_up_program(&argc, argv);
    if (serve_shell(argv + 1, argc - 1))
        return flush_standard_output() ? EXIT_SUCCESS : EXIT_FAILURE;
    /* Cancelling through the progress callback would have to wait for a read or for the driver's
     * compiler, which can take seconds. */
    vc_on_interrupt(remove_unfinished_output);
    struct settings settings;
    int status = EXIT_USAGE;
    if (parse_arguments(&settings, argv + 1, argc - 1)) {
        const bool only_asks = settings.wants_help || settings.wants_version;
        status = (only_asks ? inform(&settings) : run(&settings)) ? EXIT_SUCCESS : EXIT_FAILURE;
    } else {
        print_help(stderr, settings.command, true);
    }
    settings_free(&settings);
    return status;
}
