/* What vicinal_last_report says of a call, validation included. */
#include "estimates.h"
#include "searches.h"

static inputs conditional(scenario plan) {
    plan.widths[0] = plan.widths[1] = 1;
    plan.widths[2] = 2;
    return make_inputs(&plan);
}

static vicinal_report report_of(inputs given) {
    run_estimate(&given, false);
    return last_report();
}

static void names_the_device_and_the_work(UNUSED void **state) {
    vicinal_report report = report_of(conditional((scenario){.rows = 300, .options.chunks = 7}));
    vicinal_device device = {.size = sizeof device};
    assert_ok(vicinal_describe_device(context, report.device, &device));
    assert_string_equal(report.device_name, device.name);
    assert_string_not_equal(report.device_reason, "");
    assert_in_range(report.method, VICINAL_METHOD_REFERENCE, VICINAL_METHOD_TILES);
    assert_int_equal(report.points, 2100);
    assert_true(report.batches > 0 && report.launches >= report.batches);
    assert_true(report.peak_device_bytes > 0);
    assert_int_equal(report.validated_queries, 0);
}

static uint32_t precision_for(vicinal_type x, vicinal_type y, vicinal_options options) {
    inputs given = make_inputs(&(scenario){.widths = {1, 1}, .rows = 30, .type = x});
    given.variables[1] =
        make_inputs(&(scenario){.widths = {1}, .rows = 30, .type = y}).variables[0];
    given.options = options;
    given.options.size = sizeof options;
    return report_of(given).precision;
}

static void precision_is_never_narrowed_silently(UNUSED void **state) {
    const vicinal_type narrow = VICINAL_FLOAT32;
    const vicinal_type wide = VICINAL_FLOAT64;
    assert_int_equal(precision_for(narrow, narrow, (vicinal_options){.flags = AS_IT_IS}), narrow);
    assert_int_equal(precision_for(narrow, wide, (vicinal_options){.flags = AS_IT_IS}), wide);
    assert_int_equal(precision_for(narrow, narrow, (vicinal_options){0}), wide);
    assert_int_equal(precision_for(narrow, narrow, (vicinal_options){.flags = VICINAL_NO_NOISE}),
                     wide);
    assert_int_equal(precision_for(wide, wide, (vicinal_options){.precision = narrow}), narrow);
}

static void kernels_are_compiled_once(UNUSED void **state) {
    inputs given = conditional((scenario){.rows = 300});
    vicinal_destroy(context);
    context = vicinal_create();
    assert_true(report_of(given).compile_seconds > 0);
    assert_near(report_of(given).compile_seconds, 0, 0);
}

static void phases_are_timed_on_request(UNUSED void **state) {
    inputs given = conditional((scenario){.rows = 3000, .options.method = VICINAL_METHOD_TREE});
    assert_near(report_of(given).knn_seconds, 0, 0);
    given.options.flags = VICINAL_PROFILE;
    vicinal_report report = report_of(given);
    assert_true(report.prepare_seconds > 0 && report.build_seconds > 0);
    assert_true(report.knn_seconds > 0 && report.count_seconds > 0);
}

static int64_t validated_queries(scenario plan) {
    inputs given = conditional(plan);
    estimates expected = run_estimate(&given, true);
    given.options.flags |= VICINAL_VALIDATE;
    estimates actual = run_estimate(&given, true);
    assert_same_estimates(&actual, &expected);
    return last_report().validated_queries;
}

static void a_small_call_is_validated_whole(UNUSED void **state) {
    for (uint64_t seed = 0; seed < 2 * DATA_KINDS; seed++) {
        scenario plan = {.seed = seed, .shared = seed % 3 ? 0 : Y | Z};
        randomise(&plan, 4);
        int64_t validated = validated_queries(plan);
        assert_int_equal(validated, last_report().points);
    }
}

static void a_large_call_is_validated_by_a_sample(UNUSED void **state) {
    assert_in_range(validated_queries((scenario){.rows = 60000, .options.chunks = 2}), 4, 60000);
}

static void searches_are_validated(UNUSED void **state) {
    static const float radius = 0.3F;
    vicinal_array radii = vicinal_floats(&radius, 1, 1);
    const question questions[] = {{.k = 2, .outputs = DISTANCES},
                                  {.radii = &radii, .count_count = 1}};
    for (int64_t i = 0; i < 2 * COUNT_OF(questions); i++) {
        scenario plan = {.widths = {2}, .rows = 90, .query_rows = i % 2 * 30};
        plan.options =
            (vicinal_options){.chunks = 3, .flags = VICINAL_VALIDATE, .precision = VICINAL_FLOAT32};
        check_search(&plan, &questions[i / 2]);
        assert_int_equal(last_report().validated_queries, i % 2 ? 90 : 270);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(names_the_device_and_the_work),   TEST(precision_is_never_narrowed_silently),
        TEST(kernels_are_compiled_once),       TEST(phases_are_timed_on_request),
        TEST(a_small_call_is_validated_whole), TEST(a_large_call_is_validated_by_a_sample),
        TEST(searches_are_validated),
    };
    return RUN_TESTS(tests, argc, argv);
}
