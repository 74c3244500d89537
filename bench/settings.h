/* vicinal-bench's command line. */
#ifndef BENCH_SETTINGS_H
#define BENCH_SETTINGS_H

#include "workload.h"

#include <stdio.h>

enum { MAX_WORKLOADS = 64 };

typedef struct settings {
    workload workloads[MAX_WORKLOADS];
    int workload_count;
    workload shape;  /* those parts of a workload that options give; the others are 0 */
    bool has_scheme; /* whether --scheme is given; shape.scheme cannot tell, as "auto" is 0 */
    bool has_metric; /* the same for --metric */
    const char *device;
    const char *save_folder;
    double budget;     /* seconds for the timed calls; 0 for the default */
    double time_limit; /* seconds for one call; 0 for none */
    int64_t memory_limit;
    int64_t theiler;
    int64_t algorithm;
    int64_t repeats; /* 0: as many as fit the time */
    uint32_t method;
    double box; /* the period of every column; 0 for none */
    double upper_bound;
    bool only_counts;
    bool padding; /* --padding is accepted, but has no effect */
    bool skip_validation;
    bool skip_profile;
    bool json;
    bool from_input;
    bool help;
    bool version;
} settings;

/* `words` follow the program's name. On wrong usage, says so and returns false. */
bool parse_settings(settings *chosen, char **words, int count);
void print_help(FILE *stream);

#endif
