#include "analysis/rows.h"

#include "base/size.h"
#include "estimate/coding.h"

#include <inttypes.h>

bool vc_trim_trials(vc_spans *trimmed, const vc_channels *channels, int64_t skipped,
                    const char *remedy, vc_error *error) {
    const vc_spans *trials = &channels->trials;
    const vc_job *model = &channels->model;
    const int64_t needed = model->k + 2 * model->theiler + 1;
    const char *hint = channels->samples < channels->count
                           ? "; if the recording's rows are channels, transpose it"
                           : "";
    *trimmed = (vc_spans){0};
    if (trials->shortest <= skipped)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "too few points: %s has %" PRId64
                       " samples, and the lags reach back %" PRId64 "; lower %s%s",
                       trials->count > 1 ? "the shortest trial" : "the recording", trials->shortest,
                       skipped, remedy, hint);
    if (trials->rows - trials->count * skipped < needed)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "too few points: the lags leave %" PRId64 " of the %" PRId64
                       " samples, and k = %" PRId64 " with a window of %" PRId64
                       " needs at least %" PRId64 "; lower one of them, or %s%s",
                       trials->rows - trials->count * skipped, trials->rows, model->k,
                       model->theiler, needed, remedy, hint);
    return vc_shorten_spans(trimmed, trials, trials, skipped, error);
}

/* [row of `all`]; release it with free. */
static bool *mark_dropped(const vc_rows *all, const vc_channels *channels, vc_columns needed,
                          vc_error *error) {
    bool *is_dropped = vc_allocate(all->trials.rows, sizeof *is_dropped, error);
    for (int64_t i = 0; is_dropped && i < needed.count; i++) {
        const bool *is_missing = channels->each[needed.each[i].channel].is_missing;
        for (int64_t trial = 0; is_missing && trial < all->trials.count; trial++) {
            const int64_t first = vc_span_start(&all->trials, trial);
            const int64_t length = vc_span_length(&all->trials, trial);
            const bool *lagged =
                is_missing + vc_time_of(all, first) + all->skipped - needed.each[i].lag;
            for (int64_t row = 0; row < length; row++)
                is_dropped[first + row] |= lagged[row];
        }
    }
    return is_dropped;
}

/* Rows [first, end) are those of one trial. */
static void find_windows(vc_rows *rows, int32_t first, int32_t end, int64_t theiler) {
    vc_window window = {first, first};
    for (int32_t row = first; rows->windows && row < end; row++) {
        while (rows->times[row] - rows->times[window.first] > theiler)
            window.first++;
        while (window.last + 1 < end && rows->times[window.last + 1] - rows->times[row] <= theiler)
            window.last++;
        rows->windows[row] = window;
    }
}

/* The trials' lengths, as they are collected. */
typedef struct lengths {
    int64_t count, rows;
    int64_t *each;
} lengths;

/* A trial of one point could not be shifted, so it is joined to its neighbour. The windows still
 * keep the two apart. */
static void add_kept_trial(lengths *kept, int64_t length) {
    const bool is_joined = kept->count > 0 && (length == 1 || kept->each[kept->count - 1] == 1);
    kept->count += !is_joined;
    kept->each[kept->count - 1] += length;
    kept->rows += length;
}

static void keep_trial(vc_rows *rows, lengths *kept, lengths *whole, const vc_rows *all,
                       int64_t trial, const bool *is_dropped, int64_t theiler) {
    const int64_t first = vc_span_start(&all->trials, trial);
    const int64_t length = vc_span_length(&all->trials, trial);
    int32_t end = (int32_t)kept->rows;
    for (int64_t i = 0; i < length; i++) {
        const int32_t time = rows->whole->times[whole->rows + i] =
            (int32_t)vc_time_of(all, first + i);
        rows->rows_at[whole->rows + i] = is_dropped[first + i] ? -1 : end;
        if (!is_dropped[first + i])
            rows->times[end++] = time;
    }
    if (end == kept->rows)
        return;
    find_windows(rows, (int32_t)kept->rows, end, theiler);
    add_kept_trial(kept, end - kept->rows);
    whole->each[whole->count++] = length;
    whole->rows += length;
}

