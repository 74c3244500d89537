/* A wrong shape or option gets a status and a sentence that names the cause, and the context goes
 * on working. Where a size is absurd, the arrays behind it are small: nothing may be read. */
#include "estimates.h"
#include "searches.h"

#define assert_bad(status, ...) assert_refused(status, VICINAL_BAD_ARGUMENT, __VA_ARGS__)
#define OPTIONS(...) (&(vicinal_options){.size = sizeof(vicinal_options), __VA_ARGS__})

enum { N = 40 };
static double values[3000];
static double reals[N * N];
static int64_t integers[N * N];

static vicinal_array table(int64_t rows, int64_t columns) {
    return vicinal_doubles(values, rows, columns);
}

static vicinal_status knn(vicinal_array points, int64_t k, const vicinal_options *options) {
    return vicinal_knn(context, &points, NULL, k, options, reals, integers);
}

static vicinal_status knn_of(vicinal_array queries, int64_t k, const vicinal_options *options) {
    vicinal_array points = table(N, 2);
    return vicinal_knn(context, &points, &queries, k, options, reals, integers);
}

static vicinal_status count(vicinal_array radii, const vicinal_options *options) {
    vicinal_array points = table(N, 2);
    return vicinal_range_count(context, &points, NULL, &radii, options, integers);
}

static vicinal_status mi(vicinal_array x, vicinal_array y, const vicinal_options *options) {
    return vicinal_mutual_information(context, &x, &y, NULL, options, reals, NULL);
}

static vicinal_status mi_with(const vicinal_options *options) {
    return mi(table(N, 1), table(N, 1), options);
}

static vicinal_status search(vicinal_request request) {
    vicinal_array variables[] = {table(N, 1), table(N, 1)};
    request.size = sizeof request;
    request.variables = variables;
    request.variable_count = request.variable_count ? request.variable_count : 2;
    return vicinal_search(context, &request, NULL);
}

static vicinal_status search_counting(vicinal_count wanted, vicinal_request request) {
    wanted.size = sizeof wanted;
    if (!wanted.counts.data)
        wanted.counts = vicinal_into(integers, VICINAL_INT64, N);
    request.counts = &wanted;
    request.count_count = request.count_count ? request.count_count : 1;
    return search(request);
}

static void assert_context_works(void) {
    scenario plan = {.widths = {1, 1}, .rows = N};
    plan.options = (vicinal_options){.flags = AS_IT_IS, .precision = VICINAL_FLOAT32};
    check_estimate(&plan, false);
    assert_string_equal(vicinal_error(context), "");
}

static void too_few_points(UNUSED void **state) {
    assert_bad(knn(table(6, 2), 6, NULL), "6", "k");
    assert_bad(mi(table(6, 1), table(6, 1), OPTIONS(.k = 6)), "6", "k");
    assert_bad(mi(table(6, 1), table(6, 1), OPTIONS(.theiler = 1)), "6", "4", "1");
    assert_bad(mi_with(OPTIONS(.chunks = 10)), "4", "k");
    assert_bad(mi_with(OPTIONS(.chunks = 3, .chunk_lengths = (int64_t[]){17, 20, 3})), "chunk 2",
               "3", "4");
    assert_bad(knn_of(table(1, 2), N + 1, NULL), "40", "41");
    assert_context_works();
}

static void turned_on_its_side(UNUSED void **state) {
    assert_bad(knn(table(3, 1000), 4, NULL), "3", "1000", "transpos*");
    assert_bad(mi(table(3, 1000), table(3, 1000), NULL), "3", "1000", "transpos*");
    assert_bad(mi(table(1, 500), table(1, 500), NULL), "1", "500", "transpos*");
    assert_context_works();
}

