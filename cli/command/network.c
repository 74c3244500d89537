#include "base/memory.h"
#include "command/analysis.h"
#include "command/commands.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SOURCE, TARGET, LAGS, ESTIMATE, P_VALUE, COLUMNS };

/* ---- The request ---- */

struct channel_list {
    int64_t *each; /* NULL for all */
    int64_t count;
};

/* `columns` are the file's, but the library numbers the chosen ones. */
static bool find_channels(struct channel_list *list, const char *columns, const char *option,
                          const struct call *call) {
    const struct selection *chosen = &call->table.selection;
    struct selection listed = {0};
    if (!columns)
        return true;
    bool ok = select_columns(&listed, &call->table.columns, &columns, 1, call->settings->file);
    list->each = allocate(listed.count, sizeof *list->each);
    for (size_t i = 0; ok && i < listed.count; i++) {
        size_t place = 0;
        while (place < chosen->count && chosen->columns[place] != listed.columns[i])
            place++;
        list->each[list->count++] = (int64_t)place;
        ok = place < chosen->count ||
             FAIL("%s has the file's column %zu, which is no channel; add it to --columns", option,
                  listed.columns[i]);
    }
    selection_free(&listed);
    return ok;
}

static bool infer(struct analysis *analysis, struct channel_list targets,
                  struct channel_list sources) {
    struct call *call = &analysis->call;
    const struct analysis_settings *own = &call->settings->analysis;
    const vicinal_network_request request = {.size = sizeof request,
                                             .flags =
                                                 (own->bivariate ? VICINAL_BIVARIATE : 0) |
                                                 (own->min_lag == 0 ? VICINAL_ZERO_MIN_LAG : 0) |
                                                 (own->max_lag == 0 ? VICINAL_ZERO_MAX_LAG : 0),
                                             .measure = own->measure,
                                             .min_lag = own->min_lag > 0 ? own->min_lag : 0,
                                             .max_lag = own->max_lag > 0 ? own->max_lag : 0,
                                             .max_history = own->max_history,
                                             .targets = targets.each,
                                             .target_count = targets.count,
                                             .sources = sources.each,
                                             .source_count = sources.count,
                                             .alpha = own->alpha,
                                             .correction = own->correction,
                                             .names = (const char *const *)analysis->names,
                                             .checkpoint = own->checkpoint};
    call_begin(call);
    return call_end(call, vicinal_infer_network(call->context, &analysis->recording, &request,
                                                &call->options, &analysis->summary));
}

/* ---- JSON ---- */

static void write_options(struct json *json, const struct analysis *analysis) {
    const vicinal_analysis *summary = &analysis->summary;
    write_test_options(json, analysis);
    json_boolean(json, "multivariate", !analysis->call.settings->analysis.bivariate);
    json_integer(json, "min_lag", summary->min_lag);
    json_integer(json, "max_lag", summary->max_lag);
    json_integer(json, "max_history", summary->max_history);
    json_begin_object(json, "surrogates");
    json_integer(json, "inclusion", summary->inclusion.surrogates);
    json_integer(json, "pruning", summary->pruning.surrogates);
    json_integer(json, "omnibus", summary->omnibus.surrogates);
    json_integer(json, "sequential", summary->sequential.surrogates);
    json_integer(json, "fine", summary->fine_surrogates);
    json_end_object(json);
}

