/* Lagged mutual information, transfer entropy and storage, against the oracle on points that are
 * embedded here. */
#include "estimates.h"
#include "oracle.h"
#include "random.h"
#include "study.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_COLUMNS = 32 };

/* The columns of one variable: series[t - back][column]. */
typedef struct columns {
    int64_t count;
    struct {
        vicinal_array series;
        int64_t column, back;
    } of[MAX_COLUMNS];
} columns;

static int64_t or_one(int64_t value) {
    return value ? value : 1;
}

static void add_columns(columns *variable, const study *asked, vicinal_array series, int64_t delay,
                        int64_t history, int64_t step) {
    if (asked->measure != INFORMATION && !(asked->options.flags & VICINAL_NO_NORMALISE))
        series = oracle_normalised(&series, &asked->options);
    for (int64_t i = 0; i < or_one(history); i++)
        for (int64_t column = 0; column < series.columns; column++, variable->count++) {
            variable->of[variable->count].series = series;
            variable->of[variable->count].column = column;
            variable->of[variable->count].back = delay + i * step;
        }
}

static void list_columns(columns variables[3], const study *s) {
    const vicinal_options *o = &s->options;
    int64_t step = or_one(o->step);
    if (s->measure == INFORMATION) {
        add_columns(&variables[0], s, s->x, o->lag, 1, 1);
        add_columns(&variables[1], s, s->y, 0, 1, 1);
        add_columns(&variables[2], s, s->z, 0, 1, 1);
    } else if (s->measure == STORAGE) {
        add_columns(&variables[0], s, s->x, 1, o->history, step);
        add_columns(&variables[1], s, s->x, 0, 1, 1);
    } else {
        add_columns(&variables[0], s, s->x, o->flags & VICINAL_ZERO_DELAY ? 0 : or_one(o->delay),
                    o->source_history, o->source_step ? o->source_step : step);
        add_columns(&variables[1], s, s->y, 0, 1, 1);
        add_columns(&variables[2], s, s->y, 1, o->history, step);
    }
    for (const vicinal_condition *c = s->conditions; c < s->conditions + s->condition_count; c++)
        add_columns(&variables[2], s, c->series, c->flags ? 0 : or_one(c->delay), c->history,
                    c->step ? c->step : step);
}

/* Every row of the call, with the trial and the chunk that it lies in. */
typedef struct timeline {
    int64_t rows;
    int64_t *chunk, *trial;
} timeline;

static timeline make_timeline(const study *asked) {
    const vicinal_options *o = &asked->options;
    int64_t chunks = chunk_count(o);
    timeline line = {asked->x.rows * (asked->x.flags & VICINAL_SHARED ? chunks : 1), NULL, NULL};
    line.chunk = scratch(line.rows, sizeof *line.chunk);
    line.trial = scratch(line.rows, sizeof *line.trial);
    for (int64_t chunk = 0, trial = 0, row = 0; chunk < chunks; chunk++) {
        int64_t rows = chunk_length(&asked->x, o->chunk_lengths, chunks, chunk);
        for (int64_t end = row + rows; row < end; trial++) {
            int64_t length =
                o->trial_lengths ? o->trial_lengths[trial % o->trials] : rows / or_one(o->trials);
            for (; length > 0; length--, row++) {
                line.chunk[row] = chunk;
                line.trial[row] = trial;
            }
        }
    }
    return line;
}

static bool stays_in_trial(const columns variables[3], const timeline *line, int64_t row) {
    for (const columns *v = variables; v < variables + 3; v++)
        for (int64_t i = 0; i < v->count; i++) {
            int64_t read = row - v->of[i].back;
            if (read < 0 || read >= line->rows || line->trial[read] != line->trial[row])
                return false;
        }
    return true;
}

static void write_point(const vicinal_array *array, int64_t point, const columns *variable,
                        int64_t chunks, int64_t row) {
    for (int64_t i = 0; i < variable->count; i++) {
        const vicinal_array *series = &variable->of[i].series;
        int64_t read = (row - variable->of[i].back) % series->rows;
        set_array_value(array, 1, point, i,
                        array_value(series, chunks, read, variable->of[i].column));
    }
}