static void shapes_that_disagree(UNUSED void **state) {
    vicinal_array shared = table(N / 2, 1);
    shared.flags = VICINAL_SHARED;
    assert_bad(mi(table(N, 1), table(N - 1, 1), NULL), "y", "39", "40");
    assert_bad(mi(table(N, 1), shared, OPTIONS(.chunks = 4)), "y", "20", "10");
    assert_bad(mi(table(N, 1), shared, OPTIONS(.chunks = 2, .chunk_lengths = (int64_t[]){19, 21})),
               "shared", "equal");
    assert_bad(knn_of(table(5, 3), 1, NULL), "column*", "2", "3");
    assert_bad(count(table(7, 1), NULL), "radii", "7", "40");
    assert_bad(count(table(N, 2), NULL), "radii", "column*");
    assert_context_works();
}

static void chunks_and_trials_that_do_not_fit(UNUSED void **state) {
    assert_bad(mi_with(OPTIONS(.chunks = 3)), "40", "3");
    assert_bad(mi_with(OPTIONS(.chunks = 2, .chunk_lengths = (int64_t[]){20, 21})), "40", "41");
    assert_bad(mi_with(OPTIONS(.chunks = 2, .chunk_lengths = (int64_t[]){45, -5})), "-5");
    assert_bad(knn_of(table(5, 2), 1, OPTIONS(.chunks = 2)), "5", "2");
    assert_bad(mi_with(OPTIONS(.theiler = 1, .trials = 3)), "40", "3", "trials");
    assert_bad(mi_with(OPTIONS(.theiler = 1, .trials = 2, .trial_lengths = (int64_t[]){9, 30})),
               "39", "40");
    assert_bad(mi_with(OPTIONS(.theiler = 1, .chunks = 2, .trials = 2,
                               .trial_lengths = (int64_t[]){10, 30})),
               "trial 1", "chunk 1");
    assert_context_works();
}

static void malformed_arrays(UNUSED void **state) {
    assert_bad(knn(table(0, 2), 1, NULL), "0 rows");
    assert_bad(knn(table(N, -1), 1, NULL), "-1 columns");
    assert_bad(knn(vicinal_doubles(NULL, N, 2), 1, NULL), "NULL");

    vicinal_array points = table(N, 2);
    points.type = VICINAL_INT32;
    assert_bad(knn(points, 1, NULL), "type");
    points = table(N, 2);
    points.row_stride = 0;
    assert_bad(knn(points, 1, NULL), "stride");
    points.chunk_stride = N * sizeof(double);
    assert_bad(knn(points, 1, OPTIONS(.chunks = 2)), "stride");
    points = table(N, 2);
    points.flags = VICINAL_SHARED;
    points.chunk_stride = sizeof(double);
    assert_bad(knn(points, 1, NULL), "shared", "chunk_stride");
    points = table(N, 2);
    points.column_stride = 0;
    assert_bad(knn(points, 1, NULL), "stride");
    assert_context_works();
}

static void missing_arguments(UNUSED void **state) {
    vicinal_array x = table(N, 1);
    assert_bad(vicinal_knn(context, NULL, NULL, 1, NULL, reals, NULL), "NULL");
    assert_bad(vicinal_range_count(context, &x, NULL, NULL, NULL, integers), "radii");
    assert_bad(vicinal_search(context, NULL, NULL), "NULL");
    assert_bad(vicinal_mutual_information(context, &x, NULL, NULL, NULL, reals, NULL), "y", "NULL");
    assert_bad(vicinal_mutual_information(context, &x, &x, NULL, NULL, NULL, NULL), "NULL");
    assert_bad(search((vicinal_request){.k = 1, .count_count = 1}), "NULL");
    assert_bad(vicinal_last_report(context, NULL), "NULL");
    vicinal_report report = {.size = sizeof report};
    vicinal_status status = vicinal_search(context, NULL, NULL);
    assert_int_equal(vicinal_last_report(context, &report), VICINAL_OK);
    assert_bad(status, "request"); /* the report has left the sentence alone */
    assert_context_works();
}

