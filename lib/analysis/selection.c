#include "analysis/selection.h"

/* A target's part of a list that all targets share, or in which each has its own. */
typedef struct share {
    int64_t first, count;
} share;

static share share_of(const int64_t *counts, int64_t total, int64_t index) {
    if (!counts)
        return (share){0, total};
    share own = {0, counts[index]};
    for (int64_t i = 0; i < index; i++)
        own.first += counts[i];
    return own;
}

static bool is_usable_source(const vc_inference *inference, int64_t channel) {
    return vc_varies(inference->channels, channel) &&
           !vc_are_twins(inference->channels, channel, inference->outcome->target);
}

static bool is_in_scope(const vc_inference *inference, int64_t channel) {
    return !vc_is_bivariate(inference) || channel == inference->outcome->source;
}

void vc_select_conditions(const vc_inference *inference) {
    const vicinal_network_request *request = &inference->network->request;
    vc_outcome *outcome = inference->outcome;
    const share own =
        share_of(request->condition_counts, request->condition_count, inference->index);
    for (int64_t i = own.first; i < own.first + own.count; i++) {
        const vicinal_lagged condition = request->conditions[i];
        const bool is_past = condition.channel == outcome->target;
        vc_findings *selected = is_past ? &outcome->past : &outcome->sources;
        if ((is_past ? condition.lag > 0 : is_usable_source(inference, condition.channel)) &&
            vc_place_among(selected, condition.channel, condition.lag) < 0)
            vc_add_finding(selected, vc_variable(condition.channel, condition.lag),
                           inference->error);
    }
}

typedef struct lag_range {
    int64_t first, last, step;
} lag_range;

static void add_unselected(vc_findings *candidates, int64_t channel, lag_range lags,
                           const vc_findings *selected, vc_error *error) {
    for (int64_t lag = lags.first; lag <= lags.last; lag += lags.step)
        if (vc_place_among(selected, channel, lag) < 0)
            vc_add_finding(candidates, vc_variable(channel, lag), error);
}

vc_findings vc_past_candidates(const vc_inference *inference) {
    const lag_range lags = {1, inference->network->request.max_history, inference->options->step};
    vc_findings candidates = {0};
    add_unselected(&candidates, inference->outcome->target, lags, &inference->outcome->past,
                   inference->error);
    return candidates;
}

vc_findings vc_source_candidates(const vc_inference *inference) {
    const vicinal_network_request *request = &inference->network->request;
    const vc_channels *channels = inference->channels;
    const share own = share_of(request->source_counts, request->source_count, inference->index);
    const lag_range lags = {request->min_lag, request->max_lag, inference->options->source_step};
    vc_findings candidates = {0};
    struct {
        bool is_listed;
        bool is_taken; /* itself, or one of its copies */
    } *marks = vc_allocate(channels->count, sizeof *marks, inference->error);
    for (int64_t i = own.first; marks && request->sources && i < own.first + own.count; i++)
        marks[request->sources[i]].is_listed = true;
    for (int64_t channel = 0; marks && channel < channels->count; channel++) {
        bool *is_taken = &marks[channels->each[channel].original].is_taken;
        if ((request->sources && !marks[channel].is_listed) || *is_taken ||
            !is_usable_source(inference, channel))
            continue;
        *is_taken = true;
        if (is_in_scope(inference, channel))
            add_unselected(&candidates, channel, lags, &inference->outcome->sources,
                           inference->error);
    }
    free(marks);
    return candidates;
}

static void add_selected(vc_findings *list, const vc_inference *inference, bool of_sources) {
    const vc_outcome *outcome = inference->outcome;
    const vc_findings *selected = of_sources ? &outcome->sources : &outcome->past;
    for (int64_t i = 0; i < selected->count; i++)
        if (!of_sources || is_in_scope(inference, selected->each[i].channel))
            vc_add_finding(list, selected->each[i], inference->error);
}

vc_findings vc_tested_variables(const vc_inference *inference) {
    vc_findings tested = {0};
    add_selected(&tested, inference, !vc_is_storage(inference));
    return tested;
}

vc_findings vc_selected_but(const vc_inference *inference, vc_columns left_out) {
    vc_findings selected = {0};
    add_selected(&selected, inference, false);
    add_selected(&selected, inference, true);
    for (int64_t i = 0; i < left_out.count; i++)
        vc_remove_finding(&selected, left_out.each[i].channel, left_out.each[i].lag);
    return selected;
}

static void add_all(vc_findings *list, vc_findings more, vc_error *error) {
    for (int64_t i = 0; i < more.count; i++)
        vc_add_finding(list, more.each[i], error);
    free(more.each);
}

/* As at the start of a multivariate inference, whatever has been selected since. */
static vc_findings all_variables(const vc_inference *inference) {
    const int64_t target = inference->outcome->target;
    vc_network multivariate = *inference->network;
    multivariate.request.flags &= ~VICINAL_BIVARIATE;
    vc_outcome unbegun = vc_new_outcome(target);
    vc_inference start = *inference;
    start.network = &multivariate;
    start.outcome = &unbegun;
    vc_select_conditions(&start);
    vc_findings all = vc_selected_but(&start, (vc_columns){NULL, 0});
    vc_add_finding(&all, vc_variable(target, 0), start.error);
    add_all(&all, vc_past_candidates(&start), start.error);
    if (!vc_is_storage(inference))
        add_all(&all, vc_source_candidates(&start), start.error);
    vc_free_outcome(&unbegun);
    return all;
}

bool vc_make_rows_of_target(vc_rows *rows, const vc_inference *inference) {
    const vc_channels *channels = inference->channels;
    const vc_findings needed =
        vc_has_gaps(channels) && vc_varies(channels, inference->outcome->target)
            ? all_variables(inference)
            : (vc_findings){0};
    vc_make_rows(rows, channels, inference->network->skipped, vc_columns_of(&needed),
                 inference->error);
    free(needed.each);
    return vc_ok(inference->error);
}
