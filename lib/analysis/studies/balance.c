#include "analysis/studies/balance.h"

/* The trials of one condition, among those of both. */
typedef struct condition {
    int64_t first, count;
} condition;

typedef struct presence {
    const vc_spans *trials;
    bool *has_row; /* [sample], counted as the rows' times are */
} presence;

static bool is_present(presence rows, int64_t trial, int64_t time) {
    return time < vc_span_length(rows.trials, trial) &&
           rows.has_row[vc_span_start(rows.trials, trial) + time];
}

static int64_t count_present(presence rows, condition trials, int64_t time) {
    int64_t count = 0;
    for (int64_t i = 0; i < trials.count; i++)
        count += is_present(rows, trials.first + i, time);
    return count;
}

/* Each trial has a partner in the other condition, and loses only times that its partner lacks. So
 * the gaps of both come to look alike too, which matters where close times are neighbours. */
static void drop_unpartnered(presence rows, condition fuller, condition other, int64_t time,
                             int64_t excess) {
    for (int64_t i = 0; i < fuller.count && excess > 0; i++)
        if (is_present(rows, fuller.first + i, time) &&
            !is_present(rows, other.first + i * other.count / fuller.count, time)) {
            rows.has_row[vc_span_start(rows.trials, fuller.first + i) + time] = false;
            excess--;
        }
}

static void balance_time(presence rows, const vc_study *study, int64_t time) {
    const condition a = {0, study->units_in_a};
    const condition b = {a.count, study->units_in_b};
    const int64_t in_a = count_present(rows, a, time);
    const int64_t in_b = count_present(rows, b, time);
    /* Both trials of a pair keep the same times, so that an exchange never changes a count. */
    const bool is_paired = (study->request.flags & VC_PAIRED) != 0;
    drop_unpartnered(rows, a, b, time,
                     is_paired ? in_a : in_a - (in_b * a.count + b.count / 2) / b.count);
    drop_unpartnered(rows, b, a, time,
                     is_paired ? in_b : in_b - (in_a * b.count + a.count / 2) / a.count);
}

bool vc_balance_conditions(vc_exchanges *exchanges, const vc_study *study, const vc_rows *rows,
                           vc_error *error) {
    const vc_spans *trials = &study->recordings->series.trials;
    const presence present = {trials, vc_allocate(trials->rows, sizeof(bool), error)};
    int32_t *kept = exchanges->rows = vc_allocate_unset(rows->trials.rows, sizeof *kept, error);
    int32_t *starts = exchanges->trial_starts =
        vc_allocate(trials->count + 1, sizeof *starts, error);
    for (int64_t row = 0; vc_ok(error) && row < rows->trials.rows; row++)
        present.has_row[vc_time_of(rows, row)] = true;
    const bool is_uneven = trials->starts || rows->dropped > 0;
    for (int64_t time = 0; vc_ok(error) && is_uneven && time < trials->longest; time++)
        balance_time(present, study, time);
    for (int64_t trial = 0, row = 0; vc_ok(error) && trial < trials->count; trial++) {
        starts[trial + 1] = starts[trial];
        for (; row < rows->trials.rows && vc_time_of(rows, row) < vc_span_start(trials, trial + 1);
             row++)
            if (present.has_row[vc_time_of(rows, row)])
                kept[starts[trial + 1]++] = (int32_t)row;
    }
    free(present.has_row);
    return vc_ok(error);
}
