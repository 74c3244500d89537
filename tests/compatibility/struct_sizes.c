/* Callers that were compiled against an earlier or a later header. Each struct lies in memory of
 * exactly its stated size, so that AddressSanitizer sees an access past it. */
#include "estimates.h"
#include "oracle.h"
#include "searches.h"

#include <string.h>

enum { GROWTH = 16, GARBAGE = 0xA5 };
static const uint32_t unknown_flag = 0x80000000U;

/* `count` structs of `size` bytes, as a caller has them whose header gives them `new_size`. */
static void *resized(const void *structs, int64_t count, size_t size, size_t new_size) {
    char *copy = scratch(count, new_size);
    uint32_t stated = (uint32_t)new_size;
    for (size_t i = 0; i < (size_t)count; i++) {
        memcpy(copy + i * new_size, (const char *)structs + i * size,
               size < new_size ? size : new_size);
        memcpy(copy + i * new_size, &stated, sizeof stated);
    }
    return copy;
}

#define RESIZED(structure, new_size) resized(&(structure), 1, sizeof(structure), new_size)

/* As a later release's caller has it who sets a new field. */
static void *with_new_field(const void *structure, size_t size) {
    char *copy = resized(structure, 1, size, size + GROWTH);
    copy[size + GROWTH - 1] = 1;
    return copy;
}

#define WITH_NEW_FIELD(structure) with_new_field(&(structure), sizeof(structure))

static inputs pair(void) {
    return make_inputs(
        &(scenario){.widths = {1, 1}, .rows = 60, .type = VICINAL_FLOAT32, .data = DATA_SORTED});
}

static vicinal_status try_with(const vicinal_options *options, const vicinal_details *details,
                               double *estimate) {
    inputs given = pair();
    return vicinal_mutual_information(context, &given.variables[0], &given.variables[1], NULL,
                                      options, estimate, details);
}

static double estimate_with(const vicinal_options *options, const vicinal_details *details) {
    double estimate = 0;
    assert_ok(try_with(options, details, &estimate));
    return estimate;
}

static const vicinal_options plain = {.size = sizeof plain, .flags = AS_IT_IS};

static void shorter_options_are_zero_extended(UNUSED void **state) {
    vicinal_options windowed = plain;
    windowed.theiler = 5;
    double without_window = estimate_with(&plain, NULL);
    double with_window = estimate_with(&windowed, NULL);
    assert_true(with_window != without_window);
    for (size_t size = 8; size <= sizeof windowed + GROWTH; size += 8)
        assert_near(estimate_with(RESIZED(windowed, size), NULL),
                    size > offsetof(vicinal_options, theiler) ? with_window : without_window, 0);
}

static void options_that_this_release_cannot_honour(UNUSED void **state) {
    double estimate = 0;
    assert_refused(try_with(WITH_NEW_FIELD(plain), NULL, &estimate), VICINAL_BAD_ARGUMENT,
                   "vicinal_options", "release");
    vicinal_options options = plain;
    options.flags |= unknown_flag;
    assert_refused(try_with(&options, NULL, &estimate), VICINAL_BAD_ARGUMENT, "0x80000000");
}

static void a_size_that_was_never_set(UNUSED void **state) {
    static const uint32_t sizes[] = {0, 4, 0xA5A5A5A5U};
    for (int64_t i = 0; i < COUNT_OF(sizes); i++) {
        double estimate = 0;
        assert_refused(try_with(&(vicinal_options){.size = sizes[i]}, NULL, &estimate),
                       VICINAL_BAD_ARGUMENT, "sizeof");
        assert_refused(vicinal_last_report(context, &(vicinal_report){.size = sizes[i]}),
                       VICINAL_BAD_ARGUMENT, "sizeof");
    }
}

static void details_of_any_size(UNUSED void **state) {
    inputs given = pair();
    given.options = plain;
    estimates expected = run_estimate(&given, true);
    vicinal_details details = {.size = sizeof details};
    const size_t sizes[] = {offsetof(vicinal_details, p_values), sizeof details + GROWTH};
    for (int64_t i = 0; i < COUNT_OF(sizes); i++) {
        details.local_values = new_output(VICINAL_FLOAT64, given.query_count);
        estimate_with(&plain, RESIZED(details, sizes[i]));
        assert_same_output("local_values", &details.local_values, &expected.local_values);
    }
    double estimate = 0;
    assert_refused(try_with(&plain, WITH_NEW_FIELD(details), &estimate), VICINAL_BAD_ARGUMENT,
                   "vicinal_details");
    details.flags = unknown_flag;
    assert_refused(try_with(&plain, &details, &estimate), VICINAL_BAD_ARGUMENT, "0x80000000");
}

