/* Normalising and noise. A column's moments are taken over blocks of VC_MOMENT_FAN rows, and merged
 * VC_MOMENT_FAN at a time until one is left: an order that depends on the chunk's length alone. */
#ifndef VC_SHARED_SCALING_H
#define VC_SHARED_SCALING_H

#ifndef __OPENCL_VERSION__
#include "shared/random.h"
#endif

#if HAS_FLOAT64

#define VC_MOMENT_FAN 64

/* The squares of larger values, summed over a chunk, could overflow. */
#define VC_LARGEST_SCALED 1e140

typedef struct vc_moments {
    double count, mean;
    double squares; /* of the differences from the mean */
    double varies;  /* 0 if all values are equal, else 1 */
} vc_moments;

/* A constant column has deviation 0. */
typedef struct vc_scaling {
    double mean, deviation;
} vc_scaling;

/* Sums are taken from the first value, so that an offset costs no digits and a constant column's
 * mean is exact. */
static inline vc_moments vc_block_moments(const double *values, int count) {
    vc_moments block = {count, 0, 0, 0};
    double sum = 0;
    VC_SEQUENTIAL VC_ROLLED for (int i = 0; i < count; i++) {
        sum += values[i] - values[0];
        block.varies = values[i] != values[0] ? 1 : block.varies;
    }
    block.mean = values[0] + sum / block.count;
    VC_SEQUENTIAL VC_ROLLED for (int i = 0; i < count; i++) block.squares +=
        (values[i] - block.mean) * (values[i] - block.mean);
    return block;
}

/* Merging one part alone changes nothing, so a short chunk may go through a long one's levels. */
static inline vc_moments vc_merge_moments(VC_GLOBAL const vc_moments *parts, int count) {
    vc_moments whole = {0, 0, 0, 0};
    double sum = 0;
    VC_SEQUENTIAL VC_ROLLED for (int i = 0; i < count; i++) {
        whole.count += parts[i].count;
        sum += parts[i].count * (parts[i].mean - parts[0].mean);
        whole.varies = parts[i].varies != 0 || parts[i].mean != parts[0].mean ? 1 : whole.varies;
    }
    whole.mean = parts[0].mean + sum / whole.count;
    VC_SEQUENTIAL VC_ROLLED for (int i = 0; i < count; i++) {
        double shift = parts[i].mean - whole.mean;
        whole.squares += parts[i].squares + parts[i].count * (shift * shift);
    }
    return whole;
}

/* Where the squares have underflowed the deviation is NaN, and the column is refused. */
static inline vc_scaling vc_scaling_of(vc_moments moments) {
    vc_scaling scaling = {moments.mean, 0};
    if (moments.varies != 0)
        scaling.deviation =
            moments.squares > 1e-290 ? sqrt(moments.squares / (moments.count - 1)) : (double)NAN;
    return scaling;
}

/* A prepared value is its centred value plus its column's amplitude times its row's noise. */

static inline double vc_centre(double value, vc_scaling scaling, int normalise) {
    if (scaling.deviation == 0)
        return 0;
    return normalise ? (value - scaling.mean) / scaling.deviation : value - scaling.mean;
}

static inline double vc_amplitude(vc_scaling scaling, int normalise, double noise) {
    return normalise && scaling.deviation != 0 ? noise : noise * scaling.deviation;
}

/* Uniform in [-1, 1). */
static inline double vc_noise_at(uint64_t noise_key, int64_t row) {
    return (double)(int64_t)(vc_random(noise_key, (uint64_t)row) >> 11) * 0x1p-52 - 1;
}

static inline double vc_scale(double value, vc_scaling scaling, int normalise, double noise,
                              uint64_t noise_key, int64_t row) {
    return vc_centre(value, scaling, normalise) +
           vc_amplitude(scaling, normalise, noise) * vc_noise_at(noise_key, row);
}

#endif
#endif
