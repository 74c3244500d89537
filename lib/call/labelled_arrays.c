#include "call/labelled_arrays.h"

#include <math.h>
#include <string.h>

/* A rate that was found from rounded times is a little off. */
static const double RATE_TOLERANCE = 2e-3;

typedef struct unlabelling {
    const vc_named_call *call;
    const vicinal_value *given;
    vc_builder arguments;
    vc_builder discrete;    /* the columns of classes that the records name */
    int64_t columns_before; /* in the arrays that are done */
    /* The first record that has each of these, with which the others must agree. */
    const vicinal_value *with_trials, *with_times, *with_rate, *with_start;
} unlabelling;

static bool is_record(const vicinal_value *value) {
    return value && value->kind == VICINAL_KIND_RECORD && vc_is_well_formed(value);
}

static bool is_label(const vicinal_value *member) {
    return member->name && strcmp(member->name, "data") != 0 && vc_is_set(member) &&
           vc_is_well_formed(member);
}

/* NULL unless the record has such a member that is set. */
static const vicinal_value *find_label(const vicinal_value *record, const char *name) {
    const vicinal_value *member = vicinal_find(record, name);
    return member && is_label(member) ? member : NULL;
}

static const char *find_text(const vicinal_value *record, const char *name) {
    return vc_text_of(find_label(record, name));
}

/* What messages call the record. */
static const char *name_of(const vicinal_value *record) {
    const char *name = find_text(record, "name");
    name = name && *name ? name : record->name;
    return name && *name ? name : "a recording";
}

/* NULL if there is none of that name. */
static vicinal_value *find_argument(const unlabelling *work, const char *name) {
    const vicinal_value all =
        vicinal_values(NULL, VICINAL_KIND_RECORD, work->arguments.members, work->arguments.count);
    return (vicinal_value *)vicinal_find(&all, name);
}

static void set_argument(unlabelling *work, vicinal_value value) {
    vicinal_value *old = find_argument(work, value.name);
    if (old)
        *old = value;
    else
        vc_push(&work->arguments, value);
}

/* NaN for an entry that is no number. */
static double number_at(const vicinal_value *list, int64_t index) {
    const vicinal_value entry = vc_element(list, index);
    double number;
    return vc_as_number(&entry, &number) ? number : NAN;
}

/* NaN unless the record has one number of that name. */
static double find_number(const vicinal_value *record, const char *name) {
    const vicinal_value *label = find_label(record, name);
    return label && vc_length(label) == 1 ? number_at(label, 0) : NAN;
}

static bool differ(const vicinal_value *first, const vicinal_value *second, double tolerance) {
    for (int64_t i = 0; i < vc_length(first) && i < vc_length(second); i++)
        if (fabs(number_at(first, i) - number_at(second, i)) > tolerance)
            return true;
    return vc_length(first) != vc_length(second);
}

static void take_trials(unlabelling *work, const vicinal_value *record,
                        const vicinal_value *trials) {
    vc_error *error = work->arguments.tree->error;
    if (trials->axes > 0 && vc_length(trials) == 1)
        return; /* one trial is no division, so the caller may still make one */
    if (vc_is_set(vicinal_find(work->given, "trials")))
        vc_record_error_at(error, VICINAL_BAD_ARGUMENT, vc_at_option("trials"),
                           "trials is given, but %s has trials already", record->name);
    else if (!work->with_trials)
        work->with_trials = record;
    else if (differ(vicinal_find(work->with_trials, "trials"), trials, 0))
        vc_record_error(error, VICINAL_BAD_ARGUMENT,
                        "%s and %s must have as many trials, of the same lengths",
                        work->with_trials->name, record->name);
    set_argument(work, *trials);
}

/* Rows are paired by their places, so series that begin at different times would be shifted. */
static void check_same_times(unlabelling *work, const vicinal_value *record,
                             const vicinal_value *times) {
    if (!work->with_times)
        work->with_times = record;
    const vicinal_value *first = vicinal_find(work->with_times, "times");
    if (vc_length(first) > 1 && vc_length(first) == vc_length(times) &&
        differ(first, times, fabs(number_at(first, 1) - number_at(first, 0)) / 2))
        vc_record_error(work->arguments.tree->error, VICINAL_BAD_DATA,
                        "%s and %s have different times; cut both to the times that they share, or "
                        "give plain numbers to pair the rows as they are",
                        name_of(work->with_times), name_of(record));
}

/* Lags are in samples, and so would be other times in each. */
static void check_same_rate(unlabelling *work, const vicinal_value *record) {
    const double rate = find_number(record, "rate");
    if (isnan(rate))
        return;
    if (!work->with_rate)
        work->with_rate = record;
    const double first = find_number(work->with_rate, "rate");
    if (fabs(rate - first) > RATE_TOLERANCE * fabs(first))
        vc_record_error(
            work->arguments.tree->error, VICINAL_BAD_DATA,
            "%.80s has %g samples a second, but %.80s has %g; resample them to one rate",
            name_of(record), rate, name_of(work->with_rate), first);
}

