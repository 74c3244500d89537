/* Alignment, memory sizes, work-group limits and float64 are from public clinfo listings, and
 * plausible where a listing has none. The other figures are approximate. */
#include "cards.h"

#define AMD "Advanced Micro Devices, Inc.", "AMD Accelerated Parallel Processing"
#define NVIDIA "NVIDIA Corporation", "NVIDIA CUDA"
#define INTEL "Intel(R) Corporation", "Intel(R) OpenCL HD Graphics"

/* clang-format off */
const card cards[CARDS] = {
    /* name, vendor, platform   alignment  allocation  memory        local     group  kernel units */
    {"Hawaii", AMD,                 2048,  4045 * MIB, 8 * GIB,      32 * KIB, 256,   256,   44,
     .float32_rate = 2.8e12, .float64_rate = 3.5e11},
    {"Vega", AMD,                   1024,  6953 * MIB, 8 * GIB,      64 * KIB, 256,   256,   64,
     .float32_rate = 6.3e12, .float64_rate = 3.9e11},
    {"Radeon VII", AMD,             2048,  4045 * MIB, 16179 * MIB,  64 * KIB, 256,   256,   60,
     .float32_rate = 6.7e12, .float64_rate = 1.7e12},
    {"RX 7900 XTX", AMD,            1024, 20890 * MIB, 24 * GIB,     64 * KIB, 256,   256,   48,
     .float32_rate = 1.5e13, .float64_rate = 4.8e11},
    {"GTX 1080", NVIDIA,            4096,  2028 * MIB, 8120 * MIB,   48 * KIB, 1024,  256,   20,
     .float32_rate = 4.4e12, .float64_rate = 1.4e11, .compute_capability = 61},
    {"H200", NVIDIA,                4096, 35789 * MIB, 143155 * MIB, 48 * KIB, 1024,  256,   132,
     .float32_rate = 3.3e13, .float64_rate = 1.7e13, .compute_capability = 90,
     .has_no_watchdog = true},
    {"HD 630", INTEL,               1024,  3451 * MIB, 6902 * MIB,   64 * KIB, 256,   256,   24,
     .float32_rate = 2.2e11, .float64_rate = 5.5e10, .is_integrated = true},
    {"Haswell", INTEL,              1024,   256 * MIB, 1 * GIB,      64 * KIB, 1024,  64,    20,
     .float32_rate = 1.8e11, .has_32_bit_addresses = true, .has_inexact_sqrt = true,
     .is_integrated = true},
    {"M1 Max", "Apple", "Apple",   32768,     9 * GIB, 48 * GIB,     32 * KIB, 256,   64,    32,
     .float32_rate = 5.2e12, .has_inexact_sqrt = true, .is_integrated = true},
    {"Hostile", "Nobody", "Hostile", 32768,   1 * MIB, 4 * MIB,      32 * KIB, 1,     1,     1,
     .float32_rate = 1e10, .float64_rate = 2e9},
};

const card arc =
    {"Arc A770", INTEL,             1024,     4 * GIB, 16 * GIB,     64 * KIB, 1024,  256,   512,
     .float32_rate = 9.8e12};

const card wide_cpu =
    {"Wide CPU", "Nobody", "Wide",  1024,     1 * GIB, 4 * GIB,      32 * KIB, 1024,  1024,  2,
     .float32_rate = 1e11, .float64_rate = 5e10, .cpu_lanes = 16, .has_no_watchdog = true};

const card workstation[WORKSTATION_CARDS] = {
    {"gfx1151", AMD,                1024,    24 * GIB, 32 * GIB,     64 * KIB, 256,   256,   40,
     .float32_rate = 7e12, .float64_rate = 2e11, .is_integrated = true,
     .board_name = "AMD Radeon Graphics"},
    {"gfx1100", AMD,                1024, 20890 * MIB, 24 * GIB,     64 * KIB, 256,   256,   48,
     .float32_rate = 1.5e13, .float64_rate = 4.8e11, .board_name = "Radeon RX 7900 XTX"},
    {"gfx1034", AMD,                1024,     3 * GIB, 4 * GIB,      64 * KIB, 256,   256,   6,
     .float32_rate = 1.8e12, .float64_rate = 1.1e11, .board_name = "Radeon RX 6400"},
    {"gfx1100", AMD,                1024, 20890 * MIB, 24 * GIB,     64 * KIB, 256,   256,   48,
     .float32_rate = 1.5e13, .float64_rate = 4.8e11, .board_name = "Radeon RX 7900 XTX"},
};
/* clang-format on */
