/* Each OpenCL call and each host allocation of a whole run fails in turn, and each report of
 * progress cancels. Every time: the right result or a clear error, a context that works again, and
 * nothing leaked. */
#include "allocations.h"
#include "layered.h"
#include "plain_opencl.h"
#include "sample_calls.h"
#include "searches.h"

#include <inttypes.h>
#include <string.h>

#define STATUS(name) (1U << VICINAL_##name)

typedef struct mishap {
    layer_settings device;
    int64_t first_failing_allocation, last_failing_allocation;
    unsigned statuses; /* that it may cause */
} mishap;

typedef struct outcome {
    vicinal_status status;
    bool has_struck;
    const char *failed_call;
} outcome;

static void check_call(vicinal_context *own, const sample_call *job, vicinal_status status,
                       unsigned statuses) {
    const char *sentence = vicinal_error(own);
    assert_rules_kept();
    if (status == VICINAL_OK && (sentence[0] || !has_expected_results(job)))
        FAIL("a wrong result, or a success with an error: \"%s\"", sentence);
    if (status != VICINAL_OK && (!(statuses >> status & 1) || strlen(sentence) < 30))
        FAIL("status %d: \"%s\"", status, sentence);
}

static bool is_of_discovery(const char *call) {
    return call && (strstr(call, "clGetPlatform") || strstr(call, "clGetDevice"));
}

/* From creating a context to destroying it. */
static outcome live_through(const sample_call *job, mishap planned) {
    start_afresh(planned.device);
    allocations = (allocation_watch){.first_failing = planned.first_failing_allocation,
                                     .last_failing = planned.last_failing_allocation};
    vicinal_context *own = vicinal_create();
    outcome seen = {.status = run_sample_call(own, job)};
    check_call(own, job, seen.status, planned.statuses);

    seen.has_struck = layer.seen.failed_call || (allocations.first_failing > 0 &&
                                                 allocations.count >= allocations.first_failing);
    if (seen.has_struck && own) {
        layer.set.failing_call = allocations.last_failing = 0;
        layer.set.keeps_failing = false;
        /* A context keeps the list of devices that it first found. */
        check_call(own, job, run_sample_call(own, job),
                   is_of_discovery(layer.seen.failed_call) ? 1U << seen.status : 0);
    }
    vicinal_destroy(own);
    if (allocations.live != 0 || layer_live_objects() != 0)
        FAIL("%" PRId64 " allocations and %" PRId64 " OpenCL objects leaked", allocations.live,
             layer_live_objects());
    allocations = (allocation_watch){0};
    seen.failed_call = layer.seen.failed_call;
    seen.has_struck |= seen.failed_call != NULL;
    return seen;
}

static const struct {
    cl_int code;
    bool lasts;
} failures[] = {{CL_OUT_OF_RESOURCES, false}, {CL_INVALID_OPERATION, false}, {-9999, true}};

static outcome fail_call(const sample_call *job, const card *of, int64_t call, int64_t way) {
    describe_case("sample call %d, call %" PRId64 " fails with %d", job->kind, call,
                  failures[way].code);
    unsigned statuses = STATUS(NO_DEVICE) | STATUS(CANNOT_VALIDATE) |
                        (way == 0 ? STATUS(OUT_OF_MEMORY) : STATUS(DEVICE_FAILED));
    layer_settings device = {.card = of,
                             .failing_call = call,
                             .keeps_failing = failures[way].lasts,
                             .failure = failures[way].code};
    return live_through(job, (mishap){device, .statuses = statuses});
}

