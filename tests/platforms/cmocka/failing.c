/* Every assertion of the stand-in must be able to fail. This program passes if all of these do. */
#include "cmocka.h"

static int next;

static void fails(void **state) {
    switch (next++) {
    case 0:
        assert_true(*state);
        break;
    case 1:
        assert_false(next);
        break;
    case 2:
        assert_null(state);
        break;
    case 3:
        assert_non_null(*state);
        break;
    case 4:
        assert_in_range(next, 6, 9);
        break;
    case 5:
        assert_int_equal(next, 5);
        break;
    case 6:
        assert_int_not_equal(next, 7);
        break;
    case 7:
        assert_string_equal("a", "ab");
        break;
    case 8:
        assert_string_not_equal("a", &"ba"[1]);
        break;
    case 9:
        assert_memory_equal("ab", "ac", 2);
        break;
    default:
        assert_memory_not_equal("ab", "ac", 1);
    }
}

static int nothing(void **state) {
    (void)state;
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_teardown(fails, nothing)};
    int failures = 0;
    while (next < 11)
        failures += cmocka_run_group_tests(tests, nothing, nothing);
    return failures != 11;
}
