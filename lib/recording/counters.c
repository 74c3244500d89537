/* A column that only numbers or times the rows would be a channel with links to all that drifts. */
#include "base/text.h"
#include "points/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char TIME_NAMES[] = " time times time_s time_ms timestamp date year ";
static const char COUNTER_NAMES[] = " index unnamed: sample t ";

/* A unit may follow the name, as in "Time (s)". */
static bool is_named_among(const char *name, const char *names) {
    enum { LONGEST_NAME = 16 };
    const size_t length = strcspn(name, " ([");
    char word[LONGEST_NAME + sizeof "  "];
    if (length > LONGEST_NAME)
        return false;
    (void)snprintf(word, sizeof word, " %.*s ", (int)length, name);
    return vc_contains(names, word);
}

/* A time may start anew with each trial. Numbers that go up and down are a measurement, such as a
 * reaction time. */
static bool runs_one_way(const vicinal_array *values) {
    int64_t forward = 0;
    int64_t backward = 0;
    for (int64_t row = 1; row < values->rows; row++) {
        forward += vc_value_at(values, row, 0) > vc_value_at(values, row - 1, 0);
        backward += vc_value_at(values, row, 0) < vc_value_at(values, row - 1, 0);
    }
    return forward != backward && 4 * llabs(forward - backward) >= 3 * (forward + backward);
}

vicinal_column_role vicinal_role_of_column(const char *name, const vicinal_array *values) {
    vc_error error = {0};
    const bool is_time = name && is_named_among(name, TIME_NAMES);
    if (!(is_time || (name && is_named_among(name, COUNTER_NAMES))) ||
        (values && !(vc_check_array(values, name, &error) && runs_one_way(values))))
        return VICINAL_COLUMN_CHANNEL;
    return is_time ? VICINAL_COLUMN_TIME : VICINAL_COLUMN_COUNTER;
}
