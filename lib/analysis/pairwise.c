#include "analysis/pairwise.h"

#include "analysis/embedding_choice.h"
#include "analysis/pair_tests.h"
#include "base/size.h"
#include "estimate/significance.h"

/* The candidates of one step, unless one source has more. It changes no result. */
enum { CANDIDATES_IN_A_STEP = 512 };

/* Some sources against one target. */
typedef struct scan_step {
    vc_workspace *workspace;
    const vc_scan *scan;
    vc_outcome *outcome;
    int64_t first, end;
    vc_progress progress;
    double *estimates; /* [source - first][delay] */
    double *p_values;  /* [source - first] */
} scan_step;

/* Missing values may leave one pair too few points for an estimate or a scheme, and that must not
 * end the scan of the others. The request itself was checked on all points. */
static void forgive_few_points(vc_workspace *workspace, int64_t target) {
    vc_call *call = workspace->call;
    const vicinal_status status = call->error->status;
    if (status != VICINAL_BAD_DATA && status != VICINAL_BAD_ARGUMENT)
        return;
    vc_clear_error(call->error);
    vc_warn(call, VICINAL_WARN_FEW_POINTS,
            vc_at_variable(workspace->recording->channels[target].name, -1),
            "missing values leave " VC_HERE " too few points in common with some source, so "
            "such pairs are untested; leave out the channels that miss the most, or lower k");
}

static void embed_target(vc_workspace *workspace, const vicinal_pairwise_request *request,
                         vc_outcome *outcome) {
    vc_call *call = workspace->call;
    const vicinal_embedding_request by_storage = {.max_history = request->max_history,
                                                  .max_step = request->max_step};
    vc_lag_steps lags = {1, call->options.history, call->options.step};
    vc_lag_steps chosen;
    if (request->flags & VICINAL_AUTO_HISTORY) {
        if (vc_choose_embedding(&chosen, workspace, outcome->target, &by_storage,
                                vc_progress_part(vc_whole_call(call), 0, 0, 1)))
            lags = chosen;
        else if (workspace->recording->channels[outcome->target].is_missing)
            forgive_few_points(workspace, outcome->target);
    }
    vc_columns past = {0};
    if (request->measure == VICINAL_MEASURE_TE)
        vc_add_lags(&past, outcome->target, 1, lags, call->error);
    for (int64_t i = 0; i < past.count; i++)
        vc_add_finding(&outcome->past, vc_untested(past.items[i]), call->error);
    free(past.items);
}

static bool is_paired(const scan_step *step, int64_t source) {
    return step->scan->is_source[source] &&
           !vc_are_twins(step->workspace->recording, source, step->outcome->target);
}

static bool is_estimated(const scan_step *step, int64_t source) {
    const vc_recording *recording = step->workspace->recording;
    const int64_t target = step->outcome->target;
    return is_paired(step, source) && vc_varies(recording, source) &&
           vc_varies(recording, target) && !vc_is_mirrored(step->scan, source, target);
}

/* Whether its points or its Z are not those of the target's other sources. */
static bool needs_round_alone(const scan_step *step, int64_t source) {
    return step->workspace->recording->channels[source].is_missing ||
           (step->scan->request.flags & VICINAL_INSTANTANEOUS);
}

/* Lists the columns of some sources, by source and then by delay. */
static vc_columns list_candidates(const scan_step *step, const int64_t *sources, int64_t count) {
    const vicinal_pairwise_request *request = &step->scan->request;
    const vc_call *call = step->workspace->call;
    vc_lag_steps lags = {0, call->options.source_history, call->options.source_step};
    vc_columns columns = {0};
    for (int64_t i = 0; i < count * request->delay_count; i++) {
        lags.first = request->delays[i % request->delay_count];
        vc_add_lags(&columns, sources[i / request->delay_count], 1, lags, call->error);
    }
    return columns;
}

/* The target's past, and then the confounds. */
static vc_columns list_given(const scan_step *step) {
    vc_error *error = step->workspace->call->error;
    vc_columns given = vc_columns_of_findings(&step->outcome->past, error);
    vc_add_columns(&given, step->scan->confounds.columns, error);
    return given;
}

