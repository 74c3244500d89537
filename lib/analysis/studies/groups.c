/* The estimates of one recording in a study of several. */
#include "analysis/studies/scores.h"
#include "analysis/studies/tasks.h"
#include "estimate/significance.h"

/* The mean of so many surrogates adds 3% to the variance of an estimate that is compared with it.
 */
enum { SURROGATES_OF_A_RECORDING = 31 };

/* A recording takes no part if it has a dead sensor, or if its gaps take most of its points and
 * would cut all others into short stretches. */
int64_t vc_points_in_recording(const vc_study *study, const vc_call *call,
                               const vc_recording *recording, const vc_link *link,
                               vc_columns columns) {
    const int64_t skipped = vc_skipped_by(study, link);
    const int64_t points = vc_count_rows(recording, skipped, columns);
    const bool takes_part =
        vc_varies(recording, link->source) && vc_varies(recording, link->target) &&
        vc_has_enough_points(recording, points, vc_k_among(call, &recording->series, points)) &&
        4 * points >= vc_count_rows(recording, skipped, VC_NO_COLUMNS);
    return takes_part ? points : 0;
}

static double best_of_delays(const vc_open_bundle *bundle, const double *estimates, int64_t link) {
    const double *at_delays = estimates + link * bundle->study->delays;
    return at_delays[vc_largest_of(at_delays, bundle->study->delays)];
}

/* `estimates` has all orders of the bundle's candidates. */
static double mean_of_surrogates(const vc_open_bundle *bundle, const vc_round *round,
                                 const double *estimates, int64_t link) {
    const int64_t surrogates = round->question.surrogates;
    double sum = 0;
    for (int64_t order = 1; order <= surrogates; order++)
        sum += best_of_delays(bundle, estimates + order * round->question.candidates, link);
    return surrogates > 0 ? sum / (double)surrogates : 0;
}

/* ---- Against another group ---- */

/* Every estimate of a link is made from equally many points, so all recordings have the same bias.
 * A longer one gets the mean of evenly spread stretches of that length, which leave out at most a
 * tenth of one. The bias of a long memory is that of the surrogates, if there are any. */
static void estimate_stretches(const vc_open_bundle *bundle, vc_round *round, double *estimates) {
    vc_call *call = bundle->workspace->call;
    const int64_t points = round->question.rows->trials.rows;
    const int64_t length = bundle->stretch;
    const int64_t count = vc_divide_up(points - length / 10, length);
    const int64_t k = call->report->k =
        vc_k_among(call, &bundle->workspace->recording->series, length);
    int32_t *stretch = length < points ? vc_allocate(length, sizeof *stretch, call->error) : NULL;
    for (int64_t i = 0; i < count && vc_ok(call->error); i++) {
        const vc_progress progress = vc_progress_part(bundle->progress, i, 1, count);
        for (int64_t row = 0; stretch && row < length; row++)
            stretch[row] = (int32_t)(row + i * (points - length) / vc_max(count - 1, 1));
        vc_estimate_part(round, stretch, length, k, estimates, progress);
        for (int64_t link = 0; link < bundle->link_count; link++) {
            vc_cell *cell = &bundle->cells[link];
            const double excess = best_of_delays(bundle, estimates, link) -
                                  mean_of_surrogates(bundle, round, estimates, link);
            cell->estimate = (i ? cell->estimate : 0) + excess / (double)count;
        }
    }
    free(stretch);
}

/* ---- Against its own null ---- */

static void estimate_with_null(const vc_open_bundle *bundle, vc_round *round, double *estimates) {
    const int64_t delays = bundle->study->delays;
    if (!vc_estimate_orders(round, 0, 1 + SURROGATES_OF_A_RECORDING, estimates, NULL,
                            bundle->progress))
        return;
    for (int64_t link = 0; link < bundle->link_count; link++) {
        bool is_withheld = vc_withholds_uneven(bundle, link);
        for (int64_t i = 0; i < delays; i++)
            is_withheld |= vc_withholds(round, link * delays + i);
        bundle->cells[link].estimate = best_of_delays(bundle, estimates, link);
        bundle->cells[link].null_mean =
            is_withheld ? NAN : mean_of_surrogates(bundle, round, estimates, link);
    }
}

static void estimate_rows(const vc_open_bundle *bundle, const vc_rows *rows) {
    const vc_study *study = bundle->study;
    const bool has_null = study->kind == VC_GROUP_LINKS;
    vc_question question = bundle->question;
    question.rows = rows;
    question.surrogates = has_null || study->has_long_memory ? SURROGATES_OF_A_RECORDING : 0;
    /* These surrogates test nothing, and need only keep each channel's spectrum. */
    if (!has_null)
        question.default_kind = vc_kind_for_time_series(&rows->trials);
    question.key =
        vc_random(question.key, (uint64_t)(bundle->workspace->recording - study->recordings));
    double *estimates = vc_allocate((1 + question.surrogates) * question.candidates,
                                    sizeof *estimates, bundle->workspace->call->error);
    vc_round round;
    if (vc_open_round(&round, bundle->workspace, &question, bundle->progress))
        (has_null ? estimate_with_null : estimate_stretches)(bundle, &round, estimates);
    vc_close_round(&round);
    free(estimates);
}

void vc_estimate_recording(const vc_open_bundle *bundle) {
    const vc_recording *recording = bundle->workspace->recording;
    vc_rows rows = {0};
    if (vc_points_in_recording(bundle->study, bundle->workspace->call, recording,
                               &bundle->study->links[bundle->links[0]], bundle->columns) == 0) {
        if (vc_has_gaps(recording))
            vc_warn_of_few_points(bundle);
    } else if (vc_select_rows(&rows, bundle->workspace->call, recording, bundle->skipped,
                              bundle->columns)) {
        estimate_rows(bundle, &rows);
    }
    vc_free_rows(&rows);
}
