#include "read/table.h"

#include "base/memory.h"
#include "base/paths.h"
#include "read/encoding.h"
#include "read/npy.h"
#include "read/text.h"
#include "system/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool table_read_stream(struct table *table, const struct table_request *request, FILE *stream) {
    *table = (struct table){0};
    const char *name = is_standard_stream(request->path) ? "standard input" : request->path;
    struct file file = {.name = name};
    bool ok = file_load(&file, stream);
    if (ok && file_is_npy(&file))
        ok = read_npy(table, &file, request);
    else if (ok)
        ok = convert_to_utf8(&file) && read_text(table, &file, request);
    free(file.bytes);
    return ok;
}

bool table_read(struct table *table, const struct table_request *request) {
    if (is_standard_stream(request->path))
        return table_read_stream(table, request, stdin);
    *table = (struct table){0};
    FILE *stream = vc_open_file(request->path, "rb");
    if (!stream) /* POSIX opens a folder and fails to read it; Windows is to say the same */
        return FAIL("cannot %s %s: %s", errno == EISDIR ? "read" : "open", request->path,
                    strerror(errno));
    const bool ok = table_read_stream(table, request, stream);
    fclose(stream);
    return ok;
}

bool table_select(struct table *table, const struct table_request *request, const char *file_name) {
    struct columns *columns = &table->columns;
    if (columns->count > MAX_TABLE_COLUMNS)
        return FAIL(
            "%s has %zu columns, and the limit is %d; if its points are columns, transpose it",
            file_name, columns->count, MAX_TABLE_COLUMNS);
    struct selection discrete = {0};
    const bool ok = !request->format.discrete ||
                    select_columns(&discrete, columns, &request->format.discrete, 1, file_name);
    table->is_discrete = allocate(columns->count, sizeof *table->is_discrete);
    for (size_t i = 0; i < discrete.count; i++) {
        table->is_discrete[discrete.columns[i]] = true;
        if (columns->holds_dates)
            columns->holds_dates[discrete.columns[i]] = false; /* those dates are labels */
    }
    selection_free(&discrete);
    if (request->format.needs_times)
        table->times = find_time_column(columns);
    return ok && select_columns(&table->selection, columns, request->lists, request->list_count,
                                file_name);
}

void table_free(struct table *table) {
    columns_free(&table->columns);
    selection_free(&table->selection);
    free(table->is_discrete);
    free(table->values);
    free(table->times.rows);
}
