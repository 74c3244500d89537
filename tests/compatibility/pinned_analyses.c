/* As pinned.c, for the analyses. */
#include "pinning.h"

static void numbers(UNUSED void **state) {
    assert_int_equal(VICINAL_MEASURE_TE, 0);
    assert_int_equal(VICINAL_MEASURE_MI, 1);
    assert_int_equal(VICINAL_MEASURE_AIS, 2);
    assert_int_equal(VICINAL_CORRECTION_FDR, 0);
    assert_int_equal(VICINAL_CORRECTION_NONE, 1);
    assert_int_equal(VICINAL_CORRECTION_BONFERRONI, 2);
    assert_int_equal(VICINAL_CORRECTION_FDR_BH, 3);
    assert_int_equal(VICINAL_CORRECTION_FDR_BY, 4);
    assert_int_equal(VICINAL_PROCEDURE_AUTO, 0);
    assert_int_equal(VICINAL_PROCEDURE_FITTED, 1);
    assert_int_equal(VICINAL_PROCEDURE_IDTXL, 2);
    assert_int_equal(VICINAL_STATISTIC_NONE, 0);
    assert_int_equal(VICINAL_STATISTIC_KRASKOV, 1);
    assert_int_equal(VICINAL_STATISTIC_MONOTONE, 2);
    assert_int_equal(VICINAL_STATISTIC_SMOOTH, 3);
    assert_int_equal(VICINAL_STATISTIC_VARIANCE, 4);
    assert_int_equal(VICINAL_STATISTIC_INTERACTION, 5);
    assert_int_equal(VICINAL_INSTANTANEOUS, 0x100000);
    assert_int_equal(VICINAL_UNDIRECTED, 0x1);
    assert_int_equal(VICINAL_WARN_SHARED_DRIVER, 0x400);
    assert_int_equal(VICINAL_WARN_FEW_POINTS, 0x800);
    assert_int_equal(VICINAL_GATHER, 0x200);
    assert_int_equal(VICINAL_BIVARIATE, 0x400);
    assert_int_equal(VICINAL_ZERO_MIN_LAG, 0x1000);
    assert_int_equal(VICINAL_ZERO_MAX_LAG, 0x2000);
    assert_int_equal(VICINAL_AUTO_SURROGATES, 0x200000);
    assert_int_equal(VICINAL_AUTO_HISTORY, 0x800);
    assert_int_equal(VICINAL_TARGET_FINISHED, 0x1);
    assert_int_equal(VICINAL_TARGET_SIGNIFICANT, 0x2);
    assert_int_equal(VICINAL_CRITERION_STORAGE, 0);
    assert_int_equal(VICINAL_CRITERION_RAGWITZ, 1);
    assert_int_equal(VICINAL_DEFAULT_MAX_HISTORY, 8);
    assert_int_equal(VICINAL_DEFAULT_MAX_STEP, 4);
}

static void state_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_state, bytes, int64_t, 0);
    assert_field(vicinal_state, data, const void *, 8);
    assert_int_equal(sizeof(vicinal_state), 16);
}

static void sharing_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_sharing, size, uint32_t, 0);
    assert_field(vicinal_sharing, flags, uint32_t, 4);
    assert_field(vicinal_sharing, part, int64_t, 8);
    assert_field(vicinal_sharing, parts, int64_t, 16);
    assert_field(vicinal_sharing, states, const vicinal_state *, 24);
    assert_field(vicinal_sharing, state_count, int64_t, 32);
    assert_int_equal(sizeof(vicinal_sharing), 40);
}

static void lagged_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_lagged, channel, int64_t, 0);
    assert_field(vicinal_lagged, lag, int64_t, 8);
    assert_int_equal(sizeof(vicinal_lagged), 16);
}

static void test_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_test, surrogates, int64_t, 0);
    assert_field(vicinal_test, alpha, double, 8);
    assert_int_equal(sizeof(vicinal_test), 16);
}

