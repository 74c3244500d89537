#include "recording/rows.h"

#include "base/size.h"
#include "points/enough_points.h"

/* A fraction of the points is rounded down, and is at least 1. The product alone would make 0.29 of
 * 100 points 28, as 0.29 is not exact in binary. */
int64_t vc_k_among(const vc_call *call, const vc_job *series, int64_t points) {
    const double fraction = call->options.k_fraction;
    if (fraction == 0)
        return series->k;
    const int64_t k = (int64_t)(fraction * (double)points);
    return vc_max(k + ((double)(k + 1) / (double)points <= fraction), 1);
}

static bool settle_k(vc_rows *rows, const vc_call *call, const vc_job *series,
                     const char *lag_options) {
    rows->k = vc_k_among(call, series, rows->chunks.shortest);
    /* A contingency table needs no neighbours, but it needs a point. */
    const bool is_table = call->options.discrete_count >= series->points.columns &&
                          (call->options.flags & VICINAL_AS_GIVEN) && rows->chunks.shortest > 0;
    return vc_check_points_left(
        series, (vc_points_left){&rows->chunks, is_table ? 0 : rows->k, rows->dropped, lag_options},
        call->error);
}

bool vc_trim_rows(vc_rows *rows, const vc_call *call, const vc_recording *recording,
                  int64_t skipped, const char *lag_options) {
    const vc_job *series = &recording->series;
    *rows = (vc_rows){.skipped = skipped};
    return vc_check_trial_lengths(series, skipped, lag_options, call->error) &&
           vc_shorten_spans(&rows->trials, &series->trials, &series->trials, skipped,
                            call->error) &&
           vc_shorten_spans(&rows->chunks, &series->points.chunks, &series->trials, skipped,
                            call->error) &&
           settle_k(rows, call, series, lag_options);
}

static bool list_times(vc_rows *rows, vc_error *error) {
    const vc_spans *trials = &rows->trials;
    if (trials->count > 1 && rows->skipped > 0)
        rows->times = vc_allocate(trials->rows, sizeof *rows->times, error);
    for (int64_t trial = 0, row = 0; rows->times && trial < trials->count; trial++)
        for (; row < vc_span_start(trials, trial + 1); row++)
            rows->times[row] = (int32_t)(row + trial * rows->skipped);
    return vc_ok(error);
}

/* ---- Missing values ---- */

