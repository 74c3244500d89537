/* Chooses the history and the step with which a channel's past is embedded. */
#ifndef VC_ANALYSIS_EMBEDDING_CHOICE_H
#define VC_ANALYSIS_EMBEDDING_CHOICE_H

#include "analysis/analyst.h"

/* The lags first, first + step, ..., `count` of them. */
typedef struct vc_lag_steps {
    int64_t first, count, step;
} vc_lag_steps;

static inline int64_t vc_last_lag(vc_lag_steps lags) {
    return lags.first + (lags.count - 1) * lags.step;
}

bool vc_add_lags(vc_findings *findings, int64_t channel, vc_lag_steps lags, vc_error *error);

/* The request is checked and has its defaults. Its scores are filled in if it has room for them. */
bool vc_choose_embedding(vc_lag_steps *best, vc_analyst *analyst, int64_t channel,
                         const vicinal_embedding_request *request, vc_progress progress);

#endif
