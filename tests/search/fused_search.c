/* One kNN search and its sub-space counts, against the oracle. Each new shape costs a compilation,
 * while sizes, chunks, windows, data and limits cost none: so few shapes, and many of the rest. */
#include "oracle.h"
#include "searches.h"

#include <float.h>

enum { K = 3 };

static const question everything = {
    .k = K,
    .outputs = DISTANCES | ROWS | KTH_DISTANCES | VARIABLE_RADII,
    .count_count = 5,
    .counts = {{X | Z, 0},
               {Y | Z, VICINAL_INCLUSIVE | VICINAL_PER_VARIABLE},
               {Z, VICINAL_INCLUSIVE},
               {X, 0},
               {0, VICINAL_PER_VARIABLE}},
};

static void check_in_precision(scenario plan, vicinal_type precision) {
    question asked = everything;
    asked.narrow = plan.seed % 2;
    plan.widths[0] = plan.widths[1] = 1;
    plan.widths[2] = 2;
    plan.options.precision = precision;
    int64_t least_batches = check_search(&plan, &asked);
    if (plan.options.memory_limit)
        assert_true(least_batches > 1);
}

static void check(scenario plan) {
    check_in_precision(plan, VICINAL_FLOAT32);
    check_in_precision(plan, VICINAL_FLOAT64);
}

static void sizes_around_block_boundaries(UNUSED void **state) {
    for (int64_t i = 0; i < BOUNDARY_SIZES; i++) {
        int64_t rows = boundary_size(i);
        scenario plan = {.rows = rows, .seed = (uint64_t)i, .options.chunks = rows < 1000 ? 3 : 1};
        if (rows > 2000)
            check_in_precision(plan, i % 2 ? VICINAL_FLOAT32 : VICINAL_FLOAT64);
        else if (rows > K)
            check(plan);
    }
}

/* Few on one side, so that the oracle can follow the other to where sorts and trees are deep. */
static void many_points_or_many_queries(UNUSED void **state) {
    check((scenario){.rows = 70001, .query_rows = 40, .data = DATA_DUPLICATES});
    check((scenario){.rows = 40, .query_rows = 33001, .seed = 1});
}

static void chunk_counts_around_block_boundaries(UNUSED void **state) {
    for (int64_t i = 0; i < BOUNDARY_SIZES; i++)
        check((scenario){.rows = 5, .seed = (uint64_t)i, .options.chunks = boundary_size(i)});
}

static void every_kind_of_data(UNUSED void **state) {
    for (data_kind data = 0; data < DATA_KINDS; data++) {
        check((scenario){.rows = 700, .data = data, .seed = data});
        check((scenario){.rows = 150, .data = data, .options = {.chunks = 2, .theiler = 9}});
    }
}

static void check_scaled(data_kind data, vicinal_type precision, double factor) {
    inputs given = make_inputs(&(scenario){
        .widths = {1, 1, 2}, .rows = 600, .data = data, .options.precision = precision});
    for (const vicinal_array *array = given.variables; array < given.variables + 3; array++)
        for (int64_t row = 0; row < array->rows; row++)
            for (int64_t column = 0; column < array->columns; column++)
                set_array_value(array, 1, row, column, array_value(array, 1, row, column) * factor);
    check_search_of(&given, &everything);
}

static void largest_and_subnormal_values(UNUSED void **state) {
    check_scaled(DATA_SIGNED_ZEROS, VICINAL_FLOAT32, FLT_MAX / 2);
    check_scaled(DATA_SIGNED_ZEROS, VICINAL_FLOAT64, DBL_MAX / 2);
    check_scaled(DATA_GAUSSIAN, VICINAL_FLOAT64, DBL_MAX / 12);
    check_scaled(DATA_GAUSSIAN, VICINAL_FLOAT64, 20 * DBL_TRUE_MIN);
}

static void every_layout(UNUSED void **state) {
    for (layout order = 0; order < LAYOUTS; order++) {
        check((scenario){.rows = 37, .layout = order, .seed = order, .options.chunks = 3});
        check((scenario){.rows = 37, .layout = order, .query_rows = 5, .options.chunks = 3});
    }
}

