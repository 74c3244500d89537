/* The progress callback rises from 0 to 1 on the caller's thread, and can cancel at any of its
 * calls. */
#include "estimates.h"

static _Thread_local char of_this_thread;

typedef struct watcher {
    const char *thread;
    int64_t cancel_at; /* the call, counted from 1 */
    int64_t calls;
    int64_t calls_midway;
    double latest;
    bool misbehaved;
} watcher;

static int watch(double done, void *data) {
    watcher *seen = data;
    seen->misbehaved |= !(done >= seen->latest && done <= 1);
    seen->misbehaved |= seen->thread != &of_this_thread;
    seen->latest = done;
    seen->calls_midway += done > 0 && done < 1;
    return ++seen->calls == seen->cancel_at;
}

static vicinal_status watched_estimate(inputs given, watcher *seen, estimates *made) {
    seen->thread = &of_this_thread;
    given.options.progress = watch;
    given.options.progress_data = seen;
    vicinal_status status = try_estimate(&given, true, made);
    assert_false(seen->misbehaved);
    return status;
}

static void check_cancelling(const inputs *given, int64_t cancel_at, const estimates *expected) {
    watcher seen = {.cancel_at = cancel_at};
    estimates made;
    assert_refused(watched_estimate(*given, &seen, &made), VICINAL_CANCELLED, "cancel*");
    assert_int_equal(seen.calls, cancel_at);
    made = run_estimate(given, true);
    assert_same_estimates(&made, expected);
}

static void check_method(const inputs *given) {
    estimates expected = run_estimate(given, true);
    estimates made;
    watcher seen = {0};
    assert_ok(watched_estimate(*given, &seen, &made));
    assert_same_estimates(&made, &expected);
    assert_near(seen.latest, 1, 0);
    if (given->options.memory_limit)
        assert_true(seen.calls_midway > 0);

    check_cancelling(given, 1, &expected);
    check_cancelling(given, (seen.calls + 1) / 2, &expected);
    check_cancelling(given, seen.calls, &expected);
}

static void check(scenario plan) {
    plan.widths[0] = plan.widths[1] = 1;
    plan.widths[2] = 2;
    inputs given = make_inputs(&plan);
    while (given.options.method++ < last_method(&given))
        check_method(&given);
}

static void in_one_batch(UNUSED void **state) {
    check((scenario){.rows = 200, .shared = Y | Z, .options.chunks = 3});
}

static void in_several_batches(UNUSED void **state) {
    check((scenario){
        .rows = 101, .shared = Y | Z, .options = {.chunks = 200, .memory_limit = 512 << 10}});
}

static void in_pieces(UNUSED void **state) {
    check((scenario){.rows = 2200, .options.memory_limit = 64 << 10});
}

static void while_validating(UNUSED void **state) {
    check((scenario){.rows = 200, .options.flags = VICINAL_VALIDATE});
}

/* To run to its end, this scan of 10^13 pairs would take minutes on a GPU and days on a CPU. */
static void long_work_is_cut_into_launches(UNUSED void **state) {
    scenario plan = {.widths = {1, 1}, .rows = 3000000, .data = DATA_SORTED};
    plan.options = (vicinal_options){
        .flags = AS_IT_IS, .precision = VICINAL_FLOAT32, .method = VICINAL_METHOD_REFERENCE};
    watcher seen = {.cancel_at = 3};
    estimates made;
    assert_int_equal(watched_estimate(make_inputs(&plan), &seen, &made), VICINAL_CANCELLED);
    assert_true(seen.latest < 0.5);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(in_one_batch),
        TEST(in_several_batches),
        TEST(in_pieces),
        TEST(while_validating),
        TEST(long_work_is_cut_into_launches),
    };
    return RUN_TESTS(tests, argc, argv);
}
