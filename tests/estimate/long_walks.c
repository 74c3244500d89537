/* The walk on chunks that are too long for the oracle, against the tree. Only these have boxes in
 * many branches, lists that hold a small part of the points, and the double stride. */
#include "estimates.h"

/* mutual_information.c has these shapes too, which spares compilations. */
static const scenario plain = {{1, 1}, .options.precision = VICINAL_FLOAT32};
static const scenario conditional = {{1, 1, 2}, .options.precision = VICINAL_FLOAT64};
static const scenario with_wide_x = {
    {3, 1, 1}, .options = {.precision = VICINAL_FLOAT32, .k = 2, .algorithm = 2}};

static const data_kind hard_kinds[] = {DATA_HEAVY_TAILS, DATA_TIES, DATA_CLUSTERS, DATA_DUPLICATES,
                                       DATA_IDENTICAL};

/* A lead of one column is sorted without a window, and in a tree's order with one. */
static void check(scenario plan, int64_t rows, data_kind data, int64_t theiler) {
    plan.rows = rows;
    plan.data = data;
    plan.shared = Y | Z;
    plan.options.flags = AS_IT_IS | VICINAL_AS_GIVEN;
    plan.options.chunks = 3;
    plan.options.theiler = theiler;
    plan.options.method = VICINAL_METHOD_TREE;
    inputs given = make_inputs(&plan);
    const estimates expected = run_estimate(&given, true);
    given.options.method = VICINAL_METHOD_WALK;
    const estimates actual = run_estimate(&given, true);
    /* Where the walk does not fit, another method takes the chunk in pieces. */
    assert_true(last_report().method == VICINAL_METHOD_WALK || has_tiny_memory());
    assert_same_estimates(&actual, &expected);
}

static void check_hard_data(scenario plan, int64_t rows) {
    for (int i = 0; i < COUNT_OF(hard_kinds); i++)
        for (int64_t theiler = 0; theiler <= 3; theiler += 3)
            check(plan, rows, hard_kinds[i], theiler);
}

static void in_many_branches(UNUSED void **state) {
    tune("unordered_rows=0");
    check_hard_data(plain, 2111);
    check_hard_data(conditional, 2111);
    check_hard_data(with_wide_x, 2111);
}

/* Beyond 16 columns X stays in memory, and beside a long chain a straggler measures less at once.
 */
static void with_more_than_the_registers_hold(UNUSED void **state) {
    check_hard_data((scenario){{17, 1, 1}, .options.precision = VICINAL_FLOAT64}, 300);
    check_hard_data(
        (scenario){{17, 1, 1}, .options = {.precision = VICINAL_FLOAT32, .k = 25, .algorithm = 2}},
        700);
}

/* The longest chunks have that, and no cells. */
static void with_the_double_stride(UNUSED void **state) {
    tune("unordered_rows=0,long_stride_rows=0,most_sorted_rows=0");
    check_hard_data(conditional, 1100);
    check_hard_data(with_wide_x, 1100);
}

/* A team keeps the distances of 16,384 entries, and an outlier's list holds more. */
static void with_very_long_lists(UNUSED void **state) {
    check(conditional, 33001, DATA_HEAVY_TAILS, 0);
}

/* A megabyte holds the lists of only a part of the points. */
static void in_many_slices(UNUSED void **state) {
    tune("unordered_rows=0,list_megabytes=1");
    check_hard_data(conditional, 1100);
    check_hard_data(with_wide_x, 1100);
}

/* With the shortest lists many points straggle, and with the longest all are listed. */
static void with_more_neighbours_than_a_chain_holds(UNUSED void **state) {
    static const char *const tunings[] = {"unordered_rows=0,list_factor=0", "list_factor=100"};
    for (int i = 0; i < COUNT_OF(tunings); i++) {
        scenario plans[] = {plain, conditional};
        tune(tunings[i]);
        for (int j = 0; j < COUNT_OF(plans); j++) {
            plans[j].options.k = 70;
            check_hard_data(plans[j], 700);
            plans[j].options.k = 299;
            check(plans[j], 300, DATA_GAUSSIAN, 0);
        }
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(in_many_branches),       TEST(with_more_than_the_registers_hold),
        TEST(with_the_double_stride), TEST(with_very_long_lists),
        TEST(in_many_slices),         TEST(with_more_neighbours_than_a_chain_holds),
    };
    return RUN_TESTS(tests, argc, argv);
}
