/* The steps of a batch before and after its passes. */
#ifndef VC_SEARCH_STEPS_H
#define VC_SEARCH_STEPS_H

#include "methods/active.h"
#include "search/harmonics.h"

/* The tag of a VC_FAULT that was 0 after the last batch, and so need not be cleared for the next.
 */
enum { VC_NO_FAULT = 1 };

/* upload.c */
void vc_upload(vc_active_batch *active, vc_harmonics *harmonics);

/* points.c: checks, scales and lays out the points and the queries, and marks the windows. */
void vc_fill_points(vc_active_batch *active);

/* Has the scalings that the device measured reviewed, if this is the job's time for that. */
void vc_review_scalings(const vc_active_batch *active, bool has_searched);

/* Waits for the points. If a value was bad, finds it on the host and fails with its name. */
void vc_await_points(vc_active_batch *active);

/* versions.c: what uploading and filling do for a table. */
void vc_upload_table(const vc_active_batch *active);
void vc_make_versions(const vc_active_batch *active, const vc_program *program,
                      vc_argument largest);

/* upper_bound.c: follows the kNN search. */
void vc_apply_upper_bound(const vc_active_batch *active);

/* results.c */
void vc_tally_terms(vc_active_batch *active);
void vc_download(vc_active_batch *active);

/* mending.c: follows the tallies. */
void vc_mend_tallies(vc_active_batch *active);

/* step_program.c: the kernels of these steps but the bound and the mending, for every shape. */
void vc_step_program(vc_program *program, const vc_plan *plan);

#endif
