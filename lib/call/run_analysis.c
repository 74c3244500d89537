/* The analyses by name: calls the typed functions, and builds the documents that are saved. */
#include "analysis/outcome.h"
#include "base/size.h"
#include "call/commands.h"
#include "points/variables.h"
#include "result/document.h"
#include "result/echo.h"

#include <inttypes.h>

/* ---- What all analyses share ---- */

static int64_t count_channels(const vc_named_call *call) {
    return vc_array_of(call, 0)->columns;
}

/* Gives the call names for its messages even if the caller has none, in the host's numbering. */
static bool name_channels(vicinal_value *channels, vc_named_call *call, vc_tree *tree) {
    const vc_extras *extras = &call->extras;
    if (!vc_check_array(vc_array_of(call, 0), "the recording", tree->error))
        return false;
    const int64_t count = count_channels(call);
    if (extras->names && extras->name_count != count)
        return VC_FAIL_AT(tree->error, VICINAL_BAD_ARGUMENT, vc_at_option("names"),
                          "there are %" PRId64 " names for %" PRId64 " channels",
                          extras->name_count, count);
    *channels = vc_list_channels(tree, extras->names, count, call->context->index_base);
    return vc_ok(tree->error);
}

void vc_push_head(vc_named_call *call, vc_builder *result, const char *kind, vicinal_value channels,
                  const vicinal_value *further_option) {
    vc_push(result, vicinal_text("format", VC_FORMAT));
    vc_push(result, vicinal_integer("version", VC_FORMAT_VERSION));
    vc_push(result, vicinal_text("kind", kind));
    vc_push(result, vicinal_text("written_by", vicinal_version()));
    vc_push(result, channels);
    vc_push_echo(call, result, further_option);
}

static vicinal_target target_at(const vc_named_call *call, int64_t index, vc_error *error) {
    vicinal_target target = {.size = sizeof target};
    if (vc_ok(error)) /* describing a target would clear the error */
        vicinal_describe_target(call->context, index, &target);
    return target;
}

bool vc_push_sharing(const vc_named_call *call, vc_builder *result) {
    const vicinal_sharing *sharing = &call->sharing;
    const vicinal_state state = call->summary.state;
    vc_tree *tree = result->tree;
    if (!vc_is_shared_call(call))
        return true;
    vc_builder finished = {.tree = tree};
    for (int64_t i = 0; i < call->summary.target_count; i++)
        vc_push(&finished, vicinal_boolean(NULL, (target_at(call, i, tree->error).flags &
                                                  VICINAL_TARGET_FINISHED) != 0));
    vc_push(result, vc_finish(&finished, "finished", VICINAL_KIND_BOOLEAN));
    vc_push(result, vicinal_values("state", VICINAL_KIND_BYTES,
                                   vc_tree_copy(tree, state.data, state.bytes, 1), state.bytes));
    return !sharing->parts && call->summary.finished_targets == call->summary.target_count;
}

static vicinal_value list_lags(vc_tree *tree, const vicinal_finding *findings, int64_t count) {
    vc_builder lags = {.tree = tree};
    for (int64_t i = 0; i < count; i++)
        vc_push(&lags, vicinal_integer(NULL, findings[i].lag));
    return vc_finish(&lags, "past", VICINAL_KIND_INTEGER);
}

/* Returns a matrix [source][target], and makes it the output of a typed function. A part of a
 * shared analysis gives only its state, and needs none. */
static vicinal_value make_matrix(vicinal_output *output, const vc_named_call *call, vc_tree *tree,
                                 const char *name, vicinal_kind kind) {
    const int64_t shape[] = {count_channels(call), count_channels(call)};
    const vicinal_value matrix =
        call->sharing.parts ? vc_null(name) : vc_new_array(tree, name, kind, 2, shape);
    *output = vc_output_of(&matrix);
    return matrix;
}

