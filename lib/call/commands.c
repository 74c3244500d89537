#include "call/commands.h"

#include "base/size.h"

#include <string.h>

#define ARRAYS(required, ...)                                                                      \
    .arrays = ((const char *const[]){__VA_ARGS__, NULL}), .required_arrays = (required)
#define OF_ONE_ARRAY(name, help, uses, measure)                                                    \
    { {name, help, ARRAYS(1, "x")}, uses, vc_run_estimate, vc_call_one_array, &(measure) }
#define ANALYSIS .flags = VICINAL_COMMAND_ANALYSIS
#define STUDY .flags = (VICINAL_COMMAND_ANALYSIS | VICINAL_COMMAND_STUDY)
#define SEARCH .flags = VICINAL_COMMAND_SEARCH

static const vc_named_command COMMANDS[] = {
    {{"knn", "Find each point's k nearest neighbours", ARRAYS(1, "points", "queries"), SEARCH},
     VC_USES_OF_SEARCH | VC_USES_NEAREST | VC_USES_UPPER_BOUND,
     .run = vc_run_knn},
    {{"count", "Count each point's neighbours within a radius",
      ARRAYS(2, "points", "radii", "queries"), SEARCH},
     VC_USES_OF_SEARCH,
     .run = vc_run_count},
    {{"neighbours", "List each point's neighbours within a radius",
      ARRAYS(2, "points", "radii", "queries"), SEARCH},
     VC_USES_OF_SEARCH | VC_USES_LISTS,
     .run = vc_run_neighbours},
    {{"mi", "Estimate mutual information, or conditional mutual information",
      ARRAYS(2, "x", "y", "z")},
     VC_USES_OF_INFORMATION | VC_USES_LAG,
     vc_run_estimate,
     .estimator = vc_call_mutual_information},
    {{"te", "Estimate transfer entropy", ARRAYS(2, "source", "target", "conditional")},
     VC_USES_OF_INFORMATION | VC_USES_HISTORY | VC_USES_SOURCE,
     vc_run_estimate,
     .estimator = vc_call_transfer_entropy},
    {{"ais", "Estimate active information storage", ARRAYS(1, "series")},
     VC_USES_OF_INFORMATION | VC_USES_HISTORY,
     vc_run_estimate,
     .estimator = vc_call_storage},
    OF_ONE_ARRAY("entropy", "Estimate differential entropy, in the data's own units",
                 VC_USES_OF_ENTROPY, vc_entropy),
    OF_ONE_ARRAY("tc", "Estimate the total correlation of some columns",
                 VC_USES_OF_INFORMATION | VC_USES_COLUMN_VARIABLES, vc_total_correlation),
    OF_ONE_ARRAY("dtc", "Estimate the dual total correlation of some columns",
                 VC_USES_OF_ENTROPY | VC_USES_COLUMN_VARIABLES, vc_dual_total_correlation),
    OF_ONE_ARRAY("oinfo", "Estimate the O-information of some columns: redundancy less synergy",
                 VC_USES_OF_ENTROPY | VC_USES_COLUMN_VARIABLES, vc_o_information),
    {{"network", "Infer which channel drives which, and at what lags", ARRAYS(1, "data"), ANALYSIS},
     VC_USES_OF_ANALYSIS | VC_USES_NETWORK,
     .run = vc_run_network},
    {{"pairwise", "Estimate every pair of channels at every delay", ARRAYS(1, "data"), ANALYSIS},
     VC_USES_OF_ANALYSIS | VC_USES_SCAN,
     .run = vc_run_pairwise},
    {{"embedding", "Choose the history and the step for one channel", ARRAYS(1, "series"),
      ANALYSIS},
     VC_USES_OF_ANALYSIS | VC_USES_EMBEDDING,
     .run = vc_run_embedding},
    {{"time-course", "Follow links through the time of the trials, and test when they are there",
      ARRAYS(1, "data"), STUDY},
     VC_USES_OF_STUDY | VC_USES_TIME_COURSE,
     .run = vc_run_study},
    {{"compare", "Test whether links differ between the trials of two conditions",
      ARRAYS(2, "a", "b"), STUDY},
     VC_USES_OF_STUDY | VC_USES_CONTRAST,
     .run = vc_run_study},
    {{"group", "Test links in a group of recordings, or whether they differ between two groups",
      ARRAYS(1, "a", "b"), STUDY},
     VC_USES_OF_STUDY | VC_USES_CONTRAST | VC_USES_GROUP,
     .run = vc_run_study},
};

const vc_named_command *vc_find_command(const char *name) {
    for (int i = 0; name && i < VC_LENGTH(COMMANDS); i++)
        if (strcmp(COMMANDS[i].info.name, name) == 0)
            return &COMMANDS[i];
    return NULL;
}

const vicinal_command_info *vicinal_command_at(int64_t index) {
    return index >= 0 && index < VC_LENGTH(COMMANDS) ? &COMMANDS[index].info : NULL;
}

const vicinal_option_info *vicinal_option_at(const char *command, int64_t index) {
    const vc_named_command *found = vc_find_command(command);
    for (const vc_option *option = vc_options; found && index >= 0 && option->info.name; option++)
        if (vc_takes_by_name(found->uses, option) && index-- == 0)
            return &option->info;
    return NULL;
}
