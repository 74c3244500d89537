#include "arguments/settings.h"

#include <stdlib.h>
#include <string.h>

bool takes_radii(struct command command) {
    return command.kind == SEARCH && strcmp(command.info->arrays[1], "radii") == 0;
}

bool takes_conditions(struct command command) {
    return is_study(command) && command.info->required_arrays == 2;
}

bool takes_groups(struct command command) {
    return is_study(command) && command.info->arrays[1] && !takes_conditions(command);
}

void settings_free(struct settings *settings) {
    free((void *)settings->files);
    for (size_t i = 0; i < settings->argument_count; i++)
        free((void *)settings->arguments[i].data);
}

vicinal_value argument(const struct settings *settings, const char *name) {
    for (size_t i = 0; i < settings->argument_count; i++)
        if (strcmp(settings->arguments[i].name, name) == 0)
            return settings->arguments[i];
    return (vicinal_value){0};
}

void set_argument(struct settings *settings, vicinal_value value) {
    for (size_t i = 0; i < settings->argument_count; i++)
        if (strcmp(settings->arguments[i].name, value.name) == 0)
            settings->arguments[i] = value;
}

static int64_t number_of_choice(const struct settings *settings, const char *option) {
    const char *given = argument(settings, option).text;
    const struct choice_list list = library_choices(option);
    for (const struct choice *choice = list.choices; given && choice->name; choice++)
        if (strcmp(choice->name, given) == 0)
            return choice->value;
    return 0;
}

vicinal_options options_of(const struct settings *settings) {
    return (vicinal_options){.size = sizeof(vicinal_options),
                             .flags = argument(settings, "validate").integer ? VICINAL_VALIDATE : 0,
                             .precision = (uint32_t)number_of_choice(settings, "precision"),
                             .method = (uint32_t)number_of_choice(settings, "method"),
                             .device = argument(settings, "device").text};
}
