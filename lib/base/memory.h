/* Host allocations that record their own failure. Release them with free. */
#ifndef VC_BASE_MEMORY_H
#define VC_BASE_MEMORY_H

#include "base/error.h"

#include <stdlib.h>

/* Zeroed. */
void *vc_allocate(int64_t count, int64_t element_bytes, vc_error *error);

/* Not zeroed, for large arrays that threads then fill. */
void *vc_allocate_unset(int64_t count, int64_t element_bytes, vc_error *error);

/* Moves `used` elements into room for `count`. If it fails, the old memory stays. */
void *vc_grow(void *memory, int64_t used, int64_t count, int64_t element_bytes, vc_error *error);

/* Memory that is reused from call to call, and only grows. */
typedef struct vc_scratch {
    void *data;
    int64_t bytes;
} vc_scratch;

/* Room for `bytes`; the old contents may be lost. */
void *vc_reserve(vc_scratch *scratch, int64_t bytes, vc_error *error);

#endif
