#include "arguments/names.h"
#include "base/memory.h"
#include "command/call.h"
#include "command/commands.h"

#include <inttypes.h>
#include <stdlib.h>

/* The fields of a result. The local values have a row for each point, the others for each chunk. */
enum { ESTIMATES, P_VALUES, SCHEME, NULL_VALUES, LOCAL_VALUES, RESULTS };

static const char *const ROLES[COMMANDS][MAX_LISTS] = {[MI] = {"x", "y", "z"},
                                                       [TE] = {"source", "target", "conditional"},
                                                       [AIS] = {"series"},
                                                       [ENTROPY] = {"x"}};

static vicinal_details make_room_for_results(const struct call *call, struct field *results) {
    const int64_t chunks = call->options.chunks;
    results[ESTIMATES] = (struct field){"estimate", "estimates", .rows = chunks};
    results[P_VALUES] = (struct field){"p_value", "p_values", .rows = chunks};
    results[SCHEME] = (struct field){"scheme", "scheme", .rows = chunks};
    results[NULL_VALUES] =
        (struct field){"null", "null_values", chunks, .width = call->options.surrogates,
                       .columns_before = call->options.first_surrogate};
    results[LOCAL_VALUES] = (struct field){"local", "local_values", .rows = call->table.rows};

    vicinal_details details = {.size = sizeof details};
    make_room(&results[ESTIMATES], VICINAL_FLOAT64);
    if (call->options.surrogates)
        details.p_values = make_room(&results[P_VALUES], VICINAL_FLOAT64);
    if (call->settings->null_values ||
        (call->options.surrogates && call->settings->output_format == FORMAT_JSON))
        details.null_values = make_room(&results[NULL_VALUES], VICINAL_FLOAT64);
    if (call->settings->local)
        details.local_values = make_room(&results[LOCAL_VALUES], VICINAL_FLOAT64);
    return details;
}

static vicinal_status estimate(struct call *call, double *estimates,
                               const vicinal_details *details) {
    const struct settings *settings = call->settings;
    vicinal_array variables[MAX_LISTS] = {{0}};
    for (size_t i = 0; i < call->list_count; i++)
        variables[i] = table_variable(&call->table, i);
    const bool is_conditional = call->list_count == MAX_LISTS;
    const vicinal_condition condition = {.size = sizeof condition,
                                         .flags =
                                             settings->conditional_delay ? 0 : VICINAL_ZERO_DELAY,
                                         .series = variables[2],
                                         .history = settings->conditional_history,
                                         .delay = settings->conditional_delay};
    switch (settings->command) {
    case MI:
        return vicinal_mutual_information(call->context, &variables[0], &variables[1],
                                          is_conditional ? &variables[2] : NULL, &call->options,
                                          estimates, details);
    case TE:
        return vicinal_transfer_entropy(call->context, &variables[0], &variables[1],
                                        is_conditional ? &condition : NULL, is_conditional,
                                        &call->options, estimates, details);
    case AIS:
        return vicinal_active_information_storage(call->context, &variables[0], &call->options,
                                                  estimates, details);
    default:
        return vicinal_entropy(call->context, &variables[0], &call->options, estimates, details);
    }
}

static void note_skipped_rows(const struct call *call) {
    const vicinal_report *report = &call->report;
    if (call->settings->local && report->skipped_rows)
        say_note("there is no local value for the %s %" PRId64 " row%s of each %s",
                 call->options.lag < 0 ? "last" : "first", report->skipped_rows,
                 plural((size_t)report->skipped_rows), call->options.trials ? "trial" : "chunk");
}

static bool compute(struct call *call, struct field *results) {
    const vicinal_details details = make_room_for_results(call, results);
    call_begin(call);
    if (!call_end(call, estimate(call, results[ESTIMATES].numbers, &details)))
        return false;
    results[LOCAL_VALUES].rows = call->report.points;
    if (call->options.surrogates)
        results[SCHEME].text = call->report.scheme == VICINAL_SCHEME_AUTO
                                   ? "mixed"
                                   : name_of(SCHEMES, call->report.scheme);
    note_skipped_rows(call);
    return true;
}

