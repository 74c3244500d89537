/* Data of which no estimate can be right is refused, and data that only resembles it is not. */
#include "random.h"
#include "study.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { POINTS = 1000 };

/* A table of two columns, as X and Y. */
static study pair_of(const double *table, int64_t rows) {
    study asked = {.x = vicinal_doubles(table, rows, 1), .y = vicinal_doubles(table + 1, rows, 1)};
    asked.x.row_stride = asked.y.row_stride = 2 * sizeof(double);
    return asked;
}

static vicinal_status scan(vicinal_array recording, vicinal_options options) {
    const int64_t pairs = recording.columns * recording.columns;
    const vicinal_pairwise_request request = {
        .size = sizeof request,
        .estimates = vicinal_into(scratch(pairs, sizeof(double)), VICINAL_FLOAT64, pairs)};
    options.size = sizeof options;
    return vicinal_pairwise(context, &recording, &request, &options, NULL);
}

static void assert_accepted_with(study asked, uint32_t flag) {
    asked.options.flags |= flag;
    assert_ok(status_of(asked));
}

/* ---- Sideways arrays ---- */

static void a_recording_of_channels_in_rows(UNUSED void **state) {
    uint64_t random = 1;
    const double *values = white_noise(&random, 32 * INT64_C(5000));
    assert_refused(scan(vicinal_doubles(values, 32, 5000), (vicinal_options){0}), VICINAL_BAD_DATA,
                   "5000 channels", "transpose", "axes");
    assert_refused(scan(vicinal_doubles(values, 80, 16), (vicinal_options){.trials = 10}),
                   VICINAL_BAD_DATA, "8 samples", "swap");
    assert_ok(scan(vicinal_doubles(values, 12, 12), (vicinal_options){0}));
    assert_ok(
        scan(vicinal_doubles(values, 11, 12), (vicinal_options){.flags = VICINAL_AXES_NAMED}));
}

static void trials_in_rows(UNUSED void **state) {
    enum { SAMPLES = 12 };
    uint64_t random = 2;
    study asked = {TRANSFER, vicinal_doubles(white_noise(&random, POINTS), 80, SAMPLES),
                   .y = vicinal_doubles(white_noise(&random, POINTS), 80, SAMPLES)};
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "source", "too few", "set trials to 80");
    assert_accepted_with(asked, VICINAL_AXES_NAMED);
    asked.measure = INFORMATION;
    assert_ok(status_of(asked));
    asked.x.rows = asked.y.rows = SAMPLES;
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "12 columns", "transpose");

    /* With many trials only the memory along each row tells. */
    double *values = red_noise(&random, 200 * (int64_t)SAMPLES, 0.6);
    asked = (study){STORAGE, .x = vicinal_doubles(values, 200, SAMPLES)};
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "time seems to run", "set trials to 200");
    const double *common = white_noise(&random, 200);
    asked.x.data = values = white_noise(&random, 200 * (int64_t)SAMPLES);
    for (int64_t i = 0; i < 200 * (int64_t)SAMPLES; i++)
        values[i] += 3 * common[i / SAMPLES];
    assert_ok(status_of(asked));
}

/* ---- Counters ---- */

static void a_counter_has_its_name_and_runs_one_way(UNUSED void **state) {
    const double twice[] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    const double reactions[] = {0.4, 0.3, 0.5, 0.2, 0.6, 0.4};
    const vicinal_array counts = vicinal_doubles(twice, COUNT_OF(twice), 1);
    const vicinal_array measured = vicinal_doubles(reactions, COUNT_OF(reactions), 1);
    assert_int_equal(vicinal_role_of_column("Time (s)", &counts), VICINAL_COLUMN_TIME);
    assert_int_equal(vicinal_role_of_column("Unnamed: 0", &counts), VICINAL_COLUMN_COUNTER);
    assert_int_equal(vicinal_role_of_column("year", NULL), VICINAL_COLUMN_TIME);
    assert_int_equal(vicinal_role_of_column("time", &measured), VICINAL_COLUMN_CHANNEL);
    const char *const channels[] = {"T3", "timer", "", "a name that is longer than any of those",
                                    NULL};
    for (int64_t i = 0; i < COUNT_OF(channels); i++)
        assert_int_equal(vicinal_role_of_column(channels[i], &counts), VICINAL_COLUMN_CHANNEL);
}

