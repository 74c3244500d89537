/* The numbers, layouts and signatures on which compiled callers rely. A release adds lines here,
 * and raises the size of a struct that begins with `size`. It changes nothing else. */
#include "pinning.h"

#include <stdio.h>

static void statuses(UNUSED void **state) {
    assert_int_equal(VICINAL_OK, 0);
    assert_int_equal(VICINAL_BAD_ARGUMENT, 1);
    assert_int_equal(VICINAL_BAD_DATA, 2);
    assert_int_equal(VICINAL_NO_DEVICE, 3);
    assert_int_equal(VICINAL_UNSUPPORTED, 4);
    assert_int_equal(VICINAL_OUT_OF_MEMORY, 5);
    assert_int_equal(VICINAL_BUILD_FAILED, 6);
    assert_int_equal(VICINAL_DEVICE_FAILED, 7);
    assert_int_equal(VICINAL_MISMATCH, 8);
    assert_int_equal(VICINAL_CANNOT_VALIDATE, 9);
    assert_int_equal(VICINAL_CANCELLED, 10);
    assert_int_equal(VICINAL_FORKED, 11);
    assert_int_equal(VICINAL_BAD_CHECKPOINT, 12);
    assert_int_equal(VICINAL_FILE_FAILED, 13);
}

static void enumerations(UNUSED void **state) {
    assert_int_equal(VICINAL_FLOAT64, 1);
    assert_int_equal(VICINAL_FLOAT32, 2);
    assert_int_equal(VICINAL_INT64, 3);
    assert_int_equal(VICINAL_INT32, 4);
    assert_int_equal(VICINAL_CHEBYSHEV, 0);
    assert_int_equal(VICINAL_EUCLIDEAN, 1);
    assert_int_equal(VICINAL_MANHATTAN, 2);
    assert_int_equal(VICINAL_METHOD_AUTO, 0);
    assert_int_equal(VICINAL_METHOD_REFERENCE, 1);
    assert_int_equal(VICINAL_METHOD_TREE, 2);
    assert_int_equal(VICINAL_METHOD_TILES, 3);
    assert_int_equal(VICINAL_METHOD_WALK, 4);
    assert_int_equal(VICINAL_SCHEME_AUTO, 0);
    assert_int_equal(VICINAL_SCHEME_SAMPLES, 1);
    assert_int_equal(VICINAL_SCHEME_TRIALS, 2);
    assert_int_equal(VICINAL_SCHEME_BLOCKS, 3);
    assert_int_equal(VICINAL_SCHEME_SHIFT, 4);
    assert_int_equal(VICINAL_SCHEME_LOCAL, 5);
}

static void flags(UNUSED void **state) {
    assert_int_equal(VICINAL_SHARED, 0x100);
    assert_int_equal(VICINAL_VALIDATE, 0x1);
    assert_int_equal(VICINAL_PROFILE, 0x2);
    assert_int_equal(VICINAL_NO_NORMALISE, 0x4);
    assert_int_equal(VICINAL_NO_NOISE, 0x8);
    assert_int_equal(VICINAL_INCLUSIVE, 0x10);
    assert_int_equal(VICINAL_ZERO_DELAY, 0x20);
    assert_int_equal(VICINAL_DROP_MISSING, 0x4000);
    assert_int_equal(VICINAL_RANKS, 0x8000);
    assert_int_equal(VICINAL_AS_GIVEN, 0x10000);
    assert_int_equal(VICINAL_AXES_NAMED, 0x20000);
    assert_int_equal(VICINAL_ZERO_UPPER_BOUND, 0x1000000);
    assert_int_equal(VICINAL_PER_VARIABLE, 0x40);
    assert_int_equal(VICINAL_PREPARE, 0x80);
    assert_int_equal(VICINAL_DEVICE_GPU, 0x1);
    assert_int_equal(VICINAL_DEVICE_CPU, 0x2);
    assert_int_equal(VICINAL_DEVICE_FLOAT64, 0x4);
    assert_int_equal(VICINAL_DEVICE_POCL, 0x8);
    assert_int_equal(VICINAL_WARN_ZERO_RADIUS, 0x1);
    assert_int_equal(VICINAL_WARN_CONSTANT_DATA, 0x2);
    assert_int_equal(VICINAL_WARN_OUTLIER, 0x4);
    assert_int_equal(VICINAL_WARN_QUANTISED_DATA, 0x8);
    assert_int_equal(VICINAL_WARN_SIDEWAYS_DATA, 0x10);
    assert_int_equal(VICINAL_WARN_FEW_SURROGATES, 0x20);
    assert_int_equal(VICINAL_WARN_NONSTATIONARY_DATA, 0x40);
    assert_int_equal(VICINAL_WARN_IMPERFECT_CONDITIONING, 0x80);
    assert_int_equal(VICINAL_WARN_DUPLICATE_CHANNEL, 0x100);
    assert_int_equal(VICINAL_WARN_LONE_POINTS, 0x200);
}

