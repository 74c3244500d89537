#include "tour.h"

#include "estimates.h"
#include "oracle.h"
#include "random.h"
#include "searches.h"
#include "study.h"

#include <string.h>

enum {
    /* The planner's choice. A shape that is new and small gets general programs. */
    GENERAL = 1 << VICINAL_METHOD_AUTO,
    REFERENCE = 1 << VICINAL_METHOD_REFERENCE,
    TREE = 1 << VICINAL_METHOD_TREE,
    TILES = 1 << VICINAL_METHOD_TILES,
    WALK = 1 << VICINAL_METHOD_WALK
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that reads best
typedef struct stop {
    int methods;
    scenario plan;
    question asked;  /* without a k or a radius, the stop is an estimate */
    measure measure; /* of an estimate that has surrogates */
    const char *tuning;
    double radius, period; /* of a search; 0 for none */
} stop;

static const int64_t lengths[] = {11, 67, 9};
static const int64_t query_lengths[] = {1, 17, 5};
static const int64_t trial_lengths[] = {2, 9, 60, 7, 9};
static const int64_t unequal_trials[] = {3, 1, 4, 2, 3};
static const int64_t first_column[] = {0};

#define FLOAT32 .precision = VICINAL_FLOAT32
#define FLOAT64 .precision = VICINAL_FLOAT64
#define UNEVEN .chunks = 3, .chunk_lengths = lengths
#define WINDOWS .theiler = 2, .trials = 5, .trial_lengths = trial_lengths
#define UNEQUAL_TRIALS .trials = 5, .trial_lengths = unequal_trials
#define SURROGATES_BY(name) .surrogates = 2, .scheme = VICINAL_SCHEME_##name

#define LISTS .lists = true, .count_count = 1
#define SIFTED .tuning = "prefer=sieve"
#define IN_TREE_ORDER "unordered_rows=0"

static const stop stops[] = {
    /* Three points in two chunks are enough to show a scan of padding. */
    {REFERENCE | TREE | TILES,
     {{2}, .rows = 3, .options = {FLOAT32, .chunks = 2}},
     .asked = {.k = 2, .outputs = DISTANCES}},
    {TREE, {{2}, .rows = 265, .options = {FLOAT32}}, .asked = {.k = 2, .outputs = DISTANCES}},
    {REFERENCE | TREE | TILES,
     {{2},
      .data = DATA_TIES,
      .layout = LAYOUT_REVERSED,
      .options = {FLOAT32, UNEVEN, .query_lengths = query_lengths}},
     .asked = {.k = 2, .outputs = DISTANCES}},
    {TREE,
     {{2}, .rows = 301, .query_rows = 35, .options = {FLOAT32, .memory_limit = 6 << 10}},
     .asked = {.k = 33, .outputs = ROWS}},
    /* A long sum, which a compiler must not reorder. */
    {REFERENCE,
     {{37}, .rows = 5, .options = {FLOAT32, .metric = VICINAL_EUCLIDEAN}},
     .asked = {.k = 4, .outputs = DISTANCES}},
    {TREE,
     {{3}, .rows = 66, .query_rows = 3, .options = {FLOAT32, .metric = VICINAL_EUCLIDEAN}},
     .asked = {.k = 65, .outputs = KTH_DISTANCES}},
    {TREE,
     {{3}, .rows = 101, .options = {FLOAT32, .theiler = 1, .metric = VICINAL_EUCLIDEAN}},
     .asked = {.k = 65, .outputs = KTH_DISTANCES}},
    {TREE,
     {{2}, .rows = 37, .query_rows = 9, .data = DATA_DUPLICATES, .options = {FLOAT64}},
     .asked = {.k = 33, .outputs = DISTANCES | ROWS}},

    {REFERENCE | TREE | TILES, .plan = {{1, 1}, .options = {FLOAT32, UNEVEN, WINDOWS}}},
    {TREE, .plan = {{1, 1}, .rows = 4099, .options = {FLOAT32}}},
    {REFERENCE | TREE | TILES,
     .plan = {{1, 1, 2}, .layout = LAYOUT_COLUMN_MAJOR, .options = {FLOAT64, UNEVEN, WINDOWS}}},

    /* The walk, sorted by a lead of one column. Heavy tails make stragglers. */
    {TREE | WALK, .plan = {{1, 1}, .rows = 7, .shared = Y, .options = {FLOAT32, .chunks = 17}}},
    {WALK, .plan = {{3, 1, 1},
                    .rows = 97,
                    .shared = Y | Z,
                    .data = DATA_HEAVY_TAILS,
                    .options = {FLOAT32, .chunks = 3, .k = 2, .algorithm = 2}}},
    /* In the caller's order. */
    {TREE | WALK,
     .plan = {{3, 1, 1},
              .rows = 19,
              .shared = Y | Z,
              .options = {FLOAT32, .chunks = 3, .theiler = 2, .k = 2, .algorithm = 2}}},
    {WALK, .plan = {{1, 1, 2}, .rows = 33, .shared = Y | Z, .options = {FLOAT64, .chunks = 2}}},
    /* With more versions than a slab holds. */
    {WALK, .plan = {{1, 1, 2}, .rows = 9, .shared = Y | Z, .options = {FLOAT64, .chunks = 35}}},
    /* In a tree's order, which takes more leaves the more columns the lead has. */
    {WALK,
     .plan = {{1, 1, 1},
              .rows = 67,
              .shared = Y | Z,
              .data = DATA_HEAVY_TAILS,
              .options = {FLOAT32, .chunks = 2, .theiler = 2}},
     .tuning = IN_TREE_ORDER},
    {WALK,
     .plan = {{1, 1, 2},
              .rows = 549,
              .shared = Y | Z,
              .data = DATA_HEAVY_TAILS,
              .options = {FLOAT64, .chunks = 2}},
     .tuning = IN_TREE_ORDER},
    /* Sorted, with more lists than the pool holds, so that the points go in several slices. */
    {WALK,
     .plan = {{3, 1, 1},
              .rows = 35,
              .shared = Y | Z,
              .data = DATA_HEAVY_TAILS,
              .options = {FLOAT32, .chunks = 2, .k = 2, .algorithm = 2, .memory_limit = 40 << 10}}},
    /* Stragglers with cells and groups, whose candidates come from both cells and leaves. */
    {WALK,
     .plan = {{3, 1, 1},
              .rows = 97,
              .shared = Y | Z,
              .data = DATA_HEAVY_TAILS,
              .options = {FLOAT32, .chunks = 3, .theiler = 1, .k = 2, .algorithm = 2}},
     .tuning =
         "unsorted_rows=0,list_factor=0,straggler_group=2,few_candidates=64,scattered_cost=9"},

    /* An X too wide for the registers, and a chain too long to unroll everywhere. */
    {WALK, .plan = {{17, 1, 1},
                    .rows = 29,
                    .shared = Y | Z,
                    .options = {FLOAT32, .chunks = 2, .k = 25, .algorithm = 2}}},

    /* The radii are wanted for the count in X, so a GPU works them out in float64. */
    {WALK, .plan = {{1, 1}, .rows = 31, .shared = Y, .options = {FLOAT64, .chunks = 2, .k = 25}}},
    /* Brackets, with stragglers and cells. Ties crowd the band around a radius. */
    {WALK,
     .plan = {{1, 1, 2},
              .rows = 37,
              .shared = Y | Z,
              .data = DATA_TIES,
              .options = {FLOAT64, .chunks = 2, .k = 9}},
     .tuning = "refines=2,walk_chain=4,list_factor=0,unsorted_rows=0"},

    /* General programs: padded rows, and a chain that is longer than k. */
    {GENERAL, {{3}, .rows = 13, .options = {FLOAT32}}, .asked = {.k = 5, .outputs = ROWS}},
    {GENERAL, .plan = {{1, 1}, .rows = 13, .shared = Y, .options = {FLOAT32, .chunks = 2, .k = 3}},
     .tuning = "tile_cost=1000000000"},

    /* Surrogates. A GPU draws those of the first two schemes in parallel. */
    {WALK, .plan = {{1, 1}, .rows = 11, .options = {FLOAT32, SURROGATES_BY(SAMPLES)}}},
    {REFERENCE, .plan = {{1, 1, 2}, .rows = 19, .options = {FLOAT64, SURROGATES_BY(LOCAL)}}},
    {TILES, .plan = {{1, 1}, .rows = 12, .options = {FLOAT32, .trials = 4, SURROGATES_BY(TRIALS)}}},
    {TILES,
     .plan = {{1, 1}, .rows = 13, .options = {FLOAT32, UNEQUAL_TRIALS, SURROGATES_BY(TRIALS)}}},
    /* In two batches, of which the first makes the lists for both. */
    {WALK,
     .plan = {{1, 1}, .rows = 11, .options = {FLOAT32, SURROGATES_BY(BLOCKS), .scheme_size = 3}},
     .tuning = "fused_batch_rows=22"},
    /* Two sources, embedded within trials, against one target. */
    {WALK,
     .plan = {{1, 1},
              .rows = 16,
              .shared = Y,
              .options = {FLOAT64, .chunks = 2, .trials = 2, .theiler = 1, .history = 2, .delay = 3,
                          SURROGATES_BY(SHIFT)}},
     .measure = TRANSFER},

    /* Classes that are too small for k, of which the window leaves some points alone. */
    {WALK | TILES, .plan = {{1, 1, 1},
                            .rows = 13,
                            .data = DATA_TIES,
                            .options = {FLOAT64, .k = 2, .theiler = 1, .discrete = first_column,
                                        .discrete_count = 1, SURROGATES_BY(SHIFT)}}},

    {TILES,
     {{5}, .rows = 515, .query_rows = 3, .options = {FLOAT32}},
     .asked = {.k = 2, .outputs = DISTANCES | ROWS},
     SIFTED},
    {TILES, .plan = {{1, 1, 2}, .options = {FLOAT64, UNEVEN, WINDOWS}}, SIFTED},
    {TILES,
     {{5}, .rows = 67, .options = {FLOAT32}},
     .asked = {.k = 2, .outputs = DISTANCES | ROWS},
     SIFTED},

    /* On a GPU, heaps in local memory. */
    {TREE,
     {{3}, .rows = 37, .options = {FLOAT32, .metric = VICINAL_EUCLIDEAN}},
     .asked = {.k = 13, .outputs = DISTANCES | ROWS}},
    /* Rows that are measured a few columns at a time. */
    {TILES,
     {{37}, .rows = 35, .query_rows = 3, .options = {FLOAT32, .metric = VICINAL_EUCLIDEAN}},
     .asked = {.k = 4, .outputs = DISTANCES}},
    /* Bisection that settles, and a root in float64. */
    {TREE,
     {{3}, .rows = 66, .query_rows = 3, .options = {FLOAT64, .metric = VICINAL_EUCLIDEAN}},
     .asked = {.k = 65, .outputs = KTH_DISTANCES}},

    /* A box and an upper bound, in an index. */
    {REFERENCE | TREE,
     {{3},
      .rows = 67,
      .query_rows = 5,
      .options = {FLOAT64, .metric = VICINAL_MANHATTAN, .upper_bound = 0.3}},
     .asked = {.k = 2, .outputs = DISTANCES | ROWS, .in_index = true},
     .period = 0.7},
    /* Slices of the queries, which two streams search in one copy of the index. */
    {TREE,
     {{3}, .rows = 14, .query_rows = 33, .options = {FLOAT32, .metric = VICINAL_EUCLIDEAN}},
     .asked = {.k = 13, .outputs = DISTANCES | ROWS, .in_index = true},
     .tuning = "slice_rows=2,sparse_percent=0"},
    /* Lists, of which the longest are merged from several runs. */
    {REFERENCE | TREE | TILES,
     {{3}, .options = {FLOAT64, UNEVEN, WINDOWS, .metric = VICINAL_EUCLIDEAN}},
     .asked = {LISTS, .outputs = DISTANCES, .each_pair_once = true},
     .radius = 2},
    {TREE,
     {{3}, .rows = 141, .query_rows = 3, .options = {FLOAT32, .metric = VICINAL_EUCLIDEAN}},
     .asked = {LISTS, .in_index = true},
     .radius = 0.7,
     .period = 0.5},
};

static vicinal_device device_of(const tour *route) {
    int64_t index;
    vicinal_device device = {.size = sizeof device};
    vicinal_options options = {.size = sizeof options, .device = route->device, FLOAT32};
    assert_ok(vicinal_choose_device(context, &options, &index));
    assert_ok(vicinal_describe_device(context, index, &device));
    return device;
}

/* A stop's memory limit leaves out the room for aligning each region. */
static vicinal_options options_at(const tour *route, vicinal_options options,
                                  vicinal_method method) {
    options.device = route->device;
    options.method = method;
    if (options.memory_limit)
        options.memory_limit +=
            (method == VICINAL_METHOD_WALK ? 32 : 16) * device_of(route).alignment_bytes;
    return options;
}

/* The reference, on the model or else on the route's device, where it draws each surrogate in
 * sequence. */
static vicinal_options options_of_model(const tour *route, vicinal_options options) {
    options.device = route->model ? route->model : route->device;
    options.method = VICINAL_METHOD_REFERENCE;
    options.memory_limit = 0;
    tune(route->model ? NULL : "in_teams=0");
    return options;
}

static void after_call(const tour *route, vicinal_method method) {
    /* llvmpipe's limit on loops can cut even a short chunk into pieces, which are not walked. */
    bool is_cut = strstr(last_report().device_name, "llvmpipe") && last_report().batches > 1;
    if (method != VICINAL_METHOD_AUTO && !(method == VICINAL_METHOD_WALK && is_cut))
        assert_int_equal(last_report().method, method);
    if (route->after_each_call)
        route->after_each_call();
}

static void search_at(const tour *route, const stop *at, vicinal_method method) {
    inputs given = make_inputs(&at->plan);
    const vicinal_array radius = vicinal_doubles(&at->radius, 1, 1);
    question asked = at->asked;
    asked.radii = at->radius > 0 ? &radius : NULL;
    if (at->period > 0)
        put_in_box(&given, at->period);
    const vicinal_request expected = ask_the_oracle(&given, &asked);
    given.options = options_at(route, given.options, method);
    tune(at->tuning);
    vicinal_request actual = run_search(&given, &asked);
    after_call(route, method);
    assert_same_results(&actual, &expected);
}

static void assert_near_the_oracle(const inputs *given, const estimates *actual) {
    double *values = scratch(given->chunks, sizeof *values);
    double *local_values = scratch(given->query_count, sizeof *local_values);
    oracle_mutual_information(&given->variables[0], &given->variables[1],
                              given->variable_count > 2 ? &given->variables[2] : NULL,
                              &given->options, values, local_values);
    for (int64_t i = 0; i < given->query_count; i++)
        assert_near(output_value(&actual->local_values, i), local_values[i], 1e-12);
    for (int64_t i = 0; i < given->chunks; i++)
        assert_near(output_value(&actual->values, i), values[i], 1e-12);
}

static void estimate_at(const tour *route, const stop *at, vicinal_method method) {
    inputs given = make_inputs(&at->plan);
    given.options = options_at(route, given.options, method);
    given.options.flags = route->model ? 0 : VICINAL_NO_NOISE | VICINAL_AS_GIVEN;
    tune(at->tuning);
    estimates actual = run_estimate(&given, true);
    after_call(route, method);
    if (!route->model) {
        assert_near_the_oracle(&given, &actual);
        return;
    }
    given.options = options_of_model(route, given.options);
    estimates expected = run_estimate(&given, true);
    assert_same_estimates(&actual, &expected);
}

static void test_at(const tour *route, const stop *at, vicinal_method method) {
    study asked = study_of(at->measure, &at->plan);
    asked.options = options_at(route, asked.options, method);
    describe_case("stop %d, method %d", (int)(at - stops), method);
    tune(at->tuning);
    findings actual = run_study(&asked);
    after_call(route, method);
    asked.options = options_of_model(route, asked.options);
    findings expected = run_study(&asked);
    assert_same_findings(&actual, &expected);
}

static bool is_on_route(const tour *route, const stop *at) {
    const scenario *plan = &at->plan;
    int64_t pairs = plan->rows * (plan->query_rows ? plan->query_rows : plan->rows);
    return (!route->most_rows || pairs <= route->most_rows * route->most_rows);
}

/* Returns the null band's upper end of a contrast, to which all of its exchanges contribute. */
static double contrast_at(const char *device, const char *method, const char *measure_name) {
    enum { TRIALS = 5, ROWS_OF_A_SIDE = 5 * TRIALS };
    double values[2][ROWS_OF_A_SIDE][2];
    uint64_t state = 1;
    for (int i = 0; i < 2 * ROWS_OF_A_SIDE * 2; i++)
        values[i % 2][i / 4][i / 2 % 2] = random_normal(&state);
    const vicinal_array a = vicinal_doubles(values[0][0], ROWS_OF_A_SIDE, 2);
    const vicinal_array b = vicinal_doubles(values[1][0], ROWS_OF_A_SIDE, 2);
    const vicinal_value arguments[] = {
        vicinal_data("a", &a),
        vicinal_data("b", &b),
        vicinal_integer("trials", TRIALS),
        vicinal_values("links", VICINAL_KIND_INTEGER, (const int64_t[]){0, 1}, 2),
        vicinal_integer("surrogates", 4),
        vicinal_number("alpha", 0.5),
        vicinal_integer("k", 2),
        vicinal_text("device", device),
        vicinal_text("method", method),
        vicinal_text("measure", measure_name)};
    vicinal_value *result;
    assert_ok(vicinal_run(context, "compare", arguments, COUNT_OF(arguments), NULL, &result));
    const double high = *(const double *)vicinal_find(result, "null_highs")->data;
    vicinal_free(result);
    return high;
}

static void exchange_trials(const tour *route, const char *measure_name) {
    describe_case("exchanged trials, %s", measure_name);
    const double found = contrast_at(route->device, "auto", measure_name);
    if (route->after_each_call)
        route->after_each_call();
    assert_near(found,
                contrast_at(route->model ? route->model : route->device, "reference", measure_name),
                0);
}

void take_tour(const tour *route) {
    exchange_trials(route, "te");
    exchange_trials(route, "mi");
    for (const stop *at = stops; at < stops + COUNT_OF(stops); at++)
        for (vicinal_method method = VICINAL_METHOD_AUTO; method <= VICINAL_METHOD_WALK; method++) {
            if (!(at->methods >> method & 1) || !is_on_route(route, at))
                continue;
            if (at->asked.k || at->radius > 0)
                search_at(route, at, method);
            else if (at->plan.options.surrogates)
                test_at(route, at, method);
            else
                estimate_at(route, at, method);
            tune(NULL);
        }
}
