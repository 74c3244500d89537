#include "analysis/correction.h"

#include "base/size.h"

#include <stdlib.h>

static bool steps_up(vc_correction correction) {
    return correction.kind == VICINAL_CORRECTION_FDR_BH ||
           correction.kind == VICINAL_CORRECTION_FDR_BY;
}

static double divisor_of(vc_correction correction) {
    if (correction.kind == VICINAL_CORRECTION_NONE)
        return 1;
    double harmonic = 1;
    for (int64_t i = 2; correction.kind == VICINAL_CORRECTION_FDR_BY && i <= correction.count; i++)
        harmonic += 1 / (double)i;
    return (double)correction.count * harmonic;
}

static double level_with(vc_correction correction, int64_t rank, double divisor) {
    return correction.alpha * (steps_up(correction) ? (double)rank : 1) / divisor;
}

double vc_level_at(vc_correction correction, int64_t rank) {
    return level_with(correction, rank, divisor_of(correction));
}

double vc_corrected_level(vc_correction correction, double *p_values) {
    const double divisor = divisor_of(correction);
    qsort(p_values, (size_t)correction.count, sizeof *p_values, vc_compare_numbers);
    for (int64_t rank = correction.count; rank > 0; rank--)
        if (p_values[rank - 1] <= level_with(correction, rank, divisor))
            return p_values[rank - 1];
    return 0;
}
