/* The workers of an analysis share a card, and keep their memory until another job needs it. */
#include "layered.h"
#include "sample_calls.h"

static sample_call scan_by_workers(void) {
    sample_call job = prepare_sample_call(CALL_SCAN);
    job.given.options.memory_limit = 0; /* a limit leaves one worker */
    return job;
}

static void assert_right(const sample_call *job) {
    assert_ok(run_sample_call(context, job));
    assert_true(has_expected_results(job));
}

static void idle_workers_serve_the_next_analysis_and_give_way_to_a_job(UNUSED void **state) {
    start_afresh((layer_settings){.card = &cards[CARD_VEGA]});
    const sample_call job = scan_by_workers();
    tune("workers=2");
    assert_right(&job);
    const int64_t queues = layer.seen.queues;
    for (int i = 0; i < 3; i++)
        assert_right(&job);
    assert_true(layer.seen.queues <= queues + 1); /* one worker may have had no target at first */

    tune("workers=1");
    assert_right(&job);
    const int64_t alone = layer.seen.queues;
    tune("workers=2");
    assert_right(&job);
    assert_true(layer.seen.queues > alone);
}

static void after_a_worker_has_failed_the_next_analysis_is_right(UNUSED void **state) {
    start_afresh((layer_settings){.card = &cards[CARD_VEGA]});
    const sample_call job = scan_by_workers();
    tune("workers=2");
    int errors = 0;
    for (int64_t call = 1; call < 400; call += 7) {
        assert_right(&job);
        layer.set.failure = -9999;
        layer.set.failing_call = layer.seen.calls + call;
        const vicinal_status status = run_sample_call(context, &job);
        layer.set.failing_call = 0;
        assert_true(status == VICINAL_OK ? has_expected_results(&job)
                                         : status == VICINAL_DEVICE_FAILED);
        errors += status != VICINAL_OK;
        assert_rules_kept();
    }
    assert_true(errors > 5);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        LAYERED_TEST(idle_workers_serve_the_next_analysis_and_give_way_to_a_job),
        LAYERED_TEST(after_a_worker_has_failed_the_next_analysis_is_right),
    };
    return RUN_TESTS(tests, argc, argv);
}
