#include "call/table_columns.h"

#include "base/text.h"
#include "points/variables.h"

typedef struct pruning {
    vc_named_call *call;
    vc_tree *scratch;
    const vicinal_value *arguments;
    int64_t base;
    /* Options count the columns through the arrays of an estimate, or those of the first recording.
     * These are how many have been seen, and the places of those that were left out. */
    int64_t columns_before;
    bool is_counting;
    vc_builder left_out;
} pruning;

/* NOLINTBEGIN(misc-no-recursion): lists of links and of recordings have two levels, and `depth`
 * ends the descent there. */

static bool is_list(const vicinal_value *value) {
    return value->axes > 0 && value->kind != VICINAL_KIND_RECORD &&
           value->kind != VICINAL_KIND_BYTES && vc_is_well_formed(value);
}

static const char *name_at(const vicinal_value *names, int64_t column) {
    return names && vc_is_well_formed(names) && column < vc_length(names)
               ? vc_element(names, column).text
               : NULL;
}

/* Whether the value holds the place, which counts from the host's base, or the name. */
static bool holds(const vicinal_value *value, int64_t place, const char *name, int depth) {
    int64_t integer;
    if (!value || !is_list(value))
        return value && ((vc_as_integer(value, true, &integer) && integer == place) ||
                         (name && value->text && strcmp(value->text, name) == 0));
    for (int64_t i = 0; depth > 0 && i < vc_length(value); i++) {
        const vicinal_value entry = vc_element(value, i);
        if (holds(&entry, place, name, depth - 1))
            return true;
    }
    return false;
}

/* The same places, once the columns that are listed in `gone` have been left out. */
static vicinal_value renumber(vc_tree *scratch, vicinal_value value, const vc_builder *gone,
                              int depth) {
    int64_t place;
    if (vc_as_integer(&value, true, &place)) {
        int64_t earlier = 0;
        for (int64_t i = 0; i < gone->count; i++)
            earlier += gone->members[i].integer < place;
        value.integer = place - earlier;
        value.number = (double)value.integer;
    } else if (is_list(&value) && depth > 0) {
        const vicinal_value copy =
            vc_new_array(scratch, value.name, value.kind, value.axes, value.shape);
        for (int64_t i = 0; i < vc_length(&value); i++) {
            const vicinal_value entry = renumber(scratch, vc_element(&value, i), gone, depth - 1);
            vc_set_element(&copy, i, &entry);
        }
        return copy;
    }
    return value;
}

static bool names_channels(const pruning *work, const vicinal_value *argument) {
    const vc_option *option =
        argument->name ? vc_find_option(work->call->command->uses, argument->name) : NULL;
    return option && (option->info.type == VICINAL_OPTION_COLUMNS ||
                      option->info.type == VICINAL_OPTION_LINKS);
}

/* R's write.csv puts the rows' numbers first, and its readers give that column one of these names.
 */
static bool holds_row_numbers(const char *name, const vicinal_array *values) {
    bool holds_them = name && (strcmp(name, "X") == 0 || strcmp(name, "...1") == 0);
    for (int64_t row = 0; holds_them && row < values->rows; row++)
        holds_them = vc_value_at(values, row, 0) == (double)(row + 1);
    return holds_them;
}

/* A column that an option chooses is a channel, whatever it looks like. */
static vicinal_column_role role_of(const pruning *work, const vicinal_value *table,
                                   const vicinal_array *data, int64_t column) {
    const char *name = name_at(vicinal_find(table, "names"), column);
    const int64_t place = (work->is_counting ? work->columns_before : 0) + column + work->base;
    for (int64_t i = 0; i < work->arguments->shape[0]; i++)
        if (names_channels(work, &vc_members(work->arguments)[i]) &&
            holds(&vc_members(work->arguments)[i], place, name, 2))
            return VICINAL_COLUMN_CHANNEL;
    if (holds(vicinal_find(table, "dates"), column + work->base, NULL, 1))
        return VICINAL_COLUMN_TIME;
    const vicinal_array values = vc_column_of(data, column);
    if (column == 0 && holds_row_numbers(name, &values))
        return VICINAL_COLUMN_COUNTER;
    return holds(vicinal_find(table, "discrete"), column + work->base, NULL, 1)
               ? VICINAL_COLUMN_CHANNEL
               : vicinal_role_of_column(name, &values);
}

/* The table with only the columns that are not listed in `gone`, and with these times unless they
 * are NULL. */
