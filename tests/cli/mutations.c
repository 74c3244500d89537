/* Seeded damage to good files, which the readers must survive. */
#include "fixture.h"
#include "fuzz_target.h"
#include "random.h"

#include <string.h>

enum { MUTANTS = 2000, LARGEST = 256 };

#define SEED(bytes)                                                                                \
    { bytes, sizeof(bytes) - 1 }

static const struct {
    const char *bytes;
    size_t size;
} SEEDS[] = {
    SEED("a,b,c\n1,2.5,3\n4,-5e1,6\n7,8,9\n"),
    SEED("Title\n\n\"a\";\"b\"\r\n1,5;2\r\n-3;4e3\r\n"),
    SEED("# a b c\n 1 2 3\n4\t5 6\n% end"),
    SEED(",0,1\n0,\"x\ny\",2\n1,NA,3\n,,\n"),
    SEED("\xff\xfe\xb5\0\t\0b\0\n\0001\0\t\0002\0"),
    SEED("\x93NUMPY\1\0\x36\0{'descr':'>i2','fortran_order':True,'shape':(2,1,3),}\n123456123456"),
};

static size_t mutate(uint8_t *bytes, size_t size, uint64_t *state) {
    static const char likely[] = "\n\r\t ,;\"#%.-e0129x\xc2\xa0";
    const size_t at = (size_t)random_between(state, 0, (int64_t)size - 1);
    switch (random_between(state, 0, 3)) {
    case 0:
        bytes[at] = (uint8_t)random_between(state, 0, 255);
        return size;
    case 1:
        memmove(bytes + at + 1, bytes + at, size - at);
        bytes[at] = (uint8_t)likely[random_between(state, 0, sizeof likely - 1)];
        return size + 1;
    case 2:
        memmove(bytes + at, bytes + at + 1, size - at - 1);
        return size > 1 ? size - 1 : 1;
    default:
        return size - at > 8 ? size : at + 1;
    }
}

static void readers_keep_their_promises(UNUSED void **unused) {
    uint64_t state = 1;
    for (int i = 0; i < MUTANTS * COUNT_OF(SEEDS); i++) {
        uint8_t input[LARGEST] = {(uint8_t)random_between(&state, 0, 255)};
        size_t size = SEEDS[i / MUTANTS].size;
        memcpy(input + 1, SEEDS[i / MUTANTS].bytes, size);
        for (int64_t left = random_between(&state, 0, 5); left > 0; left--)
            size = mutate(input + 1, size, &state);
        assert_int_equal(LLVMFuzzerTestOneInput(input, 1 + size), 0);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {TEST(readers_keep_their_promises)};
    return RUN_TESTS(tests, argc, argv);
}