/* Returns the time at which a trial begins that does not begin with the first, or else NaN. */
static double find_other_start(const vicinal_value *record) {
    const vicinal_value *times = find_label(record, "times");
    const vicinal_value *trials = find_label(record, "trials");
    int64_t row = 0;
    for (int64_t i = 0; times && trials && i < vc_length(trials) && row + 1 < vc_length(times);
         i++) {
        const double start = number_at(times, row);
        if (fabs(start - number_at(times, 0)) > fabs(number_at(times, row + 1) - start) / 2)
            return start;
        row += (int64_t)fmin(fmax(number_at(trials, i), 0), VICINAL_MAX_CHUNK_ROWS);
    }
    return NAN;
}

/* Counts the first time in steps, which the rate turns into seconds whatever the times' unit is.
 * Returns NaN unless the times start anew, as those from a stimulus do with each trial. */
static double start_in_steps(const vicinal_value *times) {
    int64_t last = 0;
    while (last + 1 < vc_length(times) && number_at(times, last + 1) >= number_at(times, last))
        last++;
    const double first = number_at(times, 0);
    return last + 1 < vc_length(times) ? first * (double)last / (number_at(times, last) - first)
                                       : NAN;
}

/* A window is the same samples of each trial, which must therefore begin at the same time. */
static void take_start_of_windows(unlabelling *work, const vicinal_value *record) {
    const vicinal_value *times = find_label(record, "times");
    if (!times || vc_length(times) == 0 || vc_is_set(vicinal_find(work->given, "start_time")))
        return;
    const double other = find_other_start(record);
    if (!isnan(other))
        vc_record_error(work->arguments.tree->error, VICINAL_BAD_DATA,
                        "the trials begin at different times, such as %g and %g; cut them to one "
                        "beginning, or give start_time to align their first samples",
                        number_at(times, 0), other);
    const vicinal_value *rate = find_argument(work, "rate");
    double samples_a_second = NAN;
    if (!rate || !vc_as_number(rate, &samples_a_second) ||
        vc_is_set(find_argument(work, "start_time")))
        return;
    const double start = start_in_steps(times) / samples_a_second;
    if (isfinite(start))
        set_argument(work, vicinal_number("start_time", start));
}

/* Trials that are timed from a stimulus must begin alike in all recordings of a study. A recording
 * that is one piece, or whose clock runs on through its trials, may begin at any time. */
static void check_same_start(unlabelling *work, const vicinal_value *record) {
    const double start = find_number(record, "start_time");
    const vicinal_value *trials = find_label(record, "trials");
    if (isnan(start) || !trials || (trials->axes > 0 && vc_length(trials) == 1) ||
        !isnan(find_other_start(record)))
        return;
    if (!work->with_start)
        work->with_start = record;
    const double first = find_number(work->with_start, "start_time");
    if (fabs(start - first) * find_number(record, "rate") > 0.5)
        vc_record_error(work->arguments.tree->error, VICINAL_BAD_DATA,
                        "the trials of %.80s begin at %g s, but those of %.80s at %g s; crop them "
                        "to the same times",
                        name_of(record), start, name_of(work->with_start), first);
}

/* An estimate counts the columns through all of its arrays. */
static void take_discrete(unlabelling *work, const vicinal_value *columns) {
    for (int64_t i = 0; i < vc_length(columns); i++) {
        const vicinal_value column = vc_element(columns, i);
        int64_t place;
        const bool is_place =
            vc_as_integer(&column, true, &place) && place >= 0 && place <= VICINAL_MAX_CHUNK_ROWS;
        vc_push(&work->discrete,
                is_place ? vicinal_integer(NULL, work->columns_before + place) : column);
    }
}

/* What the caller says goes before what a container does, and the first container before the rest.
 */
static void take_label(unlabelling *work, const vicinal_value *record, const vicinal_value *label) {
    const bool is_times = strcmp(label->name, "times") == 0;
    if (is_times)
        check_same_times(work, record, label);
    if (!is_times && !vc_find_option(work->call->command->uses, label->name))
        return;
    if (strcmp(label->name, "trials") == 0)
        take_trials(work, record, label);
    else if (strcmp(label->name, "discrete") == 0)
        take_discrete(work, label);
    else if (!vc_is_set(find_argument(work, label->name)))
        set_argument(work, *label);
}

static void unlabel(unlabelling *work, const char *name) {
    const vicinal_value *record = vicinal_find(work->given, name);
    const vicinal_value *data = is_record(record) ? vicinal_find(record, "data") : record;
    if (!data)
        return;
    check_same_rate(work, record);
    for (int64_t i = 0; data != record && i < record->shape[0]; i++) {
        const vicinal_value *label = &vc_members(record)[i];
        if (is_label(label))
            take_label(work, record, label);
    }
    vicinal_value plain = *data;
    plain.name = name;
    set_argument(work, plain);
    if (data->kind == VICINAL_KIND_DATA && data->data)
        work->columns_before += (uint32_t)((const vicinal_array *)data->data)->columns;
}

