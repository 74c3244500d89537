#include "estimate/fitted/source_test.h"

#include "base/logarithm.h"
#include "estimate/fitted/excerpt.h"
#include "estimate/fitted/residual_statistics.h"
#include "recording/series.h"

enum { FIRST_SURROGATES = 64, SURROGATE_GROWTH = 4 };

/* A column whose residual statistics are this surprising improves the fit, valid or not. */
static const double WORTH_SELECTING = 14;

/* ---- Questions ---- */

static const vc_measure *measure_of(const vc_setup *setup) {
    if (setup->given.count == 0)
        return &vc_mutual_information;
    return setup->has_past ? &vc_transfer_entropy : &vc_conditional_information;
}

vc_question vc_question_of(const vc_setup *setup, const vc_rows *rows, vc_columns candidates,
                           vicinal_lagged *present) {
    *present = (vicinal_lagged){setup->target, 0};
    return (vc_question){.measure = measure_of(setup),
                         .embedding =
                             vc_embed(candidates, (vc_columns){present, 1, 0}, setup->given),
                         .candidates = candidates.count,
                         .rows = rows,
                         .has_own_maps = true};
}

/* ---- The test ---- */

typedef struct source_test {
    const vc_tester *tester;
    const vc_source_question *question;
    vc_kept_fit *kept;
    const vc_target_fit *fit; /* the kept one */
    vc_excerpt small;
    vc_round round;
    vc_error *error;

    vc_evidence compared;  /* of the fits with and without a selected source */
    vc_evidence unchecked; /* of the residual statistics, as if the fit were right */
    bool is_location_curved, is_spread_curved;
    bool is_fit_wrong; /* the location is curved, and not by the source's doing */
} source_test;

/* The choice of a scheme has usually found the neighbours already. Release others with free. */
static int32_t *find_neighbours(const source_test *test) {
    const vc_round *round = &test->round;
    vc_embedding embedding = round->question.embedding;
    embedding.variables[VC_X].count = 1;
    vc_lagged_points points;
    int32_t *neighbours = NULL;
    if (vc_make_lagged_points(&points, round->workspace->recording, round->question.rows,
                              &embedding, test->error))
        neighbours = vc_neighbours_in_z(round->workspace->call, &points.job, VC_NEIGHBOURS,
                                        test->tester->progress);
    vc_free_lagged_points(&points);
    return neighbours;
}

static vc_evidence weigh_residuals(const source_test *test, vc_shares shares) {
    const vc_source_question *question = test->question;
    const vc_evidence evidence = vc_weigh_residuals(test->fit, question->setup.features,
                                                    question->lags, shares, false, test->error);
    return shares.of[VICINAL_STATISTIC_MONOTONE] > 0 ? vc_stronger(evidence, test->compared)
                                                     : evidence;
}

/* Fits the target on the source too: on its selected lags, or else on its best. Returns the part of
 * the first fit's residual that is then left. Release the fit, even after a failure. */
static double fit_with_source(vc_target_fit *fit, const source_test *test) {
    const vc_source_question *question = test->question;
    vicinal_lagged best = {question->lags.items[0].channel, test->unchecked.lag};
    const vc_columns source =
        question->selected.count > 0 ? question->selected : (vc_columns){&best, 1, 0};
    vc_setup larger = question->setup;
    larger.given = VC_NO_COLUMNS;
    *fit = (vc_target_fit){0};
    if (vc_add_columns(&larger.given, source, test->error) &&
        vc_add_columns(&larger.given, question->setup.given, test->error))
        vc_fit_target(fit, &larger, test->tester->workspace->recording, test->fit->basis.rows,
                      test->error);
    free(larger.given.items);
    return (1 - fit->explained) / (1 - test->fit->explained);
}

/* A true source that follows the given columns makes the residual follow them too. So the fit is
 * at fault only if it is still curved with the source in it. Even that is no matter if the source
 * leaves little, since no mere likeness to the missed curve would be so close. */
