#include "analysis/fitted_network.h"

#include "analysis/fitted_step.h"
#include "analysis/joint_sources.h"
#include "base/logarithm.h"

enum { MOST_SELECTED = 16, ROWS_FOR_A_SELECTED = 15 };

/* The chance that an inclusion takes a column for nothing. A needless condition costs a little
 * power, but one that is missed makes false links, so it is lenient. */
static const double INCLUSION_LEVEL = 0.1;

/* A selected source stays while its pair's p-value is at most this, and a lag while its own is. */
static const double SOURCE_LEVEL = 0.02;
static const double LAG_LEVEL = 0.01;
static const double PAST_LAG_LEVEL = 0.05;

/* A screen is out of date once a source keeps less than this part of its surprise there. */
static const double MOSTLY_KEPT = 0.5;

/* ---- Inclusion and pruning ---- */

/* A question of which it only matters whether the p-value is at most `level`. */
static vc_source_question question_at(vc_columns lags, double level) {
    const double needed = -vc_log(level);
    return (vc_source_question){.lags = lags, .negligible = needed + 1, .decisive = needed};
}

/* Refuses a column for which there is no room, or whose gaps would cost the other tests half of
 * their rows. */
static bool include(vc_fitted_step *step, vicinal_lagged column) {
    const vc_recording *recording = step->inference.recording;
    vc_give_selected(step, vc_view_of_column(&column));
    const vc_setup setup = vc_setup_of(&step->scan, step->outcome->target);
    const int64_t rows = vc_count_whole_rows(recording, &setup, vc_view_of_column(&column));
    const int64_t selected = vc_is_bivariate(&step->inference)
                                 ? vc_count_selected(step, column.channel)
                                 : vc_selected_of(step, column.channel)->count;
    return 2 * rows > vc_count_whole_rows(recording, &setup, VC_NO_COLUMNS) &&
           selected < vc_min(MOST_SELECTED, vc_max(rows / ROWS_FOR_A_SELECTED, 1)) &&
           vc_add_finding(vc_selected_of(step, column.channel), vc_untested(column), step->error);
}

/* Includes the best of those lags of one channel that are not selected yet, if it passes. */
static bool include_lag(vc_fitted_step *step, vc_columns lags, double level) {
    const vc_columns left = vc_unselected(step, lags);
    vc_source_question question = question_at(left, level);
    question.only_selects = true;
    const vc_evidence evidence =
        left.count > 0 ? vc_test_lags(step, question) : vc_no_evidence(lags);
    const bool is_included = evidence.surprise >= question.decisive &&
                             include(step, (vicinal_lagged){lags.items[0].channel, evidence.lag});
    free(left.items);
    return is_included;
}

/* Drops those lags of one channel that the others have made needless. The last one stays, and so
 * does the target's nearest lag. */
static void prune_lags(vc_fitted_step *step, int64_t channel, double level, bool only_selects) {
    vc_findings *selected = vc_selected_of(step, channel);
    const int64_t first = channel == step->outcome->target;
    for (int64_t i = selected->count - 1; i >= first && vc_count_selected(step, channel) > 1; i--) {
        vicinal_lagged column = vc_column_of_finding(selected->items[i]);
        vc_source_question question = question_at(vc_view_of_column(&column), level);
        question.only_selects = only_selects;
        if (column.channel == channel && vc_test_lags(step, question).surprise < question.decisive)
            vc_remove_finding(selected, column);
    }
}

/* Tests a source that is not selected yet. The pruning will test an included one thoroughly. */
static vc_evidence try_source(vc_fitted_step *step, const vc_screened *source, double notable,
                              double needed) {
    const vc_evidence evidence = vc_test_lags(step, (vc_source_question){.lags = source->lags,
                                                                         .negligible = notable,
                                                                         .decisive = needed,
                                                                         .only_selects = true});
    vc_keep_evidence(step->outcome, source->lags.items[0].channel, evidence, step->error);
    return evidence;
}

/* Tests the notable sources of a screen in turn, and includes those that pass. Once an inclusion
 * has taken much of another's evidence, the screen is out of date, and this returns. */
static bool include_notable(vc_fitted_step *step, vc_screen screen) {
    const int64_t sources = vc_count_sources(step);
    const double level = INCLUSION_LEVEL / (double)vc_max(sources, 1);
    const double needed = -vc_log(level);
    const bool is_plain = step->scan.features->traits[step->outcome->target].is_plain;
    const int64_t before = step->outcome->sources.count;
    for (int64_t i = 0, links = before; i < screen.count && vc_ok(step->error); i++) {
        const vc_screened *source = &screen.sources[i];
        const int64_t channel = source->lags.items[0].channel;
        const double screened = source->evidence.surprise;
        const double notable = vc_notable_surprise(sources, links);
        const bool has_changed = step->outcome->sources.count > before;
        const bool is_selected = vc_count_selected(step, channel) > 0;
        if (screened < (has_changed ? needed : notable) && (i > 0 || is_selected || is_plain))
            break;
        if (is_selected) {
            if (!include_lag(step, source->lags, level) && has_changed)
                break;
            continue;
        }
        const bool is_clear = !has_changed && screen.is_trustworthy &&
                              !step->scan.is_instantaneous &&
                              screened >= vc_decisive_surprise(step->inference.recording);
        const vc_evidence evidence =
            is_clear ? source->evidence : try_source(step, source, notable, needed);
        links += evidence.surprise >= needed;
        if (has_changed && evidence.surprise < fmax(needed, MOSTLY_KEPT * screened))
            break;
        if (evidence.surprise >= needed && !include(step, (vicinal_lagged){channel, evidence.lag}))
            vc_test_and_keep(step,
                             (vc_source_question){.lags = source->lags, .negligible = notable});
    }
    return step->outcome->sources.count > before;
}

