/* Finds trials that overlap, and trials that are given twice. */
#include "recording/repeats/checks.h"

#include "base/size.h"

#include <inttypes.h>

enum {
    MOST_TRIALS = 1024,     /* that are compared with each other */
    LONGEST_OVERLAP = 4096, /* that is looked for; a longer one shows as repeated rows */
};

/* Whether `count` rows from two places are the same, and too varied for that to be chance. */
static bool is_copy(const vc_chunk_table *data, int64_t first, int64_t first_of_copy,
                    int64_t count) {
    enum { COMPARED_ROWS = 64, FEWEST_DISTINCT = 8 };
    count = vc_min(count, COMPARED_ROWS);
    for (int64_t i = 0; i < count; i++)
        if (vc_rows_differ(data, first + i, first_of_copy + i, NULL))
            return false;
    int64_t distinct = 0;
    for (int64_t i = 0; i < count && distinct < FEWEST_DISTINCT; i++) {
        int64_t earlier = 0;
        while (earlier < i && vc_rows_differ(data, first + i, first + earlier, NULL))
            earlier++;
        distinct += earlier == i;
    }
    return distinct == FEWEST_DISTINCT;
}

static void check_overlap(const vc_chunk_table *data, const vc_spans *trials, int64_t later) {
    vc_error *error = data->call->error;
    const int64_t start = vc_span_start(trials, later);
    const int64_t length = vc_min(vc_span_length(trials, later - 1), vc_span_length(trials, later));
    const vicinal_array column = vc_table_column(data, 0);
    const double first_value = vc_value_at(&column, start, 0);
    for (int64_t shared = vc_max((int64_t)(VC_HARMFUL_SHARE * (double)length), 1);
         shared < vc_min(length, LONGEST_OVERLAP) && vc_ok(error); shared++)
        if (vc_value_at(&column, start - shared, 0) == first_value &&
            is_copy(data, start - shared, start, shared))
            vc_record_error_at(
                error, VICINAL_BAD_DATA, vc_at_chunk(data->chunk),
                "trials %" PRId64 " and %" PRId64 " of " VC_HERE " overlap by %" PRId64
                " samples, and a repeated sample passes for information; cut the "
                "trials so that they do not overlap, or set as_given",
                later - 1 + error->naming.index_base, later + error->naming.index_base, shared);
}

/* A trial is known by its middle row, since all may begin alike. */
static void check_twins(const vc_chunk_table *data, const vc_spans *trials) {
    vc_error *error = data->call->error;
    vc_tie_sample middles;
    if (!vc_make_tie_sample(&middles, vc_min(trials->count, MOST_TRIALS), error))
        return;
    for (int64_t i = 0; i < middles.count; i++)
        middles.rows[i] = (int32_t)(vc_span_start(trials, i) + vc_span_length(trials, i) / 2);
    vc_count_ties(middles, data, 0, data->columns);
    for (int64_t i = 0; i < middles.count && vc_ok(error); i++) {
        const int64_t original = middles.originals[i];
        const int64_t length = vc_span_length(trials, i);
        if (original != i && vc_span_length(trials, original) == length &&
            is_copy(data, middles.rows[original], middles.rows[i], length / 2))
            vc_record_error_at(error, VICINAL_BAD_DATA, vc_at_chunk(data->chunk),
                               "trials %" PRId64 " and %" PRId64 " of " VC_HERE " are the same, "
                               "and a repeated trial passes for information; give it once, or set "
                               "as_given",
                               original + error->naming.index_base, i + error->naming.index_base);
    }
    free(middles.hashes);
}

void vc_check_repeated_trials(const vc_chunk_table *data) {
    const vc_job *series = data->series;
    vc_spans trials = {0};
    if (series->trials.count > series->points.chunks.count &&
        vc_spans_within(&trials, &series->trials,
                        vc_span_start(&series->points.chunks, data->chunk), data->rows,
                        data->call->error) &&
        trials.count > 1 && trials.longest >= VC_FEWEST_CHECKED_ROWS) {
        check_twins(data, &trials);
        check_overlap(data, &trials, 1);
        check_overlap(data, &trials, trials.count - 1);
    }
    vc_free_spans(&trials);
}