static bool is_curved_with_source(const source_test *test, const int32_t *neighbours) {
    const double little = 0.3;
    if (test->unchecked.surprise < test->question->negligible)
        return true;
    vc_target_fit fit;
    const bool is_curved =
        fit_with_source(&fit, test) > little &&
        (fit.response_count == 0 || vc_is_curved(&fit, VC_LOCATION, neighbours, VC_NEIGHBOURS));
    vc_free_target_fit(&fit);
    return is_curved;
}

/* A source may act through several products at once, of which none says much alone. Then the fit
 * with it is closer at most rows. It must leave no memory, as a chance likeness of slow series
 * would. Under the null its own optimism makes the score about half of a normal one. */
static vc_evidence compare_fits(const source_test *test) {
    const double most_left = 0.7;
    const double most_correlation = 0.2;
    const double share = 0.01;
    const vc_source_question *question = test->question;
    const int64_t times = test->fit->basis.times;
    vc_evidence evidence = vc_no_evidence(question->selected);
    vc_target_fit fit;
    const double left = fit_with_source(&fit, test);
    if (left < most_left && fit.response_count > 0 &&
        vc_dot(fit.residual, fit.residual + 1, times - 1) <
            most_correlation * vc_dot(fit.residual, fit.residual, times)) {
        /* Each term that the source has brought shrinks the residual a little by itself. */
        const double shrinking =
            sqrt((double)vc_freedom_of(&fit.basis) / (double)vc_freedom_of(&test->fit->basis));
        double sum = 0;
        double squares = 0;
        for (int64_t time = 0; time < times; time++) {
            const double gain =
                shrinking * fabs(test->fit->residual[time]) - fabs(fit.residual[time]);
            sum += gain;
            squares += gain * gain;
        }
        evidence.surprise =
            vc_normal_surprise(sum / sqrt(squares)) + vc_log(share / (double)question->lags.count);
        evidence.strength = -vc_log(left) / 2;
        evidence.statistic = VICINAL_STATISTIC_INTERACTION;
    }
    vc_free_target_fit(&fit);
    return evidence;
}

static void check_fit(source_test *test) {
    if (test->fit->response_count == 0 || test->question->setup.given.count == 0)
        return;
    const int32_t *known =
        test->round.workspace->call->options.scheme ? NULL : test->round.chooser.neighbours;
    int32_t *found = known ? NULL : find_neighbours(test);
    const int32_t *neighbours = known ? known : found;
    if (neighbours) {
        test->is_location_curved = vc_is_curved(test->fit, VC_LOCATION, neighbours, VC_NEIGHBOURS);
        test->is_spread_curved = vc_is_curved(test->fit, VC_SPREAD, neighbours, VC_NEIGHBOURS);
        test->is_fit_wrong = test->is_location_curved && is_curved_with_source(test, neighbours);
    }
    free(found);
}

static vc_shares share_level(const source_test *test) {
    const vc_source_question *question = test->question;
    const vc_channel_traits *traits = question->setup.features->traits;
    return vc_share_level(
        test->fit, !test->is_fit_wrong && traits[question->lags.items[0].channel].has_features,
        !test->is_spread_curved, question->precedents);
}

/* Surrogates are made of a limited stock: the pairs of trials, or the shifts that differ by more
 * than the target's memory. */
static double variety_of(const source_test *test) {
    const vc_spans *trials = &test->round.question.rows->trials;
    if (vc_scheme_of(&test->round, 0)->kind == VICINAL_SCHEME_TRIALS)
        return (double)(trials->count * (trials->count - 1));
    const double *present = test->round.workspace->recording->values;
    const int64_t samples = test->round.workspace->recording->samples;
    const double mean = vc_sum(present, samples) / (double)samples;
    const double squares = vc_dot(present, present, samples) - mean * mean * (double)samples;
    const double products =
        vc_dot(present, present + 1, samples - 1) - mean * mean * (double)(samples - 1);
    const double memory = squares > 0 ? fmin(products * products / (squares * squares), 1) : 0;
    return fmax(2 * (double)trials->rows * (1 - memory) / (1 + memory), 8);
}

static bool has_classes(const vc_round *round) {
    const vc_recording *recording = round->workspace->recording;
    return recording->channels[0].is_discrete || recording->channels[1].is_discrete;
}

