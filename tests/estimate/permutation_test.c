/* What a permutation test computes. levels.c has what it means. */
#include "estimates.h"
#include "oracle.h"
#include "random.h"
#include "study.h"

#include <inttypes.h>
#include <math.h>

static study reference_study(measure which, const scenario *plan) {
    inputs given = make_inputs(plan);
    if (!given.options.method)
        given.options.method = VICINAL_METHOD_REFERENCE;
    return (study){which, given.variables[0], given.variables[1], given.variables[2],
                   .options = given.options};
}

/* ---- Each scheme draws from the orders that it promises, and from all of them ---- */

enum { MAX_ROWS = 12, MAX_ORDERS = 256 };

/* The oracle's estimate for each order of X that a scheme may draw. */
typedef struct allowed {
    study asked;
    int64_t count;
    double estimates[MAX_ORDERS];
} allowed;

static allowed tiny_test(int64_t rows, int64_t z_width, vicinal_options options) {
    options.flags = AS_IT_IS;
    options.k = 2;
    options.surrogates = 3000;
    scenario plan = {.widths = {2, 1, z_width}, .rows = rows, .options = options};
    return (allowed){.asked = reference_study(INFORMATION, &plan)};
}

static void allow(allowed *orders, const int64_t *order) {
    const study *s = &orders->asked;
    vicinal_array x = repeated(&s->x, 1);
    for (int64_t row = 0; row < x.rows; row++)
        for (int64_t column = 0; column < x.columns; column++)
            set_array_value(&x, 1, row, column, array_value(&s->x, 1, order[row], column));
    assert_true(orders->count < MAX_ORDERS);
    oracle_mutual_information(&x, &s->y, s->z.data ? &s->z : NULL, &s->options,
                              &orders->estimates[orders->count++], NULL);
}

static int64_t occurrences(double value, const double *values, int64_t count) {
    int64_t found = 0;
    for (int64_t i = 0; i < count; i++)
        found += fabs(values[i] - value) < 1e-12;
    return found;
}

static void assert_drawn_evenly(const allowed *orders) {
    findings found = run_study(&orders->asked);
    const double *nulls = found.null_values.data;
    int64_t draws = found.null_values.capacity;
    for (int64_t i = 0; i < draws; i++)
        assert_true(occurrences(nulls[i], orders->estimates, orders->count) > 0);

    int64_t most_alike = 0;
    for (int64_t i = 0; i < orders->count; i++) {
        int64_t alike = occurrences(orders->estimates[i], orders->estimates, orders->count);
        double expected = (double)(draws * alike) / (double)orders->count;
        assert_near((double)occurrences(orders->estimates[i], nulls, draws), expected,
                    4 * sqrt(expected));
        most_alike = alike > most_alike ? alike : most_alike;
    }
    assert_true(most_alike <= orders->count / 2); /* or the estimates would tell nothing */
}

/* Writes arrangement `number` of the pieces that rows [first, end) divide into. */
static void arrange(int64_t *order, int64_t first, int64_t end, int64_t piece, int64_t number) {
    int64_t starts[MAX_ROWS];
    int64_t left = 0;
    for (int64_t start = first; start < end; start += piece)
        starts[left++] = start;
    for (int64_t *next = order + first; left > 0; number /= left--) {
        int64_t *chosen = &starts[number % left];
        for (int64_t row = *chosen; row < *chosen + piece && row < end; row++)
            *next++ = row;
        *chosen = starts[left - 1];
    }
}

static void samples_take_every_order(UNUSED void **state) {
    allowed orders = tiny_test(5, 0, (vicinal_options){.scheme = VICINAL_SCHEME_SAMPLES});
    int64_t order[MAX_ROWS];
    for (int64_t number = 0; number < 120; number++) {
        arrange(order, 0, 5, 1, number);
        allow(&orders, order);
    }
    assert_drawn_evenly(&orders);
}

static void trials_move_whole(UNUSED void **state) {
    allowed orders = tiny_test(
        12, 0, (vicinal_options){.scheme = VICINAL_SCHEME_TRIALS, .trials = 4, .theiler = 1});
    int64_t order[MAX_ROWS];
    for (int64_t number = 0; number < 24; number++) {
        arrange(order, 0, 12, 3, number);
        allow(&orders, order);
    }
    assert_drawn_evenly(&orders);
}

/* Each time is shuffled among the trials that reach it: in a trial's place comes the first that is
 * long enough, along the cycle of the drawn order. */
