#include "base/thread_pool.h"

#include "base/size.h"
#include "system/clock.h"

static const double AWAKE_SECONDS = 2e-4;

static bool claim_work(vc_thread_pool *pool) {
    int unclaimed = atomic_load(&pool->unclaimed);
    while (unclaimed > 0 &&
           !atomic_compare_exchange_weak(&pool->unclaimed, &unclaimed, unclaimed - 1))
        continue;
    return unclaimed > 0;
}

/* False if the pool is stopped instead. */
static bool sleep_until_wanted(vc_thread_pool *pool) {
    vc_acquire(&pool->lock);
    if (!pool->is_stopping && atomic_load(&pool->unclaimed) == 0)
        vc_wait(&pool->has_work, &pool->lock);
    bool goes_on = !pool->is_stopping;
    vc_release(&pool->lock);
    return goes_on;
}

static void serve(void *argument) {
    vc_thread_pool *pool = argument;
    do {
        for (double deadline = vc_seconds() + AWAKE_SECONDS; vc_seconds() < deadline; vc_yield())
            if (claim_work(pool)) {
                pool->work(pool->argument);
                atomic_fetch_sub(&pool->unfinished, 1);
                deadline = vc_seconds() + AWAKE_SECONDS;
            }
    } while (sleep_until_wanted(pool));
}

/* A thread that cannot be started is done without. */
static void start_workers(vc_thread_pool *pool, int64_t workers) {
    if (pool->started == 0)
        *pool = (vc_thread_pool){.lock = VC_LOCK_INITIALISER, .has_work = VC_CONDITION_INITIALISER};
    while (pool->started < vc_min(workers, VC_MOST_WORKERS) &&
           vc_start_thread(&pool->threads[pool->started], serve, pool))
        pool->started++;
}

void vc_offer_work(vc_thread_pool *pool, int64_t workers, void (*work)(void *), void *argument) {
    start_workers(pool, workers);
    int calls = (int)vc_max(vc_min(workers, pool->started), 0);
    pool->work = work;
    pool->argument = argument;
    atomic_store(&pool->unfinished, calls);
    vc_acquire(&pool->lock);
    atomic_store(&pool->unclaimed, calls);
    vc_release(&pool->lock);
    if (calls > 0)
        vc_wake_all(&pool->has_work);
}

void vc_finish_work(vc_thread_pool *pool) {
    pool->work(pool->argument);
    atomic_fetch_sub(&pool->unfinished, atomic_exchange(&pool->unclaimed, 0));
    while (atomic_load(&pool->unfinished) > 0)
        vc_yield();
}

void vc_share_work(vc_thread_pool *pool, int64_t workers, void (*work)(void *), void *argument) {
    vc_offer_work(pool, workers, work, argument);
    vc_finish_work(pool);
}

void vc_stop_thread_pool(vc_thread_pool *pool) {
    if (pool->started == 0)
        return;
    vc_acquire(&pool->lock);
    pool->is_stopping = true;
    vc_wake_all(&pool->has_work);
    vc_release(&pool->lock);
    while (pool->started > 0)
        vc_join_thread(&pool->threads[--pool->started]);
}
