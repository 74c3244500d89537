/* Ten thousand calls of changing shapes leave the heap, where PoCL keeps its buffers too, as it
 * was.
 */
#include "estimates.h"
#include "random.h"
#include "searches.h"

#include <inttypes.h>
#include <malloc.h>
#include <math.h>

enum { CALLS = 10000, SETTLING_CALLS = 2000 };

static int64_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
}

static void make_call(uint64_t seed) {
    uint64_t state = seed;
    bool is_search = seed % 3 == 0;
    scenario plan = {{is_search ? 2 : 1, !is_search}, .seed = seed};
    plan.rows = random_between(&state, 12, 150);
    plan.shared = seed % 3 == 1 ? Y : 0;
    plan.options = (vicinal_options){
        .precision = VICINAL_FLOAT32,
        .flags = (seed % 50 == 0 ? VICINAL_VALIDATE : 0) | (seed % 7 == 0 ? VICINAL_PROFILE : 0),
        .chunks = random_between(&state, 1, 4),
        .theiler = random_between(&state, 0, 3),
        .memory_limit = seed % 11 == 0 ? 16 << 10 : 0,
        .method =
            (uint32_t)random_between(&state, VICINAL_METHOD_REFERENCE,
                                     plan.shared ? VICINAL_METHOD_WALK : VICINAL_METHOD_TILES),
    };
    inputs given = make_inputs(&plan);
    estimates made;
    if (seed % 97 == 1) {
        set_array_value(&given.variables[0], given.chunks, 5, 0, NAN);
        given.variables[1] = given.variables[0];
        assert_int_not_equal(try_estimate(&given, true, &made), VICINAL_OK);
    } else if (is_search) {
        run_search(&given, &(question){.k = 2, .outputs = DISTANCES});
    } else {
        assert_ok(try_estimate(&given, true, &made));
    }
    finish_test(NULL);
}

/* The first calls compile every kernel and meet the largest sizes. A leak of the smallest block
 * that malloc gives, once a call, would be twice the allowance. */
static void memory_stays_flat(UNUSED void **state) {
    const int64_t allowance = 16 * (CALLS - SETTLING_CALLS);
    int64_t settled = 0;
    for (uint64_t call = 1; call <= CALLS; call++) {
        make_call(call);
        if (call == SETTLING_CALLS)
            settled = heap_bytes();
    }
    if (heap_bytes() - settled >= allowance)
        FAIL("the heap grew from %" PRId64 " to %" PRId64 " bytes", settled, heap_bytes());
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {TEST(memory_stays_flat)};
    return RUN_TESTS(tests, argc, argv);
}
