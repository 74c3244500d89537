/* The layer refuses what the cards would refuse, although PoCL would let it pass. */
#include "layered.h"
#include "plain_opencl.h"

static plain_device open_row(int row) {
    start_afresh((layer_settings){.card = &cards[row]});
    return open_card();
}

static void sub_buffers_are_aligned_and_apart(UNUSED void **state) {
    plain_device device = open_row(CARD_GTX_1080);
    cl_int code;
    cl_mem parent = new_buffer(&device, 4096, NULL);
    assert_null(new_sub_buffer(parent, 256, 8, &code));
    assert_int_equal(code, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    assert_rule_broken("misaligned");

    cl_mem first = new_sub_buffer(parent, 512, 513, NULL);
    assert_rules_kept();
    assert_null(new_sub_buffer(parent, 1024, 8, NULL));
    assert_rule_broken("overlap");
    assert_int_equal(layer_live_objects(), 4);
    clReleaseMemObject(first);
    clReleaseMemObject(parent);
    close_card(&device);
}

static void memory_is_limited_and_holds_garbage(UNUSED void **state) {
    plain_device device = open_row(CARD_HOSTILE);
    assert_null(new_buffer(&device, MIB + 1, NULL));
    assert_rule_broken("an allocation");
    cl_mem buffers[4];
    for (int i = 0; i < 4; i++)
        buffers[i] = new_buffer(&device, MIB, NULL);
    assert_rules_kept();
    assert_null(new_buffer(&device, 1, NULL));
    assert_rule_broken("more allocations than memory");

    uint64_t word = 0;
    clEnqueueReadBuffer(device.queue, buffers[0], CL_TRUE, 64, sizeof word, &word, 0, NULL, NULL);
    assert_int_not_equal(word, 0);
    for (int i = 0; i < 4; i++)
        clReleaseMemObject(buffers[i]);
    close_card(&device);
}

static void an_upload_is_waited_for(UNUSED void **state) {
    plain_device device = open_row(CARD_VEGA);
    int number = 1;
    cl_mem buffer = new_buffer(&device, sizeof number, NULL);
    clEnqueueWriteBuffer(device.queue, buffer, CL_FALSE, 0, sizeof number, &number, 0, NULL, NULL);
    assert_int_equal(layer_pending_transfers(), 1);
    number++;
    clFinish(device.queue);
    assert_rule_broken("changed");
    clReleaseMemObject(buffer);
    close_card(&device);
}

static void kernels_keep_to_the_card(UNUSED void **state) {
    static const char plain[] = "kernel void run(global float *x) { *x = *x * 0.1f; }";
    static const char with_double[] = "kernel void run(global double *x) { *x = 1; }";
    static const char with_literal[] = "kernel void run(global float *x) { *x = *x * 0.1; }";
    static const char with_local_memory[] = "kernel void run(global int *x) { local int a[8193];"
                                            "  a[*x & 1] = 1; barrier(1); *x = a[*x & 2]; }";
    plain_device device = open_row(CARD_M1_MAX);
    cl_mem buffer = new_buffer(&device, 8, NULL);
    assert_int_equal(run_kernel(&device, plain, buffer, 1, 1), CL_SUCCESS);
    assert_int_equal(run_kernel(&device, with_double, buffer, 1, 1), CL_BUILD_PROGRAM_FAILURE);
    assert_int_equal(run_kernel(&device, with_literal, buffer, 1, 1), CL_BUILD_PROGRAM_FAILURE);
    assert_int_equal(run_kernel(&device, plain, buffer, 128, 128), CL_INVALID_WORK_GROUP_SIZE);
    assert_rule_broken("work-groups");
    assert_int_equal(run_kernel(&device, with_local_memory, buffer, 1, 1), CL_OUT_OF_RESOURCES);
    assert_rule_broken("local memory");
    clReleaseMemObject(buffer);
    close_card(&device);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        LAYERED_TEST(sub_buffers_are_aligned_and_apart),
        LAYERED_TEST(memory_is_limited_and_holds_garbage),
        LAYERED_TEST(an_upload_is_waited_for),
        LAYERED_TEST(kernels_keep_to_the_card),
    };
    return RUN_TESTS(tests, argc, argv);
}
