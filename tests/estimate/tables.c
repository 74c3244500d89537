/* A permutation test's versions are made on the device. They are the first release's surrogates,
 * whatever the method, the memory and the other sources. */
#include "estimates.h"
#include "study.h"

#include <inttypes.h>
#include <string.h>

enum { SOURCES = 3, SURROGATES = 11, ROWS = 330 };

static const vicinal_scheme schemes[] = {VICINAL_SCHEME_SAMPLES, VICINAL_SCHEME_TRIALS,
                                         VICINAL_SCHEME_BLOCKS, VICINAL_SCHEME_SHIFT,
                                         VICINAL_SCHEME_LOCAL};

/* Whole numbers, so that the input does not depend on the C library's mathematics. */
static vicinal_array series_of(int64_t rows, int64_t columns, uint64_t seed) {
    double *values = scratch(rows * columns, sizeof *values);
    for (int64_t i = 0; i < rows * columns; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        values[i] = (double)(seed >> 54);
    }
    return vicinal_doubles(values, rows, columns);
}

/* Three sources of two columns against one target, with trials, an embedding and a window. */
static study sources_against_a_target(vicinal_scheme scheme) {
    study asked = {TRANSFER, series_of((int64_t)SOURCES * ROWS, 2, 1), series_of(ROWS, 1, 2),
                   .options = {.chunks = SOURCES,
                               .trials = 3,
                               .theiler = 1,
                               .history = 2,
                               .delay = 3,
                               .seed = 5,
                               .surrogates = SURROGATES,
                               .first_surrogate = 7,
                               .scheme = scheme,
                               .method = VICINAL_METHOD_REFERENCE}};
    asked.y.flags = VICINAL_SHARED;
    return asked;
}

static uint64_t checksum_of(const vicinal_output *values) {
    uint64_t sum = 0;
    for (int64_t i = 0; i < (int64_t)SOURCES * SURROGATES; i++) {
        uint64_t bits;
        memcpy(&bits, (const double *)values->data + i, sizeof bits);
        sum = sum * 31 + bits;
    }
    return sum;
}

static void a_seed_gives_the_same_null_values_on_every_system(UNUSED void **state) {
    static const uint64_t checksums[] = {0xa002c46e7d6ec0c0, 0x7a58d0f6c7278380, 0xcb76c32c95be73a0,
                                         0x40e1f241fc002e0, 0x7d09bc4a58bb2f60};
    for (int i = 0; i < COUNT_OF(schemes); i++) {
        study asked = sources_against_a_target(schemes[i]);
        findings found = run_study(&asked);
        if (checksum_of(&found.null_values) != checksums[i])
            FAIL("scheme %d gives 0x%" PRIx64, schemes[i], checksum_of(&found.null_values));
    }
}

static void method_and_memory_change_nothing(UNUSED void **state) {
    const struct {
        vicinal_method method;
        int64_t memory_limit;
    } routes[] = {{VICINAL_METHOD_WALK, 0},
                  {VICINAL_METHOD_WALK, 1 << 20},
                  {VICINAL_METHOD_TILES, 256 << 10},
                  {VICINAL_METHOD_REFERENCE, tight_limit(24 << 10)}};
    for (int i = 0; i < COUNT_OF(schemes); i++) {
        study asked = sources_against_a_target(schemes[i]);
        asked.local_count = (int64_t)SOURCES * ROWS;
        const findings expected = run_study(&asked);
        for (int j = 0; j < COUNT_OF(routes); j++) {
            describe_case("scheme %d, route %d", schemes[i], j);
            asked.options.method = routes[j].method;
            asked.options.memory_limit = routes[j].memory_limit;
            const findings found = run_study(&asked);
            assert_same_findings(&found, &expected);
            if (routes[j].memory_limit)
                assert_true(last_report().peak_device_bytes <= routes[j].memory_limit);
        }
    }
}

/* Under the last of the limits, each version goes in pieces. */
static void less_memory_gives_more_batches_and_then_an_error(UNUSED void **state) {
    static const int64_t limits[] = {512 << 10, 256 << 10, 64 << 10};
    study asked = study_of(INFORMATION, &(scenario){{1, 1, 2}, .rows = 150});
    asked.options = (vicinal_options){
        .method = VICINAL_METHOD_WALK, .scheme = VICINAL_SCHEME_SAMPLES, .surrogates = 200};
    const findings expected = run_study(&asked);
    int64_t batches = last_report().batches;
    assert_true(batches == 1 || has_tiny_memory());
    for (int64_t i = 0; i < COUNT_OF(limits); i++) {
        describe_case("a limit of %" PRId64, limits[i]);
        asked.options.memory_limit = limits[i];
        const findings found = run_study(&asked);
        assert_same_findings(&found, &expected);
        assert_true(last_report().peak_device_bytes <= limits[i]);
        assert_true(last_report().batches > batches);
        batches = last_report().batches;
    }
    asked.options.memory_limit = 100;
    assert_refused(status_of(asked), VICINAL_OUT_OF_MEMORY, "memory limit");
}

static int cancel_once_begun(double done, void *latest) {
    *(double *)latest = done;
    return done > 0;
}

/* The versions are one batch, which takes a CPU about a second or more. */
static void a_large_table_is_cancelled_within_its_batch(UNUSED void **state) {
    double done = 0;
    study asked = study_of(INFORMATION, &(scenario){{1, 1, 2}, .rows = 20000});
    asked.options = (vicinal_options){.device = "pocl",
                                      .progress = cancel_once_begun,
                                      .progress_data = &done,
                                      .method = VICINAL_METHOD_WALK,
                                      .scheme = VICINAL_SCHEME_SAMPLES,
                                      .surrogates = 1000};
    assert_refused(status_of(asked), VICINAL_CANCELLED, "cancel*");
    assert_int_equal(last_report().batches, 1);
    assert_true(done > 0 && done < 0.25);
}

static void sources_with_one_target_are_one_batch(UNUSED void **state) {
    study asked = sources_against_a_target(VICINAL_SCHEME_SHIFT);
    asked.options.method = VICINAL_METHOD_WALK;
    run_study(&asked);
    assert_int_equal(last_report().batches, 1);
}

static void every_version_is_validated(UNUSED void **state) {
    study asked = sources_against_a_target(VICINAL_SCHEME_SAMPLES);
    asked.options.method = VICINAL_METHOD_WALK;
    asked.options.flags = VICINAL_VALIDATE;
    run_study(&asked);
    assert_int_equal(last_report().validated_queries, last_report().points * (1 + SURROGATES));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(a_seed_gives_the_same_null_values_on_every_system),
        TEST(method_and_memory_change_nothing),
        TEST(less_memory_gives_more_batches_and_then_an_error),
        TEST(a_large_table_is_cancelled_within_its_batch),
        TEST(sources_with_one_target_are_one_batch),
        TEST(every_version_is_validated),
    };
    return RUN_TESTS(tests, argc, argv);
}
