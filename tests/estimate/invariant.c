/* A chunk's result depends on its own data and the options alone. The data is full of ties, so
 * that the last bit of a mean, a deviation or the noise decides the counts. */
#include "estimates.h"
#include "oracle.h"
#include "searches.h"

enum { CHUNKS = 37, ROWS_OF_CHUNK = 131 };

static const struct variant {
    int64_t z_columns;
    vicinal_type precision;
    uint32_t flags;
} variants[] = {
    {2, VICINAL_FLOAT64, 0},
    {2, VICINAL_FLOAT64, VICINAL_NO_NOISE},
    {2, VICINAL_FLOAT64, VICINAL_NO_NORMALISE},
    {2, VICINAL_FLOAT64, AS_IT_IS},
    {0, VICINAL_FLOAT32, 0},
};

static inputs tied_inputs(int64_t variant, scenario plan) {
    plan.widths[0] = plan.widths[1] = 1;
    plan.widths[2] = variants[variant].z_columns;
    plan.data = DATA_TIES;
    plan.options.precision = variants[variant].precision;
    plan.options.flags = variants[variant].flags;
    plan.options.theiler = 3;
    plan.options.seed = 5;
    return make_inputs(&plan);
}

static inputs surrogates(int64_t variant, layout order) {
    scenario plan = {.rows = ROWS_OF_CHUNK, .shared = Y | Z, .layout = order};
    plan.options.chunks = CHUNKS;
    return tied_inputs(variant, plan);
}

static estimates by_reference(inputs given) {
    given.options.method = VICINAL_METHOD_REFERENCE;
    return run_estimate(&given, true);
}

static void assert_every_method_gives(inputs given, const estimates *expected) {
    for (given.options.method = 0; given.options.method <= last_method(&given);
         given.options.method++) {
        estimates actual = run_estimate(&given, true);
        assert_same_estimates(&actual, expected);
        if (given.options.memory_limit)
            assert_true(last_report().batches > 1);
    }
}

static void with_every_method_and_layout(UNUSED void **state) {
    for (int64_t variant = 0; variant < COUNT_OF(variants); variant++) {
        estimates expected = by_reference(surrogates(variant, LAYOUT_ROW_MAJOR));
        for (layout order = 0; order < LAYOUTS; order++)
            assert_every_method_gives(surrogates(variant, order), &expected);
    }
}

static void shared_or_written_out(UNUSED void **state) {
    for (int64_t variant = 0; variant < COUNT_OF(variants); variant++) {
        inputs given = surrogates(variant, LAYOUT_ROW_MAJOR);
        estimates expected = by_reference(given);
        for (int64_t v = 1; v < given.variable_count; v++) {
            given.variables[v] = repeated(&given.variables[v], CHUNKS);
            assert_every_method_gives(given, &expected);
        }
    }
}

static void in_several_batches(UNUSED void **state) {
    for (int64_t variant = 0; variant < COUNT_OF(variants); variant++) {
        inputs given = surrogates(variant, LAYOUT_ROW_MAJOR);
        given.options.chunks = given.chunks = 10 * CHUNKS;
        given.query_count *= 10;
        given.variables[0] = repeated(&given.variables[0], 10);
        estimates expected = by_reference(given);
        given.options.memory_limit = 512 << 10;
        assert_every_method_gives(given, &expected);
    }
}

static void in_pieces(UNUSED void **state) {
    for (int64_t variant = 0; variant < COUNT_OF(variants); variant++) {
        inputs given = tied_inputs(variant, (scenario){.rows = 4200});
        estimates expected = by_reference(given);
        given.options.memory_limit = 64 << 10;
        estimates actual = run_estimate(&given, true);
        assert_same_estimates(&actual, &expected);
        assert_true(last_report().batches > 1);
    }
}

static inputs one_chunk_of(inputs given, int64_t first_row, int64_t rows) {
    for (int64_t v = 0; v < given.variable_count; v++)
        given.variables[v] = rows_of(given.variables[v], first_row, rows);
    given.options.chunk_lengths = NULL;
    given.options.chunks = given.chunks = 1;
    given.query_count = rows;
    return given;
}

static void alone_or_among_others(UNUSED void **state) {
    static const int64_t lengths[] = {63, 4097, 11, 64, 65, 700};
    scenario plan = {.options = {.chunks = COUNT_OF(lengths), .chunk_lengths = lengths}};
    for (int64_t variant = 0; variant < COUNT_OF(variants); variant++) {
        inputs given = tied_inputs(variant, plan);
        estimates together = run_estimate(&given, true);
        for (int64_t chunk = 0, first = 0; chunk < given.chunks; first += lengths[chunk++]) {
            inputs part = one_chunk_of(given, first, lengths[chunk]);
            estimates alone = run_estimate(&part, true);
            assert_near(output_value(&alone.values, 0), output_value(&together.values, chunk), 0);
            assert_memory_equal(alone.local_values.data,
                                (double *)together.local_values.data + first,
                                (size_t)lengths[chunk] * sizeof(double));
        }
    }
}

/* What others build on VICINAL_PREPARE agrees with the estimator. */
static void in_a_prepared_search(UNUSED void **state) {
    inputs given = surrogates(0, LAYOUT_ROW_MAJOR);
    estimates expected = by_reference(given);
    question asked = {.k = 4,
                      .flags = VICINAL_PREPARE,
                      .count_count = 3,
                      .counts = {{X | Z, 0}, {Y | Z, 0}, {Z, 0}}};
    vicinal_request found = run_search(&given, &asked);
    for (int64_t point = 0; point < given.query_count; point++) {
        double local = oracle_digamma(asked.k);
        for (int i = 0; i < 3; i++)
            local += (i < 2 ? -1 : 1) *
                     oracle_digamma((int64_t)output_value(&found.counts[i].counts, point) + 1);
        assert_near(output_value(&expected.local_values, point), local, 1e-12);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(with_every_method_and_layout), TEST(shared_or_written_out),
        TEST(in_several_batches),           TEST(in_pieces),
        TEST(alone_or_among_others),        TEST(in_a_prepared_search),
    };
    return RUN_TESTS(tests, argc, argv);
}
