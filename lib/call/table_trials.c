#include "call/table_trials.h"

#include "points/variables.h"

#include <math.h>

bool vc_are_interleaved(const vicinal_array *labels, const double *times) {
    int64_t row = 1;
    while (row < labels->rows && vc_value_at(labels, row, 0) != vc_value_at(labels, 0, 0))
        row++;
    return row > 1 && row < labels->rows && times[0] == times[1];
}

/* A row whose label is missing continues the one above it. */
static void mark_new_labels(bool *begins_trial, const vicinal_array *data, int64_t column) {
    double label = NAN;
    for (int64_t row = 0; row < data->rows; row++) {
        const double value = vc_value_at(data, row, column);
        begins_trial[row] |= value < label || value > label;
        label = isnan(value) ? label : value;
    }
}

/* Returns false if the lengths do not fit the rows. */
static bool mark_lengths(bool *begins_trial, const vicinal_value *lengths, int64_t rows) {
    int64_t start = 0;
    for (int64_t i = 0; vc_is_well_formed(lengths) && i < vc_length(lengths); i++) {
        const vicinal_value entry = vc_element(lengths, i);
        int64_t length;
        if (!vc_as_integer(&entry, true, &length) || length < 1 || length > rows - start)
            return false;
        begins_trial[start] = true;
        start += length;
    }
    return start == rows;
}

vicinal_value vc_divide_table(const vicinal_value *table, const vicinal_array *data,
                              const vc_builder *keys) {
    const int64_t rows = data->rows;
    const vicinal_value *own_trials = vicinal_find(table, "trials");
    bool *begins_trial = vc_tree_allocate(keys->tree, rows, sizeof *begins_trial);
    if (!begins_trial)
        return vc_null("trials");
    if (vc_is_set(own_trials) && !mark_lengths(begins_trial, own_trials, rows))
        return *own_trials; /* The command takes them as they are, or refuses them. */
    for (int64_t i = 0; i < keys->count; i++)
        mark_new_labels(begins_trial, data, keys->members[i].integer);
    vc_builder lengths = {.tree = keys->tree};
    for (int64_t start = 0, row = 1; row <= rows; row++)
        if (row == rows || begins_trial[row]) {
            vc_push(&lengths, vicinal_integer(NULL, row - start));
            start = row;
        }
    if (2 * lengths.count > rows)
        vc_record_error(keys->tree->error, VICINAL_BAD_DATA,
                        "the label of the trial or the subject changes at most rows; sort the rows "
                        "by it, or leave its column out if each row is a trial");
    return vc_finish(&lengths, "trials", VICINAL_KIND_LIST);
}