static void unequal_trials_keep_each_row_at_its_time(UNUSED void **state) {
    static const int64_t lengths[] = {3, 2, 4, 3};
    static const int64_t starts[] = {0, 3, 5, 9};
    allowed orders = tiny_test(
        12, 0,
        (vicinal_options){.scheme = VICINAL_SCHEME_TRIALS, .trials = 4, .trial_lengths = lengths});
    for (int64_t number = 0; number < 24; number++) {
        int64_t drawn[4];
        int64_t order[MAX_ROWS];
        arrange(drawn, 0, 4, 1, number);
        for (int64_t trial = 0; trial < 4; trial++)
            for (int64_t t = 0; t < lengths[trial]; t++) {
                int64_t from = drawn[trial];
                while (lengths[from] <= t)
                    from = drawn[from];
                order[starts[trial] + t] = starts[from] + t;
            }
        allow(&orders, order);
    }
    assert_drawn_evenly(&orders);
}

static allowed two_unequal_trials(vicinal_scheme scheme) {
    static const int64_t lengths[] = {7, 5};
    return tiny_test(12, 0,
                     (vicinal_options){.trial_lengths = lengths,
                                       .trials = 2,
                                       .theiler = 1,
                                       .scheme = scheme,
                                       .scheme_size = 2});
}

static void blocks_move_within_their_trial(UNUSED void **state) {
    allowed orders = two_unequal_trials(VICINAL_SCHEME_BLOCKS);
    int64_t order[MAX_ROWS];
    for (int64_t number = 0; number < 24 * 6; number++) {
        arrange(order, 0, 7, 2, number / 6);
        arrange(order, 7, 12, 2, number % 6);
        allow(&orders, order);
    }
    assert_drawn_evenly(&orders);
}

static void each_trial_shifts_by_its_own_amount(UNUSED void **state) {
    allowed orders = two_unequal_trials(VICINAL_SCHEME_SHIFT);
    int64_t order[MAX_ROWS];
    for (int64_t first = 2; first <= 7 - 2; first++)
        for (int64_t second = 2; second <= 5 - 2; second++) {
            for (int64_t row = 0; row < 12; row++)
                order[row] = row < 7 ? (row + first) % 7 : 7 + (row - 7 + second) % 5;
            allow(&orders, order);
        }
    assert_drawn_evenly(&orders);
}

/* Z has three groups of three rows, so each group's rows are permuted among themselves. */
static void local_rows_move_among_neighbours(UNUSED void **state) {
    allowed orders =
        tiny_test(9, 1, (vicinal_options){.scheme = VICINAL_SCHEME_LOCAL, .scheme_size = 3});
    static const double groups[] = {0, 0.1, 0.2, 0.5, 0.6, 0.7, 1, 1.1, 1.2};
    orders.asked.z = vicinal_doubles(groups, 9, 1);
    int64_t order[MAX_ROWS];
    for (int64_t number = 0; number < 6 * 6 * 6; number++) {
        arrange(order, 0, 3, 1, number % 6);
        arrange(order, 3, 6, 1, number / 6 % 6);
        arrange(order, 6, 9, 1, number / 36);
        allow(&orders, order);
    }
    assert_drawn_evenly(&orders);
}

/* Had the lower rows won the ties, they would soon be taken, and all others would keep their X. */
static void local_copes_with_ties_in_z(UNUSED void **state) {
    for (int64_t values = 1; values <= 2; values++) {
        scenario plan = {.widths = {1, 1, 1}, .rows = 400, .options.flags = AS_IT_IS};
        plan.options.surrogates = 20;
        study asked = reference_study(INFORMATION, &plan);
        for (int64_t row = 0; row < 400; row++) {
            set_array_value(&asked.x, 1, row, 0, array_value(&asked.y, 1, row, 0));
            set_array_value(&asked.z, 1, row, 0, (double)(row % values));
        }
        findings found = run_study(&asked);
        assert_true(output_value(&found.estimates, 0) > 3);
        for (int64_t i = 0; i < 20; i++)
            assert_true(output_value(&found.null_values, i) < 1.5);
    }
}

/* ---- The results ---- */

/* On tied data, where the last bit of a scaling or of the noise would show. */
static study tied_test(measure which, int64_t z_width, vicinal_options options) {
    return reference_study(
        which,
        &(scenario){.widths = {1, 1, z_width}, .rows = 96, .data = DATA_TIES, .options = options});
}

