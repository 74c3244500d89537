#include "allocations.h"

#include <stdbool.h>
#include <stddef.h>

/* Memory from any other allocator shows as more frees than allocations. */
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_malloc(size_t size) __asm__("__real_malloc");
void real_free(void *memory) __asm__("__real_free");
void *watched_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *watched_malloc(size_t size) __asm__("__wrap_malloc");
void watched_free(void *memory) __asm__("__wrap_free");

allocation_watch allocations;

static bool may_allocate(void) {
    int64_t number = ++allocations.count;
    bool may = number < allocations.first_failing || number > allocations.last_failing;
    allocations.live += may;
    return may;
}

void *watched_calloc(size_t count, size_t size) {
    return may_allocate() ? real_calloc(count, size) : NULL;
}

void *watched_malloc(size_t size) {
    return may_allocate() ? real_malloc(size) : NULL;
}

void watched_free(void *memory) {
    allocations.live -= memory != NULL;
    real_free(memory);
}