static void a_missing_context(UNUSED void **state) {
    vicinal_array x = table(N, 1);
    vicinal_report report = {.size = sizeof report};
    vicinal_device device = {.size = sizeof device};
    const vicinal_status statuses[] = {
        vicinal_knn(NULL, &x, NULL, 1, NULL, reals, NULL),
        vicinal_range_count(NULL, &x, NULL, &x, NULL, integers),
        vicinal_search(NULL, NULL, NULL),
        vicinal_mutual_information(NULL, &x, &x, NULL, NULL, reals, NULL),
        vicinal_last_report(NULL, &report),
        vicinal_count_devices(NULL, integers),
        vicinal_describe_device(NULL, 0, &device),
        vicinal_choose_device(NULL, NULL, integers),
    };
    for (int64_t i = 0; i < COUNT_OF(statuses); i++)
        assert_int_equal(statuses[i], VICINAL_OUT_OF_MEMORY);
    assert_string_not_equal(vicinal_error(NULL), "");
    assert_string_equal(vicinal_device_notes(NULL), "");
    vicinal_destroy(NULL);
}

static void options_out_of_range(UNUSED void **state) {
    assert_bad(knn(table(N, 2), 0, NULL), "k");
    assert_bad(knn(table(N, 2), -2, NULL), "k", "-2");
    assert_bad(knn(table(N, 2), 1, OPTIONS(.metric = 7)), "metric", "7");
    assert_bad(mi_with(OPTIONS(.k = -1)), "k", "-1");
    assert_bad(mi_with(OPTIONS(.theiler = -1)), "theiler", "-1");
    assert_bad(mi_with(OPTIONS(.chunks = -1)), "chunks", "-1");
    assert_bad(mi_with(OPTIONS(.trials = -1)), "trials", "-1");
    assert_bad(mi_with(OPTIONS(.memory_limit = -1)), "memory_limit", "-1");
    assert_bad(mi_with(OPTIONS(.algorithm = 3)), "algorithm", "3");
    assert_bad(mi_with(OPTIONS(.method = 99)), "method", "99");
    assert_bad(mi_with(OPTIONS(.precision = VICINAL_INT32)), "precision");
    assert_bad(mi_with(OPTIONS(.noise = -1)), "noise");
    assert_bad(mi_with(OPTIONS(.noise = 1e-8, .precision = VICINAL_FLOAT32)), "noise", "float32");
    assert_context_works();
}

static void options_that_the_call_has_no_use_for(UNUSED void **state) {
    assert_bad(knn(table(N, 2), 1, OPTIONS(.algorithm = 2)), "algorithm");
    assert_bad(knn(table(N, 2), 1, OPTIONS(.noise = 1e-3)), "noise");
    assert_bad(knn(table(N, 2), 1, OPTIONS(.surrogates = 5)), "surrogates");
    assert_bad(knn(table(N, 2), 1, OPTIONS(.query_lengths = (int64_t[]){N})), "query_lengths");
    assert_bad(knn_of(table(5, 2), 1, OPTIONS(.theiler = 1)), "theiler");
    assert_bad(count(table(1, 1), OPTIONS(.lag = 1)), "lag");
    assert_bad(mi_with(OPTIONS(.metric = VICINAL_EUCLIDEAN)), "metric");
    assert_bad(mi_with(OPTIONS(.history = 2)), "history");
    assert_bad(knn(table(N, 2), 1, OPTIONS(.method = VICINAL_METHOD_WALK)), "walk");
    assert_context_works();
}

static void requests_that_make_no_sense(UNUSED void **state) {
    vicinal_array radius = table(1, 1);
    assert_bad(search((vicinal_request){.k = 1, .variable_count = -1}), "-1");
    assert_bad(search_counting((vicinal_count){0}, (vicinal_request){0}), "k");
    assert_bad(search_counting((vicinal_count){0}, (vicinal_request){.k = 1, .radii = &radius}),
               "k", "radii");
    assert_bad(search_counting((vicinal_count){.variables = Z}, (vicinal_request){.k = 1}),
               "variable*", "2");
    assert_bad(search_counting((vicinal_count){.flags = VICINAL_PER_VARIABLE},
                               (vicinal_request){.radii = &radius}),
               "radii");
    assert_context_works();
}