static void limits_never_shrink(UNUSED void **state) {
    assert_true(VICINAL_MAX_CHUNK_ROWS >= 2147483647);
    assert_true(VICINAL_MAX_COLUMNS >= 1024);
    assert_true(VICINAL_MAX_VARIABLES >= 32);
    assert_true(VICINAL_MAX_COUNTS >= 64);
}

static void array_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_array, type, uint32_t, 0);
    assert_field(vicinal_array, flags, uint32_t, 4);
    assert_field(vicinal_array, rows, int64_t, 8);
    assert_field(vicinal_array, columns, int64_t, 16);
    assert_field(vicinal_array, row_stride, int64_t, 24);
    assert_field(vicinal_array, column_stride, int64_t, 32);
    assert_field(vicinal_array, chunk_stride, int64_t, 40);
    assert_field(vicinal_array, data, const void *, 48);
    assert_int_equal(sizeof(vicinal_array), 56);
}

static void output_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_output, type, int64_t, 0);
    assert_field(vicinal_output, capacity, int64_t, 8);
    assert_field(vicinal_output, data, void *, 16);
    assert_int_equal(sizeof(vicinal_output), 24);
}

static void options_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_options, size, uint32_t, 0);
    assert_field(vicinal_options, flags, uint32_t, 4);
    assert_field(vicinal_options, device, const char *, 8);
    assert_field(vicinal_options, progress, vicinal_progress, 16);
    assert_field(vicinal_options, progress_data, void *, 24);
    assert_field(vicinal_options, chunk_lengths, const int64_t *, 32);
    assert_field(vicinal_options, query_lengths, const int64_t *, 40);
    assert_field(vicinal_options, trial_lengths, const int64_t *, 48);
    assert_field(vicinal_options, chunks, int64_t, 56);
    assert_field(vicinal_options, trials, int64_t, 64);
    assert_field(vicinal_options, theiler, int64_t, 72);
    assert_field(vicinal_options, memory_limit, int64_t, 80);
    assert_field(vicinal_options, precision, uint32_t, 88);
    assert_field(vicinal_options, method, uint32_t, 92);
    assert_field(vicinal_options, metric, uint32_t, 96);
    assert_field(vicinal_options, algorithm, uint32_t, 100);
    assert_field(vicinal_options, k, int64_t, 104);
    assert_field(vicinal_options, noise, double, 112);
    assert_field(vicinal_options, seed, uint64_t, 120);
    assert_field(vicinal_options, lag, int64_t, 128);
    assert_field(vicinal_options, history, int64_t, 136);
    assert_field(vicinal_options, source_history, int64_t, 144);
    assert_field(vicinal_options, delay, int64_t, 152);
    assert_field(vicinal_options, step, int64_t, 160);
    assert_field(vicinal_options, source_step, int64_t, 168);
    assert_field(vicinal_options, surrogates, int64_t, 176);
    assert_field(vicinal_options, first_surrogate, int64_t, 184);
    assert_field(vicinal_options, scheme, int64_t, 192);
    assert_field(vicinal_options, scheme_size, int64_t, 200);
    assert_field(vicinal_options, first_chunk, int64_t, 208);
    assert_field(vicinal_options, local_rank, int64_t, 216);
    assert_field(vicinal_options, k_fraction, double, 224);
    assert_field(vicinal_options, discrete, const int64_t *, 232);
    assert_field(vicinal_options, discrete_count, int64_t, 240);
    assert_field(vicinal_options, box, const double *, 248);
    assert_field(vicinal_options, box_count, int64_t, 256);
    assert_field(vicinal_options, upper_bound, double, 264);
    assert_int_equal(sizeof(vicinal_options), 272);
}

