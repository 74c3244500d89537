#include "recording/time_axis.h"

#include "recording/series.h"

#include <inttypes.h>
#include <math.h>

/* In usual steps. Weekends and the longest holidays of daily prices are no holes. */
enum { LONGEST_STEP = 12 };

enum { SAMPLED_STEPS = 1024 };

/* Goes through the rows whose time follows a known one in their trial. */
typedef struct step_cursor {
    const double *times;
    const vc_spans *trials;
    int64_t row, next_trial;
    double step; /* from the last known time, divided among the rows since then */
} step_cursor;

static step_cursor before_first_step(const double *times, const vc_spans *trials) {
    return (step_cursor){times, trials, .row = -1};
}

static bool next_step(step_cursor *cursor) {
    int64_t known = cursor->row;
    while (++cursor->row < cursor->trials->rows) {
        if (cursor->row == vc_span_start(cursor->trials, cursor->next_trial)) {
            cursor->next_trial++;
            known = -1;
        }
        if (isnan(cursor->times[cursor->row]))
            continue;
        if (known >= 0) {
            cursor->step =
                (cursor->times[cursor->row] - cursor->times[known]) / (double)(cursor->row - known);
            return true;
        }
        known = cursor->row;
    }
    return false;
}

/* The median of evenly spread steps. Several rows may share a time, and those steps do not count.
 */
static double usual_step(const double *times, const vc_spans *trials) {
    double sample[SAMPLED_STEPS + 1] = {0};
    int64_t count = 0;
    int64_t next_sampled = 0;
    for (step_cursor cursor = before_first_step(times, trials); next_step(&cursor);) {
        if (cursor.row >= next_sampled && fabs(cursor.step) > 0) {
            sample[count++] = cursor.step;
            next_sampled = cursor.row + trials->rows / SAMPLED_STEPS + 1;
        }
    }
    return count > 0 ? vc_median(sample, count) : 0;
}

/* Returns how many rows each time has, if that is one number throughout trials that begin at the
 * same time, and otherwise 1. A coarse clock repeats its times too, but less evenly. */
static int64_t rows_of_each_time(const double *times, const vc_spans *trials) {
    if (trials->count < 2 || times[vc_span_start(trials, 1)] != times[0])
        return 1;
    int64_t repeats = 1;
    while (repeats < vc_span_length(trials, 0) && times[repeats] == times[0])
        repeats++;
    if (repeats == vc_span_length(trials, 0))
        return 1;
    for (step_cursor cursor = before_first_step(times, trials);
         repeats > 1 && next_step(&cursor);) {
        const int64_t place = cursor.row - vc_span_start(trials, cursor.next_trial - 1);
        if ((cursor.step == 0) != (place % repeats != 0))
            return 1;
    }
    return repeats;
}

bool vc_check_time_axis(const double *times, const vc_spans *trials, vc_error *error) {
    const int64_t repeats = rows_of_each_time(times, trials);
    if (repeats > 1)
        return VC_FAIL_AT(
            error, VICINAL_BAD_DATA, vc_at_cell("times", -1, 1, -1),
            VC_HERE
            ": each time of a trial has %" PRId64 " rows, as if subjects or "
            "channels were interleaved; give each its own trials or column, or set as_given",
            repeats);
    const double usual = usual_step(times, trials);
    for (step_cursor cursor = before_first_step(times, trials); next_step(&cursor);) {
        const vicinal_place place = vc_at_cell("times", -1, cursor.row, -1);
        if (cursor.step < 0)
            return VC_FAIL_AT(error, VICINAL_BAD_DATA, place, VC_HERE ": the time %s",
                              usual < 0 ? "runs backwards, which would reverse every lag; sort the "
                                          "rows so that the oldest is the first"
                                        : "is out of order; sort the rows, or give trials if a new "
                                          "series begins here");
        if (cursor.step > LONGEST_STEP * fabs(usual))
            return VC_FAIL_AT(error, VICINAL_BAD_DATA, place,
                              VC_HERE ": the time has a hole of %.0f usual steps, which lags would "
                                      "span; give the pieces' lengths as trials",
                              cursor.step / fabs(usual));
    }
    return true;
}
