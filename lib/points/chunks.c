#include "points/chunks.h"

#include "base/memory.h"
#include "base/size.h"

#include <inttypes.h>

vc_runs vc_equal_runs(int64_t count, int64_t length) {
    return (vc_runs){count, vc_multiply(count, length), length, length, NULL};
}

bool vc_runs_from_lengths(vc_runs *runs, const int64_t *lengths, int64_t count, const char *name,
                          vc_error *error) {
    *runs = (vc_runs){.count = count, .shortest = VC_TOO_LARGE};
    for (int64_t i = 0; i < count; i++) {
        if (lengths[i] < 1)
            return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                           "%s[%" PRId64 "] is %" PRId64 "; every length must be at least 1", name,
                           i, lengths[i]);
        runs->rows = vc_add(runs->rows, lengths[i]);
        runs->shortest = vc_min(runs->shortest, lengths[i]);
        runs->longest = vc_max(runs->longest, lengths[i]);
    }
    if (runs->rows == VC_TOO_LARGE)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "the sum of %s overflows", name);
    if (runs->shortest == runs->longest)
        return true;

    runs->starts = vc_allocate(count + 1, sizeof *runs->starts, error);
    if (!runs->starts)
        return false;
    for (int64_t i = 0; i < count; i++)
        runs->starts[i + 1] = runs->starts[i] + lengths[i];
    return true;
}

void vc_free_runs(vc_runs *runs) {
    free(runs->starts);
    runs->starts = NULL;
}

int64_t vc_run_at(const vc_runs *runs, int64_t row) {
    if (!runs->starts)
        return row / runs->longest;
    int64_t low = 0;
    int64_t high = runs->count;
    while (low < high) {
        int64_t middle = high - (high - low) / 2;
        if (runs->starts[middle] <= row)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

bool vc_runs_repeat(const vc_runs *runs, int64_t period) {
    int64_t in_period = runs->starts ? vc_run_at(runs, period) : runs->count;
    for (int64_t i = in_period; i < runs->count; i++)
        if (vc_run_length(runs, i) != vc_run_length(runs, i - in_period))
            return false;
    return true;
}

static bool divide_each_chunk(vc_runs *trials, const vc_runs *chunks, int64_t parts,
                              vc_error *error) {
    for (int64_t chunk = 0; chunk < (chunks->starts ? chunks->count : 1); chunk++)
        if (vc_run_length(chunks, chunk) % parts != 0)
            return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                           "the %" PRId64 " rows of chunk %" PRId64 " do not divide into %" PRId64
                           " equal trials; give the trials' lengths",
                           vc_run_length(chunks, chunk), chunk, parts);
    *trials = (vc_runs){chunks->count * parts, chunks->rows, chunks->shortest / parts,
                        chunks->longest / parts, NULL};
    if (!chunks->starts)
        return true;

    trials->starts = vc_allocate(trials->count + 1, sizeof *trials->starts, error);
    if (!trials->starts)
        return false;
    for (int64_t i = 0; i < trials->count; i++)
        trials->starts[i + 1] = trials->starts[i] + vc_run_length(chunks, i / parts) / parts;
    return true;
}

static bool repeat_in_each_chunk(vc_runs *trials, int64_t chunks, vc_error *error) {
    vc_runs one = *trials;
    trials->count *= chunks;
    trials->rows *= chunks;
    if (!one.starts)
        return true;
    trials->starts = vc_allocate(trials->count + 1, sizeof *trials->starts, error);
    for (int64_t i = 0; trials->starts && i < trials->count; i++)
        trials->starts[i + 1] = trials->starts[i] + vc_run_length(&one, i % one.count);
    vc_free_runs(&one);
    return trials->starts != NULL;
}

static bool check_borders(const vc_runs *trials, const vc_runs *chunks, vc_error *error) {
    if (trials->rows != chunks->rows)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "the trial lengths add up to %" PRId64 ", but there are %" PRId64 " rows%s",
                       trials->rows, chunks->rows,
                       chunks->count > 1 && !chunks->starts
                           ? "; they must cover all chunks, or exactly one"
                           : "");
    for (int64_t chunk = 1; chunk < chunks->count; chunk++) {
        int64_t start = vc_run_start(chunks, chunk);
        int64_t trial = vc_run_at(trials, start);
        if (vc_run_start(trials, trial) != start)
            return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                           "trial %" PRId64 " crosses into chunk %" PRId64 " at row %" PRId64
                           "; every chunk must hold whole trials",
                           trial, chunk, start);
    }
    return true;
}

bool vc_make_trials(vc_runs *trials, const vc_runs *chunks, const vicinal_options *options,
                    vc_error *error) {
    int64_t count = vc_max(options->trials, 1);
    if (!options->trial_lengths)
        return divide_each_chunk(trials, chunks, count, error);
    if (!vc_runs_from_lengths(trials, options->trial_lengths, count, "trial_lengths", error))
        return false;
    if (!chunks->starts && trials->rows == chunks->longest)
        return repeat_in_each_chunk(trials, chunks->count, error);
    return check_borders(trials, chunks, error);
}

vc_window vc_window_of(const vc_runs *trials, int64_t chunk_start, int64_t row, int64_t theiler) {
    int64_t trial = vc_run_at(trials, chunk_start + row);
    int64_t first = vc_run_start(trials, trial) - chunk_start;
    int64_t last = first + vc_run_length(trials, trial) - 1;
    return (vc_window){(int32_t)vc_max(first, row - theiler), (int32_t)vc_min(last, row + theiler)};
}
