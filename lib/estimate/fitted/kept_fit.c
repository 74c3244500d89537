#include "estimate/fitted/kept_fit.h"

#include <string.h>

enum { FEWEST_WHOLE_ROWS = 30 };

static bool are_present(const vc_recording *recording, vc_columns columns, int64_t sample) {
    for (const vicinal_lagged *column = columns.items; column < columns.items + columns.count;
         column++) {
        const bool *is_missing = recording->channels[column->channel].is_missing;
        if (is_missing && is_missing[sample - column->lag])
            return false;
    }
    return true;
}

int64_t vc_count_whole_rows(const vc_recording *recording, const vc_setup *setup, vc_columns more) {
    const vc_spans *trials = &recording->series.trials;
    const int64_t all = recording->samples - trials->count * setup->skipped;
    if (!vc_has_gaps(recording))
        return all;
    vicinal_lagged present = {setup->target, 0};
    int64_t count = 0;
    for (int64_t trial = 0; trial < trials->count; trial++)
        for (int64_t sample = vc_span_start(trials, trial) + setup->skipped;
             sample < vc_span_start(trials, trial + 1); sample++)
            count += are_present(recording, more, sample) &&
                     are_present(recording, (vc_columns){&present, 1, 0}, sample) &&
                     are_present(recording, setup->given, sample);
    const int64_t fewest =
        vc_max(FEWEST_WHOLE_ROWS, 2 * (recording->series.k + 2 * recording->series.theiler));
    return count >= vc_min(fewest, all) ? count : 0;
}

bool vc_select_whole_rows(vc_rows *rows, vc_workspace *workspace, const vc_setup *setup,
                          vc_columns more) {
    vc_call *call = workspace->call;
    vc_columns needed = {0};
    *rows = (vc_rows){0};
    const bool has_rows = vc_count_whole_rows(workspace->recording, setup, more) > 0 &&
                          vc_add_column(&needed, setup->target, 0, call->error) &&
                          vc_add_columns(&needed, setup->given, call->error) &&
                          vc_add_columns(&needed, more, call->error) &&
                          vc_select_rows(rows, call, workspace->recording, setup->skipped, needed);
    free(needed.items);
    return has_rows;
}

static bool are_same(vc_columns first, vc_columns second) {
    return first.count == second.count &&
           (first.count == 0 ||
            memcmp(first.items, second.items, (size_t)first.count * sizeof *first.items) == 0);
}

static void forget(vc_kept_fit *kept) {
    free(kept->neighbours);
    vc_free_target_fit(&kept->fit);
    vc_free_rows(&kept->rows);
    free(kept->background.items);
    free(kept->given.items);
    *kept = (vc_kept_fit){0};
}

/* In a recording with gaps, each source has rows of its own. */
vc_kept_fit *vc_fit_for(vc_kept_fits *fits, vc_workspace *workspace, const vc_setup *setup,
                        vc_columns more) {
    vc_error *error = workspace->call->error;
    vc_kept_fit *kept = setup->is_within_trials ? &fits->within_trials : &fits->across_trials;
    if (kept->tag && !vc_has_gaps(workspace->recording) && are_same(kept->given, setup->given) &&
        are_same(kept->background, setup->background))
        return vc_ok(error) ? kept : NULL;
    forget(kept);
    if (!vc_select_whole_rows(&kept->rows, workspace, setup, more) ||
        !vc_fit_target(&kept->fit, setup, workspace->recording, &kept->rows, error) ||
        !vc_add_columns(&kept->given, setup->given, error) ||
        !vc_add_columns(&kept->background, setup->background, error))
        return NULL;
    kept->tag = vc_new_tag(workspace->call->engine);
    return kept;
}

void vc_free_kept_fits(vc_kept_fits *fits) {
    forget(&fits->across_trials);
    forget(&fits->within_trials);
}
