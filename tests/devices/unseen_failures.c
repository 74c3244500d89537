/* Each launch, fill, read and write fails in turn as it may on AMD's runtime: the call that
 * enqueues it succeeds, as do clFinish and blocking reads, and only its event tells. */
#include "estimates.h"
#include "layered.h"
#include "plain_opencl.h"
#include "sample_calls.h"

#include <inttypes.h>

static void assert_right(const sample_call *job) {
    assert_ok(run_sample_call(context, job));
    assert_true(has_expected_results(job));
}

/* Returns how many of the commands gave an error. */
static int64_t drop_each_command(call_kind kind, const card *of, cl_int failure) {
    start_afresh((layer_settings){.card = of});
    sample_call job = prepare_sample_call(kind);
    job.given.options.device = of->name;
    for (int64_t command = 1, errors = 0;; command++) {
        describe_case("sample call %d, command %" PRId64 " fails with %d", kind, command, failure);
        start_afresh((layer_settings){.card = of, .dropped_command = command, .failure = failure});
        vicinal_status status = run_sample_call(context, &job);
        assert_rules_kept();
        if (status == VICINAL_OK)
            assert_true(has_expected_results(&job));
        else
            assert_refused(status,
                           failure == CL_OUT_OF_RESOURCES ? VICINAL_OUT_OF_MEMORY
                                                          : VICINAL_DEVICE_FAILED,
                           of->name);
        if (layer.seen.commands < command)
            return errors;
        errors += status != VICINAL_OK;
        assert_right(&job);
    }
}

static void commands_of_every_method(UNUSED void **state) {
    for (call_kind kind = 0; kind < CALL_KINDS; kind++)
        assert_true(drop_each_command(kind, &cards[CARD_VEGA], CL_INVALID_OPERATION) > 5);
}

static void commands_of_the_cpu_forms(UNUSED void **state) {
    assert_true(drop_each_command(CALL_PROFILED_TREE, &wide_cpu, CL_INVALID_OPERATION) > 5);
    assert_true(drop_each_command(CALL_WALK, &wide_cpu, CL_INVALID_OPERATION) > 5);
    assert_true(drop_each_command(CALL_SLICED_LISTS, &wide_cpu, CL_INVALID_OPERATION) > 5);
    assert_true(drop_each_command(CALL_LOCAL_SURROGATES, &wide_cpu, CL_INVALID_OPERATION) > 5);
    tune("prefer=sieve");
    assert_true(drop_each_command(CALL_TILES, &wide_cpu, CL_INVALID_OPERATION) > 5);
}

static void commands_of_pinned_transfers(UNUSED void **state) {
    tune("block_bytes=256");
    assert_true(drop_each_command(CALL_VALIDATED_KNN, &cards[CARD_VEGA], CL_INVALID_OPERATION) >
                10);
}

static void a_launch_that_is_once_short_of_resources_is_repeated(UNUSED void **state) {
    int64_t errors = drop_each_command(CALL_TILES, &cards[CARD_VEGA], CL_OUT_OF_RESOURCES);
    assert_true(errors + layer.seen.launches <= layer.seen.commands);
}

/* After a shortage the same table is tried again, and after any other failure the next call has the
 * same shape. Neither may take up the lists that were never finished. */
static void unfinished_lists_are_not_kept(UNUSED void **state) {
    const card *const forms[] = {&cards[CARD_VEGA], &wide_cpu};
    tune(KEEPING_LISTS);
    for (int i = 0; i < COUNT_OF(forms); i++) {
        assert_true(drop_each_command(CALL_KEPT_LISTS, forms[i], CL_INVALID_OPERATION) > 20);
        int64_t errors = drop_each_command(CALL_KEPT_LISTS, forms[i], CL_OUT_OF_RESOURCES);
        assert_true(errors + layer.seen.launches <= layer.seen.commands);
        assert_int_equal(launches_of("arrange_moving"), 2);
        assert_int_equal(launches_of("make_lists"), 1);
    }
}

/* The commands after the dropped one run, on what the call before left in memory. */
static void the_last_call_does_not_show_through(UNUSED void **state) {
    scenario plan = {{1, 1}, .rows = 50, .options.method = VICINAL_METHOD_REFERENCE};
    const inputs earlier = make_inputs(&plan);
    plan.seed = 1;
    const inputs later = make_inputs(&plan);
    start_afresh((layer_settings){
        .card = &cards[CARD_VEGA], .ignores_wait_lists = true, .failure = CL_INVALID_OPERATION});
    estimates made = run_estimate(&earlier, false);
    layer.seen.commands = 0;
    run_estimate(&later, false);
    const int64_t commands = layer.seen.commands;
    assert_true(commands > 8);

    for (int64_t command = 1; command <= commands; command++) {
        run_estimate(&earlier, false);
        layer.set.dropped_command = layer.seen.commands + command;
        assert_refused(try_estimate(&later, false, &made), VICINAL_DEVICE_FAILED, "Vega",
                       "CL_INVALID_OPERATION");
    }
}

static void a_kernel_that_keeps_failing_is_no_shortage(UNUSED void **state) {
    const inputs given = make_inputs(&(scenario){{1, 1}, .rows = 100, .options.chunks = 2000});
    start_afresh((layer_settings){
        .card = &cards[CARD_VEGA], .fails_every_launch = true, .failure = CL_OUT_OF_RESOURCES});
    estimates made;
    assert_refused(try_estimate(&given, false, &made), VICINAL_DEVICE_FAILED, "Vega", "kernel",
                   "keeps failing");
    assert_int_equal(layer.seen.builds, 1);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        LAYERED_TEST(commands_of_every_method),
        LAYERED_TEST(commands_of_the_cpu_forms),
        LAYERED_TEST(commands_of_pinned_transfers),
        LAYERED_TEST(a_launch_that_is_once_short_of_resources_is_repeated),
        LAYERED_TEST(unfinished_lists_are_not_kept),
        LAYERED_TEST(the_last_call_does_not_show_through),
        LAYERED_TEST(a_kernel_that_keeps_failing_is_no_shortage),
    };
    return RUN_TESTS(tests, argc, argv);
}
