/* The public network inference: checks its request, and gives its adjacency. */
#include "analysis/network.h"
#include "analysis/significance.h"
#include "base/size.h"
#include "base/sized.h"
#include "call/analysis.h"
#include "points/output.h"

#include <inttypes.h>

enum {
    KIND = 1, /* in a checkpoint */
    DEFAULT_MAX_LAG = 5,
    INCLUSION_SURROGATES = 200,
    OTHER_SURROGATES = 500
};

static bool check_unused(const vicinal_network_request *request, const vicinal_options *options,
                         vc_error *error) {
    const char *selected = "a network inference selects its own lags";
    const char *no_sources = "a storage has no sources";
    const char *no_past = "a mutual information has no past of the target";
    const bool is_storage = request->measure == VICINAL_MEASURE_AIS;
    const bool is_mutual = request->measure == VICINAL_MEASURE_MI;
    return vc_check_unset(options->history, "history", selected, error) &&
           vc_check_unset(options->source_history, "source_history", selected, error) &&
           vc_check_unset(options->delay || (options->flags & VICINAL_ZERO_DELAY), "delay",
                          selected, error) &&
           vc_check_unset(is_mutual && request->max_history, "max_history", no_past, error) &&
           vc_check_unset(is_mutual && options->step, "step", no_past, error) &&
           vc_check_unset(is_storage && request->sources, "sources", no_sources, error) &&
           vc_check_unset(is_storage && options->source_step, "source_step", no_sources, error) &&
           vc_check_unset(is_storage && (request->flags & VICINAL_BIVARIATE), "VICINAL_BIVARIATE",
                          no_sources, error);
}

static bool settle_lags(vicinal_network_request *request, vc_call *call) {
    const int64_t most = VICINAL_MAX_CHUNK_ROWS;
    vicinal_options *options = &call->options;
    vc_error *error = call->error;
    if (!vc_settle_number(&request->min_lag, !(request->flags & VICINAL_ZERO_MIN_LAG), most,
                          "min_lag", error) ||
        !vc_settle_number(&request->max_lag,
                          request->flags & VICINAL_ZERO_MAX_LAG ? 0 : DEFAULT_MAX_LAG, most,
                          "max_lag", error) ||
        !vc_settle_number(&request->max_history, vc_max(request->max_lag, 1), most, "max_history",
                          error))
        return false;
    if (request->min_lag > request->max_lag)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("min_lag"),
                          "min_lag is %" PRId64 ", which is above the max_lag of %" PRId64,
                          request->min_lag, request->max_lag);
    if (request->measure == VICINAL_MEASURE_AIS)
        request->min_lag = request->max_lag = 0;
    else
        call->report->source_step = options->source_step = vc_max(options->source_step, 1);
    if (request->measure == VICINAL_MEASURE_MI)
        request->max_history = 0;
    else
        call->report->step = options->step = vc_max(options->step, 1);
    return true;
}

static bool check_channel(int64_t channel, const char *role, const char *list,
                          const vc_analysis *analysis) {
    if (channel < 0 || channel >= analysis->channels.count)
        return VC_FAIL_AT(analysis->call.error, VICINAL_BAD_ARGUMENT, vc_at_option(list),
                          "the %s %" PRId64 " is no channel; the recording has %" PRId64
                          ", numbered from 0",
                          role, channel, analysis->channels.count);
    return true;
}

/* `counts` are those of each target, and may be NULL. */
static bool check_list(const void *list, int64_t count, const int64_t *counts, int64_t targets,
                       const char *name, vc_error *error) {
    int64_t sum = 0;
    for (int64_t i = 0; counts && i < targets; i++)
        sum = counts[i] < 0 ? VC_TOO_LARGE : vc_add(sum, counts[i]);
    if (count < 0 || (count > 0 && !list) || (counts && sum != count))
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option(name),
                          "the count of %s is %" PRId64 ", which does not fit %s", name, count,
                          counts && list ? "the targets' own counts" : "the list");
    return true;
}

static bool check_not_empty(const int64_t *channels, int64_t count, const char *name,
                            vc_error *error) {
    if (channels && count == 0)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option(name),
                          "the list of %s is empty; name some, or leave it out for all", name);
    return true;
}

static bool settle_targets(vicinal_network_request *request, const vc_analysis *analysis) {
    vc_error *error = analysis->call.error;
    if (!check_list(request->targets, request->target_count, NULL, 0, "targets", error) ||
        !check_not_empty(request->targets, request->target_count, "targets", error))
        return false;
    if (!request->targets) {
        request->target_count = analysis->channels.count;
        return true;
    }
    bool *is_listed = vc_allocate(analysis->channels.count, sizeof *is_listed, error);
    for (int64_t i = 0; i < request->target_count && vc_ok(error); i++) {
        const int64_t target = request->targets[i];
        if (!check_channel(target, "target", "targets", analysis))
            break;
        if (is_listed[target])
            vc_record_error_at(error, VICINAL_BAD_ARGUMENT, vc_at_option("targets"),
                               "%s is listed twice among the targets",
                               analysis->channels.each[target].name);
        is_listed[target] = true;
    }
    free(is_listed);
    return vc_ok(error);
}

