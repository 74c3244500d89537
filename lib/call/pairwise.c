/* The public pairwise scan: checks its request. */
#include "analysis/correction.h"
#include "analysis/embedding_choice.h"
#include "analysis/scan_matrices.h"
#include "base/size.h"
#include "call/roles.h"
#include "points/output.h"

#include <inttypes.h>

static bool check_unused(const vicinal_pairwise_request *request, const vicinal_options *options,
                         vc_error *error) {
    const bool is_auto = (request->flags & VICINAL_AUTO_HISTORY) != 0;
    const bool is_mutual = request->measure == VICINAL_MEASURE_MI;
    const bool is_tested = options->surrogates > 0 || vc_has_fitted_nulls(request);
    const char *no_past = "a mutual information has no past of the target";
    const char *fixed = is_mutual ? no_past : "the target's embedding is to be chosen";
    const char *no_choice = "no embedding is to be chosen";
    const char *no_test = "without surrogates there is no test";
    return vc_check_unset(vc_has_fitted_nulls(request) && options->surrogates, "surrogates",
                          "VICINAL_AUTO_SURROGATES chooses their number", error) &&
           vc_check_unset(is_mutual && is_auto, "history", no_past, error) &&
           vc_check_unset((is_mutual || is_auto) && options->history > 1, "history", fixed,
                          error) &&
           vc_check_unset((is_mutual || is_auto) && options->step > 1, "step", fixed, error) &&
           vc_check_unset(!is_auto && request->max_history, "max_history", no_choice, error) &&
           vc_check_unset(!is_auto && request->max_step, "max_step", no_choice, error) &&
           vc_check_unset(!is_tested && options->scheme, "scheme", no_test, error) &&
           vc_check_unset(!is_tested && options->scheme_size, "scheme_size", no_test, error) &&
           vc_check_unset(!is_tested && request->p_values.data, "p_values", no_test, error) &&
           vc_check_unset(!is_tested && request->adjacency.data, "adjacency", no_test, error) &&
           vc_check_unset(!options->surrogates && request->null_limits.data, "null_limits",
                          "only a number of surrogates gives them", error);
}

static bool settle_delays(vc_scan *scan, const vc_call *call) {
    const vicinal_pairwise_request *request = &scan->request;
    const int64_t count = request->delay_count;
    if (count == 0)
        return VC_FAIL_AT(call->error, VICINAL_BAD_ARGUMENT, vc_at_option("delays"),
                          "the list of delays is empty; give at least one");
    int64_t *sorted = vc_allocate(count, sizeof *sorted, call->error);
    if (!sorted)
        return false;
    memcpy(sorted, request->delays, (size_t)count * sizeof *sorted);
    qsort(sorted, (size_t)count, sizeof *sorted, vc_compare_integers);
    for (int64_t i = 1; i < count; i++)
        if (sorted[i - 1] == sorted[i])
            vc_record_error_at(call->error, VICINAL_BAD_ARGUMENT, vc_at_option("delays"),
                               "the delay %" PRId64 " is listed twice", sorted[i]);
    scan->longest_source_lag = vc_last_lag(
        (vc_lag_steps){sorted[count - 1], call->options.source_history, call->options.source_step});
    scan->is_undirected = request->measure == VICINAL_MEASURE_MI && sorted[0] == 0 &&
                          call->options.source_history == 1;
    vc_check_instantaneous(request->flags, sorted[0], "a delay", call->error);
    free(sorted);
    return vc_ok(call->error);
}

static bool settle_roles(vc_scan *scan, vc_roles *roles, const vc_analysis *analysis) {
    vicinal_pairwise_request *request = &scan->request;
    const int64_t channels = analysis->recording.channel_count;
    *roles = (vc_roles){{request->targets, request->target_count},
                        {request->sources, request->source_count},
                        .conditional = {request->conditional, request->conditional_count}};
    scan->is_source = vc_allocate(channels, sizeof(bool), analysis->call.error);
    scan->is_target = vc_allocate(channels, sizeof(bool), analysis->call.error);
    /* A lag beyond the samples is refused with the rows, and must not be listed before that. */
    if (!vc_settle_roles(roles, analysis,
                         vc_min(scan->longest_source_lag, analysis->recording.samples)))
        return false;
    scan->confounds = roles->confounds;
    for (int64_t channel = 0; !request->sources && channel < channels; channel++)
        scan->is_source[channel] = !vc_is_confound(&scan->confounds, channel);
    for (int64_t i = 0; request->sources && i < request->source_count; i++)
        scan->is_source[request->sources[i]] = true;
    for (int64_t i = 0; i < roles->targets.count; i++)
        scan->is_target[roles->targets.values[i]] = true;
    const int64_t sources = request->sources ? request->source_count : channels - 1;
    scan->strictest_level = vc_level_at(
        (vc_correction){VICINAL_CORRECTION_FDR_BY, request->alpha, roles->targets.count * sources},
        1);
    return true;
}

