#include "call/studies/checks.h"

#include "analysis/studies/conclusion.h"
#include "base/text.h"
#include "call/roles.h"
#include "estimate/significance.h"
#include "result/value.h"

#include <inttypes.h>

#define REFUSE(call, option, ...)                                                                  \
    VC_FAIL_AT((call)->error, VICINAL_BAD_ARGUMENT, vc_at_option(option), __VA_ARGS__)

/* ---- Options ---- */

/* A front end may pass every default, so only another value counts as set. */
static bool check_unused(const vc_study *study, const vc_call *call) {
    const vc_study_request *request = &study->request;
    const vicinal_options *options = &call->options;
    vc_error *error = call->error;
    const char *of_network =
        vc_takes_network(request) ? "the network says what each link has" : NULL;
    const char *no_source =
        request->measure == VICINAL_MEASURE_AIS ? "storage has no source" : of_network;
    const char *no_past = request->measure == VICINAL_MEASURE_MI
                              ? "a mutual information has no past of the target"
                              : of_network;
    const char *no_scheme = "two groups are tested by exchanging their recordings";
    return vc_check_unset(no_source && (request->delay_count != 1 || request->delays[0] != 1),
                          "delays", no_source, error) &&
           vc_check_unset(no_source && options->source_history > 1, "source_history", no_source,
                          error) &&
           vc_check_unset(no_source && (request->flags & VICINAL_INSTANTANEOUS), "instantaneous",
                          no_source, error) &&
           vc_check_unset(no_past && options->history > 1, "history", no_past, error) &&
           vc_check_unset(no_past && options->step > 1, "step", no_past, error) &&
           vc_check_unset(vc_chooses_histories(request, options) && options->step > 1, "step",
                          "without a history, each target's past is chosen from the data", error) &&
           vc_check_unset(of_network && request->conditional_count, "conditional", of_network,
                          error) &&
           vc_check_unset(study->kind == VC_GROUPS && (options->scheme || options->scheme_size),
                          options->scheme ? "scheme" : "scheme_size", no_scheme, error) &&
           vc_check_unset(options->scheme_size && !options->scheme, "scheme_size",
                          "its meaning depends on a scheme, and none is named", error) &&
           vc_check_unset(study->kind == VC_GROUP_LINKS && (request->flags & VC_PAIRED), "paired",
                          "there is only one group", error);
}

static bool is_other_result(const vicinal_value *links) {
    const char *kind = vc_text_of(vicinal_find(links, "kind"));
    return kind && strcmp(kind, "network") != 0;
}

bool vc_check_study_options(const vc_study *study, const vc_call *call) {
    const vc_study_request *request = &study->request;
    const int64_t surrogates = call->options.surrogates;
    if (is_other_result(request->links))
        return REFUSE(call, "links",
                      "links is the result of another analysis; give a network, or a list of "
                      "pairs of a source and a target");
    if (request->delay_count == 0)
        return REFUSE(call, "delays", "the list of delays is empty; give at least one");
    if (vc_allowed_excesses(surrogates, request->alpha) < 0)
        return REFUSE(call, "surrogates",
                      "%" PRId64 " surrogates are too few for an alpha of %g, since no p-value "
                      "could be that small; give at least %" PRId64 ", or raise alpha",
                      surrogates, request->alpha, vc_surrogates_for(request->alpha));
    for (int64_t i = 0; i < request->delay_count; i++)
        if (!vc_check_instantaneous(request->flags, request->delays[i], "a delay", call->error))
            return false;
    return check_unused(study, call);
}

/* ---- Rows ---- */

static bool settle_windows(vc_study *study, vc_call *call) {
    const vc_spans *trials = &study->recordings->series.trials;
    const int64_t window = study->request.window;
    if (study->skipped + window > trials->shortest)
        return REFUSE(call, "window",
                      "the window is longer than a trial: it takes %" PRId64 " samples, the lags "
                      "reach %" PRId64 " before it, and %s trial has %" PRId64
                      "; shorten the window or the lags",
                      window, study->skipped, trials->starts ? "the shortest" : "each",
                      trials->shortest);
    study->windows = 1 + (trials->shortest - study->skipped - window) / study->request.hop;
    return true;
}

/* An arrangement may give the smaller condition all of the shortest trials. */
static int64_t count_fewest_in_a_condition(const vc_study *study, int64_t skipped,
                                           vc_error *error) {
    const vc_spans *trials = &study->recordings->series.trials;
    int64_t *lengths = vc_allocate(trials->count, sizeof *lengths, error);
    if (!lengths)
        return 0;
    for (int64_t i = 0; i < trials->count; i++)
        lengths[i] = vc_span_length(trials, i);
    qsort(lengths, (size_t)trials->count, sizeof *lengths, vc_compare_integers);
    int64_t points = 0;
    for (int64_t i = 0; i < vc_min(study->units_in_a, study->units_in_b); i++)
        points += lengths[i] - skipped;
    free(lengths);
    return points;
}

