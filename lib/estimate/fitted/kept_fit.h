/* A screen and the tests that follow it fit one target on the same columns and rows. So the last
 * fit is kept, with what the tests have found out about its given columns. */
#ifndef VC_ESTIMATE_FITTED_KEPT_FIT_H
#define VC_ESTIMATE_FITTED_KEPT_FIT_H

#include "estimate/fitted/target_fit.h"
#include "estimate/round.h"

/* Counts the rows at which the target, the given columns and `more` are all present. It returns 0
 * if missing values leave too few for a test. */
int64_t vc_count_whole_rows(const vc_recording *recording, const vc_setup *setup, vc_columns more);

/* Returns false, without an error, if they are too few. Release the rows in any case. */
bool vc_select_whole_rows(vc_rows *rows, vc_workspace *workspace, const vc_setup *setup,
                          vc_columns more);

typedef struct vc_kept_fit {
    vc_columns given, background;
    vc_rows rows;
    vc_target_fit fit;
    int32_t *neighbours; /* in the given columns; NULL until a test has found them */
    uint64_t tag;        /* names the residual and the given columns to a device; 0 without a fit */
} vc_kept_fit;

/* They serve one target, and start as zeros. */
typedef struct vc_kept_fits {
    vc_kept_fit across_trials, within_trials;
} vc_kept_fits;

/* Returns the fit on the rows that have `more` too, which lasts until the next call. It returns
 * NULL after a failure, and without one if the rows are too few. */
vc_kept_fit *vc_fit_for(vc_kept_fits *fits, vc_workspace *workspace, const vc_setup *setup,
                        vc_columns more);

void vc_free_kept_fits(vc_kept_fits *fits);

#endif
