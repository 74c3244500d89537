/* One work-item carries LANES queries as the lanes of vectors: a SIMD register's worth on a CPU,
 * one or a few on a GPU. Where WARP is more than 1, that many work-items take their decisions
 * together. The LANES * WARP queries are a packet.
 *
 * Settings: LANES, WARP, EXACT_SQRT, HAS_PTX. */

#if LANES == 1
typedef real reals;
typedef int ints;
#define as_reals as_real
#define as_wholes as_whole
#define as_floats as_float
#define as_int_lanes as_int
#else
typedef JOIN(REAL, LANES) reals;
typedef JOIN(WHOLE, LANES) ints; /* as wide as reals, since ?: on vectors demands it */
#define as_reals JOIN(as_, JOIN(REAL, LANES))
#define as_wholes JOIN(as_, JOIN(WHOLE, LANES))
#define as_floats JOIN(as_float, LANES)
#define as_int_lanes JOIN(as_int, LANES)
#endif

/* What comparing reals or ints gives. Combine with &, | and !; choose with ?:. */
typedef ints flags;

typedef union {
    reals all;
    real lane[LANES];
} real_lanes;

typedef union {
    ints all;
#if LANES == 1
    int lane[LANES];
#else
    whole lane[LANES];
#endif
} int_lanes;

#define FOR_EACH_LANE(lane) for (int lane = 0; lane < LANES; lane++)

#if defined(__x86_64__) || defined(__aarch64__)
#define NATIVE_CPU 1
#if __has_builtin(__builtin_reduce_or)
#define HAS_REDUCE 1
#endif
#else
#define NATIVE_CPU 0
#endif

/* Has a CPU fetch memory that will soon be used. PoCL's prefetch() does nothing. */
INLINE void fetch_early(global const void *address) {
#if NATIVE_CPU
    __builtin_prefetch((const void *)(size_t)address);
#endif
}

INLINE bool any_lane(flags set) {
#if LANES == 1
    return set;
#elif HAS_REDUCE
    return __builtin_reduce_or(set) < 0; /* PoCL's any() branches on each lane */
#else
    return any(set);
#endif
}

INLINE uint lane_bits(flags set) {
#if defined(__AVX512DQ__) && PRECISION == 32 && LANES == 16
    return __builtin_ia32_cvtd2mask512(set);
#elif defined(__AVX512DQ__) && PRECISION == 64 && LANES == 8
    return __builtin_ia32_cvtq2mask512(set);
#elif defined(__AVX__) && PRECISION == 32 && LANES == 8
    return __builtin_ia32_movmskps256(as_float8(set));
#elif defined(__AVX__) && PRECISION == 64 && LANES == 4
    return __builtin_ia32_movmskpd256(as_double4(set));
#else
    int_lanes each = {set};
    uint bits = 0;
    FOR_EACH_LANE(lane) {
        bits |= (uint)(each.lane[lane] != 0) << lane;
    }
    return bits;
#endif
}

/* Left to itself, NVIDIA's compiler makes two instructions of this. */
INLINE void add_where(ints *sums, flags set, int amount) {
#if HAS_PTX
    int_lanes sum = {*sums};
    int_lanes where = {set};
    FOR_EACH_LANE(lane) {
        int narrow = sum.lane[lane];
        __asm__("{ .reg .pred p; setp.ne.s32 p, %1, 0; @p add.s32 %0, %0, %2; }"
                : "+r"(narrow)
                : "r"((int)where.lane[lane]), "r"(amount));
        sum.lane[lane] = narrow;
    }
    *sums = sum.all;
#else
    *sums = set ? *sums + amount : *sums;
#endif
}

/* Hides from the compiler where a value came from, so that it works it out here and keeps it.
 * NVIDIA's would otherwise put off a load that is meant to be early, and work a pointer out anew
 * for each use. A CPU's would turn plain loads into gathers, which are slower. */
#if HAS_PTX
#define KEEP_INT(value) __asm__ volatile("" : "+r"(value))
#define KEEP_POINTER(value) __asm__ volatile("" : "+l"(value))
#elif NATIVE_CPU
#define KEEP_INT(value) __asm__("" : "+r"(value))
#define KEEP_POINTER(value) (void)(value)
#else
#define KEEP_INT(value) (void)(value)
#define KEEP_POINTER(value) (void)(value)
#endif

/* count_where is add_where for the lanes' counts. With AVX-512 those take 32 bits each, which in
 * float64 is half a vector, and the compiler would make two instructions of adding to them. */
#if defined(__AVX512VL__) && defined(__AVX512DQ__) && LANES * PRECISION == 512
typedef JOIN(int, LANES) lane_counts;
typedef uchar mask_of_8;
typedef ushort mask_of_16;

typedef union {
    lane_counts all;
    int lane[LANES];
} count_lanes;

INLINE void count_where(lane_counts *counts, flags set, int amount) {
    __asm__("vpaddd %2, %0, %0 %{%1%}"
            : "+v"(*counts)
            : "Yk"((JOIN(mask_of_, LANES))lane_bits(set)), "v"((lane_counts)amount));
}
#else
typedef ints lane_counts;
typedef int_lanes count_lanes;
#define count_where add_where
#endif

/* A GPU has no instruction for the lesser or the greater of two doubles. */
#define LACKS_MINIMUM (PRECISION == 64 && !NATIVE_CPU)

/* No NaN gets here. A CPU has one instruction for the comparison, a GPU one for fmin and fmax. */
INLINE reals lesser(reals a, reals b) {
#if NATIVE_CPU || LACKS_MINIMUM
    return a < b ? a : b;
#else
    return fmin(a, b);
#endif
}

INLINE reals greater(reals a, reals b) {
#if NATIVE_CPU || LACKS_MINIMUM
    return a > b ? a : b;
#else
    return fmax(a, b);
#endif
}

/* The greater of a distance and the size of a difference. */
INLINE reals farther(reals distance, reals difference) {
    enum { LARGER_MAGNITUDE = 11, CURRENT_ROUNDING = 4 };
#if defined(__AVX512DQ__) && PRECISION == 32 && LANES == 16
    return __builtin_ia32_rangeps512_mask(distance, difference, LARGER_MAGNITUDE, distance, 0xffff,
                                          CURRENT_ROUNDING);
#elif defined(__AVX512DQ__) && PRECISION == 64 && LANES == 8
    return __builtin_ia32_rangepd512_mask(distance, difference, LARGER_MAGNITUDE, distance, 0xff,
                                          CURRENT_ROUNDING);
#else
    return greater(distance, fabs(difference));
#endif
}

/* Whether a distance could take a place among the k nearest. With ROWS, an equal one can. */
#define may_matter(kth, distance) (ROWS ? (reals)(distance) <= (kth) : (reals)(distance) < (kth))

/* The correctly rounded square root. */
INLINE reals root(reals square) {
#if PRECISION == 64 || EXACT_SQRT
    return sqrt(square);
#else
    /* sqrt may be 3 ulp off. By Tuckerman's test r is right if r * below < x <= r * above, and fma
     * gets the signs exactly once x is well clear of underflow. */
    flags tiny = square < 0x1p-64f;
    reals x = tiny ? square * 0x1p64f : square;
    reals r = sqrt(x);
    for (int step = 0; step < 4; step++) {
        reals below = as_floats(as_int_lanes(r) - 1);
        reals above = as_floats(as_int_lanes(r) + 1);
        r = fma(r, above, -x) < 0 ? above : fma(r, below, -x) >= 0 ? below : r;
    }
    return x > 0 ? (tiny ? r * 0x1p-32f : r) : x;
#endif
}