static bool check_sources(const vicinal_network_request *request, const vc_analysis *analysis) {
    vc_error *error = analysis->call.error;
    if (request->measure != VICINAL_MEASURE_AIS && analysis->channels.count < 2)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "the recording has one channel, and a network needs at least two; give "
                       "each channel a column, and not a trial of its own");
    check_not_empty(request->sources, request->source_count, "sources", error);
    check_list(request->sources, request->source_count, request->source_counts,
               request->target_count, "sources", error);
    for (int64_t i = 0; i < request->source_count && vc_ok(error); i++)
        check_channel(request->sources[i], "source", "sources", analysis);
    return vc_ok(error);
}

static bool settle_rows(vc_network *network, const vc_analysis *analysis) {
    const vicinal_network_request *request = &network->request;
    vc_error *error = analysis->call.error;
    int64_t longest = vc_max(request->max_lag, request->max_history);
    check_list(request->conditions, request->condition_count, request->condition_counts,
               request->target_count, "conditions", error);
    for (int64_t i = 0; i < request->condition_count && vc_ok(error); i++) {
        int64_t lag = request->conditions[i].lag;
        if (check_channel(request->conditions[i].channel, "condition", "conditions", analysis) &&
            vc_settle_number(&lag, 0, VICINAL_MAX_CHUNK_ROWS, "a condition's lag", error))
            longest = vc_max(longest, lag);
    }
    network->skipped = longest;
    return vc_ok(error) && vc_trim_trials(&network->trials, &analysis->channels, longest,
                                          "max_lag or max_history", error);
}

static bool settle_test(vicinal_test *test, int64_t surrogates, const vc_network *network,
                        const vc_call *call) {
    test->surrogates = test->surrogates ? test->surrogates : call->options.surrogates;
    return vc_settle_number(&test->surrogates, surrogates, INT32_MAX, "surrogates", call->error) &&
           vc_settle_alpha(&test->alpha, network->request.alpha, "alpha", call->error) &&
           vc_check_test(call, *test, &network->trials, true);
}

static int64_t count_varying_targets(const vicinal_network_request *request,
                                     const vc_channels *channels) {
    int64_t count = 0;
    for (int64_t i = 0; i < request->target_count; i++)
        count += vc_varies(channels, request->targets ? request->targets[i] : i);
    return count;
}

static bool settle_tests(vc_network *network, const vc_call *call, const vc_channels *channels) {
    vicinal_network_request *request = &network->request;
    if (!vc_settle_alpha(&request->alpha, VC_DEFAULT_ALPHA, "alpha", call->error) ||
        !vc_settle_alpha(&request->correction_alpha, request->alpha, "correction_alpha",
                         call->error) ||
        !vc_settle_correction(&request->correction, VICINAL_CORRECTION_FDR_BY, call->error) ||
        !settle_test(&request->inclusion, INCLUSION_SURROGATES, network, call) ||
        !settle_test(&request->pruning, OTHER_SURROGATES, network, call) ||
        !settle_test(&request->omnibus, OTHER_SURROGATES, network, call) ||
        !settle_test(&request->sequential, OTHER_SURROGATES, network, call))
        return false;
    network->correction =
        (vc_correction){(vicinal_correction)request->correction, request->correction_alpha,
                        count_varying_targets(request, channels)};
    const double least_level = vc_level_at(network->correction, 1);
    if (request->correction != VICINAL_CORRECTION_NONE && least_level < request->omnibus.alpha)
        network->fine_surrogates =
            vc_max(vc_surrogates_for(least_level), request->omnibus.surrogates);
    return true;
}

static void add_test_settings(vc_record *record, vicinal_test test) {
    vc_add_setting(record, "another number of surrogates", (uint64_t)test.surrogates);
    vc_add_setting(record, "another alpha", vc_bits_of(test.alpha));
}

