#include "search/validate.h"

#include "base/size.h"
#include "points/output.h"
#include "points/prepare.h"
#include "search/host_tally.h"
#include "search/outputs.h"
#include "search/pieces.h"
#include "search/recovery.h"

#include <inttypes.h>

/* Differences of coordinates that a validation may take: a few seconds of one core, or for a
 * brief one a few hundredths. */
static double budget_of(const vc_validation *validation) {
    return validation->is_brief ? 4e7 : 4e9;
}

enum { SAMPLED_CHUNKS = 16, LEAST_SAMPLE = 4 };

#define ADVICE "; do not trust this device's results, and report this with `vicinal selftest`"

static double cost_of_query(const vc_job *job, int64_t chunk) {
    double rows = (double)vc_span_length(&job->points.chunks, chunk);
    double k = (double)job->k;
    return rows * (job->points.columns + 1) * (job->count_count + (job->k > 0)) +
           k * k * log(rows / (k + 1) + 1) / 2;
}

static bool is_small(const vc_job *job, double budget) {
    const vc_spans *queries = &vc_queries_of(job)->chunks;
    double cost = 0;
    for (int64_t chunk = 0; chunk < queries->count && cost <= budget; chunk++)
        cost += cost_of_query(job, chunk) * (double)vc_span_length(queries, chunk);
    return cost <= budget;
}

static bool have_same_bits(double a, double b) {
    return a == b && signbit(a) == signbit(b);
}

/* A row of one of the job's chunks, against query `place` of the reference's job. */
static bool compare_query(vc_validation *validation, int64_t chunk, int64_t row,
                          const vc_job *reference, int64_t place) {
    const vc_job *job = validation->job;
    int64_t query = vc_span_start(&vc_queries_of(job)->chunks, chunk) + row;
    for (int i = 0; i < vc_output_count(job); i++) {
        const int64_t start = vc_output_start(job, i, query);
        const int64_t width = vc_output_start(job, i, query + 1) - start;
        for (int64_t j = 0; job->outputs[i].data && j < width; j++) {
            double found = vc_get(&job->outputs[i], start + j);
            double expected =
                vc_get(&reference->outputs[i], vc_output_start(reference, i, place) + j);
            if (!have_same_bits(found, expected))
                return VC_FAIL_AT(validation->reference->error, VICINAL_MISMATCH,
                                  vc_at_cell("", chunk, row, -1),
                                  "validation failed: for " VC_HERE ", %s[%" PRId64
                                  "], %s gave %.17g and the reference %.17g" ADVICE,
                                  vc_output_name(i), i < VC_COUNTS ? j : i - VC_COUNTS,
                                  validation->device_name, found, expected);
        }
    }
    validation->queries++;
    return true;
}

static void compare_all(vc_validation *validation, vc_progress progress) {
    const vc_job *job = validation->job;
    const vc_spans *chunks = &vc_queries_of(job)->chunks;
    vc_error *error = validation->reference->error;
    vc_job repeat = *job;
    memset(repeat.outputs, 0, sizeof repeat.outputs);
    repeat.index = NULL;
    repeat.tallies = NULL;
    repeat.terms = NULL;
    if (vc_allocate_outputs(&repeat, job, error))
        vc_run_job(validation->reference, &repeat, progress);
    for (int64_t chunk = 0; chunk < chunks->count; chunk++)
        for (int64_t row = 0; row < vc_span_length(chunks, chunk) && vc_ok(error); row++)
            compare_query(validation, chunk, row, &repeat, vc_span_start(chunks, chunk) + row);
    vc_free_outputs(&repeat, NULL);
}

/* Pick `index` of `count` distinct ones from `total`: the first, one at random from each of the
 * equal stretches between, and the last. */
static int64_t pick(uint64_t key, int64_t index, int64_t count, int64_t total) {
    if (index == 0 || index == count - 1)
        return index == 0 ? 0 : total - 1;
    int64_t from = total / count * index + total % count * index / count;
    return from + (int64_t)(vc_random(key, (uint64_t)index) % (uint64_t)(total / count));
}

static void compare_sample_of(vc_validation *validation, int64_t chunk, double budget, uint64_t key,
                              vc_progress progress) {
    const vc_job *job = validation->job;
    vc_error *error = validation->reference->error;
    int64_t total = vc_span_length(&vc_queries_of(job)->chunks, chunk);
    int64_t count =
        vc_min(vc_max((int64_t)(budget / cost_of_query(job, chunk)), LEAST_SAMPLE), total);
    int64_t *rows = vc_allocate(count, sizeof *rows, error);
    if (!rows)
        return;
    for (int64_t i = 0; i < count; i++)
        rows[i] = pick(key, i, count, total);

    vc_subjob subjob;
    if (vc_make_subjob(&subjob, job, chunk, rows, count, error))
        vc_search_in_pieces(validation->reference, &subjob, progress);
    vc_close_if_failed(validation->reference);
    for (int64_t i = 0; i < count && vc_ok(error); i++)
        compare_query(validation, chunk, rows[i], &subjob.job, i);
    vc_free_subjob(&subjob);
    free(rows);
}

static void compare_sample(vc_validation *validation, vc_progress progress) {
    int64_t total = validation->job->points.chunks.count;
    int64_t count = vc_min(total, SAMPLED_CHUNKS);
    uint64_t key = vc_random(validation->seed, VC_VALIDATION_SEQUENCE);
    for (int64_t i = 0; i < count && vc_ok(validation->reference->error); i++)
        compare_sample_of(
            validation, pick(key, i, count, total), budget_of(validation) / (double)count,
            vc_random(key, (uint64_t)(count + i)), vc_progress_part(progress, i, 1, count));
}

