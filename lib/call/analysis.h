/* What the public analyses have in common. */
#ifndef VC_CALL_ANALYSIS_H
#define VC_CALL_ANALYSIS_H

#include "analysis/lagged_points.h"
#include "analysis/schedule.h"
#include "call/context.h"

enum { VC_USES_OF_ANALYSIS = VC_USES_WINDOW | VC_USES_PREPARATION | VC_USES_K | VC_USES_ALGORITHM };

#define VC_DEFAULT_ALPHA 0.05

typedef struct vc_analysis {
    vc_call call;
    vicinal_context *context;
    vc_record *record;
    vc_channels channels;
    vicinal_analysis summary;
    vicinal_analysis *callers_summary;
    void *last_state; /* of the context's analysis before */
} vc_analysis;

/* Forgets the context's last analysis. End it, even after a failure. */
bool vc_begin_analysis(vc_analysis *analysis, vicinal_context *context,
                       const vicinal_options *options, vc_uses uses, vicinal_analysis *summary);

vicinal_status vc_end_analysis(vc_analysis *analysis);

/* The checks of a request's fields. Each fills in the default of one that is 0. */
bool vc_settle_number(int64_t *value, int64_t default_value, int64_t most, const char *name,
                      vc_error *error);
bool vc_settle_alpha(double *alpha, double default_alpha, const char *name, vc_error *error);
bool vc_settle_correction(int64_t *correction, vicinal_correction fdr, vc_error *error);
bool vc_settle_embeddings(int64_t *max_history, int64_t *max_step, vc_error *error);

/* Refuses an option or a field that is set, for the reason given. */
bool vc_check_unset(bool is_set, const char *name, const char *reason, vc_error *error);

/* Whether a test with the call's scheme could ever be significant on these trials. */
bool vc_check_test(const vc_call *call, vicinal_test test, const vc_spans *trials, bool has_z);

/* Of the call's recording and options. Add the request's own settings after them. */
void vc_add_common_settings(vc_analysis *analysis, uint64_t kind);

uint64_t vc_digest_list(const int64_t *values, int64_t count);

/* Joins the checkpoint and the states, analyses the call's part, saves, and passes the targets'
 * warnings on. The record is started and has its settings. */
bool vc_run_analysis(vc_analysis *analysis, vc_step *step, const void *plan, const char *checkpoint,
                     const vicinal_sharing *sharing);

static inline bool vc_is_finished(const vc_analysis *analysis) {
    return analysis->summary.finished_targets == analysis->summary.target_count;
}

#endif
