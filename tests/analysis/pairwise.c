/* The pairwise scan and the choice of an embedding, against the single calls. */
#include "estimates.h"
#include "oracle.h"
#include "recordings.h"

#include <math.h>

enum { DELAYS = 3, PAIRS = CHANNELS * CHANNELS, SURROGATES = 39 };

static const int64_t delays[DELAYS] = {2, 0, 3};

typedef struct scan {
    double estimates[CHANNELS][CHANNELS][DELAYS];
    int32_t best_delays[CHANNELS][CHANNELS], adjacency[CHANNELS][CHANNELS];
    double p_values[CHANNELS][CHANNELS];
} scan;

static scan run_scan(const vicinal_array *recording, vicinal_pairwise_request request,
                     vicinal_options options) {
    scan found;
    request.size = sizeof request;
    request.delays = delays;
    request.delay_count = DELAYS;
    request.estimates = vicinal_into(found.estimates, VICINAL_FLOAT64, (int64_t)PAIRS * DELAYS);
    request.best_delays = vicinal_into(found.best_delays, VICINAL_INT32, PAIRS);
    if (options.surrogates) {
        request.p_values = vicinal_into(found.p_values, VICINAL_FLOAT64, PAIRS);
        request.adjacency = vicinal_into(found.adjacency, VICINAL_INT32, PAIRS);
    }
    options.size = sizeof options;
    assert_ok(vicinal_pairwise(context, recording, &request, &options, NULL));
    return found;
}

static vicinal_array lags_of(const vicinal_array *recording, int64_t skipped, vicinal_lagged first,
                             int64_t count, int64_t step) {
    const vicinal_array lags =
        new_array(VICINAL_FLOAT64, recording->rows - skipped, count, LAYOUT_ROW_MAJOR, 1);
    for (int64_t i = 0; i < count; i++)
        copy_lagged(&lags, i, recording, 1, skipped,
                    (vicinal_lagged){first.channel, first.lag + i * step});
    return lags;
}

/* With a source history of 2, the longest delay reaches back 4 samples. */
static void check_pair(const scan *found, const vicinal_array *recording, int64_t history,
                       int source, int target) {
    const vicinal_options options = {.size = sizeof options,
                                     .flags = AS_IT_IS,
                                     .seed = 9,
                                     .surrogates = SURROGATES,
                                     .scheme = VICINAL_SCHEME_SHIFT};
    const vicinal_array y = lags_of(recording, 4, (vicinal_lagged){target, 0}, 1, 1);
    const vicinal_array z = lags_of(recording, 4, (vicinal_lagged){target, 1}, 2, 1);
    double largest[SURROGATES];
    int best = 0;
    for (int i = 0; i < DELAYS; i++) {
        const vicinal_array x = lags_of(recording, 4, (vicinal_lagged){source, delays[i]}, 2, 1);
        double estimate;
        double nulls[SURROGATES];
        const vicinal_details details = {.size = sizeof details,
                                         .null_values =
                                             vicinal_into(nulls, VICINAL_FLOAT64, SURROGATES)};
        assert_ok(vicinal_mutual_information(context, &x, &y, history ? &z : NULL, &options,
                                             &estimate, &details));
        assert_near(found->estimates[source][target][i], estimate, 0);
        best = estimate > found->estimates[source][target][best] ? i : best;
        for (int j = 0; j < SURROGATES; j++)
            largest[j] = i == 0 ? nulls[j] : fmax(largest[j], nulls[j]);
    }
    assert_int_equal(found->best_delays[source][target], delays[best]);
    assert_near(found->p_values[source][target],
                vicinal_p_value(found->estimates[source][target][best], largest, SURROGATES), 0);
}