/* The plain mutual information that the header says a study is. */
static study embed(const study *asked) {
    columns variables[3] = {0};
    list_columns(variables, asked);
    timeline line = make_timeline(asked);
    int64_t chunks = chunk_count(&asked->options);
    int64_t trials = line.trial[line.rows - 1] + 1;
    int64_t *chunk_lengths = scratch(chunks, sizeof *chunk_lengths);
    int64_t *trial_lengths = scratch(trials, sizeof *trial_lengths);
    study plain = {.options = asked->options};
    vicinal_array *arrays[] = {&plain.x, &plain.y, &plain.z};
    for (int v = 0; v < 3 && variables[v].count > 0; v++)
        *arrays[v] = new_array(VICINAL_FLOAT64, line.rows, variables[v].count, LAYOUT_ROW_MAJOR, 1);

    for (int64_t row = 0; row < line.rows; row++) {
        if (!stays_in_trial(variables, &line, row))
            continue;
        for (int v = 0; v < 3; v++)
            write_point(arrays[v], plain.local_count, &variables[v], chunks, row);
        chunk_lengths[line.chunk[row]]++;
        trial_lengths[line.trial[row]]++;
        plain.local_count++;
    }
    plain.x.rows = plain.y.rows = plain.z.rows = plain.local_count;
    plain.options.chunk_lengths = chunk_lengths;
    plain.options.trial_lengths = trial_lengths;
    plain.options.trials = trials;
    if (asked->measure != INFORMATION)
        plain.options.flags |= VICINAL_NO_NORMALISE;
    return plain;
}

/* By the reference scan, which needs no new kernels for a new shape. */
static double check_against_oracle(study asked) {
    asked.options.flags |= VICINAL_NO_NOISE;
    asked.options.method = VICINAL_METHOD_REFERENCE;
    study plain = embed(&asked);
    findings expected = {.estimates = new_output(VICINAL_FLOAT64, chunk_count(&asked.options)),
                         .local_values = new_output(VICINAL_FLOAT64, plain.local_count)};
    oracle_mutual_information(&plain.x, &plain.y, plain.z.data ? &plain.z : NULL, &plain.options,
                              expected.estimates.data, expected.local_values.data);

    asked.local_count = plain.local_count;
    findings found = run_study(&asked);
    assert_outputs_near(&found.local_values, &expected.local_values, 1e-12);
    assert_outputs_near(&found.estimates, &expected.estimates, 1e-12);
    vicinal_report report = last_report();
    assert_int_equal(report.points, plain.local_count);
    assert_int_equal(report.points + report.skipped_rows * plain.options.trials,
                     make_timeline(&asked).rows);
    return output_value(&found.estimates, 0);
}

static void assert_all_differ(const double *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < i; j++)
            if (values[i] == values[j])
                FAIL("settings %" PRId64 " and %" PRId64 " both give %.17g", j, i, values[i]);
}

static void check_each(measure which, int64_t third_width, const vicinal_options *settings,
                       int64_t count) {
    double *values = scratch(count, sizeof *values);
    for (int64_t i = 0; i < count; i++) {
        describe_case("measure %d, settings %" PRId64, which, i);
        values[i] = check_against_oracle(study_of(
            which,
            &(scenario){.widths = {1, 1, third_width}, .rows = 120, .options = settings[i]}));
    }
    assert_all_differ(values, count);
}

static void each_option_of_a_lag(UNUSED void **state) {
    static const vicinal_options settings[] = {
        {.lag = 0},
        {.lag = 1},
        {.lag = -1},
        {.lag = 7},
        {.lag = 7, .trials = 3},
        {.lag = -7, .trials = 3},
        {.lag = 7, .algorithm = 2},
        {.lag = 7, .flags = VICINAL_NO_NORMALISE},
    };
    check_each(INFORMATION, 0, settings, COUNT_OF(settings));
    check_each(INFORMATION, 2, settings, COUNT_OF(settings));
}

static void each_option_of_storage(UNUSED void **state) {
    static const vicinal_options settings[] = {
        {.history = 0}, {.history = 3}, {.history = 3, .step = 2},   {.k = 7},
        {.trials = 4},  {.theiler = 9}, {.theiler = 9, .trials = 4}, {.algorithm = 2},
    };
    check_each(STORAGE, 0, settings, COUNT_OF(settings));
}

static void each_option_of_transfer(UNUSED void **state) {
    static const vicinal_options settings[] = {
        {.history = 0},
        {.history = 3},
        {.history = 3, .step = 2},
        {.source_history = 2},
        {.source_history = 2, .history = 2, .step = 3},
        {.source_history = 2, .history = 2, .step = 3, .source_step = 1},
        {.delay = 5},
        {.flags = VICINAL_ZERO_DELAY},
        {.flags = VICINAL_NO_NORMALISE},
        {.k = 7},
        {.algorithm = 2},
        {.theiler = 9},
        {.trials = 4},
        {.theiler = 9, .trials = 4},
    };
    check_each(TRANSFER, 0, settings, COUNT_OF(settings));
}