static bool select_rows(vc_rows *rows, const scan_step *step, const vc_embedding *embedding) {
    vc_call *call = step->workspace->call;
    vc_columns needed = {0};
    for (int i = 0; i < embedding->variable_count; i++)
        vc_add_columns(&needed, embedding->variables[i], call->error);
    vc_select_rows(rows, call, step->workspace->recording,
                   vc_max(step->scan->longest_source_lag, vc_longest_lag(needed)), needed);
    free(needed.items);
    return vc_ok(call->error);
}

/* The shifts of a short series give no p-value much below one over their number, which may be more
 * than a correction allows. */
static bool may_run_out_of_shifts(const scan_step *step, const vc_rows *rows) {
    return step->scan->strictest_level * (double)rows->trials.rows < 2;
}

/* Keeps the fewest distinct surrogates of any candidate for which more would be of no use. */
static void note_orders(vc_outcome *outcome, const vc_round *round) {
    const bool is_named = round->workspace->call->options.scheme;
    for (int64_t i = 0; i < round->question.candidates && round->question.surrogates; i++) {
        const vc_scheme *scheme = vc_scheme_of(round, i);
        const int64_t orders = vc_count_orders(scheme, &round->question.rows->trials);
        const bool gives_way = !is_named && vc_gives_way_to_blocks(scheme);
        if (orders > 0 && !gives_way && (!outcome->fine_orders || orders < outcome->fine_orders))
            outcome->fine_orders = orders;
    }
}

/* All delays and sources have the surrogates that a single permutation test would draw. */
static void ask(const scan_step *step, vc_embedding embedding, vc_results results,
                vc_progress progress) {
    vc_call *call = step->workspace->call;
    const vc_measure *unless_past =
        embedding.variable_count > VC_Z ? &vc_conditional_information : &vc_mutual_information;
    vc_rows rows = {0};
    vc_round round;
    if (select_rows(&rows, step, &embedding)) {
        const vc_question question = {
            .measure = step->outcome->past.count ? &vc_transfer_entropy : unless_past,
            .embedding = embedding,
            .candidates = embedding.variables[VC_X].count / call->options.source_history,
            .rows = &rows,
            .surrogates = call->options.surrogates,
            .key = vc_random(call->options.seed, VC_SURROGATE_SEQUENCE),
            .needs_distinct_orders =
                call->options.surrogates && may_run_out_of_shifts(step, &rows)};
        if (vc_open_round(&round, step->workspace, &question, progress) &&
            vc_test_sets(&round, step->scan->request.delay_count, results, progress))
            note_orders(step->outcome, &round);
        step->outcome->schemes |= vc_schemes_of(&round);
        vc_close_round(&round);
    }
    const bool has_dropped = rows.dropped > 0;
    vc_free_rows(&rows);
    if (has_dropped)
        forgive_few_points(step->workspace, step->outcome->target);
}

/* The value that an estimate must exceed to be significant. It sorts the null values. */
static double null_limit_of(const scan_step *step, double *null_values) {
    const int64_t surrogates = step->workspace->call->options.surrogates;
    const int64_t allowed = vc_allowed_excesses(surrogates, step->scan->request.alpha);
    qsort(null_values, (size_t)surrogates, sizeof *null_values, vc_compare_numbers);
    return allowed < 0 ? NAN : null_values[surrogates - 1 - allowed];
}

/* The sources share their points and their Z. If those points are too few, their values stay NaN.
 */