static void network_request_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_network_request, size, uint32_t, 0);
    assert_field(vicinal_network_request, flags, uint32_t, 4);
    assert_field(vicinal_network_request, measure, int64_t, 8);
    assert_field(vicinal_network_request, min_lag, int64_t, 16);
    assert_field(vicinal_network_request, max_lag, int64_t, 24);
    assert_field(vicinal_network_request, max_history, int64_t, 32);
    assert_field(vicinal_network_request, targets, const int64_t *, 40);
    assert_field(vicinal_network_request, target_count, int64_t, 48);
    assert_field(vicinal_network_request, sources, const int64_t *, 56);
    assert_field(vicinal_network_request, source_count, int64_t, 64);
    assert_field(vicinal_network_request, conditions, const vicinal_lagged *, 72);
    assert_field(vicinal_network_request, condition_count, int64_t, 80);
    assert_field(vicinal_network_request, source_counts, const int64_t *, 88);
    assert_field(vicinal_network_request, condition_counts, const int64_t *, 96);
    assert_field(vicinal_network_request, alpha, double, 104);
    assert_field(vicinal_network_request, correction, int64_t, 112);
    assert_field(vicinal_network_request, correction_alpha, double, 120);
    assert_field(vicinal_network_request, inclusion, vicinal_test, 128);
    assert_field(vicinal_network_request, pruning, vicinal_test, 144);
    assert_field(vicinal_network_request, omnibus, vicinal_test, 160);
    assert_field(vicinal_network_request, sequential, vicinal_test, 176);
    assert_field(vicinal_network_request, names, const char *const *, 192);
    assert_field(vicinal_network_request, checkpoint, const char *, 200);
    assert_field(vicinal_network_request, sharing, const vicinal_sharing *, 208);
    assert_field(vicinal_network_request, adjacency, vicinal_output, 216);
    assert_field(vicinal_network_request, procedure, int64_t, 240);
    assert_field(vicinal_network_request, conditional, const int64_t *, 248);
    assert_field(vicinal_network_request, conditional_count, int64_t, 256);
    assert_field(vicinal_network_request, p_values, vicinal_output, 264);
    assert_field(vicinal_network_request, strengths, vicinal_output, 288);
    assert_field(vicinal_network_request, statistics, vicinal_output, 312);
    assert_field(vicinal_network_request, untested, vicinal_output, 336);
    assert_int_equal(sizeof(vicinal_network_request), 360);
}

static void analysis_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_analysis, size, uint32_t, 0);
    assert_field(vicinal_analysis, flags, uint32_t, 4);
    assert_field(vicinal_analysis, target_count, int64_t, 8);
    assert_field(vicinal_analysis, finished_targets, int64_t, 16);
    assert_field(vicinal_analysis, estimates, int64_t, 24);
    assert_field(vicinal_analysis, state, vicinal_state, 32);
    assert_field(vicinal_analysis, min_lag, int64_t, 48);
    assert_field(vicinal_analysis, max_lag, int64_t, 56);
    assert_field(vicinal_analysis, max_history, int64_t, 64);
    assert_field(vicinal_analysis, max_step, int64_t, 72);
    assert_field(vicinal_analysis, alpha, double, 80);
    assert_field(vicinal_analysis, correction, int64_t, 88);
    assert_field(vicinal_analysis, correction_alpha, double, 96);
    assert_field(vicinal_analysis, inclusion, vicinal_test, 104);
    assert_field(vicinal_analysis, pruning, vicinal_test, 120);
    assert_field(vicinal_analysis, omnibus, vicinal_test, 136);
    assert_field(vicinal_analysis, sequential, vicinal_test, 152);
    assert_field(vicinal_analysis, fine_surrogates, int64_t, 168);
    assert_field(vicinal_analysis, procedure, int64_t, 176);
    assert_int_equal(sizeof(vicinal_analysis), 184);
}

