/* vicinal-bench: docs/benchmark.md says how to use it. */
#include "print.h"

#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, MAX_WORDS = 128 };

/* What outlives a workload: compiled kernels, and arrays that the next may need again. */
typedef struct session {
    vicinal_context *context; /* NULL gives each workload its own, and so its own peak memory */
    dataset data;
} session;

static bool run_workload(session *kept, const settings *chosen, const workload *work,
                         int *printed) {
    vicinal_context *context = kept->context ? kept->context : vicinal_create();
    measurement result = measure(context, chosen, work, &kept->data);
    if (chosen->json)
        print_json_item(chosen, work, &result, (*printed)++ == 0);
    else if (result.timed)
        print_table_row(chosen, work, &result, (*printed)++ == 0);
    fflush(stdout);
    if (result.error)
        fprintf(stderr, "vicinal-bench: %s: %s\n", work->name, result.error);
    if (result.timed_out && !chosen->json)
        fprintf(stderr, "vicinal-bench: %s: over the time limit\n", work->name);
    if (!kept->context)
        vicinal_destroy(context);
    return !result.error;
}

static int run_command(session *kept, const settings *chosen) {
    bool succeeded = true;
    int printed = 0;
    if (chosen->help)
        print_help(stdout);
    else if (chosen->version)
        printf("vicinal-bench %s\n", vicinal_version());
    for (int i = 0; i < chosen->workload_count; i++)
        succeeded &= run_workload(kept, chosen, &chosen->workloads[i], &printed);
    if (chosen->json && printed)
        print_json_end();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("vicinal-bench: cannot write the output\n", stderr);
        return EXIT_FAILURE;
    }
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int usage_error(void) {
    fputs("Try 'vicinal-bench --help'.\n", stderr);
    return EXIT_USAGE;
}

/* Tabs separate the words if there are any, so that a word can hold spaces. */
static int run_line(session *kept, char *program, char *line) {
    const char *separators = strchr(line, '\t') ? "\t\r\n" : " \r\n";
    char *words[MAX_WORDS + 1] = {program};
    int count = 1;
    for (char *word = strtok(line, separators); word; word = strtok(NULL, separators)) {
        if (count == MAX_WORDS) {
            fputs("vicinal-bench: too many words on one line\n", stderr);
            return usage_error();
        }
        words[count++] = word;
    }
    settings chosen;
    if (count == 1)
        return EXIT_SUCCESS;
    return parse_settings(count, words, &chosen) ? run_command(kept, &chosen) : usage_error();
}

static int run_input(session *kept, char *program) {
    char *line = NULL;
    size_t room = 0;
    int worst = EXIT_SUCCESS;
    kept->context = vicinal_create();
    while (worst != EXIT_USAGE && getline(&line, &room, stdin) > 0) {
        int status = run_line(kept, program, line);
        worst = status > worst ? status : worst;
    }
    vicinal_destroy(kept->context);
    free(line);
    return worst;
}

int main(int argc, char **argv) {
    settings chosen;
    if (!parse_settings(argc, argv, &chosen))
        return usage_error();
    session kept = {0};
    bool reads_lines = chosen.from_input && !chosen.help && !chosen.version;
    int status = reads_lines ? run_input(&kept, argv[0]) : run_command(&kept, &chosen);
    free_dataset(&kept.data);
    return status;
}