static void count_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_count, size, uint32_t, 0);
    assert_field(vicinal_count, flags, uint32_t, 4);
    assert_field(vicinal_count, variables, uint64_t, 8);
    assert_field(vicinal_count, counts, vicinal_output, 16);
    assert_int_equal(sizeof(vicinal_count), 40);
}

static void request_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_request, size, uint32_t, 0);
    assert_field(vicinal_request, flags, uint32_t, 4);
    assert_field(vicinal_request, variables, const vicinal_array *, 8);
    assert_field(vicinal_request, queries, const vicinal_array *, 16);
    assert_field(vicinal_request, radii, const vicinal_array *, 24);
    assert_field(vicinal_request, counts, const vicinal_count *, 32);
    assert_field(vicinal_request, variable_count, int64_t, 40);
    assert_field(vicinal_request, count_count, int64_t, 48);
    assert_field(vicinal_request, k, int64_t, 56);
    assert_field(vicinal_request, distances, vicinal_output, 64);
    assert_field(vicinal_request, rows, vicinal_output, 88);
    assert_field(vicinal_request, kth_distances, vicinal_output, 112);
    assert_field(vicinal_request, variable_radii, vicinal_output, 136);
    assert_field(vicinal_request, index, const vicinal_index *, 160);
    assert_int_equal(sizeof(vicinal_request), 168);

    assert_int_equal(VICINAL_WITH_DISTANCES, 1);
    assert_int_equal(VICINAL_EACH_PAIR_ONCE, 2);
    assert_field(vicinal_lists, row_type, uint32_t, 8);
    assert_field(vicinal_lists, distance_type, uint32_t, 12);
    assert_field(vicinal_lists, query_count, int64_t, 16);
    assert_field(vicinal_lists, pair_count, int64_t, 24);
    assert_field(vicinal_lists, offsets, int64_t *, 32);
    assert_field(vicinal_lists, rows, void *, 40);
    assert_field(vicinal_lists, distances, void *, 48);
    assert_int_equal(sizeof(vicinal_lists), 56);
}

static void details_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_details, size, uint32_t, 0);
    assert_field(vicinal_details, flags, uint32_t, 4);
    assert_field(vicinal_details, local_values, vicinal_output, 8);
    assert_field(vicinal_details, p_values, vicinal_output, 32);
    assert_field(vicinal_details, null_values, vicinal_output, 56);
    assert_field(vicinal_details, x_counts, vicinal_output, 80);
    assert_field(vicinal_details, y_counts, vicinal_output, 104);
    assert_field(vicinal_details, z_counts, vicinal_output, 128);
    assert_int_equal(sizeof(vicinal_details), 152);
}

static void condition_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_condition, size, uint32_t, 0);
    assert_field(vicinal_condition, flags, uint32_t, 4);
    assert_field(vicinal_condition, series, vicinal_array, 8);
    assert_field(vicinal_condition, history, int64_t, 64);
    assert_field(vicinal_condition, delay, int64_t, 72);
    assert_field(vicinal_condition, step, int64_t, 80);
    assert_int_equal(sizeof(vicinal_condition), 88);
}