/* Setting an argument is most of the calls, so each of those fails in one way only. */
static void fail_each_call(call_kind kind, const card *of, bool in_discovery_too) {
    int64_t devices;
    start_afresh((layer_settings){.card = of});
    assert_ok(vicinal_count_devices(context, &devices));
    int64_t call = in_discovery_too ? 1 : layer.seen.calls + 1;
    sample_call job = prepare_sample_call(kind);
    int64_t errors = 0;
    for (;; call++) {
        outcome seen = fail_call(&job, of, call, call % COUNT_OF(failures));
        if (!seen.has_struck)
            break;
        errors += seen.status != VICINAL_OK;
        bool is_argument = strcmp(seen.failed_call, "clSetKernelArg") == 0;
        for (int64_t other = 1; !is_argument && other < COUNT_OF(failures); other++)
            fail_call(&job, of, call, (call + other) % COUNT_OF(failures));
    }
    print_message("%" PRId64 " calls, %" PRId64 " errors\n", call - 1, errors);
    assert_true(errors > 20);
}

static void calls_from_discovery_to_validation(UNUSED void **state) {
    fail_each_call(CALL_VALIDATED_KNN, &cards[CARD_HASWELL], true);
}

static void calls_of_a_profiled_tree(UNUSED void **state) {
    fail_each_call(CALL_PROFILED_TREE, &cards[CARD_VEGA], false);
}

static void calls_of_overlapping_batches(UNUSED void **state) {
    fail_each_call(CALL_BATCHES, &cards[CARD_VEGA], false);
}

static void calls_of_pieces(UNUSED void **state) {
    fail_each_call(CALL_RANGE_COUNT, &cards[CARD_VEGA], false);
}

static void calls_of_lists_in_pieces(UNUSED void **state) {
    fail_each_call(CALL_LISTS_IN_PIECES, &cards[CARD_VEGA], false);
}

static void calls_of_an_index(UNUSED void **state) {
    fail_each_call(CALL_INDEX, &cards[CARD_VEGA], false);
}

static void calls_of_a_walk(UNUSED void **state) {
    fail_each_call(CALL_WALK, &cards[CARD_VEGA], false);
}

static void calls_of_a_walk_that_keeps_its_lists(UNUSED void **state) {
    tune(KEEPING_LISTS);
    fail_each_call(CALL_KEPT_LISTS, &cards[CARD_VEGA], false);
}

static void calls_of_a_walk_with_cells_and_groups(UNUSED void **state) {
    tune("unsorted_rows=0,list_factor=0");
    fail_each_call(CALL_KEPT_LISTS, &cards[CARD_VEGA], false);
    assert_true(launches_of("count_for_groups") > 0);
}

static void calls_of_a_walk_in_slices(UNUSED void **state) {
    fail_each_call(CALL_SLICED_LISTS, &wide_cpu, false);
}

static void calls_of_pinned_transfers(UNUSED void **state) {
    tune("block_bytes=256");
    fail_each_call(CALL_VALIDATED_KNN, &cards[CARD_HASWELL], false);
}

static void fail_each_allocation(call_kind kind, const card *of) {
    start_afresh((layer_settings){.card = of});
    sample_call job = prepare_sample_call(kind);
    for (int64_t number = 1;; number++) {
        describe_case("sample call %d, allocation %" PRId64 " fails", kind, number);
        mishap planned = {{.card = of}, number, number, STATUS(OUT_OF_MEMORY)};
        if (!live_through(&job, planned).has_struck) {
            assert_true(number > 3);
            return;
        }
        planned.last_failing_allocation = INT64_MAX;
        assert_int_equal(live_through(&job, planned).status, VICINAL_OUT_OF_MEMORY);
    }
}

static void host_allocations(UNUSED void **state) {
    for (call_kind kind = 0; kind < CALL_KINDS; kind++)
        fail_each_allocation(kind, &cards[CARD_VEGA]);
    fail_each_allocation(CALL_PIECES, &cards[CARD_HASWELL]);
}

static int count_down(UNUSED double done, void *reports_left) {
    return --*(int64_t *)reports_left == 0;
}