static void labels_of_trials_and_subjects_come_in_runs(UNUSED void **state) {
    const double numbers[][6] = {{7, 7, 2, 2, 7, 7}, {1, 2, 3, 4, 5, 6}, {4, 3, 5, 2, 6, 4}};
    const vicinal_array runs = vicinal_doubles(numbers[0], 6, 1);
    const vicinal_array counts = vicinal_doubles(numbers[1], 6, 1);
    const vicinal_array measured = vicinal_doubles(numbers[2], 6, 1);
    assert_int_equal(vicinal_role_of_column("Epoch", &runs), VICINAL_COLUMN_TRIAL);
    assert_int_equal(vicinal_role_of_column("participant_id", &runs), VICINAL_COLUMN_SUBJECT);
    assert_int_equal(vicinal_role_of_column("trial", &counts), VICINAL_COLUMN_COUNTER);
    assert_int_equal(vicinal_role_of_column("trial", &measured), VICINAL_COLUMN_CHANNEL);
    assert_int_equal(vicinal_role_of_column("trial_type", &runs), VICINAL_COLUMN_CHANNEL);
    assert_int_equal(vicinal_role_of_column("Subject 1", &runs), VICINAL_COLUMN_CHANNEL);
    assert_int_equal(vicinal_role_of_column("Trial number", &runs), VICINAL_COLUMN_TRIAL);
}

/* ---- Repeated rows ---- */

static double *draw_with_replacement(uint64_t *random, const double *originals, int64_t rows) {
    double *table = scratch(2 * rows, sizeof *table);
    for (int64_t row = 0; row < rows; row++)
        memcpy(table + 2 * row, originals + 2 * (int64_t)(random_uniform(random) * (double)rows),
               2 * sizeof *table);
    return table;
}

static void rows_drawn_with_replacement(UNUSED void **state) {
    const int64_t lengths[] = {40, POINTS, 30000};
    uint64_t random = 3;
    for (int64_t i = 0; i < COUNT_OF(lengths); i++) {
        const int64_t rows = lengths[i];
        describe_case("%d rows", (int)rows);
        double *table = draw_with_replacement(&random, white_noise(&random, 2 * rows), rows);
        study asked = pair_of(table, rows);
        assert_refused(status_of(asked), VICINAL_BAD_DATA, "copies", "as_given");
        assert_accepted_with(asked, VICINAL_AS_GIVEN);
        assert_refused(status_of((study){ENTROPY, .x = vicinal_doubles(table, rows, 2)}),
                       VICINAL_BAD_DATA, "copies");
        asked.options.discrete = (const int64_t[]){1};
        asked.options.discrete_count = 1;
        for (int64_t row = 0; row < rows; row++)
            table[2 * row + 1] = table[2 * row + 1] > 0;
        if (rows >= POINTS)
            assert_refused(status_of(asked), VICINAL_BAD_DATA, "copies");
    }
}

/* The host's threads share so many chunks, before the search or, as beside a GPU, during it. */
static void the_first_chunk_with_copies_is_named(UNUSED void **state) {
    enum { CHUNKS = 200, ROWS = 100 };
    uint64_t random = 4;
    double *table = white_noise(&random, 2 * (int64_t)CHUNKS * ROWS);
    study asked = pair_of(table, (int64_t)CHUNKS * ROWS);
    asked.options.chunks = CHUNKS;
    asked.local_count = (int64_t)CHUNKS * ROWS;
    const findings checked_first = run_study(&asked);
    tune("checkers=3");
    const findings checked_meanwhile = run_study(&asked);
    assert_same_findings(&checked_meanwhile, &checked_first);

    for (int64_t chunk = 77; chunk < CHUNKS; chunk += 50)
        memcpy(table + 2 * chunk * ROWS + ROWS, table + 2 * chunk * ROWS, ROWS * sizeof *table);
    table[0] = 9999; /* The search warns of this, but a refused call does not. */
    for (int is_during_search = 0; is_during_search < 2; is_during_search++) {
        findings found;
        tune(is_during_search ? "checkers=3" : "checkers=0");
        assert_refused(try_study(&asked, &found), VICINAL_BAD_DATA, "chunk 77", "copies");
        assert_int_equal(last_report().warnings, 0);
        assert_true(isnan(((const double *)found.estimates.data)[CHUNKS - 1]));
        assert_true(isnan(((const double *)found.local_values.data)[0]));
    }
}

