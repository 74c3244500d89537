#include "tour.h"

#include "estimates.h"
#include "oracle.h"
#include "searches.h"

enum {
    REFERENCE = 1 << VICINAL_METHOD_REFERENCE,
    TREE = 1 << VICINAL_METHOD_TREE,
    TILES = 1 << VICINAL_METHOD_TILES,
    WALK = 1 << VICINAL_METHOD_WALK
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that reads best
typedef struct stop {
    int methods;
    scenario plan;
    question asked; /* without a k, the stop is an estimate */
    bool is_sifted; /* on a CPU, which is told to prefer the sieve */
} stop;

static const int64_t lengths[] = {11, 67, 9};
static const int64_t query_lengths[] = {1, 17, 5};
static const int64_t trial_lengths[] = {2, 9, 60, 7, 9};

#define FLOAT32 .precision = VICINAL_FLOAT32
#define FLOAT64 .precision = VICINAL_FLOAT64
#define UNEVEN .chunks = 3, .chunk_lengths = lengths
#define WINDOWS .theiler = 2, .trials = 5, .trial_lengths = trial_lengths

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
    {TREE | WALK, .plan = {{1, 1}, .rows = 7, .shared = Y, .options = {FLOAT32, .chunks = 17}}},
    {TREE | WALK,
     .plan = {{3, 1, 1},
              .rows = 19,
              .shared = Y | Z,
              .options = {FLOAT32, .chunks = 3, .theiler = 2, .k = 2, .algorithm = 2}}},
    {WALK, .plan = {{3, 1, 1},
                    .rows = 131,
                    .shared = Y | Z,
                    .data = DATA_HEAVY_TAILS,
                    .options = {FLOAT32, .chunks = 3, .k = 2, .algorithm = 2}}},
    {REFERENCE | TREE | TILES,
     .plan = {{1, 1, 2}, .layout = LAYOUT_COLUMN_MAJOR, .options = {FLOAT64, UNEVEN, WINDOWS}}},
    {WALK, .plan = {{1, 1, 2}, .rows = 35, .shared = Y | Z, .options = {FLOAT64, .chunks = 2}}},
    /* With so many chunks, a list that is too short is made again. */
    {WALK, .plan = {{1, 1, 2}, .rows = 9, .shared = Y | Z, .options = {FLOAT64, .chunks = 99}}},
    {WALK, .plan = {{1, 1, 2},
                    .rows = 549,
                    .shared = Y | Z,
                    .data = DATA_HEAVY_TAILS,
                    .options = {FLOAT64, .chunks = 2}}},

    {TILES,
     {{5}, .rows = 515, .query_rows = 3, .options = {FLOAT32}},
     .asked = {.k = 2, .outputs = DISTANCES | ROWS},
     .is_sifted = true},
    {TILES, .plan = {{1, 1, 2}, .options = {FLOAT64, UNEVEN, WINDOWS}}, .is_sifted = true},
};

static bool next_method(const stop *at, inputs *given) {
    while (++given->options.method <= VICINAL_METHOD_WALK)
        if (at->methods >> given->options.method & 1)
            return true;
    return false;
}

static vicinal_device device_of(const tour *route) {
    int64_t index;
    vicinal_device device = {.size = sizeof device};
    vicinal_options options = {.size = sizeof options, .device = route->device, FLOAT32};
    assert_ok(vicinal_choose_device(context, &options, &index));
    assert_ok(vicinal_describe_device(context, index, &device));
    return device;
}

static void search_at(const tour *route, const stop *at) {
    inputs given = make_inputs(&at->plan);
    if (given.options.memory_limit) /* must also leave room for aligning each region */
        given.options.memory_limit += 16 * device_of(route).alignment_bytes;
    vicinal_request expected = make_request(&given, &at->asked);
    oracle_search(&expected, &given.options);
    for (given.options.device = route->device; next_method(at, &given);) {
        vicinal_request actual = run_search(&given, &at->asked);
        if (route->after_each_call)
            route->after_each_call();
        assert_same_results(&actual, &expected);
    }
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

static void estimate_at(const tour *route, const stop *at) {
    inputs given = make_inputs(&at->plan);
    inputs of_model = given;
    of_model.options.device = route->model;
    of_model.options.method = VICINAL_METHOD_REFERENCE;
    estimates expected = route->model ? run_estimate(&of_model, true) : (estimates){0};
    given.options.flags = route->model ? 0 : VICINAL_NO_NOISE;
    for (given.options.device = route->device; next_method(at, &given);) {
        estimates actual = run_estimate(&given, true);
        if (route->after_each_call)
            route->after_each_call();
        if (route->model)
            assert_same_estimates(&actual, &expected);
        else
            assert_near_the_oracle(&given, &actual);
    }
}

static bool is_on_route(const tour *route, const stop *at) {
    const scenario *plan = &at->plan;
    int64_t pairs = plan->rows * (plan->query_rows ? plan->query_rows : plan->rows);
    return (plan->options.precision == VICINAL_FLOAT32 || route->has_float64) &&
           (!route->most_rows || pairs <= route->most_rows * route->most_rows) &&
           (!at->is_sifted || device_of(route).flags & VICINAL_DEVICE_CPU);
}

void take_tour(const tour *route) {
    for (const stop *at = stops; at < stops + COUNT_OF(stops); at++) {
        if (!is_on_route(route, at))
            continue;
        prefer_sieve(at->is_sifted);
        if (at->asked.k)
            search_at(route, at);
        else
            estimate_at(route, at);
        prefer_sieve(false);
    }
}