/* The fewest points that any estimate has, if no value is missing. */
static int64_t count_fewest_points(const vc_study *study, vc_error *error) {
    const vc_spans *trials = &study->recordings->series.trials;
    if (study->kind == VC_TIME_COURSE)
        return trials->count * study->request.window;
    int64_t skipped = 0;
    for (int64_t i = 0; i < study->link_count; i++)
        skipped = vc_max(skipped, vc_skipped_by(study, &study->links[i]));
    if (study->kind == VC_CONDITIONS)
        return count_fewest_in_a_condition(study, skipped, error);
    int64_t fewest = VC_TOO_LARGE;
    for (int64_t i = 0; i < study->recording_count; i++)
        fewest = vc_min(fewest, vc_count_rows(&study->recordings[i], skipped, VC_NO_COLUMNS));
    return fewest;
}

/* Trials are independent of each other, so a window takes most of the bias out of two conditions.
 */
static void choose_theiler_window(vc_study *study, vc_call *call) {
    enum { WINDOW = 10, POINTS_FOR_A_SAMPLE = 8 };
    if (study->kind == VC_CONDITIONS && study->has_long_memory && call->options.theiler == 0)
        study->recordings->series.theiler = call->options.theiler = vc_max(
            vc_min(WINDOW, count_fewest_points(study, call->error) / POINTS_FOR_A_SAMPLE), 0);
}

static bool check_points(const vc_study *study, vc_call *call) {
    for (int64_t i = 0; i < study->recording_count; i++)
        if (study->recordings[i].series.trials.shortest <= study->skipped)
            return REFUSE(call, "delays",
                          "too few points: a trial has %" PRId64 " samples, and the lags reach "
                          "back %" PRId64 "; lower the delays or a history",
                          study->recordings[i].series.trials.shortest, study->skipped);
    const vc_job *series = &study->recordings->series;
    const int64_t points = call->report->points = count_fewest_points(study, call->error);
    const int64_t k = vc_k_among(call, series, points);
    call->report->skipped_rows = study->skipped;
    if (points <= k + 2 * series->theiler)
        return REFUSE(call, "k",
                      "too few points: %s has %" PRId64 ", and k = %" PRId64
                      " with a Theiler window of %" PRId64 " needs at least %" PRId64
                      "; lower those, or give more points",
                      study->kind == VC_TIME_COURSE  ? "a window of all trials"
                      : study->kind == VC_CONDITIONS ? "a condition"
                                                     : "a recording",
                      points, k, series->theiler, k + 2 * series->theiler + 1);
    return vc_check_given_columns(study->confounds.count,
                                  &(vc_rows){.trials = vc_equal_spans(1, points)}, "conditional",
                                  call->error);
}

/* ---- Arrangements ---- */

static bool check_units(const vc_study *study, const vc_call *call) {
    const char *units = vc_is_of_recordings(study) ? "recordings" : "trials";
    const int64_t fewest = vc_min(study->units_in_a, study->units_in_b);
    char counts[64] = "";
    if (vc_is_contrast(study))
        vc_append(counts, sizeof counts, "a has %" PRId64 " and b has %" PRId64, study->units_in_a,
                  study->units_in_b);
    else
        vc_append(counts, sizeof counts, "the study has %" PRId64, study->units_in_a);
    if ((study->request.flags & VC_PAIRED) && study->units_in_a != study->units_in_b)
        return REFUSE(call, "paired",
                      "paired data needs equally many %s, but %s; give each its partner in the "
                      "same place, or leave out paired",
                      units, counts);
    const bool is_undivided = !vc_is_of_recordings(study) && study->units_in_a == 1;
    const char *remedy = is_undivided             ? "set trials to say how the rows divide"
                         : study->units_in_a == 1 ? "give each subject's recording by itself"
                                                  : "give more, or raise alpha";
    if (vc_least_p_value(study) > study->request.alpha)
        return REFUSE(call, is_undivided ? "trials" : "alpha",
                      "too few %s for an alpha of %g: %s, so no p-value can be below %.3g; %s",
                      units, study->request.alpha, counts, vc_least_p_value(study), remedy);
    return !vc_is_of_recordings(study) || fewest >= 2 ||
           REFUSE(call, "", "too few recordings: %s, and a group needs two to show its scatter",
                  counts);
}

bool vc_settle_design(vc_study *study, vc_call *call) {
    const bool is_paired = (study->request.flags & VC_PAIRED) || study->kind == VC_GROUP_LINKS;
    study->windows = 1;
    if (study->kind == VC_TIME_COURSE) {
        study->units_in_a = study->recordings->series.trials.count;
        study->arrangements = vc_order_trials(study->units_in_a, call->options.surrogates);
    } else if (!is_paired || study->units_in_a == study->units_in_b) {
        study->arrangements = vc_exchange_units(study->units_in_a, study->units_in_b, is_paired,
                                                &call->options, call->error);
    }
    choose_theiler_window(study, call);
    return vc_ok(call->error) && check_units(study, call) &&
           (study->kind != VC_TIME_COURSE || settle_windows(study, call)) &&
           check_points(study, call);
}
