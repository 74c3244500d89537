#include "base/memory.h"

#include "base/size.h"
#include "system/memory.h"

#include <inttypes.h>
#include <string.h>

static void *allocate(int64_t count, int64_t element_bytes, bool zeroes, vc_error *error) {
    int64_t bytes = vc_max(vc_multiply(count, element_bytes), 1);
    void *memory = NULL;
    if (bytes < PTRDIFF_MAX)
        memory = zeroes ? calloc((size_t)bytes, 1) : malloc((size_t)bytes);
    if (!memory)
        vc_record_error(error, VICINAL_OUT_OF_MEMORY,
                        "the host could not allocate %" PRId64
                        " bytes; free some memory or pass fewer chunks in one call",
                        bytes);
    return memory;
}

void *vc_allocate(int64_t count, int64_t element_bytes, vc_error *error) {
    return allocate(count, element_bytes, true, error);
}

void *vc_allocate_unset(int64_t count, int64_t element_bytes, vc_error *error) {
    void *memory = allocate(count, element_bytes, false, error);
    if (memory)
        vc_prefer_huge_pages(memory, count * element_bytes);
    return memory;
}

void *vc_grow(void *memory, int64_t used, int64_t count, int64_t element_bytes, vc_error *error) {
    void *grown = vc_allocate(count, element_bytes, error);
    if (grown && memory) {
        memcpy(grown, memory, (size_t)(used * element_bytes));
        free(memory);
    }
    return grown;
}

void *vc_reserve(vc_scratch *scratch, int64_t bytes, vc_error *error) {
    if (!scratch->data || scratch->bytes < bytes) {
        free(scratch->data);
        scratch->data = vc_allocate(bytes, 1, error);
        scratch->bytes = bytes;
    }
    return scratch->data;
}