static void each_option_of_a_condition(UNUSED void **state) {
    static const vicinal_condition settings[] = {
        {.history = 0},
        {.history = 2},
        {.history = 2, .step = 1},
        {.delay = 4},
        {.flags = VICINAL_ZERO_DELAY},
    };
    double values[COUNT_OF(settings)];
    for (int64_t i = 0; i < COUNT_OF(settings); i++) {
        describe_case("settings %" PRId64, i);
        study asked =
            study_of(TRANSFER, &(scenario){.widths = {1, 1, 2, 1}, .rows = 120, .options.step = 3});
        vicinal_array series = asked.conditions[1].series;
        asked.conditions[1] = settings[i];
        asked.conditions[1].series = series;
        values[i] = check_against_oracle(asked);
    }
    assert_all_differ(values, COUNT_OF(values));
}

/* Equal or unequal chunks; no trials, equal ones, or unequal ones that repeat or do not. */
static void draw_chunks_and_trials(scenario *plan, uint64_t *random) {
    vicinal_options *options = &plan->options;
    bool equal = random_between(random, 0, 2) > 0;
    options->chunks = random_between(random, 1, 3);
    int64_t *chunk_lengths = scratch(options->chunks, sizeof *chunk_lengths);
    int64_t *trial_lengths = scratch(2 * options->chunks, sizeof *trial_lengths);
    plan->rows = 6 * random_between(random, 8, 20);
    for (int64_t chunk = 0; chunk < options->chunks; chunk++) {
        chunk_lengths[chunk] = plan->rows + (equal ? 0 : 6 * chunk);
        trial_lengths[2 * chunk] = random_between(random, 10, plan->rows - 10);
        trial_lengths[2 * chunk + 1] = chunk_lengths[chunk] - trial_lengths[2 * chunk];
    }
    options->chunk_lengths = equal ? NULL : chunk_lengths;
    options->trials = random_between(random, 0, 3);
    if (options->trials == 2) {
        options->trial_lengths = trial_lengths;
        options->trials *= equal && random_between(random, 0, 1) ? 1 : options->chunks;
    }
    plan->shared = equal ? (uint32_t)random_between(random, 0, 15) : 0;
    plan->layout = (layout)random_between(random, 0, (equal ? LAYOUTS : LAYOUT_CHUNK_GAPS) - 1);
}

static study random_study(uint64_t seed) {
    uint64_t random = ~seed;
    measure which = (measure)(seed % ENTROPY);
    scenario plan = {.seed = seed, .type = seed % 5 ? VICINAL_FLOAT64 : VICINAL_FLOAT32};
    for (int64_t v = random_between(&random, 1, which == TRANSFER ? 3 : 2); v >= 0; v--)
        plan.widths[v] = random_between(&random, 1, 2);
    draw_chunks_and_trials(&plan, &random);
    vicinal_options *options = &plan.options;
    options->theiler = random_between(&random, 0, 3);
    options->algorithm = (uint32_t)random_between(&random, 1, 2);
    if (which == INFORMATION) {
        options->lag = random_between(&random, -9, 9);
    } else {
        options->history = random_between(&random, 0, 3);
        options->step = random_between(&random, 0, 3);
    }
    if (which == TRANSFER) {
        options->source_history = random_between(&random, 0, 3);
        options->delay = random_between(&random, 0, 3);
    }
    return study_of(which, &plan);
}

static void random_shapes(UNUSED void **state) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        study asked = random_study(seed);
        describe_case("seed %" PRIu64, seed);
        check_against_oracle(asked);
    }
}

static void long_trials_of_mixed_types(UNUSED void **state) {
    scenario plan = {.widths = {2, 1, 1}, .rows = 1400, .options = {.trials = 2, .history = 2}};
    study asked = study_of(TRANSFER, &plan);
    plan.type = VICINAL_FLOAT32;
    asked.y = study_of(TRANSFER, &plan).y;
    check_against_oracle(asked);
}

/* Long series are checked before a new context has looked for its devices and their threads. */
static void long_series_in_a_first_call(UNUSED void **state) {
    const study asked = study_of(TRANSFER, &(scenario){.widths = {1, 1}, .rows = 5000});
    vicinal_destroy(context);
    context = vicinal_create();
    const double first = estimate_of(&asked);
    assert_near(first, estimate_of(&asked), 0);
}