static const question marginals = {
    .k = 4, .outputs = KTH_DISTANCES, .count_count = 2, .counts = {{X, 0}, {Y, 0}}};

static void requests_and_counts_of_any_size(UNUSED void **state) {
    inputs given = pair();
    vicinal_request expected = make_request(&given, &marginals);
    oracle_search(&expected, &given.options);
    const size_t sizes[] = {offsetof(vicinal_request, variable_radii), sizeof expected + GROWTH};
    for (int64_t i = 0; i < COUNT_OF(sizes); i++) {
        vicinal_request actual = make_request(&given, &marginals);
        vicinal_request passed = actual;
        passed.counts =
            resized(actual.counts, 2, sizeof(vicinal_count), sizeof(vicinal_count) + GROWTH);
        assert_ok(vicinal_search(context, RESIZED(passed, sizes[i]), NULL));
        assert_same_results(&actual, &expected);
    }
}

static void requests_that_this_release_cannot_honour(UNUSED void **state) {
    inputs given = pair();
    vicinal_request request = make_request(&given, &marginals);
    assert_refused(vicinal_search(context, WITH_NEW_FIELD(request), NULL), VICINAL_BAD_ARGUMENT,
                   "vicinal_request");
    request.flags = unknown_flag;
    assert_refused(vicinal_search(context, &request, NULL), VICINAL_BAD_ARGUMENT, "0x80000000");
    request.flags = 0;

    vicinal_count counts[] = {request.counts[0], request.counts[1]};
    request.counts = counts;
    counts[1].flags = unknown_flag;
    assert_refused(vicinal_search(context, &request, NULL), VICINAL_BAD_ARGUMENT, "0x80000000");
    counts[1].flags = 0;
    counts[1].size -= 8;
    assert_refused(vicinal_search(context, &request, NULL), VICINAL_BAD_ARGUMENT, "vicinal_count");
    request.count_count = 1;
    request.counts = WITH_NEW_FIELD(counts[0]);
    assert_refused(vicinal_search(context, &request, NULL), VICINAL_BAD_ARGUMENT, "vicinal_count");
}

static vicinal_status try_conditions(const vicinal_condition *conditions, double *estimate) {
    inputs given = pair();
    return vicinal_transfer_entropy(context, &given.variables[0], &given.variables[1], conditions,
                                    1, NULL, estimate, NULL);
}

static void conditions_of_any_size(UNUSED void **state) {
    vicinal_condition condition = {.size = sizeof condition};
    condition.series = make_inputs(&(scenario){.widths = {1}, .rows = 60}).variables[0];
    double expected = 0;
    assert_ok(try_conditions(&condition, &expected));
    const size_t sizes[] = {offsetof(vicinal_condition, history), sizeof condition + GROWTH};
    double actual = 0;
    for (int64_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_ok(try_conditions(RESIZED(condition, sizes[i]), &actual));
        assert_near(actual, expected, 0);
    }
    assert_refused(try_conditions(WITH_NEW_FIELD(condition), &actual), VICINAL_BAD_ARGUMENT,
                   "vicinal_condition");
}

static void *full_of_garbage(size_t size) {
    return resized(memset(scratch(1, size), GARBAGE, size), 1, size, size);
}

static void reports_and_descriptions_fill_their_size(UNUSED void **state) {
    estimate_with(&plain, NULL);
    vicinal_report report = last_report();
    for (size_t size = 8; size <= sizeof report + GROWTH; size += 8) {
        vicinal_report *theirs = full_of_garbage(size);
        assert_ok(vicinal_last_report(context, theirs));
        assert_memory_equal(theirs, RESIZED(report, size), size);
    }
    vicinal_device device = {.size = sizeof device};
    assert_ok(vicinal_describe_device(context, 0, &device));
    for (size_t size = 8; size <= sizeof device + GROWTH; size += 8) {
        vicinal_device *theirs = full_of_garbage(size);
        assert_ok(vicinal_describe_device(context, 0, theirs));
        assert_memory_equal(theirs, RESIZED(device, size), size);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(shorter_options_are_zero_extended),
        TEST(options_that_this_release_cannot_honour),
        TEST(a_size_that_was_never_set),
        TEST(details_of_any_size),
        TEST(requests_and_counts_of_any_size),
        TEST(requests_that_this_release_cannot_honour),
        TEST(conditions_of_any_size),
        TEST(reports_and_descriptions_fill_their_size),
    };
    return RUN_TESTS(tests, argc, argv);
}
