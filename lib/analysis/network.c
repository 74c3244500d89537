#include "analysis/network.h"

#include "analysis/selection.h"
#include "analysis/significance.h"

#include <inttypes.h>

/* One step of one target. */
typedef struct step {
    vc_inference of;
    vc_analyst *analyst;
    const vicinal_network_request *request;
    vc_outcome *outcome;
    vicinal_finding present;
    vc_rows rows;
    uint64_t key; /* round i of the step draws its surrogates from output i of this */
    vc_progress progress;
} step;

static const vc_columns NOTHING = {NULL, 0};

static vc_columns only(const vicinal_finding *variable) {
    return (vc_columns){variable, 1};
}

/* The null of the target's own past is a series whose memory the condition exhausts. */
static vc_measure measure_of(const step *now, bool has_z) {
    if (vc_is_storage(&now->of) || now->outcome->stage == VC_INCLUDING_PAST)
        return has_z ? VC_CONDITIONAL_INFORMATION : VC_INFORMATION_STORAGE;
    if (!has_z)
        return VC_MUTUAL_INFORMATION;
    return now->request->measure == VICINAL_MEASURE_TE ? VC_TRANSFER_ENTROPY
                                                       : VC_CONDITIONAL_INFORMATION;
}

/* What some candidates tell of the target's present, given `z`. */
static vc_question question_of(const step *now, vc_columns x, int64_t candidates, vc_columns z,
                               int64_t surrogates, int64_t number) {
    return (vc_question){.x = x,
                         .candidates = candidates,
                         .y = only(&now->present),
                         .z = z,
                         .rows = &now->rows,
                         .surrogates = surrogates,
                         .measure = measure_of(now, z.count > 0),
                         .key = vc_random(now->key, (uint64_t)number),
                         .has_own_maps = true};
}

static bool open_round(vc_round *round, const step *now, vc_question question) {
    const bool is_open = vc_open_round(round, now->analyst, &question, now->progress);
    now->outcome->schemes |= vc_schemes_of(round);
    return is_open;
}

/* Of some selected variables together, given all others in scope. */
static double estimate_given_rest(const step *now, vc_columns variables) {
    vc_findings rest = vc_selected_but(&now->of, variables);
    double estimate = NAN;
    vc_round round;
    if (open_round(&round, now, question_of(now, variables, 1, vc_columns_of(&rest), 0, 0)))
        vc_estimate_orders(&round, 0, 1, &estimate, vc_progress_part(now->progress, 0, 0, 1));
    vc_close_round(&round);
    free(rest.each);
    return estimate;
}

/* ---- Inclusion and pruning: each tells whether it has changed the selection ---- */

/* Releases the candidates. */
static bool include_best(const step *now, vc_findings candidates, vc_findings *selected) {
    if (candidates.count == 0)
        return false;
    const vicinal_test test = now->request->inclusion;
    vc_findings given = vc_selected_but(&now->of, NOTHING);
    int64_t best = 0;
    vc_round round;
    const bool is_included =
        open_round(&round, now,
                   question_of(now, vc_columns_of(&candidates), candidates.count,
                               vc_columns_of(&given), test.surrogates, 0)) &&
        vc_is_maximum_significant(&round, test.alpha, &best, now->progress) &&
        vc_add_finding(selected, candidates.each[best], now->of.error);
    vc_close_round(&round);
    free(given.each);
    free(candidates.each);
    return is_included;
}

static bool prune_weakest(const step *now, const vc_findings *tested) {
    const vicinal_test test = now->request->pruning;
    vicinal_finding weakest = {.estimate = INFINITY};
    for (int64_t i = 0; i < tested->count && vc_ok(now->of.error); i++) {
        const double estimate = estimate_given_rest(now, only(&tested->each[i]));
        if (estimate < weakest.estimate)
            weakest =
                (vicinal_finding){tested->each[i].channel, tested->each[i].lag, estimate, NAN};
    }
    vc_findings rest = vc_selected_but(&now->of, only(&weakest));
    vc_round round;
    const bool stays =
        open_round(&round, now,
                   question_of(now, vc_columns_of(tested), tested->count, vc_columns_of(&rest),
                               test.surrogates, 0)) &&
        vc_is_minimum_significant(&round, weakest.estimate, test.alpha, now->progress);
    vc_close_round(&round);
    free(rest.each);
    if (!stays)
        vc_remove_finding(vc_is_storage(&now->of) ? &now->outcome->past : &now->outcome->sources,
                          weakest.channel, weakest.lag);
    return !stays;
}

