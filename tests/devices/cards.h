/* Real devices, as their drivers describe them, and a hostile one. */
#ifndef TESTS_CARDS_H
#define TESTS_CARDS_H

#include <stdbool.h>
#include <stdint.h>

#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

enum { REAL_LANES = -1 }; /* as many as the device that does the work */

typedef struct card {
    const char *name, *vendor, *platform;
    int64_t alignment_bits;
    int64_t largest_allocation, memory, local_memory;
    int64_t work_group, kernel_work_group;
    int64_t compute_units;
    double float32_rate, float64_rate; /* additions a second; 0 without float64 */
    int64_t compute_capability;        /* NVIDIA's, times 10 */
    int64_t cpu_lanes;                 /* 0 for a GPU; may be REAL_LANES */
    bool has_32_bit_addresses, has_inexact_sqrt, has_no_watchdog, is_integrated;
    const char *board_name; /* AMD's; NULL if the driver has no such query */
} card;

enum {
    CARD_HAWAII,
    CARD_VEGA,
    CARD_RADEON_VII,
    CARD_RX_7900,
    CARD_GTX_1080,
    CARD_H200,
    CARD_HD_630,
    CARD_HASWELL,
    CARD_M1_MAX,
    CARD_HOSTILE,
    CARDS
};

extern const card cards[CARDS];

/* A discrete card of Intel's, whose compiler has no float64. */
extern const card arc;

/* A processor with AVX-512, for runtimes that report no vector width of their own. */
extern const card wide_cpu;

/* As ROCm shows a workstation: two equal cards, a small one for the display, and the processor's
 * integrated GPU, which claims much of the host's memory. */
enum { WORKSTATION_CARDS = 4 };
extern const card workstation[WORKSTATION_CARDS];

static inline bool has_float64(const card *of) {
    return of->float64_rate > 0;
}

#endif
