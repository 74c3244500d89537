/* A column that only numbers, times or groups the rows would be a channel with links to all that
 * drifts. */
#include "base/size.h"
#include "base/text.h"
#include "points/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const NAMES_OF_ROLES[] = {
    [VICINAL_COLUMN_COUNTER] = " index unnamed: sample t ",
    [VICINAL_COLUMN_TIME] = " time times time_s time_ms timestamp date year ",
    [VICINAL_COLUMN_TRIAL] = " trial trials trial_id epoch epochs epoch_id ",
    [VICINAL_COLUMN_SUBJECT] = " subject subjects subject_id participant participant_id "};

/* A unit may follow the name, as in "Time (s)". */
static vicinal_column_role role_named(const char *name) {
    enum { LONGEST_NAME = 16 };
    const size_t length = strcspn(name, " ([");
    char word[LONGEST_NAME + sizeof "  "];
    if (length > LONGEST_NAME)
        return VICINAL_COLUMN_CHANNEL;
    (void)snprintf(word, sizeof word, " %.*s ", (int)length, name);
    for (int role = VICINAL_COLUMN_COUNTER; role < VC_LENGTH(NAMES_OF_ROLES); role++)
        if (vc_contains(NAMES_OF_ROLES[role], word))
            return (vicinal_column_role)role;
    return VICINAL_COLUMN_CHANNEL;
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