static void write_time_settings(struct json *json, const struct call *call) {
    const struct settings *settings = call->settings;
    const vicinal_report *report = &call->report;
    if (settings->command == MI)
        json_integer(json, "lag", call->options.lag);
    if (settings->command == TE || settings->command == AIS) {
        json_integer(json, "history", report->history);
        json_integer(json, "step", report->step);
    }
    if (settings->command != TE)
        return;
    json_integer(json, "source_history", report->source_history);
    json_integer(json, "source_step", report->source_step);
    json_integer(json, "delay", report->delay);
    if (call->list_count == MAX_LISTS) {
        json_integer(json, "conditional_history", settings->conditional_history);
        json_integer(json, "conditional_delay", settings->conditional_delay);
    }
}

static void write_settings(struct json *json, const struct call *call) {
    const vicinal_options *options = &call->options;
    json_integer(json, "k", call->report.k);
    if (call->settings->command != ENTROPY)
        json_integer(json, "algorithm", call->report.algorithm);
    json_boolean(json, "normalise", !call->settings->no_normalise);
    json_number(json, "noise", call->report.noise);
    json_unsigned(json, "seed", options->seed);
    write_value_options(json, call);
    write_time_settings(json, call);
    if (options->surrogates) {
        json_integer(json, "surrogates", options->surrogates);
        json_integer(json, "first_surrogate", options->first_surrogate);
        json_integer(json, "scheme_size", call->report.scheme_size);
    }
    json_text(json, "unit", "nats");
    json_integer(json, "points", call->report.points);
    json_integer(json, "skipped_rows", call->report.skipped_rows);
    json_integer(json, "dropped_points", call->report.dropped_points);
    json_integer(json, "lone_points", call->report.lone_points);
    json_integer(json, "zero_radii", call->report.zero_radii);
    json_integer(json, "constant_chunks", call->report.constant_chunks);
}

/* Each line of a table ends with what was measured, so that files can be joined. */
static bool write_labelled(const struct call *call, const struct field *results) {
    struct field fields[LOCAL_VALUES + MAX_LISTS] = {{0}};
    char *labels[MAX_LISTS] = {0};
    for (size_t i = 0; i < LOCAL_VALUES; i++)
        fields[i] = results[i];
    for (size_t i = 0; i < call->list_count; i++) {
        labels[i] = label_of_list(&call->table.selection, &call->table.columns, i);
        fields[LOCAL_VALUES + i] = (struct field){call->roles[i], .text = labels[i]};
    }
    const bool ok =
        call_write(call, (struct result_table){fields, COUNT_OF(fields)}, write_settings);
    for (size_t i = 0; i < MAX_LISTS; i++)
        free(labels[i]);
    return ok;
}

static bool write_results(const struct call *call, const struct field *results) {
    const enum output_format format = call->settings->output_format;
    if (call->settings->local && format != FORMAT_JSON)
        return call_write(call, (struct result_table){&results[LOCAL_VALUES], 1}, write_settings);
    if (format == FORMAT_CSV || format == FORMAT_TSV)
        return write_labelled(call, results);
    return call_write(call, (struct result_table){results, RESULTS}, write_settings);
}

bool run_estimate(vicinal_context *context, const struct settings *settings) {
    struct call call = {context, settings, ROLES[settings->command], .list_count = 1};
    while (call.list_count < MAX_LISTS && settings->lists[call.list_count])
        call.list_count++;
    struct field results[RESULTS] = {{0}};
    const bool ok = call_read(&call) && compute(&call, results) && write_results(&call, results);
    free_fields(results, RESULTS);
    call_free(&call);
    return ok;
}
