#include "analysis/scan_matrices.h"

#include "analysis/pairs.h"
#include "base/size.h"
#include "estimate/significance.h"
#include "points/output.h"

#include <inttypes.h>

/* The original order is among the surrogates now and then, so a p-value at that floor scatters. */
static void warn_of_floor(vc_call *call, const vc_record *record, vc_verdict verdict) {
    const int64_t surrogates = call->options.surrogates;
    if (surrogates == 0 || verdict.level >= 0 || verdict.least_count == 0)
        return;
    const int64_t needed = vc_surrogates_for(vc_level_at(verdict.correction, 1));
    int64_t orders = INT64_MAX;
    for (int64_t i = 0; i < record->count; i++)
        if (record->outcomes[i].fine_orders > 0)
            orders = vc_min(orders, record->outcomes[i].fine_orders);
    const bool has_beaten_all = verdict.least_p_value == vc_p_value(0, surrogates);
    if (orders <= needed && (has_beaten_all || verdict.least_p_value <= 3 / (double)orders))
        vc_warn(call, VICINAL_WARN_FEW_SURROGATES, vc_at_option("surrogates"),
                "the scheme has only %" PRId64 " distinct surrogates, too few for the correction "
                "over %" PRId64 " pairs; set surrogates to auto, take fewer pairs, or do without "
                "the correction",
                orders, verdict.correction.count);
    else if (has_beaten_all)
        vc_warn(call, VICINAL_WARN_FEW_SURROGATES, vc_at_option("surrogates"),
                "%" PRId64 " of the %" PRId64 " pairs beat%s all %" PRId64 " surrogates, yet no "
                "p-value is small enough for the correction over so many pairs; give at least "
                "%" PRId64 " surrogates, or set them to auto",
                verdict.least_count, verdict.correction.count, verdict.least_count == 1 ? "s" : "",
                surrogates, needed);
}

static int compare_channels(const void *first, const void *second) {
    return vc_compare_integers(&((const vicinal_finding *)first)->channel,
                               &((const vicinal_finding *)second)->channel);
}

/* With one delay, the sources and the links are the same list, in the order of their channels. */
static void fill_mirrors(const vc_scan *scan, const vc_outcome *from, vc_outcome *to) {
    const vicinal_finding keys[] = {{.channel = to->target}, {.channel = from->target}};
    if (!vc_is_mirrored(scan, from->target, to->target) || !from->links.count || !to->links.count)
        return;
    const vicinal_finding *known = bsearch(&keys[0], from->links.items, (size_t)from->links.count,
                                           sizeof *keys, compare_channels);
    vicinal_finding *mirror =
        bsearch(&keys[1], to->links.items, (size_t)to->links.count, sizeof *keys, compare_channels);
    if (!known || !mirror || to->sources.count != to->links.count)
        return;
    to->sources.items[mirror - to->links.items].estimate = mirror->estimate = known->estimate;
    mirror->p_value = known->p_value;
}

static void make_pairs(const vc_scan *scan, vc_record *record, vc_error *error) {
    vc_outcome *end = record->outcomes + record->count;
    for (vc_outcome *outcome = record->outcomes; outcome < end; outcome++) {
        for (const vc_outcome *other = record->outcomes; other < end; other++)
            fill_mirrors(scan, other, outcome);
        for (int64_t i = 0; i < outcome->links.count; i++) {
            vc_pair pair = vc_pair_of_link(outcome->links.items[i]);
            pair.lag = isnan(pair.strength) ? -1 : pair.lag;
            vc_set_pair(outcome, outcome->links.items[i].channel, pair, error);
        }
    }
}

/* Without surrogates no pair has a p-value, and only those without estimates are untested. */
static void put_estimates(const vc_scan *scan, const vc_record *record, bool is_tested) {
    const vicinal_pairwise_request *request = &scan->request;
    const int64_t channels = record->channels;
    const int64_t delays = request->delay_count;
    for (int64_t i = 0; request->estimates.data && i < channels * channels * delays; i++)
        vc_put(&request->estimates, i, NAN);
    for (const vc_outcome *outcome = record->outcomes; outcome < record->outcomes + record->count;
         outcome++)
        for (int64_t i = 0; i < outcome->sources.count; i++) {
            const vicinal_finding source = outcome->sources.items[i];
            const int64_t pair = source.channel * channels + outcome->target;
            if (request->estimates.data)
                vc_put(&request->estimates, pair * delays + i % delays, source.estimate);
            if (request->untested.data && !is_tested)
                vc_put(&request->untested, pair, isnan(source.estimate) != 0);
        }
}

static void put_null_limits(const vc_scan *scan, const vc_record *record) {
    const vicinal_output *limits = &scan->request.null_limits;
    const int64_t channels = record->channels;
    for (int64_t pair = 0; pair < channels * channels; pair++)
        vc_put(limits, pair, NAN);
    for (const vc_outcome *outcome = record->outcomes; outcome < record->outcomes + record->count;
         outcome++)
        for (int64_t source = 0; source < outcome->value_count; source++) {
            if (isnan(outcome->values[source]))
                continue;
            vc_put(limits, source * channels + outcome->target, outcome->values[source]);
            if (vc_is_mirrored(scan, outcome->target, source))
                vc_put(limits, outcome->target * channels + source, outcome->values[source]);
        }
}

bool vc_conclude_scan(vc_call *call, const vc_scan *scan, vc_record *record,
                      const vc_recording *recording, bool is_finished) {
    const vicinal_pairwise_request *request = &scan->request;
    const bool is_tested = vc_has_test(scan, call);
    vc_verdict verdict = {.level = -1};
    make_pairs(scan, record, call->error);
    if (is_finished && is_tested &&
        (!scan->is_undirected || vc_join_directions(record, call->error))) {
        verdict = vc_correct_pairs(
            (vc_correction){(vicinal_correction)request->correction, request->alpha, 0}, record,
            recording, scan->is_undirected, call->error);
        warn_of_floor(call, record, verdict);
    }
    vc_put_pairs(&(vc_pair_outputs){.lags = request->best_delays,
                                    .p_values = request->p_values,
                                    .untested = request->untested,
                                    .passed = request->adjacency},
                 record, verdict.level);
    put_estimates(scan, record, is_tested);
    if (request->null_limits.data)
        put_null_limits(scan, record);
    return vc_ok(call->error);
}
