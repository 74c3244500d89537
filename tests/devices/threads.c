/* Contexts on several threads at once, from the first OpenCL call of the process on. This program
 * and its copy of the library are built with ThreadSanitizer. */
#include "base/copy.h"
#include "random.h"
#include "sample_calls.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, ROUNDS = 5 };

/* The drivers are not instrumented, so their own locking cannot be followed. */
const char *sanitizer_options(void) __asm__("__tsan_default_options");
const char *sanitizer_options(void) {
    return "ignore_noninstrumented_modules=1:halt_on_error=1:detect_deadlocks=0";
}

typedef struct worker {
    pthread_t thread;
    vicinal_context *own;
    sample_call jobs[2];
    int64_t result;
} worker;

static pthread_barrier_t start;

static void run_together(worker *workers, void *(*work)(void *)) {
    pthread_barrier_init(&start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    pthread_barrier_destroy(&start);
}

static void *count_devices(void *argument) {
    worker *self = argument;
    pthread_barrier_wait(&start);
    vicinal_count_devices(self->own, &self->result);
    return NULL;
}

static void every_thread_finds_the_devices(UNUSED void **state) {
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++)
        workers[i] = (worker){.own = vicinal_create()};
    run_together(workers, count_devices);
    int64_t count;
    assert_ok(vicinal_count_devices(context, &count));
    assert_true(count > 0);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(workers[i].result, count);
        vicinal_destroy(workers[i].own);
    }
}

static void *run_sample_calls(void *argument) {
    worker *self = argument;
    pthread_barrier_wait(&start);
    vicinal_context *own = vicinal_create();
    for (int round = 0; round < ROUNDS; round++)
        for (const sample_call *job = self->jobs; job < self->jobs + COUNT_OF(self->jobs); job++)
            self->result += run_sample_call(own, job) == VICINAL_OK && has_expected_results(job);
    vicinal_destroy(own);
    return NULL;
}

static void contexts_work_at_once(UNUSED void **state) {
    static const call_kind own_kinds[THREADS] = {CALL_PROFILED_TREE, CALL_WALK, CALL_PIECES,
                                                 CALL_TRANSFER_ENTROPY};
    worker *workers = scratch(THREADS, sizeof *workers);
    for (int i = 0; i < THREADS; i++) {
        workers[i].jobs[0] = prepare_sample_call(CALL_VALIDATED_KNN);
        workers[i].jobs[1] = prepare_sample_call(own_kinds[i]);
    }
    run_together(workers, run_sample_calls);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(workers[i].result, 2 * ROUNDS);
}

enum { INDEXED_POINTS = 2000 };
static const vicinal_index *shared_index;
static int64_t nearest_rows[INDEXED_POINTS];

/* Every other search is the device's, and every third has a new context. */
static void *search_the_index(void *argument) {
    worker *self = argument;
    pthread_barrier_wait(&start);
    for (int round = 0; round < ROUNDS; round++) {
        const vicinal_options options = {.size = sizeof options,
                                         .device = "cpu",
                                         .method = round % 2 ? VICINAL_METHOD_AUTO
                                                             : VICINAL_METHOD_REFERENCE};
        int64_t rows[INDEXED_POINTS];
        if (round % 3 == 0) {
            vicinal_destroy(self->own);
            self->own = vicinal_create();
        }
        self->result += vicinal_index_knn(self->own, shared_index, NULL, 1, &options, NULL, rows) ==
                            VICINAL_OK &&
                        memcmp(rows, nearest_rows, sizeof rows) == 0;
    }
    return NULL;
}

/* The first thread ends the index, while the others end the contexts that have copies of it. */
static void *end_index_and_contexts(void *argument) {
    worker *self = argument;
    pthread_barrier_wait(&start);
    if (self->result == 0)
        vicinal_destroy_index((vicinal_index *)shared_index);
    vicinal_destroy(self->own);
    return NULL;
}

static void threads_share_an_index(UNUSED void **state) {
    const inputs given = make_inputs(
        &(scenario){{2},
                    .rows = INDEXED_POINTS,
                    .options = {.precision = VICINAL_FLOAT32, .method = VICINAL_METHOD_REFERENCE}});
    vicinal_index *index;
    assert_ok(vicinal_knn(context, given.variables, NULL, 1, &given.options, NULL, nearest_rows));
    assert_ok(vicinal_create_index(context, given.variables, NULL, &index));
    shared_index = index;
    worker *workers = scratch(THREADS, sizeof *workers);
    run_together(workers, search_the_index);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(workers[i].result, ROUNDS);
        workers[i].result = i;
    }
    run_together(workers, end_index_and_contexts);
}

static void the_workers_of_an_analysis_share_a_device(UNUSED void **state) {
    sample_call job = prepare_sample_call(CALL_SCAN);
    job.given.options.memory_limit = 0; /* a limit leaves one worker */
    tune("workers=2");
    for (int round = 0; round < ROUNDS; round++) {
        vicinal_context *own = vicinal_create();
        assert_true(run_sample_call(own, &job) == VICINAL_OK && has_expected_results(&job));
        vicinal_destroy(own);
    }
}

enum { CHUNKS = 64, CHUNK_ROWS = 150, BAD_CHUNK = 20 };

/* Column 0 has classes, a rare one among them, and column 1 has gaps. From BAD_CHUNK on, every
 * other chunk has an outlier. */