/* ---- The final tests ---- */

/* For a storage it is the present that is reordered, against all of the selected past. */
static double test_omnibus(const step *now, int64_t surrogates) {
    vc_outcome *outcome = now->outcome;
    const vc_columns past = vc_columns_of(&outcome->past);
    vc_question question =
        question_of(now, vc_columns_of(&outcome->sources), 1, past, surrogates, 0);
    if (vc_is_storage(&now->of)) {
        question = question_of(now, only(&now->present), 1, vc_columns_of(&outcome->sources),
                               surrogates, 0);
        question.y = past;
    }
    question.needs_distinct_orders = outcome->stage == VC_FINE_OMNIBUS;
    double p_value = NAN;
    vc_round round;
    if (open_round(&round, now, question) &&
        vc_test_sets(&round, 1, &outcome->estimate, &p_value, now->progress))
        outcome->fine_orders = vc_orders_of(&round, 0);
    vc_close_round(&round);
    return p_value;
}

/* `values` gets a variable's estimate and its null values, given all others in scope. */
static void estimate_null(const step *now, const vc_findings *tested, int64_t i, double *values) {
    const vicinal_test test = now->request->sequential;
    const vc_progress progress = vc_progress_part(now->progress, i, 1, tested->count);
    vc_findings rest = vc_selected_but(&now->of, only(&tested->each[i]));
    vc_round round;
    if (open_round(&round, now,
                   question_of(now, only(&tested->each[i]), 1, vc_columns_of(&rest),
                               test.surrogates, i)) &&
        vc_estimate_orders(&round, 0, test.surrogates + 1, values, progress) &&
        vc_p_value_among(values[0], values + 1, test.surrogates) <= test.alpha)
        vc_warn_of_candidate(&round, 0, progress);
    vc_close_round(&round);
    free(rest.each);
}

static void test_sequentially(const step *now, const vc_findings *tested) {
    const vicinal_test test = now->request->sequential;
    const int64_t orders = test.surrogates + 1;
    vc_findings *sources = &now->outcome->sources;
    vc_error *error = now->of.error;
    double *values = vc_allocate(tested->count, orders * (int64_t)sizeof *values, error);
    double *p_values = vc_allocate(tested->count, sizeof *p_values, error);
    for (int64_t i = 0; i < tested->count && vc_ok(error); i++)
        estimate_null(now, tested, i, values + i * orders);
    if (vc_ok(error))
        vc_test_ranks(values, tested->count, test.surrogates, test.alpha, p_values, error);
    for (int64_t i = 0; i < tested->count && vc_ok(error); i++) {
        const vicinal_finding own = {tested->each[i].channel, tested->each[i].lag,
                                     values[i * orders], p_values[i]};
        sources->each[vc_place_among(sources, own.channel, own.lag)] = own;
        if (isnan(own.p_value))
            vc_remove_finding(sources, own.channel, own.lag);
    }
    free(p_values);
    free(values);
}

static void add_link(const step *now, const vc_findings *survivors, int64_t channel) {
    vc_findings own = {0};
    vicinal_finding link = {channel, 0, -INFINITY, 1};
    for (const vicinal_finding *one = survivors->each; one < survivors->each + survivors->count;
         one++) {
        if (one->channel != channel)
            continue;
        vc_add_finding(&own, *one, now->of.error);
        link.p_value = fmin(link.p_value, one->p_value);
        if (one->estimate > link.estimate)
            link = (vicinal_finding){channel, one->lag, one->estimate, link.p_value};
    }
    if (own.count > 0) {
        link.estimate = estimate_given_rest(now, vc_columns_of(&own));
        vc_add_finding(&now->outcome->links, link, now->of.error);
    }
    free(own.each);
}