static void drop_rows(vc_rows *rows, const vc_rows *all, const bool *is_dropped, int64_t theiler,
                      vc_error *error) {
    const int64_t most = all->trials.rows;
    rows->whole = vc_allocate(1, sizeof *rows->whole, error);
    if (!rows->whole)
        return;
    *rows->whole = (vc_rows){all->skipped, .times = vc_allocate(most, sizeof(int32_t), error)};
    lengths kept = {.each = vc_allocate(all->trials.count, sizeof(int64_t), error)};
    lengths whole = {.each = vc_allocate(all->trials.count, sizeof(int64_t), error)};
    rows->times = vc_allocate(most, sizeof *rows->times, error);
    rows->rows_at = vc_allocate(most, sizeof *rows->rows_at, error);
    rows->windows = theiler ? vc_allocate(most, sizeof *rows->windows, error) : NULL;
    for (int64_t trial = 0; trial < all->trials.count && vc_ok(error); trial++)
        keep_trial(rows, &kept, &whole, all, trial, is_dropped, theiler);
    if (vc_ok(error) &&
        vc_spans_from_lengths(&rows->trials, kept.each, kept.count, "trials", error))
        vc_spans_from_lengths(&rows->whole->trials, whole.each, whole.count, "trials", error);
    free(whole.each);
    free(kept.each);
}

static bool settle_k(vc_rows *rows, const vc_channels *channels, int64_t points, vc_error *error) {
    const int64_t theiler = channels->model.theiler;
    rows->k = channels->k_fraction > 0 ? vc_k_of_fraction(channels->k_fraction, points)
                                       : channels->model.k;
    if (points > rows->k + 2 * theiler)
        return true;
    return VC_FAIL_AT(error, rows->dropped ? VICINAL_BAD_DATA : VICINAL_BAD_ARGUMENT,
                      vc_at_chunk(0),
                      "too few points: " VC_HERE " has %" PRId64 " after %" PRId64 " with missing "
                      "values are dropped, and k = %" PRId64 " with a window of %" PRId64
                      " needs at least %" PRId64
                      "; lower one of them, or leave out the columns that miss the most",
                      points, rows->dropped, rows->k, theiler, rows->k + 2 * theiler + 1);
}

bool vc_make_rows(vc_rows *rows, const vc_channels *channels, int64_t skipped, vc_columns needed,
                  vc_error *error) {
    *rows = (vc_rows){.skipped = skipped};
    if (!vc_shorten_spans(&rows->trials, &channels->trials, &channels->trials, skipped, error))
        return false;
    rows->times = vc_list_times(&rows->trials, skipped, error);
    bool *is_dropped =
        vc_has_gaps(channels) && vc_ok(error) ? mark_dropped(rows, channels, needed, error) : NULL;
    for (int64_t row = 0; is_dropped && row < rows->trials.rows; row++)
        rows->dropped += is_dropped[row];
    if (settle_k(rows, channels, rows->trials.rows - rows->dropped, error) && is_dropped &&
        rows->dropped > 0) {
        vc_rows all = *rows;
        *rows = (vc_rows){skipped, .k = all.k, .dropped = all.dropped};
        drop_rows(rows, &all, is_dropped, channels->model.theiler, error);
        vc_free_rows(&all);
    }
    free(is_dropped);
    return vc_ok(error);
}

static void free_times(vc_rows *rows) {
    vc_free_spans(&rows->trials);
    free(rows->times);
}

void vc_free_rows(vc_rows *rows) {
    if (rows->whole)
        free_times(rows->whole);
    free(rows->whole);
    free(rows->rows_at);
    free(rows->windows);
    free_times(rows);
}

void vc_report_rows(vicinal_report *report, const vc_rows *rows) {
    report->k = vc_max(report->k, rows->k);
    report->dropped_points = vc_max(report->dropped_points, rows->dropped);
}