static bool check_count_ranges(const vc_validation *validation, int64_t chunk) {
    const vc_job *job = validation->job;
    int64_t first = vc_span_start(&job->points.chunks, chunk);
    int64_t rows = vc_span_length(&job->points.chunks, chunk);
    for (int i = 0; i < job->count_count; i++)
        for (int64_t row = 0; row < rows; row++) {
            double count = vc_get(&job->outputs[VC_COUNTS + i], first + row);
            if (count < 0 || count >= (double)rows)
                return VC_FAIL_AT(validation->reference->error, VICINAL_MISMATCH,
                                  vc_at_cell("", chunk, row, -1),
                                  "validation failed: for " VC_HERE
                                  ", counts[%d], %s gave %.0f of %" PRId64 " points" ADVICE,
                                  i, validation->device_name, count, rows);
        }
    return true;
}

static bool check_terms(const vc_validation *validation, int64_t chunk, const int64_t *expected) {
    const vc_spans *chunks = &validation->job->points.chunks;
    const int64_t *found = (const int64_t *)validation->job->terms + vc_span_start(chunks, chunk);
    for (int64_t row = 0; row < vc_span_length(chunks, chunk); row++)
        if (found[row] != expected[row])
            return VC_FAIL_AT(
                validation->reference->error, VICINAL_MISMATCH, vc_at_cell("", chunk, row, -1),
                "validation failed: for " VC_HERE ", the digamma term, %s gave %" PRId64
                " and the host %" PRId64 ADVICE,
                validation->device_name, found[row], expected[row]);
    return true;
}

/* The host sums a chunk's terms again, from the counts that the device gave. `terms` is room for
 * them, if the job has any. */
static bool check_tally(const vc_validation *validation, const int64_t *harmonics, int64_t chunk,
                        int64_t *terms) {
    const vc_job *job = validation->job;
    vc_error *error = validation->reference->error;
    const vc_tally found = job->tallies[chunk];
    const vc_tally expected = vc_tally_on_host(
        job, chunk, job, vc_span_start(&job->points.chunks, chunk), harmonics, terms, error);
    if (!vc_ok(error) || (terms && !check_terms(validation, chunk, terms)))
        return false;
    if (memcmp(&found, &expected, sizeof found) != 0)
        return VC_FAIL_AT(error, VICINAL_MISMATCH, vc_at_chunk(chunk),
                          "validation failed: for " VC_HERE
                          ", the sums over all rows, %s gave (%" PRId64 ", %" PRId64 ", %d, %d"
                          ") and the host (%" PRId64 ", %" PRId64 ", %d, %d)" ADVICE,
                          validation->device_name, found.high, found.low, found.zero_radii,
                          found.lone_points, expected.high, expected.low, expected.zero_radii,
                          expected.lone_points);
    return true;
}

/* Of every chunk, unless mending them all on the host would exceed the budget. */
static void check_tallies(const vc_validation *validation) {
    const vc_job *job = validation->job;
    const vc_spans *chunks = &job->points.chunks;
    vc_error *error = validation->reference->error;
    const int64_t *harmonics =
        vc_harmonic_numbers(validation->reference->harmonics, chunks->longest, error);
    int64_t *terms = job->terms ? vc_allocate(chunks->longest, sizeof *terms, error) : NULL;
    const double mending = (double)(job->most_short_points * chunks->count) * cost_of_query(job, 0);
    const int64_t step = 1 + (int64_t)(mending / budget_of(validation));
    for (int64_t chunk = 0; chunk < chunks->count && vc_ok(error); chunk++)
        if (check_count_ranges(validation, chunk) && chunk % step == 0)
            check_tally(validation, harmonics, chunk, terms);
    free(terms);
}

/* The host measures the columns again, and has them reviewed as the device's were. */
static bool check_scalings(const vc_validation *validation) {
    const vc_job *job = validation->job;
    const vc_variables *points = &job->points;
    const vc_scaling *found = job->preparation.review->scalings;
    vc_error *error = validation->reference->error;
    const int64_t count = points->chunks.count * points->columns;
    vc_scaling *expected = vc_allocate(count, sizeof *expected, error);
    if (!expected)
        return false;
    vc_measure_chunks(expected, job, 0, points->chunks.count, error);
    for (int64_t i = 0; i < count && vc_ok(error); i++) {
        int64_t column = i % points->columns;
        const int variable = vc_variable_of_column(points, &column);
        if (found[i].mean != expected[i].mean || found[i].deviation != expected[i].deviation)
            vc_record_error_at(error, VICINAL_MISMATCH,
                               vc_place_in(points, variable, i / points->columns, -1, column),
                               "validation failed: for " VC_HERE
                               ", the mean and deviation, %s gave (%.17g, %.17g) and the host "
                               "(%.17g, %.17g)" ADVICE,
                               validation->device_name, found[i].mean, found[i].deviation,
                               expected[i].mean, expected[i].deviation);
    }
    free(expected);
    return vc_ok(error);
}

bool vc_validate(vc_validation *validation, vc_progress progress) {
    if (validation->job->preparation.review && !check_scalings(validation))
        return false;
    if (is_small(validation->job, budget_of(validation)))
        compare_all(validation, progress);
    else
        compare_sample(validation, progress);
    if (validation->job->tallies)
        check_tallies(validation);
    return vc_ok(validation->reference->error);
}