/* Draws more surrogates while the estimates could still decide the matter either way, and could
 * surpass the `rival` surprise of the residual statistics. */
static vc_evidence weigh_estimates(source_test *test, double rival) {
    const vc_source_question *question = test->question;
    const vc_columns lags = question->lags;
    const int64_t most = test->round.question.surrogates;
    const int64_t points = test->round.question.rows->trials.rows;
    const double doubt = 2;
    const vc_shares shares = share_level(test);
    vc_evidence evidence = vc_no_evidence(lags);
    double *values = vc_allocate((1 + most) * lags.count, sizeof *values, test->error);
    vc_pool pool = {
        .points = points, .variety = variety_of(test), .has_classes = has_classes(&test->round)};
    int64_t done = 0; /* orders, the original's included */
    int64_t wanted = vc_min(vc_divide_up(FIRST_SURROGATES, lags.count), most);
    while (values && done <= most &&
           vc_estimate_orders(&test->round, done, 1 + wanted - done, values + done * lags.count,
                              NULL, test->tester->progress)) {
        pool.values = values + lags.count;
        pool.count = wanted * lags.count;
        const vc_fitted_null null = vc_fit_null(pool);
        evidence = vc_weigh_estimates(values, lags, points, null, 0, shares);
        const double at_most =
            vc_weigh_estimates(values, lags, points, null, doubt, shares).surprise;
        if (evidence.surprise >= question->decisive || at_most < fmax(question->negligible, rival))
            break;
        done = 1 + wanted;
        wanted = vc_min(SURROGATE_GROWTH * wanted, most);
    }
    free(values);
    return evidence;
}

/* Where the fit is right, the residual statistics need no surrogates that keep Z. */
static bool is_surmounted(const source_test *test, int64_t candidate) {
    const vc_obstacle obstacle = vc_obstacle_of(&test->round, candidate);
    return (obstacle == VC_COARSE_CONDITION || obstacle == VC_MEMORY_BESIDE_Z) &&
           share_level(test).of[VICINAL_STATISTIC_MONOTONE] > 0;
}

static vc_evidence weigh_source(source_test *test) {
    const vc_source_question *question = test->question;
    check_fit(test);
    vc_evidence evidence = test->is_fit_wrong || test->is_spread_curved
                               ? weigh_residuals(test, share_level(test))
                               : test->unchecked;
    bool is_withheld = false;
    bool has_estimates = evidence.surprise < question->decisive &&
                         (vc_can_estimate(&question->setup) || isinf(evidence.surprise));
    for (int64_t i = 0; i < question->lags.count && vc_ok(test->error); i++)
        if (is_surmounted(test, i))
            has_estimates = false;
        else
            is_withheld |=
                question->warns ? vc_withholds(&test->round, i) : !vc_is_testable(&test->round, i);
    if (has_estimates && vc_ok(test->error)) {
        evidence = vc_stronger(weigh_estimates(test, evidence.surprise), evidence);
    }
    evidence.is_withheld = is_withheld;
    *test->tester->schemes |= vc_schemes_of(&test->round);
    return evidence;
}

/* Opens a round with the residual for Y, or else with the target itself and for its estimates
 * alone. */
static vc_evidence test_with_round(source_test *test, bool takes_residual) {
    const vc_tester *tester = test->tester;
    const vc_columns lags = test->question->lags;
    vicinal_lagged present;
    vc_question question =
        vc_question_of(&test->question->setup, &test->kept->rows, lags, &present);
    question.surrogates = vc_divide_up(vc_max(tester->most_surrogates, 2), lags.count);
    question.key = vc_random(vc_random(tester->key, (uint64_t)lags.items[0].channel),
                             (uint64_t)lags.items[0].lag);
    question.neighbours = test->kept->neighbours;
    question.shared_tag = takes_residual ? test->kept->tag : 0;
    vc_evidence evidence = vc_no_evidence(lags);
    if (vc_make_excerpt(&test->small, &question, tester->workspace,
                        takes_residual ? test->fit : NULL)) {
        if (vc_open_round(&test->round, &test->small.workspace, &question, tester->progress))
            evidence = takes_residual ? weigh_source(test) : weigh_estimates(test, -INFINITY);
        if (!test->kept->neighbours) {
            test->kept->neighbours = test->round.chooser.neighbours;
            test->round.chooser.neighbours = NULL;
        }
        vc_close_round(&test->round);
        tester->workspace->estimates = test->small.workspace.estimates;
    }
    vc_free_excerpt(&test->small);
    return evidence;
}

