/* The call by name: sorts its arguments into arrays and options, and runs the command. */
#include "base/size.h"
#include "base/text.h"
#include "call/commands.h"
#include "call/host.h"
#include "call/labelled_arrays.h"
#include "call/table_columns.h"
#include "recording/time_axis.h"
#include "result/echo.h"
#include "result/fields.h"

#include <inttypes.h>
#include <string.h>

static bool find_command(vc_named_call *call, const char *name, vc_error *error) {
    call->command = vc_find_command(name);
    call->command = call->command ? call->command : vc_find_catalogue(name);
    if (call->command)
        return true;
    char known[256] = "";
    for (int64_t i = 0; vicinal_command_at(i); i++)
        vc_append(known, sizeof known, "%s%s", i ? ", " : "", vicinal_command_at(i)->name);
    return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "there is no command '%.40s'; there are %s",
                   name ? name : "", known);
}

static void point_to_parts(vc_named_call *call, const vicinal_host *host) {
    call->options = (vicinal_options){.size = sizeof call->options,
                                      .progress = host->progress,
                                      .progress_data = host->progress_data};
    call->condition.size = sizeof call->condition;
    call->network.size = sizeof call->network;
    call->scan.size = sizeof call->scan;
    call->embedding.size = sizeof call->embedding;
    call->sharing.size = sizeof call->sharing;
    call->summary.size = sizeof call->summary;
    call->reader.uses = call->command->uses;
    call->reader.host_flags = host->flags;
    call->reader.parts = (vc_parts){{[VC_IN_OPTIONS] = &call->options,
                                     [VC_IN_CONDITION] = &call->condition,
                                     [VC_IN_NETWORK] = &call->network,
                                     [VC_IN_SCAN] = &call->scan,
                                     [VC_IN_EMBEDDING] = &call->embedding,
                                     [VC_IN_SHARING] = &call->sharing,
                                     [VC_IN_EXTRAS] = &call->extras,
                                     [VC_IN_REPORT] = &call->context->report,
                                     [VC_IN_SUMMARY] = &call->summary}};
}

/* The likeliest slip is a name that is cut short, or has too long an ending: delay for delays. */
static bool refuse_name(const vc_named_call *call, const char *name) {
    vc_error *error = &call->context->error;
    if (!*name)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "an option has no name; give each with its name");
    const char *command = call->command->info.name;
    const vicinal_option_info *option;
    char alike[96] = "";
    for (int64_t i = 0; !*alike && (option = vicinal_option_at(command, i)); i++) {
        const int64_t shorter = vc_min((int64_t)strlen(name), (int64_t)strlen(option->name));
        if (shorter > 2 && strncmp(name, option->name, (size_t)shorter) == 0)
            vc_append(alike, sizeof alike, "; did you mean '%s'?", option->name);
    }
    return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "%s takes no array or option named '%.40s'%s",
                   command, name, alike);
}

/* `is_given` has a mark for each row of the table of options, and then for each array. */
static bool read_argument(vc_named_call *call, const vicinal_value *argument, bool *is_given) {
    vc_error *error = &call->context->error;
    const char *name = argument->name ? argument->name : "";
    const char *const *arrays = call->command->info.arrays;
    int array = 0;
    while (arrays[array] && strcmp(arrays[array], name) != 0)
        array++;
    const vc_option *option = arrays[array] ? NULL : vc_find_option(call->command->uses, name);
    if (!arrays[array] && !option)
        return refuse_name(call, name);
    bool *mark = &is_given[option ? option - vc_options : VC_MOST_OPTIONS + array];
    if (*mark)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "%s is given twice", name);
    *mark = true;
    if (option)
        return vc_read_option(&call->reader, option, name, argument);
    call->arrays[array] = *argument;
    return true;
}

/* A study takes whole recordings, and checks their arrays and times by itself. */
static bool is_study(const vc_named_call *call) {
    return (call->command->info.flags & VICINAL_COMMAND_STUDY) != 0;
}

static bool has_labelled_arrays(const vc_named_call *call, const vicinal_value *arguments) {
    for (const char *const *name = call->command->info.arrays; *name; name++) {
        const vicinal_value *array = vicinal_find(arguments, *name);
        if (array && (array->kind == VICINAL_KIND_RECORD || array->kind == VICINAL_KIND_LIST))
            return true;
    }
    return false;
}

static bool read_arguments(vc_named_call *call, const vicinal_value *arguments, int64_t count) {
    vc_error *error = &call->context->error;
    const vicinal_value given = vicinal_values(NULL, VICINAL_KIND_RECORD, arguments, count);
    if (!vc_is_well_formed(&given))
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "argument_count is %" PRId64 ", which does not fit the arguments", count);
    vicinal_value all = given;
    if (is_study(call) || has_labelled_arrays(call, &given)) {
        const vicinal_value pruned = vc_leave_out_counters(call, &given);
        all = vc_unlabel_arrays(call, &pruned);
    }
    bool is_given[VC_MOST_OPTIONS + VC_MOST_ARRAYS] = {false};
    const vicinal_value *names = vicinal_find(&all, "names"); /* other options may refer to them */
    bool ok = vc_ok(error) && (!names || read_argument(call, names, is_given));
    call->times = vicinal_find(&all, "times");
    for (int64_t i = 0; ok && i < all.shape[0]; i++) {
        const vicinal_value *argument = &vc_members(&all)[i];
        ok =
            argument == names || argument == call->times || read_argument(call, argument, is_given);
    }
    return ok;
}

