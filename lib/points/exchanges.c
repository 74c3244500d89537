#include "points/exchanges.h"

#include "base/size.h"

int64_t vc_points_on_side(const vc_exchanges *exchanges, int64_t arrangement, int side) {
    const bool *is_in_b = exchanges->is_in_b + arrangement * exchanges->trials;
    const int32_t *starts = exchanges->trial_starts;
    int32_t in_b = 0;
    for (int64_t trial = 0; trial < exchanges->trials; trial++)
        in_b += is_in_b[trial] * (starts[trial + 1] - starts[trial]);
    return side ? in_b : starts[exchanges->trials] - in_b;
}

int64_t vc_fewest_on_a_side(const vc_exchanges *exchanges) {
    const int64_t points = exchanges->trial_starts[exchanges->trials];
    int64_t fewest = points;
    for (int64_t i = 0; i < exchanges->arrangements; i++) {
        const int64_t in_a = vc_points_on_side(exchanges, i, 0);
        fewest = vc_min(fewest, vc_min(in_a, points - in_a));
    }
    return fewest;
}