/* The check is made with the longest embedding that any target can have. */
static bool check_rows(const vc_scan *scan, vc_analysis *analysis) {
    const vicinal_pairwise_request *request = &scan->request;
    const vc_call *call = &analysis->call;
    const bool is_auto = (request->flags & VICINAL_AUTO_HISTORY) != 0;
    const bool has_past = request->measure == VICINAL_MEASURE_TE;
    const vc_lag_steps past = {1, is_auto ? request->max_history : call->options.history,
                               is_auto ? request->max_step : call->options.step};
    const int64_t skipped = vc_max(scan->longest_source_lag, has_past ? vc_last_lag(past) : 0);
    vc_rows rows;
    if (analysis->recording.channel_count < 2)
        return VC_FAIL(call->error, VICINAL_BAD_ARGUMENT,
                       "the recording has one channel, and a pair needs two; give each channel a "
                       "column");
    if (vc_trim_rows(&rows, call, &analysis->recording, skipped,
                     is_auto ? "the delays, max_history or max_step" : "the delays or a history") &&
        vc_check_given_columns(scan->confounds.columns.count, &rows, "conditional", call->error)) {
        const bool has_z = has_past || scan->confounds.columns.count > 0 ||
                           (request->flags & VICINAL_INSTANTANEOUS);
        if (vc_has_fitted_nulls(request))
            vc_check_scheme(call, request->alpha, &rows.trials, has_z);
        else if (call->options.surrogates > 0)
            vc_check_test(call, (vicinal_test){call->options.surrogates, request->alpha},
                          &rows.trials, has_z);
    }
    analysis->record->longest_lag = rows.skipped;
    call->report->points = is_auto ? 0 : rows.trials.rows;
    call->report->skipped_rows = is_auto ? 0 : rows.skipped;
    vc_free_rows(&rows);
    return vc_ok(call->error);
}

static bool check_outputs(const vicinal_pairwise_request *request, int64_t channels,
                          vc_error *error) {
    const int64_t pairs = vc_multiply(channels, channels);
    return vc_check_output(&request->estimates, VICINAL_FLOAT64,
                           vc_multiply(pairs, request->delay_count), "estimates", error) &&
           vc_check_output(&request->best_delays, VICINAL_INT32, pairs, "best_delays", error) &&
           vc_check_output(&request->p_values, VICINAL_FLOAT64, pairs, "p_values", error) &&
           vc_check_output(&request->adjacency, VICINAL_INT32, pairs, "adjacency", error) &&
           vc_check_output(&request->untested, VICINAL_INT32, pairs, "untested", error) &&
           vc_check_output(&request->null_limits, VICINAL_FLOAT64, pairs, "null_limits", error);
}

static bool read_request(vc_scan *scan, vc_roles *roles, vc_analysis *analysis,
                         const vicinal_array *array, const vicinal_pairwise_request *theirs) {
    vicinal_pairwise_request *request = &scan->request;
    vc_call *call = &analysis->call;
    vc_error *error = call->error;
    if (!vc_read_request(analysis, VC_IN_SCAN, request, sizeof *request, theirs,
                         "vicinal_pairwise_request") ||
        !check_unused(request, &call->options, error) ||
        !vc_read_sharing(analysis, request->sharing))
        return false;
    const bool is_auto = (request->flags & VICINAL_AUTO_HISTORY) != 0;
    call->always_tests = vc_has_fitted_nulls(request);
    vc_resolve_request(analysis, VC_IN_SCAN, request);
    if (!is_auto)
        request->max_history = request->max_step = 0;
    if (is_auto || request->measure == VICINAL_MEASURE_MI)
        call->report->history = call->report->step = 0;
    return settle_delays(scan, call) &&
           vc_read_channels(&analysis->recording, call, array, request->names) &&
           settle_roles(scan, roles, analysis) && check_rows(scan, analysis) &&
           check_outputs(request, array->columns, error) &&
           (!vc_has_fitted_nulls(request) ||
            vc_make_features(&scan->features, call, &analysis->recording));
}

static bool make_room_for_limits(vc_record *record, vc_error *error) {
    for (int64_t i = 0; i < record->count && vc_ok(error); i++) {
        vc_outcome *outcome = &record->outcomes[i];
        outcome->values = vc_allocate(record->channels, sizeof *outcome->values, error);
        while (outcome->values && outcome->value_count < record->channels)
            outcome->values[outcome->value_count++] = NAN;
    }
    return vc_ok(error);
}

static void scan_pairs(vc_analysis *analysis, const vc_scan *scan, vc_integer_list targets) {
    const vicinal_pairwise_request *request = &scan->request;
    vc_record *record = analysis->record;
    analysis->summary = (vicinal_analysis){.flags = scan->is_undirected ? VICINAL_UNDIRECTED : 0,
                                           .max_history = request->max_history,
                                           .max_step = request->max_step,
                                           .alpha = request->alpha,
                                           .correction = request->correction,
                                           .correction_alpha = request->alpha};
    const vc_setting of_fitted_nulls[] = {{"surrogates", .value = UINT64_MAX}, {0}};
    vc_add_settings(analysis, VC_SCAN, VC_IN_SCAN, request,
                    vc_has_fitted_nulls(request) ? of_fitted_nulls : NULL);
    if (vc_start_record(record, targets.values, targets.count, analysis->call.error) &&
        (!analysis->call.options.surrogates ||
         make_room_for_limits(record, analysis->call.error)) &&
        vc_run_analysis(analysis, vc_advance_scan, scan, request->checkpoint))
        vc_conclude_scan(&analysis->call, scan, record, &analysis->recording,
                         vc_is_finished(analysis));
}

vicinal_status vicinal_pairwise(vicinal_context *context, const vicinal_array *array,
                                const vicinal_pairwise_request *request,
                                const vicinal_options *options, vicinal_analysis *analysis) {
    vc_analysis ours;
    vc_scan scan = {0};
    vc_roles roles = {0};
    if (vc_begin_analysis(&ours, context, options, VC_USES_OF_ANALYSIS | VC_USES_SCAN, analysis) &&
        read_request(&scan, &roles, &ours, array, request))
        scan_pairs(&ours, &scan, roles.targets);
    vc_free_features(&scan.features);
    free(scan.is_target);
    free(scan.is_source);
    vc_free_roles(&roles);
    return vc_end_analysis(&ours);
}