static void add_settings(vc_analysis *analysis, const vc_network *network) {
    const vicinal_network_request *request = &network->request;
    vc_record *record = analysis->record;
    uint64_t targets = 0;
    for (int64_t i = 0; i < record->count; i++)
        vc_digest(&targets, (uint64_t)record->outcomes[i].target);
    uint64_t conditions = vc_digest_list(request->condition_counts, request->target_count);
    for (int64_t i = 0; i < request->condition_count; i++) {
        vc_digest(&conditions, (uint64_t)request->conditions[i].channel);
        vc_digest(&conditions, (uint64_t)request->conditions[i].lag);
    }
    record->longest_lag = network->skipped;
    vc_add_common_settings(analysis, KIND);
    vc_add_setting(record, "another measure", (uint64_t)request->measure);
    vc_add_setting(record, "another choice of multivariate or bivariate",
                   (request->flags & VICINAL_BIVARIATE) != 0);
    vc_add_setting(record, "another min_lag", (uint64_t)request->min_lag);
    vc_add_setting(record, "another max_lag", (uint64_t)request->max_lag);
    vc_add_setting(record, "another max_history", (uint64_t)request->max_history);
    vc_add_setting(record, "other targets", targets);
    vc_add_setting(record, "other sources",
                   vc_digest_list(request->sources, request->source_count));
    vc_add_setting(record, "other sources",
                   vc_digest_list(request->source_counts, request->target_count));
    vc_add_setting(record, "other conditions", conditions);
    add_test_settings(record, request->inclusion);
    add_test_settings(record, request->pruning);
    add_test_settings(record, request->omnibus);
    add_test_settings(record, request->sequential);
    vc_add_setting(record, "another correction", (uint64_t)network->fine_surrogates);
}

static void describe(vc_analysis *analysis, const vc_network *network) {
    const vicinal_network_request *request = &network->request;
    analysis->call.report->points = network->trials.rows;
    analysis->call.report->skipped_rows = network->skipped;
    analysis->summary = (vicinal_analysis){.min_lag = request->min_lag,
                                           .max_lag = request->max_lag,
                                           .max_history = request->max_history,
                                           .alpha = request->alpha,
                                           .correction = request->correction,
                                           .correction_alpha = request->correction_alpha,
                                           .inclusion = request->inclusion,
                                           .pruning = request->pruning,
                                           .omnibus = request->omnibus,
                                           .sequential = request->sequential,
                                           .fine_surrogates = network->fine_surrogates};
}

static void put_adjacency(const vicinal_output *adjacency, const vc_record *record) {
    for (int64_t i = 0; i < record->channels * record->channels; i++)
        vc_put(adjacency, i, 0);
    for (const vc_outcome *own = record->outcomes; own < record->outcomes + record->count; own++)
        for (int64_t i = 0; own->is_significant && i < own->links.count; i++)
            vc_put(adjacency, own->links.each[i].channel * record->channels + own->target, 1);
}

static bool read_request(vc_network *network, vc_analysis *analysis, const vicinal_array *recording,
                         const vicinal_network_request *theirs) {
    vicinal_network_request *request = &network->request;
    vc_call *call = &analysis->call;
    return vc_read_sized(request, sizeof *request, theirs, 0,
                         VICINAL_BIVARIATE | VICINAL_ZERO_MIN_LAG | VICINAL_ZERO_MAX_LAG,
                         "vicinal_network_request", call->error) &&
           vc_settle_number(&request->measure, 0, VICINAL_MEASURE_AIS, "measure", call->error) &&
           check_unused(request, &call->options, call->error) && settle_lags(request, call) &&
           vc_read_channels(&analysis->channels, call, recording, request->names) &&
           settle_targets(request, analysis) && check_sources(request, analysis) &&
           settle_rows(network, analysis) && settle_tests(network, call, &analysis->channels) &&
           vc_check_output(&request->adjacency, VICINAL_INT32,
                           vc_multiply(recording->columns, recording->columns), "adjacency",
                           call->error);
}

static void infer(vc_analysis *analysis, const vc_network *network) {
    const vicinal_network_request *request = &network->request;
    vc_record *record = analysis->record;
    describe(analysis, network);
    if (!vc_start_record(record, request->targets, request->target_count, analysis->call.error) ||
        !vc_check_network_rows(&analysis->call, network, &analysis->channels, record->outcomes))
        return;
    add_settings(analysis, network);
    if (!vc_run_analysis(analysis, vc_advance_network, network, request->checkpoint,
                         request->sharing))
        return;
    if (vc_is_finished(analysis))
        vc_correct_network(&analysis->call, network, &analysis->channels, record->outcomes);
    if (request->adjacency.data)
        put_adjacency(&request->adjacency, record);
}

vicinal_status vicinal_infer_network(vicinal_context *context, const vicinal_array *recording,
                                     const vicinal_network_request *request,
                                     const vicinal_options *options, vicinal_analysis *analysis) {
    const vc_uses uses = VC_USES_OF_ANALYSIS | VC_USES_HISTORY | VC_USES_SOURCE | VC_USES_TEST;
    vc_analysis ours;
    vc_network network = {0};
    if (vc_begin_analysis(&ours, context, options, uses, analysis) &&
        read_request(&network, &ours, recording, request))
        infer(&ours, &network);
    vc_free_spans(&network.trials);
    return vc_end_analysis(&ours);
}