static void float32_series_used_as_they_are(UNUSED void **state) {
    scenario plan = {.widths = {1, 1, 1}, .rows = 120, .type = VICINAL_FLOAT32};
    plan.options = (vicinal_options){.flags = AS_IT_IS, .trials = 2};
    check_against_oracle(study_of(TRANSFER, &plan));
    assert_int_equal(last_report().precision, VICINAL_FLOAT32);
}

/* On tied data, where the last bit of a scaling or of the noise would show. */
static void sources_share_a_target(UNUSED void **state) {
    enum { SOURCES = 5, ROWS = 150, TRIALS = 2, POINTS = ROWS - 2 * TRIALS };
    scenario plan = {.widths = {1, 1}, .rows = ROWS, .shared = Y, .data = DATA_TIES};
    plan.options = (vicinal_options){.chunks = SOURCES, .trials = TRIALS, .history = 2};
    study asked = study_of(TRANSFER, &plan);
    asked.local_count = SOURCES * POINTS;
    asked.options.method = VICINAL_METHOD_WALK;
    findings shared = run_study(&asked);
    assert_int_equal(last_report().method, VICINAL_METHOD_WALK);

    asked.options.method = VICINAL_METHOD_REFERENCE;
    asked.y = repeated(&asked.y, SOURCES);
    findings written_out = run_study(&asked);
    assert_same_findings(&shared, &written_out);

    asked.options.chunks = 1;
    asked.x = rows_of(asked.x, 3 * ROWS, ROWS);
    asked.y.rows = ROWS;
    assert_true(estimate_of(&asked) == output_value(&shared.estimates, 3));
}

/* Were the noise added before embedding, the past and the present would share it. */
static void noise_is_added_after_embedding(UNUSED void **state) {
    study asked = study_of(TRANSFER, &(scenario){.widths = {1, 1}, .rows = 1000});
    uint64_t random = 1;
    for (int64_t row = 0; row < asked.x.rows; row++)
        set_array_value(&asked.x, 1, row, 0, (double)random_between(&random, 0, 1));
    asked.y = asked.x;
    asked.options.flags = VICINAL_ZERO_DELAY;
    assert_near(estimate_of(&asked), log(2), 0.1);
    assert_int_equal(last_report().zero_radii, 0);
}

static void a_constant_series_transfers_nothing(UNUSED void **state) {
    study asked = study_of(TRANSFER, &(scenario){.widths = {1, 1}, .rows = 50});
    for (int64_t row = 0; row < asked.x.rows; row++)
        set_array_value(&asked.x, 1, row, 0, 2.5);
    assert_true(estimate_of(&asked) == 0);
    assert_int_equal(last_report().constant_chunks, 1);
}

static void gaussian_closed_forms(UNUSED void **state) {
    enum { ROWS = 30000, DELAY = 3 };
    const double memory = 0.5;
    const double coupling = 0.8;
    const double tolerance = 0.015;
    uint64_t random = 1;
    double *source = white_noise(&random, ROWS);
    double *target = white_noise(&random, ROWS);
    for (int64_t t = DELAY; t < ROWS; t++)
        target[t] += memory * target[t - 1] + coupling * source[t - DELAY];
    vicinal_array x = vicinal_doubles(source, ROWS, 1);
    vicinal_array y = vicinal_doubles(target, ROWS, 1);

    assert_near(estimate_of(&(study){TRANSFER, x, y, .options.delay = DELAY}),
                0.5 * log(1 + coupling * coupling), tolerance);
    assert_near(estimate_of(&(study){TRANSFER, x, y, .options.delay = 1}), 0, tolerance);
    assert_near(estimate_of(&(study){TRANSFER, y, x, .options.delay = 1}), 0, tolerance);
    assert_near(estimate_of(&(study){STORAGE, y, .options.history = 1}),
                -0.5 * log(1 - memory * memory), tolerance);

    double variance = (1 + coupling * coupling) / (1 - memory * memory);
    assert_near(estimate_of(&(study){INFORMATION, x, y, .options.lag = DELAY}),
                -0.5 * log(1 - coupling * coupling / variance), tolerance);
    assert_near(estimate_of(&(study){INFORMATION, x, y, .options.lag = -DELAY}), 0, tolerance);
}

static void a_condition_explains_a_common_driver_away(UNUSED void **state) {
    enum { ROWS = 10000 };
    uint64_t random = 2;
    double *driver = white_noise(&random, ROWS);
    double *source = white_noise(&random, ROWS);
    double *target = white_noise(&random, ROWS);
    for (int64_t t = 2; t < ROWS; t++) {
        source[t] += driver[t - 1];
        target[t] += driver[t - 2];
    }
    study asked = {TRANSFER, vicinal_doubles(source, ROWS, 1), vicinal_doubles(target, ROWS, 1),
                   .conditions = {{.series = vicinal_doubles(driver, ROWS, 1), .delay = 2}}};
    assert_near(estimate_of(&asked), -0.5 * log(1 - 0.25), 0.025);
    asked.condition_count = 1;
    assert_near(estimate_of(&asked), 0, 0.025);
}

