#include "analysis/fitted_step.h"

/* Smooth signals bias Kraskov's estimate by up to so many nats, however long they are. */
static const double USUAL_BIAS = 0.05;

vc_columns vc_view_of_column(vicinal_lagged *column) {
    return (vc_columns){column, 1, 0};
}

vc_findings *vc_selected_of(const vc_fitted_step *step, int64_t channel) {
    return channel == step->outcome->target ? &step->outcome->past : &step->outcome->sources;
}

int64_t vc_count_selected(const vc_fitted_step *step, int64_t channel) {
    const vc_findings *selected = vc_selected_of(step, channel);
    int64_t count = 0;
    for (int64_t i = 0; i < selected->count; i++)
        count += selected->items[i].channel == channel;
    return count;
}

vc_columns vc_lags_from(const vc_fitted_step *step, int64_t place) {
    const vc_columns all = step->source_lags;
    int64_t end = place;
    while (end < all.count && all.items[end].channel == all.items[place].channel)
        end++;
    return vc_view_columns(all, place, end - place);
}

vc_columns vc_lags_of_source(const vc_fitted_step *step, int64_t source) {
    int64_t place = 0;
    while (place < step->source_lags.count && step->source_lags.items[place].channel != source)
        place++;
    return vc_lags_from(step, place);
}

vc_columns vc_unselected(const vc_fitted_step *step, vc_columns columns) {
    vc_columns left = {0};
    for (const vicinal_lagged *column = columns.items; column < columns.items + columns.count;
         column++)
        if (vc_place_among(vc_selected_of(step, column->channel), *column) < 0)
            vc_add_column(&left, column->channel, column->lag, step->error);
    return left;
}

int64_t vc_count_sources(const vc_fitted_step *step) {
    int64_t count = 0;
    for (int64_t place = 0; place < step->source_lags.count;
         place += vc_lags_from(step, place).count)
        count++;
    return count;
}

/* ---- Tests ---- */

static void give_unless_tested(vc_fitted_step *step, vicinal_finding finding, vc_columns tested) {
    vc_columns *given = &step->scan.given;
    const vicinal_lagged present = {finding.channel, 0};
    const bool is_source = finding.channel != step->outcome->target;
    const bool is_in_scope = !is_source || !vc_is_bivariate(&step->inference) ||
                             (tested.count > 0 && tested.items[0].channel == finding.channel);
    if (!is_in_scope || vc_find_column(tested, vc_column_of_finding(finding)) >= 0)
        return;
    vc_add_column(given, finding.channel, finding.lag, step->error);
    if (is_source && step->scan.is_instantaneous && vc_find_column(*given, present) < 0)
        vc_add_column(given, present.channel, 0, step->error);
}

void vc_give_selected(vc_fitted_step *step, vc_columns tested) {
    vc_fitted_scan *scan = &step->scan;
    const vc_outcome *outcome = step->outcome;
    const int64_t channel = tested.count > 0 ? tested.items[0].channel : -1;
    scan->given.count = scan->background.count = 0;
    if (outcome->past.count > 0)
        give_unless_tested(step, outcome->past.items[0], tested);
    for (int64_t i = 0; i < outcome->sources.count; i++)
        give_unless_tested(step, outcome->sources.items[i], tested);
    for (int64_t i = 1; i < outcome->past.count; i++)
        give_unless_tested(step, outcome->past.items[i], tested);
    vc_add_columns(&scan->given, step->inference.network->confounds.columns, step->error);
    if (channel == outcome->target ||
        step->inference.recording->channels[outcome->target].is_missing)
        return;
    free(scan->background.items);
    scan->background = vc_unselected(step, step->past_lags);
}