/* In place, since no boolean is wider than the integer that it comes from. */
static vicinal_value as_booleans(vicinal_value integers) {
    vicinal_value booleans = integers;
    booleans.kind = integers.data ? VICINAL_KIND_BOOLEAN : VICINAL_KIND_NULL;
    for (int64_t i = 0; i < vc_length(&integers); i++) {
        const vicinal_value element = vc_element(&integers, i);
        vc_set_element(&booleans, i, &element);
    }
    return booleans;
}

static void push_pairs(const vc_named_call *call, vc_builder *result, vicinal_value untested) {
    vc_push(result, as_booleans(untested));
    vc_push(result, vicinal_boolean("undirected", (call->summary.flags & VICINAL_UNDIRECTED) != 0));
}

/* ---- Networks ---- */

static const char *const STATISTICS[VC_STATISTICS] = {NULL,     "kraskov",  "monotone",
                                                      "smooth", "variance", "interaction"};

static bool check_paired(const char *name, vc_integer_list list, int64_t count, const char *noun,
                         vc_error *error) {
    return list.count == count || VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option(name),
                                             "%s has %" PRId64 " entries for %" PRId64 " %s", name,
                                             list.count, count, noun);
}

static bool complete_network_request(vc_named_call *call, vc_error *error) {
    vicinal_network_request *request = &call->network;
    const vc_extras *extras = &call->extras;
    const int64_t targets = request->targets ? request->target_count : count_channels(call);
    const int64_t count = extras->condition_channels.count;
    vicinal_lagged *conditions = vc_tree_allocate(call->reader.scratch, count, sizeof *conditions);
    if (!conditions ||
        !check_paired("condition_lags", extras->condition_lags, count, "conditions", error) ||
        (extras->source_counts.values &&
         !check_paired("source_counts", extras->source_counts, targets, "targets", error)) ||
        (extras->condition_counts.values &&
         !check_paired("condition_counts", extras->condition_counts, targets, "targets", error)))
        return false;
    for (int64_t i = 0; i < count; i++)
        conditions[i] = (vicinal_lagged){extras->condition_channels.values[i],
                                         extras->condition_lags.values[i]};
    request->conditions = conditions;
    request->condition_count = count;
    request->source_counts = extras->source_counts.values;
    request->condition_counts = extras->condition_counts.values;
    request->checkpoint = extras->checkpoint;
    request->sharing = &call->sharing;
    if (extras->flags & VC_WANTS_STORAGE)
        request->measure = VICINAL_MEASURE_AIS;
    return true;
}

/* `statistics` is NULL, or has that of each channel, `stride` apart. */
static vicinal_value list_findings(vc_tree *tree, const char *name, const vicinal_finding *findings,
                                   int64_t count, const int64_t *statistics, int64_t stride) {
    vc_builder list = {.tree = tree};
    for (int64_t i = 0; i < count; i++) {
        vc_builder finding = {.tree = tree};
        vc_push(&finding, vc_as_places(vicinal_integer("channel", findings[i].channel)));
        vc_push(&finding, vicinal_integer("lag", findings[i].lag));
        vc_push(&finding, vicinal_number("estimate", findings[i].estimate));
        vc_push(&finding, vicinal_number("p_value", findings[i].p_value));
        if (statistics)
            vc_push(&finding, vicinal_text("statistic",
                                           STATISTICS[statistics[findings[i].channel * stride]]));
        vc_push(&list, vc_finish(&finding, NULL, VICINAL_KIND_RECORD));
    }
    return vc_finish(&list, name, VICINAL_KIND_LIST);
}

