/* Assertions on what the readers make of a file. Each frees the reading. */
#ifndef TESTS_CLI_EXPECT_H
#define TESTS_CLI_EXPECT_H

#include "reading.h"

#undef FAIL /* the program's, for the fixture's */
#include "fixture.h"

#include <string.h>

/* `note` is a part of the messages, or NULL if there must be none. */
static inline void expect_values(struct reading reading, const double *values, size_t count,
                                 const char *note) {
    if (!reading.ok || (note ? !strstr(reading.messages, note) : *reading.messages))
        FAIL("expected %s, but got \"%s\"", note ? note : "no message", reading.messages);
    const size_t cells = (size_t)reading.table.rows * reading.table.selection.count;
    if (cells != count)
        FAIL("%zu values were read, not %zu", cells, count);
    for (size_t i = 0; i < count; i++)
        assert_near(value_at(&reading.table, i), values[i], 0);
    reading_free(&reading);
}

static inline void expect_error(struct reading reading, const char *part) {
    if (reading.ok || !strstr(reading.messages, part))
        FAIL("expected an error with \"%s\", but got \"%s\"", part, reading.messages);
    reading_free(&reading);
}

#endif
