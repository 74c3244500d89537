/* Makes the points of an estimate out of delayed copies of the caller's series. */
#ifndef VC_ESTIMATE_EMBEDDING_H
#define VC_ESTIMATE_EMBEDDING_H

#include "estimate/ksg.h"

/* The columns series[t - delay - i * step] for i < history, the nearest in time first. */
typedef struct vc_taps {
    int variable; /* VC_X, VC_Y or VC_Z, which they are appended to */
    int series;
    int64_t delay, history, step;
} vc_taps;

typedef struct vc_embedding {
    int count;
    vc_taps taps[VICINAL_MAX_VARIABLES + 1]; /* in the order of their variables */
    bool scale_whole_series;                 /* or else the rows that are left of them */
} vc_embedding;

static inline void vc_add_taps(vc_embedding *embedding, vc_taps taps) {
    embedding->taps[embedding->count++] = taps;
}

/* Of each trial. */
int64_t vc_rows_to_skip(const vc_embedding *embedding);

/* A job, what it was made from, and the memory that it points to. */
typedef struct vc_embedded {
    vc_job job;
    const vc_job *series;
    vc_embedding embedding;
    int64_t skipped_rows; /* of each trial */
    void *values[VC_Z + 1];
    vc_scaling *scalings;
} vc_embedded;

/* `series` is a job whose points are the series. Release even after a failure. */
bool vc_embed(vc_embedded *embedded, const vc_job *series, const vc_embedding *embedding,
              vc_call *call);

/* Only the first half of that: the checks, the chunks and the trials. */
bool vc_outline_embedding(vc_embedded *embedded, const vc_job *series,
                          const vc_embedding *embedding, vc_error *error);

/* For variables that are the points as they stand. The result only borrows. */
vc_embedded vc_as_embedded(const vc_job *points);

void vc_free_embedded(vc_embedded *embedded);

#endif
