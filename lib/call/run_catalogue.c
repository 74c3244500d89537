/* The devices and the options as tables, for the bindings to show. */
#include "base/size.h"
#include "base/text.h"
#include "call/commands.h"

#include <stdlib.h>
#include <string.h>

/* Pushes a record of equally long columns, from cells that lie row after row. The first row is
 * only a model, which gives the columns their names and kinds. */
static void push_table(vc_builder *result, vc_builder *cells, int64_t width) {
    vc_builder columns = {.tree = result->tree};
    for (int64_t i = 0; i < width && vc_ok(result->tree->error); i++) {
        const vicinal_value column = vc_new_vector(
            result->tree, cells->members[i].name, cells->members[i].kind, cells->count / width - 1);
        for (int64_t row = 0; row < column.shape[0]; row++)
            vc_set_element(&column, row, &cells->members[(row + 1) * width + i]);
        vc_push(&columns, column);
    }
    free(cells->members);
    vc_push(result, vc_finish(&columns, "table", VICINAL_KIND_RECORD));
}

static vicinal_value copy_text(vc_tree *tree, const char *name, const char *text) {
    return vicinal_text(name, vc_tree_text(tree, text ? text : ""));
}

static void push_device(vc_builder *cells, int64_t index, const vicinal_device *device) {
    char number[24] = "";
    vc_append(number, sizeof number, "%d", (int)index);
    vc_push(cells, copy_text(cells->tree, "device", number)); /* as the option takes it */
    vc_push(cells, copy_text(cells->tree, "name", device->name));
    vc_push(cells, copy_text(cells->tree, "platform", device->platform));
    vc_push(cells, vicinal_boolean("gpu", (device->flags & VICINAL_DEVICE_GPU) != 0));
    vc_push(cells, vicinal_boolean("float64", (device->flags & VICINAL_DEVICE_FLOAT64) != 0));
    vc_push(cells, vicinal_number("memory_bytes", (double)device->memory_bytes));
}

static void list_devices(vc_named_call *call, vc_builder *result) {
    vicinal_device device = {.size = sizeof device};
    int64_t count = 0;
    if (vicinal_count_devices(call->context, &count) != VICINAL_OK)
        return;
    vc_builder cells = {.tree = result->tree};
    push_device(&cells, 0, &device);
    const int64_t width = cells.count;
    for (int64_t i = 0; i < count && vc_ok(result->tree->error); i++)
        if (vicinal_describe_device(call->context, i, &device) == VICINAL_OK)
            push_device(&cells, i, &device);
    push_table(result, &cells, width);
    vc_push(result, copy_text(result->tree, "notes", vicinal_device_notes(call->context)));
}

static void push_option(vc_builder *cells, const char *command, const vicinal_option_info *option) {
    char help[256] = "";
    vc_append(help, sizeof help, "%s", option->help);
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        vc_append(help, sizeof help, "%s'%s'",
                  choice > option->choices                ? ", "
                  : option->type == VICINAL_OPTION_CHOICE ? ": "
                                                          : ", or ",
                  *choice);
    vc_push(cells, vicinal_text("command", command));
    vc_push(cells, vicinal_text("option", option->name));
    vc_push(cells, copy_text(cells->tree, "meaning", help));
    vc_push(cells, copy_text(cells->tree, "default", option->by_default));
}

static void list_options(vc_named_call *call, vc_builder *result) {
    (void)call;
    vc_builder cells = {.tree = result->tree};
    push_option(&cells, "", &vc_options[0].info);
    const int64_t width = cells.count;
    const vicinal_command_info *command;
    const vicinal_option_info *option;
    for (int64_t i = 0; (command = vicinal_command_at(i)); i++)
        for (int64_t j = 0; (option = vicinal_option_at(command->name, j)); j++)
            if (!(option->flags & VICINAL_FOR_PROGRAMS))
                push_option(&cells, command->name, option);
    push_table(result, &cells, width);
}

const vc_named_command *vc_find_catalogue(const char *name) {
    static const char *const no_arrays[] = {NULL};
    static const vc_named_command catalogues[] = {
        {{"devices", .arrays = no_arrays}, .run = list_devices},
        {{"options", .arrays = no_arrays}, .run = list_options}};
    for (int i = 0; name && i < VC_LENGTH(catalogues); i++)
        if (strcmp(catalogues[i].info.name, name) == 0)
            return &catalogues[i];
    return NULL;
}