static int note_progress(double done, void *latest) {
    *(double *)latest = done;
    return 0;
}

static void a_refusal_stops_a_long_test(UNUSED void **state) {
    enum { CHUNKS = 100 };
    uint64_t random = 12;
    double *table = white_noise(&random, 2 * (int64_t)CHUNKS * POINTS);
    assert_ok(status_of(pair_of(table, POINTS))); /* It opens the device. */
    memcpy(table + POINTS, table, POINTS * sizeof *table);
    study asked = pair_of(table, (int64_t)CHUNKS * POINTS);
    double done = 0;
    asked.options = (vicinal_options){
        .chunks = CHUNKS, .surrogates = 999, .progress = note_progress, .progress_data = &done};
    tune("checkers=3");
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "chunk 0", "copies");
    assert_true(done < 0.5);
}

static double *rounded_noise(uint64_t *random, int64_t rows, double step) {
    double *table = white_noise(random, 2 * rows);
    for (int64_t i = 0; i < 2 * rows; i++)
        table[i] = round(table[i] / step);
    return table;
}

static void a_resampled_chunk_is_found_in_any_place(UNUSED void **state) {
    enum { CHUNKS = 24, VALUES = 2 * POINTS };
    uint64_t random = 13;
    const double *resampled =
        draw_with_replacement(&random, rounded_noise(&random, POINTS, 0.1), POINTS);
    double *table = rounded_noise(&random, (int64_t)CHUNKS * POINTS, 0.1);
    study asked = pair_of(table, (int64_t)CHUNKS * POINTS);
    asked.options.chunks = CHUNKS;
    assert_ok(status_of(asked));
    for (int64_t chunk = CHUNKS - 1; chunk >= 0; chunk--) {
        char place[16];
        (void)snprintf(place, sizeof place, "chunk %d", (int)chunk);
        memcpy(table + chunk * VALUES, resampled, VALUES * sizeof *table);
        assert_refused(status_of(asked), VICINAL_BAD_DATA, place, "rounding explains");
    }
}

/* About one such chunk in a thousand looks resampled by chance. */
static void among_thousands_of_chunks_chance_is_allowed_for(UNUSED void **state) {
    enum { CHUNKS = 5000, ROWS = 16, VALUES = 2 * ROWS };
    uint64_t random = 14;
    double *table = rounded_noise(&random, (int64_t)CHUNKS * ROWS, 0.1);
    study asked = pair_of(table, (int64_t)CHUNKS * ROWS);
    asked.options.chunks = CHUNKS;
    assert_ok(status_of(asked));
    for (double *chunk = table; chunk < table + (int64_t)CHUNKS * VALUES; chunk += VALUES)
        memcpy(chunk, draw_with_replacement(&random, rounded_noise(&random, ROWS, 0.03), ROWS),
               VALUES * sizeof *table);
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "copies");
}

