#include "command/long_table.h"

#include "base/label.h"
#include "base/memory.h"
#include "base/number.h"
#include "time/counters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum key { TRIAL, SUBJECT, KEYS };

static const char *const OPTIONS[KEYS] = {"--trial-column", "--subject-column"};

/* The place of each key among the chosen columns. */
typedef size_t key_places[KEYS];
static const size_t ABSENT = SIZE_MAX;

struct row {
    double labels[KEYS]; /* their codes; 0 for a key that is not given */
    size_t index;        /* in the table as it was read */
    bool begins_trial;   /* by a column that was found by its name */
    size_t kept_label;   /* the place of its subject's text among the table's labels */
    size_t firsts[KEYS]; /* the index of the first row of its trial, and of its subject */
};

/* ---- Labels ---- */

static double value_at(const struct table *table, size_t row, size_t place) {
    const size_t index = row * table->selection.count + place;
    return table->type == VICINAL_FLOAT32 ? ((const float *)table->values)[index]
                                          : ((const double *)table->values)[index];
}

/* A row whose label is missing continues the one above it, as in a sheet with merged cells. */
static bool read_labels(struct row *rows, const struct table *table, enum key key, size_t place) {
    if (place == ABSENT)
        return true;
    if (isnan(value_at(table, 0, place)))
        return FAIL("the first row has no label in the column of the %s",
                    key == TRIAL ? "trials" : "subjects");
    for (size_t i = 0; i < (size_t)table->rows; i++) {
        const double label = value_at(table, i, place);
        rows[i].labels[key] = isnan(label) ? rows[i - 1].labels[key] : label;
        if (key == SUBJECT && i > 0)
            rows[i].kept_label =
                rows[i - 1].kept_label + (rows[i].labels[key] != rows[i - 1].labels[key]);
    }
    return true;
}

static void mark_new_labels(struct row *rows, const struct table *table, size_t place) {
    double label = NAN;
    for (size_t i = 0; i < (size_t)table->rows; i++) {
        const double value = value_at(table, i, place);
        rows[i].begins_trial |= value < label || value > label;
        label = isnan(value) ? label : value;
    }
}

/* The labels are numbers in a .npy file, and in a column that was found by its name. */
static char *label_of_subject(const struct texts *texts, const struct row *row) {
    return format_text("%s", texts->count ? texts->items[row->kept_label]
                                          : format_number(row->labels[SUBJECT]).text);
}

/* ---- The order of the rows ---- */

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_labels(const void *a, const void *b) {
    const struct row *first = a, *second = b;
    for (int key = SUBJECT; key >= TRIAL; key--)
        if (first->labels[key] != second->labels[key])
            return COMPARE(first->labels[key], second->labels[key]);
    return COMPARE(first->index, second->index);
}

static int compare_appearances(const void *a, const void *b) {
    const struct row *first = a, *second = b;
    for (int key = SUBJECT; key >= TRIAL; key--)
        if (first->firsts[key] != second->firsts[key])
            return COMPARE(first->firsts[key], second->firsts[key]);
    return COMPARE(first->index, second->index);
}

static bool have_same_labels(const struct row *first, const struct row *second) {
    return first->labels[TRIAL] == second->labels[TRIAL] &&
           first->labels[SUBJECT] == second->labels[SUBJECT];
}

/* The labels then change at most rows, as in a table that is sorted by time. */
static bool are_trials_interleaved(const struct row *rows, size_t count) {
    size_t changes = 0;
    for (size_t i = 1; i < count; i++)
        changes += !have_same_labels(&rows[i - 1], &rows[i]);
    return 2 * changes > count;
}

/* Unless the trials are interleaved, one ends where a label changes, since a later block may use
 * the same labels again. */
static void sort_rows(struct row *rows, size_t count, bool are_interleaved) {
    qsort(rows, count, sizeof *rows, compare_labels);
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t first_of_subject = rows[start].index;
        for (; end < count && rows[end].labels[SUBJECT] == rows[start].labels[SUBJECT]; end++)
            first_of_subject =
                rows[end].index < first_of_subject ? rows[end].index : first_of_subject;
        for (size_t i = start; i < end; i++) {
            const bool continues = i > start && have_same_labels(&rows[i - 1], &rows[i]) &&
                                   (are_interleaved || (rows[i].index == rows[i - 1].index + 1 &&
                                                        !rows[i].begins_trial));
            rows[i].firsts[TRIAL] = continues ? rows[i - 1].firsts[TRIAL] : rows[i].index;
            rows[i].firsts[SUBJECT] = first_of_subject;
        }
    }
    qsort(rows, count, sizeof *rows, compare_appearances);
}

