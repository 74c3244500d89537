/* The walk's stragglers against the oracle, with the cells and groups that otherwise only a long
 * chunk has. The shortest lists make many points straggle, and small groups give a point several.
 */
#include "estimates.h"

#define WITH_CELLS "unsorted_rows=0,unordered_rows=0,list_factor=0,straggler_group=3,"

/* All candidates come from cells; from cells or leaves, after nearer tries; and all from leaves. */
#define EACH_SOURCE(more)                                                                          \
    ((const char *const[]){WITH_CELLS more "few_candidates=1000",                                  \
                           WITH_CELLS more "few_candidates=0,scattered_cost=3",                    \
                           WITH_CELLS more "few_candidates=0,scattered_cost=1000", NULL})

static void check_all_data(scenario plan, const char *const *tunings) {
    plan.rows = 331;
    plan.shared = Y | Z;
    plan.options.flags = AS_IT_IS | VICINAL_AS_GIVEN;
    plan.options.chunks = 9;
    for (; *tunings; tunings++) {
        tune(*tunings);
        for (plan.data = 0; plan.data < DATA_KINDS; plan.data++) {
            plan.seed++;
            plan.options.theiler = plan.seed % 3 == 0 ? 4 : 0;
            check_estimate(&plan, true);
        }
    }
}

/* mutual_information.c has these shapes too, which spares the other methods' compilations. */

static void without_a_condition(UNUSED void **state) {
    check_all_data((scenario){{1, 1}, .options.precision = VICINAL_FLOAT32}, EACH_SOURCE(""));
}

/* A GPU's form refines unless it is told not to, and then has no groups. */
static void with_a_condition(UNUSED void **state) {
    const scenario plan = {{1, 1, 2}, .options.precision = VICINAL_FLOAT64};
    check_all_data(plan, EACH_SOURCE(""));
    check_all_data(plan, EACH_SOURCE("refines=0,"));
}

static void with_a_wide_x_and_a_radius_for_each_variable(UNUSED void **state) {
    check_all_data(
        (scenario){{3, 1, 1}, .options = {.precision = VICINAL_FLOAT32, .k = 2, .algorithm = 2}},
        EACH_SOURCE(""));
}

/* The shared variables take two quads, of which the lead ends in the second. */
static void with_a_wide_condition(UNUSED void **state) {
    check_all_data((scenario){{1, 1, 5}, .options.precision = VICINAL_FLOAT32}, EACH_SOURCE(""));
}

static void with_more_neighbours_than_a_chain_holds(UNUSED void **state) {
    check_all_data((scenario){{1, 1}, .options = {.precision = VICINAL_FLOAT32, .k = 70}},
                   EACH_SOURCE(""));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(without_a_condition),
        TEST(with_a_condition),
        TEST(with_a_wide_x_and_a_radius_for_each_variable),
        TEST(with_a_wide_condition),
        TEST(with_more_neighbours_than_a_chain_holds),
    };
    return RUN_TESTS(tests, argc, argv);
}
