/* MI and conditional MI by every method, against the oracle. */
#include "estimates.h"

typedef struct shape {
    int64_t x, y, z;
    int64_t k;
    uint32_t algorithm;
    vicinal_type precision;
} shape;

/* The invariant's tests use these two as well, which spares compilations. */
static const shape plain = {1, 1, 0, 4, 1, VICINAL_FLOAT32};
static const shape conditional = {1, 1, 2, 4, 1, VICINAL_FLOAT64};
static const shape with_wide_x = {3, 1, 1, 2, 2, VICINAL_FLOAT32};

static void check_with(shape of, scenario plan, uint32_t flags) {
    plan.widths[0] = of.x;
    plan.widths[1] = of.y;
    plan.widths[2] = of.z;
    plan.options.flags = flags;
    plan.options.k = of.k;
    plan.options.algorithm = of.algorithm;
    plan.options.precision = of.precision;
    check_estimate(&plan, plan.seed % 3 != 2);
}

static void check(shape of, scenario plan) {
    check_with(of, plan, AS_IT_IS);
}

/* Each kind of data comes with and without shared variables. */
static void check_on_varied_input(shape of) {
    for (uint64_t seed = 0; seed < 2 * DATA_KINDS; seed++) {
        scenario plan = {.seed = seed, .shared = seed < DATA_KINDS ? 0 : Y | Z};
        randomise(&plan, of.k);
        check(of, plan);
    }
    check(of, (scenario){.rows = of.k + 1, .shared = Y | Z, .options.chunks = 2});
}

static void mi_by_algorithm_1(UNUSED void **state) {
    check_on_varied_input(plain);
}

static void mi_by_algorithm_2(UNUSED void **state) {
    check_on_varied_input((shape){1, 2, 0, 3, 2, VICINAL_FLOAT64});
}

static void conditional_mi_by_algorithm_1(UNUSED void **state) {
    check_on_varied_input(conditional);
}

static void conditional_mi_by_algorithm_2(UNUSED void **state) {
    check_on_varied_input(with_wide_x);
}

static void many_columns(UNUSED void **state) {
    shape of = {8, 2, 10, 1, 1, VICINAL_FLOAT32};
    check_on_varied_input(of);
    for (data_kind data = 0; data < DATA_KINDS; data++) /* three of the sieve's blocks */
        check(of, (scenario){.rows = 1030, .data = data, .options.theiler = data % 2});
}

static void a_fifth_of_the_points_are_neighbours(UNUSED void **state) {
    for (uint32_t algorithm = 1; algorithm <= 2; algorithm++) {
        shape of = {1, 1, algorithm - 1, 70, algorithm, VICINAL_FLOAT32};
        scenario plan = {.rows = 5 * of.k, .shared = Y | Z, .options.chunks = 3};
        check(of, plan);
        plan.data = DATA_TIES;
        plan.options.theiler = 6;
        check(of, plan);
    }
}

static void sizes_around_block_boundaries(UNUSED void **state) {
    for (int64_t i = 0; i < BOUNDARY_SIZES; i++) {
        scenario plan = {.rows = boundary_size(i), .shared = Y | Z, .seed = (uint64_t)i};
        plan.options.chunks = 2;
        if (plan.rows > 4)
            check(i % 2 ? plain : conditional, plan);
    }
}

static void chunk_counts_around_block_boundaries(UNUSED void **state) {
    for (int64_t i = 0; i < BOUNDARY_SIZES; i++) {
        scenario plan = {.rows = 11, .shared = Y | Z, .seed = (uint64_t)i};
        plan.options.chunks = boundary_size(i);
        check(plain, plan);
        check(conditional, plan);
    }
}

/* Long enough that a list holds only a part of the points, which hard data then outruns. */
static void long_shared_chunks_of_every_kind(UNUSED void **state) {
    for (data_kind data = 0; data < DATA_KINDS; data++) {
        scenario plan = {.rows = 1300, .shared = Y | Z, .data = data, .seed = data};
        plan.options = (vicinal_options){.chunks = 2, .theiler = data % 3};
        check(plain, plan);
        check(with_wide_x, plan);
        check(conditional, plan);
    }
}

/* So many stragglers that each team scans for several. */
static void many_chunks_outrun_their_lists(UNUSED void **state) {
    static const data_kind kinds[] = {DATA_HEAVY_TAILS, DATA_CLUSTERS, DATA_SIGNED_ZEROS};
    for (int64_t i = 0; i < COUNT_OF(kinds); i++) {
        scenario plan = {.rows = 250, .shared = Y | Z, .data = kinds[i], .seed = 3 * (uint64_t)i};
        plan.options = (vicinal_options){.chunks = 230, .theiler = i};
        check(i == 0 ? with_wide_x : plain, plan);
        plan.rows = 40;
        check(i == 0 ? conditional : with_wide_x, plan);
    }
}

static void any_set_of_shared_variables(UNUSED void **state) {
    for (uint32_t shared = 1; shared <= (X | Y | Z); shared++) {
        scenario plan = {.rows = 90, .shared = shared, .options = {.chunks = 5, .theiler = 2}};
        check(plain, plan);
        check(conditional, plan);
    }
}

/* The walk's lists leave out one chunk's windows, so they cannot serve a chunk with others. */
static void shared_variables_with_trials(UNUSED void **state) {
    scenario plan = {.rows = 200, .shared = Y | Z, .data = DATA_SORTED};
    plan.options = (vicinal_options){
        .chunks = 2, .theiler = 3, .trials = 2, .trial_lengths = (int64_t[]){50, 150}};
    check(plain, plan);

    plan.options.trials = 4;
    plan.options.trial_lengths = (int64_t[]){50, 150, 120, 80};
    check(plain, plan);
    plan.widths[0] = plan.widths[1] = 1;
    plan.options.method = VICINAL_METHOD_WALK;
    inputs given = make_inputs(&plan);
    estimates made;
    assert_refused(try_estimate(&given, false, &made), VICINAL_BAD_ARGUMENT, "walk", "trials");
}

/* The oracle's moments differ in their last bits, so this data has no ties for that to break. */
static void normalised(UNUSED void **state) {
    static const data_kind kinds[] = {DATA_GAUSSIAN, DATA_DUPLICATES, DATA_CONSTANT_COLUMN,
                                      DATA_IDENTICAL};
    for (int64_t i = 0; i < 3 * COUNT_OF(kinds); i++) {
        scenario plan = {.seed = (uint64_t)i, .shared = i % 3 ? 0 : Y | Z};
        randomise(&plan, 4);
        plan.data = kinds[i / 3];
        check_with(plain, plan, VICINAL_NO_NOISE);
        check_with(conditional, plan, VICINAL_NO_NOISE);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(mi_by_algorithm_1),
        TEST(mi_by_algorithm_2),
        TEST(conditional_mi_by_algorithm_1),
        TEST(conditional_mi_by_algorithm_2),
        TEST(many_columns),
        TEST(a_fifth_of_the_points_are_neighbours),
        TEST(sizes_around_block_boundaries),
        TEST(chunk_counts_around_block_boundaries),
        TEST(long_shared_chunks_of_every_kind),
        TEST(many_chunks_outrun_their_lists),
        TEST(any_set_of_shared_variables),
        TEST(shared_variables_with_trials),
        TEST(normalised),
    };
    return RUN_TESTS(tests, argc, argv);
}
