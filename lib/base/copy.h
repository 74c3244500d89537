/* Copies of host memory, shared among threads: one core moves a fraction of what a bus can take. */
#ifndef VC_BASE_COPY_H
#define VC_BASE_COPY_H

#include "base/thread_pool.h"

/* What is done to the numbers on the way. A widened copy is twice as long. */
typedef enum vc_conversion { VC_AS_THEY_ARE, VC_WIDEN_FLOATS, VC_WIDEN_INTEGERS } vc_conversion;

static inline int64_t vc_converted_bytes(vc_conversion conversion, int64_t bytes) {
    return conversion == VC_AS_THEY_ARE ? bytes : 2 * bytes;
}

/* `bytes` are those of the source. */
void vc_copy(vc_thread_pool *pool, int threads, void *to, const void *from, int64_t bytes,
             vc_conversion conversion);

void vc_convert_in_place(void *data, int64_t bytes, vc_conversion conversion);

#endif