static void rounded_rows_are_no_copies(UNUSED void **state) {
    const double steps[] = {1, 0.3, 0.1, 0.01, 0.001};
    const double couplings[] = {0, 0.7, 0.99, 1};
    uint64_t random = 5;
    for (int64_t i = 0; i < COUNT_OF(steps) * COUNT_OF(couplings) * 3; i++) {
        const double step = steps[i % COUNT_OF(steps)];
        const double coupling = couplings[i % COUNT_OF(couplings)];
        const int64_t rows = i % 3 == 0 ? 40 : i % 3 == 1 ? 300 : 3000;
        describe_case("%d rows, step %g, coupling %g", (int)rows, step, coupling);
        double *table = white_noise(&random, 2 * rows);
        for (double *row = table; row < table + 2 * rows; row += 2) {
            row[1] = round((coupling * row[0] + sqrt(1 - coupling * coupling) * row[1]) / step);
            row[0] = round(row[0] / step);
        }
        assert_ok(status_of(pair_of(table, rows)));
    }
}

static void rounded_rows_drawn_with_replacement(UNUSED void **state) {
    const struct {
        int64_t rows;
        double step;
    } cases[] = {{POINTS, 0.1}, {3000, 0.05}, {20000, 0.01}};
    uint64_t random = 11;
    for (int64_t i = 0; i < COUNT_OF(cases); i++) {
        const int64_t rows = cases[i].rows;
        describe_case("%d rows, step %g", (int)rows, cases[i].step);
        double *originals = rounded_noise(&random, rows, cases[i].step);
        assert_ok(status_of(pair_of(originals, rows)));
        assert_refused(status_of(pair_of(draw_with_replacement(&random, originals, rows), rows)),
                       VICINAL_BAD_DATA, "copies", "as_given");
        for (int64_t row = 0; row < rows; row += 4) /* Two equal columns make no copies. */
            originals[2 * row + 1] = originals[2 * row];
        assert_ok(status_of(pair_of(originals, rows)));
    }
}

/* A third of the trips have one of a few fixed fares, each with its usual tip. */
static void popular_rows_are_no_copies(UNUSED void **state) {
    enum { FARES = 40 };
    uint64_t random = 10;
    double *table = white_noise(&random, 2 * (int64_t)POINTS);
    for (int64_t row = FARES; row < POINTS; row += 3)
        memcpy(table + 2 * row, table + 2 * random_between(&random, 0, FARES - 1),
               2 * sizeof *table);
    assert_ok(status_of(pair_of(table, POINTS)));
    for (int64_t row = 100; row < POINTS; row++) /* but now every row stands ten times */
        memcpy(table + 2 * row, table + 2 * (row % 100), 2 * sizeof *table);
    assert_refused(status_of(pair_of(table, POINTS)), VICINAL_BAD_DATA, "copies");
}

static void trials_that_overlap_or_are_given_twice(UNUSED void **state) {
    enum { TRIALS = 40, LENGTH = 100, ROWS = TRIALS * LENGTH, VALUES = 2 * LENGTH };
    const vicinal_options in_trials = {.trials = TRIALS};
    uint64_t random = 6;
    double *whole = white_noise(&random, 2 * (int64_t)ROWS);
    double *epochs = scratch(2 * (int64_t)ROWS, sizeof *epochs);
    for (int64_t trial = 0; trial < TRIALS; trial++)
        memcpy(epochs + trial * VALUES, whole + trial * VALUES * 3 / 4, VALUES * sizeof *epochs);
    assert_refused(scan(vicinal_doubles(epochs, ROWS, 2), in_trials), VICINAL_BAD_DATA,
                   "trials 0 and 1", "overlap by 25");
    assert_ok(scan(vicinal_doubles(whole, ROWS, 2), in_trials));

    memcpy(whole + 31 * (int64_t)VALUES, whole + 4 * (int64_t)VALUES, VALUES * sizeof *whole);
    assert_refused(scan(vicinal_doubles(whole, ROWS, 2), in_trials), VICINAL_BAD_DATA,
                   "trials 4 and 31");
    study asked = pair_of(whole, ROWS);
    asked.options = in_trials;
    asked.measure = STORAGE;
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "trials 4 and 31");

    /* The same stimulus may be shown again. */
    asked.measure = TRANSFER;
    asked.y = vicinal_doubles(white_noise(&random, ROWS), ROWS, 1);
    assert_ok(status_of(asked));
}

