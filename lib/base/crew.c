#include "base/crew.h"

#include "base/size.h"

static void *help(void *argument) {
    vc_crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    while (!crew->is_dismissed) {
        if (crew->wanted == 0) {
            pthread_cond_wait(&crew->has_work, &crew->lock);
            continue;
        }
        crew->wanted--;
        crew->busy++;
        pthread_mutex_unlock(&crew->lock);
        crew->work(crew->argument);
        pthread_mutex_lock(&crew->lock);
        if (--crew->busy == 0)
            pthread_cond_signal(&crew->is_idle);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/* A thread that cannot be started is done without. */
static void hire(vc_crew *crew, int64_t helpers) {
    if (crew->started == 0)
        *crew = (vc_crew){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .has_work = PTHREAD_COND_INITIALIZER,
                          .is_idle = PTHREAD_COND_INITIALIZER};
    while (crew->started < vc_min(helpers, VC_MOST_HELPERS) &&
           pthread_create(&crew->threads[crew->started], NULL, help, crew) == 0)
        crew->started++;
}

void vc_share_work(vc_crew *crew, int64_t helpers, void (*work)(void *), void *argument) {
    hire(crew, helpers);
    pthread_mutex_lock(&crew->lock);
    crew->work = work;
    crew->argument = argument;
    crew->wanted = (int)vc_max(vc_min(helpers, crew->started), 0);
    pthread_mutex_unlock(&crew->lock);
    if (helpers > 0)
        pthread_cond_broadcast(&crew->has_work);

    work(argument);

    pthread_mutex_lock(&crew->lock);
    crew->wanted = 0;
    while (crew->busy > 0)
        pthread_cond_wait(&crew->is_idle, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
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
