#include "search/harmonics.h"

#include "shared/records.h"

/* The running sum has these bits more, so that its roundings do not add up. H(2^31) is below 2^5.
 */
enum { GUARD_BITS = 64 - 5 - VC_FRACTION_BITS };

const int64_t *vc_harmonic_numbers(vc_harmonics *harmonics, int64_t count, vc_error *error) {
    if (count <= harmonics->count)
        return harmonics->numbers.data;
    harmonics->count = 0;
    int64_t *numbers = vc_reserve(&harmonics->numbers, count * (int64_t)sizeof *numbers, error);
    if (!numbers)
        return NULL;

    const uint64_t one = UINT64_C(1) << (VC_FRACTION_BITS + GUARD_BITS);
    uint64_t sum = UINT64_C(1) << (GUARD_BITS - 1); /* so that the shift rounds */
    numbers[0] = 0;
    for (uint64_t n = 1; n < (uint64_t)count; n++) {
        sum += (one + n / 2) / n;
        numbers[n] = (int64_t)(sum >> GUARD_BITS);
    }
    harmonics->count = count;
    return numbers;
}
