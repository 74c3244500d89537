/* Every kernel under Oclgrind, which interprets it and logs bad accesses, races, uses of
 * uninitialised memory and divergent barriers. It exits with 0 regardless, and does not see a read
 * past a sub-buffer: so the log is read, and each sub-buffer is a buffer of its own. */
#include "layered.h"
#include "plain_opencl.h"
#include "tour.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_BYTES = 1 << 16 };

static char log_path[] = "/tmp/vicinal-oclgrind-XXXXXX";
static FILE *log_file;
static int64_t most_rows;

static void append(char *text, const char *more) {
    size_t used = strlen(text);
    snprintf(text + used, TEXT_BYTES - used, "%s", more);
}

/* Copying a struct that has padding is no fault. A use of what was copied is still reported. */
static bool is_of_padding(const char *report) {
    return strstr(report, "Uninitialized value written") && strstr(report, "@llvm.memcpy");
}

/* The first few reports since the last look. An empty line goes before each. */
static const char *new_complaints(void) {
    char *text = scratch(2 * TEXT_BYTES, 1);
    char *report = text;
    char line[4096];
    clearerr(log_file);
    for (bool has_more = true; has_more;) {
        has_more = fgets(line, sizeof line, log_file) != NULL;
        if (has_more && line[0] != '\n')
            append(report, line);
        else if (is_of_padding(report) || report - text > 2000)
            *report = '\0';
        else
            report += strlen(report);
    }
    return text;
}

static void check_and_spoil(void) {
    const char *complaints = new_complaints();
    if (complaints[0])
        FAIL("Oclgrind says: %s", complaints);
    assert_rules_kept();
    layer_spoil_memory();
}

static char launched[TEXT_BYTES] = " ";

static void tour_on(const card *of, const char *tuning) {
    setenv("VICINAL_TUNING", tuning, 1);
    start_afresh((layer_settings){.card = of, .has_exact_buffers = true});
    take_tour(&(tour){of->name, NULL, check_and_spoil, most_rows});
    for (const kernel_record *kernel = layer.seen.kernels; kernel->name[0]; kernel++) {
        append(launched, kernel->name);
        append(launched, " ");
    }
}

/* Small blocks, so that small chunks have many. */
#define SMALL_BLOCKS "leaf=8,subtree_bytes=1024,list_factor=0,unordered_rows=30"
#define SMALL_GPU_BLOCKS                                                                           \
    SMALL_BLOCKS ",group=8,search_group=8,team=8,walk_slab=4,walk_abreast=2,list_team=8,scan_"     \
                 "team=8,sort_tile=64"

static void cpu_form(UNUSED void **state) {
    tour_on(&wide_cpu, SMALL_BLOCKS ",transposed_leaf=16");
}

static void gpu_form(UNUSED void **state) {
    tour_on(&cards[CARD_H200], SMALL_GPU_BLOCKS);
}

static void gpu_form_as_tuned(UNUSED void **state) {
    tour_on(&cards[CARD_HAWAII], "");
}

static void gpu_form_without_float64(UNUSED void **state) {
    tour_on(&cards[CARD_HASWELL], SMALL_GPU_BLOCKS);
}

static const char *text_of(const char *path) {
    char *text = scratch(TEXT_BYTES, 1);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_in_range(fread(text, 1, TEXT_BYTES, file), 1, TEXT_BYTES - 1);
    fclose(file);
    return text;
}

static void no_kernel_was_left_out(UNUSED void **state) {
    static const char opening[] = "kernel void ";
    glob_t files;
    assert_int_equal(glob(KERNEL_FOLDER "/*/*.cl", 0, NULL, &files), 0);
    int kernels = 0;
    for (size_t i = 0; i < files.gl_pathc; i++)
        for (const char *at = text_of(files.gl_pathv[i]); (at = strstr(at, opening)); kernels++) {
            at += strlen(opening);
            char name[128];
            snprintf(name, sizeof name, " %.*s ", (int)strcspn(at, "("), at);
            if (!strstr(launched, name))
                FAIL("the kernel%sof %s was not launched; add a stop to tour.c", name,
                     files.gl_pathv[i]);
        }
    globfree(&files);
    assert_true(kernels > 0);
}

