/* Data that float32 gets wrong, against the oracle, with the kernels that search in float32 for
 * float64 results. */
#include "oracle.h"
#include "random.h"
#include "searches.h"

#include <math.h>
#include <stdio.h>

typedef enum trap {
    FAR_CLUSTERS, /* no origin is near them all */
    NOISY_GRID,   /* whose distances differ by less than float32 resolves */
    FINE_GRID,    /* on which a radius has a few such twins, or none */
    LAST_BITS,    /* a grid whose distances differ in their last bits */
    HALF_ROUNDED, /* a few float32 steps apart, so that rounding reorders them */
    UNDERFLOWING, /* float32's squares */
    SUBNORMAL_32, /* in float32 */
    SUBNORMAL_64, /* in float64 */
    CLAMPED,      /* on both sides of the limit of a coarse coordinate */
    OVERFLOWING,  /* float32 itself */
    ALL_MAGNITUDES,
    TRAPS
} trap;

static double draw(trap kind, uint64_t *state) {
    const double gaussian = random_normal(state);
    const double step = floor(5 * random_uniform(state));
    switch (kind) {
    case FAR_CLUSTERS:
        return (step > 2) * 1e9 + gaussian;
    case NOISY_GRID:
        return 0.1 * step + 1e-9 * gaussian;
    case FINE_GRID:
        return 0.1 * round(30 * gaussian) + 1e-9 * random_normal(state);
    case LAST_BITS:
        return 0.1 * step * (1 + 0x1p-52 * round(2 * gaussian));
    case HALF_ROUNDED:
        return (step > 2 ? 1 : -1) * (1 + 0x1p-21 * gaussian);
    case UNDERFLOWING:
        return 0x1p-64 * gaussian;
    case SUBNORMAL_32:
        return 0x1p-125 * gaussian;
    case SUBNORMAL_64:
        return 0x1p-1066 * gaussian;
    case CLAMPED:
        return 0x1p59 * gaussian;
    case OVERFLOWING:
        return 1e140 * gaussian;
    default:
        return gaussian * exp2(980 * random_uniform(state) - 560);
    }
}

static void fill(vicinal_array *array, int64_t chunks, trap kind, uint64_t *state) {
    for (int64_t row = 0; row < array->rows; row++)
        for (int64_t column = 0; column < array->columns; column++)
            set_array_value(array, chunks, row, column, draw(kind, state));
}

static inputs inputs_with(trap kind, scenario plan) {
    plan.options.precision = VICINAL_FLOAT64;
    inputs given = make_inputs(&plan);
    uint64_t state = kind;
    for (int64_t i = 0; i < given.variable_count; i++) {
        fill(&given.variables[i], given.chunks, kind, &state);
        if (given.separate_queries)
            fill(&given.queries[i], given.chunks, kind, &state);
    }
    snprintf(given.description, sizeof given.description, "trap %d", kind);
    return given;
}

static void check_walk(inputs given, const question *asked) {
    vicinal_request expected = make_request(&given, asked);
    oracle_search(&expected, &given.options);
    given.options.method = VICINAL_METHOD_WALK;
    vicinal_request actual = run_search(&given, asked);
    assert_same_results(&actual, &expected);
}

/* Without a k, the radii are the distances of neighbours. */
static void check_tuned(const char *tuning, scenario plan, question asked) {
    tune(tuning);
    for (trap kind = 0; kind < TRAPS; kind++) {
        if (kind == SUBNORMAL_64 && plan.options.metric == VICINAL_EUCLIDEAN)
            continue; /* which is refused */
        plan.options.theiler = (kind + plan.seed) % 2 && !plan.query_rows ? 3 : 0;
        inputs given = inputs_with(kind, plan);
        vicinal_array radii;
        if (!asked.k) {
            vicinal_request nearest =
                make_request(&given, &(question){.k = 4, .outputs = KTH_DISTANCES});
            oracle_search(&nearest, &given.options);
            radii = vicinal_doubles(nearest.kth_distances.data, given.query_count, 1);
        }
        question posed = asked;
        posed.radii = asked.k ? NULL : &radii;
        if (plan.shared)
            check_walk(given, &posed);
        else
            check_search_of(&given, &posed);
    }
    tune(NULL);
}

#define REFINING "profile=gpu,refines=2,full_team_rows=0"

static void check_traps(scenario plan, question asked) {
    check_tuned(REFINING, plan, asked);
}

#define EUCLIDEAN .options.metric = VICINAL_EUCLIDEAN

static void nearest_by_a_chain(UNUSED void **state) {
    const question asked = {.k = 2, .outputs = DISTANCES | ROWS};
    check_traps((scenario){{2}, .rows = 300}, asked);
    check_traps((scenario){{2}, .rows = 150, .query_rows = 70}, asked);
    check_traps((scenario){{3}, .rows = 150, EUCLIDEAN}, asked);
}

/* The box is as wide as the data, whose negative values come to lie before its far wall. */
static void manhattan_lists_in_a_box(UNUSED void **state) {
    const question nearest = {
        .k = 2, .outputs = DISTANCES | ROWS | KTH_DISTANCES, .in_index = true};
    tune(REFINING ",patience=2000000000");
    for (trap kind = 0; kind < TRAPS; kind++) {
        inputs given =
            inputs_with(kind, (scenario){{3}, .rows = 150, .options.metric = VICINAL_MANHATTAN});
        double largest = 0;
        for (int64_t row = 0; row < given.query_count; row++)
            largest = fmax(largest, fabs(array_value(given.variables, 1, row, 0)));
        put_in_box(&given, 2 * largest);
        check_search_of(&given, &nearest);
        const vicinal_array radii = vicinal_doubles(
            ask_the_oracle(&given, &nearest).kth_distances.data, given.query_count, 1);
        check_search_of(&given, &(question){.radii = &radii,
                                            .lists = true,
                                            .in_index = true,
                                            .count_count = 1,
                                            .counts = {{0, kind % 2 ? VICINAL_INCLUSIVE : 0}}});
    }
}