static void arrays_of_the_other_precision(UNUSED void **state) {
    check((scenario){.rows = 100, .type = VICINAL_FLOAT32, .data = DATA_TIES});
    check((scenario){.rows = 100, .type = VICINAL_FLOAT64, .data = DATA_OFFSET});
}

static void unequal_chunks(UNUSED void **state) {
    static const int64_t lengths[] = {4, 1025, 5, 16, 17, 300, 4, 64, 33};
    vicinal_options options = {.chunks = COUNT_OF(lengths), .chunk_lengths = lengths};
    check((scenario){.options = options});
    check((scenario){.options = options, .data = DATA_DUPLICATES, .layout = LAYOUT_COLUMN_MAJOR});
}

static void windows_up_to_the_widest(UNUSED void **state) {
    static const int64_t windows[] = {1, 15, 16, 17, 100};
    for (int64_t i = 0; i < COUNT_OF(windows); i++) {
        vicinal_options options = {.chunks = 2, .theiler = windows[i]};
        check((scenario){.rows = K + 2 * windows[i] + 1, .options = options});
        check((scenario){.rows = 400, .data = DATA_SORTED, .options = options});
    }
}

static void windows_end_at_trial_borders(UNUSED void **state) {
    static const int64_t of_one_chunk[] = {1, 30, 2, 27};
    static const int64_t of_all_chunks[] = {60, 1, 58, 1};
    static const int64_t chunk_lengths[] = {90, 30};
    const vicinal_options ways[] = {
        {.trials = 4},
        {.trials = 60},
        {.trials = 3, .chunk_lengths = chunk_lengths},
        {.trials = 4, .trial_lengths = of_one_chunk},
        {.trials = 4, .trial_lengths = of_all_chunks},
    };
    for (int64_t i = 0; i < COUNT_OF(ways); i++) {
        scenario plan = {.rows = 60, .data = DATA_SORTED, .options = ways[i]};
        plan.options.chunks = 2;
        plan.options.theiler = 5;
        check(plan);
    }
}

static void every_set_of_shared_variables(UNUSED void **state) {
    for (uint32_t shared = 1; shared <= (X | Y | Z); shared++)
        check((scenario){.rows = 70, .shared = shared, .seed = shared, .options.chunks = 5});
}

static void separate_queries(UNUSED void **state) {
    static const int64_t chunk_lengths[] = {K, 200, 33};
    static const int64_t query_lengths[] = {65, 1, 300};
    for (data_kind data = 0; data < DATA_KINDS; data++)
        check((scenario){.rows = 300, .query_rows = 130, .data = data, .seed = data});
    check((scenario){.rows = K, .query_rows = 1});
    check((scenario){.rows = 50, .query_rows = 17, .shared = X | Y | Z, .options.chunks = 4});
    check((scenario){.rows = 50, .query_rows = 17, .shared_queries = X | Z, .options.chunks = 4});
    check((scenario){.rows = 50, .options = {.chunks = 3, .query_lengths = query_lengths}});
    check((scenario){
        .options = {.chunks = 3, .chunk_lengths = chunk_lengths, .query_lengths = query_lengths}});
}

static void random_shapes(UNUSED void **state) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        scenario plan = {.seed = seed, .shared = seed % 7 == 0 ? Y | Z : 0};
        randomise(&plan, K);
        check(plan);
    }
}

static void several_batches(UNUSED void **state) {
    enum { CHUNKS = 60, LIMIT = 256 << 10 };
    int64_t lengths[CHUNKS];
    for (int64_t chunk = 0; chunk < CHUNKS; chunk++)
        lengths[chunk] = 20 + chunk * 37 % 200;
    vicinal_options options = {.chunks = CHUNKS, .memory_limit = LIMIT};
    check((scenario){.rows = 101, .options = options, .layout = LAYOUT_CHUNKS_LAST});
    check((scenario){.rows = 101, .options = options, .shared = Y | Z, .seed = 1});
    check((scenario){.rows = 101, .options = options, .query_rows = 90});
    options.chunk_lengths = lengths;
    options.theiler = 4;
    check((scenario){.options = options, .data = DATA_TIES, .seed = 1});
}

