/* kNN searches against the oracle: each way of keeping the k best, each metric, extreme widths. */
#include "oracle.h"
#include "searches.h"

typedef struct shape {
    int64_t columns;
    int64_t k;
    uint32_t outputs;
    vicinal_type precision;
    vicinal_metric metric;
} shape;

static void check(shape of, scenario plan) {
    plan.widths[0] = of.columns;
    plan.options.precision = of.precision;
    plan.options.metric = of.metric;
    check_search(&plan, &(question){.k = of.k, .outputs = of.outputs, .narrow = plan.seed % 2});
}

static void check_on_varied_input(shape of) {
    for (uint64_t seed = 0; seed < DATA_KINDS; seed++) {
        scenario plan = {.seed = seed};
        randomise(&plan, of.k);
        check(of, plan);
    }
    check(of, (scenario){.rows = of.k + 1, .options.chunks = 2});
    check(of, (scenario){.rows = of.k, .query_rows = 19, .seed = 1});
    check(of, (scenario){.rows = 500, .query_rows = 33, .data = DATA_TIES});
}

static void check_at_boundaries(shape of) {
    for (int64_t i = 0; i < BOUNDARY_SIZES; i++)
        if (boundary_size(i) > of.k)
            check(of, (scenario){.rows = boundary_size(i), .seed = (uint64_t)i});
}

static void check_in_pieces(shape of) {
    scenario plan = {.rows = 5000, .query_rows = 100, .data = DATA_DUPLICATES};
    plan.options.memory_limit = 64 << 10;
    check(of, plan);
    assert_true(last_report().batches > 1);
}

static void distances_alone(UNUSED void **state) {
    shape of = {2, 2, DISTANCES, VICINAL_FLOAT32, VICINAL_CHEBYSHEV};
    check_on_varied_input(of);
    check_at_boundaries(of);
}

static void one_column_and_one_neighbour(UNUSED void **state) {
    shape of = {1, 1, DISTANCES | ROWS, VICINAL_FLOAT64, VICINAL_CHEBYSHEV};
    check_on_varied_input(of);
    check_at_boundaries(of);
}

static void many_columns(UNUSED void **state) {
    shape of = {256, 2, DISTANCES | ROWS, VICINAL_FLOAT32, VICINAL_CHEBYSHEV};
    check(of, (scenario){.rows = 131, .options = {.chunks = 2, .theiler = 3}});
    check(of, (scenario){.rows = 300, .data = DATA_TIES, .layout = LAYOUT_COLUMN_MAJOR});
    check(of, (scenario){.rows = 70, .query_rows = 9, .data = DATA_CLUSTERS});
}

/* The sieve begins at a query's own block, so it meets lower rows after higher ones. */
static void ties_across_the_blocks_of_the_sieve(UNUSED void **state) {
    shape of = {9, 3, DISTANCES | ROWS, VICINAL_FLOAT32, VICINAL_CHEBYSHEV};
    tune("prefer=sieve");
    for (data_kind data = 0; data < DATA_KINDS; data++)
        check(of, (scenario){.rows = 2600, .data = data, .options.theiler = data % 2});
    check(of, (scenario){.rows = 600, .query_rows = 1600, .data = DATA_TIES});
}

static void euclidean_float32(UNUSED void **state) {
    shape of = {3, 5, DISTANCES | ROWS, VICINAL_FLOAT32, VICINAL_EUCLIDEAN};
    check_on_varied_input(of);
    check(of, (scenario){.rows = 2049});
    check_in_pieces(of);
}

static void euclidean_float64(UNUSED void **state) {
    check_on_varied_input((shape){3, 5, DISTANCES | ROWS, VICINAL_FLOAT64, VICINAL_EUCLIDEAN});
}

static void most_neighbours_in_registers(UNUSED void **state) {
    check_on_varied_input((shape){2, 32, DISTANCES | ROWS, VICINAL_FLOAT32, VICINAL_CHEBYSHEV});
    check_on_varied_input((shape){2, 64, DISTANCES, VICINAL_FLOAT32, VICINAL_EUCLIDEAN});
}

static void fewest_neighbours_in_a_heap(UNUSED void **state) {
    shape with_rows = {2, 33, DISTANCES | ROWS, VICINAL_FLOAT64, VICINAL_CHEBYSHEV};
    check_on_varied_input(with_rows);
    check_in_pieces(with_rows);
    check_on_varied_input((shape){2, 65, DISTANCES, VICINAL_FLOAT32, VICINAL_EUCLIDEAN});
}

static void rows_of_all_other_points(UNUSED void **state) {
    shape of = {2, 256, ROWS, VICINAL_FLOAT32, VICINAL_CHEBYSHEV};
    for (data_kind data = 0; data < DATA_KINDS; data++)
        check(of, (scenario){.rows = of.k + 1, .data = data, .seed = data});
}

static void kth_distance_by_selection(UNUSED void **state) {
    check_on_varied_input((shape){2, 65, KTH_DISTANCES, VICINAL_FLOAT64, VICINAL_CHEBYSHEV});
}

static void kth_distance_of_a_fifth_of_the_points(UNUSED void **state) {
    shape of = {3, 200, KTH_DISTANCES, VICINAL_FLOAT32, VICINAL_EUCLIDEAN};
    for (data_kind data = 0; data < DATA_KINDS; data++)
        check(of, (scenario){.rows = 5 * of.k, .data = data, .options.theiler = data % 2});
}

static void short_call_is_the_same_search(UNUSED void **state) {
    for (int64_t query_rows = 0; query_rows <= 7; query_rows += 7) {
        inputs given =
            make_inputs(&(scenario){.widths = {1}, .rows = 40, .query_rows = query_rows});
        question asked = {.k = 1, .outputs = DISTANCES | ROWS};
        vicinal_request expected = make_request(&given, &asked);
        vicinal_request actual = make_request(&given, &asked);
        oracle_search(&expected, &given.options);
        assert_ok(vicinal_knn(context, given.variables, actual.queries, 1, NULL,
                              actual.distances.data, actual.rows.data));
        assert_same_results(&actual, &expected);
        assert_int_equal(last_report().points, given.query_count);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(distances_alone),
        TEST(one_column_and_one_neighbour),
        TEST(many_columns),
        TEST(ties_across_the_blocks_of_the_sieve),
        TEST(euclidean_float32),
        TEST(euclidean_float64),
        TEST(most_neighbours_in_registers),
        TEST(fewest_neighbours_in_a_heap),
        TEST(rows_of_all_other_points),
        TEST(kth_distance_by_selection),
        TEST(kth_distance_of_a_fifth_of_the_points),
        TEST(short_call_is_the_same_search),
    };
    return RUN_TESTS(tests, argc, argv);
}
