#include "estimate/exchanges.h"

#include "estimate/classes/parts.h"
#include "search/exchanges/exchanges.h"

#include <inttypes.h>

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

static void finish_estimates(vc_call *call, const vc_exchanges *exchanges,
                             vc_offset_weights weights, const vc_tally *tallies,
                             double *estimates) {
    const int64_t *harmonics = vc_harmonic_numbers(
        &call->engine->harmonics, exchanges->trial_starts[exchanges->trials], call->error);
    for (int64_t i = 0; harmonics && i < VC_SIDES * exchanges->arrangements; i++) {
        const int64_t points = vc_points_on_side(exchanges, i / VC_SIDES, (int)(i % VC_SIDES));
        estimates[i] = vc_nats(vc_offset(weights, harmonics, exchanges->k, points) +
                               vc_mean_term(tallies[i], points));
        vc_report_flaws(call, (vc_flaws){.zero_radii = tallies[i].zero_radii}, points, 0);
    }
}

/* Returns false without an error if the sides have to be estimated one by one. */
static bool estimate_together(const vc_round *round, const vc_exchanges *exchanges,
                              double *estimates, vc_progress progress) {
    vc_call *call = round->workspace->call;
    vc_versions original;
    const bool *is_discrete;
    if (!vc_original_to_search(round, &original, &is_discrete) || is_discrete ||
        call->options.algorithm != 1)
        return false;
    vc_tally *tallies =
        vc_allocate(VC_SIDES * exchanges->arrangements, sizeof *tallies, call->error);
    vc_part pooled;
    vc_job job = {0};
    bool is_done = false;
    if (vc_take_part(&pooled, call, original, exchanges->rows,
                     exchanges->trial_starts[exchanges->trials], round->model.points.count) &&
        vc_job_of_versions(&job, pooled.versions, call->error)) {
        const vc_offset_weights weights = vc_add_counts(&job, original.measure, 1);
        is_done = vc_search_exchanges(call, &job, exchanges, tallies, progress);
        if (is_done)
            finish_estimates(call, exchanges, weights, tallies, estimates);
    }
    vc_free_spans(&job.trials);
    vc_free_part(&pooled);
    free(tallies);
    return is_done;
}

/* The original and one other arrangement are estimated again side by side, and those searches are
 * compared with the reference in their turn. */
static void validate(vc_round *round, const vc_exchanges *exchanges, const double *estimates,
                     vc_progress progress) {
    vc_call *call = round->workspace->call;
    const uint64_t key = vc_random(call->options.seed, VC_VALIDATION_SEQUENCE);
    const int64_t checked[] = {0, 1 + (int64_t)(vc_random(key, vc_new_tag(call->engine)) %
                                                (uint64_t)(exchanges->arrangements - 1))};
    for (int i = 0; i < VC_LENGTH(checked); i++) {
        const double *found = estimates + VC_SIDES * checked[i];
        double expected[VC_SIDES];
        if (estimate_sides(round, exchanges, checked[i], expected, progress) &&
            (found[0] != expected[0] || found[1] != expected[1]))
            vc_record_error_at(call->error, VICINAL_MISMATCH, vc_at_chunk(0),
                               "validation failed: in " VC_HERE ", %s gave %.17g and %.17g for "
                               "arrangement %" PRId64
                               ", and a search of each side %.17g and %.17g; "
                               "choose another device, and report this with the output of `vicinal "
                               "selftest`",
                               call->report->device_name, found[0], found[1], checked[i],
                               expected[0], expected[1]);
    }
}

bool vc_estimate_exchanges(vc_round *round, const vc_exchanges *exchanges, double *estimates,
                           vc_progress progress) {
    const vc_call *call = round->workspace->call;
    const int64_t count = exchanges->arrangements;
    const bool is_done = estimate_together(round, exchanges, estimates, progress);
    if (is_done && (call->options.flags & VICINAL_VALIDATE))
        validate(round, exchanges, estimates, vc_progress_part(progress, 1, 0, 1));
    for (int64_t i = 0; !is_done && i < count && vc_ok(call->error); i++)
        estimate_sides(round, exchanges, i, estimates + VC_SIDES * i,
                       vc_progress_part(progress, i, 1, count));
    return vc_ok(call->error);
}
