/* Work that is too large for a card: for its allocations, its watchdog, or its store of programs.
 */
#include "estimates.h"
#include "layered.h"
#include "oracle.h"
#include "searches.h"

#include <inttypes.h>
#include <stdlib.h>

static const card *const hostile = &cards[CARD_HOSTILE];

static void check_pieces(scenario plan) {
    const question asked = {.k = 2, .outputs = DISTANCES};
    plan.widths[0] = 2;
    plan.options.precision = VICINAL_FLOAT32;
    plan.options.method = VICINAL_METHOD_TREE;
    inputs given = make_inputs(&plan);
    vicinal_request expected = make_request(&given, &asked);
    oracle_search(&expected, &given.options);
    start_afresh((layer_settings){.card = hostile});
    vicinal_request actual = run_search(&given, &asked);
    assert_same_results(&actual, &expected);
    assert_true(last_report().batches > 1);
    assert_true(last_report().peak_device_bytes <= hostile->largest_allocation);
}

static void points_beyond_the_largest_allocation(UNUSED void **state) {
    check_pieces((scenario){.rows = MIB / 8 + 1, .query_rows = 100, .data = DATA_DUPLICATES});
}

static void queries_beyond_the_largest_allocation(UNUSED void **state) {
    check_pieces((scenario){.rows = 50, .query_rows = MIB / 8 + 1, .data = DATA_TIES});
}

static void an_estimate_beyond_the_largest_allocation(UNUSED void **state) {
    scenario plan = {{1, 1}, .rows = 20011, .options = {.theiler = 3, .trials = 1}};
    plan.options.precision = VICINAL_FLOAT32;
    plan.options.method = VICINAL_METHOD_TREE;
    inputs given = make_inputs(&plan);
    estimates whole = run_estimate(&given, true);
    assert_int_equal(last_report().batches, 1);
    start_afresh((layer_settings){.card = hostile});
    estimates in_pieces = run_estimate(&given, true);
    assert_same_estimates(&in_pieces, &whole);
    assert_true(last_report().batches > 1);
}

static void a_million_tiny_chunks(UNUSED void **state) {
    enum { KINDS = 7, TIMES = 142858 };
    scenario plan = {{1, 1}, .rows = 5, .options = {.chunks = KINDS, .flags = AS_IT_IS}};
    plan.options.precision = VICINAL_FLOAT32;
    plan.options.method = VICINAL_METHOD_TILES;
    inputs given = make_inputs(&plan);
    estimates few = run_estimate(&given, false);

    given.options.chunks = given.chunks = KINDS * TIMES;
    for (int v = 0; v < 2; v++)
        given.variables[v] = repeated(&given.variables[v], TIMES);
    start_afresh((layer_settings){.card = hostile});
    estimates many = run_estimate(&given, false);
    for (int64_t chunk = 0; chunk < given.chunks; chunk++)
        assert_near(output_value(&many.values, chunk), output_value(&few.values, chunk % KINDS), 0);
}

static int stop_after_some(UNUSED double done, void *reports) {
    return ++*(int *)reports > 1;
}

/* The kernels are not run, so the clock cannot help: this is of the launches that the library makes
 * before it has timed any. A scan takes at least two operations for each column of each pair, and
 * the card is taken to reach half of its rate. */
static void check_first_launch(const card *of, inputs given, vicinal_type precision) {
    const double watchdog_seconds = 2;
    int reports = 0;
    given.options.precision = precision;
    given.options.progress = stop_after_some;
    given.options.progress_data = &reports;
    start_afresh((layer_settings){.card = of, .skips_kernels = true});
    describe_case("%s, precision %d, %" PRId64 " rows", of->name, precision, given.query_count);
    vicinal_request request = make_request(&given, &(question){.k = 2, .outputs = DISTANCES});
    assert_int_equal(vicinal_search(context, &request, &given.options), VICINAL_CANCELLED);

    const kernel_record *last = layer.seen.kernels;
    while (last[1].name[0])
        last++;
    assert_string_equal(last->name, "find_nearest");
    double pairs = (double)last->most_work_items * (double)given.query_count;
    /* At worst every pair is settled. In integers, an operation takes some 50 instructions. */
    const double settling_rate = has_float64(of) ? of->float64_rate : of->float32_rate / 50;
    double rate = precision == VICINAL_FLOAT32 ? of->float32_rate : settling_rate;
    double seconds = pairs * 2 * (double)given.variables[0].columns / (rate / 2);
    if (seconds > watchdog_seconds)
        FAIL("a launch would take %g s", seconds);
}

static void launches_are_short_enough_for_a_watchdog(UNUSED void **state) {
    setenv("VICINAL_TUNING", "tile_lanes=1", 1); /* so that a work-item is a query */
    for (int64_t rows = 10000; rows <= 1000000; rows *= 10) {
        inputs given = make_inputs(&(scenario){
            {2}, .rows = rows, .data = DATA_SORTED, .options.method = VICINAL_METHOD_TILES});
        for (const card *each = cards; each < hostile; each++) {
            check_first_launch(each, given, VICINAL_FLOAT32);
            check_first_launch(each, given, VICINAL_FLOAT64);
        }
    }
    unsetenv("VICINAL_TUNING");
}

/* Each number of columns is a program of its own. */
static void compiled_programs_do_not_pile_up(UNUSED void **state) {
    start_afresh((layer_settings){.card = &cards[CARD_VEGA], .skips_kernels = true});
    int64_t halfway = 0;
    for (int64_t columns = 1; columns <= VICINAL_MAX_COLUMNS; columns++) {
        inputs given =
            make_inputs(&(scenario){{columns}, .rows = 3, .options.method = VICINAL_METHOD_TILES});
        run_search(&given, &(question){.k = 2, .outputs = DISTANCES});
        if (columns == VICINAL_MAX_COLUMNS / 2)
            halfway = layer_live_objects();
    }
    assert_int_equal(layer_live_objects(), halfway);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        LAYERED_TEST(points_beyond_the_largest_allocation),
        LAYERED_TEST(queries_beyond_the_largest_allocation),
        LAYERED_TEST(an_estimate_beyond_the_largest_allocation),
        LAYERED_TEST(a_million_tiny_chunks),
        LAYERED_TEST(launches_are_short_enough_for_a_watchdog),
        LAYERED_TEST(compiled_programs_do_not_pile_up),
    };
    return RUN_TESTS(tests, argc, argv);
}