static void scan_together(const scan_step *step, const int64_t *sources, int64_t count,
                          vc_progress progress) {
    vc_error *error = step->workspace->call->error;
    const int64_t delays = step->scan->request.delay_count;
    const vc_columns candidates = list_candidates(step, sources, count);
    vicinal_lagged present = {step->outcome->target, 0};
    vc_columns given = list_given(step);
    if (step->scan->request.flags & VICINAL_INSTANTANEOUS)
        vc_add_column(&given, sources[0], 0, error);
    double *values = vc_allocate(count, (delays + 1) * (int64_t)sizeof *values, error);
    const int64_t surrogates = step->workspace->call->options.surrogates;
    double *null_values =
        surrogates ? vc_allocate(count * surrogates, sizeof *null_values, error) : NULL;
    if (vc_ok(error)) {
        double *p_values = values + count * delays;
        for (int64_t i = 0; i < count * (delays + 1); i++)
            values[i] = NAN;
        ask(step, vc_embed(candidates, (vc_columns){&present, 1, 0}, given),
            (vc_results){values, .p_values = p_values, .null_values = null_values}, progress);
        for (int64_t i = 0; i < count; i++) {
            memcpy(step->estimates + (sources[i] - step->first) * delays, values + i * delays,
                   (size_t)delays * sizeof *values);
            step->p_values[sources[i] - step->first] = p_values[i];
            if (null_values && !isnan(p_values[i]))
                step->outcome->values[sources[i]] =
                    null_limit_of(step, null_values + i * surrogates);
        }
    }
    free(null_values);
    free(values);
    free(given.items);
    free(candidates.items);
}

static void add_source(const scan_step *step, int64_t source) {
    const vicinal_pairwise_request *request = &step->scan->request;
    vc_error *error = step->workspace->call->error;
    const double *estimates = step->estimates + (source - step->first) * request->delay_count;
    const int64_t best = vc_largest_of(estimates, request->delay_count);
    for (int64_t i = 0; i < request->delay_count; i++) {
        vicinal_finding finding = {source, request->delays[i], estimates[i], NAN};
        vc_add_finding(&step->outcome->sources, finding, error);
        finding.p_value = step->p_values[source - step->first];
        if (i == best)
            vc_add_finding(&step->outcome->links, finding, error);
    }
}

/* A pair with a constant channel is not estimated, and keeps an estimate of 0 and a p-value of 1.
 */
static void scan_sources(scan_step *step) {
    const vc_call *call = step->workspace->call;
    const int64_t count = step->end - step->first;
    int64_t *together = vc_allocate(count, sizeof *together, call->error);
    int64_t together_count = 0;
    int64_t alone_count = 0;
    step->p_values = vc_allocate(count, sizeof(double), call->error);
    step->estimates =
        vc_allocate(count * step->scan->request.delay_count, sizeof(double), call->error);
    for (int64_t source = step->first; source < step->end && vc_ok(call->error); source++) {
        step->p_values[source - step->first] = vc_has_test(step->scan, call) ? 1 : NAN;
        if (is_estimated(step, source) && needs_round_alone(step, source))
            scan_together(step, &source, 1,
                          vc_progress_part(step->progress, alone_count++, 1, count));
        else if (is_estimated(step, source))
            together[together_count++] = source;
    }
    if (together_count > 0 && vc_ok(call->error))
        scan_together(step, together, together_count,
                      vc_progress_part(step->progress, alone_count, count - alone_count, count));
    for (int64_t source = step->first; source < step->end && vc_ok(call->error); source++)
        if (is_paired(step, source))
            add_source(step, source);
    free(step->estimates);
    free(step->p_values);
    free(together);
}

/* ---- Fitted nulls ---- */

/* The lags that the embeddings at all delays have between them, ascending. */
static vc_columns list_distinct_lags(const scan_step *step) {
    vc_error *error = step->workspace->call->error;
    const vc_columns all = list_candidates(step, &(int64_t){0}, 1);
    bool *is_listed = vc_allocate(step->scan->longest_source_lag + 1, sizeof *is_listed, error);
    vc_columns distinct = {0};
    for (int64_t i = 0; i < all.count && is_listed; i++)
        is_listed[all.items[i].lag] = true;
    for (int64_t lag = 0; lag <= step->scan->longest_source_lag && is_listed; lag++)
        if (is_listed[lag])
            vc_add_column(&distinct, 0, lag, error);
    free(is_listed);
    free(all.items);
    return distinct;
}

