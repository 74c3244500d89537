#include "analysis/studies/arrangements.h"

#include "base/memory.h"
#include "base/size.h"
#include "shared/surrogates.h"

#include <string.h>

static vc_arrangements take_of(int64_t distinct, int64_t surrogates) {
    return (vc_arrangements){vc_min(distinct, 1 + surrogates), .distinct = distinct};
}

vc_arrangements vc_order_trials(int64_t trials, int64_t surrogates) {
    int64_t orders = 1;
    for (int64_t i = 2; i <= trials; i++)
        orders = vc_multiply(orders, i);
    return take_of(orders, surrogates);
}

static int64_t count_choices(int64_t in_a, int64_t in_b) {
    int64_t choices = 1;
    for (int64_t i = 1; i <= vc_min(in_a, in_b); i++) {
        choices = vc_multiply(choices, vc_max(in_a, in_b) + i);
        if (choices == VC_TOO_LARGE)
            break;
        choices /= i;
    }
    return choices;
}

/* Makes the choice that follows in lexicographic order, where the original is the first. */
static void advance_choice(bool *is_in_b, int64_t units) {
    int64_t rise = units - 2;
    while (is_in_b[rise] || !is_in_b[rise + 1])
        rise--;
    int64_t later_in_b = -1;
    for (int64_t unit = rise + 1; unit < units; unit++)
        later_in_b += is_in_b[unit];
    for (int64_t unit = rise; unit < units; unit++)
        is_in_b[unit] = unit == rise || unit >= units - later_in_b;
}

static void draw_choice(bool *is_in_b, int64_t units, int64_t in_b, vc_draws draws) {
    for (int64_t unit = 0; unit < units; unit++) {
        is_in_b[unit] = vc_draw_below(&draws, (int32_t)(units - unit)) < in_b;
        in_b -= is_in_b[unit];
    }
}

vc_arrangements vc_exchange_units(int64_t in_a, int64_t in_b, bool is_paired,
                                  const vicinal_options *options, vc_error *error) {
    const int64_t units = in_a + in_b;
    const int64_t of_pairs = in_a < 63 ? INT64_C(1) << in_a : VC_TOO_LARGE;
    vc_arrangements all =
        take_of(is_paired ? of_pairs : count_choices(in_a, in_b), options->surrogates);
    all.is_in_b = vc_allocate(all.count, units * (int64_t)sizeof(bool), error);
    for (int64_t unit = in_a; all.is_in_b && unit < units; unit++)
        all.is_in_b[unit] = true;
    const uint64_t key = vc_random(options->seed, VC_SURROGATE_SEQUENCE);
    for (int64_t i = 1; all.is_in_b && i < all.count; i++) {
        bool *is_in_b = all.is_in_b + i * units;
        vc_draws draws = {vc_random(key, (uint64_t)i - 1), 0};
        if (is_paired) {
            for (int64_t pair = 0; pair < in_a; pair++) {
                is_in_b[pair] = vc_is_exhaustive(&all) ? i >> pair & 1 : vc_draw_below(&draws, 2);
                is_in_b[in_a + pair] = !is_in_b[pair];
            }
        } else if (vc_is_exhaustive(&all)) {
            memcpy(is_in_b, is_in_b - units, (size_t)units * sizeof(bool));
            advance_choice(is_in_b, units);
        } else {
            draw_choice(is_in_b, units, in_b, draws);
        }
    }
    return all;
}
