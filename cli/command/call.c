#include "command/call.h"

#include "arguments/grammar.h"
#include "base/memory.h"
#include "command/remedies.h"
#include "system/clock.h"
#include "time/axis.h"
#include "time/counters.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool has_axis(const struct settings *settings, enum axis_role role) {
    const enum axis_role *axes = settings->format.axes;
    return axes[0] == role || axes[1] == role || axes[2] == role;
}

/* The axis of chunks or trials of a .npy file takes the place of the option. */
static bool divide_rows(struct call *call) {
    struct settings *settings = call->settings;
    const bool is_analysis = settings->command.kind == ANALYSIS;
    const vicinal_value chunks = argument(settings, "chunks");
    const bool has_trials = argument(settings, "trials").kind;
    const int64_t in_file = call->table.chunks;
    if (is_analysis && has_axis(settings, CHUNKS_AXIS))
        return FAIL("--axes names chunks, but an analysis takes one recording");
    if (in_file && (is_analysis || has_axis(settings, TRIALS_AXIS))) {
        if (has_trials || chunks.kind)
            return FAIL("an axis of %s gives it %" PRId64 " trial%s; leave out %s", settings->file,
                        in_file, plural((size_t)in_file), has_trials ? "--trials" : "--chunks");
        set_argument(settings, vicinal_integer("trials", in_file));
    } else if (in_file) {
        if (chunks.kind && chunks.integer != in_file)
            return FAIL("%s has three axes, and the first gives it %" PRId64
                        " chunk%s; leave out --chunks",
                        settings->file, in_file, plural((size_t)in_file));
        set_argument(settings, vicinal_integer("chunks", in_file));
    }
    call->chunks =
        argument(settings, "chunks").kind ? count_parts(argument(settings, "chunks")) : 1;
    return call->chunks <= call->table.rows ||
           FAIL("%" PRId64 " row%s cannot be %" PRId64 " chunks; --chunks is their number",
                call->table.rows, plural((size_t)call->table.rows), call->chunks);
}

/* Each subject is a chunk of an estimate. An analysis of one recording pools their trials. */
static bool divide_by_labels(struct call *call) {
    const struct long_table *parts = &call->parts;
    if (!parts->trial_lengths)
        return true;
    if (call->table.chunks)
        return FAIL("an axis of %s divides its rows already, so no column can",
                    call->settings->file);
    set_argument(call->settings, vicinal_values("trials", VICINAL_KIND_INTEGER,
                                                parts->trial_lengths, parts->trial_count));
    if (parts->subjects && call->settings->command.kind == ESTIMATE) {
        int64_t *chunks = allocate((size_t)parts->subject_count, sizeof *chunks);
        for (int64_t i = 0; i < parts->subject_count; i++)
            chunks[i] = parts->subjects[i].rows;
        set_argument(call->settings,
                     vicinal_values("chunks", VICINAL_KIND_INTEGER, chunks, parts->subject_count));
    }
    return true;
}

bool call_read(struct call *call) {
    const struct settings *settings = call->settings;
    for (call->list_count = 1; call->list_count < MAX_LISTS && settings->lists[call->list_count];)
        call->list_count++;
    struct table_request request = {settings->file, settings->format, settings->lists,
                                    call->list_count};
    const char *missing = argument(settings, "missing").text;
    request.format.allows_missing = missing && strcmp(missing, "error") != 0;
    request.format.can_drop = argument(settings, "missing").name != NULL;
    request.format.discrete = argument(settings, "discrete").text;
    request.format.needs_times = settings->command.kind >= ESTIMATE && !settings->ignores_times;
    if (!long_table_read(&call->parts, &call->table, settings, request))
        return false;
    if (settings->command.kind >= ESTIMATE && call->list_count == 1 && !settings->lists[0] &&
        !argument(settings, "as_given").integer)
        leave_out_counters(&call->table, settings->file);
    const struct table *table = &call->table;
    for (size_t i = 0; settings->command.kind == ANALYSIS && i < table->selection.count; i++)
        texts_append(&call->channels, name_or_number(&table->columns, table->selection.columns[i]));
    call->times = make_time_axis(table);
    return divide_by_labels(call) && divide_rows(call);
}

void call_free(struct call *call) {
    if (call->parts.trial_lengths) /* The settings have only borrowed these. */
        set_argument(call->settings, (vicinal_value){.name = "trials"});
    table_free(&call->table);
    long_table_free(&call->parts);
    texts_free(&call->channels);
    free(call->times);
}

