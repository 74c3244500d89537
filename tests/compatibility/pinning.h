/* Assertions about what a compiled caller relies on. */
#ifndef TESTS_PINNING_H
#define TESTS_PINNING_H

#include "fixture.h"

#define assert_type(expression, type)                                                              \
    assert_true(__builtin_types_compatible_p(__typeof__(expression), type))

/* The offsets are those of a 64-bit system. */
#define assert_field(structure, field, type, offset)                                               \
    (assert_type(((structure *)NULL)->field, type),                                                \
     assert_int_equal(offsetof(structure, field), offset))

static inline void skip_unless_64_bit(void) {
    if (sizeof(void *) != 8)
        skip();
}

#endif