/* `subject_labels` is NULL without a column of subjects. */
static void list_parts(struct long_table *parts, const struct row *rows, int64_t row_count,
                       const struct labels *subject_labels) {
    const bool has_subjects = subject_labels;
    size_t capacities[KEYS] = {0};
    for (int64_t i = 0; i < row_count; i++) {
        if (has_subjects && (i == 0 || rows[i].firsts[SUBJECT] != rows[i - 1].firsts[SUBJECT])) {
            parts->subjects = reserve(parts->subjects, &capacities[SUBJECT],
                                      (size_t)parts->subject_count + 1, sizeof *parts->subjects);
            parts->subjects[parts->subject_count++] =
                (struct subject){label_of_subject(&subject_labels->texts, &rows[i]), i,
                                 .first_trial = parts->trial_count};
        }
        if (i == 0 || rows[i].firsts[TRIAL] != rows[i - 1].firsts[TRIAL]) {
            parts->trial_lengths =
                reserve(parts->trial_lengths, &capacities[TRIAL], (size_t)parts->trial_count + 1,
                        sizeof *parts->trial_lengths);
            parts->trial_lengths[parts->trial_count++] = 0;
        }
        parts->trial_lengths[parts->trial_count - 1]++;
        if (has_subjects) {
            struct subject *subject = &parts->subjects[parts->subject_count - 1];
            subject->rows++;
            subject->trials = parts->trial_count - subject->first_trial;
        }
    }
}

/* ---- The table without its keys ---- */

/* Where all columns are taken by default, the keys are none of them. Returns the places that stay.
 */
static size_t *drop_keys(struct selection *chosen, size_t list_count, const key_places keys,
                         bool takes_all) {
    size_t key_columns[KEYS];
    for (int key = TRIAL; key < KEYS; key++)
        key_columns[key] = takes_all && keys[key] != ABSENT ? chosen->columns[keys[key]] : ABSENT;
    size_t *places = allocate(chosen->count, sizeof *places);
    size_t kept = 0;
    for (size_t place = 0; place < chosen->starts[list_count]; place++) {
        const size_t column = chosen->columns[place];
        if (column == key_columns[TRIAL] || column == key_columns[SUBJECT])
            continue;
        chosen->columns[kept] = column;
        places[kept++] = place;
    }
    chosen->count = chosen->starts[list_count] = kept;
    return places;
}

static void rearrange(struct table *table, const struct row *rows, const size_t *places,
                      size_t old_width) {
    const size_t size = table->type == VICINAL_FLOAT32 ? sizeof(float) : sizeof(double);
    const size_t count = (size_t)table->rows, width = table->selection.count;
    char *values = allocate(count * width, size);
    struct row_time *times = table->times.rows ? allocate(count, sizeof *times) : NULL;
    for (size_t i = 0; i < count; i++) {
        const char *row = (const char *)table->values + rows[i].index * old_width * size;
        for (size_t j = 0; j < width; j++)
            memcpy(values + (i * width + j) * size, row + places[j] * size, size);
        if (times)
            times[i] = table->times.rows[rows[i].index];
    }
    free(table->values);
    free(table->times.rows);
    table->values = values;
    table->times.rows = times;
}

static bool divide(struct long_table *parts, struct table *table,
                   const struct table_request *request, const key_places keys,
                   const struct labels *subject_labels, bool finds_keys) {
    struct row *rows = allocate((size_t)table->rows, sizeof *rows);
    for (size_t i = 0; i < (size_t)table->rows; i++)
        rows[i].index = i;
    for (size_t place = 0; finds_keys && place < table->selection.starts[1]; place++)
        if (role_of_column(table, place) >= VICINAL_COLUMN_TRIAL)
            mark_new_labels(rows, table, place);
    const bool ok = read_labels(rows, table, TRIAL, keys[TRIAL]) &&
                    read_labels(rows, table, SUBJECT, keys[SUBJECT]);
    if (ok) {
        const bool are_interleaved = are_trials_interleaved(rows, (size_t)table->rows);
        table->times.is_certain = are_interleaved; /* The rows may be in no order at all. */
        sort_rows(rows, (size_t)table->rows, are_interleaved);
        list_parts(parts, rows, table->rows, keys[SUBJECT] != ABSENT ? subject_labels : NULL);
        const size_t old_width = table->selection.count;
        size_t *places =
            drop_keys(&table->selection, request->list_count, keys, !request->lists[0]);
        rearrange(table, rows, places, old_width);
        free(places);
    }
    free(rows);
    return ok &&
           (table->selection.count > 0 || FAIL("%s has no column of values", request->path)) &&
           (parts->trial_count < table->rows ||
            FAIL("%s: no two rows have the same label, so each would be a trial; %s names the "
                 "column that says to which one a row belongs",
                 request->path, OPTIONS[keys[TRIAL] != ABSENT ? TRIAL : SUBJECT]));
}

