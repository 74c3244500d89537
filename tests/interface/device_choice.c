/* The devices of this machine: how they are described, and how one is chosen. */
#include "estimates.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int64_t device_count(void) {
    int64_t count = 0;
    assert_ok(vicinal_count_devices(context, &count));
    assert_true(count > 0);
    return count;
}

static vicinal_device described(int64_t index) {
    vicinal_device device = {.size = sizeof device};
    assert_ok(vicinal_describe_device(context, index, &device));
    return device;
}

static vicinal_status choose(const char *name, int64_t *index) {
    vicinal_options options = {.size = sizeof options, .device = name};
    options.precision = VICINAL_FLOAT32;
    return vicinal_choose_device(context, &options, index);
}

static int64_t chosen(const char *name) {
    int64_t index = -1;
    assert_ok(choose(name, &index));
    assert_int_equal(last_report().device, index);
    return index;
}

static const char *read_clinfo(void) {
    enum { ROOM = 1 << 20 };
    char *text = scratch(ROOM, 1);
    FILE *output = popen("clinfo --raw", "r"); // NOLINT(cert-env33-c): a constant command
    assert_non_null(output);
    size_t length = fread(text, 1, ROOM - 1, output);
    assert_int_equal(pclose(output), 0);
    assert_true(length > 0);
    return text;
}

/* clinfo's lines read "[PLATFORM/0]  KEY  value". Returns the first such value, or NULL. */
static const char *find_value(const char *text, const char *key) {
    size_t length = strlen(key);
    for (const char *at = text; (at = strstr(at, key)); at += length)
        if (at[length] == ' ')
            return at + length + strspn(at + length, " ");
    return NULL;
}

static bool begins_with(const char *text, const char *start) {
    return text && strncmp(text, start, strlen(start)) == 0;
}

static const char *find_device(const char *text, const char *name) {
    while ((text = find_value(text, "CL_DEVICE_NAME")))
        if (begins_with(text, name))
            return text;
    FAIL("clinfo lists no %s", name);
}

static int64_t number_of(const char *text, const char *key) {
    const char *value = find_value(text, key);
    if (!value)
        FAIL("clinfo lists no %s", key);
    return strtoll(value, NULL, 10);
}

static void descriptions_agree_with_clinfo(UNUSED void **state) {
    if (getenv("EMULATOR"))
        skip(); /* clinfo would describe the host, or not start */
    const char *listing = read_clinfo();
    for (int64_t index = 0; index < device_count(); index++) {
        vicinal_device device = described(index);
        const char *text = find_device(listing, device.name);
        assert_true(begins_with(find_value(text, "CL_DEVICE_VENDOR"), device.vendor));
        assert_true(begins_with(find_value(text, "CL_DEVICE_VERSION"), device.version));
        assert_true(begins_with(find_value(text, "CL_DRIVER_VERSION"), device.driver));
        assert_int_equal(device.compute_units, number_of(text, "CL_DEVICE_MAX_COMPUTE_UNITS"));
        assert_int_equal(device.address_bits, number_of(text, "CL_DEVICE_ADDRESS_BITS"));
        assert_int_equal(device.alignment_bytes * 8,
                         number_of(text, "CL_DEVICE_MEM_BASE_ADDR_ALIGN"));
        assert_int_equal(device.memory_bytes, number_of(text, "CL_DEVICE_GLOBAL_MEM_SIZE"));
        assert_int_equal(device.largest_allocation_bytes,
                         number_of(text, "CL_DEVICE_MAX_MEM_ALLOC_SIZE"));
        assert_int_equal(device.local_memory_bytes, number_of(text, "CL_DEVICE_LOCAL_MEM_SIZE"));
        assert_int_equal(device.work_group_limit, number_of(text, "CL_DEVICE_MAX_WORK_GROUP_SIZE"));
        assert_int_equal(!!(device.flags & VICINAL_DEVICE_GPU),
                         begins_with(find_value(text, "CL_DEVICE_TYPE"), "CL_DEVICE_TYPE_GPU"));
        assert_int_equal(!!(device.flags & VICINAL_DEVICE_FLOAT64),
                         number_of(text, "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE") > 0);
    }
}

static void by_index_kind_or_part_of_a_name(UNUSED void **state) {
    for (int64_t index = 0; index < device_count(); index++) {
        vicinal_device device = described(index);
        char text[32];
        snprintf(text, sizeof text, "%" PRId64, index);
        assert_int_equal(chosen(text), index);
        assert_string_equal(described(chosen(device.name + 1)).name, device.name);
        assert_string_equal(described(chosen(device.platform)).platform, device.platform);
    }
    assert_true(described(chosen("CPU")).flags & VICINAL_DEVICE_CPU);
    assert_true(described(chosen("pocl")).flags & VICINAL_DEVICE_POCL);
}

static void no_such_device(UNUSED void **state) {
    int64_t index = 0;
    assert_refused(choose("99", &index), VICINAL_NO_DEVICE, "99", described(0).name);
    vicinal_device device = {.size = sizeof device};
    assert_refused(vicinal_describe_device(context, 99, &device), VICINAL_NO_DEVICE, "99");
    assert_refused(vicinal_describe_device(context, -1, &device), VICINAL_NO_DEVICE, "-1");

    inputs given = make_inputs(&(scenario){.widths = {1, 1}, .rows = 30});
    given.options.precision = VICINAL_FLOAT32;
    given.options.device = "abacus";
    estimates made;
    assert_refused(try_estimate(&given, false, &made), VICINAL_NO_DEVICE, "abacus");
    given.options.device = NULL;
    assert_ok(try_estimate(&given, false, &made));
}

/* Last, since it changes the environment. */
static void the_call_overrides_the_environment(UNUSED void **state) {
    int64_t index = 0;
    set_variable("VICINAL_DEVICE", "abacus");
    assert_refused(choose(NULL, &index), VICINAL_NO_DEVICE, "abacus", "VICINAL_DEVICE");
    assert_int_equal(chosen("0"), 0);
    set_variable("VICINAL_DEVICE", "pocl");
    assert_int_equal(chosen(NULL), chosen("pocl"));
    set_variable("VICINAL_DEVICE", NULL);
    assert_int_equal(chosen(NULL), 0);
}

int main(int argc, char **argv) {
    /* PoCL otherwise derives its memory from what the host has at the moment. */
    set_variable("POCL_MEMORY_LIMIT", "1");
    const struct CMUnitTest tests[] = {
        TEST(descriptions_agree_with_clinfo),
        TEST(by_index_kind_or_part_of_a_name),
        TEST(no_such_device),
        TEST(the_call_overrides_the_environment),
    };
    return RUN_TESTS(tests, argc, argv);
}