vc_precedents vc_precedents_for(const vc_fitted_step *step, int64_t channel) {
    const vc_findings *sources = &step->outcome->sources;
    vc_precedents precedents = {{0}};
    for (int64_t i = 0; !vc_is_bivariate(&step->inference) && i < sources->count; i++)
        if (sources->items[i].channel != channel && channel != step->outcome->target)
            precedents.counts[vc_pair_of(step->outcome, sources->items[i].channel).statistic]++;
    return precedents;
}

vc_evidence vc_test_lags(vc_fitted_step *step, vc_source_question question) {
    vc_give_selected(step, question.lags);
    question.precedents = vc_precedents_for(step, question.lags.items[0].channel);
    return vc_test_pair(&step->tester, &step->scan, step->outcome->target, question);
}

vc_evidence vc_test_and_keep(vc_fitted_step *step, vc_source_question question) {
    question.decisive = vc_decisive_surprise(step->inference.recording);
    const vc_evidence evidence = vc_test_lags(step, question);
    vc_keep_evidence(step->outcome, question.lags.items[0].channel, evidence, step->error);
    return evidence;
}

/* ---- The estimates of what is selected ---- */

/* Estimates some selected columns together, given the others. */
static double estimate_given_rest(vc_fitted_step *step, vc_columns columns) {
    vc_give_selected(step, columns);
    const vc_setup setup = vc_setup_of(&step->scan, step->outcome->target);
    double estimate = NAN;
    vc_rows rows;
    if (vc_select_whole_rows(&rows, step->tester.workspace, &setup, columns)) {
        vicinal_lagged present;
        vc_question question = vc_question_of(&setup, &rows, columns, &present);
        question.candidates = 1;
        /* The measure is symmetric, and a device compiles a program for each width of X. */
        if (columns.count > 1) {
            question.embedding.variables[VC_X] = question.embedding.variables[VC_Y];
            question.embedding.variables[VC_Y] = columns;
        }
        vc_round round;
        if (vc_open_round(&round, step->tester.workspace, &question, step->tester.progress))
            vc_estimate_orders(&round, 0, 1, &estimate, NULL, step->tester.progress);
        vc_close_round(&round);
    }
    vc_free_rows(&rows);
    return estimate;
}

/* The strength that a score implies falls short for a strong link. There Kraskov's estimate of its
 * lags together is well beyond its own noise, and takes over. That of classes has a bias instead.
 */
static void strengthen(vc_fitted_step *step, vc_columns selected, int64_t place) {
    const vc_recording *recording = step->inference.recording;
    const vicinal_finding source = step->outcome->sources.items[place];
    vc_columns lags = {0};
    for (int64_t i = 0; i < selected.count; i++)
        if (selected.items[i].channel == source.channel)
            vc_add_column(&lags, source.channel, selected.items[i].lag, step->error);
    if (lags.count > 0 && lags.items[0].lag == source.lag &&
        !recording->channels[source.channel].is_discrete) {
        const double estimate = lags.count == 1 ? source.estimate : estimate_given_rest(step, lags);
        vc_pair pair = vc_pair_of(step->outcome, source.channel);
        const double noise = 1 / sqrt((double)step->inference.network->rows.trials.rows);
        if (estimate > pair.strength + fmax(noise, USUAL_BIAS))
            pair.strength = estimate;
        vc_set_pair(step->outcome, source.channel, pair, step->error);
    }
    free(lags.items);
}

void vc_estimate_sources(vc_fitted_step *step) {
    vc_outcome *outcome = step->outcome;
    const vc_columns columns = vc_columns_of_findings(&outcome->sources, step->error);
    for (int64_t i = 0; i < columns.count; i++) {
        vicinal_finding *source = &outcome->sources.items[i];
        source->estimate = estimate_given_rest(step, vc_view_columns(columns, i, 1));
        source->p_value = vc_pair_of(outcome, source->channel).p_value;
        strengthen(step, columns, i);
    }
    if (columns.count > 0)
        outcome->estimate = columns.count == 1 ? outcome->sources.items[0].estimate
                                               : estimate_given_rest(step, columns);
    free(columns.items);
}
