/* Drivers do not survive a fork. A child gets an error or a working context, never a hang. */
#include "sample_calls.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static sample_call job;

static void in_a_child(bool (*check)(void)) {
    enum { PATIENCE_SECONDS = 120 };
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        _exit(!check());
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool searches(void) {
    static const float values[] = {0, 1, 3};
    vicinal_array points = vicinal_floats(values, 3, 1);
    vicinal_options options = {.size = sizeof options, .method = VICINAL_METHOD_REFERENCE};
    double distances[3];
    return vicinal_knn(context, &points, NULL, 1, &options, distances, NULL) == VICINAL_OK &&
           distances[0] == 1 && distances[1] == 1 && distances[2] == 2;
}

static void before_the_first_call_a_child_works(UNUSED void **state) {
    in_a_child(searches);
}

static bool is_refused_by(vicinal_context *own) {
    int64_t count;
    bool refused = vicinal_count_devices(own, &count) == VICINAL_FORKED &&
                   run_sample_call(own, &job) == VICINAL_FORKED &&
                   strstr(vicinal_error(own), "spawn");
    vicinal_destroy(own);
    return refused;
}

static bool is_refused(void) {
    return is_refused_by(context) && is_refused_by(vicinal_create());
}

static void afterwards_a_child_is_refused_and_the_parent_goes_on(UNUSED void **state) {
    job = prepare_sample_call(CALL_VALIDATED_KNN);
    in_a_child(is_refused);
    assert_ok(run_sample_call(context, &job));
    assert_true(has_expected_results(&job));
}

enum { INDEXED_POINTS = 50000 };
static vicinal_index *inherited;
static int64_t nearest_rows[2][INDEXED_POINTS];

static bool searches_on_the_host(void) {
    const bool is_right =
        vicinal_index_knn(context, inherited, NULL, 1, NULL, NULL, nearest_rows[1]) == VICINAL_OK &&
        memcmp(nearest_rows[0], nearest_rows[1], sizeof nearest_rows[0]) == 0;
    vicinal_destroy_index(inherited);
    return is_right;
}

static void a_child_searches_its_parents_index(UNUSED void **state) {
    const inputs given = make_inputs(&(scenario){{2}, .rows = INDEXED_POINTS});
    const vicinal_options on_device = {.size = sizeof on_device, .method = VICINAL_METHOD_TREE};
    assert_ok(vicinal_create_index(context, given.variables, NULL, &inherited));
    assert_ok(vicinal_index_knn(context, inherited, NULL, 1, &on_device, NULL, nearest_rows[0]));
    in_a_child(searches_on_the_host);
    vicinal_destroy_index(inherited);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(before_the_first_call_a_child_works),
        TEST(afterwards_a_child_is_refused_and_the_parent_goes_on),
        TEST(a_child_searches_its_parents_index),
    };
    return RUN_TESTS(tests, argc, argv);
}