/* ---- Finding the keys ---- */

/* The keys that options name are read as further lists of columns, the subject's last. */
static bool read_with_keys(struct table *table, key_places places, struct labels *subject_labels,
                           const struct settings *settings, struct table_request request) {
    const char *const names[KEYS] = {settings->trial_column, settings->subject_column};
    const char *lists[MAX_LISTS + KEYS];
    size_t list = request.list_count;
    memcpy((void *)lists, (const void *)request.lists, list * sizeof *lists);
    request.lists = lists;
    char *discrete = NULL; /* A key holds labels, as a discrete column does. */
    for (int key = TRIAL; key < KEYS; key++) {
        if (!names[key])
            continue;
        lists[request.list_count++] = names[key];
        const char *others = request.format.discrete;
        char *longer = format_text("%s%s%s", others ? others : "", others ? "," : "", names[key]);
        free(discrete);
        request.format.discrete = discrete = longer;
    }
    request.format.labels = names[SUBJECT] ? subject_labels : NULL;
    bool ok = table_read(table, &request);
    free(discrete);
    for (int key = TRIAL; ok && key < KEYS; key++)
        if (names[key]) {
            places[key] = table->selection.starts[list++];
            ok = table->selection.starts[list] == places[key] + 1 ||
                 FAIL("%s takes one column", OPTIONS[key]);
        }
    return ok;
}

/* In a table that is sorted by time, the first label soon returns, and two rows share a time. */
static bool goes_round_at_each_time(const struct table *table, size_t place) {
    const struct row_time *times = table->times.rows;
    size_t row = 1;
    while (row < (size_t)table->rows && value_at(table, row, place) != value_at(table, 0, place))
        row++;
    bool share_time = false;
    for (int order = 0; times && table->rows > 1 && order < DATE_ORDERS; order++)
        share_time |= times[0].date.seconds[order] == times[1].date.seconds[order];
    return row > 1 && row < (size_t)table->rows && share_time;
}

/* An estimate is not made for each subject unasked, so there the subjects only end trials. */
static void find_keys_by_name(key_places places, const struct table *table,
                              const struct settings *settings) {
    for (size_t place = 0; place < table->selection.starts[1]; place++) {
        const size_t column = table->selection.columns[place];
        const vicinal_column_role named =
            vicinal_role_of_column(column_name(&table->columns, column), NULL);
        const enum key key =
            named == VICINAL_COLUMN_SUBJECT && settings->command.kind == ANALYSIS ? SUBJECT : TRIAL;
        if (named < VICINAL_COLUMN_TRIAL || places[key] != ABSENT || table->is_discrete[column] ||
            (role_of_column(table, place) != named && !goes_round_at_each_time(table, place)))
            continue;
        places[key] = place;
        say_note("%s: column %zu is taken as %s, and is no channel; --columns 0- keeps it",
                 settings->file, column, OPTIONS[key]);
    }
}

bool long_table_read(struct long_table *parts, struct table *table, const struct settings *settings,
                     struct table_request request) {
    const vicinal_value trials = argument(settings, "trials");
    const bool finds_keys = settings->command.kind >= ESTIMATE && request.list_count == 1 &&
                            !request.lists[0] && trials.name && !trials.kind &&
                            !argument(settings, "chunks").kind &&
                            !argument(settings, "as_given").integer;
    key_places places = {ABSENT, ABSENT};
    struct labels labels = {0};
    bool ok = read_with_keys(table, places, &labels, settings, request);
    if (ok && finds_keys)
        find_keys_by_name(places, table, settings);
    if (ok && (places[TRIAL] != ABSENT || places[SUBJECT] != ABSENT))
        ok = divide(parts, table, &request, places, &labels, finds_keys);
    texts_free(&labels.texts);
    return ok;
}

void long_table_free(struct long_table *parts) {
    for (int64_t i = 0; i < parts->subject_count; i++)
        free(parts->subjects[i].label);
    free(parts->subjects);
    free(parts->trial_lengths);
}
