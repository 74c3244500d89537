#include "command/commands.h"
#include "command/write.h"
#include "write/bits.h"

#include <string.h>

/* Where the result names one value of a column, as it names the best history among all, only the
 * row with that value is a finding. */
static bool is_finding(const vicinal_value *result, const struct document *columns, int64_t row) {
    for (const vicinal_value *column = columns->members; column < columns->members + columns->count;
         column++) {
        const vicinal_value *choice = vicinal_find(result, column->name);
        if (choice && choice->axes == 0 && choice->kind == VICINAL_KIND_INTEGER &&
            choice->integer != ((const int64_t *)column->data)[row])
            return false;
    }
    return true;
}

static void note_untested(const vicinal_value *untested, const char *const *channels) {
    enum { MOST_NAMED = 10 };
    size_t count = 0;
    for (int64_t i = 0; untested && i < untested->shape[0] * untested->shape[1]; i++)
        if (((const uint8_t *)untested->data)[i] && count++ < MOST_NAMED)
            say_note("untested: %s -> %s", channels[i / untested->shape[1]],
                     channels[i % untested->shape[1]]);
    if (count > MOST_NAMED)
        say_note("%zu pairs are untested in all; -o NAME.json marks them", count);
}

bool write_analysis(const struct call *call, const vicinal_value *result) {
    const vicinal_value *columns = vicinal_find(result, "table");
    struct result_table table = {.channels = vicinal_find(result, "channels")->data};
    if (call->settings->bits)
        convert_to_bits(columns);
    for (int64_t i = 0; i < columns->shape[0]; i++) {
        const vicinal_value *column = &members_of(columns)[i];
        /* Scripts read plain text by the places of its columns, so it gains none unasked. */
        if (call->settings->output_format != FORMAT_TEXT ||
            (strcmp(column->name, "statistic") != 0 && strcmp(column->name, "directed") != 0))
            add_column(&table, column->name, column);
    }
    while (table.rows > 0 && !is_finding(result, &table.columns, table.first_row + table.rows - 1))
        table.rows--;
    for (; table.rows > 0 && !is_finding(result, &table.columns, table.first_row); table.rows--)
        table.first_row++;
    if (table.rows == 0 && strcmp(call->settings->command.info->name, "network") == 0)
        say_note("no link is significant");
    note_untested(vicinal_find(result, "untested"), table.channels);

    struct document saved = {0};
    for (int64_t i = 0; i < result->shape[0]; i++)
        if (&members_of(result)[i] != columns)
            add_member(&saved, members_of(result)[i]);
    return call_write(call, &table, &saved);
}

bool run_analysis(vicinal_context *context, struct settings *settings) {
    struct call call = {context, .settings = settings};
    vicinal_value *result = NULL;
    const bool ok =
        call_read(&call) && call_by_name(&call, NULL, 0, &result) && write_analysis(&call, result);
    vicinal_free(result);
    call_free(&call);
    return ok;
}