static void each_pair_is_a_test_of_the_largest_estimate(UNUSED void **state) {
    const vicinal_array recording = known_network(120, 1);
    for (int64_t history = 0; history <= 2; history += 2) {
        const scan found =
            run_scan(&recording,
                     (vicinal_pairwise_request){.measure = history ? VICINAL_MEASURE_TE
                                                                   : VICINAL_MEASURE_MI},
                     (vicinal_options){.flags = AS_IT_IS,
                                       .seed = 9,
                                       .history = history,
                                       .source_history = 2,
                                       .surrogates = SURROGATES,
                                       .scheme = VICINAL_SCHEME_SHIFT});
        for (int pair = 0; pair < PAIRS; pair++) {
            describe_case("history %d, pair %d", (int)history, pair);
            if (pair / CHANNELS != pair % CHANNELS)
                check_pair(&found, &recording, history, pair / CHANNELS, pair % CHANNELS);
        }
        assert_true(isnan(found.estimates[1][1][0]) && isnan(found.p_values[1][1]));
        assert_true(found.best_delays[1][1] == -1 && !found.adjacency[1][1]);
    }
}

static vicinal_array channel_of(vicinal_array recording, int64_t channel) {
    recording.data = (const double *)recording.data + channel;
    recording.columns = 1;
    return recording;
}

static void the_longest_delay_has_the_bits_of_a_transfer_entropy(UNUSED void **state) {
    const vicinal_array recording = known_network(120, 2);
    vicinal_options options = {
        .size = sizeof options, .trials = 3, .history = 2, .noise = 0.1, .seed = 4};
    const scan found = run_scan(&recording, (vicinal_pairwise_request){0}, options);
    const vicinal_array source = channel_of(recording, 0);
    const vicinal_array target = channel_of(recording, 1);
    double estimate;
    options.delay = delays[2];
    assert_ok(
        vicinal_transfer_entropy(context, &source, &target, NULL, 0, &options, &estimate, NULL));
    assert_near(found.estimates[0][1][2], estimate, 0);
}

/* A pair passes if, at the rank of some p-value not below its own, that p-value is small enough. */
static bool passes_step_up(const double *p_values, double own, double level_of_first) {
    for (int i = 0; i < PAIRS; i++) {
        int rank = 0;
        for (int j = 0; j < PAIRS; j++)
            rank += p_values[j] <= p_values[i];
        if (p_values[i] >= own && p_values[i] <= rank * level_of_first)
            return true;
    }
    return false;
}

static void each_correction_follows_its_definition(UNUSED void **state) {
    const double alpha = 0.23;
    const int tests = PAIRS - CHANNELS;
    int significant[VICINAL_CORRECTION_FDR_BY + 1] = {0};
    for (int i = 0; i < 4 * COUNT_OF(significant); i++) {
        const int64_t kind = i % COUNT_OF(significant);
        const vicinal_array recording = known_network(70, (uint64_t)(i / COUNT_OF(significant)));
        const scan found =
            run_scan(&recording, (vicinal_pairwise_request){.alpha = alpha, .correction = kind},
                     (vicinal_options){.surrogates = 199, .scheme = VICINAL_SCHEME_SAMPLES});
        const double *p_values = (const double *)&found.p_values;
        for (int pair = 0; pair < PAIRS; pair++) {
            const double own = p_values[pair];
            const bool by_hochberg = passes_step_up(p_values, own, alpha / tests);
            const double harmonic = oracle_digamma(tests + 1) - oracle_digamma(1);
            const bool expected[] = {by_hochberg, own <= alpha, own <= alpha / tests, by_hochberg,
                                     passes_step_up(p_values, own, alpha / tests / harmonic)};
            assert_int_equal(found.adjacency[pair / CHANNELS][pair % CHANNELS], expected[kind]);
            significant[kind] += expected[kind];
        }
    }
    assert_true(significant[VICINAL_CORRECTION_NONE] > significant[VICINAL_CORRECTION_FDR_BH]);
    assert_true(significant[VICINAL_CORRECTION_FDR_BH] > significant[VICINAL_CORRECTION_FDR_BY]);
    assert_true(significant[VICINAL_CORRECTION_BONFERRONI] > 0);
}

static void a_correction_that_no_pair_could_pass_is_warned_of(UNUSED void **state) {
    const vicinal_array recording = known_network(200, 1);
    run_scan(&recording, (vicinal_pairwise_request){0}, (vicinal_options){.surrogates = 19});
    assert_warned(VICINAL_WARN_FEW_SURROGATES, "give at least");
}

/* ---- Embeddings ---- */

