#include "arguments/names.h"

#include "base/memory.h"

#include <string.h>

const char *name_of(const struct choice *choices, int64_t value) {
    for (; choices->name; choices++)
        if (choices->value == value)
            return choices->name;
    return "unknown";
}

const vicinal_option_info *common_option(const char *name) {
    for (int64_t command = 0;; command++) {
        const char *command_name = vicinal_command_at(command)->name;
        for (int64_t i = 0; vicinal_option_at(command_name, i); i++)
            if (strcmp(vicinal_option_at(command_name, i)->name, name) == 0)
                return vicinal_option_at(command_name, i);
    }
}

struct choice_list library_choices(const char *option) {
    const vicinal_option_info *info = common_option(option);
    struct choice_list list = {0};
    for (size_t i = 0; i + 1 < COUNT_OF(list.choices) && info->choices[i]; i++)
        list.choices[i] = (struct choice){info->choices[i], info->least + (int64_t)i};
    return list;
}

const char *library_name_of(const char *option, int64_t value) {
    const struct choice_list list = library_choices(option);
    return name_of(list.choices, value);
}
