/* The rows of an estimate are the times of a recording that make points: those that have all of
 * their lags within a trial, and touch no missing value. */
#ifndef VC_RECORDING_ROWS_H
#define VC_RECORDING_ROWS_H

#include "recording/columns.h"
#include "recording/recording.h"

typedef struct vc_rows {
    int64_t skipped; /* the samples at the start of each trial that the lags take */
    vc_spans chunks, trials;
    int64_t k;
    /* [row]: its sample, less `skipped`. It is NULL if that is the row's number, and in rows that
     * have only been trimmed. */
    int32_t *times;
    bool is_aligned; /* every trial has the same times */

    /* The rest is set only if points were dropped. */
    int64_t dropped;
    vc_window *windows;    /* [row]; NULL without a Theiler window */
    struct vc_rows *whole; /* all points of the trials that are aligned or have any left */
    int32_t *rows_at;      /* [row of `whole`]: its row here, or -1 */
} vc_rows;

/* Takes the first samples from each trial of each chunk, and fails if too few points are left.
 * `lag_options` names the options to lower then. Release the rows, even after a failure. */
bool vc_trim_rows(vc_rows *rows, const vc_call *call, const vc_recording *recording,
                  int64_t skipped, const char *lag_options);

/* Trims the rows of a copied recording, drops those at which a `needed` column is missing, and
 * counts them in the report. Release the rows, even after a failure. */
bool vc_select_rows(vc_rows *rows, vc_call *call, const vc_recording *copy, int64_t skipped,
                    vc_columns needed);

/* The same for `count` present samples of each trial, from its sample `first`. No lag is longer
 * than that. */
bool vc_select_aligned_rows(vc_rows *rows, vc_call *call, const vc_recording *copy, int64_t first,
                            int64_t count, vc_columns needed);

/* How many rows vc_select_rows would keep. Every trial is longer than `skipped`. */
int64_t vc_count_rows(const vc_recording *copy, int64_t skipped, vc_columns needed);

/* The k of an estimate from so many points of the series. */
int64_t vc_k_among(const vc_call *call, const vc_job *series, int64_t points);

/* Marks the samples that no row reads as missing, so that moments and ranks are those of the
 * points. Each channel of the recording stands once among the columns. */
bool vc_forget_unused_samples(vc_recording *copy, const vc_rows *rows, vc_columns columns,
                              vc_error *error);

void vc_free_rows(vc_rows *rows);

static inline int64_t vc_time_of(const vc_rows *rows, int64_t row) {
    return rows->times ? rows->times[row] : row;
}

/* The sample of its channel that a column has at time 0. */
static inline int64_t vc_first_sample(const vc_rows *rows, vicinal_lagged column) {
    return rows->skipped - column.lag;
}

/* `local_values` has a place for every point of a chunk. This puts NaN in those of the points that
 * were dropped, and 0 in the others. */
void vc_mark_dropped_points(double *local_values, const vc_recording *copy, const vc_rows *rows);

/* Puts the values of `count` rows into the places that are not NaN. */
void vc_fill_kept_points(double *local_values, const double *values, int64_t count);

#endif