static void a_test_leaves_the_estimate_as_it_is(UNUSED void **state) {
    const study studies[] = {
        tied_test(INFORMATION, 0, (vicinal_options){.chunks = 2}),
        tied_test(INFORMATION, 0, (vicinal_options){.flags = VICINAL_NO_NOISE}),
        tied_test(INFORMATION, 0, (vicinal_options){.precision = VICINAL_FLOAT32}),
        tied_test(INFORMATION, 2, (vicinal_options){.lag = -3, .algorithm = 2}),
        tied_test(TRANSFER, 0, (vicinal_options){.chunks = 3, .history = 2, .source_history = 2}),
        tied_test(TRANSFER, 0, (vicinal_options){.chunks = 2, .trials = 8, .theiler = 3}),
        tied_test(STORAGE, 0, (vicinal_options){.history = 3}),
    };
    for (int64_t i = 0; i < COUNT_OF(studies); i++) {
        describe_case("study %" PRId64, i);
        study asked = studies[i];
        run_study(&asked);
        vicinal_report untested = last_report();
        assert_int_equal(untested.scheme, 0);
        asked.local_count = untested.points;
        findings plain = run_study(&asked);

        asked.options.surrogates = 10;
        findings with_local = run_study(&asked);
        assert_same_output("estimates", &with_local.estimates, &plain.estimates);
        assert_same_output("local_values", &with_local.local_values, &plain.local_values);
        assert_int_equal(last_report().zero_radii, untested.zero_radii);
        assert_int_equal(last_report().points, untested.points);

        asked.local_count = 0;
        findings without_local = run_study(&asked);
        without_local.local_values = with_local.local_values;
        assert_same_findings(&without_local, &with_local);
    }
}

static void p_counts_the_null_values_at_or_above(UNUSED void **state) {
    enum { SURROGATES = 200 };
    vicinal_options options = {.trials = 3, .surrogates = SURROGATES};
    options.scheme = VICINAL_SCHEME_TRIALS;
    study asked = tied_test(INFORMATION, 0, options);
    findings found = run_study(&asked);
    double estimate = output_value(&found.estimates, 0);
    int64_t equal = 0;
    int64_t above = 0;
    for (int64_t i = 0; i < SURROGATES; i++) {
        equal += output_value(&found.null_values, i) == estimate;
        above += output_value(&found.null_values, i) > estimate;
    }
    assert_true(equal > 0); /* one order in six is the original */
    assert_true(output_value(&found.p_values, 0) == (double)(1 + equal + above) / (1 + SURROGATES));
}

static void a_constant_variable_is_never_significant(UNUSED void **state) {
    study asked = tied_test(INFORMATION, 0, (vicinal_options){.surrogates = 19});
    for (int64_t row = 0; row < asked.y.rows; row++)
        set_array_value(&asked.y, 1, row, 0, 1);
    findings found = run_study(&asked);
    assert_true(output_value(&found.p_values, 0) == 1);
    assert_int_equal(last_report().constant_chunks, 1);
}

static void a_test_can_be_done_in_parts(UNUSED void **state) {
    enum { ALL = 2500, FIRST = 800, PART = 900 }; /* in three batches, and across two of them */
    for (int64_t scheme = VICINAL_SCHEME_SAMPLES; scheme <= VICINAL_SCHEME_LOCAL; scheme++) {
        describe_case("scheme %" PRId64, scheme);
        scenario plan = {.widths = {1, 1, 1}, .rows = 24, .options = {.trials = 4, .seed = 3}};
        study asked = reference_study(INFORMATION, &plan);
        asked.options.scheme = scheme;
        asked.options.surrogates = ALL;
        const double *all = run_study(&asked).null_values.data;
        asked.options.first_surrogate = FIRST;
        asked.options.surrogates = PART;
        assert_memory_equal(run_study(&asked).null_values.data, all + FIRST, PART * sizeof *all);
        asked.options.seed++;
        assert_memory_not_equal(run_study(&asked).null_values.data, all + FIRST,
                                PART * sizeof *all);
    }
}

/* The second chunk has equal trials and the first has not, so their defaults differ. */
static void a_chunk_is_tested_as_if_alone(UNUSED void **state) {
    static const int64_t chunks[] = {50, 60};
    static const int64_t trials[] = {20, 30, 10, 10, 10, 10, 10, 10};
    enum { SURROGATES = 30 };
    study asked = tied_test(TRANSFER, 0,
                            (vicinal_options){.chunks = 2,
                                              .chunk_lengths = chunks,
                                              .trials = 8,
                                              .trial_lengths = trials,
                                              .theiler = 2,
                                              .surrogates = SURROGATES});
    findings both = run_study(&asked);
    assert_int_equal(last_report().scheme, VICINAL_SCHEME_AUTO);

    asked.x = rows_of(asked.x, 50, 60);
    asked.y = rows_of(asked.y, 50, 60);
    asked.options.chunk_lengths = asked.options.trial_lengths = NULL;
    asked.options.chunks = 1;
    asked.options.trials = 6;
    findings second = run_study(&asked);
    assert_int_equal(last_report().scheme, VICINAL_SCHEME_TRIALS);
    assert_true(output_value(&second.p_values, 0) == output_value(&both.p_values, 1));
    assert_memory_equal(second.null_values.data, (double *)both.null_values.data + SURROGATES,
                        SURROGATES * sizeof(double));
}