/* The points of the long chunk are by themselves more than the limit. */
static void one_chunk_in_pieces(UNUSED void **state) {
    enum { ROWS_OF_LONG = 4200, LIMIT = 64 << 10 };
    static const int64_t lengths[] = {20, ROWS_OF_LONG, 30};
    vicinal_options options = {.memory_limit = tight_limit(LIMIT)};
    check((scenario){.rows = ROWS_OF_LONG, .query_rows = 700, .options = options, .seed = 1});
    options.chunks = 3;
    options.chunk_lengths = lengths;
    options.theiler = 7;
    options.trials = 2;
    check((scenario){.data = DATA_TIES, .options = options});
}

static void counts_alone_in_four_variables(UNUSED void **state) {
    question asked = {
        .k = 2,
        .count_count = 4,
        .counts = {{X | 8, 0}, {Y | Z, VICINAL_INCLUSIVE}, {8, VICINAL_INCLUSIVE}, {X | 8, 0}},
    };
    for (uint64_t seed = 0; seed < DATA_KINDS; seed++) {
        scenario plan = {.widths = {2, 3, 1, 1}, .seed = seed};
        randomise(&plan, asked.k);
        check_search(&plan, &asked);
    }
}

/* Each column is a variable. All counts but the last are in one column, and so share a kernel. */
static vicinal_request request_at_the_limits(const vicinal_array *table) {
    vicinal_array *variables = scratch(VICINAL_MAX_VARIABLES, sizeof *variables);
    for (int64_t i = 0; i < VICINAL_MAX_VARIABLES; i++) {
        variables[i] = *table;
        variables[i].data = (const char *)table->data + i * table->column_stride;
        variables[i].columns = 1;
    }
    vicinal_count *counts = scratch(VICINAL_MAX_COUNTS, sizeof *counts);
    for (int64_t i = 0; i < VICINAL_MAX_COUNTS; i++)
        counts[i] = (vicinal_count){sizeof *counts, 0, UINT64_C(1) << i % VICINAL_MAX_VARIABLES,
                                    new_output(VICINAL_INT32, table->rows)};
    counts[VICINAL_MAX_COUNTS - 1].variables = UINT32_MAX - 1;
    return (vicinal_request){.size = sizeof(vicinal_request),
                             .variables = variables,
                             .counts = counts,
                             .variable_count = VICINAL_MAX_VARIABLES,
                             .count_count = VICINAL_MAX_COUNTS,
                             .k = 1};
}

static void most_variables_and_counts(UNUSED void **state) {
    inputs given = make_inputs(&(scenario){
        .widths = {VICINAL_MAX_VARIABLES}, .rows = 70, .options.method = VICINAL_METHOD_TREE});
    vicinal_request expected = request_at_the_limits(given.variables);
    vicinal_request actual = request_at_the_limits(given.variables);
    oracle_search(&expected, &given.options);
    assert_ok(vicinal_search(context, &actual, &given.options));
    for (int64_t i = 0; i < VICINAL_MAX_COUNTS; i++)
        assert_same_output("counts", &actual.counts[i].counts, &expected.counts[i].counts);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(sizes_around_block_boundaries),
        TEST(chunk_counts_around_block_boundaries),
        TEST(every_kind_of_data),
        TEST(largest_and_subnormal_values),
        TEST(every_layout),
        TEST(arrays_of_the_other_precision),
        TEST(unequal_chunks),
        TEST(windows_up_to_the_widest),
        TEST(windows_end_at_trial_borders),
        TEST(every_set_of_shared_variables),
        TEST(separate_queries),
        TEST(many_points_or_many_queries),
        TEST(random_shapes),
        TEST(several_batches),
        TEST(one_chunk_in_pieces),
        TEST(counts_alone_in_four_variables),
        TEST(most_variables_and_counts),
    };
    return RUN_TESTS(tests, argc, argv);
}
