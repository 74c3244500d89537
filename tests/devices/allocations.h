/* The library's host allocations, counted and failed. The program links the library's objects with
 * --wrap; a test's own allocations must fall outside the watch. */
#ifndef TESTS_ALLOCATIONS_H
#define TESTS_ALLOCATIONS_H

#include <stdint.h>

typedef struct allocation_watch {
    int64_t count; /* so far */
    int64_t live;
    int64_t first_failing, last_failing; /* counted from 1 */
} allocation_watch;

extern allocation_watch allocations;

#endif