static void surrogates_take_the_walk(UNUSED void **state) {
    scenario plan = {.widths = {1, 1, 2}, .rows = 500, .options.surrogates = 200};
    study asked = reference_study(INFORMATION, &plan);
    findings reference = run_study(&asked);
    asked.options.method = VICINAL_METHOD_AUTO;
    asked.options.flags = VICINAL_VALIDATE;
    findings automatic = run_study(&asked);
    assert_int_equal(last_report().method, VICINAL_METHOD_WALK);
    assert_true(last_report().validated_queries > 0);
    assert_same_findings(&automatic, &reference);

    asked.options.method = VICINAL_METHOD_WALK;
    findings forced = run_study(&asked);
    assert_same_findings(&forced, &reference);
}

static void assert_scheme(study asked, vicinal_scheme scheme, int64_t size) {
    asked.options.surrogates = 1;
    run_study(&asked);
    assert_int_equal(last_report().scheme, scheme);
    assert_int_equal(last_report().scheme_size, size);
}

static void the_report_names_the_scheme(UNUSED void **state) {
    const vicinal_options none = {0};
    assert_scheme(tied_test(INFORMATION, 0, none), VICINAL_SCHEME_SHIFT, 5);
    assert_scheme(tied_test(INFORMATION, 1, none), VICINAL_SCHEME_LOCAL, 3);
    assert_scheme(tied_test(TRANSFER, 0, none), VICINAL_SCHEME_SHIFT, 5);
    assert_scheme(tied_test(STORAGE, 0, none), VICINAL_SCHEME_SAMPLES, 0);
    assert_scheme(tied_test(INFORMATION, 0, (vicinal_options){.trials = 4}), VICINAL_SCHEME_SHIFT,
                  2);
    assert_scheme(tied_test(INFORMATION, 0, (vicinal_options){.trials = 6}), VICINAL_SCHEME_TRIALS,
                  0);
    assert_scheme(tied_test(INFORMATION, 0, (vicinal_options){.scheme = VICINAL_SCHEME_BLOCKS}),
                  VICINAL_SCHEME_BLOCKS, 10);
}

static void the_default_with_z_follows_what_x_resembles(UNUSED void **state) {
    enum { ROWS = 400 };
    uint64_t random = 1;
    vicinal_array white = vicinal_doubles(white_noise(&random, ROWS), ROWS, 1);
    study asked = {INFORMATION, .y = white, .options.method = VICINAL_METHOD_REFERENCE};
    asked.z = vicinal_doubles(white_noise(&random, ROWS), ROWS, 1);
    for (int sign = -1; sign <= 1; sign += 2) {
        asked.x = vicinal_doubles(red_noise(&random, ROWS, sign * 0.9), ROWS, 1);
        assert_scheme(asked, VICINAL_SCHEME_SHIFT, ROWS / 20);
    }
    asked.options.trials = 8;
    assert_scheme(asked, VICINAL_SCHEME_TRIALS, 0);
    asked.options.scheme = VICINAL_SCHEME_LOCAL;
    asked.options.scheme_size = 7;
    assert_scheme(asked, VICINAL_SCHEME_LOCAL, 7);

    assert_scheme((study){TRANSFER, white, white, .options.method = VICINAL_METHOD_REFERENCE},
                  VICINAL_SCHEME_LOCAL, 3);
}

typedef struct watcher {
    double done, cancel_at;
    int64_t calls_after_cancelling;
} watcher;

static int watch(double done, void *data) {
    watcher *seen = data;
    assert_true(done >= seen->done && done <= 1);
    seen->calls_after_cancelling += seen->done > seen->cancel_at;
    seen->done = done;
    return done > seen->cancel_at;
}

