/* Arithmetic on non-negative sizes. Sums and products stop at VC_TOO_LARGE, which fits nowhere, so
 * one comparison at the end of a formula checks all of it. */
#ifndef VC_BASE_SIZE_H
#define VC_BASE_SIZE_H

#include <stdint.h>

#define VC_TOO_LARGE INT64_MAX
#define VC_LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline int64_t vc_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t vc_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* For qsort on int64_t. */
static inline int vc_compare_integers(const void *first, const void *second) {
    const int64_t a = *(const int64_t *)first;
    const int64_t b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static inline int vc_compare_numbers(const void *first, const void *second) {
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

static inline int64_t vc_add(int64_t a, int64_t b) {
    return a > VC_TOO_LARGE - b ? VC_TOO_LARGE : a + b;
}

static inline int64_t vc_multiply(int64_t a, int64_t b) {
    return b != 0 && a > VC_TOO_LARGE / b ? VC_TOO_LARGE : a * b;
}

static inline int64_t vc_divide_up(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

/* The size of the fewest equal parts of `total` that are at most `most` each. */
static inline int64_t vc_even_share(int64_t total, int64_t most) {
    return vc_divide_up(total, vc_divide_up(total, most));
}

static inline int64_t vc_round_up(int64_t a, int64_t multiple) {
    return vc_multiply(vc_divide_up(a, multiple), multiple);
}

/* The least h with 2^h >= a. */
static inline int vc_log2_up(int64_t a) {
    int height = 0;
    while (height < 62 && (INT64_C(1) << height) < a)
        height++;
    return height;
}

#endif
