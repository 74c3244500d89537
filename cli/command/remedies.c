#include "command/remedies.h"

#include "arguments/grammar.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const char NAME_LETTERS[] = "abcdefghijklmnopqrstuvwxyz_";

/* Words such as "missing" are plain English too, and name an option only after "set". */
static bool is_used_as_name(const char *word, const char *text_before) {
    const size_t length = strlen(text_before);
    if (length > 0 && text_before[length - 1] != ' ')
        return false;
    return strchr(word, '_') || (length >= 4 && strcmp(text_before + length - 4, "set ") == 0);
}

static bool is_column_name(const char *word, const struct columns *columns) {
    for (size_t i = 0; i < columns->count; i++)
        if (column_name(columns, i) && strcmp(column_name(columns, i), word) == 0)
            return true;
    return false;
}

char *with_flags(const char *message, const struct settings *settings,
                 const struct columns *columns) {
    char *text = format_text("%s", "");
    for (size_t length; *message; message += length) {
        length = strspn(message, NAME_LETTERS);
        length = length ? length : strcspn(message, NAME_LETTERS);
        char *word = format_text("%.*s", (int)length, message);
        const bool may_be_option = is_used_as_name(word, text) && !is_column_name(word, columns);
        const struct flag flag = flag_of(word);
        const char *spelling = !may_be_option ? word
                               : strcmp(word, "axes_named") == 0
                                   ? "--axes for a .npy file, or --as-given"
                               : argument(settings, word).name ? flag.text
                                                               : word;
        char *longer = format_text("%s%s", text, spelling);
        free(word);
        free(text);
        text = longer;
    }
    return text;
}
