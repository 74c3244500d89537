/* The commands of the call by name, and what one such call holds. */
#ifndef VC_CALL_COMMANDS_H
#define VC_CALL_COMMANDS_H

#include "call/context.h"
#include "estimate/measure.h"
#include "points/prepare.h"
#include "result/arguments.h"

enum { VC_MOST_ARRAYS = 3 };

typedef struct vc_named_command vc_named_command;

typedef struct vc_named_call {
    vicinal_context *context;
    const vc_named_command *command;
    vc_argument_reader reader; /* its parts are the structs below */
    vicinal_value arrays[VC_MOST_ARRAYS];
    const vicinal_value *times; /* NULL unless they are given */
    char left_out_columns[160]; /* the names of a table's columns that are no channels */

    vicinal_options options;
    vicinal_condition condition;
    vicinal_network_request network;
    vicinal_pairwise_request scan;
    vicinal_embedding_request embedding;
    vicinal_sharing sharing;
    vc_extras extras;
    vicinal_analysis summary;
    vc_prepared versions;
} vc_named_call;

/* Makes the typed call of an estimator. */
typedef vicinal_status vc_estimator(vc_named_call *call, double *estimates,
                                    const vicinal_details *details);

struct vc_named_command {
    vicinal_command_info info;
    vc_uses uses;
    /* Makes the call, and pushes the members of its result. */
    void (*run)(vc_named_call *call, vc_builder *result);
    vc_estimator *estimator;   /* for vc_run_estimate */
    const vc_measure *measure; /* for vc_call_one_array */
};

/* NULL if there is none of that name. */
const vc_named_command *vc_find_command(const char *name);

/* The commands "devices" and "options", which compute nothing and are not listed; else NULL. */
const vc_named_command *vc_find_catalogue(const char *name);

/* NULL for an array that was left out. */
static inline const vicinal_array *vc_array_of(const vc_named_call *call, int index) {
    return call->arrays[index].kind == VICINAL_KIND_DATA ? call->arrays[index].data : NULL;
}

/* Checks the first array, and divides its rows into chunks. Free those, even after a failure. */
bool vc_divide_rows(vc_variables *points, const vc_named_call *call);

/* Pushes the members "options" and "warnings", once the typed call has succeeded. An option that
 * the table does not echo can be given as `further_option`, which may be NULL. */
void vc_push_echo(vc_named_call *call, vc_builder *result, const vicinal_value *further_option);

void vc_run_knn(vc_named_call *call, vc_builder *result);
void vc_run_count(vc_named_call *call, vc_builder *result);
void vc_run_neighbours(vc_named_call *call, vc_builder *result);

void vc_run_estimate(vc_named_call *call, vc_builder *result);
vc_estimator vc_call_mutual_information, vc_call_transfer_entropy, vc_call_storage,
    vc_call_one_array;

/* Pushes the members that the result of every analysis begins with. */
void vc_push_head(vc_named_call *call, vc_builder *result, const char *kind, vicinal_value channels,
                  const vicinal_value *further_option);

static inline bool vc_is_shared_call(const vc_named_call *call) {
    return call->sharing.parts || call->sharing.flags || call->sharing.states;
}

/* Pushes what the other calls of a shared analysis need. Returns whether the result is whole: only
 * a call that is no part and has all targets goes on to its findings. */
bool vc_push_sharing(const vc_named_call *call, vc_builder *result);

void vc_run_network(vc_named_call *call, vc_builder *result);
void vc_run_pairwise(vc_named_call *call, vc_builder *result);
void vc_run_embedding(vc_named_call *call, vc_builder *result);
void vc_run_study(vc_named_call *named, vc_builder *result);

#endif
