#include "base/memory.h"
#include "command/commands.h"
#include "command/write.h"
#include "write/bits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void note_skipped_rows(const struct call *call) {
    const struct settings *settings = call->settings;
    const int64_t skipped = call->report.skipped_rows;
    if (argument(settings, "local").integer && skipped)
        say_note("there is no local value for the %s %" PRId64 " row%s of each %s",
                 argument(settings, "lag").integer < 0 ? "last" : "first", skipped,
                 plural((size_t)skipped), argument(settings, "trials").kind ? "trial" : "chunk");
}

/* An option is left out where it has no effect, or the result says what came of it. */
static bool is_shown(const struct call *call, const vicinal_value *result, const char *option) {
    if (strncmp(option, "conditional_", strlen("conditional_")) == 0)
        return call->list_count == MAX_LISTS;
    if (strstr(option, "surrogate") || strstr(option, "scheme"))
        return vicinal_find(result, "p_values") && !vicinal_find(result, option);
    return strcmp(option, "k") != 0;
}

/* The options stand beside the results, and k is the count even if a fraction was given. */
static void flatten(struct document *document, const struct call *call,
                    const vicinal_value *result) {
    const vicinal_value *options = vicinal_find(result, "options");
    add_member(document, vicinal_integer("k", call->report.k));
    for (int64_t i = 0; i < options->shape[0]; i++)
        if (is_shown(call, result, members_of(options)[i].name))
            add_member(document, members_of(options)[i]);
    for (int64_t i = 0; i < result->shape[0]; i++) {
        const vicinal_value *member = &members_of(result)[i];
        if (call->settings->bits && strcmp(member->name, "unit") == 0)
            add_member(document, vicinal_text("unit", "bits"));
        else if (member != options && strcmp(member->name, "kind") != 0)
            add_member(document, *member);
    }
}

/* A new string: the names of a list's columns, or else their numbers, separated by commas. */
static char *label_of_list(const struct table *table, size_t list) {
    char *label = NULL;
    for (size_t i = table->selection.starts[list]; i < table->selection.starts[list + 1]; i++) {
        char *name = name_or_number(&table->columns, table->selection.columns[i]);
        char *longer = format_text("%s%s%s", label ? label : "", label ? "," : "", name);
        free(name);
        free(label);
        label = longer;
    }
    return label;
}

static bool write_estimates(const struct call *call, const vicinal_value *result) {
    const struct settings *settings = call->settings;
    struct result_table table = {.numbered_before = argument(settings, "first_surrogate").integer};
    char *labels[MAX_LISTS] = {0};
    const char **subject_labels = allocate((size_t)call->parts.subject_count, sizeof(char *));
    for (int64_t i = 0; i < call->parts.subject_count; i++)
        subject_labels[i] = call->parts.subjects[i].label;
    const vicinal_value subjects = vicinal_values(
        "subjects", VICINAL_KIND_TEXT, (const void *)subject_labels, call->parts.subject_count);
    add_column(&table, "local", vicinal_find(result, "local_values"));
    if (table.columns.count == 0) {
        add_column(&table, "subject", call->parts.subjects ? &subjects : NULL);
        add_column(&table, "estimate", vicinal_find(result, "estimates"));
        add_column(&table, "p_value", vicinal_find(result, "p_values"));
        add_column(&table, "scheme", vicinal_find(result, "scheme"));
        add_column(&table, "null", vicinal_find(result, "null_values"));
        /* Each line of a file ends with what was measured, so that files can be joined. */
        for (size_t i = 0; settings->output_format != FORMAT_TEXT && i < call->list_count; i++) {
            labels[i] = label_of_list(&call->table, i);
            add_member(&table.columns, vicinal_text(settings->command.info->arrays[i], labels[i]));
        }
    }
    struct document document = {0};
    flatten(&document, call, result);
    if (call->parts.subjects)
        add_member(&document, subjects);
    const bool ok = call_write(call, &table, &document);
    free((void *)subject_labels);
    for (size_t i = 0; i < MAX_LISTS; i++)
        free(labels[i]);
    return ok;
}

bool run_estimate(vicinal_context *context, struct settings *settings) {
    struct call call = {context, .settings = settings};
    vicinal_value *result = NULL;
    if (settings->output_format == FORMAT_JSON && argument(settings, "surrogates").kind)
        set_argument(settings, vicinal_boolean("null_values", true));
    bool ok = call_read(&call) && call_by_name(&call, NULL, 0, &result);
    if (ok) {
        note_skipped_rows(&call);
        if (settings->bits)
            convert_to_bits(result);
        ok = write_estimates(&call, result);
    }
    vicinal_free(result);
    call_free(&call);
    return ok;
}