static void write_findings(struct json *json, const char *key, const vicinal_finding *findings,
                           int64_t count) {
    json_begin_array(json, key);
    for (int64_t i = 0; i < count; i++) {
        json_begin_object(json, NULL);
        json_integer(json, "channel", findings[i].channel);
        json_integer(json, "lag", findings[i].lag);
        json_number(json, "estimate", findings[i].estimate);
        json_number(json, "p_value", findings[i].p_value);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_target(struct json *json, vicinal_target target) {
    json_begin_object(json, NULL);
    json_integer(json, "channel", target.channel);
    json_boolean(json, "significant", target.flags & VICINAL_TARGET_SIGNIFICANT);
    write_lags(json, "past", target.past, target.past_count);
    write_findings(json, "sources", target.sources, target.source_count);
    write_findings(json, "links", target.links, target.link_count);
    json_number(json, "estimate", target.estimate);
    json_number(json, "p_value", target.p_value);
    json_number(json, "fine_p_value", target.fine_p_value);
    json_begin_row(json, "schemes");
    for (const struct choice *scheme = SCHEMES; scheme->name; scheme++)
        if (target.schemes >> scheme->value & 1)
            json_text(json, NULL, scheme->name);
    json_end_array(json);
    json_end_object(json);
}

static void write_targets(struct json *json, const struct analysis *analysis, const void *unused) {
    (void)unused;
    json_begin_array(json, "targets");
    for (int64_t i = 0; i < analysis->summary.target_count; i++)
        write_target(json, analysis_target(analysis, i));
    json_end_array(json);
}

/* ---- The table of links ---- */

/* A new string. The strongest lag comes first. */
static char *list_lags(const vicinal_target *target, vicinal_finding link) {
    char *lags = format_text("%" PRId64, link.lag);
    for (const vicinal_finding *own = target->sources; own < target->sources + target->source_count;
         own++) {
        if (own->channel != link.channel || own->lag == link.lag)
            continue;
        char *longer = format_text("%s %" PRId64, lags, own->lag);
        free(lags);
        lags = longer;
    }
    return lags;
}

static void add_links(struct field *fields, const struct analysis *analysis,
                      vicinal_target target) {
    for (int64_t i = 0; (target.flags & VICINAL_TARGET_SIGNIFICANT) && i < target.link_count; i++) {
        const int64_t row = fields->rows++;
        fields[SOURCE].texts[row] = analysis->names[target.links[i].channel];
        fields[TARGET].texts[row] = analysis->names[target.channel];
        fields[LAGS].texts[row] = list_lags(&target, target.links[i]);
        fields[ESTIMATE].numbers[row] = target.links[i].estimate;
        fields[P_VALUE].numbers[row] = target.links[i].p_value;
    }
}

static bool write_network(const struct analysis *analysis) {
    size_t most = 0;
    for (int64_t i = 0; i < analysis->summary.target_count; i++)
        most += (size_t)analysis_target(analysis, i).link_count;
    struct field fields[COLUMNS] = {
        [SOURCE] = {"source", .texts = allocate(most, sizeof(char *))},
        [TARGET] = {"target", .texts = allocate(most, sizeof(char *))},
        [LAGS] = {"lags", .texts = allocate(most, sizeof(char *))},
        [ESTIMATE] = {"estimate", .numbers = allocate(most, sizeof(double))},
        [P_VALUE] = {"p_value", .numbers = allocate(most, sizeof(double))}};
    for (int64_t i = 0; i < analysis->summary.target_count; i++)
        add_links(fields, analysis, analysis_target(analysis, i));
    if (fields->rows == 0)
        say_note("no link is significant");
    const bool ok = analysis_write(analysis, (struct result_table){fields, COLUMNS},
                                   (struct document){write_options, write_targets, NULL});
    for (int64_t row = 0; row < fields->rows; row++)
        free(fields[LAGS].texts[row]);
    free_fields(fields, COLUMNS);
    return ok;
}

bool run_network(vicinal_context *context, const struct settings *settings) {
    struct analysis analysis;
    struct channel_list targets = {0};
    struct channel_list sources = {0};
    const bool ok =
        analysis_begin(&analysis, context, settings) &&
        find_channels(&targets, settings->analysis.targets, "--targets", &analysis.call) &&
        find_channels(&sources, settings->analysis.sources, "--sources", &analysis.call) &&
        infer(&analysis, targets, sources) && write_network(&analysis);
    free(sources.each);
    free(targets.each);
    analysis_end(&analysis);
    return ok;
}