/* Crowded points are searched in float64, but their squares too are only a filter. */
static void nearest_by_squares(UNUSED void **state) {
    check_tuned("profile=gpu,refines=0", (scenario){{3}, .rows = 150, EUCLIDEAN},
                (question){.k = 5, .outputs = DISTANCES | ROWS});
}

static void nearest_by_a_heap(UNUSED void **state) {
    check_traps((scenario){{2}, .rows = 150}, (question){.k = 7, .outputs = DISTANCES | ROWS});
    check_traps((scenario){{2}, .rows = 150}, (question){.k = 33, .outputs = DISTANCES | ROWS});
}

static void kth_by_bisection(UNUSED void **state) {
    const question asked = {.k = 65, .outputs = KTH_DISTANCES};
    check_traps((scenario){{3}, .rows = 150}, asked);
    check_traps((scenario){{3}, .rows = 100, EUCLIDEAN}, asked);
}

/* The k-th neighbour lies on the very radius, in one variable or another. */
static void counts_at_the_kth_distance(UNUSED void **state) {
    for (uint32_t flags = 0; flags <= VICINAL_INCLUSIVE; flags += VICINAL_INCLUSIVE) {
        check_traps((scenario){{1, 1, 2}, .rows = 200},
                    (question){.k = 4,
                               .outputs = KTH_DISTANCES,
                               .count_count = 3,
                               .counts = {{X | Z, flags}, {Y | Z, flags}, {Z, flags}}});
        check_traps((scenario){{1, 1}, .rows = 200},
                    (question){.k = 4, .count_count = 2, .counts = {{X, flags}, {Y, flags}}});
        check_traps((scenario){{3}, .rows = 200, EUCLIDEAN},
                    (question){.count_count = 1, .counts = {{0, flags}}});
    }
}

static const question CONDITIONAL = {
    .k = 4, .outputs = KTH_DISTANCES, .count_count = 3, .counts = {{X | Z, 0}, {Y | Z, 0}, {Z, 0}}};

static void through_the_sieve(UNUSED void **state) {
    check_tuned(REFINING ",prefer=sieve", (scenario){{1, 1, 2}, .rows = 300}, CONDITIONAL);
}

static void in_wide_rows(UNUSED void **state) {
    check_traps((scenario){{5, 2, 31}, .rows = 75}, CONDITIONAL);
}

/* The walk, with a chain and with brackets, along a sorted lead and along lists. */
static void versions_of_one_variable(UNUSED void **state) {
    for (int64_t i = 0; i < 8; i++) {
        const uint32_t flags = i % 3 == 1 ? VICINAL_INCLUSIVE : 0;
        question asked = {.k = i < 4 ? 4 : 70,
                          .outputs = i % 3 ? KTH_DISTANCES : 0,
                          .count_count = 3,
                          .counts = {{X | Z, flags}, {Y | Z, flags}, {Z, flags}}};
        scenario plan = {{1, 1, 1 + i % 2},
                         .rows = 400,
                         .shared = Y | Z,
                         .seed = (uint64_t)i / 2,
                         .options.chunks = 2};
        check_traps(plan, asked);
        plan.widths[2] = 0;
        plan.shared = Y;
        asked.count_count = 1;
        asked.counts[0].variables = Y;
        check_traps(plan, asked);
    }
}

/* Each chunk is a pair of points, so every result is one short calculation. On a device without
 * float64 that tries the arithmetic in integers. */
static void every_distance_is_rounded_as_in_float64(UNUSED void **state) {
    enum { PAIRS = 100000 };
    uint64_t random = 1;
    for (int64_t columns = 1; columns <= 3; columns += 2) {
        inputs given =
            make_inputs(&(scenario){{columns},
                                    .rows = 2,
                                    .options.chunks = PAIRS,
                                    .options.metric = columns > 1 ? VICINAL_EUCLIDEAN : 0});
        for (int64_t pair = 0; pair < PAIRS; pair++) {
            const double least = columns > 1 ? -420 : -1100; /* squares must not underflow */
            const double scale = least + floor((460 - least) * random_uniform(&random));
            const double spread = pair % 3 ? 4 : 70;
            const double grain = exp2(pair % 2 ? 60 : 27); /* few digits make ties */
            for (int64_t cell = 0; cell < 2 * columns; cell++)
                set_array_value(&given.variables[0], PAIRS, 2 * pair + cell % 2, cell / 2,
                                ldexp(round(random_normal(&random) * grain) / grain,
                                      (int)(scale - spread * random_uniform(&random))));
        }
        vicinal_request expected = make_request(&given, &(question){.k = 1, .outputs = DISTANCES});
        oracle_search(&expected, &given.options);
        given.options.method = VICINAL_METHOD_REFERENCE;
        vicinal_request actual = run_search(&given, &(question){.k = 1, .outputs = DISTANCES});
        assert_same_results(&actual, &expected);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(nearest_by_a_chain),
        TEST(manhattan_lists_in_a_box),
        TEST(nearest_by_squares),
        TEST(nearest_by_a_heap),
        TEST(kth_by_bisection),
        TEST(counts_at_the_kth_distance),
        TEST(through_the_sieve),
        TEST(in_wide_rows),
        TEST(every_distance_is_rounded_as_in_float64),
        TEST(versions_of_one_variable),
    };
    return RUN_TESTS(tests, argc, argv);
}