static void report_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_report, size, uint32_t, 0);
    assert_field(vicinal_report, precision, uint32_t, 4);
    assert_field(vicinal_report, device_name, const char *, 8);
    assert_field(vicinal_report, device_reason, const char *, 16);
    assert_field(vicinal_report, device, int64_t, 24);
    assert_field(vicinal_report, method, int64_t, 32);
    assert_field(vicinal_report, batches, int64_t, 40);
    assert_field(vicinal_report, launches, int64_t, 48);
    assert_field(vicinal_report, peak_device_bytes, int64_t, 56);
    assert_field(vicinal_report, validated_queries, int64_t, 64);
    assert_field(vicinal_report, points, int64_t, 72);
    assert_field(vicinal_report, skipped_rows, int64_t, 80);
    assert_field(vicinal_report, zero_radii, int64_t, 88);
    assert_field(vicinal_report, constant_chunks, int64_t, 96);
    assert_field(vicinal_report, scheme, int64_t, 104);
    assert_field(vicinal_report, scheme_size, int64_t, 112);
    assert_field(vicinal_report, compile_seconds, double, 120);
    assert_field(vicinal_report, upload_seconds, double, 128);
    assert_field(vicinal_report, prepare_seconds, double, 136);
    assert_field(vicinal_report, build_seconds, double, 144);
    assert_field(vicinal_report, knn_seconds, double, 152);
    assert_field(vicinal_report, count_seconds, double, 160);
    assert_field(vicinal_report, sum_seconds, double, 168);
    assert_field(vicinal_report, download_seconds, double, 176);
    assert_field(vicinal_report, warnings, uint32_t, 184);
    assert_field(vicinal_report, warning_count, uint32_t, 188);
    assert_field(vicinal_report, error_place, vicinal_place, 192);
    assert_field(vicinal_report, k, int64_t, 232);
    assert_field(vicinal_report, algorithm, int64_t, 240);
    assert_field(vicinal_report, noise, double, 248);
    assert_field(vicinal_report, history, int64_t, 256);
    assert_field(vicinal_report, source_history, int64_t, 264);
    assert_field(vicinal_report, delay, int64_t, 272);
    assert_field(vicinal_report, step, int64_t, 280);
    assert_field(vicinal_report, source_step, int64_t, 288);
    assert_field(vicinal_report, dropped_points, int64_t, 296);
    assert_field(vicinal_report, lone_points, int64_t, 304);
    assert_field(vicinal_report, error_number, int64_t, 312);
    assert_int_equal(sizeof(vicinal_report), 320);
}

static void warning_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_place, option, const char *, 0);
    assert_field(vicinal_place, variable, const char *, 8);
    assert_field(vicinal_place, chunk, int64_t, 16);
    assert_field(vicinal_place, row, int64_t, 24);
    assert_field(vicinal_place, column, int64_t, 32);
    assert_int_equal(sizeof(vicinal_place), 40);
    assert_field(vicinal_warning, size, uint32_t, 0);
    assert_field(vicinal_warning, flag, uint32_t, 4);
    assert_field(vicinal_warning, name, const char *, 8);
    assert_field(vicinal_warning, message, const char *, 16);
    assert_field(vicinal_warning, place, vicinal_place, 24);
    assert_field(vicinal_warning, chunks, int64_t, 64);
    assert_int_equal(sizeof(vicinal_warning), 72);
}

static void device_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_device, size, uint32_t, 0);
    assert_field(vicinal_device, flags, uint32_t, 4);
    assert_field(vicinal_device, name, const char *, 8);
    assert_field(vicinal_device, vendor, const char *, 16);
    assert_field(vicinal_device, platform, const char *, 24);
    assert_field(vicinal_device, version, const char *, 32);
    assert_field(vicinal_device, driver, const char *, 40);
    assert_field(vicinal_device, tuning, const char *, 48);
    assert_field(vicinal_device, compute_units, int64_t, 56);
    assert_field(vicinal_device, address_bits, int64_t, 64);
    assert_field(vicinal_device, alignment_bytes, int64_t, 72);
    assert_field(vicinal_device, memory_bytes, int64_t, 80);
    assert_field(vicinal_device, largest_allocation_bytes, int64_t, 88);
    assert_field(vicinal_device, local_memory_bytes, int64_t, 96);
    assert_field(vicinal_device, work_group_limit, int64_t, 104);
    assert_field(vicinal_device, board_name, const char *, 112);
    assert_field(vicinal_device, cache_folder, const char *, 120);
    assert_int_equal(sizeof(vicinal_device), 128);
}