static void a_test_can_be_cancelled(UNUSED void **state) {
    watcher seen = {.cancel_at = 0.6};
    scenario plan = {.widths = {1, 1, 1}, .rows = 20};
    plan.options = (vicinal_options){
        .progress = watch, .progress_data = &seen, .chunks = 2, .surrogates = 64000};
    study asked = reference_study(INFORMATION, &plan);
    assert_int_equal(status_of(asked), VICINAL_CANCELLED);
    assert_true(seen.done < 0.8);
    assert_int_equal(seen.calls_after_cancelling, 0);

    seen = (watcher){.cancel_at = 1};
    assert_ok(status_of(asked));
    assert_true(seen.done == 1);
}

/* ---- Refusals ---- */

static vicinal_status status_with(int64_t z_width, vicinal_options options) {
    options.surrogates = 9;
    return status_of(tied_test(INFORMATION, z_width, options));
}

static void unfit_schemes_are_refused(UNUSED void **state) {
    const vicinal_status bad = VICINAL_BAD_ARGUMENT;
    vicinal_options options = {.scheme = VICINAL_SCHEME_TRIALS};
    assert_refused(status_with(0, options), bad, "trials", "2");
    options.trials = 2;
    options.trial_lengths = (const int64_t[]){40, 56};
    options.scheme_size = 21;
    for (options.scheme = VICINAL_SCHEME_BLOCKS; options.scheme <= VICINAL_SCHEME_SHIFT;
         options.scheme++)
        assert_refused(status_with(0, options), bad, "scheme_size", "42", "40");
    assert_refused(status_with(0, options), bad, "local", "no Z");
    options.scheme = VICINAL_SCHEME_SAMPLES;
    assert_refused(status_with(0, options), bad, "scheme_size", "samples");

    options = (vicinal_options){.scheme_size = 96};
    assert_refused(status_with(1, options), bad, "scheme_size", "name the scheme");
    options.scheme = VICINAL_SCHEME_LOCAL;
    assert_ok(status_with(1, options));
    options.scheme_size = 97;
    assert_refused(status_with(1, options), bad, "scheme_size", "96");
    options.scheme_size = 1;
    assert_refused(status_with(1, options), bad, "scheme_size", "2");
}

static void half_a_test_is_refused(UNUSED void **state) {
    const vicinal_status bad = VICINAL_BAD_ARGUMENT;
    assert_refused(status_of(tied_test(INFORMATION, 0, (vicinal_options){.scheme = 1})), bad,
                   "scheme", "surrogates");
    assert_refused(status_of(tied_test(TRANSFER, 0, (vicinal_options){.first_surrogate = 1})), bad,
                   "first_surrogate", "surrogates");

    study s = tied_test(INFORMATION, 0, (vicinal_options){.surrogates = 9});
    double estimate;
    vicinal_details details = {.size = sizeof details,
                               .null_values = new_output(VICINAL_FLOAT64, 8)};
    assert_refused(
        vicinal_mutual_information(context, &s.x, &s.y, NULL, &s.options, &estimate, NULL), bad,
        "surrogates", "p_values");
    assert_refused(vicinal_mutual_information(context, &s.x, &s.y, NULL, NULL, &estimate, &details),
                   bad, "null_values", "surrogates");
    assert_refused(
        vicinal_mutual_information(context, &s.x, &s.y, NULL, &s.options, &estimate, &details), bad,
        "null_values", "8", "9");
}

static void a_bad_value_is_named_by_the_callers_chunk(UNUSED void **state) {
    study asked = tied_test(INFORMATION, 0, (vicinal_options){.chunks = 3, .surrogates = 9});
    set_array_value(&asked.x, 1, 2 * 96 + 11, 0, NAN);
    assert_refused(status_of(asked), VICINAL_BAD_DATA, "x", "chunk 2", "row 11");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(samples_take_every_order),
        TEST(trials_move_whole),
        TEST(unequal_trials_keep_each_row_at_its_time),
        TEST(blocks_move_within_their_trial),
        TEST(each_trial_shifts_by_its_own_amount),
        TEST(local_rows_move_among_neighbours),
        TEST(local_copes_with_ties_in_z),
        TEST(a_test_leaves_the_estimate_as_it_is),
        TEST(p_counts_the_null_values_at_or_above),
        TEST(a_constant_variable_is_never_significant),
        TEST(a_test_can_be_done_in_parts),
        TEST(a_chunk_is_tested_as_if_alone),
        TEST(surrogates_take_the_walk),
        TEST(the_report_names_the_scheme),
        TEST(the_default_with_z_follows_what_x_resembles),
        TEST(a_test_can_be_cancelled),
        TEST(unfit_schemes_are_refused),
        TEST(half_a_test_is_refused),
        TEST(a_bad_value_is_named_by_the_callers_chunk),
    };
    return RUN_TESTS(tests, argc, argv);
}