vicinal_array table_variable(const struct table *table, size_t list) {
    const size_t *starts = table->selection.starts;
    const size_t size = table->type == VICINAL_FLOAT32 ? sizeof(float) : sizeof(double);
    return (vicinal_array){.type = table->type,
                           .rows = table->rows,
                           .columns = (int64_t)(starts[list + 1] - starts[list]),
                           .row_stride = (int64_t)(table->selection.count * size),
                           .column_stride = (int64_t)size,
                           .data = (const char *)table->values + starts[list] * size};
}

vicinal_value names_of(const struct call *call) {
    return vicinal_values("names", VICINAL_KIND_TEXT, (const void *)call->channels.items,
                          (int64_t)call->channels.count);
}

char *name_or_number(const struct columns *columns, size_t column) {
    const char *name = column_name(columns, column);
    return name ? format_text("%s", name) : format_text("%zu", column);
}

static vicinal_host call_begin(struct call *call) {
    call->start_seconds = vc_seconds();
    return progress_begin(&call->bar);
}

static void tell_what_ran(const struct call *call) {
    const vicinal_report *report = &call->report;
    say_note("method %s in %s on device %" PRId64 ", %s (%s)",
             library_name_of("method", report->method),
             library_name_of("precision", report->precision), report->device, report->device_name,
             report->device_reason);
    if (call->settings->verbose)
        say_note("%" PRId64 " rows took %.3f s, of which %.3f s compiling, and %.1f MiB of "
                 "device memory in %" PRId64 " batch%s",
                 call->table.rows, vc_seconds() - call->start_seconds, report->compile_seconds,
                 (double)report->peak_device_bytes / (1 << 20), report->batches,
                 report->batches == 1 ? "" : "es");
    if (argument(call->settings, "validate").integer)
        say_note("validated: %" PRId64 " queries have the same bits as the reference on PoCL",
                 report->validated_queries);
}

/* The library has seen the chosen columns alone, and numbers them within each variable. */
static void locate_column(const struct call *call, vicinal_place place) {
    const struct selection *selection = &call->table.selection;
    const char *role = strcmp(place.variable, "condition 0") == 0 ? "conditional" : place.variable;
    for (size_t list = 0; list < call->list_count && place.column >= 0; list++) {
        const size_t chosen = selection->starts[list] + (size_t)place.column;
        if (strcmp(role, call->settings->command.info->arrays[list]) != 0 ||
            chosen >= selection->starts[list + 1])
            continue;
        const char *name = column_name(&call->table.columns, selection->columns[chosen]);
        if (name)
            say_note("that is the file's column \"%s\"", excerpt_of(name, strlen(name)).text);
        else
            say_note("that is the file's column %zu", selection->columns[chosen]);
    }
}

static void name_option(const struct call *call, const char *name) {
    name = strcmp(name, "trial_lengths") == 0   ? "trials"
           : strcmp(name, "chunk_lengths") == 0 ? "chunks"
                                                : name;
    if (argument(call->settings, name).name || strcmp(name, "k") == 0)
        say_note("the option at fault is %s", flag_of(name).text);
}

static void add_advice(const struct call *call, vicinal_status status) {
    const struct table *table = &call->table;
    if (status == VICINAL_NO_DEVICE)
        say_note("`vicinal devices` lists the devices and checks the install");
    locate_column(call, call->report.error_place);
    if (strcmp(call->report.error_place.variable, "times") == 0 && call->list_count == 0)
        say_note("--ignore-times takes the rows as they are");
    else if (strcmp(call->report.error_place.variable, "times") == 0)
        say_note("that is %s, line %zu, column %zu; --ignore-times takes the rows as they are",
                 call->settings->file, table->times.rows[call->report.error_place.row].line,
                 table->times.column);
    name_option(call, call->report.error_place.option);
    if (status == VICINAL_BAD_ARGUMENT && table->columns.count > (size_t)table->rows &&
        table->selection.count < table->columns.count)
        say_note("the file has %" PRId64
                 " row%s and %zu columns; if its points are columns, transpose it",
                 table->rows, plural((size_t)table->rows), table->columns.count);
}

static vicinal_warning warning_at(const struct call *call, uint32_t index) {
    vicinal_warning warning = {.size = sizeof warning};
    vicinal_describe_warning(call->context, index, &warning); /* the report counts it */
    return warning;
}

