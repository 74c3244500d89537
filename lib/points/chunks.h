/* How a call's rows divide into chunks, and chunks into trials. */
#ifndef VC_POINTS_CHUNKS_H
#define VC_POINTS_CHUNKS_H

#include "base/error.h"
#include "shared/records.h"

/* Consecutive runs of rows: the chunks of a call, or its trials. */
typedef struct vc_runs {
    int64_t count;
    int64_t rows;
    int64_t shortest, longest;
    int64_t *starts; /* count + 1 of them; NULL if the runs are equal */
} vc_runs;

vc_runs vc_equal_runs(int64_t count, int64_t length);

/* `name` is the option that the lengths came from. */
bool vc_runs_from_lengths(vc_runs *runs, const int64_t *lengths, int64_t count, const char *name,
                          vc_error *error);

void vc_free_runs(vc_runs *runs);

static inline int64_t vc_run_start(const vc_runs *runs, int64_t index) {
    return runs->starts ? runs->starts[index] : index * runs->longest;
}

static inline int64_t vc_run_length(const vc_runs *runs, int64_t index) {
    return runs->starts ? runs->starts[index + 1] - runs->starts[index] : runs->longest;
}

/* The run that holds `row`; runs->count for the row after the last. */
int64_t vc_run_at(const vc_runs *runs, int64_t row);

/* Whether every stretch of `period` rows, each made of whole runs, is divided as the first is. */
bool vc_runs_repeat(const vc_runs *runs, int64_t period);

/* The trials of all chunks, one after the other, as the options give them. Without any, each chunk
 * is one trial. */
bool vc_make_trials(vc_runs *trials, const vc_runs *chunks, const vicinal_options *options,
                    vc_error *error);

/* The Theiler window of a row of the chunk that starts at `chunk_start`. */
vc_window vc_window_of(const vc_runs *trials, int64_t chunk_start, int64_t row, int64_t theiler);

#endif