static vicinal_value rebuild(const pruning *work, const vicinal_value *table,
                             const vicinal_array *data, const vc_builder *gone,
                             const double *times) {
    vc_tree *scratch = work->scratch;
    const int64_t columns = data->columns - gone->count;
    double *values = vc_tree_allocate(scratch, data->rows * columns, sizeof *values);
    const vicinal_array view = {VICINAL_FLOAT64,
                                .rows = data->rows,
                                .columns = columns,
                                .row_stride = sizeof *values,
                                .column_stride = data->rows * (int64_t)sizeof *values,
                                .data = values};
    vc_builder names = {.tree = scratch};
    for (int64_t column = 0, passed = 0; values && column < data->columns; column++) {
        if (passed < gone->count && gone->members[passed].integer == column + work->base) {
            passed++;
            continue;
        }
        vc_copy_column(values + (column - passed) * data->rows, data, column);
        vc_push(&names, vicinal_text(NULL, name_at(vicinal_find(table, "names"), column)));
    }
    vc_builder members = {.tree = scratch};
    vc_push(&members, vicinal_data("data", vc_tree_copy(scratch, &view, 1, sizeof view)));
    vc_push(&members, vc_finish(&names, "names", VICINAL_KIND_LIST));
    if (times)
        vc_push(&members, vicinal_values("times", VICINAL_KIND_NUMBER, times, data->rows));
    for (const vicinal_value *member = vc_members(table);
         member < vc_members(table) + table->shape[0]; member++) {
        const char *name = member->name ? member->name : "";
        if (strcmp(name, "data") != 0 && strcmp(name, "names") != 0 &&
            !(times && strcmp(name, "times") == 0))
            vc_push(&members,
                    strcmp(name, "discrete") == 0 ? renumber(scratch, *member, gone, 1) : *member);
    }
    return vc_finish(&members, table->name, VICINAL_KIND_RECORD);
}

static vicinal_value prune_table(pruning *work, const vicinal_value *table,
                                 const vicinal_array *data) {
    vc_builder gone = {.tree = work->scratch};
    double *times = NULL;
    for (int64_t column = 0; column < data->columns; column++) {
        const vicinal_column_role role = role_of(work, table, data, column);
        if (role != VICINAL_COLUMN_CHANNEL)
            vc_push(&gone, vicinal_integer(NULL, column + work->base));
        if (role == VICINAL_COLUMN_TIME && !times &&
            (times = vc_tree_allocate(work->scratch, data->rows, sizeof *times)))
            vc_copy_column(times, data, column);
    }
    const bool is_pruned = gone.count > 0 && gone.count < data->columns;
    const vicinal_value pruned = is_pruned ? rebuild(work, table, data, &gone, times) : *table;
    char *shown = work->call->left_out_columns;
    for (int64_t i = 0; is_pruned && i < gone.count; i++) {
        const int64_t place = gone.members[i].integer;
        const char *name = name_at(vicinal_find(table, "names"), place - work->base);
        if (name && !strstr(shown, name))
            vc_append(shown, sizeof work->call->left_out_columns, "%s%.40s", *shown ? ", " : "",
                      name);
        if (work->is_counting)
            vc_push(&work->left_out, vicinal_integer(NULL, work->columns_before + place));
    }
    free(gone.members);
    return pruned;
}

/* The array may be a list of recordings. */
static vicinal_value prune(pruning *work, const vicinal_value *array, int depth) {
    if (!vc_is_well_formed(array))
        return *array;
    if (array->kind == VICINAL_KIND_LIST && depth > 0) {
        vc_builder entries = {.tree = work->scratch};
        for (int64_t i = 0; i < array->shape[0]; i++)
            vc_push(&entries, prune(work, &vc_members(array)[i], depth - 1));
        return vc_finish(&entries, array->name, VICINAL_KIND_LIST);
    }
    const vicinal_value *data =
        array->kind == VICINAL_KIND_RECORD ? vicinal_find(array, "data") : array;
    vc_error unreported = {0}; /* the command will find the same fault */
    if (!data || data->kind != VICINAL_KIND_DATA || !vc_check_array(data->data, "", &unreported))
        return *array;
    const vicinal_array *values = data->data;
    const bool is_table =
        vicinal_find(array, "is_table") && !values->chunk_stride && !values->flags;
    const vicinal_value pruned = is_table ? prune_table(work, array, values) : *array;
    work->columns_before += values->columns;
    work->is_counting = !(work->call->command->info.flags & VICINAL_COMMAND_ANALYSIS);
    return pruned;
}

/* NOLINTEND(misc-no-recursion) */

vicinal_value vc_leave_out_counters(vc_named_call *call, const vicinal_value *arguments) {
    const vicinal_value *as_given = vicinal_find(arguments, "as_given");
    if (as_given && (as_given->integer || as_given->number != 0))
        return *arguments;
    vc_tree *scratch = call->reader.scratch;
    pruning work = {call,
                    scratch,
                    arguments,
                    vc_index_base(call->reader.host_flags),
                    .is_counting = true,
                    .left_out.tree = scratch};
    vicinal_value pruned = *arguments;
    vicinal_value *members = vc_tree_copy(scratch, pruned.data, pruned.shape[0], sizeof *members);
    for (const char *const *name = call->command->info.arrays; members && *name; name++) {
        const vicinal_value *array = vicinal_find(arguments, *name);
        if (array)
            members[array - vc_members(arguments)] = prune(&work, array, 1);
    }
    for (int64_t i = 0; work.left_out.count > 0 && i < pruned.shape[0]; i++)
        if (names_channels(&work, &members[i]))
            members[i] = renumber(scratch, members[i], &work.left_out, 2);
    free(work.left_out.members);
    pruned.data = members ? members : pruned.data;
    return pruned;
}
