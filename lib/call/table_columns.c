#include "call/table_columns.h"

#include "base/text.h"
#include "call/table_trials.h"
#include "points/variables.h"

typedef struct pruning {
    vc_named_call *call;
    vc_tree *scratch;
    const vicinal_value *arguments;
    int64_t base;
    bool finds_trials;        /* unless the caller has divided the rows by numbers */
    const char *trial_column; /* the name that the caller gave as `trials`, or NULL */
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

static bool is_trial_column(const pruning *work, const char *name) {
    return name && work->trial_column && strcmp(name, work->trial_column) == 0;
}

static bool is_analysis(const pruning *work) {
    return (work->call->command->info.flags & VICINAL_COMMAND_ANALYSIS) != 0;
}

/* A column that an option chooses is a channel, whatever it looks like. */
static bool is_chosen(const pruning *work, const char *name, int64_t column) {
    const int64_t place = (work->is_counting ? work->columns_before : 0) + column + work->base;
    for (int64_t i = 0; i < work->arguments->shape[0]; i++)
        if (names_channels(work, &vc_members(work->arguments)[i]) &&
            holds(&vc_members(work->arguments)[i], place, name, 2))
            return true;
    return false;
}

/* A subject that only one of an estimate's variables has is a variable, such as a condition. */
static bool may_group_rows(const pruning *work, const char *name) {
    for (const char *const *array = work->call->command->info.arrays; *array; array++) {
        const vicinal_value *variable = vicinal_find(work->arguments, *array);
        if (!is_analysis(work) && vc_is_set(variable) &&
            !holds(vicinal_find(variable, "names"), -1, name, 1))
            return false;
    }
    return true;
}

static vicinal_column_role role_of(const pruning *work, const vicinal_value *table,
                                   const vicinal_array *data, int64_t column) {
    const char *name = name_at(vicinal_find(table, "names"), column);
    if (is_trial_column(work, name))
        return VICINAL_COLUMN_TRIAL;
    const vicinal_array values = vc_column_of(data, column);
    const vicinal_column_role role = vicinal_role_of_column(name, &values);
    if (role >= VICINAL_COLUMN_TRIAL)
        return may_group_rows(work, name) ? role : VICINAL_COLUMN_CHANNEL;
    if (holds(vicinal_find(table, "dates"), column + work->base, NULL, 1))
        return VICINAL_COLUMN_TIME;
    if (column == 0 && holds_row_numbers(name, &values))
        return VICINAL_COLUMN_COUNTER;
    return holds(vicinal_find(table, "discrete"), column + work->base, NULL, 1)
               ? VICINAL_COLUMN_CHANNEL
               : role;
}

/* Lags would join the rows of different trials, so vc_divide_table is to refuse such a column. */
static void add_interleaved_keys(vc_builder *keys, const pruning *work, const vicinal_value *names,
                                 const vicinal_array *data, const double *times) {
    const bool has_lags = is_analysis(work) || (work->call->command->uses & VC_USES_HISTORY);
    for (int64_t column = 0; has_lags && column < data->columns; column++) {
        const vicinal_array labels = vc_column_of(data, column);
        if (vicinal_role_of_column(name_at(names, column), NULL) >= VICINAL_COLUMN_TRIAL &&
            vc_are_interleaved(&labels, times))
            vc_push(keys, vicinal_integer(NULL, column));
    }
}

/* Labels of trials or subjects may be words, and so be listed among the columns of classes. */
static vicinal_value keep_discrete(vc_tree *scratch, const vicinal_value *discrete,
                                   const vc_builder *gone) {
    if (!vc_is_well_formed(discrete))
        return *discrete;
    const vicinal_value places =
        vicinal_values(NULL, VICINAL_KIND_LIST, gone->members, gone->count);
    vc_builder kept = {.tree = scratch};
    for (int64_t i = 0; i < vc_length(discrete); i++) {
        const vicinal_value column = vc_element(discrete, i);
        int64_t place;
        if (!vc_as_integer(&column, true, &place) || !holds(&places, place, NULL, 1))
            vc_push(&kept, renumber(scratch, column, gone, 0));
    }
    return vc_finish(&kept, "discrete", VICINAL_KIND_LIST);
}

/* The table with only the columns that are not listed in `gone`. `members` has the labels that
 * those columns gave, which replace its own. */
static vicinal_value rebuild(const pruning *work, const vicinal_value *table,
                             const vicinal_array *data, const vc_builder *gone,
                             vc_builder *members) {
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
    vc_push(members, vicinal_data("data", vc_tree_copy(scratch, &view, 1, sizeof view)));
    vc_push(members, vc_finish(&names, "names", VICINAL_KIND_LIST));
    for (const vicinal_value *member = vc_members(table);
         member < vc_members(table) + table->shape[0]; member++) {
        const char *name = member->name ? member->name : "";
        const vicinal_value so_far =
            vicinal_values(NULL, VICINAL_KIND_RECORD, members->members, members->count);
        if (!vicinal_find(&so_far, name))
            vc_push(members,
                    strcmp(name, "discrete") == 0 ? keep_discrete(scratch, member, gone) : *member);
    }
    return vc_finish(members, table->name, VICINAL_KIND_RECORD);
}

static void note_left_out(pruning *work, const vicinal_value *names, const vc_builder *gone) {
    char *shown = work->call->left_out_columns;
    for (int64_t i = 0; i < gone->count; i++) {
        const int64_t place = gone->members[i].integer;
        const char *name = name_at(names, place - work->base);
        if (name && !strstr(shown, name) && !is_trial_column(work, name))
            vc_append(shown, sizeof work->call->left_out_columns, "%s%.40s", *shown ? ", " : "",
                      name);
        if (work->is_counting)
            vc_push(&work->left_out, vicinal_integer(NULL, work->columns_before + place));
    }
}

static vicinal_value prune_table(pruning *work, const vicinal_value *table,
                                 const vicinal_array *data) {
    const vicinal_value *names = vicinal_find(table, "names");
    vc_builder gone = {.tree = work->scratch};
    vc_builder keys = {.tree = work->scratch}; /* the columns that group the rows, from 0 */
    double *times = NULL;
    for (int64_t column = 0; column < data->columns; column++) {
        const vicinal_column_role role = role_of(work, table, data, column);
        if (role >= VICINAL_COLUMN_TRIAL)
            vc_push(&keys, vicinal_integer(NULL, column));
        if (role == VICINAL_COLUMN_CHANNEL || is_chosen(work, name_at(names, column), column))
            continue;
        vc_push(&gone, vicinal_integer(NULL, column + work->base));
        if (role == VICINAL_COLUMN_TIME && !times &&
            (times = vc_tree_allocate(work->scratch, data->rows, sizeof *times)))
            vc_copy_column(times, data, column);
    }
    vicinal_value pruned = *table;
    if (gone.count + keys.count > 0 && gone.count < data->columns) {
        vc_builder labels = {.tree = work->scratch};
        if (times) {
            vc_push(&labels, vicinal_values("times", VICINAL_KIND_NUMBER, times, data->rows));
            add_interleaved_keys(&keys, work, names, data, times);
        }
        if (keys.count > 0 && work->finds_trials)
            vc_push(&labels, vc_divide_table(table, data, &keys));
        pruned = rebuild(work, table, data, &gone, &labels);
        note_left_out(work, names, &gone);
    }
    free(keys.members);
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
    if (work->trial_column &&
        !(is_table && holds(vicinal_find(array, "names"), -1, work->trial_column, 1)))
        vc_record_error_at(work->scratch->error, VICINAL_BAD_ARGUMENT, vc_at_option("trials"),
                           "trials is '%.80s', but not all of the data is a table with such a "
                           "column; otherwise give the trials' lengths, or their number",
                           work->trial_column);
    const vicinal_value pruned = is_table ? prune_table(work, array, values) : *array;
    work->columns_before += values->columns;
    work->is_counting = !is_analysis(work);
    return pruned;
}

/* NOLINTEND(misc-no-recursion) */

vicinal_value vc_leave_out_counters(vc_named_call *call, const vicinal_value *arguments) {
    const vicinal_value *as_given = vicinal_find(arguments, "as_given");
    if (as_given && (as_given->integer || as_given->number != 0))
        return *arguments;
    vc_tree *scratch = call->reader.scratch;
    const vicinal_value *trials = vicinal_find(arguments, "trials");
    const char *trial_column = vc_text_of(trials);
    pruning work = {call,
                    scratch,
                    arguments,
                    vc_index_base(call->reader.host_flags),
                    .finds_trials = trial_column || !(vc_is_set(trials) ||
                                                      vc_is_set(vicinal_find(arguments, "chunks"))),
                    .trial_column = trial_column,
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
    if (members && trial_column)
        members[trials - vc_members(arguments)] = vc_null("trials");
    free(work.left_out.members);
    pruned.data = members ? members : pruned.data;
    return pruned;
}
