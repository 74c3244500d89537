/* vicinal-bench: docs/benchmark.md says how to use it. */
#include "print.h"

#include <stdlib.h>

enum { EXIT_USAGE = 2 };

/* A context for each workload, so that none inherits another's memory. */
static bool run_workload(const settings *chosen, const workload *work, int *printed) {
    vicinal_context *context = vicinal_create();
    measurement result = measure(context, chosen, work);
    if (chosen->json)
        print_json_item(chosen, work, &result, (*printed)++ == 0);
    else if (result.timed)
        print_table_row(work, &result, (*printed)++ == 0);
    fflush(stdout);
    bool succeeded = !result.error;
    if (!succeeded)
        fprintf(stderr, "vicinal-bench: %s: %s\n", work->name, result.error);
    vicinal_destroy(context);
    return succeeded;
}

int main(int argc, char **argv) {
    settings chosen;
    if (!parse_settings(argc, argv, &chosen)) {
        fputs("Try 'vicinal-bench --help'.\n", stderr);
        return EXIT_USAGE;
    }
    if (chosen.help) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    bool succeeded = true;
    int printed = 0;
    for (int i = 0; i < chosen.workload_count; i++)
        succeeded &= run_workload(&chosen, &chosen.workloads[i], &printed);
    if (chosen.json)
        print_json_end();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("vicinal-bench: cannot write the output\n", stderr);
        return EXIT_FAILURE;
    }
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