static vicinal_value describe_target(vc_tree *tree, vicinal_target target,
                                     const vicinal_value *statistics) {
    vc_builder schemes = {.tree = tree};
    for (int64_t scheme = 0; vc_name_of_choice("scheme", scheme); scheme++)
        if (target.schemes >> scheme & 1)
            vc_push(&schemes, vicinal_text(NULL, vc_name_of_choice("scheme", scheme)));
    vc_builder record = {.tree = tree};
    vc_push(&record, vc_as_places(vicinal_integer("channel", target.channel)));
    vc_push(&record,
            vicinal_boolean("significant", (target.flags & VICINAL_TARGET_SIGNIFICANT) != 0));
    vc_push(&record, list_lags(tree, target.past, target.past_count));
    vc_push(&record, list_findings(tree, "sources", target.sources, target.source_count, NULL, 0));
    vc_push(&record, list_findings(tree, "links", target.links, target.link_count,
                                   (const int64_t *)statistics->data + target.channel,
                                   statistics->shape[1]));
    vc_push(&record, vicinal_number("estimate", target.estimate));
    vc_push(&record, vicinal_number("p_value", target.p_value));
    vc_push(&record, vicinal_number("fine_p_value", target.fine_p_value));
    vc_push(&record, vc_finish(&schemes, "schemes", VICINAL_KIND_TEXT));
    return vc_finish(&record, NULL, VICINAL_KIND_RECORD);
}

static vicinal_value count_surrogates(vc_tree *tree, const vicinal_analysis *summary) {
    vc_builder tests = {.tree = tree};
    vc_push(&tests, vicinal_integer("inclusion", summary->inclusion.surrogates));
    vc_push(&tests, vicinal_integer("pruning", summary->pruning.surrogates));
    vc_push(&tests, vicinal_integer("omnibus", summary->omnibus.surrogates));
    vc_push(&tests, vicinal_integer("sequential", summary->sequential.surrogates));
    vc_push(&tests, vicinal_integer("fine", summary->fine_surrogates));
    return vc_finish(&tests, "surrogates", VICINAL_KIND_RECORD);
}

void vc_run_network(vc_named_call *call, vc_builder *result) {
    vc_tree *tree = result->tree;
    vicinal_value channels;
    if (!name_channels(&channels, call, tree) || !complete_network_request(call, tree->error))
        return;
    vicinal_network_request *request = &call->network;
    request->names = channels.data;
    const vicinal_value p_values =
        make_matrix(&request->p_values, call, tree, "p_values", VICINAL_KIND_NUMBER);
    const vicinal_value strengths =
        make_matrix(&request->strengths, call, tree, "strengths", VICINAL_KIND_NUMBER);
    const vicinal_value statistics =
        make_matrix(&request->statistics, call, tree, NULL, VICINAL_KIND_INTEGER);
    const vicinal_value untested =
        make_matrix(&request->untested, call, tree, "untested", VICINAL_KIND_INTEGER);
    if (!vc_ok(tree->error) ||
        vicinal_infer_network(call->context, vc_array_of(call, 0), request, &call->options,
                              &call->summary) != VICINAL_OK ||
        !vc_push_sharing(call, result))
        return;
    const vicinal_value surrogates = count_surrogates(tree, &call->summary);
    vc_push_head(call, result, call->command->info.name, channels, &surrogates);
    vc_builder targets = {.tree = tree};
    for (int64_t i = 0; i < call->summary.target_count; i++)
        vc_push(&targets, describe_target(tree, target_at(call, i, tree->error), &statistics));
    vc_push(result, vc_finish(&targets, "targets", VICINAL_KIND_LIST));
    vc_push(result, p_values);
    vc_push(result, strengths);
    push_pairs(call, result, untested);
    vc_tabulate(result);
}

/* ---- Pairwise scans ---- */

/* A channel that is no target has no lags. */
static vicinal_value list_pasts(const vc_named_call *call, vc_tree *tree) {
    vc_builder pasts = {.tree = tree};
    for (int64_t channel = 0; channel < count_channels(call); channel++)
        vc_push(&pasts, list_lags(tree, NULL, 0));
    for (int64_t i = 0; pasts.members && i < call->summary.target_count && vc_ok(tree->error);
         i++) {
        const vicinal_target target = target_at(call, i, tree->error);
        pasts.members[target.channel] = list_lags(tree, target.past, target.past_count);
    }
    return vc_finish(&pasts, "pasts", VICINAL_KIND_LIST);
}