static void pairwise_request_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_pairwise_request, size, uint32_t, 0);
    assert_field(vicinal_pairwise_request, flags, uint32_t, 4);
    assert_field(vicinal_pairwise_request, measure, int64_t, 8);
    assert_field(vicinal_pairwise_request, delays, const int64_t *, 16);
    assert_field(vicinal_pairwise_request, delay_count, int64_t, 24);
    assert_field(vicinal_pairwise_request, max_history, int64_t, 32);
    assert_field(vicinal_pairwise_request, max_step, int64_t, 40);
    assert_field(vicinal_pairwise_request, alpha, double, 48);
    assert_field(vicinal_pairwise_request, correction, int64_t, 56);
    assert_field(vicinal_pairwise_request, names, const char *const *, 64);
    assert_field(vicinal_pairwise_request, checkpoint, const char *, 72);
    assert_field(vicinal_pairwise_request, sharing, const vicinal_sharing *, 80);
    assert_field(vicinal_pairwise_request, estimates, vicinal_output, 88);
    assert_field(vicinal_pairwise_request, best_delays, vicinal_output, 112);
    assert_field(vicinal_pairwise_request, p_values, vicinal_output, 136);
    assert_field(vicinal_pairwise_request, adjacency, vicinal_output, 160);
    assert_field(vicinal_pairwise_request, targets, const int64_t *, 184);
    assert_field(vicinal_pairwise_request, target_count, int64_t, 192);
    assert_field(vicinal_pairwise_request, sources, const int64_t *, 200);
    assert_field(vicinal_pairwise_request, source_count, int64_t, 208);
    assert_field(vicinal_pairwise_request, conditional, const int64_t *, 216);
    assert_field(vicinal_pairwise_request, conditional_count, int64_t, 224);
    assert_field(vicinal_pairwise_request, untested, vicinal_output, 232);
    assert_field(vicinal_pairwise_request, null_limits, vicinal_output, 256);
    assert_int_equal(sizeof(vicinal_pairwise_request), 280);
}

static void finding_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_finding, channel, int64_t, 0);
    assert_field(vicinal_finding, lag, int64_t, 8);
    assert_field(vicinal_finding, estimate, double, 16);
    assert_field(vicinal_finding, p_value, double, 24);
    assert_int_equal(sizeof(vicinal_finding), 32);
}

static void target_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_target, size, uint32_t, 0);
    assert_field(vicinal_target, flags, uint32_t, 4);
    assert_field(vicinal_target, channel, int64_t, 8);
    assert_field(vicinal_target, past, const vicinal_finding *, 16);
    assert_field(vicinal_target, past_count, int64_t, 24);
    assert_field(vicinal_target, sources, const vicinal_finding *, 32);
    assert_field(vicinal_target, source_count, int64_t, 40);
    assert_field(vicinal_target, links, const vicinal_finding *, 48);
    assert_field(vicinal_target, link_count, int64_t, 56);
    assert_field(vicinal_target, estimate, double, 64);
    assert_field(vicinal_target, p_value, double, 72);
    assert_field(vicinal_target, fine_p_value, double, 80);
    assert_field(vicinal_target, schemes, int64_t, 88);
    assert_int_equal(sizeof(vicinal_target), 96);
}

static void embedding_request_layout(UNUSED void **state) {
    skip_unless_64_bit();
    assert_field(vicinal_embedding_request, size, uint32_t, 0);
    assert_field(vicinal_embedding_request, flags, uint32_t, 4);
    assert_field(vicinal_embedding_request, criterion, int64_t, 8);
    assert_field(vicinal_embedding_request, max_history, int64_t, 16);
    assert_field(vicinal_embedding_request, max_step, int64_t, 24);
    assert_field(vicinal_embedding_request, scores, vicinal_output, 32);
    assert_int_equal(sizeof(vicinal_embedding_request), 56);
}

static void signatures(UNUSED void **state) {
    assert_type(vicinal_infer_network, vicinal_status(vicinal_context *, const vicinal_array *,
                                                      const vicinal_network_request *,
                                                      const vicinal_options *, vicinal_analysis *));
    assert_type(vicinal_pairwise, vicinal_status(vicinal_context *, const vicinal_array *,
                                                 const vicinal_pairwise_request *,
                                                 const vicinal_options *, vicinal_analysis *));
    assert_type(vicinal_describe_target,
                vicinal_status(vicinal_context *, int64_t, vicinal_target *));
    assert_type(vicinal_choose_embedding,
                vicinal_status(vicinal_context *, const vicinal_array *,
                               const vicinal_embedding_request *, const vicinal_options *,
                               vicinal_analysis *));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(numbers),
        TEST(state_layout),
        TEST(sharing_layout),
        TEST(lagged_layout),
        TEST(test_layout),
        TEST(network_request_layout),
        TEST(analysis_layout),
        TEST(pairwise_request_layout),
        TEST(finding_layout),
        TEST(target_layout),
        TEST(embedding_request_layout),
        TEST(signatures),
    };
    return RUN_TESTS(tests, argc, argv);
}
