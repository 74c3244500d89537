#include "workload.h"

const workload standard_workloads[STANDARD_WORKLOADS] = {
    {"surrogates-small", 500, 1000, {1, 1, 2}, 4, DATA_GAUSSIAN, true},
    {"surrogates", 200, 10000, {1, 1, 3}, 4, DATA_GAUSSIAN, true},
    {"surrogates-deep", 200, 10000, {1, 1, 10}, 4, DATA_GAUSSIAN, true},
    {"trials", 100, 30000, {1, 1, 3}, 4, DATA_GAUSSIAN, false},
    {"trials-deep", 20, 30000, {8, 1, 8}, 4, DATA_GAUSSIAN, false},
    {"long-mi", 1, 1000000, {1, 1, 0}, 4, DATA_GAUSSIAN, false},
    {"huge-knn", 2, 3670018, {2, 0, 0}, 2, DATA_UNIFORM, false},
};

const struct choice DATA_KINDS[] = {
    {"gaussian", DATA_GAUSSIAN},       {"uniform", DATA_UNIFORM},
    {"heavy-tails", DATA_HEAVY_TAILS}, {"outlier", DATA_OUTLIER},
    {"clusters", DATA_CLUSTERS},       {"quantised", DATA_QUANTISED},
    {"collinear", DATA_COLLINEAR},     {"sorted", DATA_SORTED},
    {"identical", DATA_IDENTICAL},     {0}};

int variable_count(const workload *work) {
    int count = 0;
    while (count < MAX_VARIABLES && work->widths[count] > 0)
        count++;
    return count;
}

bool is_estimate(const workload *work) {
    return variable_count(work) > 1;
}