static bool check_arrays(const vc_named_call *call) {
    const vicinal_command_info *command = &call->command->info;
    for (uint32_t i = 0; command->arrays[i] && !is_study(call); i++) {
        const vicinal_value *array = &call->arrays[i];
        const bool is_optional = i >= command->required_arrays;
        const bool may_be_list = strcmp(command->arrays[i], "conditional") == 0;
        if (!vc_is_well_formed(array) || !(array->kind == VICINAL_KIND_DATA || may_be_list ||
                                           (is_optional && array->kind == VICINAL_KIND_NULL)))
            return VC_FAIL(&call->context->error, VICINAL_BAD_ARGUMENT,
                           "%s needs an array of real numbers as %s", command->name,
                           command->arrays[i]);
    }
    return true;
}

static bool check_required_options(const vc_named_call *call) {
    for (const vc_option *option = vc_options; option->info.name; option++)
        if ((option->info.flags & VICINAL_REQUIRED) && vc_takes(call->command->uses, option) &&
            !vc_get_field(&call->reader.parts, option->field))
            return VC_FAIL_AT(&call->context->error, VICINAL_BAD_ARGUMENT,
                              vc_at_option(option->info.name), "%s needs the option %s: %s",
                              call->command->info.name, option->info.name, option->info.help);
    return true;
}

static bool check_times(const vc_named_call *call) {
    const vicinal_value *times = call->times;
    const bool has_lags = (call->command->uses & VC_USES_HISTORY) || call->options.lag ||
                          (call->command->info.flags & VICINAL_COMMAND_ANALYSIS);
    if (!vc_is_set(times) || !has_lags || is_study(call) ||
        (call->options.flags & VICINAL_AS_GIVEN))
        return true;
    vc_error *error = &call->context->error;
    vc_variables points = {0};
    vc_spans trials = {0};
    vc_spans timed = {0}; /* those of all chunks, or of the first if all have the same times */
    if (vc_divide_rows(&points, call) &&
        vc_make_trials(&trials, &points.chunks, &call->options, error)) {
        const int64_t rows = times->shape[0];
        if (!vc_is_well_formed(times) || times->kind != VICINAL_KIND_NUMBER || times->axes != 1 ||
            (rows != trials.rows && (points.chunks.starts || rows != points.chunks.longest)))
            vc_record_error(error, VICINAL_BAD_ARGUMENT, "times must hold a number for each row");
        else if (vc_spans_within(&timed, &trials, 0, rows, error))
            vc_check_time_axis(times->data, &timed, error);
    }
    vc_free_spans(&timed);
    vc_free_spans(&trials);
    vc_free_spans(&points.chunks);
    return vc_ok(error);
}

/* End the call, even after a failure. */
static bool begin(vc_named_call *call, const char *command, const vicinal_value *arguments,
                  int64_t count, const vicinal_host *callers_host) {
    vicinal_host host;
    if (!vc_begin_hosted_call(call->context, &host, callers_host) ||
        !find_command(call, command, &call->context->error))
        return false;
    point_to_parts(call, &host);
    call->reader.scratch = vc_new_tree(&call->context->error);
    return call->reader.scratch && read_arguments(call, arguments, count);
}

static vicinal_status end(vc_named_call *call) {
    vc_free_tree(call->reader.scratch);
    return vc_end_hosted_call(call->context);
}

static vicinal_value list_warnings(const vc_named_call *call, vc_tree *tree) {
    const vicinal_value of_data = vc_list_warnings(tree, &call->context->warnings);
    if (!*call->left_out_columns)
        return of_data;
    char message[320] = "";
    vc_append(message, sizeof message,
              "a column only dates, counts or groups the rows (%s), and is left out; to keep it, "
              "rename it or give the data as a matrix",
              call->left_out_columns);
    const vicinal_value members[] = {vicinal_text("name", "time_column"),
                                     vicinal_text("message", vc_tree_text(tree, message))};
    vc_builder warnings = {.tree = tree};
    vc_push(&warnings, vicinal_values(NULL, VICINAL_KIND_RECORD,
                                      vc_tree_copy(tree, members, 2, sizeof *members), 2));
    for (int64_t i = 0; i < of_data.shape[0]; i++)
        vc_push(&warnings, vc_members(&of_data)[i]);
    return vc_finish(&warnings, of_data.name, VICINAL_KIND_LIST);
}

void vc_push_echo(vc_named_call *call, vc_builder *result, const vicinal_value *further_option) {
    vc_builder options = {.tree = result->tree};
    vc_fill_defaults(&call->reader.parts, call->command->uses);
    vc_echo_options(&options, &call->reader.parts, call->command->uses);
    if (further_option)
        vc_push(&options, *further_option);
    vc_push(result, vc_finish(&options, "options", VICINAL_KIND_RECORD));
    vc_push(result, list_warnings(call, result->tree));
}

vicinal_status vicinal_run(vicinal_context *context, const char *command,
                           const vicinal_value *arguments, int64_t argument_count,
                           const vicinal_host *host, vicinal_value **result) {
    vc_named_call call = {.context = context};
    if (result)
        *result = NULL;
    if (begin(&call, command, arguments, argument_count, host) && check_arrays(&call) &&
        check_required_options(&call) && check_times(&call) &&
        vc_check_room(result, &context->error)) {
        vc_builder members = {.tree = vc_new_tree(&context->error)};
        if (members.tree)
            call.command->run(&call, &members);
        *result = vc_hand_over(&members, call.reader.host_flags);
    }
    return end(&call);
}

vicinal_status vicinal_check_options(vicinal_context *context, const char *command,
                                     const vicinal_value *arguments, int64_t argument_count,
                                     const vicinal_host *host) {
    vc_named_call call = {.context = context};
    begin(&call, command, arguments, argument_count, host);
    return end(&call);
}
