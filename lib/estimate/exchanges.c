#include "estimate/exchanges.h"

/* Estimates one arrangement's two sides as parts of the round. */
static bool estimate_sides(vc_round *round, const vc_exchanges *exchanges, int64_t arrangement,
                           double *estimates, vc_progress progress) {
    vc_error *error = round->workspace->call->error;
    const int32_t *starts = exchanges->trial_starts;
    int32_t *rows = vc_allocate_unset(starts[exchanges->trials], sizeof *rows, error);
    for (int side = 0; side < VC_SIDES && vc_ok(error); side++) {
        int64_t count = 0;
        for (int64_t trial = 0; trial < exchanges->trials; trial++)
            if (exchanges->is_in_b[arrangement * exchanges->trials + trial] == side)
                for (int32_t row = starts[trial]; row < starts[trial + 1]; row++)
                    rows[count++] = exchanges->rows[row];
        vc_estimate_part(round, rows, count, exchanges->k, &estimates[side],
                         vc_progress_part(progress, side, 1, VC_SIDES));
    }
    free(rows);
    return vc_ok(error);
}

bool vc_estimate_exchanges(vc_round *round, const vc_exchanges *exchanges, double *estimates,
                           vc_progress progress) {
    const int64_t count = exchanges->arrangements;
    bool ok = true;
    for (int64_t i = 0; i < count && ok; i++)
        ok = estimate_sides(round, exchanges, i, estimates + VC_SIDES * i,
                            vc_progress_part(progress, i, 1, count));
    return ok;
}
