#include "base/thread_pool.h"

#include "base/progress.h"
#include "base/size.h"

#include <sched.h>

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
    pthread_mutex_lock(&pool->lock);
    if (!pool->is_stopping && atomic_load(&pool->unclaimed) == 0)
        pthread_cond_wait(&pool->has_work, &pool->lock);
    bool goes_on = !pool->is_stopping;
    pthread_mutex_unlock(&pool->lock);
    return goes_on;
}

static void *serve(void *argument) {
    vc_thread_pool *pool = argument;
    do {
        for (double deadline = vc_seconds() + AWAKE_SECONDS; vc_seconds() < deadline; sched_yield())
            if (claim_work(pool)) {
                pool->work(pool->argument);
                atomic_fetch_sub(&pool->unfinished, 1);
                deadline = vc_seconds() + AWAKE_SECONDS;
            }
    } while (sleep_until_wanted(pool));
    return NULL;
}

/* A thread that cannot be started is done without. */
static void start_workers(vc_thread_pool *pool, int64_t workers) {
    if (pool->started == 0)
        *pool = (vc_thread_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .has_work = PTHREAD_COND_INITIALIZER};
    while (pool->started < vc_min(workers, VC_MOST_WORKERS) &&
           pthread_create(&pool->threads[pool->started], NULL, serve, pool) == 0)
        pool->started++;
}

void vc_share_work(vc_thread_pool *pool, int64_t workers, void (*work)(void *), void *argument) {
    start_workers(pool, workers);
    int calls = (int)vc_max(vc_min(workers, pool->started), 0);
    pool->work = work;
    pool->argument = argument;
    atomic_store(&pool->unfinished, calls);
    pthread_mutex_lock(&pool->lock);
    atomic_store(&pool->unclaimed, calls);
    pthread_mutex_unlock(&pool->lock);
    if (calls > 0)
        pthread_cond_broadcast(&pool->has_work);

    work(argument);

    atomic_fetch_sub(&pool->unfinished, atomic_exchange(&pool->unclaimed, 0));
    while (atomic_load(&pool->unfinished) > 0)
        sched_yield();
}

void vc_stop_thread_pool(vc_thread_pool *pool) {
    if (pool->started == 0)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_stopping = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    while (pool->started > 0)
        pthread_join(pool->threads[--pool->started], NULL);
}
