#include "base/memory.h"
#include "command/analysis.h"
#include "command/commands.h"

static bool choose(struct analysis *analysis, struct field *scores) {
    struct call *call = &analysis->call;
    const struct analysis_settings *own = &call->settings->analysis;
    *scores = (struct field){.key = "scores",
                             own->max_history ? own->max_history : VICINAL_DEFAULT_MAX_HISTORY,
                             own->max_step ? own->max_step : VICINAL_DEFAULT_MAX_STEP};
    const vicinal_embedding_request request = {.size = sizeof request,
                                               .criterion = own->criterion,
                                               .max_history = scores->rows,
                                               .max_step = scores->width,
                                               .scores = make_room(scores, VICINAL_FLOAT64)};
    call_begin(call);
    return call_end(call, vicinal_choose_embedding(call->context, &analysis->recording, &request,
                                                   &call->options, &analysis->summary));
}

static void write_options(struct json *json, const struct analysis *analysis) {
    json_text(json, "criterion", name_of(CRITERIA, analysis->call.settings->analysis.criterion));
    json_integer(json, "max_history", analysis->summary.max_history);
    json_integer(json, "max_step", analysis->summary.max_step);
}

static void write_scores(struct json *json, const struct analysis *analysis, const void *scores) {
    json_integer(json, "history", analysis->call.report.history);
    json_integer(json, "step", analysis->call.report.step);
    write_json_field(json, scores);
}

static bool write_choice(const struct analysis *analysis, const struct field *scores) {
    int64_t history = analysis->call.report.history;
    int64_t step = analysis->call.report.step;
    const struct field fields[] = {
        {"history", .rows = 1, .integers = &history},
        {"step", .integers = &step},
        {"score", .numbers = &scores->numbers[(history - 1) * scores->width + step - 1]}};
    return analysis_write(analysis, (struct result_table){fields, COUNT_OF(fields)},
                          (struct document){write_options, write_scores, scores});
}

bool run_embedding(vicinal_context *context, const struct settings *settings) {
    struct analysis analysis;
    struct field scores = {0};
    const bool ok = analysis_begin(&analysis, context, settings) && choose(&analysis, &scores) &&
                    write_choice(&analysis, &scores);
    free_fields(&scores, 1);
    analysis_end(&analysis);
    return ok;
}
