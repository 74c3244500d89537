#include "base/crew.h"

#include "base/progress.h"
#include "base/size.h"

#include <sched.h>

static const double AWAKE_SECONDS = 2e-4;

static bool take_place(vc_crew *crew) {
    int vacant = atomic_load(&crew->vacant);
    while (vacant > 0 && !atomic_compare_exchange_weak(&crew->vacant, &vacant, vacant - 1))
        continue;
    return vacant > 0;
}

/* False if the crew is dismissed instead. */
static bool sleep_until_wanted(vc_crew *crew) {
    pthread_mutex_lock(&crew->lock);
    if (!crew->is_dismissed && atomic_load(&crew->vacant) == 0)
        pthread_cond_wait(&crew->has_work, &crew->lock);
    bool is_employed = !crew->is_dismissed;
    pthread_mutex_unlock(&crew->lock);
    return is_employed;
}

static void *help(void *argument) {
    vc_crew *crew = argument;
    do {
        for (double bedtime = vc_seconds() + AWAKE_SECONDS; vc_seconds() < bedtime; sched_yield())
            if (take_place(crew)) {
                crew->work(crew->argument);
                atomic_fetch_sub(&crew->unfinished, 1);
                bedtime = vc_seconds() + AWAKE_SECONDS;
            }
    } while (sleep_until_wanted(crew));
    return NULL;
}

/* A thread that cannot be started is done without. */
static void hire(vc_crew *crew, int64_t helpers) {
    if (crew->started == 0)
        *crew = (vc_crew){.lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER};
    while (crew->started < vc_min(helpers, VC_MOST_HELPERS) &&
           pthread_create(&crew->threads[crew->started], NULL, help, crew) == 0)
        crew->started++;
}

void vc_share_work(vc_crew *crew, int64_t helpers, void (*work)(void *), void *argument) {
    hire(crew, helpers);
    int places = (int)vc_max(vc_min(helpers, crew->started), 0);
    crew->work = work;
    crew->argument = argument;
    atomic_store(&crew->unfinished, places);
    pthread_mutex_lock(&crew->lock);
    atomic_store(&crew->vacant, places);
    pthread_mutex_unlock(&crew->lock);
    if (places > 0)
        pthread_cond_broadcast(&crew->has_work);

    work(argument);

    atomic_fetch_sub(&crew->unfinished, atomic_exchange(&crew->vacant, 0));
    while (atomic_load(&crew->unfinished) > 0)
        sched_yield();
}

void vc_dismiss_crew(vc_crew *crew) {
    if (crew->started == 0)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->is_dismissed = true;
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
    while (crew->started > 0)
        pthread_join(crew->threads[--crew->started], NULL);
}