enum { HISTORIES = 3, STEPS = 2, K = 4 };

static double prediction_error(const vicinal_array *series, int64_t history, int64_t step) {
    const int64_t skipped = 1 + (history - 1) * step;
    const vicinal_array past = lags_of(series, skipped, (vicinal_lagged){0, 1}, history, step);
    const vicinal_request request = {.variables = &past,
                                     .variable_count = 1,
                                     .k = K,
                                     .rows = new_output(VICINAL_INT64, past.rows * K)};
    oracle_search(&request, &(vicinal_options){.theiler = 2});
    double squares = 0;
    for (int64_t row = 0; row < past.rows; row++) {
        double miss = array_value(series, 1, skipped + row, 0);
        for (int i = 0; i < K; i++)
            miss -= array_value(series, 1,
                                skipped + (int64_t)output_value(&request.rows, row * K + i), 0) /
                    K;
        squares += miss * miss;
    }
    return squares / (double)past.rows;
}

static double storage(const vicinal_array *series, int64_t history, int64_t step) {
    const vicinal_options options = {
        .size = sizeof options, .theiler = 2, .history = history, .step = step};
    double estimate;
    assert_ok(vicinal_active_information_storage(context, series, &options, &estimate, NULL));
    return estimate;
}

static void an_embedding_has_the_best_of_the_plain_scores(UNUSED void **state) {
    const vicinal_array series = channel_of(known_network(200, 1), 1);
    for (int is_ragwitz = 0; is_ragwitz <= 1; is_ragwitz++) {
        double scores[HISTORIES * STEPS];
        const vicinal_embedding_request request = {
            sizeof request, 0,     is_ragwitz,
            HISTORIES,      STEPS, vicinal_into(scores, VICINAL_FLOAT64, COUNT_OF(scores))};
        const vicinal_options options = {
            .size = sizeof options, .flags = is_ragwitz ? AS_IT_IS : 0, .theiler = 2};
        assert_ok(vicinal_choose_embedding(context, &series, &request, &options, NULL));
        const double best = scores[(last_report().history - 1) * STEPS + last_report().step - 1];
        for (int i = 0; i < COUNT_OF(scores); i++) {
            describe_case("criterion %d, score %d", is_ragwitz, i);
            assert_true(is_ragwitz ? best <= scores[i] : best >= scores[i]);
            if (is_ragwitz)
                assert_near(scores[i], prediction_error(&series, 1 + i / STEPS, 1 + i % STEPS),
                            1e-12);
            else
                assert_near(scores[i], storage(&series, 1 + i / STEPS, 1 + i % STEPS), 0);
        }
    }
}

static void a_scan_can_choose_each_embedding(UNUSED void **state) {
    const vicinal_array recording = known_network(200, 1);
    const vicinal_array series = channel_of(recording, 1);
    const vicinal_embedding_request request = {sizeof request, .max_history = HISTORIES,
                                               .max_step = STEPS};
    assert_ok(vicinal_choose_embedding(context, &series, &request, NULL, NULL));
    const vicinal_options chosen = {.history = last_report().history, .step = last_report().step};
    assert_true(chosen.history > 1);
    const scan expected = run_scan(&recording, (vicinal_pairwise_request){0}, chosen);
    const scan found =
        run_scan(&recording,
                 (vicinal_pairwise_request){
                     .flags = VICINAL_AUTO_HISTORY, .max_history = HISTORIES, .max_step = STEPS},
                 (vicinal_options){0});
    assert_int_equal(target_at(1).past_count, chosen.history);
    assert_memory_equal(found.estimates[0][1], expected.estimates[0][1],
                        sizeof found.estimates[0][1]);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(each_pair_is_a_test_of_the_largest_estimate),
        TEST(the_longest_delay_has_the_bits_of_a_transfer_entropy),
        TEST(each_correction_follows_its_definition),
        TEST(a_correction_that_no_pair_could_pass_is_warned_of),
        TEST(an_embedding_has_the_best_of_the_plain_scores),
        TEST(a_scan_can_choose_each_embedding),
    };
    return RUN_TESTS(tests, argc, argv);
}
