/* However an analysis is divided, among jobs, threads or processes, it has the same bits. */
#include "recordings.h"

static void stopping_early_changes_nothing(UNUSED void **state) {
    inference asked = small_inference(150, 3);
    asked.options.surrogates = 199;
    tune("filling_points=1000000000");
    const vicinal_state expected = run_inference(&asked);
    const int64_t all_estimates = asked.summary.estimates;
    tune("filling_points=1");
    assert_same_state(run_inference(&asked), expected);
    assert_true(asked.summary.estimates < all_estimates / 4 * 3);
}

static void nor_do_workers_methods_memory_or_validation(UNUSED void **state) {
    static const struct {
        const char *tuning;
        vicinal_options options;
    } routes[] = {{.tuning = "workers=3,filling_points=100000"},
                  {.tuning = "prefer=walk,job_points=1"},
                  {NULL, {.memory_limit = 200 << 10}},
                  {NULL, {.flags = VICINAL_VALIDATE}}};
    static const vicinal_scheme schemes[] = {VICINAL_SCHEME_AUTO, VICINAL_SCHEME_LOCAL};
    for (int i = 0; i < COUNT_OF(schemes); i++) {
        inference asked = small_inference(150, 4);
        const vicinal_options plain = {
            .trials = 2, .theiler = 1, .surrogates = 19, .scheme = schemes[i]};
        asked.options = plain;
        asked.options.method = VICINAL_METHOD_REFERENCE;
        tune("workers=1");
        const vicinal_state expected = run_inference(&asked);
        for (int j = 0; j < COUNT_OF(routes); j++) {
            describe_case("scheme %d, route %d", schemes[i], j);
            tune(routes[j].tuning);
            asked.options = plain;
            asked.options.memory_limit = routes[j].options.memory_limit;
            asked.options.flags = routes[j].options.flags;
            assert_same_state(run_inference(&asked), expected);
            assert_true(!asked.options.flags || last_report().validated_queries > 0);
            assert_true(!asked.options.memory_limit ||
                        last_report().peak_device_bytes <= asked.options.memory_limit);
        }
    }
}

static void parts_are_gathered_without_a_device(UNUSED void **state) {
    enum { PARTS = 3 };
    inference asked = small_inference(150, 5);
    const vicinal_state expected = run_inference(&asked);
    const inference whole = asked;
    vicinal_state parts[PARTS];
    for (int i = 0; i < PARTS; i++) {
        asked.sharing = (vicinal_sharing){.part = i, .parts = PARTS};
        parts[i] = run_inference(&asked);
        assert_int_equal(asked.summary.finished_targets, i == 0 ? 2 : 1);
        assert_false(target_at(i).flags & VICINAL_TARGET_SIGNIFICANT);
    }
    asked.sharing =
        (vicinal_sharing){.flags = VICINAL_GATHER, .states = parts, .state_count = PARTS};
    asked.options.device = "no such device";
    assert_same_state(run_inference(&asked), expected);
    assert_memory_equal(asked.adjacency, whole.adjacency, sizeof whole.adjacency);

    asked.options.device = NULL;
    asked.sharing = (vicinal_sharing){.states = parts, .state_count = 2};
    assert_same_state(run_inference(&asked), expected);
    assert_true(asked.summary.estimates > 0 && asked.summary.estimates < whole.summary.estimates);
    asked.options.seed = 1;
    assert_refused(try_inference(&asked), VICINAL_BAD_CHECKPOINT, "state 0", "seed");
}

static int cancel_once_begun(double done, UNUSED void *data) {
    return done > 0;
}

static void all_workers_stop_on_a_cancel_or_an_error(UNUSED void **state) {
    tune("workers=3,filling_points=1000000");
    inference asked = small_inference(300, 1);
    asked.options = (vicinal_options){
        .progress = cancel_once_begun, .surrogates = 1000000, .scheme = VICINAL_SCHEME_SAMPLES};
    assert_refused(try_inference(&asked), VICINAL_CANCELLED, "cancel*");

    vicinal_lagged *conditions = scratch(VICINAL_MAX_COLUMNS, sizeof *conditions);
    for (int i = 0; i < VICINAL_MAX_COLUMNS; i++)
        conditions[i] = (vicinal_lagged){i % CHANNELS, 1 + i / CHANNELS};
    asked.options.progress = NULL;
    asked.request.conditions = conditions;
    asked.request.condition_count = VICINAL_MAX_COLUMNS;
    asked.request.condition_counts = (int64_t[]){0, 0, VICINAL_MAX_COLUMNS, 0};
    asked.request.max_history = 257;
    assert_refused(try_inference(&asked), VICINAL_BAD_ARGUMENT, "columns");
    asked = small_inference(100, 1);
    run_inference(&asked);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(stopping_early_changes_nothing),
        TEST(nor_do_workers_methods_memory_or_validation),
        TEST(parts_are_gathered_without_a_device),
        TEST(all_workers_stop_on_a_cancel_or_an_error),
    };
    return RUN_TESTS(tests, argc, argv);
}
