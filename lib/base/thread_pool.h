/* Threads that wait for work to share. Starting them anew for each piece of work would take as long
 * as the work, and so would waking them: they stay awake a moment for the next piece. */
#ifndef VC_BASE_THREAD_POOL_H
#define VC_BASE_THREAD_POOL_H

#include "system/threads.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { VC_MOST_WORKERS = 15 };

/* A zeroed pool is valid, and starts its threads when it first gets work. From then on they point
 * to it, so it must not be moved. */
typedef struct vc_thread_pool {
    int started;
    vc_thread threads[VC_MOST_WORKERS];
    vc_lock lock;
    vc_condition has_work;
    bool is_stopping;

    void (*work)(void *);
    void *argument;
    _Atomic int unclaimed;  /* calls of `work` that no worker has begun yet */
    _Atomic int unfinished; /* calls that have not returned, the unclaimed ones included */
} vc_thread_pool;

/* Calls `work` on this thread, and on up to `workers` others if they wake before it returns here.
 * So any one call must be able to do all that is left, and should end soon after any other. */
void vc_share_work(vc_thread_pool *pool, int64_t workers, void (*work)(void *), void *argument);

/* The two halves of vc_share_work. Between them, this thread is free for anything but this pool. */
void vc_offer_work(vc_thread_pool *pool, int64_t workers, void (*work)(void *), void *argument);
void vc_finish_work(vc_thread_pool *pool);

void vc_stop_thread_pool(vc_thread_pool *pool);

#endif