static vicinal_status estimate_awkward_chunks(double *estimates, uint32_t flags,
                                              int64_t least_rows) {
    double *values = scratch((int64_t)CHUNKS * CHUNK_ROWS, 3 * sizeof *values);
    uint64_t seed = 1;
    for (int64_t i = 0; i < (int64_t)CHUNKS * CHUNK_ROWS; i++) {
        const int64_t chunk = i / CHUNK_ROWS;
        const int64_t row = i % CHUNK_ROWS;
        const bool is_bad = chunk >= BAD_CHUNK && chunk % 2 == 0;
        values[3 * i] = row < chunk % 4 ? 2 : random_normal(&seed) > 0;
        values[3 * i + 1] = row == 9 || (is_bad && row >= least_rows) ? NAN : random_normal(&seed);
        values[3 * i + 2] = is_bad && row == 5 ? 1e6 : random_normal(&seed);
    }
    vicinal_array variables[3];
    for (int i = 0; i < COUNT_OF(variables); i++)
        variables[i] = (vicinal_array){VICINAL_FLOAT64,
                                       .rows = (int64_t)CHUNKS * CHUNK_ROWS,
                                       .columns = 1,
                                       .row_stride = 3 * sizeof *values,
                                       .column_stride = sizeof *values,
                                       .data = values + i};
    const vicinal_options options = {.size = sizeof options,
                                     .flags = VICINAL_DROP_MISSING | flags,
                                     .chunks = CHUNKS,
                                     .discrete = (int64_t[]){0},
                                     .discrete_count = 1};
    return vicinal_mutual_information(context, &variables[0], &variables[1], &variables[2],
                                      &options, estimates, NULL);
}

static void host_threads_change_no_result_warning_or_error(UNUSED void **state) {
    double estimates[2][2][CHUNKS];
    for (int threads = 1; threads <= 2; threads++) {
        tune(threads == 1 ? "host_threads=1" : "host_threads=8");
        assert_ok(estimate_awkward_chunks(estimates[threads - 1][0], VICINAL_RANKS, CHUNK_ROWS));
        assert_ok(estimate_awkward_chunks(estimates[threads - 1][1], 0, CHUNK_ROWS));
        assert_int_equal(last_report().dropped_points, CHUNKS);
        assert_int_equal(last_report().lone_points, CHUNKS / 4);
        vicinal_warning warning = {.size = sizeof warning};
        assert_ok(vicinal_describe_warning(context, 0, &warning));
        assert_int_equal(warning.flag, VICINAL_WARN_OUTLIER);
        assert_int_equal(warning.place.chunk, BAD_CHUNK);
        assert_int_equal(warning.chunks, (CHUNKS - BAD_CHUNK) / 2);
        double unused[CHUNKS];
        assert_refused(estimate_awkward_chunks(unused, 0, 3), VICINAL_BAD_DATA, "chunk 20 has 3");
    }
    assert_memory_equal(estimates[0], estimates[1], sizeof estimates[0]);
}

static void a_thread_pool_shares_one_copy_after_another(UNUSED void **state) {
    enum { MOST = 600001 };
    int32_t *from = scratch(MOST, sizeof *from);
    int64_t *to = scratch(MOST, sizeof *to);
    vc_thread_pool pool = {0};
    for (int round = 0; round < 24; round++) {
        int count = MOST >> round % 4;
        for (int i = 0; i < count; i++)
            from[i] = i - round;
        vc_copy(&pool, round % 7, to, from, count * (int64_t)sizeof *from, VC_WIDEN_INTEGERS);
        for (int i = 0; i < count; i++)
            if (to[i] != i - round)
                FAIL("number %d of round %d is wrong", i, round);
    }
    assert_int_equal(pool.started, 5);
    vc_stop_thread_pool(&pool);
}

static void a_copy_is_exact_at_any_alignment(UNUSED void **state) {
    enum { LONGEST = 300000, MARGIN = 20 };
    char *from = scratch(LONGEST + MARGIN, 1);
    char *to = scratch(LONGEST + MARGIN, 1);
    char *expected = scratch(LONGEST + MARGIN, 1);
    for (int i = 0; i < LONGEST + MARGIN; i++)
        from[i] = (char)(i % 101 + 1);
    vc_thread_pool pool = {0};
    for (int shift = 0; shift < MARGIN; shift++) {
        int bytes = LONGEST - 1 - shift;
        memcpy(expected + shift, from + shift / 3 + 1, (size_t)bytes);
        vc_copy(&pool, 2, to + shift, from + shift / 3 + 1, bytes, VC_AS_THEY_ARE);
        assert_memory_equal(to, expected, LONGEST + MARGIN);
    }
    vc_stop_thread_pool(&pool);
}

/* Against the rules, for the test that ThreadSanitizer sees into the library. */
static void share_a_context(UNUSED void **state) {
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++)
        workers[i] = (worker){.own = context};
    run_together(workers, count_devices);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(every_thread_finds_the_devices),
        TEST(contexts_work_at_once),
        TEST(threads_share_an_index),
        TEST(the_workers_of_an_analysis_share_a_device),
        TEST(host_threads_change_no_result_warning_or_error),
        TEST(a_thread_pool_shares_one_copy_after_another),
        TEST(a_copy_is_exact_at_any_alignment),
    };
    const struct CMUnitTest race[] = {TEST(share_a_context)};
    return getenv("RACE") ? RUN_TESTS(race, argc, argv) : RUN_TESTS(tests, argc, argv);
}
