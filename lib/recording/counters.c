/* A column that only numbers, times or groups the rows would be a channel with links to all that
 * drifts. */
#include "base/text.h"
#include "points/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Whether the first `length` letters of the name are one of the words, whatever their case. */
static bool is_among(const char *words, const char *name, size_t length) {
    enum { LONGEST_WORD = 16 };
    char word[LONGEST_WORD + sizeof "  "];
    if (length > LONGEST_WORD)
        return false;
    (void)snprintf(word, sizeof word, " %.*s ", (int)length, name);
    return vc_contains(words, word);
}

/* A unit may follow a time's name, as in "Time (s)". Only a word for a label may follow that of a
 * trial or a subject, since "Trial type" and "Subject 1" are channels. */
static vicinal_column_role role_named(const char *name) {
    const size_t before_unit = strcspn(name, " ([");
    if (is_among(" time times time_s time_ms timestamp date year ", name, before_unit))
        return VICINAL_COLUMN_TIME;
    if (is_among(" index unnamed: sample t ", name, before_unit))
        return VICINAL_COLUMN_COUNTER;
    const size_t first_word = strcspn(name, " _.");
    const char *rest = name + first_word + (name[first_word] != '\0');
    if (*rest && !is_among(" id no nr number ", rest, strlen(rest)))
        return VICINAL_COLUMN_CHANNEL;
    return is_among(" trial trials epoch epochs ", name, first_word)      ? VICINAL_COLUMN_TRIAL
           : is_among(" subject subjects participant ", name, first_word) ? VICINAL_COLUMN_SUBJECT
                                                                          : VICINAL_COLUMN_CHANNEL;
}

/* A time may start anew with each trial. Numbers that go up and down are a measurement, such as a
 * reaction time. Where each row is a trial, their labels only count the rows. */
static vicinal_column_role role_shown(vicinal_column_role named, const vicinal_array *values) {
    int64_t forward = 0;
    int64_t backward = 0;
    for (int64_t row = 1; row < values->rows; row++) {
        forward += vc_value_at(values, row, 0) > vc_value_at(values, row - 1, 0);
        backward += vc_value_at(values, row, 0) < vc_value_at(values, row - 1, 0);
    }
    const bool groups_rows = named >= VICINAL_COLUMN_TRIAL;
    if (groups_rows && 2 * (forward + backward + 1) <= values->rows)
        return named;
    const bool runs_one_way =
        forward != backward && 4 * llabs(forward - backward) >= 3 * (forward + backward);
    return !runs_one_way ? VICINAL_COLUMN_CHANNEL : groups_rows ? VICINAL_COLUMN_COUNTER : named;
}

vicinal_column_role vicinal_role_of_column(const char *name, const vicinal_array *values) {
    vc_error error = {0};
    const vicinal_column_role named = name ? role_named(name) : VICINAL_COLUMN_CHANNEL;
    if (named == VICINAL_COLUMN_CHANNEL || !values)
        return named;
    return vc_check_array(values, name, &error) ? role_shown(named, values)
                                                : VICINAL_COLUMN_CHANNEL;
}