static vc_evidence test_beside_fit(const vc_tester *tester, const vc_source_question *question) {
    vc_kept_fit *kept =
        vc_fit_for(tester->fits, tester->workspace, &question->setup, question->lags);
    vc_evidence evidence = vc_no_evidence(question->lags);
    evidence.is_withheld = !kept;
    if (!kept)
        return evidence;
    source_test test = {tester,
                        question,
                        kept,
                        &kept->fit,
                        .error = tester->workspace->call->error,
                        .compared = evidence};
    /* No source can add to columns that determine the target. */
    if (test.fit->explained < 1) {
        evidence = test.unchecked = weigh_residuals(&test, share_level(&test));
        if (question->selected.count > 0 && evidence.surprise < question->decisive &&
            isfinite(evidence.surprise) && !test.fit->has_lines[VC_LOCATION]) {
            test.compared = compare_fits(&test);
            evidence = test.unchecked = vc_stronger(evidence, test.compared);
        }
        if (!question->only_selects || evidence.surprise < WORTH_SELECTING)
            evidence = test_with_round(&test, true);
    }
    /* A wrong fit leaves a residual that follows Z in another way than the target does. Each can
     * mislead the estimate, but seldom do both. */
    if (test.is_fit_wrong && test.fit->explained > VC_MUCH_EXPLAINED &&
        vc_deserves_second_test(evidence, question) && vc_ok(test.error))
        evidence = vc_weaker(evidence, test_with_round(&test, false));
    return evidence;
}

/* Where the trials differ, a source must pass within them too. That test would not do alone: a
 * trial's mean holds the target's future, which makes a driven channel seem to drive (Nickell
 * 1981). */
static vc_evidence test_together(const vc_tester *tester, const vc_source_question *question) {
    const vc_evidence across = test_beside_fit(tester, question);
    if (!tester->fits->across_trials.fit.has_trial_effects ||
        question->lags.items[0].channel == question->setup.target ||
        !vc_deserves_second_test(across, question) || !vc_ok(tester->workspace->call->error))
        return across;
    vc_source_question within = *question;
    within.setup.is_within_trials = true;
    return vc_weaker(across, test_beside_fit(tester, &within));
}

static vc_evidence test_each_lag(const vc_tester *tester, const vc_source_question *question) {
    const double for_lags = vc_log((double)question->lags.count);
    vc_source_question single = *question;
    single.negligible += for_lags;
    single.decisive += for_lags;
    vc_evidence evidence = {0};
    for (int64_t i = 0; i < question->lags.count && vc_ok(tester->workspace->call->error); i++) {
        single.lags = vc_view_columns(question->lags, i, 1);
        const vc_evidence of_lag = test_together(tester, &single);
        evidence = i == 0 ? of_lag : vc_stronger(evidence, of_lag);
        single.negligible = fmax(single.negligible, evidence.surprise);
    }
    evidence.surprise -= for_lags;
    return evidence;
}

/* Each lag of a source with gaps is tested by itself, so that it loses only its own rows. */
vc_evidence vc_test_source(const vc_tester *tester, const vc_source_question *question) {
    const vc_channel *channels = tester->workspace->recording->channels;
    const vc_channel *source = &channels[question->lags.items[0].channel];
    const vc_evidence evidence =
        source->is_missing ? test_each_lag(tester, question) : test_together(tester, question);
    if (question->warns && evidence.is_withheld && isinf(evidence.surprise))
        vc_warn(tester->workspace->call, VICINAL_WARN_FEW_POINTS, vc_at_variable(source->name, -1),
                "missing values leave too few points to test %s against %s, so that pair is "
                "untested; fill the gaps in, or leave a channel out",
                source->name, channels[question->setup.target].name);
    return evidence;
}
