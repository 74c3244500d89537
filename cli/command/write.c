#include "command/write.h"

#include "base/memory.h"
#include "write/output.h"

#include <stdlib.h>

/* The chosen columns' numbers and names, and the records of each variable that point into them. */
struct variables {
    int64_t *columns;
    const char **names;
    vicinal_value members[MAX_LISTS][2];
    vicinal_value records[MAX_LISTS];
};

static vicinal_value describe_variables(struct variables *variables, const struct call *call) {
    const struct selection *chosen = &call->table.selection;
    variables->columns = allocate(chosen->count, sizeof *variables->columns);
    variables->names = allocate(chosen->count, sizeof *variables->names);
    for (size_t i = 0; i < chosen->count; i++) {
        variables->columns[i] = (int64_t)chosen->columns[i];
        variables->names[i] = column_name(&call->table.columns, chosen->columns[i]);
    }
    for (size_t list = 0; list < call->list_count; list++) {
        const size_t start = chosen->starts[list];
        const int64_t count = (int64_t)(chosen->starts[list + 1] - start);
        vicinal_value *members = variables->members[list];
        members[0] =
            vicinal_values("columns", VICINAL_KIND_INTEGER, variables->columns + start, count);
        members[1] = vicinal_values("names", VICINAL_KIND_TEXT,
                                    (const void *)(variables->names + start), count);
        variables->records[list] = vicinal_values(call->settings->command.info->arrays[list],
                                                  VICINAL_KIND_RECORD, members, 2);
    }
    return vicinal_values("variables", VICINAL_KIND_RECORD, variables->records,
                          (int64_t)call->list_count);
}

static void add_lengths(struct document *document, const char *key, vicinal_value division) {
    division.name = key;
    if (division.axes)
        add_member(document, division);
}

static void write_described(FILE *stream, const struct call *call, const struct document *results) {
    const struct settings *settings = call->settings;
    const vicinal_value trials = argument(settings, "trials");
    struct variables variables;
    struct document document = {0};
    add_member(&document, vicinal_text("command", settings->command.info->name));
    add_member(&document, vicinal_text("version", vicinal_version()));
    add_member(&document, vicinal_text("file", settings->file));
    add_member(&document, describe_variables(&variables, call));
    add_member(&document, vicinal_integer("rows", call->table.rows));
    add_member(&document, vicinal_integer("chunks", call->chunks));
    add_lengths(&document, "chunk_lengths", argument(settings, "chunks"));
    add_lengths(&document, "query_lengths", argument(settings, "query_chunks"));
    add_member(&document, vicinal_integer("trials", trials.kind ? count_parts(trials) : 1));
    add_lengths(&document, "trial_lengths", trials);
    add_member(&document, vicinal_text("method", library_name_of("method", call->report.method)));
    add_member(&document, vicinal_integer("device", call->report.device));
    add_member(&document, vicinal_text("device_name", call->report.device_name));
    add_member(&document, vicinal_integer("validated_queries", call->report.validated_queries));
    for (int64_t i = 0; i < results->count; i++)
        add_member(&document, results->members[i]);
    write_json(stream, as_record(NULL, &document));
    free(variables.columns);
    free((void *)variables.names);
}

bool call_write(const struct call *call, const struct result_table *table,
                const struct document *document) {
    const enum output_format format = call->settings->output_format;
    struct output output;
    if (!output_open(&output, call->settings->output))
        return false;
    if (format == FORMAT_TEXT) {
        write_text(output.stream, table);
    } else if (format == FORMAT_NPY) {
        write_npy(output.stream, table);
    } else if (format != FORMAT_JSON) {
        write_table(output.stream, table, format == FORMAT_TSV ? '\t' : ',');
    } else {
        if (call->settings->command.kind == ANALYSIS)
            write_json(output.stream, as_record(NULL, document));
        else
            write_described(output.stream, call, document);
        fputc('\n', output.stream);
    }
    return output_close(&output);
}
