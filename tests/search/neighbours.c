/* Neighbour lists against the oracle. */
#include "oracle.h"
#include "searches.h"

#include <math.h>

#define FLOAT32 .precision = VICINAL_FLOAT32
#define EUCLIDEAN .precision = VICINAL_FLOAT64, .metric = VICINAL_EUCLIDEAN

static question within(const vicinal_array *radii, uint64_t variant) {
    return (question){.radii = radii,
                      .outputs = variant % 3 ? DISTANCES : 0,
                      .narrow = variant % 4 == 1,
                      .lists = true,
                      .count_count = 1,
                      .counts = {{0, variant % 2 ? VICINAL_INCLUSIVE : 0}}};
}

static const vicinal_array *one_radius(double radius) {
    vicinal_array *array = scratch(1, sizeof *array);
    *array = new_array(VICINAL_FLOAT64, 1, 1, LAYOUT_ROW_MAJOR, 1);
    set_array_value(array, 1, 0, 0, radius);
    return array;
}

/* Each query's radius is its k-th distance, so that a neighbour lies exactly on it. */
static void check_on_varied_input(scenario model, double period) {
    for (uint64_t seed = 0; seed < DATA_KINDS; seed++) {
        scenario plan = model;
        plan.seed = seed;
        randomise(&plan, 7);
        inputs given = make_inputs(&plan);
        if (period > 0)
            put_in_box(&given, period);
        const vicinal_request nearest =
            ask_the_oracle(&given, &(question){.k = 7, .outputs = KTH_DISTANCES});
        const vicinal_array radii =
            vicinal_doubles(nearest.kth_distances.data, given.query_count, 1);
        question asked = within(&radii, seed);
        check_search_of(&given, &asked);
        asked = within(one_radius(0.2), seed + 1);
        asked.each_pair_once = !given.separate_queries;
        check_search_of(&given, &asked);
    }
}

static void euclidean(UNUSED void **state) {
    check_on_varied_input((scenario){{3}, .options = {EUCLIDEAN}}, 0);
}

static void max_norm_in_a_box(UNUSED void **state) {
    check_on_varied_input((scenario){{2}, .options = {FLOAT32}}, 0.9);
}

static void lists_of_every_length(UNUSED void **state) {
    enum { POINTS = 600 };
    const inputs given = make_inputs(&(scenario){{3}, .rows = POINTS, .options = {EUCLIDEAN}});
    double radii[POINTS];
    for (int i = 0; i < POINTS; i++)
        radii[i] = i % 50 ? 0.008 * i : 1e300;
    const vicinal_array array = vicinal_doubles(radii, POINTS, 1);
    question asked = within(&array, 2);
    check_search_of(&given, &asked);
    asked = within(one_radius(0), 2);
    check_search_of(&given, &asked);
}

static void in_batches_and_pieces(UNUSED void **state) {
    static const int64_t lengths[] = {40, 900, 7, 60};
    for (uint64_t variant = 0; variant < 2; variant++) {
        question asked = within(one_radius(1.5), variant);
        asked.each_pair_once = variant;
        const scenario plan = {{3},
                               .options = {EUCLIDEAN, .chunks = 4, .chunk_lengths = lengths,
                                           .theiler = 3, .memory_limit = 96 << 10}};
        assert_true(check_search(&plan, &asked) > 10);
    }
    const question asked = within(one_radius(1e9), 1);
    const scenario long_lists = {{3},
                                 .rows = 5000,
                                 .query_rows = 9,
                                 .options = {EUCLIDEAN, .memory_limit = tight_limit(64 << 10)}};
    assert_true(check_search(&long_lists, &asked) > 10);
}

static void validated_whole_and_by_sample(UNUSED void **state) {
    for (int64_t rows = 300; rows <= 60000; rows *= 200) {
        const inputs given = make_inputs(&(scenario){
            {3},
            .rows = rows,
            .options = {EUCLIDEAN, .method = VICINAL_METHOD_TREE, .flags = VICINAL_VALIDATE}});
        const question asked = within(one_radius(rows > 300 ? 0.15 : 1.5), 1);
        assert_true(run_search(&given, &asked).rows.capacity > rows);
        const int64_t validated = last_report().validated_queries;
        assert_true(rows > 300 ? validated > 0 && validated < rows : validated == rows);
    }
}

/* A million equal points have a million million pairs, which the tree counts in no time. */
static void lists_too_large_for_the_host_are_refused(UNUSED void **state) {
    enum { POINTS = 1000000 };
    const vicinal_array points = vicinal_floats(scratch(POINTS, sizeof(float)), POINTS, 1);
    vicinal_lists lists = {.size = sizeof lists, .flags = VICINAL_WITH_DISTANCES};
    assert_refused(vicinal_neighbours(context, &points, NULL, one_radius(1), NULL, &lists),
                   VICINAL_OUT_OF_MEMORY, "999999000000", "16000.0 GB", "radius");
    assert_true(!lists.offsets && !lists.rows && !lists.distances && lists.pair_count == 0);
}

static void bad_input_is_refused(UNUSED void **state) {
    const vicinal_array points = vicinal_doubles((double[]){0, 0, 1e-170, 0, 3, 3}, 3, 2);
    const vicinal_array narrow = vicinal_doubles((double[]){0}, 1, 1);
    const vicinal_options options = {
        .size = sizeof options, .metric = VICINAL_EUCLIDEAN, .method = VICINAL_METHOD_REFERENCE};
    vicinal_lists lists = {.size = sizeof lists};
#define LIST(queries, radius)                                                                      \
    vicinal_neighbours(context, &points, queries, one_radius(radius), &options, &lists)
    assert_refused(LIST(NULL, -1), VICINAL_BAD_ARGUMENT, "radius", "-1");
    assert_refused(LIST(NULL, NAN), VICINAL_BAD_DATA, "radius", "nan");
    assert_refused(LIST(&narrow, 1), VICINAL_BAD_ARGUMENT, "queries", "1 columns", "2");
    lists.flags = VICINAL_WITH_DISTANCES;
    assert_refused(LIST(NULL, 1), VICINAL_BAD_DATA, "underflows");
    lists.flags = VICINAL_EACH_PAIR_ONCE;
    assert_refused(LIST(&points, 1), VICINAL_BAD_ARGUMENT, "once", "queries");
    lists.distance_type = VICINAL_FLOAT32;
    assert_refused(LIST(NULL, 1), VICINAL_BAD_ARGUMENT, "distances", "narrowed");
    lists.row_type = VICINAL_FLOAT64;
    assert_refused(LIST(NULL, 1), VICINAL_BAD_ARGUMENT, "rows", "VICINAL_INT32");
    lists.size = 0;
    assert_refused(LIST(NULL, 1), VICINAL_BAD_ARGUMENT, "size");
#undef LIST
    assert_refused(vicinal_neighbours(context, &points, NULL, &narrow, NULL, NULL),
                   VICINAL_BAD_ARGUMENT, "lists", "NULL");
    vicinal_free_lists(NULL);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(euclidean),
        TEST(max_norm_in_a_box),
        TEST(lists_of_every_length),
        TEST(in_batches_and_pieces),
        TEST(validated_whole_and_by_sample),
        TEST(lists_too_large_for_the_host_are_refused),
        TEST(bad_input_is_refused),
    };
    return RUN_TESTS(tests, argc, argv);
}
