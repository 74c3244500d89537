#include "command/analysis.h"

#include "arguments/grammar.h"
#include "base/memory.h"
#include "write/output.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

static bool name_channels(struct analysis *analysis) {
    const struct table *table = &analysis->call.table;
    char **names = analysis->names = allocate(table->selection.count + 1, sizeof *names);
    for (size_t i = 0; i < table->selection.count; i++) {
        const char *name = column_name(&table->columns, table->selection.columns[i]);
        names[i] = name ? format_text("%s", name) : format_text("%zu", table->selection.columns[i]);
        for (size_t j = 0; j < i; j++)
            if (strcmp(names[i], names[j]) == 0)
                return FAIL("two of the chosen columns are named \"%s\"; rename one, or leave it "
                            "out of --columns",
                            excerpt_of(names[i], strlen(names[i])).text);
    }
    return true;
}

bool analysis_begin(struct analysis *analysis, vicinal_context *context,
                    const struct settings *settings) {
    static const char *const roles[] = {"channels"};
    *analysis = (struct analysis){.call = {context, settings, roles, .list_count = 1},
                                  .summary = {.size = sizeof analysis->summary}};
    if (!call_read(&analysis->call))
        return false;
    analysis->recording = table_variable(&analysis->call.table, 0);
    return name_channels(analysis);
}

void analysis_end(struct analysis *analysis) {
    for (char **name = analysis->names; name && *name; name++)
        free(*name);
    free((void *)analysis->names);
    call_free(&analysis->call);
}

vicinal_target analysis_target(const struct analysis *analysis, int64_t index) {
    vicinal_target target = {.size = sizeof target};
    vicinal_describe_target(analysis->call.context, index, &target); /* the summary counts it */
    return target;
}

void write_lags(struct json *json, const char *key, const vicinal_finding *findings,
                int64_t count) {
    json_begin_row(json, key);
    for (int64_t i = 0; i < count; i++)
        json_integer(json, NULL, findings[i].lag);
    json_end_array(json);
}

void write_test_options(struct json *json, const struct analysis *analysis) {
    const struct call *call = &analysis->call;
    const int64_t correction = analysis->summary.correction;
    json_text(json, "measure", name_of(LINK_MEASURES, call->settings->analysis.measure));
    json_integer(json, "step", call->report.step);
    json_integer(json, "source_step", call->report.source_step);
    json_number(json, "alpha", analysis->summary.alpha);
    json_text(json, "correction",
              correction == VICINAL_CORRECTION_NONE ? NULL : name_of(CORRECTIONS, correction));
    json_text(json, "scheme", call->options.scheme ? name_of(SCHEMES, call->options.scheme) : NULL);
    if (call->options.scheme_size)
        json_integer(json, "scheme_size", call->options.scheme_size);
    else
        json_text(json, "scheme_size", NULL);
}

static void write_estimator_options(struct json *json, const struct call *call) {
    json_number(json, "k",
                call->options.k_fraction > 0 ? call->options.k_fraction : (double)call->report.k);
    write_value_options(json, call);
    json_integer(json, "algorithm", call->report.algorithm);
    json_integer(json, "theiler", call->options.theiler);
    json_boolean(json, "normalise", !call->settings->no_normalise);
    json_number(json, "noise", call->report.noise);
    json_unsigned(json, "seed", call->options.seed);
    json_text(json, "precision", name_of(PRECISIONS, call->report.precision));
}

static void write_document(struct json *json, const struct analysis *analysis,
                           struct document document) {
    json_begin_object(json, NULL);
    json_text(json, "format", "vicinal");
    json_integer(json, "version", FORMAT_VERSION);
    json_text(json, "kind", COMMAND_TEXTS[analysis->call.settings->command].name);
    json_text(json, "written_by", vicinal_version());
    json_begin_row(json, "channels");
    for (char **name = analysis->names; *name; name++)
        json_text(json, NULL, *name);
    json_end_array(json);
    json_begin_object(json, "options");
    write_estimator_options(json, &analysis->call);
    document.write_options(json, analysis);
    json_end_object(json);
    write_warnings(json, &analysis->call);
    document.write_results(json, analysis, document.results);
    json_end_object(json);
}

bool analysis_write(const struct analysis *analysis, struct result_table table,
                    struct document document) {
    const struct settings *settings = analysis->call.settings;
    if (settings->output_format != FORMAT_JSON)
        return call_write(&analysis->call, table, NULL);
    struct output output;
    if (!output_open(&output, settings->output))
        return false;
    write_document(&(struct json){.stream = output.stream}, analysis, document);
    return output_close(&output);
}
