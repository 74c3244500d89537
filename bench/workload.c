#include "workload.h"

#include <vicinal.h>

static const workload SINGLE_CALLS[] = {
    {"surrogates-small", 500, 1000, {1, 1, 2}, 4, DATA_GAUSSIAN, .shared = true},
    {"surrogates", 200, 10000, {1, 1, 3}, 4, DATA_GAUSSIAN, .shared = true},
    {"surrogates-deep", 200, 10000, {1, 1, 10}, 4, DATA_GAUSSIAN, .shared = true},
    {"trials", 100, 30000, {1, 1, 3}, 4, DATA_GAUSSIAN, .shared = false},
    {"trials-deep", 20, 30000, {8, 1, 8}, 4, DATA_GAUSSIAN, .shared = false},
    {"long-mi", 1, 1000000, {1, 1, 0}, 4, DATA_GAUSSIAN, .shared = false},
    {"huge-knn", 2, 3670018, {2, 0, 0}, 2, DATA_UNIFORM, .shared = false},
    {0}};

#define TE_TEST(count, name)                                                                       \
    4, DATA_GAUSSIAN, .shared = true, .measure = MEASURE_TE, .surrogates = (count),                \
                      .scheme = VICINAL_SCHEME_##name
#define CMI_TEST(count, name)                                                                      \
    4, DATA_INDEPENDENT, .surrogates = (count), .scheme = VICINAL_SCHEME_##name

static const workload WHOLE_TESTS[] = {
    {"test-shift", 1, 10000, {1, 1, 3}, TE_TEST(1000, SHIFT)},
    {"test-samples", 1, 10000, {1, 1, 3}, TE_TEST(1000, SAMPLES)},
    {"test-local", 1, 10000, {1, 1, 3}, TE_TEST(1000, LOCAL)},
    {"test-shallow", 1, 10000, {1, 1, 1}, TE_TEST(1000, SAMPLES)},
    {"many-sources", 63, 10000, {1, 1, 3}, TE_TEST(200, SHIFT)},
    {"long-test", 1, 200000, {1, 1, 2}, CMI_TEST(200, SAMPLES)},
    {"longer-test", 1, 1000000, {1, 1, 2}, CMI_TEST(100, SAMPLES)},
    {0}};

#define IN_A_CUBE                                                                                  \
    1, 1000000, {3}, 1, DATA_UNIFORM, .precision = VICINAL_FLOAT64, .input = VICINAL_FLOAT64,      \
                                      .metric = VICINAL_EUCLIDEAN
#define NEAREST(count) IN_A_CUBE, .queries = (count), .indices = true, .indexed = true

static const workload SEARCHES[] = {{"nearest-1", NEAREST(1)},
                                    {"nearest-1000", NEAREST(1000)},
                                    {"nearest-million", NEAREST(1000000)},
                                    {"neighbours", IN_A_CUBE, .radius = 0.02},
                                    {0}};

const workload_group WORKLOAD_GROUPS[] = {
    {"all", SINGLE_CALLS}, {"tests", WHOLE_TESTS}, {"searches", SEARCHES}, {0}};

const struct choice MEASURES[] = {{"mi", MEASURE_MI}, {"te", MEASURE_TE}, {0}};

const struct choice DATA_KINDS[] = {{"gaussian", DATA_GAUSSIAN},
                                    {"uniform", DATA_UNIFORM},
                                    {"independent", DATA_INDEPENDENT},
                                    {"heavy-tails", DATA_HEAVY_TAILS},
                                    {"outlier", DATA_OUTLIER},
                                    {"clusters", DATA_CLUSTERS},
                                    {"quantised", DATA_QUANTISED},
                                    {"collinear", DATA_COLLINEAR},
                                    {"sorted", DATA_SORTED},
                                    {"identical", DATA_IDENTICAL},
                                    {0}};

int variable_count(const workload *work) {
    int count = 0;
    while (count < MAX_VARIABLES && work->widths[count] > 0)
        count++;
    return count;
}

bool is_estimate(const workload *work) {
    return variable_count(work) > 1;
}

bool is_test(const workload *work) {
    return work->surrogates > 0;
}

bool has_radius(const workload *work) {
    return work->radius > 0;
}

int64_t query_count(const workload *work) {
    return work->queries ? work->queries : work->chunks * work->points;
}
