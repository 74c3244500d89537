/* float64 arithmetic on a number's bits, so that it can be done on any device: by the device's own
 * instructions if it has them, or else in integers. Both round to nearest, ties to even. No operand
 * and no result is infinite or NaN. */

#define FLOAT64_INFINITY (0x7ffL << 52)

/* The bits of 2^power. */
#define FLOAT64_POWER(power) ((1023L + (power)) << 52)

#if HAS_FLOAT64

INLINE long float64_difference(long a, long b) {
    return as_long(as_double(a) - as_double(b));
}

INLINE long float64_square(long a) {
    return as_long(as_double(a) * as_double(a));
}

INLINE long float64_root(long a) {
    return as_long(sqrt(as_double(a)));
}

#else

/* A magnitude: digits * 2^power. Where lower digits were dropped, the lowest bit is set. */
typedef struct {
    ulong digits;
    int power;
} unpacked;

INLINE unpacked unpack(long bits) {
    int exponent = bits >> 52 & 0x7ff;
    unpacked number = {(bits & ((1L << 52) - 1)) | (long)(exponent > 0) << 52,
                       max(exponent, 1) - 1075};
    return number;
}

INLINE unpacked shifted_up(unpacked number, int places) {
    unpacked shifted = {number.digits << places, number.power - places};
    return shifted;
}

/* The digits are below 2^63. The leading one that is kept adds itself to the exponent. */
INLINE long rounded(ulong digits, int power) {
    int drop = max(11 - (int)clz(digits), -1074 - power);
    if (digits == 0 || drop > 63)
        return 0;
    ulong kept = drop <= 0 ? digits << -drop
                           : (digits + (1UL << (drop - 1)) - 1 + (digits >> drop & 1)) >> drop;
    return ((long)(power + drop + 1074) << 52) + kept;
}

static long float64_difference(long a, long b) {
    bool a_is_larger = (a & LONG_MAX) >= (b & LONG_MAX);
    unpacked large = shifted_up(unpack(a_is_larger ? a : b), 9);
    unpacked small = shifted_up(unpack(a_is_larger ? b : a), 9);
    int places = min(large.power - small.power, 63);
    ulong aligned = small.digits >> places | ((small.digits & ((1UL << places) - 1)) != 0);
    long size = rounded((a ^ b) < 0 ? large.digits + aligned : large.digits - aligned, large.power);
    return size == 0 ? 0 : size | ((a_is_larger ? a : ~b) & LONG_MIN);
}

static long float64_square(long a) {
    unpacked x = unpack(a);
    x = shifted_up(x, (int)clz(x.digits) - 1);
    return rounded(mul_hi(x.digits, x.digits) | (x.digits * x.digits != 0), 2 * x.power + 64);
}

/* Long division: each step takes two bits of the square, and gives one of the root. */
static long float64_root(long a) {
    enum { STEPS = 56 };
    unpacked x = unpack(a);
    int room = clz(x.digits);
    x = shifted_up(x, room - ((x.power - room) & 1));
    ulong digits = 0;
    ulong rest = 0;
    NO_UNROLL for (int step = 0; step < STEPS; step++, x.digits <<= 2) {
        rest = rest << 2 | x.digits >> 62;
        ulong trial = digits << 2 | 1;
        digits = digits << 1 | (rest >= trial);
        rest -= rest >= trial ? trial : 0;
    }
    return rounded(digits | (rest != 0), x.power / 2 + 32 - STEPS);
}

#endif

INLINE long float64_sum(long a, long b) {
    return float64_difference(a, b ^ LONG_MIN);
}

/* Turns the bits into an integer of the numbers' order, and back. */
INLINE long float64_order(long bits) {
    return bits < 0 ? bits ^ LONG_MAX : bits;
}

/* A nearest float32, but 0 in place of a subnormal one, and at most 2^60 in size. */
INLINE float float64_narrowed(long bits) {
    long size = min(bits & LONG_MAX, FLOAT64_POWER(60));
    uint narrow = size < FLOAT64_POWER(-126) ? 0 : (size - FLOAT64_POWER(-127) + (1 << 28)) >> 29;
    return as_float(narrow | (uint)((ulong)bits >> 63) << 31);
}

/* The same number, but 0 in place of a negative or a subnormal one. */
INLINE long float64_widened(float value) {
    if (value < FLT_MIN)
        return 0;
    return value > FLT_MAX ? FLOAT64_INFINITY : ((long)as_int(value) << 29) + FLOAT64_POWER(-127);
}