/* ---- The stages: each returns the next ---- */

static vc_stage after_past(const vc_fitted_step *step) {
    return vc_is_bivariate(&step->inference) ? VC_SCANNING : VC_INCLUDING_SOURCES;
}

/* The nearest lag of the past is always given. Without any, the measure would be no transfer
 * entropy, and in a rhythm or a cycle other lags can stand in for it and lead the rest astray. */
static vc_stage begin(vc_fitted_step *step) {
    vc_outcome *outcome = step->outcome;
    if (!vc_varies(step->inference.recording, outcome->target))
        return VC_FINISHED;
    if (!step->scan.has_past)
        return after_past(step);
    vc_add_finding(&outcome->past, vc_untested((vicinal_lagged){outcome->target, 1}), step->error);
    return VC_INCLUDING_PAST;
}

/* A long recording shows even the little that such sources add one at a time. */
static void include_joint_sources(vc_fitted_step *step) {
    enum { MOST_ROWS = 5000 };
    const vc_network *network = step->inference.network;
    if (step->outcome->past.count == 1 || vc_is_bivariate(&step->inference) ||
        network->rows.trials.rows > MOST_ROWS)
        return;
    vc_columns few = {0};
    vc_add_column(&few, step->outcome->target, 1, step->error);
    vc_add_columns(&few, network->confounds.columns, step->error);
    vc_give_selected(step, VC_NO_COLUMNS);
    step->scan.candidates = VC_NO_COLUMNS; /* a flow's sources act at once */
    for (int64_t place = 0; place < step->source_lags.count;
         place += vc_lags_from(step, place).count)
        vc_add_columns(&step->scan.candidates, vc_view_columns(step->source_lags, place, 1),
                       step->error);
    const vc_columns joint =
        vc_find_joint_sources(&step->tester, &step->scan, step->outcome->target, few);
    for (int64_t i = 0; i < joint.count; i++)
        include(step, joint.items[i]);
    free(joint.items);
    free(step->scan.candidates.items);
    free(few.items);
}

static vc_stage include_past(vc_fitted_step *step) {
    if (include_lag(step, step->past_lags, INCLUSION_LEVEL))
        return VC_INCLUDING_PAST;
    include_joint_sources(step);
    return after_past(step);
}

/* A source that is not selected keeps the evidence of the last screen, or of its test after it. */
static vc_stage include_sources(vc_fitted_step *step) {
    vc_outcome *outcome = step->outcome;
    vc_give_selected(step, VC_NO_COLUMNS);
    step->scan.candidates = vc_unselected(step, step->source_lags);
    const vc_screen screen =
        vc_screen_pairs(&step->tester, &step->scan, outcome->target, vc_precedents_for(step, -1));
    for (const vc_screened *source = screen.sources; source < screen.sources + screen.count;
         source++)
        if (vc_count_selected(step, source->lags.items[0].channel) == 0)
            vc_keep_evidence(outcome, source->lags.items[0].channel, source->evidence, step->error);
    const bool has_included = include_notable(step, screen);
    free(screen.sources);
    free(step->scan.candidates.items);
    if (has_included)
        prune_lags(step, outcome->target, PAST_LAG_LEVEL, 1);
    return has_included ? VC_INCLUDING_SOURCES : VC_PRUNING;
}

/* Tests a selected source given the others. One that has no valid test stays, as it may be a driver
 * that the others must be tested against. */
static void prune_source(vc_fitted_step *step, int64_t channel) {
    vc_findings *sources = &step->outcome->sources;
    prune_lags(step, channel, LAG_LEVEL, false);
    vc_source_question question = question_at(vc_lags_of_source(step, channel), SOURCE_LEVEL);
    question.warns = true;
    for (int64_t i = 0; i < sources->count; i++)
        if (sources->items[i].channel == channel)
            vc_add_column(&question.selected, channel, sources->items[i].lag, step->error);
    vc_evidence evidence = vc_test_and_keep(step, question);
    if (!evidence.is_withheld && evidence.surprise < question.decisive) {
        for (int64_t i = 0; i < question.selected.count; i++)
            vc_remove_finding(sources, question.selected.items[i]);
    } else if (question.selected.count > 0 &&
               vc_find_column(question.selected, (vicinal_lagged){channel, evidence.lag}) < 0) {
        evidence.lag = question.selected.items[0].lag;
        vc_keep_evidence(step->outcome, channel, evidence, step->error);
    }
    free(question.selected.items);
}

