#include "result/echo.h"

#include "base/size.h"
#include "result/arguments.h"
#include "result/fields.h"

#include <stdlib.h>
#include <string.h>

/* NULL for a value that only a typed function takes. */
static const char *choice_of(const vc_option *option, int64_t value) {
    const char *const *choice = option->info.choices;
    for (int64_t i = option->info.least; i < value && *choice; i++)
        choice++;
    return *choice;
}

const char *vc_name_of_choice(const char *option_name, int64_t value) {
    return choice_of(vc_find_option(VC_USES_ALL, option_name), value);
}

/* Ascending and each once, so that equal sets of columns give equal results. */
static vicinal_value echo_columns(vc_tree *tree, const char *name, const int64_t *given,
                                  int64_t count) {
    int64_t *places = vc_tree_copy(tree, given, count, sizeof *places);
    int64_t distinct = 0;
    if (places)
        qsort(places, (size_t)count, sizeof *places, vc_compare_integers);
    for (int64_t i = 0; places && i < count; i++)
        if (distinct == 0 || places[i] != places[distinct - 1])
            places[distinct++] = places[i];
    return vc_as_places(vicinal_values(name, VICINAL_KIND_INTEGER, places, distinct));
}

static vicinal_value echo_option(vc_tree *tree, const vc_parts *parts, const vc_option *option) {
    const char *name = option->info.name;
    const vc_field field = option->in_effect.part ? option->in_effect : vc_field_of(option);
    const int64_t value = vc_get_field(parts, field);
    const bool may_be_null = option->echo == VC_ECHOED_OR_NULL;
    switch (option->info.type) {
    case VICINAL_OPTION_SWITCH:
        return vicinal_boolean(name, (value != 0) != option->is_inverse);
    case VICINAL_OPTION_SEED:
        return (vicinal_value){name, value < 0 ? VICINAL_KIND_UNSIGNED : VICINAL_KIND_INTEGER,
                               .integer = value};
    case VICINAL_OPTION_NUMBER:
    case VICINAL_OPTION_LEVEL:
        return vicinal_number(name, vc_get_number_field(parts, field));
    case VICINAL_OPTION_NEIGHBOURS: {
        const double fraction = vc_get_number_field(parts, option->second);
        return fraction > 0 ? vicinal_number(name, fraction) : vicinal_integer(name, value);
    }
    case VICINAL_OPTION_CHOICE: {
        const char *choice = choice_of(option, value);
        const bool is_null = may_be_null && (!strcmp(choice, "none") || !strcmp(choice, "auto"));
        return vicinal_text(name, is_null ? NULL : choice);
    }
    case VICINAL_OPTION_INTEGERS:
        return vicinal_values(
            name, VICINAL_KIND_INTEGER,
            vc_tree_copy(tree, vc_get_pointer_field(parts, option->second), value, sizeof(int64_t)),
            value);
    case VICINAL_OPTION_NUMBERS:
        return vicinal_values(
            name, VICINAL_KIND_NUMBER,
            vc_tree_copy(tree, vc_get_pointer_field(parts, option->second), value, sizeof(double)),
            value);
    case VICINAL_OPTION_COLUMNS:
        return echo_columns(tree, name, vc_get_pointer_field(parts, option->second), value);
    default:
        if (option->info.choices && vc_get_field(parts, option->flag))
            return vicinal_text(name, option->info.choices[0]);
        return may_be_null && value == 0 ? vc_null(name) : vicinal_integer(name, value);
    }
}

void vc_echo_options(vc_builder *options, const vc_parts *parts, vc_uses uses) {
    for (const vc_option *option = vc_options; option->info.name; option++)
        if (option->echo != VC_SILENT && vc_takes(uses, option) &&
            (option->echo != VC_ECHOED_IF_SET || vc_get_field(parts, vc_field_of(option))))
            vc_push(options, echo_option(options->tree, parts, option));
}

/* A warning's place counts from the host's base already, and a tree is built from 0. */
static void push_place(vc_builder *record, const char *name, int64_t place, int64_t base) {
    if (place >= 0)
        vc_push(record, vc_as_places(vicinal_integer(name, place - base)));
}

vicinal_value vc_list_warnings(vc_tree *tree, const vc_warnings *warnings) {
    const int64_t base = warnings->naming.index_base;
    vc_builder list = {.tree = tree};
    for (int i = 0; i < vc_count_warnings(warnings); i++) {
        const vicinal_warning warning = vc_warning_at(warnings, i);
        vc_builder record = {.tree = tree};
        vc_push(&record, vicinal_text("name", warning.name));
        vc_push(&record, vicinal_text("message", vc_tree_text(tree, warning.message)));
        if (*warning.place.variable)
            vc_push(&record, vicinal_text("variable", vc_tree_text(tree, warning.place.variable)));
        push_place(&record, "chunk", warning.place.chunk, base);
        push_place(&record, "row", warning.place.row, base);
        push_place(&record, "column", warning.place.column, base);
        vc_push(&record, vicinal_integer("chunks", warning.chunks));
        vc_push(&list, vc_finish(&record, NULL, VICINAL_KIND_RECORD));
    }
    return vc_finish(&list, "warnings", VICINAL_KIND_LIST);
}
