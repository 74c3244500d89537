/* The call of the library that a workload stands for, with its input and room for its results. */
#ifndef BENCH_CALL_H
#define BENCH_CALL_H

#include "data.h"
#include "settings.h"

typedef struct call {
    const workload *work;
    vicinal_options options;
    const dataset *data;
    vicinal_output values; /* estimates or distances */
    vicinal_output rows;
    vicinal_output counts; /* of a search that only counts */
    vicinal_lists lists;   /* of the last call */
    vicinal_index *index;
    vicinal_output p_values;
    vicinal_output null_values;
} call;

/* False if memory runs out. Call free_call in either case. */
bool prepare_call(const settings *chosen, const workload *work, const dataset *data,
                  call *prepared);
void free_call(call *prepared);

/* Builds the index, if the workload has one. */
vicinal_status build_index(vicinal_context *context, call *prepared);

/* With a time limit, the call is cancelled once it has taken that many seconds. */
vicinal_status make_call(vicinal_context *context, call *prepared, uint32_t extra_flags,
                         double time_limit);

/* Of the last call's results: the mean estimate, k-th distance or count, the least of the chunks'
 * p-values, and a hash of all their bits. */
double mean_result(const call *made);
double least_p_value(const call *made);
uint64_t digest_of_results(const call *made);

/* The arrays of the last call's lists. Their data is NULL if it made none. */
vicinal_output listed_offsets(const call *made);
vicinal_output listed_rows(const call *made);

#endif
