#include "base/copy.h"

#include "base/size.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    SHARE_BYTES = 1 << 16,
    LEAST_THREAD_BYTES = 1 << 17 /* less does not repay waking a thread */
};

typedef struct copy {
    char *to;
    const char *from;
    int64_t bytes;
    vc_conversion conversion;
    _Atomic int64_t taken;
} copy;

/* A device reads pinned memory faster if it need not be fetched out of the cores' caches. */
static void copy_past_cache(char *to, const char *from, int64_t bytes) {
    int64_t done = 0;
#ifdef __SSE2__
    for (; (uintptr_t)to % sizeof(__m128i) == 0 && bytes - done >= 16; done += 16)
        _mm_stream_si128((__m128i *)(to + done), _mm_loadu_si128((const __m128i *)(from + done)));
    _mm_sfence();
#endif
    memcpy(to + done, from + done, (size_t)(bytes - done));
}

static void convert(void *to, const void *from, int64_t bytes, vc_conversion conversion) {
    if (conversion == VC_WIDEN_FLOATS)
        for (int64_t i = 0; i < bytes / 4; i++)
            ((double *)to)[i] = ((const float *)from)[i];
    else if (conversion == VC_WIDEN_INTEGERS)
        for (int64_t i = 0; i < bytes / 4; i++)
            ((int64_t *)to)[i] = ((const int32_t *)from)[i];
    else
        copy_past_cache(to, from, bytes);
}

/* Threads take shares as they come, so that a late one holds nobody up. */
static void copy_shares(void *argument) {
    copy *work = argument;
    for (int64_t at; (at = atomic_fetch_add(&work->taken, SHARE_BYTES)) < work->bytes;)
        convert(work->to + vc_converted_bytes(work->conversion, at), work->from + at,
                vc_min(SHARE_BYTES, work->bytes - at), work->conversion);
}

void vc_copy(vc_thread_pool *pool, int threads, void *to, const void *from, int64_t bytes,
             vc_conversion conversion) {
    copy work = {to, from, bytes, conversion, 0};
    vc_share_work(pool, vc_min(threads, bytes / LEAST_THREAD_BYTES) - 1, copy_shares, &work);
}

/* From the end, and through a copy, so that no number is overwritten before it is read. */
void vc_convert_in_place(void *data, int64_t bytes, vc_conversion conversion) {
    union {
        float reals[1024];
        int32_t integers[1024];
    } block;
    while (conversion != VC_AS_THEY_ARE && bytes > 0) {
        int64_t length = vc_min(bytes, sizeof block);
        bytes -= length;
        memcpy(&block, (char *)data + bytes, (size_t)length);
        convert((char *)data + 2 * bytes, &block, length, conversion);
    }
}
