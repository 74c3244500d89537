/* A contrast of two conditions, whose trials are exchanged. Each bundle is one link. */
#include "analysis/studies/balance.h"
#include "analysis/studies/scores.h"
#include "analysis/studies/tasks.h"

/* Gives each side of each arrangement the largest of its estimates at the delays. */
static bool estimate_sides(const vc_open_bundle *bundle, const vc_rows *rows,
                           const vc_exchanges *exchanges, double *best, double *at_delay) {
    const int64_t delays = bundle->study->delays;
    const vc_columns all = bundle->question.embedding.variables[VC_X];
    vc_error *error = bundle->workspace->call->error;
    vc_question question = bundle->question;
    question.rows = rows;
    question.candidates = 1;
    for (int64_t delay = 0; delay < delays && vc_ok(error); delay++) {
        const vc_progress progress = vc_progress_part(bundle->progress, delay, 1, delays);
        question.embedding.variables[VC_X] =
            vc_view_columns(all, delay * (all.count / delays), all.count / delays);
        vc_round round;
        if (vc_open_round(&round, bundle->workspace, &question, progress) &&
            vc_estimate_exchanges(&round, exchanges, delay ? at_delay : best, progress) && delay)
            vc_raise_maxima(best, at_delay, VC_SIDES * exchanges->arrangements);
        vc_close_round(&round);
    }
    return vc_ok(error);
}

/* Gives each arrangement the difference of its sides, less the mean of those, and returns that
 * mean. With equally many trials on both sides, the mirror image of each arrangement is one too,
 * and has the opposite difference. Otherwise the mean difference is that of the two sides' biases.
 */
static double subtract_sides(double *differences, const double *sides, const vc_study *study) {
    const int64_t count = study->arrangements.count;
    for (int64_t i = 0; i < count; i++)
        differences[i] = sides[VC_SIDES * i] - sides[VC_SIDES * i + 1];
    const double mean = study->units_in_a == study->units_in_b ? 0 : vc_mean_of(differences, count);
    for (int64_t i = 0; i < count; i++)
        differences[i] -= mean;
    return mean;
}

static bool is_among_classes(const vc_open_bundle *bundle) {
    bool are_classes = true;
    for (int64_t i = 0; i < bundle->columns.count; i++)
        are_classes &=
            bundle->workspace->recording->channels[bundle->columns.items[i].channel].is_discrete;
    return are_classes;
}

/* An estimate among classes scatters the more the larger it is, and without a link it has the long
 * tail of a chi-square. The tails of the smaller side would then set the largest scores, and hide
 * any true difference. The estimate's root scatters evenly, so the scores are made of that. */
static void test_difference(const vc_open_bundle *bundle, double *sides, double *room) {
    const vc_study *study = bundle->study;
    const int64_t count = study->arrangements.count;
    vc_cell *cell = bundle->cells;
    double *differences = room;
    cell->estimate = sides[0];
    cell->estimate_b = sides[1];
    cell->null_mean = subtract_sides(differences, sides, study);
    cell->difference = differences[0];
    vc_find_null_band(cell, differences, count, VC_CONTRAST_ODDS, room + count);
    if (is_among_classes(bundle)) {
        for (int64_t i = 0; i < VC_SIDES * count; i++)
            sides[i] = sqrt(fmax(sides[i], 0));
        subtract_sides(differences, sides, study);
    }
    vc_standardise(differences, count, 0);
    for (int64_t i = 0; i < count; i++)
        differences[i] = fabs(differences[i]);
    vc_enter_scores(cell, bundle->maxima, differences, count);
}

static void contrast_rows(const vc_open_bundle *bundle, const vc_rows *rows) {
    const vc_study *study = bundle->study;
    vc_call *call = bundle->workspace->call;
    vc_exchanges exchanges = {.trials = study->units_in_a + study->units_in_b,
                              .arrangements = study->arrangements.count,
                              .is_in_b = study->arrangements.is_in_b};
    double *best = vc_allocate(VC_SIDES * exchanges.arrangements, sizeof *best, call->error);
    double *room = vc_allocate(VC_SIDES * exchanges.arrangements, sizeof *room, call->error);
    if (vc_balance_conditions(&exchanges, study, rows, call->error)) {
        const int64_t fewest = vc_fewest_on_a_side(&exchanges);
        exchanges.k = vc_k_among(call, &study->recordings->series, fewest);
        call->report->k = exchanges.k;
        if (!vc_has_enough_points(study->recordings, fewest, exchanges.k))
            vc_warn_of_few_points(bundle);
        else if (estimate_sides(bundle, rows, &exchanges, best, room))
            test_difference(bundle, best, room);
    }
    free(exchanges.trial_starts);
    free(exchanges.rows);
    free(room);
    free(best);
}

/* A link that is tested given a dead sensor would seem to change too. */
static bool has_dead_sensor(const vc_study *study, const vc_link *link) {
    const bool *is_dead = study->is_dead_in_a_condition;
    bool has_dead = is_dead && (is_dead[link->source] || is_dead[link->target]);
    for (int64_t i = 0; is_dead && i < link->given.count; i++)
        has_dead |= is_dead[link->given.items[i].channel];
    return has_dead;
}

void vc_exchange_trials(const vc_open_bundle *bundle) {
    vc_call *call = bundle->workspace->call;
    const vc_recording *recording = bundle->workspace->recording;
    if (has_dead_sensor(bundle->study, &bundle->study->links[bundle->links[0]]))
        return;
    const int64_t skipped = bundle->skipped;
    const int64_t points = vc_count_rows(recording, skipped, bundle->columns);
    vc_rows rows = {0};
    if (!vc_has_enough_points(recording, points, vc_k_among(call, &recording->series, points)))
        vc_warn_of_few_points(bundle);
    else if (vc_select_rows(&rows, call, recording, skipped, bundle->columns))
        contrast_rows(bundle, &rows);
    vc_free_rows(&rows);
}