static void outputs_that_cannot_hold_the_result(UNUSED void **state) {
    vicinal_output too_short = vicinal_into(reals, VICINAL_FLOAT64, 2 * N - 1);
    vicinal_output narrow = vicinal_into(reals, VICINAL_FLOAT32, 2 * N);
    assert_bad(search((vicinal_request){.k = 2, .distances = too_short}), "distances", "79", "80");
    assert_bad(search((vicinal_request){.k = 2, .distances = narrow}), "distances", "float64");
    assert_bad(search((vicinal_request){.k = 2, .rows = narrow}), "rows", "type");
    assert_bad(search_counting((vicinal_count){.counts = vicinal_into(integers, VICINAL_INT64, 39)},
                               (vicinal_request){.k = 1}),
               "39", "40");

    vicinal_array x = table(N, 1);
    vicinal_details details = {.size = sizeof details,
                               .local_values = vicinal_into(reals, VICINAL_FLOAT64, N - 1)};
    assert_bad(vicinal_mutual_information(context, &x, &x, NULL, NULL, reals, &details),
               "local_values", "39", "40");
    assert_context_works();
}

static void sizes_beyond_the_limits(UNUSED void **state) {
    assert_bad(knn(table(INT64_C(1) << 31, 1), 1, NULL), "2147483648", "2147483647");
    assert_bad(knn(table(2000, VICINAL_MAX_COLUMNS + 1), 1, NULL), "1025", "1024");
    assert_bad(mi(table(2000, 513), table(2000, 512), NULL), "1024");
    assert_bad(search((vicinal_request){.k = 1, .variable_count = VICINAL_MAX_VARIABLES + 1}), "33",
               "32");
    assert_bad(search_counting((vicinal_count){0},
                               (vicinal_request){.k = 1, .count_count = VICINAL_MAX_COUNTS + 1}),
               "65", "64");
    assert_context_works();
}

static void sizes_that_overflow(UNUSED void **state) {
    vicinal_array points = table(N, 2);
    points.row_stride = INT64_MIN;
    assert_bad(knn(points, 1, NULL), "overflow*");
    points = table(N, 2);
    points.chunk_stride = INT64_MAX;
    assert_bad(knn(points, 1, OPTIONS(.chunks = 4)), "overflow*");
    points = table(N, 2);
    points.flags = VICINAL_SHARED;
    assert_bad(knn(points, 1, OPTIONS(.chunks = INT64_MAX / 2)), "overflow*");
    assert_bad(knn(table(INT64_MAX, 2), 1, NULL), "overflow*");
    assert_bad(knn(table(INT64_C(1) << 50, 1), 1 << 29, OPTIONS(.chunks = 1 << 20)), "overflow*");
    assert_bad(mi_with(OPTIONS(.chunks = 2, .chunk_lengths = (int64_t[]){INT64_MAX, INT64_MAX})),
               "overflow*");
    assert_bad(mi_with(OPTIONS(.theiler = INT64_MAX)), "9223372036854775807");
    assert_bad(mi_with(OPTIONS(.k = INT64_MAX, .theiler = 1)), "9223372036854775807");
    assert_context_works();
}

static void a_memory_limit_that_nothing_fits(UNUSED void **state) {
    assert_refused(mi_with(OPTIONS(.memory_limit = 100)), VICINAL_OUT_OF_MEMORY, "memory limit");
    assert_context_works();
}

int main(int argc, char **argv) {
    for (int64_t i = 0; i < COUNT_OF(values); i++)
        values[i] = (double)(i * i % 1009);
    const struct CMUnitTest tests[] = {
        TEST(too_few_points),
        TEST(turned_on_its_side),
        TEST(shapes_that_disagree),
        TEST(chunks_and_trials_that_do_not_fit),
        TEST(malformed_arrays),
        TEST(missing_arguments),
        TEST(a_missing_context),
        TEST(options_out_of_range),
        TEST(options_that_the_call_has_no_use_for),
        TEST(requests_that_make_no_sense),
        TEST(outputs_that_cannot_hold_the_result),
        TEST(sizes_beyond_the_limits),
        TEST(sizes_that_overflow),
        TEST(a_memory_limit_that_nothing_fits),
    };
    return RUN_TESTS(tests, argc, argv);
}
