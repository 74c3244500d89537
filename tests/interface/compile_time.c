/* PoCL generates machine code at a kernel's first launch, which is about half of its compiling.
 * This program runs with PoCL's cache turned off. */
#include "estimates.h"
#include "system/clock.h"

static void all_of_the_compiling_is_reported(UNUSED void **state) {
    int64_t devices;
    assert_ok(vicinal_count_devices(context, &devices)); /* loading the drivers takes time too */
    inputs given = make_inputs(&(scenario){{1, 1}, .rows = 50});
    double start = vc_seconds();
    run_estimate(&given, false);
    double whole_call = vc_seconds() - start;
    vicinal_report report = last_report();
    assert_true(report.compile_seconds > 0.85 * whole_call);
    assert_true(report.compile_seconds <= whole_call);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {TEST(all_of_the_compiling_is_reported)};
    return RUN_TESTS(tests, argc, argv);
}