static void cancelling_at_each_report(UNUSED void **state) {
    for (call_kind kind = 0; kind < CALL_KINDS; kind++) {
        start_afresh((layer_settings){.card = &cards[CARD_VEGA]});
        sample_call job = prepare_sample_call(kind);
        int64_t reports_left = 0;
        job.given.options.progress = count_down;
        job.given.options.progress_data = &reports_left;
        for (int64_t report = 1; reports_left <= 0; report++) {
            describe_case("sample call %d, cancelled at report %" PRId64, kind, report);
            reports_left = report;
            vicinal_status status = run_sample_call(context, &job);
            check_call(context, &job, status, STATUS(CANCELLED));
            assert_int_equal(status, reports_left > 0 ? VICINAL_OK : VICINAL_CANCELLED);
            if (status == VICINAL_CANCELLED) {
                assert_int_equal(reports_left, 0);
                check_call(context, &job, run_sample_call(context, &job), 0);
            }
        }
    }
}

static void a_refused_build_gives_the_log(UNUSED void **state) {
    layer_settings device = {.card = &cards[CARD_VEGA], .failure = CL_BUILD_PROGRAM_FAILURE};
    start_afresh(device);
    sample_call job = prepare_sample_call(CALL_ENTROPY);
    vicinal_status status;
    do {
        device.failing_call++;
        start_afresh(device);
        status = run_sample_call(context, &job);
        assert_non_null(layer.seen.failed_call);
    } while (strcmp(layer.seen.failed_call, "clBuildProgram") != 0);
    assert_refused(status, VICINAL_BUILD_FAILED, "Vega", "the layer refused this build");
    check_call(context, &job, run_sample_call(context, &job), 0);
}

static void check_late_shortage(scenario plan) {
    const question asked = {.k = 2, .outputs = DISTANCES};
    plan.widths[0] = 2;
    plan.options.precision = VICINAL_FLOAT32;
    plan.options.method = VICINAL_METHOD_TREE;
    inputs given = make_inputs(&plan);
    start_afresh((layer_settings){.card = &cards[CARD_VEGA]});
    vicinal_request expected = run_search(&given, &asked);
    vicinal_report with_room = last_report();
    int64_t builds = layer.seen.builds;

    int64_t free_bytes = with_room.peak_device_bytes / 5;
    start_afresh((layer_settings){.card = &cards[CARD_VEGA], .free_bytes = free_bytes});
    vicinal_request actual = run_search(&given, &asked);
    assert_same_results(&actual, &expected);
    assert_true(layer.seen.shortages > 0);
    assert_true(last_report().batches >= 5 * with_room.batches);
    assert_true(last_report().peak_device_bytes <= free_bytes);
    assert_true(layer.seen.builds <= builds + 1); /* pieces take another program */

    layer.set.free_bytes = 1;
    assert_refused(vicinal_search(context, &actual, &given.options), VICINAL_OUT_OF_MEMORY, "Vega",
                   "memory");
    assert_rules_kept();
}

static void a_late_shortage_is_retried_in_smaller_batches(UNUSED void **state) {
    check_late_shortage((scenario){.rows = 100, .options.chunks = 200});
}

static void a_late_shortage_is_retried_in_pieces(UNUSED void **state) {
    check_late_shortage((scenario){.rows = 20000, .query_rows = 50});
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        LAYERED_TEST(calls_from_discovery_to_validation),
        LAYERED_TEST(calls_of_a_profiled_tree),
        LAYERED_TEST(calls_of_overlapping_batches),
        LAYERED_TEST(calls_of_pieces),
        LAYERED_TEST(calls_of_lists_in_pieces),
        LAYERED_TEST(calls_of_an_index),
        LAYERED_TEST(calls_of_a_walk),
        LAYERED_TEST(calls_of_a_walk_that_keeps_its_lists),
        LAYERED_TEST(calls_of_a_walk_with_cells_and_groups),
        LAYERED_TEST(calls_of_a_walk_in_slices),
        LAYERED_TEST(calls_of_pinned_transfers),
        LAYERED_TEST(host_allocations),
        LAYERED_TEST(cancelling_at_each_report),
        LAYERED_TEST(a_refused_build_gives_the_log),
        LAYERED_TEST(a_late_shortage_is_retried_in_smaller_batches),
        LAYERED_TEST(a_late_shortage_is_retried_in_pieces),
    };
    return RUN_TESTS(tests, argc, argv);
}
