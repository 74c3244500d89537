/* What samples of the data tell the planner, and what it makes of that. */
#include "points/coverage.h"
#include "points/crowding.h"
#include "random.h"
#include "shapes.h"

#include <math.h>

enum { ROWS = 20000, COLUMNS = 16 };

/* A float64 kNN search of Gaussian points, rounded to a grid if its step is not 0. */
static vc_job job_on(double offset, double deviation, double step) {
    vc_job job = *job_of((shape){1, ROWS, {COLUMNS}, .k = 4}, VICINAL_FLOAT64);
    double *values = scratch((int64_t)ROWS * COLUMNS, sizeof *values);
    uint64_t state = 1;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        const double value = offset + deviation * random_normal(&state);
        values[i] = step > 0 ? step * round(value / step) : value;
    }
    job.points.arrays[0] = vc_dense_array(values, VICINAL_FLOAT64, ROWS, COLUMNS);
    return job;
}

static bool is_crowded(double offset, double deviation, double step) {
    const vc_job job = job_on(offset, deviation, step);
    return vc_is_crowded(&job);
}

static void grids_and_extreme_scales_are_crowded(UNUSED void **state) {
    assert_false(is_crowded(0, 1, 0));
    assert_false(is_crowded(1e9, 1, 0));
    assert_false(is_crowded(0, 1, 1e-3));
    assert_true(is_crowded(0, 1, 0.25));
    assert_true(is_crowded(0, 1e-30, 0));
    assert_true(is_crowded(0, 1e30, 0));
    assert_true(is_crowded(1, 0, 0));
}

static vc_plan plan_on(const card *of, const vc_job *job, vc_demands demands) {
    vc_plan plan;
    assert_true(vc_make_plan(&plan, job, limits_of(of), vc_methods, demands, &(vc_error){0}));
    return plan;
}

static void gpus_refine_unless_float64_is_faster(UNUSED void **state) {
    const vc_job job = job_on(0, 1, 0);
    const vc_demands crowded = {.is_crowded = true};
    assert_true(plan_on(&cards[CARD_H200], &job, (vc_demands){0}).refines);
    assert_false(plan_on(&cards[CARD_H200], &job, crowded).refines);
    assert_true(plan_on(&cards[CARD_M1_MAX], &job, crowded).refines);
    assert_false(plan_on(&wide_cpu, &job, (vc_demands){0}).refines);
}

static void the_walk_refines_only_where_float64_is_slow(UNUSED void **state) {
    const vc_job *job =
        job_of((shape){1000, 10000, {1, 1, 2}, .k = 4, .is_shared = true}, VICINAL_FLOAT64);
    const vc_plan fast = plan_on(&cards[CARD_H200], job, (vc_demands){0});
    const vc_plan slow = plan_on(&cards[CARD_GTX_1080], job, (vc_demands){0});
    assert_string_equal(fast.passes[0].method->name, "walk");
    assert_string_equal(slow.passes[0].method->name, "walk");
    assert_false(fast.refines);
    assert_true(slow.refines);
}

static const char *method_for_radius(const card *of, double radius) {
    vc_job job = job_on(0, 1, 0);
    job.k = 0;
    job.radii = vc_dense_array(&radius, VICINAL_FLOAT64, 1, 1);
    job.count_count = 1;
    job.counts[0] = (vc_count){.variables = 1};
    return plan_on(of, &job, (vc_demands){.coverage = vc_coverage_of(&job)}).passes[0].method->name;
}

static void radii_that_take_in_everything_are_not_sifted(UNUSED void **state) {
    const card *devices[] = {&cards[CARD_H200], &wide_cpu};
    for (int i = 0; i < COUNT_OF(devices); i++) {
        assert_string_equal(method_for_radius(devices[i], 1), "sieve");
        assert_string_equal(method_for_radius(devices[i], 100), "tree");
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(grids_and_extreme_scales_are_crowded),
        TEST(gpus_refine_unless_float64_is_faster),
        TEST(the_walk_refines_only_where_float64_is_slow),
        TEST(radii_that_take_in_everything_are_not_sifted),
    };
    return RUN_TESTS(tests, argc, argv);
}
