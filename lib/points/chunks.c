#include "points/chunks.h"

#include "base/memory.h"
#include "base/size.h"

#include <inttypes.h>

vc_spans vc_equal_spans(int64_t count, int64_t length) {
    return (vc_spans){count, vc_multiply(count, length), length, length, NULL};
}

bool vc_spans_from_lengths(vc_spans *spans, const int64_t *lengths, int64_t count, const char *name,
                           vc_error *error) {
    *spans = (vc_spans){.count = count, .shortest = VC_TOO_LARGE};
    for (int64_t i = 0; i < count; i++) {
        if (lengths[i] < 1)
            return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                           "%s[%" PRId64 "] is %" PRId64 "; every length must be at least 1", name,
                           i + error->naming.index_base, lengths[i]);
        spans->rows = vc_add(spans->rows, lengths[i]);
        spans->shortest = vc_min(spans->shortest, lengths[i]);
        spans->longest = vc_max(spans->longest, lengths[i]);
    }
    if (spans->rows == VC_TOO_LARGE)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "the sum of %s overflows", name);
    if (spans->shortest == spans->longest)
        return true;

    spans->starts = vc_allocate(count + 1, sizeof *spans->starts, error);
    if (!spans->starts)
        return false;
    for (int64_t i = 0; i < count; i++)
        spans->starts[i + 1] = spans->starts[i] + lengths[i];
    return true;
}

void vc_free_spans(vc_spans *spans) {
    free(spans->starts);
    spans->starts = NULL;
}

int64_t vc_span_at(const vc_spans *spans, int64_t row) {
    if (!spans->starts)
        return row / spans->longest;
    int64_t low = 0;
    int64_t high = spans->count;
    while (low < high) {
        int64_t middle = high - (high - low) / 2;
        if (spans->starts[middle] <= row)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

bool vc_spans_repeat(const vc_spans *spans, int64_t period) {
    int64_t in_period = spans->starts ? vc_span_at(spans, period) : spans->count;
    for (int64_t i = in_period; i < spans->count; i++)
        if (vc_span_length(spans, i) != vc_span_length(spans, i - in_period))
            return false;
    return true;
}

bool vc_spans_within(vc_spans *spans, const vc_spans *all, int64_t first_row, int64_t rows,
                     vc_error *error) {
    int64_t first = vc_span_at(all, first_row);
    int64_t count = vc_span_at(all, first_row + rows) - first;
    int64_t *lengths = vc_allocate(count, sizeof *lengths, error);
    *spans = (vc_spans){0};
    for (int64_t i = 0; lengths && i < count; i++)
        lengths[i] = vc_span_length(all, first + i);
    bool ok = lengths && vc_spans_from_lengths(spans, lengths, count, "trial_lengths", error);
    free(lengths);
    return ok;
}

bool vc_repeat_spans(vc_spans *spans, const vc_spans *one, int64_t times, vc_error *error) {
    *spans = (vc_spans){one->count * times, one->rows * times, one->shortest, one->longest, NULL};
    if (!one->starts)
        return true;
    spans->starts = vc_allocate(spans->count + 1, sizeof *spans->starts, error);
    for (int64_t i = 0; spans->starts && i < spans->count; i++)
        spans->starts[i + 1] = spans->starts[i] + vc_span_length(one, i % one->count);
    return spans->starts != NULL;
}

static bool divide_each_chunk(vc_spans *trials, const vc_spans *chunks, int64_t parts,
                              vc_error *error) {
    for (int64_t chunk = 0; chunk < (chunks->starts ? chunks->count : 1); chunk++)
        if (vc_span_length(chunks, chunk) % parts != 0)
            return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_chunk(chunk),
                              "the %" PRId64 " rows of " VC_HERE " do not divide into %" PRId64
                              " equal trials; give the trials' lengths",
                              vc_span_length(chunks, chunk), parts);
    *trials = (vc_spans){chunks->count * parts, chunks->rows, chunks->shortest / parts,
                         chunks->longest / parts, NULL};
    if (!chunks->starts)
        return true;

    trials->starts = vc_allocate(trials->count + 1, sizeof *trials->starts, error);
    if (!trials->starts)
        return false;
    for (int64_t i = 0; i < trials->count; i++)
        trials->starts[i + 1] = trials->starts[i] + vc_span_length(chunks, i / parts) / parts;
    return true;
}

static bool repeat_in_each_chunk(vc_spans *trials, int64_t chunks, vc_error *error) {
    vc_spans one = *trials;
    bool ok = vc_repeat_spans(trials, &one, chunks, error);
    vc_free_spans(&one);
    return ok;
}

static bool check_borders(const vc_spans *trials, const vc_spans *chunks, vc_error *error) {
    if (trials->rows != chunks->rows)
        return VC_FAIL_AT(
            error, VICINAL_BAD_ARGUMENT, vc_at_option("trial_lengths"),
            "the trial lengths add up to %" PRId64 ", but there are %" PRId64 " rows%s",
            trials->rows, chunks->rows,
            chunks->count > 1 && !chunks->starts ? "; they must cover all chunks, or exactly one"
                                                 : "");
    for (int64_t chunk = 1; chunk < chunks->count; chunk++) {
        int64_t start = vc_span_start(chunks, chunk);
        int64_t trial = vc_span_at(trials, start);
        if (vc_span_start(trials, trial) != start)
            return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_chunk(chunk),
                              "trial %" PRId64 " crosses into " VC_HERE " at row %" PRId64
                              "; every chunk must hold whole trials",
                              trial + error->naming.index_base, start + error->naming.index_base);
    }
    return true;
}

bool vc_make_trials(vc_spans *trials, const vc_spans *chunks, const vicinal_options *options,
                    vc_error *error) {
    int64_t count = vc_max(options->trials, 1);
    if (!options->trial_lengths)
        return divide_each_chunk(trials, chunks, count, error);
    if (!vc_spans_from_lengths(trials, options->trial_lengths, count, "trial_lengths", error))
        return false;
    if (!chunks->starts && trials->rows == chunks->longest)
        return repeat_in_each_chunk(trials, chunks->count, error);
    return check_borders(trials, chunks, error);
}

vc_window vc_window_of(const vc_spans *trials, int64_t chunk_start, int64_t row, int64_t theiler) {
    int64_t trial = vc_span_at(trials, chunk_start + row);
    int64_t first = vc_span_start(trials, trial) - chunk_start;
    int64_t last = first + vc_span_length(trials, trial) - 1;
    return (vc_window){(int32_t)vc_max(first, row - theiler), (int32_t)vc_min(last, row + theiler)};
}

bool vc_shorten_spans(vc_spans *shorter, const vc_spans *spans, const vc_spans *trials,
                      int64_t skipped_rows, vc_error *error) {
    if (!spans->starts && !trials->starts) {
        int64_t trials_in_each = trials->count / spans->count;
        *shorter = vc_equal_spans(spans->count, spans->longest - trials_in_each * skipped_rows);
        return true;
    }
    int64_t *lengths = vc_allocate(spans->count, sizeof *lengths, error);
    if (!lengths)
        return false;
    for (int64_t i = 0, trial = 0; i < spans->count; i++)
        for (; vc_span_start(trials, trial) < vc_span_start(spans, i + 1); trial++)
            lengths[i] += vc_span_length(trials, trial) - skipped_rows;
    bool ok = vc_spans_from_lengths(shorter, lengths, spans->count, "the embedded rows", error);
    free(lengths);
    return ok;
}
