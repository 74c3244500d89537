/* What the public analyses have in common. */
#ifndef VC_CALL_ANALYSIS_H
#define VC_CALL_ANALYSIS_H

#include "analysis/schedule.h"
#include "call/context.h"
#include "result/settings.h"

typedef struct vc_analysis {
    vc_call call;
    vc_uses uses;
    vicinal_context *context;
    vc_record *record;
    vc_recording recording;
    bool is_recording_borrowed; /* from a study, of whose recordings it is the first */
    vicinal_sharing sharing;    /* with its defaults */
    vicinal_analysis summary;
    vicinal_analysis *callers_summary;
    void *last_state; /* of the context's analysis before */
} vc_analysis;

/* Forgets the context's last analysis. End it, even after a failure. */
bool vc_begin_analysis(vc_analysis *analysis, vicinal_context *context,
                       const vicinal_options *options, vc_uses uses, vicinal_analysis *summary);

vicinal_status vc_end_analysis(vc_analysis *analysis);

/* Copies the caller's request, which is the `part` of the table of options, and checks each of its
 * fields by itself. */
bool vc_read_request(vc_analysis *analysis, vc_part part, void *ours, size_t size,
                     const void *theirs, const char *name);

/* Fills in the defaults of the request and of the options, and reports the latter. */
void vc_resolve_request(vc_analysis *analysis, vc_part part, void *request);

/* Refuses an option or a field that is set, for the reason given. */
bool vc_check_unset(bool is_set, const char *name, const char *reason, vc_error *error);

/* Whether a test with the call's scheme could ever be significant on these trials. */
bool vc_check_test(const vc_call *call, vicinal_test test, const vc_spans *trials, bool has_z);

/* The part of that check which does not depend on the number of surrogates. */
bool vc_check_scheme(const vc_call *call, double alpha, const vc_spans *trials, bool has_z);

bool vc_read_sharing(vc_analysis *analysis, const vicinal_sharing *theirs);

/* The vc_kind of the analysis that the states or the checkpoint come from, or 0. */
uint64_t vc_kind_begun(const vc_analysis *analysis, const char *checkpoint);

/* The digest is of the caller's values and of the trials' lengths. */
uint64_t vc_digest_recording(const vc_recording *recording);

/* Gives the record its settings: the kind of analysis, the recording, and the options. `derived` is
 * as for vc_add_option_settings. */
void vc_add_settings(vc_analysis *analysis, vc_kind kind, vc_part part, const void *request,
                     const vc_setting *derived);

/* Joins the checkpoint and the states, analyses the call's part, saves, and passes the targets'
 * warnings on. The record is started and has its settings. */
bool vc_run_analysis(vc_analysis *analysis, vc_step *step, const void *plan,
                     const char *checkpoint);

static inline bool vc_is_finished(const vc_analysis *analysis) {
    return analysis->summary.finished_targets == analysis->summary.target_count;
}

#endif