/* Returns a mark for each row of `all`. Release the marks with free. */
static bool *mark_dropped(const vc_rows *all, const vc_recording *copy, vc_columns needed,
                          vc_error *error) {
    bool *is_dropped = vc_allocate(all->trials.rows, sizeof *is_dropped, error);
    for (int64_t i = 0; is_dropped && i < needed.count; i++) {
        const bool *is_missing = copy->channels[needed.items[i].channel].is_missing;
        for (int64_t trial = 0; is_missing && trial < all->trials.count; trial++) {
            const int64_t first = vc_span_start(&all->trials, trial);
            const int64_t length = vc_span_length(&all->trials, trial);
            const bool *lagged =
                is_missing + vc_first_sample(all, needed.items[i]) + vc_time_of(all, first);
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
    int64_t *items;
} lengths;

/* A trial of one point could not be shifted, so it is joined to its neighbour. The windows still
 * keep the two apart. */
static void add_kept_trial(lengths *kept, int64_t length) {
    const bool is_joined = kept->count > 0 && (length == 1 || kept->items[kept->count - 1] == 1);
    kept->count += !is_joined;
    kept->items[kept->count - 1] += length;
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
    if (end > kept->rows) {
        find_windows(rows, (int32_t)kept->rows, end, theiler);
        add_kept_trial(kept, end - kept->rows);
    } else if (!all->is_aligned) {
        return;
    }
    whole->items[whole->count++] = length;
    whole->rows += length;
}

static void drop_rows(vc_rows *rows, const vc_rows *all, const bool *is_dropped, int64_t theiler,
                      vc_error *error) {
    const int64_t most = all->trials.rows;
    rows->whole = vc_allocate(1, sizeof *rows->whole, error);
    if (!rows->whole)
        return;
    *rows->whole = (vc_rows){all->skipped, .times = vc_allocate(most, sizeof(int32_t), error)};
    lengths kept = {.items = vc_allocate(all->trials.count, sizeof(int64_t), error)};
    lengths whole = {.items = vc_allocate(all->trials.count, sizeof(int64_t), error)};
    rows->times = vc_allocate(most, sizeof *rows->times, error);
    rows->rows_at = vc_allocate(most, sizeof *rows->rows_at, error);
    rows->windows = theiler ? vc_allocate(most, sizeof *rows->windows, error) : NULL;
    for (int64_t trial = 0; trial < all->trials.count && vc_ok(error); trial++)
        keep_trial(rows, &kept, &whole, all, trial, is_dropped, theiler);
    if (vc_ok(error) &&
        vc_spans_from_lengths(&rows->trials, kept.items, kept.count, "trials", error))
        vc_spans_from_lengths(&rows->whole->trials, whole.items, whole.count, "trials", error);
    rows->whole->chunks = vc_equal_spans(1, whole.rows);
    free(whole.items);
    free(kept.items);
}

static bool drop_missing_rows(vc_rows *rows, vc_call *call, const vc_recording *copy,
                              vc_columns needed, const char *lag_options) {
    vc_error *error = call->error;
    bool *is_dropped = vc_has_gaps(copy) ? mark_dropped(rows, copy, needed, error) : NULL;
    int64_t dropped = 0;
    for (int64_t row = 0; is_dropped && row < rows->trials.rows; row++)
        dropped += is_dropped[row];
    if (dropped > 0) {
        vc_rows all = *rows;
        *rows = (vc_rows){all.skipped, vc_equal_spans(1, all.trials.rows - dropped),
                          .dropped = dropped};
        if (settle_k(rows, call, &copy->series, lag_options))
            drop_rows(rows, &all, is_dropped, copy->series.theiler, error);
        vc_free_rows(&all);
    }
    free(is_dropped);
    call->report->k = vc_max(call->report->k, rows->k);
    vc_count_left_out(call, &call->report->dropped_points, dropped);
    return vc_ok(error);
}

bool vc_select_rows(vc_rows *rows, vc_call *call, const vc_recording *copy, int64_t skipped,
                    vc_columns needed) {
    const char *lag_options = "the lags";
    return vc_trim_rows(rows, call, copy, skipped, lag_options) && list_times(rows, call->error) &&
           drop_missing_rows(rows, call, copy, needed, lag_options);
}

bool vc_select_aligned_rows(vc_rows *rows, vc_call *call, const vc_recording *copy, int64_t first,
                            int64_t count, vc_columns needed) {
    const char *lag_options = "the lags, or widen the window";
    const vc_spans *trials = &copy->series.trials;
    *rows = (vc_rows){first, vc_equal_spans(1, trials->count * count),
                      vc_equal_spans(trials->count, count), .is_aligned = true,
                      .times = vc_allocate(trials->count * count, sizeof(int32_t), call->error)};
    for (int64_t row = 0; rows->times && row < rows->trials.rows; row++)
        rows->times[row] = (int32_t)(vc_span_start(trials, row / count) + row % count);
    return rows->times && settle_k(rows, call, &copy->series, lag_options) &&
           drop_missing_rows(rows, call, copy, needed, lag_options);
}

int64_t vc_count_rows(const vc_recording *copy, int64_t skipped, vc_columns needed) {
    const vc_spans *trials = &copy->series.trials;
    int64_t count = trials->rows - trials->count * skipped;
    bool has_gaps = false;
    for (int64_t i = 0; i < needed.count; i++)
        has_gaps |= copy->channels[needed.items[i].channel].is_missing != NULL;
    for (int64_t trial = 0; has_gaps && trial < trials->count; trial++)
        for (int64_t sample = vc_span_start(trials, trial) + skipped;
             sample < vc_span_start(trials, trial + 1); sample++) {
            bool is_dropped = false;
            for (int64_t i = 0; i < needed.count; i++) {
                const bool *is_missing = copy->channels[needed.items[i].channel].is_missing;
                is_dropped |= is_missing && is_missing[sample - needed.items[i].lag];
            }
            count -= is_dropped;
        }
    return count;
}

bool vc_forget_unused_samples(vc_recording *copy, const vc_rows *rows, vc_columns columns,
                              vc_error *error) {
    for (int64_t i = 0; i < columns.count && rows->trials.rows < copy->samples; i++) {
        vc_channel *channel = &copy->channels[columns.items[i].channel];
        if (!channel->is_missing)
            channel->is_missing = vc_allocate_unset(copy->samples, sizeof(bool), error);
        if (!channel->is_missing)
            return false;
        memset(channel->is_missing, true, (size_t)copy->samples * sizeof(bool));
        bool *lagged = channel->is_missing + vc_first_sample(rows, columns.items[i]);
        const vc_rows local = *rows; /* the stores cannot alias a copy */
        for (int64_t row = 0; row < local.trials.rows; row++)
            lagged[vc_time_of(&local, row)] = false;
    }
    return true;
}

void vc_mark_dropped_points(double *local_values, const vc_recording *copy, const vc_rows *rows) {
    for (int64_t point = 0; point < rows->trials.rows + rows->dropped; point++)
        local_values[point] = rows->dropped > 0 ? NAN : 0;
    for (int64_t row = 0; rows->dropped > 0 && row < rows->trials.rows; row++) {
        const int64_t time = rows->times[row];
        local_values[time - vc_span_at(&copy->series.trials, time) * rows->skipped] = 0;
    }
}

void vc_fill_kept_points(double *local_values, const double *values, int64_t count) {
    for (int64_t point = 0, row = 0; row < count; point++)
        if (!isnan(local_values[point]))
            local_values[point] = values[row++];
}

static void free_times(vc_rows *rows) {
    vc_free_spans(&rows->chunks);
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