/* It takes the last selected first, and all of them again if any has been dropped. */
static vc_stage prune_sources(vc_fitted_step *step) {
    const vc_columns before = vc_columns_of_findings(&step->outcome->sources, step->error);
    for (int64_t i = before.count - 1; i >= 0 && vc_ok(step->error); i--) {
        int64_t first = 0;
        while (before.items[first].channel != before.items[i].channel)
            first++;
        if (first == i)
            prune_source(step, before.items[i].channel);
    }
    free(before.items);
    return step->outcome->sources.count < before.count ? VC_PRUNING : VC_SEQUENTIAL_TEST;
}

/* Only a source's own test can tell that it has no valid one. The cause lies in the target as much
 * as in the source, so after one such finding all sources are tested. Too few points are a cause
 * that the screen has seen for itself. */
static vc_stage finish(vc_fitted_step *step) {
    const vc_channel *channels = step->inference.recording->channels;
    const vc_columns all = step->source_lags;
    const double notable = vc_notable_surprise(vc_max(vc_count_sources(step), 1), 0);
    bool is_in_doubt = false;
    for (int64_t i = 0; i < all.count; i++) {
        const vc_pair pair = vc_pair_of(step->outcome, all.items[i].channel);
        is_in_doubt |= isnan(pair.p_value) &&
                       (!channels[all.items[i].channel].is_missing || pair.strength > 0);
    }
    for (int64_t place = 0; place < all.count && vc_ok(step->error);
         place += vc_lags_from(step, place).count) {
        const int64_t channel = all.items[place].channel;
        if (vc_count_selected(step, channel) == 0 &&
            (is_in_doubt || isnan(vc_pair_of(step->outcome, channel).p_value)))
            vc_test_and_keep(step, (vc_source_question){.lags = vc_lags_from(step, place),
                                                        .negligible = notable,
                                                        .warns = true});
    }
    vc_estimate_sources(step);
    return VC_FINISHED;
}

/* A bivariate inference tests all pairs at once, and then selects the lags of the likely links. */
static vc_stage scan_sources(vc_fitted_step *step) {
    const vc_columns all = step->source_lags;
    const double level = INCLUSION_LEVEL / (double)vc_max(vc_count_sources(step), 1);
    vc_give_selected(step, VC_NO_COLUMNS);
    step->scan.candidates = all;
    vc_test_pairs(step->tester.workspace, &step->scan, step->outcome, step->tester.progress);
    for (int64_t place = 0; place < all.count; place += vc_lags_from(step, place).count) {
        const int64_t channel = all.items[place].channel;
        const vc_pair pair = vc_pair_of(step->outcome, channel);
        if (!(pair.p_value <= level) || !include(step, (vicinal_lagged){channel, pair.lag}))
            continue;
        while (include_lag(step, vc_lags_from(step, place), level))
            continue;
        prune_lags(step, channel, LAG_LEVEL, false);
    }
    vc_estimate_sources(step);
    return VC_FINISHED;
}

/* How many steps a target takes is not known in advance, so its progress only tends to 1. */
static double position_after(int64_t steps) {
    return (double)steps / ((double)steps + 3);
}

void vc_advance_fitted_network(vc_workspace *workspace, const void *plan, vc_outcome *outcome,
                               int64_t index) {
    static vc_stage (*const stages[VC_STAGES])(vc_fitted_step *) = {
        [VC_NOT_BEGUN] = begin,
        [VC_INCLUDING_PAST] = include_past,
        [VC_INCLUDING_SOURCES] = include_sources,
        [VC_PRUNING] = prune_sources,
        [VC_SEQUENTIAL_TEST] = finish,
        [VC_SCANNING] = scan_sources};
    const vc_network *network = plan;
    const vicinal_network_request *request = &network->request;
    vc_call *call = workspace->call;
    vc_fitted_step step = {.inference = {network, workspace->recording, call, outcome, index},
                           .outcome = outcome,
                           .error = call->error,
                           .scan = {.features = &network->features,
                                    .has_past = request->measure == VICINAL_MEASURE_TE,
                                    .is_instantaneous = request->flags & VICINAL_INSTANTANEOUS,
                                    .skipped = network->rows.skipped,
                                    .surrogates = request->inclusion.surrogates}};
    const double position = position_after(outcome->steps);
    vc_kept_fits fits = {0};
    step.tester = vc_tester_of(workspace, &step.scan, outcome, &fits,
                               (vc_progress){&call->listener, position, position});
    vc_list_all_candidates(&step.past_lags, &step.source_lags, &step.inference);
    if (vc_report_progress(step.tester.progress, 0, call->error))
        outcome->stage = stages[outcome->stage] ? stages[outcome->stage](&step) : VC_FINISHED;
    vc_free_kept_fits(&fits);
    free(step.scan.background.items);
    free(step.scan.given.items);
    free(step.source_lags.items);
    free(step.past_lags.items);
}
