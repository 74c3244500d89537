#include "base/memory.h"
#include "command/analysis.h"
#include "command/commands.h"

#include <math.h>

/* The library's outputs. Each has a row for each source. */
enum { ESTIMATES, BEST_DELAYS, P_VALUES, ADJACENCY, MATRICES };

enum { SOURCE, TARGET, DELAY, ESTIMATE, P_VALUE, SIGNIFICANT, COLUMNS };

static struct delays delays_of(const struct analysis *analysis) {
    static int64_t one[] = {1};
    const struct delays given = analysis->call.settings->analysis.delays;
    return given.count ? given : (struct delays){1, one};
}

static bool scan(struct analysis *analysis, struct field *matrices) {
    struct call *call = &analysis->call;
    const struct analysis_settings *own = &call->settings->analysis;
    const struct delays delays = delays_of(analysis);
    const int64_t channels = analysis->recording.columns;
    matrices[ESTIMATES] = (struct field){.rows = channels, .width = channels * delays.count};
    matrices[BEST_DELAYS] = (struct field){.key = "best_delays", channels, channels};
    matrices[P_VALUES] = (struct field){.key = "p_values", channels, channels};
    matrices[ADJACENCY] = (struct field){.rows = channels, .width = channels};
    vicinal_pairwise_request request = {
        .size = sizeof request,
        .flags = own->history == AUTO_HISTORY ? VICINAL_AUTO_HISTORY : 0,
        .measure = own->measure,
        .delays = delays.each,
        .delay_count = delays.count,
        .max_history = own->max_history,
        .max_step = own->max_step,
        .alpha = own->alpha,
        .correction = own->correction,
        .names = (const char *const *)analysis->names,
        .checkpoint = own->checkpoint,
        .estimates = make_room(&matrices[ESTIMATES], VICINAL_FLOAT64),
        .best_delays = make_room(&matrices[BEST_DELAYS], VICINAL_INT64)};
    if (call->options.surrogates) {
        request.p_values = make_room(&matrices[P_VALUES], VICINAL_FLOAT64);
        request.adjacency = make_room(&matrices[ADJACENCY], VICINAL_INT64);
    }
    call->options.history = own->history > 0 ? own->history : 0;
    call_begin(call);
    return call_end(call, vicinal_pairwise(call->context, &analysis->recording, &request,
                                           &call->options, &analysis->summary));
}

/* ---- JSON ---- */

static void write_options(struct json *json, const struct analysis *analysis) {
    const struct call *call = &analysis->call;
    write_test_options(json, analysis);
    if (call->settings->analysis.history == AUTO_HISTORY)
        json_text(json, "history", "auto");
    else
        json_integer(json, "history", call->report.history);
    json_integer(json, "source_history", call->report.source_history);
    json_integer(json, "max_history", analysis->summary.max_history);
    json_integer(json, "max_step", analysis->summary.max_step);
    json_integer(json, "surrogates", call->options.surrogates);
}

static void write_estimates(struct json *json, const struct field *estimates, int64_t delays) {
    json_begin_array(json, "estimates");
    for (int64_t source = 0; source < estimates->rows; source++)
        write_json_field(
            json, &(struct field){.rows = estimates->rows,
                                  .width = delays,
                                  .numbers = estimates->numbers + source * estimates->width});
    json_end_array(json);
}

static void write_adjacency(struct json *json, const struct field *adjacency) {
    json_begin_array(json, "adjacency");
    for (int64_t source = 0; source < adjacency->rows; source++) {
        json_begin_row(json, NULL);
        for (int64_t target = 0; target < adjacency->width; target++)
            json_boolean(json, NULL, adjacency->integers[source * adjacency->width + target]);
        json_end_array(json);
    }
    json_end_array(json);
}

static void write_matrices(struct json *json, const struct analysis *analysis,
                           const void *results) {
    const struct field *matrices = results;
    const struct delays delays = delays_of(analysis);
    write_json_field(json, &(struct field){.key = "delays", delays.count, .integers = delays.each});
    write_estimates(json, &matrices[ESTIMATES], delays.count);
    write_json_field(json, &matrices[BEST_DELAYS]);
    if (analysis->call.options.surrogates) {
        write_json_field(json, &matrices[P_VALUES]);
        write_adjacency(json, &matrices[ADJACENCY]);
    } else {
        json_text(json, "p_values", NULL);
        json_text(json, "adjacency", NULL);
    }
    json_begin_array(json, "pasts");
    for (int64_t i = 0; i < analysis->summary.target_count; i++) {
        const vicinal_target target = analysis_target(analysis, i);
        write_lags(json, NULL, target.past, target.past_count);
    }
    json_end_array(json);
}

/* ---- The table of pairs ---- */

static void add_pair(struct field *fields, const struct analysis *analysis,
                     const struct field *matrices, int64_t pair) {
    const int64_t channels = analysis->recording.columns;
    const int64_t delays = delays_of(analysis).count;
    const int64_t row = fields->rows++;
    double largest = -INFINITY;
    for (int64_t i = 0; i < delays; i++)
        largest = fmax(largest, matrices[ESTIMATES].numbers[pair * delays + i]);
    fields[SOURCE].texts[row] = analysis->names[pair / channels];
    fields[TARGET].texts[row] = analysis->names[pair % channels];
    fields[DELAY].integers[row] = matrices[BEST_DELAYS].integers[pair];
    fields[ESTIMATE].numbers[row] = largest;
    if (analysis->call.options.surrogates) {
        fields[P_VALUE].numbers[row] = matrices[P_VALUES].numbers[pair];
        fields[SIGNIFICANT].integers[row] = matrices[ADJACENCY].integers[pair];
    }
}

static bool write_scan(const struct analysis *analysis, const struct field *matrices) {
    const size_t pairs = (size_t)analysis->recording.columns * (size_t)analysis->recording.columns;
    struct field fields[COLUMNS] = {
        [SOURCE] = {"source", .texts = allocate(pairs, sizeof(char *))},
        [TARGET] = {"target", .texts = allocate(pairs, sizeof(char *))},
        [DELAY] = {"delay", .integers = allocate(pairs, sizeof(int64_t))},
        [ESTIMATE] = {"estimate", .numbers = allocate(pairs, sizeof(double))},
        [P_VALUE] = {"p_value", .numbers = allocate(pairs, sizeof(double))},
        [SIGNIFICANT] = {"significant", .integers = allocate(pairs, sizeof(int64_t))}};
    for (int64_t pair = 0; pair < (int64_t)pairs; pair++)
        if (matrices[BEST_DELAYS].integers[pair] >= 0)
            add_pair(fields, analysis, matrices, pair);
    const struct result_table table = {fields,
                                       analysis->call.options.surrogates ? COLUMNS : P_VALUE};
    const bool ok =
        analysis_write(analysis, table, (struct document){write_options, write_matrices, matrices});
    free_fields(fields, COLUMNS);
    return ok;
}

bool run_pairwise(vicinal_context *context, const struct settings *settings) {
    struct analysis analysis;
    struct field matrices[MATRICES] = {{0}};
    const bool ok = analysis_begin(&analysis, context, settings) && scan(&analysis, matrices) &&
                    write_scan(&analysis, matrices);
    free_fields(matrices, MATRICES);
    analysis_end(&analysis);
    return ok;
}