/* ---- Classes ---- */

static double *symbols(uint64_t *random, int64_t count, int kinds) {
    double *values = scratch(count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = floor(random_uniform(random) * kinds);
    return values;
}

static void sparse_tables(UNUSED void **state) {
    enum { ROWS = 1500 };
    const vicinal_options both = {.discrete = (const int64_t[]){0, 1}, .discrete_count = 2};
    const int kinds[] = {2, 4, 8, 24, 200};
    uint64_t random = 7;
    for (int64_t i = 0; i < COUNT_OF(kinds); i++) {
        describe_case("%d symbols", kinds[i]);
        const double *table = symbols(&random, 2 * (int64_t)ROWS, kinds[i]);
        study asked = pair_of(table, ROWS);
        asked.measure = TRANSFER;
        asked.options = both;
        if (kinds[i] <= 4) {
            assert_near(estimate_of(&asked), 0, 0.05);
            continue;
        }
        assert_refused(status_of(asked), VICINAL_BAD_DATA, "table", "join classes", "as_given");
        assert_refused(scan(vicinal_doubles(table, ROWS, 2), both), VICINAL_BAD_DATA, "table");
        asked.options.flags = VICINAL_AS_GIVEN;
        const double of_table = estimate_of(&asked);
        asked.options = both;
        asked.options.surrogates = 3;
        assert_near(estimate_of(&asked), of_table, 0);
    }
    const vicinal_array recording = vicinal_doubles(symbols(&random, 800, 24), 400, 2);
    const vicinal_network_request request = {.size = sizeof request, .max_lag = 1};
    vicinal_options options = both;
    options.size = sizeof options;
    assert_ok(vicinal_infer_network(context, &recording, &request, &options, NULL));
    const study entropy = {ENTROPY, vicinal_doubles(symbols(&random, 600, 24), 300, 2),
                           .options = both};
    assert_refused(status_of(entropy), VICINAL_BAD_DATA, "table");
}

static void many_points_alone_in_their_class(UNUSED void **state) {
    uint64_t random = 8;
    double *table = white_noise(&random, 200);
    study asked = pair_of(table, 100);
    asked.options = (vicinal_options){.discrete = (const int64_t[]){1}, .discrete_count = 1};
    for (int64_t row = 0; row < 100; row++)
        table[2 * row + 1] = (double)(row < 20 ? row : 100);
    assert_ok(status_of(asked));
    assert_int_equal(last_report().warnings, 0);
    table[2 * 20 + 1] = 20;
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "21 of the 100", "alone", "as_given");
    assert_accepted_with(asked, VICINAL_AS_GIVEN);
    assert_int_equal(last_report().warnings, VICINAL_WARN_LONE_POINTS);
}

static void ties_that_the_noise_cannot_break(UNUSED void **state) {
    uint64_t random = 9;
    study asked = pair_of(symbols(&random, 2 * (int64_t)POINTS, 2), POINTS);
    asked.options.noise = 1e-20;
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "coincide", "raise noise");
    assert_accepted_with(asked, VICINAL_AS_GIVEN);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(a_recording_of_channels_in_rows),
        TEST(trials_in_rows),
        TEST(a_counter_has_its_name_and_runs_one_way),
        TEST(labels_of_trials_and_subjects_come_in_runs),
        TEST(rows_drawn_with_replacement),
        TEST(the_first_chunk_with_copies_is_named),
        TEST(a_refusal_stops_a_long_test),
        TEST(a_resampled_chunk_is_found_in_any_place),
        TEST(among_thousands_of_chunks_chance_is_allowed_for),
        TEST(rounded_rows_are_no_copies),
        TEST(rounded_rows_drawn_with_replacement),
        TEST(popular_rows_are_no_copies),
        TEST(trials_that_overlap_or_are_given_twice),
        TEST(sparse_tables),
        TEST(many_points_alone_in_their_class),
        TEST(ties_that_the_noise_cannot_break),
    };
    return RUN_TESTS(tests, argc, argv);
}
