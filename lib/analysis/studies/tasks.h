/* How a study is run: as tasks that the schedule shares out, each of which goes in steps. */
#ifndef VC_ANALYSIS_STUDIES_TASKS_H
#define VC_ANALYSIS_STUDIES_TASKS_H

#include "analysis/studies/study.h"

/* Sorts the links into bundles, and makes the tasks. */
bool vc_plan_tasks(vc_study *study, const vc_call *call);

/* Starts the record with an outcome for each task. */
bool vc_start_outcomes(vc_record *record, const vc_study *study, vc_error *error);

/* An outcome's values are its largest score in each arrangement, unless the study is of several
 * recordings, and then these cells, as [link of the task][window]. They begin as NaN. */
vc_cell *vc_cells_of_outcome(const vc_study *study, const vc_outcome *outcome);

/* A vc_step, whose plan is a vc_study. */
void vc_advance_study(vc_workspace *workspace, const void *plan, vc_outcome *outcome,
                      int64_t index);

/* The bundle of one step, ready for its rounds. */
typedef struct vc_open_bundle {
    const vc_study *study;
    vc_workspace *workspace; /* it has the task's recording */
    const int64_t *links;
    int64_t link_count;
    int64_t skipped; /* the first samples of each trial, which the lags take */
    int64_t stretch; /* see vc_bundle */
    vc_question
        question;       /* without rows and surrogates; each link has a candidate for each delay */
    vc_columns columns; /* of all variables, of which the embedding has views */
    vc_cell *cells;     /* [link of the bundle][window] */
    double *maxima;     /* [arrangement], of the task's links so far */
    vc_progress progress;
} vc_open_bundle;

/* Each kind of study fills in the bundle's cells in its own way. */
void vc_follow_windows(const vc_open_bundle *bundle);
void vc_exchange_trials(const vc_open_bundle *bundle);
void vc_estimate_recording(const vc_open_bundle *bundle);

/* The points that a recording of a group has for a link, whose bundle has those columns. It is 0 if
 * the recording takes no part. */
int64_t vc_points_in_recording(const vc_study *study, const vc_call *call,
                               const vc_recording *recording, const vc_link *link,
                               vc_columns columns);

/* The request was checked on all points. Missing values may still leave a link too few somewhere,
 * and that must not end the study of the others. */
bool vc_has_enough_points(const vc_recording *recording, int64_t points, int64_t k);
void vc_warn_of_few_points(const vc_open_bundle *bundle);

/* Whether shuffled trials are no null for one of the bundle's links, since the trials of its
 * ends differ in a way that could not be evened out without harm. If so, it warns of that. */
bool vc_withholds_uneven(const vc_open_bundle *bundle, int64_t link);

#endif
