/* A time course: each window of a bundle is a round, and all have the same orders of the trials. */
#include "analysis/studies/scores.h"
#include "analysis/studies/tasks.h"
#include "estimate/significance.h"

/* A cluster is a run of windows whose estimates exceed all but one in so many of their nulls. */
enum { CLUSTER_ODDS = 20 };

/* The room for one window's work, and what is carried from window to window. */
typedef struct course {
    const vc_open_bundle *bundle;
    int64_t orders;
    double *estimates; /* [order][link][delay] */
    double *scores;    /* [order], of one link */
    double *room;      /* [order] */
    double *masses;    /* [link][order]: of the cluster that has lasted up to the window, or 0 */
    bool *is_withheld; /* [link] */
} course;

/* Returns false if the window has no estimates. The windows do not depend on the histories that
 * were chosen, so that those of several subjects match. An early one loses the samples that lack
 * theirs. */
static bool estimate_window(const course *state, int64_t window) {
    const vc_open_bundle *bundle = state->bundle;
    const vc_study *study = bundle->study;
    vc_workspace *workspace = bundle->workspace;
    vc_error *error = workspace->call->error;
    const vc_progress progress = vc_progress_part(bundle->progress, window, 1, study->windows);
    const vc_scheme scheme = {VICINAL_SCHEME_TRIALS, VC_SHUFFLE_ALIGNED_TRIALS,
                              .orders = vc_is_exhaustive(&study->arrangements) ? state->orders : 0};
    const int64_t first = vc_max(vc_window_start(study, window), bundle->skipped);
    const int64_t samples = vc_window_start(study, window) + study->request.window - first;
    const int64_t points = samples * study->units_in_a;
    if (samples <= 0 ||
        !vc_has_enough_points(workspace->recording, points,
                              vc_k_among(workspace->call, &workspace->recording->series, points)))
        return false;
    vc_rows rows;
    const bool has_rows = vc_select_aligned_rows(&rows, workspace->call, workspace->recording,
                                                 first, samples, bundle->columns);
    if (has_rows) {
        vc_question question = bundle->question;
        question.rows = &rows;
        question.surrogates = state->orders - 1;
        question.scheme = &scheme;
        vc_round round;
        if (vc_open_round(&round, workspace, &question, progress))
            vc_estimate_orders(&round, 0, state->orders, state->estimates, NULL, progress);
        vc_close_round(&round);
    } else if (error->status == VICINAL_BAD_DATA) {
        vc_clear_error(error);
        vc_warn_of_few_points(bundle);
    }
    vc_free_rows(&rows);
    return has_rows && vc_ok(error);
}

/* Every order takes its best delay, as the original does, so that the test allows for that choice.
 */
static void take_best_delays(const course *state, int64_t link, vc_cell *cell) {
    const vc_open_bundle *bundle = state->bundle;
    const vc_study *study = bundle->study;
    for (int64_t order = 0; order < state->orders; order++) {
        const double *at_delays =
            state->estimates + (order * bundle->link_count + link) * study->delays;
        state->scores[order] = at_delays[vc_largest_of(at_delays, study->delays)];
    }
    const vc_columns x = bundle->question.embedding.variables[VC_X];
    const int64_t best = link * study->delays +
                         vc_largest_of(state->estimates + link * study->delays, study->delays);
    cell->estimate = state->scores[0];
    const int64_t width = x.count / bundle->question.candidates;
    cell->delay = (double)x.items[best * width].lag;
}

static void test_cell(const course *state, int64_t link, vc_cell *cell) {
    const int64_t orders = state->orders;
    double *scores = state->scores;
    double *masses = state->masses + link * orders;
    take_best_delays(state, link, cell);
    if (state->is_withheld[link])
        return;
    cell->null_mean = vc_mean_of(scores, orders);
    vc_find_null_band(cell, scores, orders, CLUSTER_ODDS, state->room);
    const double threshold = fmax(cell->null_high, cell->null_mean);
    for (int64_t order = 0; order < orders; order++)
        state->room[order] = scores[order] > threshold;
    vc_standardise(scores, orders, cell->null_mean);
    if (state->bundle->study->request.correction != VC_BY_CLUSTER) {
        vc_enter_scores(cell, state->bundle->maxima, scores, orders);
        return;
    }
    for (int64_t order = 0; order < orders; order++)
        masses[order] = state->room[order] != 0 ? masses[order] + scores[order] : 0;
    cell->p_value = vc_share_reaching(scores, orders, scores[0]);
    cell->score = masses[0];
    vc_raise_maxima(state->bundle->maxima, masses, orders);
}

/* A cluster's last window has its whole mass, and hands that to the windows before it. */
static void spread_masses(vc_cell *cells, int64_t windows) {
    for (int64_t window = windows - 2; window >= 0; window--)
        if (cells[window].score > 0 && cells[window + 1].score > 0)
            cells[window].score = cells[window + 1].score;
}

void vc_follow_windows(const vc_open_bundle *bundle) {
    const vc_study *study = bundle->study;
    vc_error *error = bundle->workspace->call->error;
    const int64_t orders = study->arrangements.count;
    const int64_t bytes = orders * (int64_t)sizeof(double);
    const course state = {bundle,
                          orders,
                          vc_allocate_unset(bundle->question.candidates, bytes, error),
                          vc_allocate_unset(1, bytes, error),
                          vc_allocate_unset(1, bytes, error),
                          vc_allocate(bundle->link_count, bytes, error),
                          vc_allocate(bundle->link_count, sizeof(bool), error)};
    for (int64_t link = 0; link < bundle->link_count && vc_ok(error); link++)
        state.is_withheld[link] = vc_withholds_uneven(bundle, link);
    for (int64_t window = 0; window < study->windows && vc_ok(error); window++)
        if (estimate_window(&state, window))
            for (int64_t link = 0; link < bundle->link_count; link++)
                test_cell(&state, link, &bundle->cells[link * study->windows + window]);
        else
            memset(state.masses, 0, (size_t)(bundle->link_count * bytes));
    for (int64_t i = 0; study->request.correction == VC_BY_CLUSTER && i < bundle->link_count; i++)
        spread_masses(bundle->cells + i * study->windows, study->windows);
    free(state.is_withheld);
    free(state.masses);
    free(state.room);
    free(state.scores);
    free(state.estimates);
}
