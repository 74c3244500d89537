#include "base/memory.h"
#include "command/commands.h"
#include "command/write.h"

#include <stdlib.h>
#include <string.h>

/* The files of a search beside that of the points. */
struct further_files {
    struct table query_table;
    struct table radius_table;
    vicinal_array queries;
    vicinal_array radii;
};

static const char *chosen_name(const struct table *table, size_t place) {
    return column_name(&table->columns, table->selection.columns[place]);
}

static bool is_named(const struct table *table, size_t place, const char *name) {
    return chosen_name(table, place) && strcmp(chosen_name(table, place), name) == 0;
}

/* Columns are paired by place, which cannot be meant if a name stands in another place. */
static bool check_column_order(const struct table *points, const struct table *queries,
                               const struct settings *settings) {
    const size_t count = points->selection.count;
    for (size_t place = 0; place < count && count == queries->selection.count; place++) {
        const char *name = chosen_name(points, place);
        if (!name || is_named(queries, place, name))
            continue;
        for (size_t other = 0; other < count; other++)
            if (is_named(queries, other, name))
                return FAIL("%s has the column \"%s\" in another place than %s; choose the columns "
                            "by their names, with --columns",
                            settings->queries, excerpt_of(name, strlen(name)).text, settings->file);
    }
    return true;
}

static bool read_queries(struct further_files *files, const struct call *call) {
    struct settings *settings = call->settings;
    struct table_request request = {settings->queries, settings->format, settings->lists, 1};
    request.format.lines = settings->query_lines;
    request.format.role = QUERY_FILE;
    if (!table_read(&files->query_table, &request) ||
        !check_column_order(&call->table, &files->query_table, settings))
        return false;
    if (files->query_table.chunks && !argument(settings, "query_chunks").kind)
        set_argument(settings, vicinal_integer("query_chunks", files->query_table.chunks));
    files->queries = table_variable(&files->query_table, 0);
    return true;
}

/* The file of radii has its own separator and header, but the decimal mark of the points' file. */
static bool read_radii(struct further_files *files, const struct settings *settings) {
    const char *const all_columns = NULL;
    const struct table_format format = {.decimal = settings->format.decimal, .role = RADIUS_FILE};
    const struct table_request request = {settings->radius_file, format, &all_columns, 1};
    if (!table_read(&files->radius_table, &request))
        return false;
    files->radii = table_variable(&files->radius_table, 0);
    return true;
}

/* The rows of neighbours are written as numbers, and not as the channels that places stand for. */
static void add_result(struct result_table *table, const char *heading, const vicinal_value *result,
                       const char *key) {
    if (!vicinal_find(result, key))
        return;
    vicinal_value column = *vicinal_find(result, key);
    column.flags = 0;
    add_column(table, heading, &column);
}

/* A list's table has a line for each pair, which begins with its query. Free the column's data. */
static vicinal_value number_queries(const vicinal_value *offsets) {
    const int64_t *starts = offsets->data;
    const int64_t pairs = starts[offsets->shape[0] - 1];
    int64_t *queries = allocate((size_t)pairs, sizeof *queries);
    for (int64_t pair = 0, query = 0; pair < pairs; pair++) {
        while (starts[query + 1] <= pair)
            query++;
        queries[pair] = query;
    }
    return vicinal_values("query", VICINAL_KIND_INTEGER, queries, pairs);
}

static bool write_search(const struct call *call, const vicinal_value *result) {
    const struct settings *settings = call->settings;
    const vicinal_value *offsets = vicinal_find(result, "offsets");
    const vicinal_value queries = offsets ? number_queries(offsets) : (vicinal_value){0};
    struct result_table table = {0};
    if (offsets) {
        add_column(&table, queries.name, &queries);
        add_result(&table, "index", result, "indices");
        add_result(&table, "distance", result, "distances");
    } else {
        add_result(&table, "count", result, "counts");
        add_result(&table, "distance", result, "kth_distances");
        add_result(&table, "distance", result, "distances");
        add_result(&table, "index", result, "indices");
    }

    struct document document = {0};
    const vicinal_value *options = vicinal_find(result, "options");
    for (int64_t i = 0; i < options->shape[0]; i++)
        add_member(&document, members_of(options)[i]);
    add_member(&document, vicinal_text("query_file", settings->queries));
    if (takes_radii(settings->command))
        add_member(&document, settings->radius_file
                                  ? vicinal_text("radius_file", settings->radius_file)
                                  : vicinal_number("radius", settings->radius));
    for (int64_t i = 0; i < result->shape[0]; i++)
        if (&members_of(result)[i] != options && strcmp(members_of(result)[i].name, "kind") != 0)
            add_member(&document, members_of(result)[i]);
    const bool ok = call_write(call, &table, &document);
    free((void *)queries.data);
    return ok;
}

bool run_search(vicinal_context *context, struct settings *settings) {
    struct call call = {context, .settings = settings};
    struct further_files files = {.radii = vicinal_doubles(&settings->radius, 1, 1)};
    const vicinal_value further[] = {
        vicinal_data("queries", settings->queries ? &files.queries : NULL),
        takes_radii(settings->command) ? vicinal_data("radii", &files.radii)
                                       : vicinal_boolean("indices", settings->indices)};
    vicinal_value *result = NULL;
    const bool ok = call_read(&call) && (!settings->queries || read_queries(&files, &call)) &&
                    (!settings->radius_file || read_radii(&files, settings)) &&
                    call_by_name(&call, further, 2, &result) && write_search(&call, result);
    vicinal_free(result);
    table_free(&files.radius_table);
    table_free(&files.query_table);
    call_free(&call);
    return ok;
}