/* Runs a kernel on a sub-buffer of 6 ints, of which the first `filled` are set. */
static const char *complaints_about(const char *source, size_t filled, bool has_exact_buffers) {
    static const int numbers[6] = {0};
    start_afresh(
        (layer_settings){.card = &cards[CARD_VEGA], .has_exact_buffers = has_exact_buffers});
    plain_device device = open_card();
    cl_mem parent = new_buffer(&device, 4096, NULL);
    cl_mem part = new_sub_buffer(parent, 128, sizeof numbers, NULL);
    clEnqueueWriteBuffer(device.queue, part, CL_TRUE, 0, filled * sizeof *numbers, numbers, 0, NULL,
                         NULL);
    assert_int_equal(run_kernel(&device, source, part, 8, 8), CL_SUCCESS);
    clReleaseMemObject(part);
    clReleaseMemObject(parent);
    close_card(&device);
    return new_complaints();
}

static void assert_caught(const char *body, size_t filled, const char *complaint) {
    char source[512];
    snprintf(source, sizeof source,
             "kernel void run(global int *x) { int i = get_global_id(0); local int sums[8]; %s }",
             body);
    const char *complaints = complaints_about(source, filled, true);
    if (complaint ? !strstr(complaints, complaint) : complaints[0] != '\0')
        FAIL("of \"%s\", Oclgrind says: %s", body, complaints);
}

static void faulty_kernels_are_caught(UNUSED void **state) {
    assert_caught("if (i < 6) x[i]++;", 6, NULL);
    /* Two chunks of 3 in a launch of 8: the last work-items take themselves for a third chunk. */
    assert_caught("for (int j = 0; j < 3; j++) if (x[i / 3 * 3 + j] == 7) x[0] = 1;", 6,
                  "Invalid read");
    /* Padding inside the sub-buffer, taken for data. */
    assert_caught("if (i == 0) for (int j = 1; j < 6; j++) x[0] += x[j];", 5, "Uninitialized");
    assert_caught("if (i < 6) x[0] += i;", 6, "data race");
    assert_caught("sums[i] = 0; barrier(CLK_LOCAL_MEM_FENCE);"
                  "sums[i] = i; if (i < 6) x[i] = sums[i + 1];",
                  6, "data race");
    assert_caught("if (i < 6) { x[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); x[i] = x[i] + i; }", 6,
                  "divergence");
}

static void a_read_past_a_sub_buffer_is_caught(UNUSED void **state) {
    static const char source[] = "kernel void run(global int *x) {"
                                 "  if (get_global_id(0) == 0) x[0] = x[6]; }";
    assert_non_null(strstr(complaints_about(source, 6, true), "Invalid read"));
}

/* Oclgrind's wrapper bypasses layers, so it is loaded as a driver. It cannot follow uninitialised
 * values through optimised or inlined code. */
static bool set_up_oclgrind(void) {
    log_file = fdopen(mkstemp(log_path), "r");
    setenv("OCL_ICD_VENDORS", OCLGRIND_DRIVER, 1);
    setenv("OCLGRIND_LOG", log_path, 1);
    setenv("OCLGRIND_MAX_ERRORS", "1000000000", 1);
    setenv("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline=", 1);
    setenv("OCLGRIND_NUM_THREADS", "1", 1);
    setenv("OCLGRIND_CHECK_API", "1", 1);
    setenv("OCLGRIND_DATA_RACES", "1", 1);
    setenv("OCLGRIND_UNIFORM_WRITES", "1", 1);
    setenv("OCLGRIND_UNINITIALIZED", "1", 1);
    return log_file != NULL;
}

/* With AT_LENGTH in the environment, it takes longer chunks and more cards, and many minutes. */
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        LAYERED_TEST(faulty_kernels_are_caught),
        LAYERED_TEST(a_read_past_a_sub_buffer_is_caught),
        LAYERED_TEST(cpu_form),
        LAYERED_TEST(gpu_form),
        TEST(no_kernel_was_left_out),
    };
    const struct CMUnitTest further_tests[] = {
        LAYERED_TEST(gpu_form_as_tuned),
        LAYERED_TEST(gpu_form_without_float64),
    };
    bool at_length = getenv("AT_LENGTH") != NULL;
    most_rows = at_length ? 1000 : 100;
    bool failed = !set_up_oclgrind() || RUN_TESTS(tests, argc, argv);
    most_rows = 100;
    failed = failed || (at_length && RUN_TESTS(further_tests, argc, argv));
    unlink(log_path);
    return failed;
}