static void signatures(UNUSED void **state) {
    assert_type(vicinal_version, const char *(void));
    assert_type(vicinal_create, vicinal_context * (void));
    assert_type(vicinal_destroy, void(vicinal_context *));
    assert_type(vicinal_error, const char *(const vicinal_context *));
    assert_type(vicinal_doubles, vicinal_array(const double *, int64_t, int64_t));
    assert_type(vicinal_floats, vicinal_array(const float *, int64_t, int64_t));
    assert_type(vicinal_into, vicinal_output(void *, vicinal_type, int64_t));
    assert_type(vicinal_knn,
                vicinal_status(vicinal_context *, const vicinal_array *, const vicinal_array *,
                               int64_t, const vicinal_options *, double *, int64_t *));
    assert_type(vicinal_range_count,
                vicinal_status(vicinal_context *, const vicinal_array *, const vicinal_array *,
                               const vicinal_array *, const vicinal_options *, int64_t *));
    assert_type(vicinal_search, vicinal_status(vicinal_context *, const vicinal_request *,
                                               const vicinal_options *));
    assert_type(vicinal_mutual_information,
                vicinal_status(vicinal_context *, const vicinal_array *, const vicinal_array *,
                               const vicinal_array *, const vicinal_options *, double *,
                               const vicinal_details *));
    assert_type(vicinal_transfer_entropy,
                vicinal_status(vicinal_context *, const vicinal_array *, const vicinal_array *,
                               const vicinal_condition *, int64_t, const vicinal_options *,
                               double *, const vicinal_details *));
    assert_type(vicinal_active_information_storage,
                vicinal_status(vicinal_context *, const vicinal_array *, const vicinal_options *,
                               double *, const vicinal_details *));
    assert_type(vicinal_entropy,
                vicinal_status(vicinal_context *, const vicinal_array *, const vicinal_options *,
                               double *, const vicinal_details *));
    assert_type(vicinal_p_value, double(double, const double *, int64_t));
    assert_type(vicinal_last_report, vicinal_status(vicinal_context *, vicinal_report *));
    assert_type(vicinal_describe_warning,
                vicinal_status(vicinal_context *, int64_t, vicinal_warning *));
    assert_type(vicinal_count_devices, vicinal_status(vicinal_context *, int64_t *));
    assert_type(vicinal_describe_device,
                vicinal_status(vicinal_context *, int64_t, vicinal_device *));
    assert_type(vicinal_choose_device,
                vicinal_status(vicinal_context *, const vicinal_options *, int64_t *));
    assert_type(vicinal_device_notes, const char *(const vicinal_context *));
    assert_type((vicinal_progress)NULL, int (*)(double, void *));
}

static void version_is_the_headers(UNUSED void **state) {
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", VICINAL_VERSION_MAJOR, VICINAL_VERSION_MINOR,
             VICINAL_VERSION_PATCH);
    assert_string_equal(vicinal_version(), expected);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(statuses),
        TEST(enumerations),
        TEST(flags),
        TEST(limits_never_shrink),
        TEST(array_layout),
        TEST(output_layout),
        TEST(options_layout),
        TEST(count_layout),
        TEST(request_layout),
        TEST(details_layout),
        TEST(condition_layout),
        TEST(report_layout),
        TEST(warning_layout),
        TEST(device_layout),
        TEST(signatures),
        TEST(version_is_the_headers),
    };
    return RUN_TESTS(tests, argc, argv);
}