/* Of the delays whose embedding holds the lag that the test found, the link takes the one with the
 * largest estimate. A weak link often has the largest of all at a delay that means nothing. */
static void take_test(const scan_step *step, int64_t place) {
    const vicinal_options *options = &step->workspace->call->options;
    const int64_t delays = step->scan->request.delay_count;
    vicinal_finding *link = &step->outcome->links.items[place];
    const vicinal_finding *at_delays = step->outcome->sources.items + place * delays;
    const vc_pair pair = vc_pair_of(step->outcome, link->channel);
    double largest = -INFINITY;
    for (int64_t i = 0; i < delays; i++) {
        const int64_t offset = pair.lag - at_delays[i].lag;
        if (offset >= 0 && offset % options->source_step == 0 &&
            offset / options->source_step < options->source_history &&
            at_delays[i].estimate > largest) {
            *link = at_delays[i];
            largest = link->estimate;
        }
    }
    link->p_value = pair.p_value;
}

static bool needs_test(const scan_step *step, vicinal_finding link) {
    return is_estimated(step, link.channel) && !isnan(link.estimate);
}

static void test_with_fitted_nulls(const scan_step *step) {
    const vc_scan *scan = step->scan;
    vc_error *error = step->workspace->call->error;
    vc_outcome *outcome = step->outcome;
    const vc_columns lags = list_distinct_lags(step);
    vc_fitted_scan tests = {.features = &scan->features,
                            .given = list_given(step),
                            .has_past = outcome->past.count > 0,
                            .is_instantaneous = (scan->request.flags & VICINAL_INSTANTANEOUS) != 0};
    tests.skipped = vc_max(scan->longest_source_lag, vc_longest_lag(tests.given));
    for (int64_t i = 0; i < outcome->links.count; i++)
        for (int64_t j = 0; needs_test(step, outcome->links.items[i]) && j < lags.count; j++)
            vc_add_column(&tests.candidates, outcome->links.items[i].channel, lags.items[j].lag,
                          error);
    /* Only a damaged checkpoint can have other counts. */
    if (tests.candidates.count > 0 && vc_ok(error) &&
        outcome->sources.count == outcome->links.count * scan->request.delay_count &&
        vc_test_pairs(step->workspace, &tests, outcome, step->progress))
        for (int64_t i = 0; i < outcome->links.count; i++)
            if (needs_test(step, outcome->links.items[i]))
                take_test(step, i);
    free(tests.candidates.items);
    free(tests.given.items);
    free(lags.items);
}

/* ---- A step ---- */

void vc_advance_scan(vc_workspace *workspace, const void *plan, vc_outcome *outcome,
                     int64_t index) {
    (void)index;
    const vc_scan *scan = plan;
    if (outcome->stage == VC_NOT_BEGUN) {
        embed_target(workspace, &scan->request, outcome);
        outcome->stage = VC_SCANNING;
        return;
    }
    const int64_t channels = workspace->recording->channel_count;
    const int64_t count = vc_min(vc_max(CANDIDATES_IN_A_STEP / scan->request.delay_count, 1),
                                 channels - outcome->source);
    const bool is_fitted = vc_has_fitted_nulls(&scan->request);
    const int64_t work = is_fitted ? 2 * channels : channels;
    const vc_progress whole = vc_whole_call(workspace->call);
    scan_step step = {workspace,
                      scan,
                      outcome,
                      outcome->source,
                      outcome->source + count,
                      .progress = vc_progress_part(whole, outcome->source, count, work)};
    if (outcome->stage == VC_TESTING_PAIRS && is_fitted) {
        step.progress = vc_progress_part(whole, channels, channels, work);
        test_with_fitted_nulls(&step);
        outcome->stage = VC_FINISHED;
        return;
    }
    scan_sources(&step);
    outcome->source = step.end % channels;
    outcome->stage = step.end < channels ? VC_SCANNING : is_fitted ? VC_TESTING_PAIRS : VC_FINISHED;
}
