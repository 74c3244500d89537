/* The tour on whichever device the environment picks for float32, with PoCL's bits if it is there.
 */
#include "tour.h"

static void every_kernel(UNUSED void **state) {
    int64_t index;
    vicinal_options options = {.size = sizeof options, .precision = VICINAL_FLOAT32};
    vicinal_device device = {.size = sizeof device};
    assert_ok(vicinal_choose_device(context, &options, &index));
    assert_ok(vicinal_describe_device(context, index, &device));
    print_message("on %s, %s, driver %s\n", device.name, device.platform, device.driver);

    options.device = "pocl";
    bool has_pocl = vicinal_choose_device(context, &options, &index) == VICINAL_OK;
    take_tour(&(tour){.model = has_pocl && !(device.flags & VICINAL_DEVICE_POCL) ? "pocl" : NULL});
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {TEST(every_kernel)};
    return RUN_TESTS(tests, argc, argv);
}