void vc_run_pairwise(vc_named_call *call, vc_builder *result) {
    vc_tree *tree = result->tree;
    vicinal_pairwise_request *request = &call->scan;
    vicinal_value channels;
    if (!name_channels(&channels, call, tree))
        return;
    vicinal_pairwise_request resolved = *request; /* for the delays, which size the estimates */
    vc_fill_defaults(&(vc_parts){{[VC_IN_SCAN] = &resolved}}, call->command->uses);
    request->delays = resolved.delays;
    request->delay_count = resolved.delay_count;
    request->names = channels.data;
    request->checkpoint = call->extras.checkpoint;
    request->sharing = &call->sharing;
    const int64_t shape[] = {count_channels(call), count_channels(call), request->delay_count};
    const vicinal_value estimates =
        call->sharing.parts ? vc_null(NULL)
                            : vc_new_array(tree, "estimates", VICINAL_KIND_NUMBER, 3, shape);
    request->estimates = vc_output_of(&estimates);
    const vicinal_value best_delays =
        make_matrix(&request->best_delays, call, tree, "best_delays", VICINAL_KIND_INTEGER);
    const vicinal_value untested =
        make_matrix(&request->untested, call, tree, "untested", VICINAL_KIND_INTEGER);
    vicinal_value p_values = vc_null("p_values");
    vicinal_value adjacency = vc_null("adjacency");
    if (call->options.surrogates || (request->flags & VICINAL_AUTO_SURROGATES)) {
        p_values = make_matrix(&request->p_values, call, tree, "p_values", VICINAL_KIND_NUMBER);
        adjacency = make_matrix(&request->adjacency, call, tree, "adjacency", VICINAL_KIND_INTEGER);
    }
    const vicinal_value null_limits =
        call->options.surrogates
            ? make_matrix(&request->null_limits, call, tree, "null_limits", VICINAL_KIND_NUMBER)
            : vc_null(NULL);
    if (!vc_ok(tree->error) ||
        vicinal_pairwise(call->context, vc_array_of(call, 0), request, &call->options,
                         &call->summary) != VICINAL_OK ||
        !vc_push_sharing(call, result))
        return;
    vc_push_head(call, result, call->command->info.name, channels, NULL);
    vc_push(result, vicinal_values("delays", VICINAL_KIND_INTEGER,
                                   vc_tree_copy(tree, request->delays, request->delay_count,
                                                sizeof *request->delays),
                                   request->delay_count));
    vc_push(result, estimates);
    vc_push(result, best_delays);
    vc_push(result, p_values);
    vc_push(result, as_booleans(adjacency));
    if (null_limits.data)
        vc_push(result, null_limits);
    vc_push(result, list_pasts(call, tree));
    push_pairs(call, result, untested);
    vc_tabulate(result);
}

/* ---- Embeddings ---- */

void vc_run_embedding(vc_named_call *call, vc_builder *result) {
    vc_tree *tree = result->tree;
    vicinal_embedding_request *request = &call->embedding;
    vicinal_value channels;
    if (!name_channels(&channels, call, tree))
        return;
    vc_fill_defaults(&(vc_parts){{[VC_IN_EMBEDDING] = request}}, call->command->uses);
    const vicinal_value scores = vc_new_array(tree, "scores", VICINAL_KIND_NUMBER, 2,
                                              (int64_t[]){request->max_history, request->max_step});
    request->scores = vc_output_of(&scores);
    if (!scores.data || vicinal_choose_embedding(call->context, vc_array_of(call, 0), request,
                                                 &call->options, &call->summary) != VICINAL_OK)
        return;
    vc_push_head(call, result, call->command->info.name, channels, NULL);
    vc_push(result, vicinal_integer("history", call->context->report.history));
    vc_push(result, vicinal_integer("step", call->context->report.step));
    vc_push(result, scores);
    vc_tabulate(result);
}