/* ---- The stages: each returns the next ---- */

static vc_stage begin(const step *now) {
    if (!vc_varies(now->of.channels, now->outcome->target))
        return VC_FINISHED;
    vc_select_conditions(&now->of);
    return now->request->measure == VICINAL_MEASURE_MI ? VC_INCLUDING_SOURCES : VC_INCLUDING_PAST;
}

static vc_stage include_past(const step *now) {
    vc_outcome *outcome = now->outcome;
    if (include_best(now, vc_past_candidates(&now->of), &outcome->past))
        return VC_INCLUDING_PAST;
    if (vc_is_storage(&now->of))
        return VC_PRUNING;
    /* Without any of the target's past, the measure would be no transfer entropy. */
    if (outcome->past.count == 0)
        vc_add_finding(&outcome->past, vc_variable(outcome->target, 1), now->of.error);
    return VC_INCLUDING_SOURCES;
}

/* A bivariate inference goes through `again` once for each source. */
static vc_stage next_source(const step *now, vc_stage again, vc_stage after) {
    if (vc_is_bivariate(&now->of) && ++now->outcome->source < now->of.channels->count)
        return again;
    now->outcome->source = 0;
    return after;
}

static vc_stage include_source(const step *now) {
    if (include_best(now, vc_source_candidates(&now->of), &now->outcome->sources))
        return VC_INCLUDING_SOURCES;
    const vc_findings tested = vc_tested_variables(&now->of);
    free(tested.each);
    return tested.count > 1 ? VC_PRUNING : next_source(now, VC_INCLUDING_SOURCES, VC_OMNIBUS);
}

static vc_stage prune(const step *now) {
    const vc_findings tested = vc_tested_variables(&now->of);
    const bool has_pruned = tested.count > 0 && prune_weakest(now, &tested);
    free(tested.each);
    return has_pruned ? VC_PRUNING : next_source(now, VC_INCLUDING_SOURCES, VC_OMNIBUS);
}

static vc_stage omnibus(const step *now) {
    vc_outcome *outcome = now->outcome;
    if ((vc_is_storage(&now->of) ? outcome->past : outcome->sources).count == 0)
        return VC_FINISHED;
    outcome->p_value = outcome->fine_p_value = test_omnibus(now, now->request->omnibus.surrogates);
    if (outcome->p_value <= now->request->omnibus.alpha)
        return VC_FINE_OMNIBUS;
    outcome->sources.count = 0;
    return VC_FINISHED;
}

/* It is a step of its own even where it has nothing to do, so that the later steps' surrogates do
 * not depend on the correction or on the other targets. */
static vc_stage fine_omnibus(const step *now) {
    vc_outcome *outcome = now->outcome;
    const int64_t schemes = outcome->schemes;
    if (now->of.network->fine_surrogates > 0)
        outcome->fine_p_value = test_omnibus(now, now->of.network->fine_surrogates);
    outcome->schemes = schemes;
    return vc_is_storage(&now->of) ? VC_FINISHED : VC_SEQUENTIAL_TEST;
}

static vc_stage sequential_test(const step *now) {
    const vc_findings tested = vc_tested_variables(&now->of);
    test_sequentially(now, &tested);
    const vc_findings survivors = vc_tested_variables(&now->of);
    for (int64_t channel = 0; survivors.count > 0 && channel < now->of.channels->count; channel++)
        add_link(now, &survivors, channel);
    free(survivors.each);
    free(tested.each);
    return next_source(now, VC_SEQUENTIAL_TEST, VC_FINISHED);
}

/* How many steps a target takes is not known in advance, so its progress only tends to 1. */
static double position_after(const step *now, int64_t steps) {
    const double usual = vc_is_bivariate(&now->of) ? (double)now->of.channels->count : 4;
    return (double)steps / ((double)steps + usual);
}