static void a_bad_value_is_named_by_the_callers_row(UNUSED void **state) {
    scenario plan = {.widths = {1, 1, 2}, .rows = 40, .options = {.chunks = 2, .history = 3}};
    study asked = study_of(TRANSFER, &plan);
    set_array_value(&asked.conditions[0].series, 1, 40 + 17, 1, NAN);
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "condition 0", "chunk 1", "row 17",
                   "column 1");
    asked.condition_count = 0;
    assert_ok(status_of(asked));

    asked = (study){INFORMATION, asked.x, asked.y, .options = {.flags = AS_IT_IS, .lag = 5}};
    set_array_value(&asked.y, 1, 23, 0, INFINITY);
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "y", "chunk 0", "row 23");
}

static vicinal_status status_with(measure which, vicinal_options options) {
    return status_of(
        study_of(which, &(scenario){.widths = {2, 1}, .rows = 40, .options = options}));
}

static void impossible_embeddings_are_refused(UNUSED void **state) {
    const vicinal_status bad = VICINAL_BAD_ARGUMENT;
    assert_refused(status_with(INFORMATION, (vicinal_options){.lag = -40}), bad, "chunk 0", "40");
    assert_refused(status_with(TRANSFER, (vicinal_options){.delay = 36}), bad, "chunk 0", "4", "5");
    assert_ok(status_with(TRANSFER, (vicinal_options){.delay = 35, .method = 1}));
    assert_refused(status_with(STORAGE, (vicinal_options){.history = 3,
                                                          .trials = 3,
                                                          .trial_lengths = (int64_t[]){17, 3, 20}}),
                   bad, "trial 1", "3 rows");
    assert_refused(status_with(TRANSFER, (vicinal_options){.source_history = 512}), bad, "1026",
                   "1024");
    assert_refused(status_with(TRANSFER, (vicinal_options){.history = 1000, .step = INT32_MAX}),
                   bad, "chunk 0", "step");
}

static void options_of_another_measure_are_refused(UNUSED void **state) {
    const vicinal_status bad = VICINAL_BAD_ARGUMENT;
    assert_refused(status_with(INFORMATION, (vicinal_options){.history = 2}), bad, "history");
    assert_refused(status_with(TRANSFER, (vicinal_options){.lag = 2}), bad, "lag");
    assert_refused(status_with(STORAGE, (vicinal_options){.delay = 2}), bad, "delay");
}

static void bad_conditions_are_refused(UNUSED void **state) {
    const vicinal_status bad = VICINAL_BAD_ARGUMENT;
    study asked = study_of(TRANSFER, &(scenario){.widths = {1, 1, 1, 1}, .rows = 40});
    asked.conditions[1].step = -1;
    assert_refused(status_of(asked), bad, "condition 1", "step");
    asked.conditions[0].delay = 2;
    asked.conditions[0].flags = VICINAL_ZERO_DELAY;
    assert_refused(status_of(asked), bad, "condition 0", "VICINAL_ZERO_DELAY");
    asked.conditions[0] = (vicinal_condition){.series = rows_of(asked.x, 0, 39)};
    asked.condition_count = 1;
    assert_refused(status_of(asked), bad, "condition 0", "39", "40");
    asked.condition_count = 31;
    assert_refused(status_of(asked), bad, "31 conditions", "30");
    double estimate;
    assert_refused(
        vicinal_transfer_entropy(context, &asked.x, &asked.y, NULL, 1, NULL, &estimate, NULL), bad,
        "conditions", "NULL");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(each_option_of_a_lag),
        TEST(each_option_of_storage),
        TEST(each_option_of_transfer),
        TEST(each_option_of_a_condition),
        TEST(random_shapes),
        TEST(long_trials_of_mixed_types),
        TEST(long_series_in_a_first_call),
        TEST(float32_series_used_as_they_are),
        TEST(sources_share_a_target),
        TEST(noise_is_added_after_embedding),
        TEST(a_constant_series_transfers_nothing),
        TEST(gaussian_closed_forms),
        TEST(a_condition_explains_a_common_driver_away),
        TEST(a_bad_value_is_named_by_the_callers_row),
        TEST(impossible_embeddings_are_refused),
        TEST(options_of_another_measure_are_refused),
        TEST(bad_conditions_are_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