/* A study reads the trials and times of each recording by itself, and the first speaks for all in
 * the rest. */
static void take_labels_of_study(unlabelling *work, const vicinal_value *array, bool is_first) {
    const int64_t count = array && vc_is_well_formed(array) ? vc_length(array) : 0;
    if (count == 0 || (array->kind != VICINAL_KIND_LIST && array->kind != VICINAL_KIND_RECORD))
        return;
    const vicinal_value *records = array->kind == VICINAL_KIND_LIST ? vc_members(array) : array;
    for (int64_t i = 0; i < count; i++) {
        check_same_rate(work, &records[i]);
        check_same_start(work, &records[i]);
    }
    for (int64_t i = 0; is_first && is_record(records) && i < records->shape[0]; i++) {
        const vicinal_value *label = &vc_members(records)[i];
        if (is_label(label) && strcmp(label->name, "trials") != 0 &&
            strcmp(label->name, "times") != 0)
            take_label(work, records, label);
    }
}

static bool is_of_subject(const vicinal_value *record, const char *subject) {
    const char *label = find_text(record, "subject");
    return label && subject && *subject && strcmp(label, subject) == 0;
}

/* NULL if the group has no recording of that subject. */
static const vicinal_value *find_subject(const vicinal_value *group, const char *subject) {
    for (int64_t i = 0; i < group->shape[0]; i++)
        if (is_of_subject(&vc_members(group)[i], subject))
            return &vc_members(group)[i];
    return NULL;
}

/* A paired test goes by place, so b is put into the order of a's subjects. Groups that have no
 * label in common stay as they are. */
static void pair_subjects(unlabelling *work) {
    const vicinal_value *a = find_label(work->given, "a"), *b = find_label(work->given, "b");
    const vicinal_value *paired = find_label(work->given, "paired");
    if (!paired || (!paired->integer && paired->number == 0) || !a || !b ||
        a->kind != VICINAL_KIND_LIST || b->kind != VICINAL_KIND_LIST || a->shape[0] != b->shape[0])
        return;
    vc_builder partners = {.tree = work->arguments.tree};
    const vicinal_value *unpaired = NULL;
    bool are_in_order = true;
    for (int64_t i = 0; i < a->shape[0]; i++) {
        const vicinal_value *record = &vc_members(a)[i];
        const char *subject = find_text(record, "subject");
        const vicinal_value *partner = find_subject(b, subject);
        are_in_order &= is_of_subject(&vc_members(b)[i], subject);
        if (partner && find_subject(a, subject) == record)
            vc_push(&partners, *partner);
        else
            unpaired = record;
    }
    const vicinal_value in_order = vc_finish(&partners, "b", VICINAL_KIND_LIST);
    if (!unpaired)
        set_argument(work, in_order);
    else if (in_order.shape[0] > 0 && !are_in_order)
        vc_record_error(work->arguments.tree->error, VICINAL_BAD_DATA,
                        "%.80s has no partner in b; a paired test needs each subject once in both "
                        "groups",
                        name_of(unpaired));
}

vicinal_value vc_unlabel_arrays(const vc_named_call *call, const vicinal_value *arguments) {
    const char *const *arrays = call->command->info.arrays;
    unlabelling work = {call, arguments, .arguments.tree = call->reader.scratch,
                        .discrete.tree = call->reader.scratch};
    for (int64_t i = 0; i < arguments->shape[0]; i++)
        vc_push(&work.arguments, vc_members(arguments)[i]);
    const vicinal_value *discrete = vicinal_find(arguments, "discrete");
    const bool can_join = !discrete || vc_is_well_formed(discrete);
    if (discrete && can_join)
        take_discrete(&work, discrete);
    for (int i = 0; arrays[i]; i++)
        if (call->command->info.flags & VICINAL_COMMAND_STUDY)
            take_labels_of_study(&work, vicinal_find(arguments, arrays[i]), i == 0);
        else
            unlabel(&work, arrays[i]);
    if (call->command->uses & VC_USES_TIME_COURSE) {
        const vicinal_value *data = vicinal_find(arguments, arrays[0]);
        take_start_of_windows(&work, is_record(data) ? data : arguments);
    }
    pair_subjects(&work);
    const vicinal_value all_discrete = vc_finish(&work.discrete, "discrete", VICINAL_KIND_LIST);
    if (can_join && all_discrete.shape[0] > 0)
        set_argument(&work, all_discrete);
    return vc_finish(&work.arguments, NULL, VICINAL_KIND_RECORD);
}