void vc_advance_network(vc_analyst *analyst, const void *plan, vc_outcome *outcome, int64_t index) {
    static vc_stage (*const stages[VC_STAGES])(const step *) = {
        [VC_NOT_BEGUN] = begin,
        [VC_INCLUDING_PAST] = include_past,
        [VC_INCLUDING_SOURCES] = include_source,
        [VC_PRUNING] = prune,
        [VC_OMNIBUS] = omnibus,
        [VC_FINE_OMNIBUS] = fine_omnibus,
        [VC_SEQUENTIAL_TEST] = sequential_test};
    const vc_network *network = plan;
    vc_call *call = analyst->call;
    const uint64_t key =
        vc_random(vc_random(call->options.seed, VC_NETWORK_SEQUENCE), (uint64_t)outcome->target);
    step now = {.of = {network, analyst->channels, &call->options, outcome, index, call->error},
                .analyst = analyst,
                .request = &network->request,
                .outcome = outcome,
                .present = vc_variable(outcome->target, 0),
                .key = vc_random(key, (uint64_t)outcome->steps)};
    now.progress = (vc_progress){&call->listener, position_after(&now, outcome->steps),
                                 position_after(&now, outcome->steps + 1)};
    if (vc_make_rows_of_target(&now.rows, &now.of))
        outcome->stage = stages[outcome->stage] ? stages[outcome->stage](&now) : VC_FINISHED;
    vc_free_rows(&now.rows);
}

bool vc_check_network_rows(vc_call *call, const vc_network *network, const vc_channels *channels,
                           vc_outcome *outcomes) {
    const vc_naming naming = call->error->naming;
    for (int64_t i = 0; i < network->request.target_count && vc_ok(call->error); i++) {
        const vc_inference inference = {network,      channels, &call->options,
                                        outcomes + i, i,        call->error};
        vc_rows rows;
        call->error->naming.subject = channels->each[outcomes[i].target].name;
        vc_make_rows_of_target(&rows, &inference);
        vc_report_rows(call->report, &rows);
        vc_free_rows(&rows);
    }
    call->error->naming = naming;
    return vc_ok(call->error);
}

/* ---- The correction ---- */

/* The original order is among the surrogates now and then, so a p-value at the floor scatters. */
static bool is_at_floor(const vc_outcome *outcome) {
    return outcome->fine_orders > 0 && outcome->fine_p_value <= 3 / (double)outcome->fine_orders;
}

bool vc_correct_network(vc_call *call, const vc_network *network, const vc_channels *channels,
                        vc_outcome *outcomes) {
    const vc_correction correction = network->correction;
    double *p_values = vc_allocate(correction.count, sizeof *p_values, call->error);
    if (!p_values)
        return false;
    const int64_t targets = network->request.target_count;
    for (int64_t i = 0, tested = 0; i < targets; i++)
        if (vc_varies(channels, outcomes[i].target))
            p_values[tested++] = isnan(outcomes[i].fine_p_value) ? 1 : outcomes[i].fine_p_value;
    const double level =
        correction.kind == VICINAL_CORRECTION_NONE ? 1 : vc_corrected_level(correction, p_values);
    for (vc_outcome *own = outcomes; own < outcomes + targets; own++) {
        const bool has_passed = own->p_value <= network->request.omnibus.alpha;
        own->is_significant = has_passed && own->fine_p_value <= level;
        if (has_passed && !own->is_significant && is_at_floor(own))
            vc_warn(call, VICINAL_WARN_FEW_SURROGATES,
                    vc_at_variable(channels->each[own->target].name, -1),
                    VC_HERE " fails the correction over %" PRId64
                            " targets only because its scheme "
                            "has no more than %" PRId64 " distinct surrogates; give more trials or "
                            "samples, analyse fewer targets, or do without the correction",
                    correction.count, own->fine_orders);
    }
    free(p_values);
    return true;
}