static void say_warnings(const struct call *call) {
    for (uint32_t i = 0; i < call->report.warning_count; i++) {
        const vicinal_warning warning = warning_at(call, i);
        char *message = with_flags(warning.message, call->settings, &call->table.columns);
        if (warning.chunks > 1)
            say_warning("%s (in %" PRId64 " of %" PRId64 " chunks)", message, warning.chunks,
                        call->chunks);
        else
            say_warning("%s", message);
        free(message);
        locate_column(call, warning.place);
    }
}

static bool call_end(struct call *call, vicinal_status status) {
    progress_end(&call->bar);
    call->report =
        (vicinal_report){.size = sizeof call->report, .error_place = {"", "", -1, -1, -1}};
    if (vicinal_last_report(call->context, &call->report) != VICINAL_OK || status != VICINAL_OK) {
        char *message =
            with_flags(vicinal_error(call->context), call->settings, &call->table.columns);
        say_error("%s", message);
        free(message);
        add_advice(call, status);
        return false;
    }
    if (call->settings->verbose || argument(call->settings, "validate").integer)
        tell_what_ran(call);
    if (call->report.dropped_points || call->report.lone_points)
        say_note("left out %" PRId64 " point%s with missing values, and %" PRId64
                 " alone in a class",
                 call->report.dropped_points, plural((size_t)call->report.dropped_points),
                 call->report.lone_points);
    say_warnings(call);
    return true;
}

bool find_places(struct call *call, vicinal_value *list) {
    const struct selection *chosen = &call->table.selection;
    struct selection listed = {0};
    bool ok = select_columns(&listed, &call->table.columns, &list->text, 1, call->settings->file);
    size_t capacity = 0;
    *list = (vicinal_value){list->name, VICINAL_KIND_INTEGER, .axes = 1};
    for (size_t i = 0; ok && i < listed.count; i++) {
        const int64_t found_before = list->shape[0];
        for (size_t place = 0; place < chosen->count; place++) {
            if (chosen->columns[place] != listed.columns[i])
                continue;
            int64_t *places =
                reserve((void *)list->data, &capacity, (size_t)list->shape[0] + 1, sizeof *places);
            places[list->shape[0]++] = (int64_t)place;
            list->data = places;
        }
        ok = list->shape[0] > found_before ||
             FAIL("%s has the file's column %zu, which is not chosen%s", flag_of(list->name).text,
                  listed.columns[i], call->list_count == 1 ? "; add it to --columns" : "");
    }
    selection_free(&listed);
    return ok;
}

static bool find_all_places(struct call *call) {
    struct settings *settings = call->settings;
    const vicinal_option_info *option;
    bool ok = true;
    for (int64_t i = 0; ok && (option = vicinal_option_at(settings->command.info->name, i)); i++) {
        vicinal_value list = argument(settings, option->name);
        if (option->type == VICINAL_OPTION_COLUMNS && list.text) {
            ok = find_places(call, &list);
            set_argument(settings, list);
        }
    }
    return ok;
}

bool call_by_name(struct call *call, const vicinal_value *further, size_t further_count,
                  vicinal_value **result) {
    const struct settings *settings = call->settings;
    const vicinal_command_info *command = settings->command.info;
    if (!find_all_places(call))
        return false;
    struct document arguments = {0};
    vicinal_array arrays[MAX_LISTS];
    for (size_t i = 0; i < call->list_count; i++) {
        arrays[i] = table_variable(&call->table, i);
        add_member(&arguments, vicinal_data(command->arrays[i], &arrays[i]));
    }
    for (size_t i = 0; i < settings->argument_count; i++)
        add_member(&arguments, settings->arguments[i]);
    if (settings->format.axes[0])
        add_member(&arguments, vicinal_boolean("axes_named", true));
    for (size_t i = 0; i < further_count; i++)
        add_member(&arguments, further[i]);
    if (settings->command.kind == ANALYSIS)
        add_member(&arguments, names_of(call));
    if (call->times)
        add_member(&arguments,
                   vicinal_values("times", VICINAL_KIND_NUMBER, call->times, call->table.rows));
    const vicinal_host host = call_begin(call);
    return call_end(call, vicinal_run(call->context, command->name, arguments.members,
                                      arguments.count, &host, result));
}
