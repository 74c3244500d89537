/* The samples of a recording that make points: those that have all of their lags. */
#ifndef VC_ANALYSIS_ROWS_H
#define VC_ANALYSIS_ROWS_H

#include "analysis/channels.h"
#include "analysis/outcome.h"

/* The columns of a variable. */
typedef struct vc_columns {
    const vicinal_finding *each;
    int64_t count;
} vc_columns;

static inline vc_columns vc_columns_of(const vc_findings *findings) {
    return (vc_columns){findings->each, findings->count};
}

typedef struct vc_rows {
    int64_t skipped; /* at the start of each trial */
    vc_spans trials;
    int32_t *times; /* [row]: its sample, less `skipped`; NULL if that is its number */
    int64_t k;

    /* The rest is set only if points were dropped. */
    int64_t dropped;
    vc_window *windows;    /* [row]; NULL without a Theiler window */
    struct vc_rows *whole; /* all points of the trials that have any left */
    int32_t *rows_at;      /* [row of `whole`]: its row here, or -1 */
} vc_rows;

/* The trials, once each has lost its first samples to the lags. Fails if too few are left; `remedy`
 * names the options to lower. Release them, even after a failure. */
bool vc_trim_trials(vc_spans *trimmed, const vc_channels *channels, int64_t skipped,
                    const char *remedy, vc_error *error);

/* Those of the trimmed trials at which no `needed` column is missing. Release them, even after a
 * failure. */
bool vc_make_rows(vc_rows *rows, const vc_channels *channels, int64_t skipped, vc_columns needed,
                  vc_error *error);

void vc_free_rows(vc_rows *rows);

/* Raises the report's k and dropped points to those of the rows. */
void vc_report_rows(vicinal_report *report, const vc_rows *rows);

static inline int64_t vc_time_of(const vc_rows *rows, int64_t row) {
    return rows->times ? rows->times[row] : row;
}

#endif
